model("Rumour", about = "A rumour goes both ways round a table.", steps = 1000)

size = param("size", 101, min = 1, about = "Seats at the table.")
earshot = param("earshot", 2, min = 1, about = "How many seats away a whisper is heard.")

guests = cells("guests", space("ring", size = size), knows = False)

def begin(me):
    me.knows = me.id == 0

def listen(me):
    if any([other.knows for other in me.neighbors(radius = earshot)]):
        me.knows = True

setup(guests, begin)
rule(guests, listen)
metric("informed", lambda: len([guest for guest in guests if guest.knows]))
stop_when(lambda: all([guest.knows for guest in guests]))
