model("Numbers", steps = 1)

def main():
    a, b = opaque(-7), opaque(2)
    assert (a // b, a % b, a / b, -a >> 1, ~a, a & 3) == (-4, 1, -3.5, 3, 6, 1)
    assert opaque(1) // 0.1 == 9.0 and opaque(-7.5) // 2 == -4 and opaque(-7.5) % 2 == 0.5
    assert (a < 0) + (b > 0) == 2
    assert [round(opaque(x)) for x in [0.5, 1.5, -2.5]] == [0, 2, -2]
    assert (floor(a / b), ceil(a / b), int(a / b)) == (-4, -3, -3)
    assert pow(a, 3) // 1 << 1 == -686 and pow(b, -1) == 0.5 and pow(a, 0) == 1
    assert clamp(a, -1, 1) == -1 and clamp(0.5, a, b) == 0.5 and abs(a) == 7
    assert (opaque(0) or b) == 2 and (a or b) == -7 and (a and b) == 2 and (opaque(0) and b) == 0
    assert (a, b) < (a, 3) and not (a, b) < (a, b) and (a, b) <= (a, b) and (a,) < (a, 0)
    assert b in (1, 2) and b not in range(3, 9) and b in range(0, 9, b) and a not in [x * x for x in range(9)]
    assert sum(range(4) if a < 0 else [7]) == 6 and sum([0.5] if a < 0 else range(b)) == 0.5
    v = vec(3, opaque(4))
    assert length(v) == 5 and unit(v * 0) == vec(0, 0) and -v + 2 * v == v and dot(v, v) == 25
    assert cross(vec(1, 0, 0), vec(0, opaque(1), 0)) == vec(0, 0, 1) and cross(v, vec(1, 0)) == -4

setup(main)
# ---
model("Locals", steps = 1)

def sign(x, zero = None):
    if x < 0:
        return -1
    if x > 0:
        return 0.5
    return zero

def adder(n):
    return lambda x: x + n

def main():
    total = 0
    for i in range(opaque(3)):
        total += 0.5
    assert total == 1.5
    total = vec(1, total)
    assert total.y == 1.5
    best = None
    for x in range(opaque(5), 0, -2):
        if best == None or x < best:
            best = x
    assert best == 1
    a, b = 0, 1
    for _ in range(10):
        a, b = b, a + b
    assert a == 55
    p = (opaque(1), opaque(2))
    for _ in range(3):
        p = (p[1], p[0])
    assert p == (2, 1)
    old = a
    a += 1
    add = adder(a)
    a += 1
    assert old == 55 and add(1) == 57 and (lambda: a)() == 57
    assert sign(opaque(-3)) == -1 and sign(opaque(0)) == None and sign(opaque(0), zero = 9) == 9
    n = 0
    for i in range(9):
        if i % 2:
            continue
        for j in range(9):
            if j > i:
                break
            n += 1
    assert n == 25
    for _ in range(n):
        n -= 1
    assert n == 0

setup(main)
# ---
model("Lists", steps = 1)

STEPS = {"up": (0, -1), "down": (0, 1)}
JAGGED = [[1], [2, 3], []]

def main():
    xs = [x * 7 % 5 for x in range(opaque(6))]
    assert xs == [0, 2, 4, 1, 3, 0] and xs[-2] == 3 and len(xs) == 6
    assert sorted(xs) == [0, 0, 1, 2, 3, 4] and list(reversed(xs)) == [0, 3, 1, 4, 2, 0]
    assert sorted(xs, key = lambda x: x % 2, reverse = True) == [1, 3, 0, 2, 4, 0]
    assert sorted([(x % 2, -x / 2) for x in xs])[0] == (0, -2.0)
    assert min(xs, key = lambda x: abs(x - 2.5)) == 2 and max(xs, key = lambda x: x // 3) == 4
    assert max([(x, i) for i, x in enumerate(xs)]) == (4, 2) and min(xs) == 0
    assert max([x for x in xs if x > 9], default = None) == None and sum([0.5 for x in xs if x > 9]) == 0
    assert mean(xs) == 10 / 6 and sum(xs, 0.5) == 10.5 and any(xs) and not all(xs)
    assert sum([a * b for a, b in zip(xs, range(1, 4))]) == 16
    assert [(i, j) for i in range(3) for j in range(i)] == [(1, 0), (2, 0), (2, 1)]
    kept = xs
    for x in xs:
        xs += [x + 0.5]
    assert len(xs) == 12 and xs[7] == 2.5 and len(kept) == 6
    grown = []
    for i in range(5):
        grown += [grown[-1] * 2 if grown else 1]
    assert grown == [1, 2, 4, 8, 16] and [0] * opaque(3) == [0, 0, 0]
    limit = 3
    seen = 0
    for x in [y for y in range(9) if y < limit]:
        limit += 1
        seen += 1
    assert seen == 3
    way = "up" if opaque(0) else "down"
    assert STEPS[way] == (0, 1) and STEPS.get("left") == None and way in STEPS
    assert [sum(JAGGED[i]) for i in range(opaque(3))] == [1, 5, 0] and [4, 5, 6][opaque(-1)] == 6
    assert [len(range(a, b, c)) for a, b, c in [(0, 7, opaque(3)), (7, 0, -3), (3, 0, 1)]] == [3, 3, 0]
    assert sorted(sample(range(5), 9)) == [0, 1, 2, 3, 4] and len(sample(kept, 2)) == 2
    assert pick([x for x in kept if x > 9]) == None and pick(kept) in kept

setup(main)
# ---
model("Order of effects", steps = 1)

world = state(n = 0, v = vec(1, 2), a = array(3, 0), mood = choice("calm", "cross"))
mood = param("mood", "cross")

def bump():
    world.n += 1
    return world.n

def flipped(mood):
    if mood == "calm":
        return "cross"
    return "calm"

def main():
    assert (world.n, bump(), world.n) == (0, 1, 1)
    world.n += bump()
    assert world.n == 3
    assert (opaque(0) and bump()) == 0 and (1 if world.n else bump()) == 1 and world.n == 3
    assert [world.n + 0 * bump() for _ in range(3)] == [3, 4, 5]
    total = 0
    for x in [world.n for _ in range(3)]:
        total += x
        bump()
    assert total == 18
    world.v = vec(world.v.y, world.v.x)
    world.v.x += 1
    assert world.v == vec(3, 1)
    world.a = [1, 2, 3]
    world.a = reversed(world.a)
    world.a[-1] += 4
    assert world.a == [3, 2, 5] and sum(world.a) == 10
    world.mood = flipped(world.mood)
    assert world.mood == "cross" and world.mood == mood and world.mood in ("cross",)
    world.mood = flipped(mood)
    assert {"calm": 1, "cross": 2}[world.mood] == 1
    world.mood = mood
    assert world.mood != "calm"

setup(main)
# ---
model("Blocks of a sum", steps = 1)

dots = agents("dots", count = 2048)

def main():
    # One after another, each 1 is lost in 2^53; the second block keeps its own.
    big = 9007199254740992.0
    assert sum([big if dot.id == 0 else 1.0 for dot in dots]) == big + 1024

setup(main)
# ---
def main():
    best = None
    for x in range(opaque(0)):
        best = x
    opaque(best + 1)  ### fault `None`

setup(main)
# ---
setup(lambda: mean([x for x in range(opaque(0))]))  ### fault `mean of nothing`
# ---
world = state(mood = choice("calm", "cross"))
mood = param("mood", "glad")

def main():
    world.mood = mood  ### fault `choices`

setup(main)
# ---
ROUNDED = [round(3.14159, 2), round(0.125, 2), round(-1250.0, -2), round(1e300, 20)]
WHOLE = [round(1350, -2), round(7, 1)]

def main():
    here = [round(opaque(3.14159), 2), round(opaque(0.125), 2), round(opaque(-1250.0), -2), round(opaque(1e300), 20)]
    for i, want in enumerate([3.14, 0.12, -1200.0, 1e300]):
        assert here[i] == want and ROUNDED[i] == want
    assert round(opaque(1350), -2) >> 1 == 700 and round(opaque(7), 1) >> 1 == 3 and WHOLE[0] >> 1 == 700 and WHOLE[1] == 7

setup(main)
# ---
def main():
    if opaque(0):
        fail("too early")
    if opaque(1):
        fail("the tank is dry")  ### fault `the tank is dry`

setup(main)
