# Four in five fall ill. A `reach` above 0 keeps contacts local. Stops
# when no one is ill.

model("SIR epidemic", about = "An illness passes from the infected to the susceptible, until too few are left to catch it.", steps = 1000)

count = param("count", 5000, min = 1, max = 10000000, about = "The number of people.")
cases = param("cases", 10, min = 0, max = 10000000, about = "People who are ill at the start.")
r0 = param("r0", 2.0, min = 0.0, max = 20.0, about = "The mean number of close contacts that a person has while ill.")
duration = param("duration", 7, min = 1, max = 1000, about = "The steps that the illness lasts.")
reach = param("reach", 0.0, min = 0.0, max = 100.0, about = "How far off a contact can live. At 0, anyone meets anyone.")

size = sqrt(count)
people = agents("people", continuous(size, size, wrap = True), count = count, state = choice("S", "I", "R"), days = 0)

def arrive(me):
    if me.id < cases:
        me.state = "I"

def spread(me):
    for _ in range(poisson(r0 / duration)):
        other = pick(me.neighbors(reach)) if reach > 0 else pick(people)
        if other != None and other.state == "S":
            other.state = "I"
    me.days += 1
    if me.days >= duration:
        me.state = "R"

def share(state):
    return mean([person.state == state for person in people])

setup(people, arrive)
rule(people, spread, order = "random", when = lambda me: me.state == "I")
stop_when(lambda: share("I") == 0)
metric("susceptible", lambda: share("S"))
metric("infected", lambda: share("I"))
metric("recovered", lambda: share("R"))
show(people, color = "state", palette = ["#4c9be8", "#ef4444", "#8a8f98"])
