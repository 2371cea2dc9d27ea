# The peaks of the wolves follow those of the sheep. Fork the run and slow
# the grass with `regrowth` to see who suffers.

model("Wolves and sheep", about = "Wolves eat sheep, sheep eat grass, and grass grows back. The numbers rise and fall.", steps = 500)

size = param("size", 80, min = 3, max = 4096, about = "Cells along each side.")
flock = param("sheep", 600, min = 0, max = 10000000, about = "Sheep at the start.")
pack = param("wolves", 150, min = 0, max = 10000000, about = "Wolves at the start.")
regrowth = param("regrowth", 30, min = 1, max = 1000, about = "The steps that grass takes to grow back.")
sheep_births = param("sheep_births", 0.04, min = 0.0, max = 1.0, about = "The chance that a sheep has a lamb in a step.")
wolf_births = param("wolf_births", 0.05, min = 0.0, max = 1.0, about = "The chance that a wolf has a cub in a step.")

# What a meal is worth, in steps of walking.
GRASS = 4
MUTTON = 20

land = grid(size, size, wrap = True)
grass = cells("grass", land, wait = 0)
sheep = agents("sheep", land, count = flock, energy = 0.0)
wolves = agents("wolves", land, count = pack, energy = 0.0)

def plant(me):
    me.wait = 0 if chance(0.5) else randint(1, regrowth)

def fatten(me, meal):
    me.energy = uniform(1, 2 * meal)

def wander(me):
    me.move_to(pick(me.cell.neighbors()))
    me.energy -= 1

def starve_or_breed(me, kind, births):
    if me.energy < 0:
        remove(me)
    elif chance(births):
        me.energy /= 2
        spawn(kind, at = me.cell, energy = me.energy)

def graze(me):
    wander(me)
    if me.cell.wait == 0:
        me.cell.wait = regrowth
        me.energy += GRASS
    starve_or_breed(me, sheep, sheep_births)

def hunt(me):
    wander(me)
    prey = pick(me.here(sheep))
    if prey != None:
        remove(prey)
        me.energy += MUTTON
    starve_or_breed(me, wolves, wolf_births)

def grow(me):
    me.wait = max(me.wait - 1, 0)

def grass_is_grown(me):
    return me.wait == 0

setup(grass, plant)
setup(sheep, lambda me: fatten(me, GRASS))
setup(wolves, lambda me: fatten(me, MUTTON))
rule(sheep, graze, order = "random")
rule(wolves, hunt, order = "random")
rule(grass, grow)
metric("sheep", lambda: len(sheep))
metric("wolves", lambda: len(wolves))
metric("grass", lambda: len([cell for cell in grass if cell.wait == 0]))
show(grass, color = grass_is_grown, palette = ["#3b3226", "#3d7a4a"])
show(sheep, color = "#f5f5f4")
show(wolves, color = "#ef4444")
