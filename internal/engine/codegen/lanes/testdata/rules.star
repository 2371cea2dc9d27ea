# Rules for source_test.go, which declares the board and runs one of them.
# The comment on each gives its style on a wide torus, then on a wide plane.

def sow(me):
    me.alive = chance(0.4)
    me.seen = chance(0.5)
    me.state = pick(["off", "on", "spent"])
    me.age = randint(0, 13)
    me.level = randint(-9, 9)
    me.grains = randint(0, 7)
    me.u = random()
    me.v = random()

def living(me):
    return len([other for other in me.neighbors() if other.alive])

def life_by_len(me):  # bits bits
    n = living(me)
    me.alive = n == 3 or (me.alive and n == 2)

def life_by_loop(me):  # bits bits
    n = 0
    for other in me.neighbors():
        if not other.alive:
            continue
        n += 1
        if n > 3:
            break
    if me.alive:
        if n < 2 or n > 3:
            me.alive = False
        return
    if n == 3:
        me.alive = True

def life_by_coordinates(me):  # bits bits
    n = 0
    for dy in range(-1, 2):
        for dx in [-1, 0, 1]:
            other = board.at(me.x + dx, me.y + dy)
            if other != None and (dx != 0 or dy != 0) and other.alive:
                n += 1
    me.alive = n in [2, 3] if me.alive else n == 3

def highlife_by_mask(me):  # bits bits
    n = sum([other.alive for other in me.neighbors()])
    me.alive = ((12 if me.alive else 72) >> n) & 1 == 1

FATES = [[0, 0, 0, 1, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 0, 1, 1, 1]]

def day_and_night_by_table(me):  # bits bits
    me.alive = (FATES[1][living(me)] if me.alive else FATES[0][living(me)]) == 1

def life_by_share(me):  # bits bits
    me.alive = living(me) / 8 > rate

def two_fields(me):  # bits bits
    me.alive = any([other.seen for other in me.neighbors(shape = "von_neumann")]) != me.alive
    me.seen = me.alive and living(me) < 4

def by_position(me):  # bits lanes
    pattern = 0
    for other in me.neighbors():
        pattern = 2 * pattern + other.alive
    me.alive = (pattern * 37 + me.alive) % 11 < 5

def counts_the_dead(me):  # bits lanes
    me.alive = len([other for other in me.neighbors() if not other.alive]) in [3, 4, 6]

def larger_than_life(me):  # lanes lanes
    n = len([other for other in me.neighbors(3) if other.alive])
    me.alive = n >= 14 and n <= 21

def brain(me):  # lanes lanes
    n = len([other for other in me.neighbors() if other.state == "on"])
    if me.state == "on":
        me.state = "spent"
    elif me.state == "spent":
        me.state = "off"
    elif n == 2:
        me.state = "on"

def wires(me):  # lanes lanes
    if me.state == "on":
        me.state = "spent" if me.seen else "off"
    elif me.state == "off" and any([other.state == "spent" for other in me.neighbors()]):
        me.state = "on"

def counts_the_first_choice(me):  # lanes lanes
    me.age = len([other for other in me.neighbors() if other.state == "off"])

def looks_far_aside(me):  # lanes lanes
    for dx in [-16, -9, 5, 16]:
        other = board.at(me.x + dx, me.y + 1)
        if other != None:
            me.level += other.level
            me.grains += other.grains

def mean_age(me):  # lanes lanes
    total = me.age + sum([other.age for other in me.neighbors()])
    me.age = total * (1 + me.x % 3) // 8
    me.v = total / 9
    me.level = -total

def cyclic_by_test(me):  # lanes lanes
    after = 0 if me.age == states - 1 else me.age + 1
    if any([other.age == after for other in me.neighbors(shape = "von_neumann")]):
        me.age = after

def generations(me):  # lanes lanes
    n = len([other for other in me.neighbors() if other.age == 1])
    if me.age == 0:
        me.age = 1 if n in [1, 2] else 0
    elif me.age > 1 or n not in [3, 4, 5]:
        me.age = (me.age + 1) % states

def cyclic(me):  # lanes lanes
    after = (me.age + 1) % states
    if any([other.age == after for other in me.neighbors()]):
        me.age = after

def cyclic_in_words(me):  # lanes lanes
    after = (me.grains + 1) % 8
    if len([other for other in me.neighbors() if other.grains == after]) >= 1:
        me.grains = after

def sandpile(me):  # lanes lanes
    me.grains += len([other for other in me.neighbors(shape = "von_neumann") if other.grains >= 4]) - 4 * (me.grains >= 4)

def peaks(me):  # lanes lanes
    me.level = (max([other.level for other in me.neighbors()], default = 0) + me.x - me.y + tick()) // 2

def follow_the_oldest(me):  # lanes lanes
    oldest = max(me.neighbors(), key = lambda other: other.age, default = me)
    me.u = oldest.u

def heat(me):  # lanes lanes
    me.u += rate * (sum([other.u for other in me.neighbors(shape = "von_neumann")]) - 4 * me.u)

def blur(me):  # lanes lanes
    around = me.neighbors(2, shape = "circle")
    me.v = (me.v + sum([other.v for other in around])) / (1 + len(around))
    me.alive = me.v > world.limit

def second_hand(me):  # lanes lanes
    me.age = sum([living(other) + other.age % 2 for other in me.neighbors(shape = "von_neumann")])

def alone(me):  # lanes lanes
    me.u = clamp(me.u * exp(rate) - sqrt(me.v) * now() / 9, 0.0, 1.0)
    me.alive = me.u > 0.5

def overflows(me):  # lanes lanes
    me.age = me.age * 3 + living(me)

def divides_by_zero(me):  # lanes lanes
    me.u = me.u / (living(me) - 6)

def reads_past_the_edge(me):  # bits lanes
    me.alive = board.at(me.x + 1, me.y).alive

def draws(me):  # scalar scalar
    me.alive = chance(living(me) / 8)

def waves(me):  # scalar scalar
    me.u = sin(me.u + living(me))
