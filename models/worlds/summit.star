# The straight way is a cliff. Go round by the camp and the shoulder.

# You can walk up 45 degrees, and climb a rise of 1.5. A fall costs only time.
# Play it with: orrery host summit

model("Summit", about = "Find a way to the top of the mountain. The straight one is too steep.", steps = 640)

mountain = physics(zones = ["camp", "shoulder", "summit"], world = input("world", "summit.json"), actors = ["player"])
things = bodies("bodies", mountain)

def solved():
    return things["player"].zone == "summit"

goal(solved)
metric("solved", solved)
metric("height", lambda: things["player"].pos.y - things["player"].size.y)
show(things, color = lambda me: "#2e9e62" if solved() else "#e5484d", view = "3d")
