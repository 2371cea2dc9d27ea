# The search heads for the goal, and spreads out where a wall is in its
# way. A diagonal costs √2 and cannot cut a corner. Water cannot be
# entered from land.

model("Grid path", about = "A* on a Moving AI map, with eight moves and no cutting of corners.")

chart = input("map", default = "keep.map")
start_x = param("start_x", 2, min = 0, max = 65535, about = "The column to start in, from 0 at the left.")
start_y = param("start_y", 20, min = 0, max = 65535, about = "The row to start in, from 0 at the top.")
goal_x = param("goal_x", 33, min = 0, max = 65535, about = "The column to reach.")
goal_y = param("goal_y", 6, min = 0, max = 65535, about = "The row to reach.")

GROUND, WATER = [".", "G", "S"], "W"

tiles = cells(
    "tiles",
    grid(chart),
    terrain = column(chart, "value", choice(".", "G", "S", "@", "O", "T", "W")),
    cost = inf,
    previous = ref("tiles"),
    state = choice("ground", "water", "wall", "frontier", "settled", "path"),
)

def can_enter(me, tile):
    return tile.terrain in GROUND or tile.terrain == WATER and me.terrain == WATER

def can_move(me, to):
    return can_enter(me, to) and can_enter(me, tiles.at(me.x, to.y)) and can_enter(me, tiles.at(to.x, me.y))

# The cost from here to the goal if nothing were in the way.
def guess(me):
    across, down = abs(me.x - goal_x), abs(me.y - goal_y)
    return max(across, down) + (sqrt(2) - 1) * min(across, down)

def reach(me, previous, cost):
    me.state = "frontier"
    me.previous = previous
    me.cost = cost
    emit(settle, me, at = cost + guess(me))

def settle(me):
    if me.state == "settled":
        return  # a cheaper way got here first
    me.state = "settled"
    if me.x == goal_x and me.y == goal_y:
        trace(me)
        stop()
        return
    for to in me.neighbors():
        cost = me.cost + distance(me, to)
        if to.state != "settled" and cost < to.cost and can_move(me, to):
            reach(to, me, cost)

def trace(tile):
    for _ in tiles:
        tile.state = "path"
        if tile.previous == None:
            break
        tile = tile.previous

def survey(me):
    me.state = "ground" if me.terrain in GROUND else "water" if me.terrain == WATER else "wall"

def begin():
    start, end = tiles.at(start_x, start_y), tiles.at(goal_x, goal_y)
    if start == None:
        fail("start_x and start_y are outside the map")
    if end == None:
        fail("goal_x and goal_y are outside the map")
    if start.state == "wall":
        fail("the start is on a wall or a tree")
    if end.state == "wall":
        fail("the goal is on a wall or a tree")
    reach(start, None, 0.0)

setup(tiles, survey)
setup(begin)
metric("cost", lambda: tiles.at(goal_x, goal_y).cost)
metric("settled", lambda: len([tile for tile in tiles if tile.state in ["settled", "path"]]))
show(tiles, color = "state", palette = ["#e8e2d2", "#5b9bd5", "#2b2a2e", "#f2c14e", "#b5cfa4", "#ff5d47"])
