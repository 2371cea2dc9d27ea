model("Awkward")

board = cells("board", grid(4, 4), v = 0, row = array(3, 0))

def brackets(me):
    a = (1 - (2 - me.v)) * -(3 + me.v) // (4 * 5) + (6 + me.v)
    b = (not a) == (a < 1) or (a and (me.v or 2))
    c = (1 if a else 2) if (b if a else 0) else me.row[a % 3]
    d, e = (a + 1, (b + 1,))
    f = [i + j for i in ([1] if a else [2]) if (i if a else b) for j in range(i)]
    g = (lambda k: k + 1)(c) + - -a + ~(a | 1) + ((a & 2) << 1)
    me.row[d] = len(f) + g + e[0] + len(()) + me.row[0]

def short(me): me.v = 1; me.v += me.row[1]  # two on a line

def only_doc(me):
    """Says # and nothing else."""

def branches(me):
    if me.v: return  # early
    # before elif
    elif me.v == "#": pass
    else:  # beside else
        if me.v > 2:
            pass  # nothing yet
        else:
            pass
    table = {
        1: 2,  # one
        3: 4,
    }

    def inner(x):
        # inside a closure
        return x  # last

    me.v = table[inner(1)]

rule(board, brackets)
rule(board, short)
rule(board, only_doc)
rule(board, branches, when = lambda me: (me.v >  # why
                                         0))
