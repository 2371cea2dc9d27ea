model("TITLE", about = "A rumour spreads between neighbours.", steps = 100)

# A run can change a param: --set spread=0.3
size = param("size", 64, min = 8, max = 4096)
spread = param("spread", 0.1, min = 0.0, max = 1.0, about = "chance that one teller is believed")

# One person at each site of a grid. A field's type follows its default.
people = cells("people", grid(size, size), heard = False)

def begin(me):
    me.heard = me.x == size // 2 and me.y == size // 2

# Everyone sees the others as they were when the tick began.
def listen(me):
    for other in me.neighbors():
        if other.heard and chance(spread):
            me.heard = True

setup(people, begin)
rule(people, listen)

# --out rumour.csv records the metrics, and --picture rumour.gif draws the run.
metric("informed", lambda: sum([person.heard for person in people]))
show(people, color = "heard")
