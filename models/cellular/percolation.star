# At the default `p`, water reaches the bottom half the time. Try a few
# seeds, and then a `p` of 0.55 and of 0.65. Stops when the flood ends.

size = param("size", 128, min = 1, max = 16384, about = "Cells along each side.")
p = param("p", 0.592746, min = 0.0, max = 1.0, about = "The chance that a cell is open. The default is the threshold.")

# The flood wets at least one cell a step, so it always ends in time.
model("Percolation", about = "Water seeps down through random rock. Does it reach the bottom?", steps = size * size)

ground = cells("ground", grid(size, size), state = choice("rock", "dry", "front", "wet"))

def crack(me):
    if chance(p):
        me.state = "front" if me.y == 0 else "dry"

def seep(me):
    reached = any([other.state == "front" for other in me.neighbors(shape = "von_neumann")])
    if me.state == "front":
        me.state = "wet"
    elif me.state == "dry" and reached:
        me.state = "front"

def flooded(cell):
    return cell.state == "front" or cell.state == "wet"

setup(ground, crack)
rule(ground, seep)
stop_when(lambda: not any([cell.state == "front" for cell in ground]))
metric("spans", lambda: int(any([flooded(ground.at(x, size - 1)) for x in range(size)])))
metric("flooded", lambda: mean([flooded(cell) for cell in ground]))
show(ground, color = "state", palette = ["#2b2a2e", "#c9bfa9", "#d6f1ff", "#3585d0"])
