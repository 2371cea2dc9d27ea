# Ships fly in four directions, each with a tail of resting cells. No cell
# can fire twice in a row, so nothing stands still.

model("Brian's Brain", about = "Cells that fire, rest and fire again. Nearly everything that forms flies away.", steps = 200)

size = param("size", 200, min = 1, max = 16384, about = "Cells along each side.")
density = param("density", 0.2, min = 0.0, max = 1.0, about = "The share of cells firing at the start.")

brain = cells("brain", grid(size, size, wrap = True), state = choice("ready", "firing", "resting"))

def spark(me):
    if chance(density):
        me.state = "firing"

def fire(me):
    around = len([other for other in me.neighbors() if other.state == "firing"])
    if me.state == "firing":
        me.state = "resting"
    elif me.state == "resting":
        me.state = "ready"
    elif around == 2:
        me.state = "firing"

setup(brain, spark)
rule(brain, fire)
metric("firing", lambda: len([cell for cell in brain if cell.state == "firing"]))
show(brain, color = "state", palette = ["#141a26", "#f4f1e8", "#3f7fc4"])
