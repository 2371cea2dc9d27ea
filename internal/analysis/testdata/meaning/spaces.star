model("Grid", steps = 1)

land = grid(5, 5, wrap = True)
ground = cells("ground", land, wall = False)
ants = agents("ants", land, food = 0, friend = ref("ants"), path = array(2, 0))
shape = param("shape", "von_neumann")

def main():
    a = spawn(ants, at = ground.at(0, 0), food = 3, path = [4, 5])
    b = spawn(ants, at = (4, 0), friend = a)
    c = spawn(ants, at = a)
    assert (a.food, a.path[1], b.x, b.friend.id, ground.at(-1, 5)) == (3, 5, 4, 0, b.cell)
    assert len(a.neighbors()) == 2 and a.here(ants) == [c] and a.here(ground) == [a.cell]
    assert len(a.cell.neighbors(shape = shape)) == 4 and len(a.neighbors(1.9, of = ground)) == 9
    assert offset(a, b) == vec(-1, 0) and distance(a.pos, b.pos) == 1
    assert b.nearest(ants, 1) == a and b.nearest(ants, 0.5) == None and ants.at(2, 2) == None and ants.at(4, 0) == b
    ground.at(3, 0).wall = True
    hit = raycast(ground, a.cell, vec(2, 0), 4, where = lambda cell: cell.wall)
    assert hit and hit.entity.x == 3 and hit.distance == 2.5 and hit.normal == vec(-1, 0)
    assert raycast(ground, a, vec(0, 1), 4, where = lambda cell: cell.wall) == None
    turns = 0
    for ant in ants:
        turns += 1
        spawn(ants)
        remove(c)
    assert turns == 2 and len(ants) == 4 and c == None and not c and ants[2] == None
    remove(a)
    assert b.friend == None and (a or b) == b

setup(main)
# ---
model("Continuous", steps = 1)

sky = continuous(10, 10, 10, wrap = True)
balls = agents("balls", sky, radius = 1.0)

def main():
    eye = spawn(balls, at = vec(1, 5, 5))
    far = spawn(balls, at = vec(5.5, 5, 5))
    near = spawn(balls, at = vec(4, 5, 5), radius = 0.5)
    hit = raycast(balls, eye, vec(3, 0, 0), 9)
    assert hit.entity == near and hit.distance == 2.5 and hit.normal == vec(-1, 0, 0)
    assert raycast(balls, eye, vec(1, 0, 0), 9, where = lambda ball: ball.radius > 0.5).entity == far
    assert raycast(balls, eye, vec(1, 0, 0), 2) == None and raycast(balls, eye, vec(1, 0, 0), 2, radius = 1).distance == 2
    assert eye.neighbors(3) == [near] and len(within(balls, eye.pos, 3)) == 2 and far.cell.x == 5
    eye.move_to(vec(-0.5, 5, 5))
    assert eye.pos.x == 9.5 and offset(eye, near).x == 4.5
    assert abs(length(random_direction()) - 1) < 1e-12 and random_direction().z != 0

setup(main)
# ---
model("Graph", steps = 1)

towns = cells("towns", graph([(0, 1, 2.0), (0, 2, 5.0), (0, 1, 3.0)], directed = True, toll = 0))

def main():
    a, b, c = towns[0], towns[1], towns[2]
    assert a.edge_to(b).weight == 2 and b.edge_to(a) == None
    assert min(a.edges(), key = lambda e: -e.weight).to == c
    road = link(b, c, toll = 4)
    road.weight += 1
    assert b.edge_to(c) == road and road.toll == 4 and road.weight == 2 and b.neighbors() == [c]
    seen = 0
    for e in a.edges():
        seen += 1
        if a.edge_to(c):
            remove(a.edge_to(c))
    assert seen == 2

setup(main)
# ---
model("Squares that the edge cuts", steps = 1)

sea = continuous(2.25, 1.5)
squares = cells("squares", sea)
boats = agents("boats", sea, count = 1)

def main():
    for square in squares:
        boats[0].move_to(square)
        assert boats[0].cell == square and spawn(boats, at = square).cell == square
    assert boats[0].pos == vec(2.125, 1.25) and boats[1].pos == vec(0.5, 0.5)

setup(main)
