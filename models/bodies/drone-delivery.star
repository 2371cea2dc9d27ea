# Rules give only thrust and torque. Routes cross over the wall, and with `caution` 0 the drones collide there.
model("Drone delivery", about = "Drones fly parcels over a wall, and keep out of each other's way or collide.", steps = 2560)

fleet = param("drones", 4, min = 1, max = 8, about = "The number of drones.")
orders = param("parcels", 12, min = 1, max = 16, about = "The number of parcels.")
speed = param("speed", 5.0, min = 1.0, max = 8.0, about = "The top speed of a drone, in metres a second.")
caution = param("caution", 2.0, min = 0.0, max = 3.0, about = "How near another drone may come before one veers. At 0 it never does.")

UP = vec(0, 1, 0)
CRUISE = 3.6  # the height that clears the wall
HOVER = 1.0  # the height at which a drone takes or leaves a parcel

town = physics(
    colliders = [box(vec(0, -0.5, 0), vec(100, 0.5, 100)), box(vec(0, 1, 0), vec(0.2, 1, 4))],
    zones = [zone("depot", vec(-8, 0, -3), vec(-2.5, 0.6, 3)), zone("market", vec(2.5, 0, -3), vec(8, 0.6, 3))],
)
parcels = bodies("parcels", town, count = orders, size = vec(0.25, 0.25, 0.25))
drones = bodies("drones", town, count = fleet, size = vec(0.4, 0.08, 0.4), density = 5.0, order = 0, job = choice("fetch", "deliver", "rest"))
log = state(collisions = 0)

def bay(order):
    """Returns where a parcel waits. Its address is opposite, so that routes cross."""
    return vec(1.3 * (order // 4) - 7.2, 0, 1.4 * (order % 4) - 2.1)

def roost(me):
    return vec(-9.5, 0, 1.2 * (me.id - (fleet - 1) / 2))

def stock(me):
    me.pos = bay(me.id) + 0.25 * UP

def park(me):
    me.pos, me.order = roost(me) + 0.08 * UP, me.id
    me.job = "fetch" if me.id < orders else "rest"

def fly(me, spot, height):
    """Steers by thrust alone: up, across and down. Returns whether it has arrived."""
    across = vec(spot.x - me.pos.x, 0, spot.z - me.pos.z)
    rise = (CRUISE if length(across) > 0.8 else height) - me.pos.y
    wish = min(2 * length(across), speed if rise < 1 else 0.0) * unit(across) + 2.5 * rise * UP
    for other in me.neighbors(caution):
        away = unit(me.pos - other.pos)
        if me.pos.y > 2 * HOVER:
            wish += 3 * speed * (1 - distance(me, other) / caution) * (away + vec(-away.z, 0, away.x))
    thrust = 5 * (wish - me.vel) + 9.81 * UP
    me.push(me.mass * thrust)
    me.twist(me.mass * (6 * cross(rotate(me.rot, UP), unit(thrust + 30 * UP)) - me.spin))
    return length(across) < 0.1 and abs(rise) < 0.1

def work(me):
    if me.job == "rest":
        fly(me, roost(me), 0.08)
    elif me.job == "fetch":
        if fly(me, parcels[me.order].pos, HOVER) and me.carry(parcels[me.order]):
            me.job = "deliver"
    elif fly(me, -bay(me.order), HOVER) and me.put_down(0.3 * UP - bay(me.order)):
        me.order += fleet
        me.job = "fetch" if me.order < orders else "rest"

def bump(me, other):
    if me.id < other.id:
        log.collisions += 1

def delivered():
    return len([parcel for parcel in parcels if parcel.zone == "market" and parcel.asleep])

setup(parcels, stock)
setup(drones, park)
rule(drones, work, order = "fixed")
on_contact(drones, bump, of = drones)
metric("delivered", delivered)
metric("collisions", lambda: log.collisions)
goal(lambda: delivered() == orders)
show(parcels, color = "#d9a066")
show(drones, color = "job", palette = ["#4f9bd9", "#e07a5f", "#97a3b6"])
