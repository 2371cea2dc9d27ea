# A cube of drones parts round each balloon, and closes up. With `sight` 0
# they collide.

load("movement", "XYZ", "bounce_bounds", "clamp_speed", "clear_forces", "flee", "integrate")

DT = 0.05

model("Drone swarm", about = "Drones fly a circuit in formation, feel for balloons with rays, part round them and close up again.", dt = DT, steps = 1000)

count = param("count", 27, min = 1, max = 125, about = "The number of drones.")
spacing = param("spacing", 3.0, min = 2.0, max = 5.0, about = "Metres between places in the formation.")
speed = param("speed", 4.0, min = 0.0, max = 6.0, about = "Of the formation, in metres a second.")
obstacles = param("balloons", 6, min = 0, max = 10, about = "The number of balloons along the circuit.")
sight = param("sight", 10.0, min = 0.0, max = 30.0, about = "The reach of a drone's ray, in metres. At 0 it flies blind.")

BOX = vec(100, 100, 40)  # metres
CIRCUIT = 32.0  # radii: of the course, a balloon and a drone
BALLOON = 4.0
DRONE = 0.25
MARGIN = 1.5  # kept clear round each of them
RESPONSE = 0.2  # seconds that a drone takes to reach the velocity it wants
CATCH_UP = 1.0  # seconds in which it aims to close the gap to its post

air = continuous(BOX.x, BOX.y, BOX.z)
balloons = agents("balloons", air, count = obstacles)
drones = agents("drones", air, count = count, slot = vec(0, 0, 0), vel = vec(0, 0, 0), force = vec(0, 0, 0))
log = state(collisions = 0)

def course(angle):
    return BOX / 2 + CIRCUIT * vec(cos(angle), sin(angle), 0)

def post(me, time):
    """Returns where a drone should be."""
    return course(speed * time / CIRCUIT) + me.slot

def moor(me):
    me.move_to(course(2 * pi * (me.id + 1) / (obstacles + 2)) + 2 * random_direction())

def launch(me):
    side = int(ceil(pow(count - 0.5, 1 / 3)))
    place = vec(me.id % side, me.id // side % side, me.id // (side * side))
    me.slot = spacing * (place - (side - 1) / 2 * vec(1, 1, 1))
    me.move_to(post(me, 0) + spacing / 3 * random_direction())

def swerve(me, wish):
    """Turns a velocity aside from a balloon in its way: the nearer, the more."""
    hit = raycast(balloons, me, wish, sight, radius = BALLOON + MARGIN)
    if hit == None or sight == 0:
        return wish
    aside = unit(hit.normal - dot(hit.normal, unit(wish)) * unit(wish))
    inward = min(dot(wish, hit.normal), 0.0) * hit.normal
    return wish + (1 - hit.distance / sight) * (length(wish) * aside - inward)

def fly(me):
    pace = (post(me, now()) - post(me, now() - DT)) / DT
    wish = swerve(me, pace + offset(me, post(me, now() - DT)) / CATCH_UP)
    clear_forces(me)
    me.force += (wish - me.vel) / RESPONSE
    for other in me.neighbors(MARGIN):
        flee(me, other, 100 * (MARGIN - distance(me, other)))
    integrate(me, DT, move = False)
    clamp_speed(me, 9.0)
    bounce_bounds(me, BOX, DT, axes = XYZ)

def touching(me):
    return me.nearest(drones, 2 * DRONE) != None or me.nearest(balloons, BALLOON + DRONE) != None

def count_collisions():
    log.collisions += len([drone for drone in drones if touching(drone)])

setup(balloons, moor)
setup(drones, launch)
rule(drones, fly)
rule(count_collisions)
metric("formation_error", lambda: mean([distance(drone, post(drone, now())) for drone in drones]))
metric("collisions", lambda: log.collisions)
show(balloons, color = "#8a8f98", size = 2 * BALLOON)
show(drones, color = "#f0a04b", heading = "vel", size = 1.2)
