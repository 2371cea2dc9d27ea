# Processes and a resource. With no rules, time jumps from event to event.
model("Waiting line", about = "Customers queue for the next free server.")

# Customers in a unit of time. A server manages 1, so try more than 2.
rate = param("rate", 1.6, min = 0.1, max = 10.0)
count = param("servers", 2, min = 1, max = 20, about = "How many can serve at once.")

servers = resource("servers", capacity = count)
customers = agents("customers", state = choice("waiting", "served"), arrived = 0.0, waited = 0.0)
# A state holds variables of the whole model.
world = state(served = 0, time_inside = 0.0)

# A process tells one customer's story, and pauses while others go on.
def visit(me):
    acquire(servers)  # pauses until a server is free
    me.state = "served"
    me.waited = now() - me.arrived
    wait(exponential(1))  # pauses for the time that service takes
    release(servers)
    world.served += 1
    world.time_inside += now() - me.arrived
    remove(me)

def open_door():
    for _ in range(200):
        wait(exponential(1 / rate))
        emit(visit, spawn(customers, arrived = now()))  # starts visit(customer)

setup(lambda: emit(open_door))

metric("queued", lambda: servers.queued)
metric("mean_time", lambda: world.time_inside / max(world.served, 1))
show(customers, color = "state", view = "timeline", palette = ["#e8833a", "#5fd08a"])
