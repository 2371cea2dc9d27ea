# Survivors gather on the hills, see further and eat less.

model("Sugarscape", about = "Foragers climb two hills of sugar. The far-sighted and the frugal survive, and a few grow rich.", steps = 200)

size = param("size", 50, min = 5, max = 4096, about = "Cells along each side.")
density = param("density", 0.16, min = 0.0, max = 0.99, about = "The share of cells with a forager at the start.")
growth = param("growth", 1, min = 0, max = 4, about = "The sugar that grows back in a cell in a step.")
vision = param("vision", 6, min = 1, max = 50, about = "The furthest that any forager sees, along rows and columns.")
appetite = param("appetite", 4, min = 1, max = 20, about = "The most sugar that any forager burns in a step.")

PEAKS = [vec(0.7, 0.25), vec(0.3, 0.75)]  # as shares of the size

land = grid(size, size, wrap = True)
fields = cells("fields", land, sugar = 0, capacity = 0)
foragers = agents("foragers", land, count = int(density * size * size), sugar = 0, vision = 0, appetite = 0)

def raise_hills(me):
    away = min([distance(me, size * peak) for peak in PEAKS])
    me.capacity = max(4 - int(10 * away / size), 0)
    me.sugar = me.capacity

def arrive(me):
    me.move_to(pick_empty(foragers))
    me.sugar = randint(5, 25)
    me.vision = randint(1, vision)
    me.appetite = randint(1, appetite)

def appeal(me, cell):
    """Ranks cells by their sugar, then by nearness, then by luck."""
    return cell.sugar - (distance(me, cell) + random()) / (me.vision + 1)

def forage(me):
    free = [cell for cell in me.cell.neighbors(me.vision, shape = "axes") if len(cell.here(foragers)) == 0]
    best = max(free, key = lambda cell: appeal(me, cell), default = None)
    if best != None and best.sugar > me.cell.sugar:
        me.move_to(best)
    me.sugar += me.cell.sugar - me.appetite
    me.cell.sugar = 0
    if me.sugar <= 0:
        remove(me)

def grow(me):
    me.sugar = min(me.sugar + growth, me.capacity)

setup(fields, raise_hills)
setup(foragers, arrive)
rule(foragers, forage, order = "random")
rule(fields, grow)
metric("population", lambda: len(foragers))
metric("vision", lambda: mean([forager.vision for forager in foragers]))
metric("appetite", lambda: mean([forager.appetite for forager in foragers]))
metric("wealth", lambda: mean([forager.sugar for forager in foragers]))
show(fields, color = "sugar", palette = "ember")
show(foragers, color = "#4c9be8")
