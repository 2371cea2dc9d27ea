# An aligned magnet holds below a temperature of 2.269 and fails above it.
# Near that point there are patches of every size.

model("Ising", about = "Spins that like to agree, shaken by heat. The magnet fails at a temperature of 2.269.", steps = 200)

size = param("size", 100, min = 3, max = 4096, about = "Spins along each side.")
temperature = param("temperature", 2.269, min = 0.1, max = 100.0, about = "In units of the coupling between two spins.")

magnet = cells("magnet", grid(size, size, wrap = True), up = True)

def spin(cell):
    return 1 if cell.up else -1

def pull(me):
    return sum([spin(other) for other in me.neighbors(shape = "von_neumann")])

def settle(me):
    """The heat bath: up or down by their Boltzmann weights, given the neighbours."""
    me.up = chance(1 / (1 + exp(-2 * pull(me) / temperature)))

# Neighbours must take turns: all at once, they would settle to another distribution.
rule(magnet, settle, order = "random")
metric("magnetization", lambda: abs(mean([spin(cell) for cell in magnet])))
metric("energy", lambda: -mean([spin(cell) * pull(cell) for cell in magnet]) / 2)
show(magnet, color = "up")
