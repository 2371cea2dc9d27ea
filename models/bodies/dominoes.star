# A wave runs out along the spiral. At a `gap` of 1.4, only the first falls.
model("Dominoes", about = "One push runs along a spiral of dominoes, unless they stand too far apart.", steps = 1280)

count = param("count", 90, min = 2, max = 1000, about = "The number of dominoes.")
gap = param("gap", 0.55, min = 0.25, max = 1.5, about = "From each to the next, in heights of a domino.")

UP = vec(0, 1, 0)
INNER = 1.8  # the radius that the spiral starts at
WIDENING = 0.2  # what that gains in a radian

table = physics(colliders = [box(vec(0, -0.5, 0), vec(100, 0.5, 100), friction = 0.9)])
dominoes = bodies("dominoes", table, count = count, size = vec(0.28, 0.5, 0.06), friction = 0.25)

def stand(me):
    radius = sqrt(INNER * INNER + 2 * WIDENING * gap * me.id)
    angle = (radius - INNER) / WIDENING
    me.pos = vec(radius * cos(angle), 0.5, radius * sin(angle))
    me.rot = rotation(UP, -angle)

def nudge(me):
    if me.id == 0 and tick() == 16:
        me.kick(vec(0, 0, 0.6 * me.mass), at = me.pos + 0.4 * UP)

def tilt(me):
    """Returns how far it leans, in degrees."""
    axis = rotate(me.rot, UP)
    return atan2(length(cross(axis, UP)), axis.y) * 180 / pi

def turn(me):
    return me.id + 1.0

setup(dominoes, stand)
rule(dominoes, nudge)
metric("fallen", lambda: len([domino for domino in dominoes if tilt(domino) > 30]))
metric("awake", lambda: len([domino for domino in dominoes if not domino.asleep]))
show(dominoes, color = turn, palette = ["#e0604f", "#f2c14e", "#69b58a", "#4f9bd9"])
