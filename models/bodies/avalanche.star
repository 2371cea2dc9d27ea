# The gully gathers the boulders into a stream. More `grip` slows it.
model("Avalanche", about = "Boulders tumble down a gully and spread over the plain below.", steps = 640)

count = param("count", 100, min = 1, max = 2000, about = "The number of boulders.")
grip = param("grip", 0.2, min = 0.0, max = 4.0, about = "The friction of a boulder.")

SIDE = 33  # heights along each side of the terrain, a metre apart

def land(x, z):
    """Returns the height of a mountain with a gully, and of a rim that holds the plain."""
    up = max(4 - z, 0) / 20
    gully = 1 - exp(-pow((x - 2 * sin(z / 4)) / 6, 2))
    rim = pow(max(abs(x) - 11, z - 11, 0) / 5, 2)
    return up * (11 + 4 * gully) + 2.5 * rim + (0.1 + 0.7 * up * gully) * sin(0.9 * x + sin(z)) * cos(0.6 * z)

valley = physics(terrain = [[land(x - SIDE // 2, z - SIDE // 2) for x in range(SIDE)] for z in range(SIDE)])
boulders = bodies("boulders", valley, count = count)

def loosen(me):
    x, z = 1.5 * (me.id % 10 - 4.5), 1.5 * (me.id // 10 % 5) - 14
    me.pos = vec(x, land(x, z) + 1.5 * (1 + me.id // 50), z)
    me.size = vec(uniform(0.25, 0.45), uniform(0.25, 0.35), uniform(0.25, 0.45))
    me.rot = rotation(vec(uniform(-1, 1), 1, uniform(-1, 1)), uniform(0, pi))
    me.friction = grip

def speed(me):
    return length(me.vel)

setup(boulders, loosen)
metric("sliding", lambda: len([boulder for boulder in boulders if speed(boulder) > 0.5]))
metric("on_plain", lambda: len([boulder for boulder in boulders if boulder.pos.z > 2]))
metric("mean_height", lambda: mean([boulder.pos.y for boulder in boulders]))
show(boulders, color = speed, palette = ["#e9d8a6", "#e8a33d", "#e0503f"])
