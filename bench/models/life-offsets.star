model("Life", about = "B3/S23, from the total of a block of nine cells.", steps = 100)

size = param("size", 256, min = 8, max = 16384)

board = cells("board", grid(size, size, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5)

def live(me):
    block = 0
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            if board.at(me.x + dx, me.y + dy).alive:
                block += 1
    if block != 4:
        me.alive = block == 3

setup(board, sow)
rule(board, live)
metric("population", lambda: sum([cell.alive for cell in board]))
