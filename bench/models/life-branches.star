model("Life", about = "B3/S23, as loneliness, crowding and birth.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    around = sum([other.alive for other in me.neighbors()])
    if around < 2:
        me.alive = False
    elif around > 3:
        me.alive = False
    elif around == 3:
        me.alive = True

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
