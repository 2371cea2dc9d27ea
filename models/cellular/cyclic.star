# Droplets grow out of the noise, and then spirals take over. Watch
# `changing` dip, and climb as they spread.

model("Cyclic automaton", about = "Each state is eaten by the next, round a circle. Noise turns into spirals.", steps = 400)

size = param("size", 200, min = 1, max = 16384, about = "Cells along each side.")
states = param("states", 14, min = 2, max = 255, about = "States in the circle.")

board = cells("board", grid(size, size, wrap = True), state = u8())

def scatter(me):
    me.state = randint(0, states - 1)

def eater(me):
    return 0 if me.state == states - 1 else me.state + 1

def threatened(me):
    return any([other.state == eater(me) for other in me.neighbors(shape = "von_neumann")])

def succumb(me):
    if threatened(me):
        me.state = eater(me)

setup(board, scatter)
rule(board, succumb)
metric("changing", lambda: mean([threatened(cell) for cell in board]))
show(board, color = "state", palette = "wheel")
