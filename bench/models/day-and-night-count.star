model("Day & Night", about = "B3678/S34678, as one test of a count of the dead.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    dead = len([other for other in me.neighbors() if not other.alive])
    me.alive = dead <= 2 or dead == 5 or (me.alive and dead == 4)

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
