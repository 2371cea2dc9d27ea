# Drops grow into stripes, or with `feed` 0.03 and `kill` 0.062, into
# spots.

model("Gray-Scott", about = "Two chemicals react and spread, and grow into spots, stripes or coral.", steps = 2500)

size = param("size", 160, min = 8, max = 4096, about = "Cells along each side.")
feed = param("feed", 0.037, min = 0.0, max = 0.1, about = "How fast u is topped up. Try 0.03 with a kill of 0.062 for spots.")
kill = param("kill", 0.06, min = 0.03, max = 0.1, about = "How much faster than that v is taken away.")
drops = param("drops", 20, min = 0, max = 10000, about = "Drops of v at the start.")

dish = cells("dish", grid(size, size, wrap = True), u = 1.0, v = 0.0)

def wet(cell):
    cell.u = 0.5
    cell.v = 0.25

def drip():
    for _ in range(drops):
        centre = pick(dish)
        wet(centre)
        for cell in centre.neighbors(4, shape = "circle"):
            wet(cell)

def react(me):
    around = me.neighbors(shape = "von_neumann")
    reaction = me.u * me.v * me.v  # u + 2v makes 3v
    me.u += 0.16 * (sum([other.u for other in around]) - 4 * me.u) - reaction + feed * (1 - me.u)
    me.v += 0.08 * (sum([other.v for other in around]) - 4 * me.v) + reaction - (feed + kill) * me.v

setup(drip)
rule(dish, react)
metric("u", lambda: mean([cell.u for cell in dish]))
metric("v", lambda: mean([cell.v for cell in dish]))
show(dish, color = "v")
