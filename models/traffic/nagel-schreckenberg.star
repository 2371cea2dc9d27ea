# Cars run to the right while jams drift to the left. Each row is a step.
# Set `p` to 0 and no one dawdles.

model("Nagel-Schreckenberg", about = "Cars on a ring road dawdle at random. Jams form from nothing and drift backward.", steps = 300)

size = param("size", 400, min = 2, max = 10000000, about = "Cells round the ring. A cell holds one car.")
density = param("density", 0.18, min = 0.0, max = 1.0, about = "The share of cells with a car.")
top_speed = param("top_speed", 5, min = 1, max = 50, about = "The most cells that a car moves in a step.")
p = param("p", 0.25, min = 0.0, max = 1.0, about = "The chance that a driver dawdles in a step.")

road = cells("road", grid(size, 1, wrap = True), car = choice("none", "moving", "stopped"), speed = 0)

def park():
    for cell in sample(road, round(density * size)):
        cell.car = "stopped"

def choose_speed(me):
    speed = min(me.speed + 1, top_speed)
    for gap in range(speed):
        if road.at(me.x + gap + 1, 0).car != "none":
            speed = gap
            break
    me.speed = max(speed - chance(p), 0)

# A cell takes in the car, if there is one, whose speed brings it exactly here.
def drive(me):
    car, speed = "none", 0
    for back in range(top_speed + 1):
        behind = road.at(me.x - back, 0)
        if behind.car != "none" and behind.speed == back:
            car, speed = ("moving" if back > 0 else "stopped"), back
    me.car = car
    me.speed = speed

setup(park)
rule(road, choose_speed, when = lambda me: me.car != "none")
rule(road, drive)
metric("flow", lambda: mean([cell.speed for cell in road]))
metric("stopped", lambda: len([cell for cell in road if cell.car == "stopped"]))
show(road, color = "car", view = "spacetime", palette = ["#1f1c18", "#7fb7d9", "#e5484d"])
