# Put the gem down in your den while the watcher still believes it is in the
# shrine. Once it misses the gem it turns purple, hunts for it and carries it back.

# The watcher acts on what it believes, and never on where the gem is.
# Play it with: orrery host watcher

model("Watcher", about = "Take the gem to your den, and leave the watcher believing that it is still in the shrine.", steps = 1280)

rest = param("rest", 8.0, min = 0, max = 30, about = "Seconds that the watcher spends in its office on each round.")

temple = physics(zones = ["shrine", "den", "office"], world = input("world", "watcher.json"), actors = ["player", "watcher"], minds = True)
things = bodies("bodies", temple)
beat = state(stop = 0, leave_at = 0.0)
score = state(won = False)

# Places, as x and z. From the yard it can see both the shrine and the den.
POST, DOOR, DESK, SHRINE, YARD = (0.75, -1.0), (2.0, -1.0), (2.0, 0.75), (-1.5, -1.0), (-0.25, 0.9)
BEAT = [POST, DOOR, DESK, DOOR]

def place(spot):
    return vec(spot[0], 0, spot[1])

def way(me, to):
    return vec(to.x - me.pos.x, 0, to.z - me.pos.z)

def walk(me, to):
    """Takes a short stride, so that it can soon change its mind. False if the way is barred."""
    far = length(way(me, to))
    return far < 0.05 or me.propose("move", at = me.pos + unit(way(me, to)) * min(far, 1.0)) == ""

def patrol(me):
    stop = place(BEAT[beat.stop])
    if length(way(me, stop)) > 0.1:
        if not walk(me, stop):
            walk(me, place(POST))
        beat.leave_at = now() + (rest if beat.stop == 2 else 0)
    elif now() >= beat.leave_at:
        beat.stop = (beat.stop + 1) % len(BEAT)

def bring_back(me):
    if me.propose("drop", at = place(SHRINE)) != "" and not walk(me, place(SHRINE) + vec(1, 0, 0)):
        walk(me, place(YARD) if me.pos.x < 0 else place(DOOR))

def hunt(me, gem):
    if me.sees(gem) and me.propose("pick-up", body = gem) == "":
        return
    if me.sees(gem) and length(way(me, gem.pos)) > 1 and walk(me, gem.pos):
        return
    if not walk(me, place(YARD)):
        walk(me, place(POST) if me.pos.z < -0.75 else place(DOOR))

def watch():
    me, gem = things["watcher"], things["gem"]
    if me.doing != "":
        return
    if me.carrying() != None:
        bring_back(me)
    elif calm():
        patrol(me)
    else:
        beat.stop = 0
        hunt(me, gem)

def calm():
    return things["watcher"].believes(things["gem"], "at") == "shrine"

def fooled():
    return calm() and things["gem"].zone != "shrine"

def judge():
    if calm() and things["gem"].zone == "den" and things["gem"].mode == "dynamic":
        score.won = True

def look(me):
    if me.label == "watcher":
        return "#3e63dd" if calm() else "#8e4ec6"
    return "#f5c211" if me.label == "gem" else "#2e9e62" if score.won else "#e5484d"

rule(watch)
rule(judge)
goal(lambda: score.won)
metric("solved", lambda: score.won)
metric("fooled", fooled)
metric("alarmed", lambda: not calm())
show(things, color = look, view = "3d")
