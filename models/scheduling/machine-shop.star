# Breakdowns pre-empt the repairer's chores, and queue behind each other.

model("Machine shop", about = "Machines make parts and break down. A repairer drops the chores to mend them.", until = 2400)

count = param("machines", 8, min = 1, max = 10000, about = "Machines in the shop.")
crew = param("repairers", 1, min = 1, max = 1000, about = "How many machines can be mended at once.")
part_time = param("part_time", 12.0, min = 0.1, max = 1000000.0, about = "Minutes of work in a part.")
uptime = param("uptime", 240.0, min = 0.1, max = 1000000.0, about = "Mean minutes of work between two breakdowns.")
repair_time = param("repair_time", 20.0, min = 0.1, max = 1000000.0, about = "Mean minutes that a repair takes.")
chore_time = param("chore_time", 45.0, min = 0.1, max = 1000000.0, about = "Minutes of work in a chore.")

repairers = resource("repairers", capacity = crew)
machines = agents("machines", count = count, state = choice("working", "broken", "mending"), parts = 0)
shop = state(repairs = 0, chores = 0, interruptions = 0)

def mend(me):
    me.state = "broken"
    acquire(repairers, priority = 0, preempt = True)
    me.state = "mending"
    wait(exponential(repair_time))
    release(repairers)
    me.state = "working"
    shop.repairs += 1

def make_parts(me):
    to_part, to_breakdown = part_time, exponential(uptime)
    while True:
        spell = min(to_part, to_breakdown)
        wait(spell)
        to_part -= spell
        to_breakdown -= spell
        if to_part == 0:
            me.parts += 1
            to_part = part_time
        if to_breakdown == 0:
            mend(me)
            to_breakdown = exponential(uptime)

def do_chores():
    left = chore_time
    while True:
        acquire(repairers, priority = 1)
        left = wait(left)
        if left > 0:  # a breakdown took the repairer away
            shop.interruptions += 1
        else:
            release(repairers)
            shop.chores += 1
            left = chore_time

setup(machines, lambda me: emit(make_parts, me))
setup(lambda: emit(do_chores))
metric("parts", lambda: sum([machine.parts for machine in machines]))
metric("working", lambda: len([machine for machine in machines if machine.state == "working"]))
metric("repairs", lambda: shop.repairs)
metric("chores", lambda: shop.chores)
metric("interruptions", lambda: shop.interruptions)
show(machines, color = "state", view = "timeline", palette = ["#3d7a4a", "#e5484d", "#ffb347"])
