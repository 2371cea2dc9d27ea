# Hubs speed an epidemic up, and a ring slows it down. Stops when nobody
# is infected.

model("Network SIR", about = "An epidemic spreads along friendships. The shape of the network decides how fast and how far.", steps = 1000)

network = param("network", "small-world", choices = ["small-world", "random", "scale-free"], fixed = True, about = "How people are joined.")
count = param("people", 300, min = 50, max = 10000000, about = "The number of people.")
friends = param("friends", 2, min = 1, max = 20, about = "Friendships for each person. Each has two ends, so the mean degree is twice this.")
infection = param("infection", 0.2, min = 0.0, max = 1.0, about = "The chance of passing it to one friend in a step.")
recovery = param("recovery", 0.15, min = 0.0, max = 1.0, about = "The chance of recovering in a step.")
cases = param("cases", 3, min = 0, max = 50, about = "People infected at the start.")

NETWORKS = {
    "small-world": watts_strogatz(count, 2 * friends, 0.1),
    "random": erdos_renyi(count, 2 * friends / (count - 1)),
    "scale-free": barabasi_albert(count, friends),
}

people = cells("people", graph(NETWORKS[network]), state = choice("S", "I", "R"))

def outbreak():
    for person in sample(people, cases):
        person.state = "I"

def spread(me):
    if me.state == "S":
        if any([chance(infection) for friend in me.neighbors() if friend.state == "I"]):
            me.state = "I"
    elif me.state == "I" and chance(recovery):
        me.state = "R"

def number(state):
    return len([person for person in people if person.state == state])

setup(outbreak)
rule(people, spread)
stop_when(lambda: number("I") == 0)
metric("susceptible", lambda: number("S"))
metric("infected", lambda: number("I"))
metric("recovered", lambda: number("R"))
show(people, color = "state", view = "graph", palette = ["#3585d0", "#ff5d47", "#8a8f98"])
