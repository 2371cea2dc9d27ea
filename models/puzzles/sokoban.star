# A crate in a corner is stuck for good, so step back and try again. The
# shortest solutions take 18, 11 and 28 moves. Stops when solved.

model("Sokoban", about = "Push every crate onto a mark, with the arrow keys or a list of moves. You cannot pull.")

# A wall is #, a mark ., a crate $, a crate on a mark *, and the keeper @.
LEVELS = [
    ["#######",
     "#   . #",
     "# @$  #",
     "#  $# #",
     "#.    #",
     "#######"],

    ["#########",
     "#   #   #",
     "# $   $ #",
     "##.#@#.##",
     "#   *   #",
     "#   #   #",
     "#########"],

    ["########",
     "#   #  #",
     "# $   .#",
     "#  #$#.#",
     "#  $  .#",
     "# @ #  #",
     "########"],
]

rows = LEVELS[param("level", 1, choices = [1, 2, 3], fixed = True, about = "Which warehouse to tidy.") - 1]
plan = [sign for row in rows for sign in row.elems()]

room = grid(len(rows[0]), len(rows))
tiles = cells("tiles", room, ground = choice("floor", "wall", "mark"))
crates = agents("crates", room)
keepers = agents("keepers", room, dx = 0, dy = 1)
score = state(moves = 0, pushes = 0)

def build(me):
    sign = plan[me.id]
    me.ground = "wall" if sign == "#" else "mark" if sign in [".", "*"] else "floor"
    if sign in ["$", "*"]:
        spawn(crates, at = me)
    if sign == "@":
        spawn(keepers, at = me)

def ahead(dx, dy, far):
    return tiles.at(keepers[0].x + far * dx, keepers[0].y + far * dy)

def free(tile):
    return tile.ground != "wall" and len(tile.here(crates)) == 0

def can_go(dx, dy):
    return free(ahead(dx, dy, 1)) or ahead(dx, dy, 1).ground != "wall" and free(ahead(dx, dy, 2))

def go(dx, dy):
    for crate in ahead(dx, dy, 1).here(crates):
        crate.move_to(ahead(dx, dy, 2))
        score.pushes += 1
    keeper = keepers[0]
    keeper.move_to(ahead(dx, dy, 1))
    keeper.dx, keeper.dy = dx, dy
    score.moves += 1

def direction(name, dx, dy):
    action(name, lambda: go(dx, dy), requires = lambda: can_go(dx, dy), key = "Arrow" + name.title())

def placed(crate):
    return crate.cell.ground == "mark"

def solved():
    return all([placed(crate) for crate in crates])

setup(tiles, build)
direction("up", 0, -1)
direction("down", 0, 1)
direction("left", -1, 0)
direction("right", 1, 0)
goal(solved)
stop_when(solved)
metric("placed", lambda: len([crate for crate in crates if placed(crate)]))
metric("moves", lambda: score.moves)
metric("pushes", lambda: score.pushes)
show(tiles, color = "ground", palette = ["#efe7d6", "#3d4454", "#b9dfc4"])
show(crates, color = placed, size = 0.78, palette = ["#d08a3c", "#2e9e62"])
show(keepers, color = "#e5484d", size = 0.8, heading = lambda me: vec(me.dx, me.dy))
