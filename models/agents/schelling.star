# People who want 40% of their neighbours alike end up with over 80%.
# Stops when all are happy.

model("Schelling", about = "People move until a few of their neighbours are like them. Mild wishes divide the town.", steps = 100)

size = param("size", 80, min = 3, max = 4096, about = "Homes along each side.")
density = param("density", 0.9, min = 0.0, max = 0.99, about = "The share of homes that are lived in.")
wanted = param("wanted", 0.4, min = 0.0, max = 1.0, about = "The least share of like neighbours that a person puts up with.")

town = grid(size, size, wrap = True)
people = agents("people", town, count = int(density * size * size), group = choice("orange", "blue"), happy = False)

def arrive(me):
    me.group = "orange" if me.id % 2 == 0 else "blue"
    me.move_to(pick_empty(people))

def likeness(me):
    near = me.neighbors()
    return mean([other.group == me.group for other in near]) if len(near) > 0 else 1.0

def judge(me):
    me.happy = likeness(me) >= wanted
    if not me.happy:
        me.move_to(pick_empty(people))

setup(people, arrive)
rule(people, judge, order = "random")
stop_when(lambda: all([person.happy for person in people]))
metric("happy", lambda: mean([person.happy for person in people]))
metric("likeness", lambda: mean([likeness(person) for person in people]))
show(people, color = "group", palette = ["#f0a04b", "#4c9be8"])
