# A chain swings and its end whips. With one link it is a pendulum.

load("movement", "bounce_bounds", "clear_forces", "gravity", "integrate", "spring_to")

DT = 0.002

model("Springs", about = "A chain of beads and springs swings from a nail, and whips about as it comes to rest.", dt = DT, steps = 4000)

links = param("links", 20, min = 1, max = 100, about = "The number of springs, each with a bead of 1 kg at its end.")
stiffness = param("stiffness", 4000.0, min = 100.0, max = 50000.0, about = "Of each spring, in newtons a metre.")
damping = param("damping", 10.0, min = 0.0, max = 100.0, about = "The force against a spring's stretching, in newtons for each metre a second.")
angle = param("angle", 80.0, min = 0.0, max = 90.0, about = "Degrees between the chain and straight down, at the start.")

BOX = vec(28, 18)  # metres, with y downward
NAIL = vec(14, 3)
G = 9.8

rest = 10 / links
beads = agents("beads", continuous(BOX.x, BOX.y), count = links + 1, vel = vec(0, 0), force = vec(0, 0))

def lay_out(me):
    me.move_to(NAIL + me.id * rest * vec(sin(angle * pi / 180), cos(angle * pi / 180)))

def pull(me, other):
    spring_to(me, other, stiffness, rest, damping, anchor_vel = other.vel)

def swing(me):
    clear_forces(me)
    gravity(me, vec(0, G))
    pull(me, beads[me.id - 1])
    if me.id < links:
        pull(me, beads[me.id + 1])
    integrate(me, DT, move = False)
    bounce_bounds(me, BOX, DT)

def energy(bead):
    """Returns the energy of a bead and of the spring above it."""
    stretch = distance(bead, beads[bead.id - 1]) - rest
    return (dot(bead.vel, bead.vel) + stiffness * stretch * stretch) / 2 + G * (BOX.y - bead.pos.y)

def speed(me):
    return length(me.vel)

setup(beads, lay_out)
rule(beads, swing, when = lambda me: me.id > 0)
metric("energy", lambda: sum([energy(bead) for bead in beads if bead.id > 0]))
metric("depth", lambda: beads[links].pos.y - NAIL.y)
show(beads, color = speed, palette = ["#4c9be8", "#f5f5f4", "#f0a04b"], size = 0.4)
