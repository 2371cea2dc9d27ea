model("HighLife", about = "B36/S23, as a bit for each count.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

BIRTH = 1 << 3 | 1 << 6
SURVIVAL = 1 << 2 | 1 << 3

def live(me):
    around = 0
    for other in me.neighbors():
        around += other.alive
    mask = SURVIVAL if me.alive else BIRTH
    me.alive = (mask >> around) & 1 == 1

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
