# Without drag, the jet is about `speed`² / 19.6 high.

load("movement", "bounce_bounds", "clear_forces", "drag", "gravity", "integrate")

DT = 0.02

model("Fountain", about = "Drops leap from a nozzle, fall, splash and dry up.", dt = DT, steps = 400)

rate = param("rate", 10, min = 0, max = 10000, about = "Drops that leave the nozzle in a step.")
speed = param("speed", 20.0, min = 0.0, max = 50.0, about = "Their speed, in metres a second.")
spread = param("spread", 0.12, min = 0.0, max = 1.5, about = "The standard deviation of their angle, in radians.")
air = param("drag", 0.1, min = 0.0, max = 10.0, about = "The share of its speed that a drop loses in a second.")
lifetime = param("lifetime", 250, min = 1, max = 10000, about = "The steps that a drop lasts.")

BOX = vec(40, 25)  # metres, with y downward
NOZZLE = vec(20, 24)

drops = agents("drops", continuous(BOX.x, BOX.y), vel = vec(0, 0), force = vec(0, 0), age = 0)

def spray():
    for _ in range(rate):
        angle = normal(0, spread)
        spawn(drops, at = NOZZLE, vel = speed * vec(sin(angle), -cos(angle)))

def fly(me):
    clear_forces(me)
    gravity(me, vec(0, 9.8))
    drag(me, air)
    integrate(me, DT, move = False)
    bounce_bounds(me, BOX, DT, restitution = 0.3)
    me.age += 1
    if me.age >= lifetime:
        remove(me)

def steps_left(me):
    return lifetime - me.age

rule(drops, fly)
rule(spray)
metric("drops", lambda: len(drops))
metric("height", lambda: max([NOZZLE.y - drop.pos.y for drop in drops], default = 0.0))
show(drops, color = steps_left, palette = "ocean", size = 0.15)
