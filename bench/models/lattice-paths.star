model("Lattice paths", about = "Dijkstra's algorithm from a corner of a lattice with random weights.")

size = param("size", 1000, min = 2)

towns = cells("towns", graph(lattice(size, size)), dist = inf, settled = False)

def survey():
    for town in towns:
        for road in town.edges():
            if road.to.id > town.id:
                road.weight = uniform(1, 10)

def settle(me):
    if me.settled:
        return
    me.settled = True
    for road in me.edges():
        reached = me.dist + road.weight
        if reached < road.to.dist:
            road.to.dist = reached
            emit(settle, road.to, at = reached)

def start():
    towns.at(0, 0).dist = 0.0
    emit(settle, towns.at(0, 0), at = 0)

setup(survey)
setup(start)
metric("total", lambda: sum([town.dist for town in towns]))
