# Small flocks form and merge, and `alignment` climbs. Set `matching` to 0
# to see what holds them to one course.

model("Boids", about = "Birds that cohere, keep apart and match their neighbours. Flocks form with no leader.", steps = 200)

count = param("count", 600, min = 1, max = 2000000, about = "The number of birds.")
density = param("density", 0.1, min = 0.001, max = 10.0, about = "Birds to a unit square, which sets the size of the sky.")
vision = param("vision", 5.0, min = 0.0, max = 100.0, about = "How far a bird sees.")
cohesion = param("cohesion", 0.01, min = 0.0, max = 1.0, about = "The pull toward the middle of the birds in sight.")
separation = param("separation", 0.1, min = 0.0, max = 1.0, about = "The push from each bird that is too close.")
matching = param("matching", 0.2, min = 0.0, max = 1.0, about = "The turn toward the heading of the birds in sight.")

ELBOW_ROOM = 1.0

size = sqrt(count / density)
birds = agents("birds", continuous(size, size, wrap = True), count = count, vel = vec(0, 0))

def launch(me):
    me.vel = random_direction()

def flock(me):
    near = me.neighbors(vision)
    if len(near) > 0:
        middle = mean([offset(me, other) for other in near])
        away = sum([unit(offset(other, me)) for other in near if distance(me, other) < ELBOW_ROOM])
        heading = mean([other.vel for other in near])
        me.vel = unit(me.vel + cohesion * middle + separation * away + matching * heading)
    me.move_to(me.pos + me.vel)

setup(birds, launch)
rule(birds, flock)
metric("alignment", lambda: length(mean([bird.vel for bird in birds])))
show(birds, heading = "vel")
