model("Gossip", steps = 30)
net = graph(watts_strogatz(40, 4, 0.1), trust = 0.5, used = 0)
people = cells("people", net, opinion = 0.0, best = ref("people"), rank = u8())
walkers = agents("walkers", net, count = 5, hops = i32(), crowd = f32())
tiny = cells("tiny", graph([("a", "b", 2), ("b", "c", 1.5)], directed = True), v = 0)
for i, g in enumerate([lattice(3, 3), maze(5, 5, 0.3), erdos_renyi(10, 0.3), barabasi_albert(10, 2)]):
    k = cells("g%d" % i, graph(g))
    metric("deg%d" % i, lambda k = k: mean([len(n.edges()) for n in k]))
def init(me):
    me.opinion = random()
def talk(me):
    e = pick(me.edges())
    if not e:
        return
    e.used += 1
    if abs(e.to.opinion - me.opinion) < 0.3:
        me.opinion += e.trust * e.weight * (e.to.opinion - me.opinion)
    else:
        remove(e)
        others = [p for p in sample(people, 3) if p != me and me.edge_to(p) == None]
        if others:
            link(me, others[0], weight = 0.5)
    me.best = max(me.neighbors(2), key = lambda p: p.opinion, default = None)
def walk(me):
    to = pick(me.cell.neighbors())
    if to:
        me.move_to(to)
        me.hops += 1
    me.crowd = len(me.here(walkers)) + len(me.neighbors(of = people))
def rank():
    for i, p in enumerate(sorted(people, key = lambda p: -p.opinion)):
        p.rank = i
setup(people, init)
rule(people, talk, order = "random")
rule(walkers, walk)
rule(rank, every = 5, priority = 2)
metric("spread", lambda: max([p.opinion for p in people]) - min([p.opinion for p in people]))
metric("ab", lambda: tiny["a"].edge_to(tiny["b"]).weight + (tiny[2].label == "c"))
stop_when(lambda: all([p.opinion > 2 for p in people]) or any([w.hops > 1000 for w in walkers]))
show(people, color = "opinion", palette = "ember")
show(walkers, color = "white")
