# Above a `rate` of about 0.22, green no longer clears the queues.

model("Intersection", about = "Two roads cross at a set of lights. Queues build on red and drain on green.", steps = 300)

arm = param("arm", 15, min = 2, max = 1000, about = "Cells from the edge to the crossing.")
rate = param("rate", 0.15, min = 0.0, max = 1.0, about = "The chance that a car comes to each lane in a step.")
green = param("green", 20, min = 1, max = 10000, about = "Steps for which a light is green.")
clearance = param("clearance", 3, min = 2, max = 100, about = "Steps for which all lights are red, to empty the crossing.")

last = 2 * arm + 1
town = grid(last + 1, last + 1)
ground = cells("ground", town, surface = choice("grass", "road", "red", "green"))
cars = agents("cars", town, dx = 0, dy = 0, moving = True, delay = 0)
world = state(passed = 0, delay = 0)

# Where each lane starts, and its direction. Traffic keeps to the right.
EAST_WEST = [(0, arm + 1, 1, 0), (last, arm, -1, 0)]
NORTH_SOUTH = [(arm, 0, 0, 1), (arm + 1, last, 0, -1)]
LANES = EAST_WEST + NORTH_SOUTH

def pave(me):
    if me.x in [arm, arm + 1] or me.y in [arm, arm + 1]:
        me.surface = "road"

# A light is the last cell before the crossing. No car leaves it while it is red.
def switch(lanes, color):
    for x, y, dx, dy in lanes:
        ground.at(x + (arm - 1) * dx, y + (arm - 1) * dy).surface = color

def let_through(lanes):
    switch(lanes, "green")
    wait(green)
    switch(lanes, "red")
    wait(clearance)

def run_lights():
    switch(LANES, "red")
    while True:
        let_through(EAST_WEST)
        let_through(NORTH_SOUTH)

def leave(me):
    world.passed += 1
    world.delay += me.delay
    remove(me)

def ahead(me):
    return ground.at(me.x + me.dx, me.y + me.dy)

def drive(me):
    me.moving = me.cell.surface != "red" and len(ahead(me).here(cars)) == 0
    if me.moving:
        me.move_to(ahead(me))
    else:
        me.delay += 1

def arrive():
    for x, y, dx, dy in LANES:
        if chance(rate) and len(ground.at(x, y).here(cars)) == 0:
            spawn(cars, at = ground.at(x, y), dx = dx, dy = dy)

setup(ground, pave)
setup(lambda: emit(run_lights))
rule(cars, leave, order = "fixed", when = lambda me: ahead(me) == None)
rule(cars, drive)
rule(arrive)
metric("passed", lambda: world.passed)
metric("queued", lambda: len([car for car in cars if not car.moving]))
metric("mean_delay", lambda: world.delay / max(world.passed, 1))
record("trips", cars, ["dx", "dy", "delay"], at = "removal")
show(ground, color = "surface", palette = ["#22301f", "#45474d", "#e5484d", "#46c46e"])
show(cars, color = "moving", heading = lambda me: vec(me.dx, me.dy), palette = ["#ffb347", "#f2f2f2"], view = "agents")
