# Fires of every size. The longer a patch has grown, the further a fire
# runs: lower `lightning` for rarer, greater ones.

model("Forest fire", about = "Trees grow, lightning strikes, and fire clears whatever is joined up.", steps = 300)

size = param("size", 200, min = 1, max = 16384, about = "Cells along each side.")
density = param("density", 0.4, min = 0.0, max = 1.0, about = "The share of cells with a tree at the start.")
growth = param("growth", 0.005, min = 0.0, max = 1.0, about = "The chance that bare ground grows a tree in a step.")
lightning = param("lightning", 0.00001, min = 0.0, max = 1.0, about = "The chance that a tree is struck in a step.")

forest = cells("forest", grid(size, size, wrap = True), state = choice("bare", "tree", "fire"))

def plant(me):
    if chance(density):
        me.state = "tree"

def burn(me):
    if me.state == "fire":
        me.state = "bare"
    elif me.state == "bare":
        if chance(growth):
            me.state = "tree"
    elif any([other.state == "fire" for other in me.neighbors(shape = "von_neumann")]) or chance(lightning):
        me.state = "fire"

setup(forest, plant)
rule(forest, burn)
metric("trees", lambda: len([cell for cell in forest if cell.state == "tree"]))
metric("fires", lambda: len([cell for cell in forest if cell.state == "fire"]))
show(forest, color = "state", palette = ["#1f1c18", "#3d7a4a", "#ffb347"])
