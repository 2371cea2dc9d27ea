# A graph, searched by events: they run in order of time, so they are the queue.
model("Maze search", about = "A wave spreads through a maze until it finds the exit.")

size = param("size", 24, min = 2, max = 256, about = "Rooms along each side.")
walls = param("walls", 0.4, min = 0.0, max = 0.5, about = "The share of doors walled up.")

# On a graph, the cells are its nodes. A ref holds another entity, or None.
rooms = cells(
    "rooms",
    graph(maze(size, size, walls)),
    state = choice("unseen", "seen", "path"),
    previous = ref("rooms"),
)

def enter(me, previous):
    if me.state != "unseen":
        return  # a quicker way got here first
    me.state = "seen"
    me.previous = previous
    if me == rooms.at(size - 1, size - 1):
        trace(me)
        stop()
        return
    for door in me.edges():
        if door.to.state == "unseen":
            # Calls enter(door.to, me) later. Try after = exponential(1).
            emit(enter, door.to, me, after = door.weight)

def trace(room):
    # Only a process has `while`. No path is longer than there are rooms.
    for _ in rooms:
        room.state = "path"
        if room.previous == None:
            break
        room = room.previous

setup(lambda: emit(enter, rooms.at(0, 0), None))

metric("seen", lambda: len([room for room in rooms if room.state != "unseen"]))
metric("path", lambda: len([room for room in rooms if room.state == "path"]))
show(rooms, color = "state", view = "graph", palette = ["#4a4f5a", "#3585d0", "#ff5d47"])
