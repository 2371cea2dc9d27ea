load("movement", "integrate", go = "seek")

n = param("n", 4, min = 1, max = 9, about = "Größe")
rate = param("birth rate", 0.5, min = 0, max = inf)
mode = param("mode", "a", choices = ["a", "b"], fixed = True)
torus = param("if", True)
side = sqrt(n * 100) + min([n, 3]) - abs(-n) % 2
table = input("table", default = "data/t.csv")

model("Everything \"quoted\"\n", about = "Each declaration, and names that clash.", dt = 0.5, steps = 2 * n, until = inf)

grid = grid(n, n << 1, wrap = torus)
spare = hex_grid(3, 3)
ground = cells("ground", grid, level = u8(3), height = column(table, "h", f32()), owner = ref("ants"))
ants = agents("ants", grid, count = n, mood = choice("calm", "cross", default = "cross"), memory = array(n, i32(-1)))
dust = agents("dust", continuous(side, side, 5.0), source = table, vel = vec(0, 0, 0), force = 0.0 * vec(1, 2, n))
roads = cells("roads", graph([(0, 1, 1.5), (1, 2, rate)], directed = False, used = 0), till = resource("till", 2))
net = cells("net", graph(watts_strogatz(n, 2, p = 0.1)), **{"odd name": 0, "from": 1})
ring = cells("ring", space("ring", size = n, edge_fields = {"w": 0.0}))
map = cells("map", hex_grid(table))
totals = state(born = 0)
desk = resource("desk", n)

TURNS = {"calm": (0, -1), "cross": (1, 0)}
ODD = range(1, 10, 2)

def scaled(factor):
    def scale(me, by = factor):
        """Scales the level.

        A second paragraph.
        """
        sqrt = side
        me.level = by * sqrt + factor

    return scale

def tally():
    hidden = state(count = 0)
    return lambda: hidden.count

double = scaled(2)

def think(me, moves = TURNS):
    grid = [x * pi for x in ODD if x not in (3, 5)]
    dx, dy = moves[me.mood]

    def near(other):
        return distance(me, other)

    me.owner = min(me.neighbors(), key = near, default = None)
    if dx < -1:
        totals.born += 1
    elif mode == "a":
        go(me, vec(dx, dy))
    else:
        integrate(me)

def rename(me):
    setattr(me, "odd name", getattr(me, "from"))

def visit():
    while acquire(desk):
        wait(1)

metric("hidden", tally())
for factor in [3, 4]:
    setup(ground, scaled(factor))
setup(lambda: emit(visit))
rule(ground, double, when = lambda me: me.level > 0, every = n, priority = -1)
rule(ants, think, order = "random", name = "ponder")
rule(net, rename)
rule(lambda: stop())
action("poke", lambda x: stop(), args = {"x": range(3)}, requires = lambda x: x > 0, key = "p")
goal(lambda: totals.born > 3)
invariant("sane", lambda: totals.born >= 0)
stop_when(lambda: False)
record("end", ants, ["mood"], at = "removal")
record("often", ants, ["mood"], every = 2 * rate)
show(ants, color = lambda me: me.mood, size = 2, palette = ["red", "blue"], view = "agents")
show(ground, color = "level", palette = "viridis")
