# Chaos from rule 30, a fractal from 90, particles from 110. Each row is a
# step, with time running down.

model("Elementary automaton", about = "A ring of cells under one of Wolfram's 256 rules. Try 30, 90 and 110.", steps = 199)

number = param("rule", 30, min = 0, max = 255, about = "Bit n is the fate of a cell that, with its two neighbours, spells n in binary.")
width = param("width", 400, min = 1, max = 10000000, about = "Cells in the ring.")
start = param("start", "single", choices = ["single", "random"], about = "One live cell in the middle, or each by the toss of a coin.")

row = cells("row", grid(width, 1, wrap = True), alive = False)

def sow(me):
    me.alive = chance(0.5) if start == "random" else me.x == width // 2

def look_up(me):
    pattern = 4 * row.at(me.x - 1, 0).alive + 2 * me.alive + row.at(me.x + 1, 0).alive
    me.alive = ((number >> pattern) & 1) == 1

setup(row, sow)
rule(row, look_up)
metric("population", lambda: sum([cell.alive for cell in row]))
show(row, color = "alive", view = "spacetime")
