land = grid(8, 8)
board = cells("board", land, heat = 0.0, age = 0, alive = False, mood = choice("calm", "cross"), memory = array(4, 0))
ants = agents("ants", land, vel = vec(0, 0), friend = ref("ants"))
ghosts = agents("ghosts")
world = state(total = 0)
rate = param("rate", 0.5)
# ---
def step(me):
    me.haet = 1  ### unknown-name `"heat"`
    me.age = raet  ### unknown-name `"rate"`
    me.age = me.memroy[0] + 1  ### unknown-array `"memory"`
    me.age[0] = 1  ### unknown-array `not an array`
    me.mood = "clam"  ### unknown-name `"calm"`
    me.alive = me.mood == "crossed"  ### unknown-name `"cross"`
    me.age = len(me.neighbours())  ### unknown-name `"neighbors"`
    me.heat = sum([other.hot for other in me.neighbors()]) / 2  ### unknown-name `no field "hot"`
    me.heat = world.totl  ### unknown-name `"total"`

rule(board, step)
# ---
def step(me):
    me.age = me.age / 2  ### type-mismatch `//`
    me.age += rate  ### type-mismatch `0.0`
    me.alive = me.age  ### type-mismatch `!= 0`
    me.mood = 1  ### type-mismatch `calm, cross`
    me.heat = me.age
    x = 1
    if me.alive:
        x = vec(1, 1)
    me.heat = x  ### type-mismatch `on one path`
    for i in range(rate):  ### type-mismatch `integer`
        me.heat = i
    for i in 3:  ### type-mismatch `range(n)`
        me.heat = i.x
    me.x = 3  ### read-only
    me.heat = [1, 2][2]  ### index-out-of-range
    me.heat = sqrt(1, 2)  ### wrong-arguments `sqrt(x)`
    me.heat = len(me.neighbors(raduis = 2))  ### wrong-arguments `"radius"`

rule(board, step)
# ---
def step(me):
    if me.alive:
        gain = 1
    me.age = gain  ### unbound-local
    for other in me.neighbors():
        last = other
    me.age = last.age  ### unbound-local
    if me.alive:
        both = 1
    elif me.age:
        return
    else:
        both = 2
    me.age = both

rule(board, step)
# ---
def step(me):
    hunger = me.age * 2
    me.age = hunger

rule(board, step, when = lambda me: hunger > 3)  ### guard-reads-local `hunger`
# ---
def nudge(ant):
    ant.vel.x = 1  ### sync-write `order = "random"`

def step(me):
    nudge(me)
    nudge(me.friend)
    nudge(pick(ants))
    world.total += 1  ### sync-write `the whole model`
    me.friend.move_to(me.cell)  ### sync-write
    spawn(ants)
    me.friend = spawn(ants)  ### sync-write `gives nothing`

rule(ants, step)
rule(ants, step, order = "fixed")
# ---
def step(me):
    me.neighbors()  ### unsupported-query `in none`
    me.pos  ### unsupported-query `no position`
    board[0].edges()  ### unsupported-query `not on a graph`
    board[0].neighbors(shape = "more")  ### unsupported-query `"moore"`
    remove(board[0])  ### unsupported-query `cells`

rule(ghosts, step)
# ---
def odd(n):
    return n != 0 and even(n - 1)

def even(n):
    return n == 0 or odd(n - 1)  ### recursion `odd`

def step(me):
    me.alive = odd(me.age)
    while me.age > 0:  ### unbounded-loop `range`
        me.age -= 1
    wait(1)  ### not-a-process `emit`

rule(board, step)
# ---
def count():
    world.total += 1  ### read-only `a metric`
    return 1

metric("count", count)
metric("luck", lambda: random())  ### read-only `random`
metric("place", lambda: ants[0].vel)  ### type-mismatch `number`
show(board, color = "haet")  ### unknown-name `"heat"`
show(ants, color = "red", heading = "vel", size = lambda ant: length(ant.vel))
record("table", ants, ["vel", "x", "speed"])  ### unknown-name `speed`
# ---
def chill(me):
    me.heat = 0

def warm(me):
    me.heat = 1  ### warning write-conflict `chill and warm`

rule(board, chill)
rule(board, warm)
# ---
def chill(me):
    me.heat = 0

def warm(me):
    me.heat = 1

def warm_some(me):
    if me.alive:
        me.heat = 2

def age(me):
    me.age = int(me.heat)

rule(board, chill)
rule(board, warm_some)
rule(board, warm, when = lambda me: me.alive)
rule(board, age)
rule(board, warm)
rule(board, chill, priority = 1)
# ---
def put(n, mood):
    board[n].mood = mood  ### unknown-name `"cross"`

action("put", put, args = {"n": [0, 1], "mood": ["calm", "crss"]}, requires = lambda n: not board[n].alive)
goal(lambda: board[0].mood == "cross")
