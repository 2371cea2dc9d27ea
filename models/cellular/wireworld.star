# Follow one electron from its clock. The diode lets it pass and the
# reversed one stops it. Two that come together pass the OR gate, but not
# the XOR.

model("WireWorld", about = "Electrons on wires. Clocks feed a diode, a reversed diode, an OR gate and an XOR gate.", steps = 100)

size = param("size", 32, min = 32, max = 16384, about = "Cells along each side. The circuit is repeated to fill them.")

# Wire is #. An electron is a head, @, and a tail, ~.
CIRCUIT = [
    "",
    "",
    "     ###~@        ##",
    "    #     ######### ###########",
    "     #####        ##",
    "",
    "",
    "     ###~@        ##",
    "    #     ######## ############",
    "     #####        ##",
    "",
    "",
    "     ###~@",
    "    #     #########",
    "     #####         #",
    "                  #############",
    "  ######~@         #",
    " #        #########",
    "  ########",
    "",
    "",
    "     ###~@",
    "    #     ########",
    "     #####        #",
    "                 ####",
    "                 #  ###########",
    "                 ####",
    "  ######~@        #",
    " #        ########",
    "  ########",
]

def places(mark):
    return [(x, y) for y, line in enumerate(CIRCUIT) for x in range(len(line)) if line[x] == mark]

wires = places("#")
heads = places("@")
tails = places("~")

board = cells("board", grid(size, size), state = choice("empty", "head", "tail", "wire"))

def lay_out():
    for top in range(0, size - 31, 32):
        for left in range(0, size - 31, 32):
            for x, y in wires:
                board.at(left + x, top + y).state = "wire"
            for x, y in heads:
                board.at(left + x, top + y).state = "head"
            for x, y in tails:
                board.at(left + x, top + y).state = "tail"

def conduct(me):
    around = len([other for other in me.neighbors() if other.state == "head"])
    if me.state == "head":
        me.state = "tail"
    elif me.state == "tail":
        me.state = "wire"
    elif me.state == "wire" and around in [1, 2]:
        me.state = "head"

setup(lay_out)
rule(board, conduct)
metric("electrons", lambda: len([cell for cell in board if cell.state == "head"]))
show(board, color = "state", palette = ["#141a26", "#eaf6ff", "#4aa3e8", "#a86a32"])
