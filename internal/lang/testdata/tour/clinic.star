model("Clinic", until = 200)
nurses = resource("nurses", 2)
wards = agents("wards", count = 2, beds = resource("beds", 1), seen = 0)
patients = agents("patients", came = 0.0, urgent = False, ward = ref("wards"), stage = choice("waiting", "treated"), waits = array(3, 0.0))
world = state(gave_up = 0, served = 0, total = 0.0, alarms = 0, last = 0.0)

def note(t):
    world.alarms += 1
    world.last = t

def treat(me, time):
    left = time
    while left > 0:
        acquire(me.ward.beds, priority = 0 if me.urgent else 1, preempt = me.urgent)
        left = wait(left)
        release(me.ward.beds)

def visit(me):
    me.came = now()
    if not acquire(nurses, timeout = uniform(1, 3)):
        world.gave_up += 1
        remove(me)
        return
    for i in range(3):
        wait(max(0, normal(0.5, 0.1)))
        me.waits[i] = now() - me.came
    release(nurses)
    me.ward = min(wards, key = lambda w: w.beds.queued + w.beds.busy)
    treat(me, exponential(1.0))
    me.ward.seen += 1
    me.stage = "treated"
    world.served += 1
    world.total += now() - me.came
    remove(me)

def arrive():
    for _ in range(poisson(1.2)):
        emit(visit, spawn(patients, urgent = chance(0.2)), priority = 1)
    emit(arrive, after = exponential(1))
    if world.served > 100000:
        stop()

setup(lambda: emit(arrive, at = 0))
metric("mean", lambda: world.total / world.served)
metric("util", lambda: nurses.utilization)
metric("wait", lambda: nurses.mean_wait)
metric("gave_up", lambda: world.gave_up)
record("done", patients, ["came", "stage"], at = "removal")
record("w", wards, ["seen"], every = 10)
invariant("sane", lambda: nurses.busy <= 2)
show(patients, color = "urgent", view = "timeline")
