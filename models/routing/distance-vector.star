# Two bursts of `changes`: at the start, and when the link fails.

model("Distance vector", about = "Routers learn the cheapest routes from their neighbours alone. Then a link fails, and they learn again.", steps = 60)

count = param("routers", 24, min = 5, max = 1000, about = "The number of routers.")
shortcuts = param("shortcuts", 0.15, min = 0.0, max = 1.0, about = "The share of links that leave the ring for a random router.")
fail_at = param("fail_at", 20, min = 0, max = 1000000, about = "The step at which the cheapest link of router 0 fails. 0 means never.")

DEAREST = 9

# cost[d] is what a router believes that it costs to reach router d.
routers = cells("routers", graph(watts_strogatz(count, 4, shortcuts)), cost = array(count, inf), changes = 0)

def switch_on(me):
    me.cost[me.id] = 0.0
    for line in me.edges():
        if line.to.id > me.id:
            line.weight = randint(1, DEAREST)

def fail():
    remove(min(routers[0].edges(), key = lambda line: line.weight))

def plan_failure():
    if fail_at > 0:
        emit(fail, at = fail_at)

# Bad news travels slowly: after a failure, neighbours route through each other
# and count upward until a true route is cheaper.
def exchange(me):
    me.changes = 0
    for goal in range(count):
        best = min([line.weight + line.to.cost[goal] for line in me.edges()], default = inf)
        if best > DEAREST * count:
            best = inf  # no route without a loop costs so much
        if goal != me.id and best != me.cost[goal]:
            me.cost[goal] = best
            me.changes += 1

def known_costs(router):
    return [router.cost[goal] for goal in range(count) if goal != router.id and router.cost[goal] < inf]

def cost_to_router_0(me):
    return me.cost[0]

setup(routers, switch_on)
setup(plan_failure)
rule(routers, exchange)
metric("changes", lambda: sum([router.changes for router in routers]))
metric("routes", lambda: sum([len(known_costs(router)) for router in routers]))
metric("total_cost", lambda: sum([sum(known_costs(router)) for router in routers]))
show(routers, color = cost_to_router_0, view = "graph")
