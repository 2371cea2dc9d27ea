# Several kinds in one space, with births and deaths.
model("Predator and prey", about = "Wolves eat sheep, and sheep eat grass.", steps = 500)

regrowth = param("regrowth", 30, min = 1, max = 200, about = "Steps for grass to grow.")
lambing = param("lambing", 0.04, min = 0.0, max = 1.0, about = "The chance of a lamb.")
whelping = param("whelping", 0.05, min = 0.0, max = 1.0, about = "The chance of a cub.")

# What a meal is worth, in steps of walking. Try leaner mutton.
GRASS = 4
MUTTON = 20

land = grid(80, 80, wrap = True)
grass = cells("grass", land, wait = 0)  # grown when wait is 0
sheep = agents("sheep", land, count = 600, energy = 0.0)
wolves = agents("wolves", land, count = 150, energy = 0.0)

def plant(me):
    me.wait = 0 if chance(0.5) else randint(1, regrowth)

def fatten(me, meal):
    me.energy = uniform(1, 2 * meal)

# One function serves every kind that has the fields it uses.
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
    if me.cell.wait == 0:  # me.cell is the grass under the sheep
        me.cell.wait = regrowth
        me.energy += GRASS
    starve_or_breed(me, sheep, lambing)

def hunt(me):
    wander(me)
    prey = pick(me.here(sheep))  # None if there is no sheep here
    if prey != None:
        remove(prey)
        me.energy += MUTTON
    starve_or_breed(me, wolves, whelping)

def grow(me):
    me.wait = max(me.wait - 1, 0)

setup(grass, plant)
setup(sheep, lambda me: fatten(me, GRASS))
setup(wolves, lambda me: fatten(me, MUTTON))

# Rules run in this order at every step.
rule(sheep, graze, order = "random")
rule(wolves, hunt, order = "random")
rule(grass, grow)

metric("sheep", lambda: len(sheep))
metric("wolves", lambda: len(wolves))
show(grass, color = lambda me: me.wait == 0, palette = ["#3b3226", "#3d7a4a"])
show(sheep, color = "#f5f5f4")
show(wolves, color = "#ef4444")
