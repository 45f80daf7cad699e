"""What a home may ask of a wheelchair user, and the places where it asks more."""

from dataclasses import dataclass

# The US Access Board's ADA standards, chapters 3 and 4, in metres.
DOOR_WIDTH = 0.815
ROUTE_WIDTH = 0.915
TURNING_CIRCLE = 1.525
LEVEL_CHANGE = 0.0064
RAMP_GRADIENT = 1 / 12
LOWEST_REACH, HIGHEST_REACH = 0.38, 1.22
KNEE_ROOM = 0.685


@dataclass(frozen=True)
class Barrier:
    """A place where a home, as it was built, misses an accessibility figure.

    It is measured against the standards, for nobody in particular. What stops one replicant on
    its way is a `rollwalk.routes.Barrier`.

    Attributes:
        kind: "narrow_door", "narrow_route", "threshold", "step", "steep_ramp", "no_turning_space",
            "no_knee_room" or "out_of_reach".
        room: The name of the room that it is in, or that it bars the way into.
        body: The name of the body at fault: a room's floor, if it is the room itself.
        position: Where it is (3,), in the world, in metres.
        measured: The width or height in metres, or a ramp's rise over its run.
        limit: The figure that `measured` misses.
    """

    kind: str
    room: str
    body: str
    position: tuple[float, float, float]
    measured: float
    limit: float
