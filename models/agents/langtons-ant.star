# The ant seems to wander with no plan, until it falls into a loop of 104
# steps that carries it away. Raise the speed to get there.

model("Langton's ant", about = "Turn right on white and left on black, and flip the cell. After 10,000 steps, a highway.", steps = 11000)

size = param("size", 128, min = 1, max = 16384, about = "Cells along each side.")

plane = grid(size, size, wrap = True)
tiles = cells("tiles", plane, black = False)
ants = agents("ants", plane, count = 1, dx = 0, dy = -1)

def start(me):
    me.move_to(tiles.at(size // 2, size // 2))

def walk(me):
    turn = -1 if me.cell.black else 1
    me.dx, me.dy = -turn * me.dy, turn * me.dx
    me.cell.black = not me.cell.black
    me.move_to(tiles.at(me.x + me.dx, me.y + me.dy))

setup(ants, start)
rule(ants, walk, order = "fixed")
metric("black", lambda: len([tile for tile in tiles if tile.black]))
show(tiles, color = "black", palette = ["#f5f5f4", "#1f1c18"])
show(ants, color = "#ef4444")
