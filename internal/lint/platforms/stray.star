model("Stray", about = "Tries to reach outside its own state, at step 3.", steps = 5)

way = param("way", "past an array", choices = [
    "past an array", "before an array", "past a list", "past a table",
    "past the cells", "through none", "for ever", "out of memory",
])

board = cells("board", grid(9, 9), age = 0, n = 0, friend = ref("board"), slots = array(3, 0))
crowd = agents("crowd", n = 0)
PRIMES = [2, 3, 5, 7]

def reach(me):
    me.age += 1
    far = me.age << 32  # an index of 0, if it were cut to 32 bits before its check
    if me.age < 3 or me.id != 40:
        return
    if way == "past an array":
        me.slots[far] = 1
    elif way == "before an array":
        me.slots[-far] = 1
    elif way == "past a list":
        ages = [other.age for other in me.neighbors()]
        me.n = ages[far]
    elif way == "past a table":
        me.n = PRIMES[far]
    elif way == "past the cells":
        board[far].n = 1
    elif way == "through none":
        me.friend.n = 1
    elif way == "for ever":
        for i in range(far):
            me.n ^= i
    else:
        for i in range(far):
            spawn(crowd, n = i)

rule(board, reach, order = "fixed")
