# The top level runs once, and says what the model consists of.
model("Untitled", about = "Say here what it shows.", steps = 100)

# A param becomes a control. It has the type of its default.
size = param("size", 48, min = 4, max = 1024, about = "Cells along each side.")

# One entity at each site of a grid. Every further keyword declares a field.
board = cells("board", grid(size, size, wrap = True), level = 0.0)

def begin(me):
    me.level = random()

def change(me):
    # Your rule goes here. This one drifts toward the neighbours.
    me.level += 0.1 * (mean([other.level for other in me.neighbors()]) - me.level)

setup(board, begin)  # once for each cell, before the first step
rule(board, change)  # for each cell, at every step

metric("highest", lambda: max([cell.level for cell in board]))
show(board, color = "level")
