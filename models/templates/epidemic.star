# Agents with a state, who change each other.
model("Epidemic", about = "Susceptible, infected, recovered.", steps = 1000)

count = param("count", 5000, min = 10, max = 1000000, about = "The number of people.")
# Contacts over the whole illness. Below 1, an outbreak dies away.
r0 = param("r0", 2.0, min = 0.0, max = 20.0)
duration = param("duration", 7, min = 1, max = 100, about = "Steps of illness.")

# Everyone starts with the first name of a choice: here, susceptible.
town = continuous(sqrt(count), sqrt(count), wrap = True)
people = agents("people", town, count = count, state = choice("S", "I", "R"), days = 0)

def arrive(me):
    if me.id < 10:
        me.state = "I"

def spread(me):
    for _ in range(poisson(r0 / duration)):
        other = pick(people)  # Try pick(me.neighbors(3)), for a wave.
        if other != None and other.state == "S":
            other.state = "I"
    me.days += 1
    if me.days >= duration:
        me.state = "R"

def share(state):
    return mean([person.state == state for person in people])

setup(people, arrive)
# Only a rule that takes turns may write to others. `when` says who gets a turn.
rule(people, spread, order = "random", when = lambda me: me.state == "I")
stop_when(lambda: share("I") == 0)

metric("susceptible", lambda: share("S"))
metric("infected", lambda: share("I"))
metric("recovered", lambda: share("R"))
show(people, color = "state", palette = ["#4c9be8", "#ef4444", "#8a8f98"])
