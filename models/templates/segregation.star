# Agents on a grid, who take turns.
model("Segregation", about = "Mild wishes divide a town.", steps = 100)

size = param("size", 80, min = 3, max = 1024, about = "Homes along each side.")
# The least share of like neighbours that a person puts up with. Try 0.7.
wanted = param("wanted", 0.4, min = 0.0, max = 1.0)

# A choice holds one of a few names. A tenth of the homes stay empty.
people = agents(
    "people",
    grid(size, size, wrap = True),
    count = int(0.9 * size * size),
    group = choice("orange", "blue"),
    happy = False,
)

def arrive(me):
    me.group = "orange" if me.id % 2 == 0 else "blue"
    me.move_to(pick_empty(people))

# Rules and metrics can share a function.
def likeness(me):
    near = me.neighbors()
    if len(near) == 0:
        return 1.0
    return mean([other.group == me.group for other in near])

def judge(me):
    me.happy = likeness(me) >= wanted
    if not me.happy:
        me.move_to(pick_empty(people))

setup(people, arrive)
# Each sees the moves of those before, so two never take the same home.
rule(people, judge, order = "random")
stop_when(lambda: all([person.happy for person in people]))

metric("likeness", lambda: mean([likeness(person) for person in people]))
show(people, color = "group", palette = ["#f0a04b", "#4c9be8"])
