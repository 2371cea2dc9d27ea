# The frontier spreads in all directions, and slows in the mud. Compare
# the rooms `settled` with those of `astar`.

model("Dijkstra", about = "Finds the cheapest way through a maze, spreading evenly from the entrance.")

size = param("size", 40, min = 1, max = 4096, about = "Rooms along each side.")
walls = param("walls", 0.35, min = 0.0, max = 0.5, about = "The share of passages that are walled up. At 0.5 there is one way to each room.")
mud = param("mud", 0.15, min = 0.0, max = 1.0, about = "The share of passages that cost 4 to cross, and not 1.")

rooms = cells("rooms", graph(maze(size, size, walls)), cost = inf, previous = ref("rooms"), state = choice("unseen", "frontier", "settled", "path"))

def entrance():
    return rooms.at(size // 8, size // 2)

def exit():
    return rooms.at(size - 1 - size // 8, size // 2)

def flood(me):
    for passage in me.edges():
        if passage.to.id > me.id and chance(mud):
            passage.weight = 4.0

# Time is cost, so the event queue is the priority queue.
def reach(me, previous, cost):
    me.state = "frontier"
    me.previous = previous
    me.cost = cost
    emit(settle, me, at = cost)

def settle(me):
    if me.state == "settled":
        return  # a cheaper way got here first
    me.state = "settled"
    if me == exit():
        trace(me)
        stop()
        return
    for passage in me.edges():
        if me.cost + passage.weight < passage.to.cost:
            reach(passage.to, me, me.cost + passage.weight)

def trace(room):
    for _ in rooms:
        room.state = "path"
        if room.previous == None:
            break
        room = room.previous

setup(rooms, flood)
setup(lambda: reach(entrance(), None, 0.0))
metric("cost", lambda: exit().cost)
metric("settled", lambda: len([room for room in rooms if room.state in ["settled", "path"]]))
show(rooms, color = "state", view = "graph", palette = ["#4a4f5a", "#f2c14e", "#3585d0", "#ff5d47"])
