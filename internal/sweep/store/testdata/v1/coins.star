model("Coins", steps = 20)
bias = param("bias", 0.5, min = 0, max = 1)
prize = param("prize", 2)
w = state(won = 0)

def toss():
    if random() < bias:
        w.won += prize

rule(toss)
metric("won", lambda: w.won)
