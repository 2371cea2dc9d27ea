# The loft is too high to climb from the floor. There is a crate in the store.

# The loft is 1.8 up, and a climb rises at most 1.5. Play it with: orrery host crate-puzzle

model("Crate puzzle", about = "Get up into the loft. It is too high to climb from the floor.", steps = 640)

barn = physics(zones = ["store", "loft"], world = input("world", "crate-puzzle.json"), actors = ["player"])
things = bodies("bodies", barn)

def solved():
    return things["player"].zone == "loft"

def look(me):
    return "#d08a3c" if me.label == "crate" else "#2e9e62" if solved() else "#e5484d"

goal(solved)
metric("solved", solved)
metric("height", lambda: things["player"].pos.y - things["player"].size.y)
show(things, color = look, view = "3d")
