# Trails form from three piles of food to the nest, and fade once a pile
# is gone. Raise `evaporation` until they cannot form.

model("Ants", about = "Ants carry food home and leave a scent, which leads others to the food.", steps = 600)

size = param("size", 71, min = 21, max = 1024, about = "Cells along each side.")
count = param("count", 100, min = 0, max = 1000000, about = "The number of ants.")
deposit = param("deposit", 1.0, min = 0.0, max = 10.0, about = "The scent that a laden ant leaves at each step.")
diffusion = param("diffusion", 0.1, min = 0.0, max = 1.0, about = "The share of a cell's scent that spreads in a step.")
evaporation = param("evaporation", 0.03, min = 0.0, max = 1.0, about = "The share of the scent that fades in a step.")

PILES = [vec(0.8, 0.5), vec(0.25, 0.8), vec(0.15, 0.15)]  # as shares of the size
FAINT = 0.02  # an ant smells nothing weaker

land = grid(size, size)
ground = cells("ground", land, food = 0, scent = 0.0)
ants = agents("ants", land, count = count, laden = False, heading = vec(0, 0))
colony = state(stored = 0)

def nest():
    return ground.at(size // 2, size // 2)

def heap_food():
    for pile in PILES:
        for cell in within(ground, size * pile, size / 16):
            cell.food = 3

def hatch(me):
    me.move_to(nest())
    me.heading = random_direction()

def search(me):
    """Follows a trail away from the nest, or else rambles."""
    trail = [cell for cell in me.cell.neighbors() if cell.scent > FAINT and distance(cell, nest()) > distance(me, nest())]
    best = max(trail, key = lambda cell: cell.scent, default = None)
    return me.heading if best == None else unit(offset(me, best))

def forage(me):
    if me.laden:
        me.cell.scent += deposit
    wish = (unit(offset(me, nest())) if me.laden else search(me)) + 0.6 * random_direction()
    step = max(me.cell.neighbors(), key = lambda cell: dot(unit(offset(me, cell)), wish))
    me.heading = unit(offset(me, step))
    me.move_to(step)
    if me.laden and step == nest():
        me.laden = False
        colony.stored += 1
    elif not me.laden and step.food > 0:
        me.laden = True
        step.food -= 1

def fade(me):
    around = sum([other.scent for other in me.neighbors()]) / 8
    me.scent = (1 - evaporation) * (me.scent + diffusion * (around - me.scent))

def food_and_scent(me):
    return 1.0 if me.food > 0 else 0.6 * sqrt(min(me.scent, 1.0))

setup(heap_food)
setup(ants, hatch)
rule(ants, forage, order = "random")
rule(ground, fade)
metric("food", lambda: sum([cell.food for cell in ground]))
metric("carried", lambda: len([ant for ant in ants if ant.laden]))
metric("stored", lambda: colony.stored)
show(ground, color = food_and_scent, palette = "moss")
show(ants, color = "laden", heading = "heading", palette = ["#f5f5f4", "#f0a04b"])
