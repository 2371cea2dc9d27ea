# Agents in continuous space, steered by vectors.
model("Flock", about = "Three urges make a flock with no leader.", steps = 200)

count = param("count", 600, min = 1, max = 100000, about = "The number of birds.")
vision = param("vision", 5.0, min = 0.0, max = 20.0, about = "How far a bird sees.")
cohesion = param("cohesion", 0.01, min = 0.0, max = 1.0)
separation = param("separation", 0.1, min = 0.0, max = 1.0)
matching = param("matching", 0.2, min = 0.0, max = 1.0)  # Try 0.

# A size can follow a param, so more birds get a larger sky.
size = sqrt(count / 0.1)
sky = continuous(size, size, wrap = True)
birds = agents("birds", sky, count = count, vel = vec(0, 0))

def launch(me):
    me.vel = random_direction()

def flock(me):
    near = me.neighbors(vision)
    if len(near) > 0:
        # Head for the middle. offset(a, b) is the vector from a to b.
        middle = mean([offset(me, other) for other in near])
        # Keep clear of those that are too close.
        away = sum([unit(offset(other, me)) for other in near if distance(me, other) < 1])
        # Fly the way that the others do.
        heading = mean([other.vel for other in near])
        me.vel = unit(me.vel + cohesion * middle + separation * away + matching * heading)
    me.move_to(me.pos + me.vel)

setup(birds, launch)
rule(birds, flock)

# 1 if all fly one way, and near 0 if each flies its own.
metric("alignment", lambda: length(mean([bird.vel for bird in birds])))
show(birds, heading = "vel")
