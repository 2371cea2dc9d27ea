# The crates sleep until the ball, thrown at step 64, wakes them.
model("Pyramid", about = "A pyramid of crates stands and falls asleep, until a heavy ball is thrown at it.", steps = 448)

levels = param("levels", 7, min = 1, max = 16, about = "The number of square layers.")
speed = param("speed", 17.0, min = 0.0, max = 60.0, about = "Of the ball, in metres a second. At 0 it is not thrown.")
weight = param("weight", 8.0, min = 0.1, max = 50.0, about = "The ball's density, where that of a crate is 1.")

PITCH = 1.05  # metres between the centres of crates
THROW = 64  # the step at which the ball flies

yard = physics(colliders = [box(vec(0, -0.5, 0), vec(200, 0.5, 200))])
crates = bodies("crates", yard, count = levels * (levels + 1) * (2 * levels + 1) // 6, level = 0.0, home = vec(0, 0, 0))
balls = bodies("balls", yard, count = 1, shape = "sphere", size = vec(1, 1, 1))

def stack(me):
    """Fills the layers from the top down: 1 crate, then 4, then 9."""
    place, side = me.id, 1
    for _ in range(levels):
        if place >= side * side:
            place -= side * side
            side += 1
    me.level = levels - side
    me.pos = vec(PITCH * (place % side - (side - 1) / 2), me.level + 0.5, PITCH * (place // side - (side - 1) / 2))
    me.home = me.pos

def ready(me):
    me.pos = vec(-levels - 2, 1, 0.8)
    me.density = weight

def throw(me):
    if tick() == THROW:
        me.vel = speed * unit(vec(1, 0.35, 0))
    me.twist(-2 * me.mass * me.spin)  # or it would roll for ever

setup(crates, stack)
setup(balls, ready)
rule(balls, throw)
metric("moved", lambda: len([crate for crate in crates if distance(crate, crate.home) > 0.25]))
metric("asleep", lambda: len([crate for crate in crates if crate.asleep]))
metric("height", lambda: max([crate.pos.y for crate in crates]) + 0.5)
show(crates, color = "level", palette = ["#c9703d", "#e8a33d", "#f3e3b5"])
show(balls, color = "#4f9bd9")
