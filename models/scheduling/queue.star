# The line swells and drains, though the servers keep up on average. Over
# a million customers the mean wait nears 1.78.

arrival_rate = param("arrival_rate", 1.6, min = 0.001, max = 1000.0, about = "Customers who come in a unit of time, on average.")
service_rate = param("service_rate", 1.0, min = 0.001, max = 1000.0, about = "Customers whom a busy server serves in a unit of time, on average.")
count = param("servers", 2, min = 1, max = 10000, about = "How many customers can be served at once.")
total = param("customers", 200, min = 1, max = 1000000000, about = "How many come before the door shuts.")
warmup = param("warmup", 0.0, min = 0.0, max = 1e9, about = "The time from which mean_wait, mean_queued and utilization count.")
averages = param("averages", False, fixed = True, about = "Also keep the mean length of the line over time, at half the speed.")

model("Queue", about = "Customers come at random and wait in one line for the next free server: M/M/c.", warmup = warmup)

servers = resource("servers", capacity = count)
customers = agents("customers", state = choice("waiting", "served"), arrived = 0.0, waited = 0.0)
world = state(served = 0, time_inside = 0.0)

def visit(me):
    acquire(servers)
    me.state = "served"
    me.waited = now() - me.arrived
    wait(exponential(1 / service_rate))
    release(servers)
    world.served += 1
    world.time_inside += now() - me.arrived
    remove(me)

def open_door():
    for _ in range(total):
        wait(exponential(1 / arrival_rate))
        emit(visit, spawn(customers, arrived = now()))

setup(lambda: emit(open_door))
metric("served", lambda: world.served)
metric("queued", lambda: servers.queued)
metric("mean_wait", lambda: servers.mean_wait)
metric("mean_time", lambda: world.time_inside / max(world.served, 1))
metric("utilization", lambda: servers.utilization)
if averages:
    metric("mean_queued", lambda: servers.queued, over = "time")
record("visits", customers, ["arrived", "waited"], at = "removal")
show(customers, color = "state", view = "timeline", palette = ["#e8833a", "#5fd08a"])
