# A cellular automaton: every cell looks at its neighbours,
# and all of them change at once.
model("Cellular automaton", about = "Conway's Game of Life.", steps = 100)

size = param("size", 256, min = 4, max = 4096, about = "Cells along each side.")
density = param("density", 0.5, min = 0.0, max = 1.0, about = "The share alive at first.")

# With wrap, opposite edges meet. The default False makes alive a truth value.
board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(density)

def live(me):
    # A cell sees the others as they were when the step began.
    around = len([other for other in me.neighbors() if other.alive])
    if me.alive:
        me.alive = around in [2, 3]
    else:
        me.alive = around in [3]  # Try [3, 6]: some patterns then copy themselves.

setup(board, sow)
rule(board, live)

# Each metric becomes a chart. True counts as 1.
metric("population", lambda: sum([cell.alive for cell in board]))
show(board, color = "alive")
