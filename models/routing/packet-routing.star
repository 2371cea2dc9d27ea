# Hubs fill first. A bigger `buffer` trades drops for delay.

model("Packet routing", about = "Packets take the shortest way across a network. Queues grow at its hubs, and a full one drops them.", until = 500)

count = param("routers", 40, min = 3, max = 1000, about = "The number of routers.")
rate = param("rate", 3.0, min = 0.001, max = 1000.0, about = "Packets sent in a unit of time. A router forwards one, on average.")
buffer = param("buffer", 8, min = 1, max = 1000000, about = "The packets that a router can hold, with the one that it is forwarding.")

network = graph(barabasi_albert(count, 2))
routers = cells("routers", network, hops = array(count, inf), port = resource("port", 1))
packets = agents("packets", network, goal = ref("routers"), sent_at = 0.0)
world = state(sent = 0, delivered = 0, dropped = 0, total_delay = 0.0)

# Tells each router how many hops it is from the goal, ring by ring.
def announce(goal):
    goal.hops[goal.id] = 0.0
    for hops in range(count):
        ring = [router for router in routers if router.hops[goal.id] == hops]
        if len(ring) == 0:
            break
        for router in ring:
            for other in router.neighbors():
                other.hops[goal.id] = min(other.hops[goal.id], hops + 1)

def held(router):
    return router.port.busy + router.port.queued

def travel(me):
    while me.cell != me.goal and held(me.cell) < buffer:
        acquire(me.cell.port)
        wait(exponential(1))
        release(me.cell.port)
        me.move_to(min(me.cell.neighbors(), key = lambda other: other.hops[me.goal.id]))
    if me.cell == me.goal:
        world.delivered += 1
        world.total_delay += now() - me.sent_at
    else:
        world.dropped += 1
    remove(me)

def send():
    while True:
        wait(exponential(1 / rate))
        source = pick(routers)
        goal = routers[(source.id + randint(1, count - 1)) % count]
        emit(travel, spawn(packets, at = source, goal = goal, sent_at = now()))
        world.sent += 1

def buffer_in_use(me):
    return held(me) / buffer

setup(routers, announce)
setup(lambda: emit(send))
metric("sent", lambda: world.sent)
metric("delivered", lambda: world.delivered)
metric("dropped", lambda: world.dropped)
metric("in_flight", lambda: len(packets))
metric("delay", lambda: world.total_delay / max(world.delivered, 1))
show(routers, color = buffer_in_use, view = "graph", palette = "ember")
