model("Bees", steps = 40, dt = 0.5)
n = param("n", 12, min = 4)
mode = param("mode", "near", choices = ["near", "far"])
comb = hex_grid(n, n, wrap = True)
wax = cells("wax", comb, honey = 0.0)
bees = agents("bees", comb, count = n * 2, age = 0)
yard = space("grid", w = 9, h = 9)
lawn = cells("lawn", yard, wall = False, seen = 0)
cats = agents("cats", yard, count = 3, sight = 0.0)
def diffuse(me):
    me.honey = 0.5 * me.honey + 0.5 * mean([c.honey for c in me.neighbors()])
def fly(me):
    me.age += 1
    me.cell.honey += 1
    me.move_to(min(me.neighbors(of = wax, radius = 1 if mode == "near" else 2), key = lambda c: c.honey))
    if me.age % 7 == 0 and tick() < 20:
        spot = pick_empty(bees)
        if spot:
            spawn(bees, at = spot)
def look(me):
    hit = raycast(lawn, me, vec(1, 0), 9, where = lambda c: c.wall)
    me.sight = hit.distance + hit.normal.x + hit.entity.x if hit else inf
    other = me.nearest(cats, 20)
    step = offset(me, other)
    me.sight = min(me.sight, distance(me, other) + length(step) + len(within(lawn, me, 2)))
    me.move_to(lawn.at(clamp(me.x + randint(-1, 1), 0, 8), (me.y + 1) % 9))
def count(me):
    me.seen = len(me.neighbors(2, shape = "von_neumann")) + len(me.neighbors(2, shape = "circle")) + len(me.neighbors(2, of = cats, shape = "axes")) + ((me.id & 3) << 1)
def build(me):
    me.wall = me.x == 7
setup(lawn, build)
rule(wax, diffuse)
rule(bees, fly, order = "fixed")
rule(bees, lambda me: remove(me), when = lambda me: me.age > 25, name = "die")
rule(cats, look)
rule(lawn, count)
def feed(amount):
    wax[0].honey += amount
action("feed", feed, args = {"amount": [1, 5]}, requires = lambda amount: len(bees) > 0, key = "f")
goal(lambda: len(bees) == 0)
metric("bees", lambda: len(bees))
metric("sight", lambda: sum([c.sight for c in cats]))
metric("maths", lambda: floor(exp(1)) + ceil(log(10)) + round(2.5) + int(sin(pi / 2)) + float(cos(0)) + atan2(1, 1) + pow(2, 3) + sqrt(now()))
show(wax, color = "honey")
show(bees)
