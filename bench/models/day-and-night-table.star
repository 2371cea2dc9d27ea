model("Day & Night", about = "B3678/S34678, as a table and a list of offsets.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

OFFSETS = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)]

# Nine fates of a dead cell, then nine of a live one.
FATE = [0, 0, 0, 1, 0, 0, 1, 1, 1] + [0, 0, 0, 1, 1, 0, 1, 1, 1]

def live(me):
    around = sum([board.at(me.x + dx, me.y + dy).alive for dx, dy in OFFSETS])
    me.alive = FATE[9 * me.alive + around] == 1

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
