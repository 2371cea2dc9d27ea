# The Gini index climbs to 0.63, or with `pairs` to 2/3.

model("Wealth", about = "Equals hand coins to each other at random, and end up far from equal.", steps = 200)

count = param("count", 2000, min = 1, max = 10000000, about = "The number of people.")
coins = param("coins", 1, min = 1, max = 1000, about = "What each has at the start.")
givers = param("givers", "sweep", choices = ["sweep", "pairs"], about = "Each gives once a step, in shuffled order; or every giver is drawn afresh.")

size = sqrt(count)
people = agents("people", continuous(size, size), count = count, coins = coins)

def give(me):
    giver = me if givers == "sweep" else pick(people)
    if giver.coins > 0:
        taker = pick(people)
        giver.coins -= 1
        taker.coins += 1

def gini():
    """Returns 0 if all have the same, and nearly 1 if one has everything."""
    purses = sorted([person.coins for person in people])
    return sum([(2 * rank + 1 - count) * purse for rank, purse in enumerate(purses)]) / count / sum(purses)

rule(people, give, order = "random")
invariant("no coin is made or lost", lambda: sum([person.coins for person in people]) == count * coins)
metric("gini", gini)
metric("broke", lambda: mean([person.coins == 0 for person in people]))
metric("richest", lambda: max([person.coins for person in people]))
show(people, color = "coins", palette = ["#3f5a7a", "#f0a04b", "#fff3c4"])
