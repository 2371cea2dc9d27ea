model("Day & Night", about = "B3678/S34678, as a birth and a death.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    around = sum([1 if other.alive else 0 for other in me.neighbors()])
    if not me.alive and around in (3, 6, 7, 8):
        me.alive = True
    elif me.alive and around not in (3, 4, 6, 7, 8):
        me.alive = False

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
