# Ten ticks of almost no work, so that a sweep of it shows what a run costs beside its steps.
model("Coins", steps = 10)
bias = param("bias", 0.5, min = 0, max = 1)
prize = param("prize", 1.0)
w = state(won = 0.0)

def toss():
    if random() < bias:
        w.won += prize * exponential(1)

rule(toss)
metric("won", lambda: w.won)
