# Orbits disturb each other, while energy and momentum stay.

load("movement", "integrate")

DT = 0.05

model("N-body", about = "A disc of bodies circles a star, and each pulls on every other.", dt = DT, steps = 400)

count = param("count", 150, min = 1, max = 20000, about = "The number of bodies, apart from the star.")
star = param("star", 1000.0, min = 1.0, max = 5000.0, about = "The mass of the star, in units that make G 1.")
disc = param("disc", 50.0, min = 0.001, max = 5000.0, about = "The mass of all the others together.")
softening = param("softening", 1.0, min = 0.001, max = 10.0, about = "The distance within which gravity stops growing.")

# The sky wraps, so that a body which is flung out stays in the run.
SIZE = 120
MIDDLE = vec(SIZE / 2, SIZE / 2)

bodies = agents("bodies", continuous(SIZE, SIZE, wrap = True), count = count + 1, mass = 0.0, vel = vec(0, 0), force = vec(0, 0))

def launch(me):
    if me.id == 0:
        me.mass = star
        me.move_to(MIDDLE)
    else:
        out, radius = random_direction(), uniform(12, 45)
        me.mass = disc / count
        me.vel = sqrt(star / radius) * vec(-out.y, out.x)
        me.move_to(MIDDLE + radius * out)

def separation(a, b):
    span = offset(a, b)
    return sqrt(dot(span, span) + softening * softening)

def pull(me, other):
    r = separation(me, other)
    return other.mass / (r * r * r) * offset(me, other)

def attract(me):
    me.force = me.mass * sum([pull(me, other) for other in bodies])

# Leapfrog: half a kick, a drift, and half a kick by the force at the new place.
# Its error in energy swings to and fro, and does not build up.
def drift(me):
    integrate(me, DT / 2, me.mass, move = False)
    me.move_to(me.pos + DT * me.vel)

def kick(me):
    attract(me)
    integrate(me, DT / 2, me.mass, move = False)

def energy(me):
    potential = -sum([other.mass / separation(me, other) for other in bodies if other.id < me.id])
    return me.mass * (dot(me.vel, me.vel) / 2 + potential)

def is_the_star(me):
    return me.id == 0

setup(bodies, launch)
setup(bodies, attract)
rule(bodies, drift)
rule(bodies, kick)
metric("energy", lambda: sum([energy(body) for body in bodies]))
metric("momentum", lambda: length(sum([body.mass * body.vel for body in bodies])))
show(bodies, color = is_the_star, palette = ["#8ec5f5", "#ffd166"], size = lambda me: 4.0 if me.id == 0 else 0.8)
