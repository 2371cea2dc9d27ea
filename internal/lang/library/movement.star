"""Forces and motion for agents in continuous space, in two or three dimensions.

An agent needs the vector fields vel and force. Each function writes only to the
agent that it is given, so all of them work in a sync rule.
"""

XY = [vec(1, 0), vec(0, 1)]
XYZ = [vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)]

# A space excludes its far edges, and a size times this is the last float inside.
_JUST_UNDER = 1 - 1 / (1 << 53)

def clear_forces(me):
    """Sets the force to zero."""
    me.force = 0.0 * me.force

def gravity(me, acceleration, mass = 1.0):
    """Adds a weight. The acceleration is a vector, such as vec(0, 9.8)."""
    me.force += mass * acceleration

def drag(me, coefficient):
    """Adds a force against the velocity, in proportion to it."""
    me.force -= coefficient * me.vel

def spring_to(me, anchor, stiffness, rest = 0.0, damping = 0.0, anchor_vel = None):
    """Adds the pull of a spring to a point or an entity, damped along its length.

    If the anchor moves, give its velocity: the damper then resists only stretching.
    """
    span = offset(me, anchor)
    along = unit(span)
    closing = dot(me.vel, along)
    if anchor_vel != None:
        closing -= dot(anchor_vel, along)
    me.force += (stiffness * (length(span) - rest) - damping * closing) * along

def seek(me, target, strength = 1.0):
    """Adds a force of the given size toward a point or an entity."""
    me.force += strength * unit(offset(me, target))

def flee(me, threat, strength = 1.0):
    """Adds a force of the given size away from a point or an entity."""
    me.force -= strength * unit(offset(me, threat))

def clamp_speed(me, limit):
    """Slows the agent to the limit, and keeps its direction."""
    if length(me.vel) > limit:
        me.vel = limit * unit(me.vel)

def integrate(me, dt = 1.0, mass = 1.0, move = True):
    """Turns force into velocity, then moves by the new velocity (semi-implicit Euler).

    With move = False it leaves the move to bounce_bounds or wrap_bounds.
    """
    me.vel += me.force * (dt / mass)
    if move:
        me.move_to(me.pos + me.vel * dt)

def bounce_bounds(me, size, dt = 1.0, restitution = 1.0, axes = XY):
    """Moves by the velocity, and bounces off the walls of the box from zero to size."""
    ahead = me.pos + me.vel * dt
    point = 0.0 * ahead
    for axis in axes:
        along = dot(ahead, axis)
        side = dot(size, axis)
        beyond = along - clamp(along, 0.0, side)
        if beyond != 0:
            along -= (1 + restitution) * beyond
            me.vel -= (1 + restitution) * dot(me.vel, axis) * axis
        point += clamp(along, 0.0, side * _JUST_UNDER) * axis
    me.move_to(point)

def wrap_bounds(me, size, dt = 1.0, axes = XY):
    """Moves by the velocity, and comes back in at the far side of the box from zero to size."""
    ahead = me.pos + me.vel * dt
    point = 0.0 * ahead
    for axis in axes:
        side = dot(size, axis)
        point += min(dot(ahead, axis) % side, side * _JUST_UNDER) * axis
    me.move_to(point)
