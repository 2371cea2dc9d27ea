model("HighLife", about = "B36/S23, as one test of a count.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    around = len([other for other in me.neighbors() if other.alive])
    me.alive = around == 3 or (me.alive and around == 2) or (not me.alive and around == 6)

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
