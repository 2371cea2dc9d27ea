world = state(n = 0)
jobs = agents("jobs", count = 3)
desk = resource("desk", 1)
# ---
def ping():
    emit(pong)  ### zero-delay-cycle `ping → pong → ping`

def pong():
    if world.n:
        emit(ping, after = 0)
    else:
        emit(ping, at = now())

setup(lambda: emit(ping))
# ---
def flood(n):
    if n > 0:
        emit(flood, n - 1)  ### warning zero-delay-cycle `can emit`

setup(lambda: emit(flood, 3))
# ---
def later():
    emit(later, after = 1)

def waiting():
    wait(1)
    emit(waiting)

def start():
    emit(later)
    emit(waiting)

setup(start)
# ---
def spin():
    while True:  ### unbounded-loop `wait()`
        if world.n:
            continue
        wait(1)

def grab():
    while world.n:  ### unbounded-loop
        acquire(desk)
        release(desk)

def start():
    emit(spin)
    emit(grab)
    emit(grab, 1)  ### wrong-arguments
    emit(grab, at = 1, after = 1)  ### wrong-arguments `not both`
    emit(len, [job for job in jobs])  ### type-mismatch

setup(start)
# ---
def work():
    world.n += 1

setup(lambda: emit(work))
invariant("few", lambda: len(jobs) < 9)
invariant("early", lambda: all([job.id < 9 for job in jobs]))  ### warning slow-check `jobs`
# ---
def main():
    again = lambda: emit(again, after = 1)
    emit(again)  ### recursion `holds itself`

def carry():
    few = [job for job in jobs if chance(0.5)]
    emit(lambda: remove(few[0]))  ### type-mismatch `cannot carry a list`

def habits():
    print(1)  ### unknown-name `metric or record`
    world.n = [1, 2].count(1)  ### unknown-name `len([x for`
    fail(world.n)  ### type-mismatch `known before the run`
    world.n = round(1, world.n)  ### type-mismatch `constant from`

setup(main)
setup(carry)
setup(habits)
