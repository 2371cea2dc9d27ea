model("HighLife", about = "B36/S23, as lists of counts.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    around = sum([other.alive for other in me.neighbors()])
    if me.alive:
        me.alive = around in [2, 3]
    else:
        me.alive = around in [3, 6]

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
