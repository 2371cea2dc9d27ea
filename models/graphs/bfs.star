# The frontier spreads one room at a time, and the way goes straight
# through the mud. Compare its `cost` with that of `dijkstra`.

model("Breadth-first search", about = "Finds the way through a maze with the fewest steps, mud or no mud.")

size = param("size", 40, min = 1, max = 4096, about = "Rooms along each side.")
walls = param("walls", 0.35, min = 0.0, max = 0.5, about = "The share of passages that are walled up. At 0.5 there is one way to each room.")
mud = param("mud", 0.15, min = 0.0, max = 1.0, about = "The share of passages that cost 4 to cross, and not 1.")

rooms = cells("rooms", graph(maze(size, size, walls)), hops = 0, cost = inf, previous = ref("rooms"), state = choice("unseen", "frontier", "settled", "path"))

def entrance():
    return rooms.at(size // 8, size // 2)

def exit():
    return rooms.at(size - 1 - size // 8, size // 2)

def flood(me):
    for passage in me.edges():
        if passage.to.id > me.id and chance(mud):
            passage.weight = 4.0

# Events at one time run first in, first out: they are the queue.
def reach(me, previous, hops, cost):
    me.state = "frontier"
    me.previous = previous
    me.hops = hops
    me.cost = cost
    emit(settle, me, at = hops)

def settle(me):
    me.state = "settled"
    if me == exit():
        trace(me)
        stop()
        return
    for passage in me.edges():
        if passage.to.state == "unseen":
            reach(passage.to, me, me.hops + 1, me.cost + passage.weight)

def trace(room):
    for _ in rooms:
        room.state = "path"
        if room.previous == None:
            break
        room = room.previous

setup(rooms, flood)
setup(lambda: reach(entrance(), None, 0, 0.0))
metric("hops", lambda: exit().hops)
metric("cost", lambda: exit().cost)
metric("settled", lambda: len([room for room in rooms if room.state in ["settled", "path"]]))
show(rooms, color = "state", view = "graph", palette = ["#4a4f5a", "#f2c14e", "#3585d0", "#ff5d47"])
