load("movement", "integrate", "clear_forces", "gravity", "drag", "spring_to", "seek", "flee", "clamp_speed", "bounce_bounds", "wrap_bounds", "XYZ")
model("Fish", steps = 30)
sea = continuous(20, 20, 20)
water = cells("water", sea, food = 1.0)
fish = agents("fish", sea, count = 50, vel = vec(0, 0, 0), force = vec(0, 0, 0), radius = 0.3)
sharks = agents("sharks", sea, count = 2, vel = vec(0, 0, 0), force = vec(0, 0, 0), radius = 1.0)
def swim(me):
    clear_forces(me)
    gravity(me, vec(0, 0, -0.01))
    drag(me, 0.1)
    spring_to(me, vec(10, 10, 10), 0.01)
    me.force += 0.1 * random_direction() + 0.01 * cross(unit(me.vel), vec(0, 0, 1))
    near = me.neighbors(3)
    if near:
        me.force += 0.1 * (mean([f.vel for f in near]) - me.vel)
    hit = raycast(sharks, me.pos, me.vel, 5)
    if hit and dot(hit.normal, me.vel) < 0:
        flee(me, hit.entity)
    integrate(me, move = False)
    clamp_speed(me, 1)
    bounce_bounds(me, vec(20, 20, 20), axes = XYZ)
def hunt(me):
    clear_forces(me)
    prey = me.nearest(fish, 10)
    if prey:
        seek(me, prey, 0.2)
    for f in within(fish, me.pos, 0.8):
        remove(f)
    me.cell.food *= 0.5
    integrate(me, move = False)
    wrap_bounds(me, vec(20, 20, 20), axes = XYZ)
rule(fish, swim)
rule(sharks, hunt, order = "random")
metric("fish", lambda: len(fish))
show(fish, heading = "vel", color = lambda me: length(me.vel), palette = "ocean", view = "3d")
show(sharks, size = 2, color = "red")
