world = state(sum = 0.0, mood = choice("calm", "cross"))
ants = agents("ants", count = 4, food = 0)

def greet(ant, v, pair, mood, scale = 2):
    world.mood = mood
    assert now() == 1.5 and ant.id == 1 and v.y * scale == 4 and pair == (ants[2], 0.5) and world.mood == "cross"

def pause(n):
    for i in range(n):
        wait(1)
    return now()

def stroll(me):
    start = now()
    assert (now(), pause(2), now()) == (start, start + 2, start + 2)
    total = 0
    others = [(ant, ant.id) for ant in ants if ant != me]
    for ant in ants:
        if ant.id % 2:
            wait(0.5)
            total += 0.5
        else:
            wait(others[0][1])
            total += ant.id
    assert total == 2.5 and now() == start + 4.5
    assert others[0][0].id == 1 and others[2] == (None, 3)
    left = 3
    while True:
        left -= 1
        if pause(1) > 99 or left == 0:
            break
    assert now() == start + 7.5

def main():
    emit(greet, ants[1], vec(1, 2), (ants[2], 0.5), "cross", after = 1.5)
    emit(stroll, ants[0], at = 1)
    emit(cull, at = 3.2)

def cull():
    remove(ants[3])

setup(main)
# ---
desks = [resource("left", 1), resource("right", 1)]
shops = agents("shops", count = 1, till = resource("till", 1))

def hog(desk):
    held = [x for x in range(3)]
    acquire(desk, priority = 5)
    assert wait(10) == 6 and held == [0, 1, 2]
    release(desk)

def impatient(desk):
    tries = [ant for ant in shops]
    n = 0
    while not acquire(desk, priority = 9, timeout = 1):
        n += 1
        if n == 2:
            break
    assert n == 2 and now() == 3 and tries[0].id == 0

def boss(i):
    assert desks[i].busy == 1 and desks[1 - i].busy == 0
    assert acquire(desks[i], preempt = True) and now() == 4
    acquire(shops[0].till)
    assert shops[0].till.busy == 1

def main():
    emit(hog, desks[1])
    emit(impatient, desks[1], at = 1)
    emit(boss, 1, at = 4)

setup(main)
# ---
world = state(log = 0)
cats = agents("cats", count = 2, lives = 9)

def note(digit, time):
    assert now() == time
    world.log = world.log * 10 + digit

def later(delay, then):
    wait(delay)
    then(1)

def check():
    assert world.log == 123458

def main():
    for i in range(opaque(1), 3):
        emit(lambda: note(i, i), at = i)
    n, cat, unread = opaque(3), cats[0], [cat for cat in cats]
    emit(lambda: note(sum([n for unread in range(1)]), 3), at = 3)
    emit(lambda x, y = n: note(x + y, 4), 1, at = 4)
    emit(later, 5, lambda x: emit(lambda: note(x + n + 1, 5)))
    emit(lambda cat = cat: note(7, 6), at = 6)  # dropped with its first argument
    emit(lambda: note(8 if cat == None else 0, wait(n) + 7), at = 4)
    remove(cat)
    n = 0
    emit(check, at = 9)

setup(main)
