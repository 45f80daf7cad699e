"""What a person can do."""

from dataclasses import dataclass

from rollwalk.enums import Arm


@dataclass(frozen=True)
class Ability:
    """The limits that a replicant was made with. None is no limit.

    Attributes:
        height: Standing, in metres.
        max_speed: In m/s.
        max_lift: In kilograms: all that both hands hold, with its contents.
        max_reach: In metres: to a wrist, from where its shoulder is with the trunk upright.
        arms: Those that can be used.
    """

    height: float
    max_speed: float
    max_lift: float | None
    max_reach: float | None
    arms: tuple[Arm, ...]
