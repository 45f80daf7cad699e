"""A person at the controls of a replicant."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from rollwalk import _checks, _core
from rollwalk._types import Floats
from rollwalk.enums import Arm
from rollwalk.replicant import BaseReplicant, WheelchairReplicant
from rollwalk.teleop.settings import Choice, Number, SwingSettings
from rollwalk.teleop.tracked import Tracked, packed


@dataclass(frozen=True)
class Calibration:
    """What an operator takes the person to be.

    Attributes:
        height: Standing, in metres.
        arm_span: From fingertip to fingertip, in metres.
        seated: Whether they are sitting.
    """

    height: float
    arm_span: float
    seated: bool


@dataclass(frozen=True, eq=False)
class View:
    """Where the person is in the world.

    Attributes:
        rig: The pose (7,) of the play area's origin.
        scale: Metres in the world for each in the play area. A tracked point `p` is at
            `rig[:3] + scale * rotations.rotate(rig[3:], p)`.
        eyes: The pose (7,) between the person's eyes, looking along +X.
        fade: How dark to draw the view, from 0 to 1.
    """

    rig: Floats
    scale: float
    eyes: Floats
    fade: float


class _Status(NamedTuple):
    calibration: tuple[float, float, bool]
    touches: tuple[int, int]
    pulses: tuple[float, float]
    on_rims: tuple[bool, bool]
    swinging: bool
    rewinding: bool
    steps_owed: float


class Operator(SwingSettings):
    """Turns tracked input into a replicant's control record, and changes nothing else.

    It is kept in the world, so a snapshot holds it. A replicant has one: making another starts
    afresh. Every setting is an attribute, and a keyword here.

    Args:
        replicant: A walker or a wheelchair user.
        locomotion: "armswing", "stick" or, in a wheelchair, "pushrim". By default a chair has its
            rims, and a walker swings its arms.
    """

    __slots__ = ("_replicant",)

    locomotion = Choice("What moves the base.", "armswing", "stick", "pushrim")
    turn = Choice("How the stick turns the base.", "smooth", "snap")
    turn_speed = Number("Of a smooth turn, and of a chair that arm swing steers, in rad/s.")
    snap_angle = Number("Of a snap turn, in radians.")
    stick_speed = Number("With the stick pushed all the way, in m/s.")
    dead_zone = Number("The share of the stick's travel that does nothing.")
    rim_reach = Number("How near a wrist must be to a push rim to take hold of it, in metres.")

    def __init__(
        self,
        replicant: BaseReplicant,
        locomotion: Literal["armswing", "stick", "pushrim"] | None = None,
        **settings: Any,
    ) -> None:
        self._attach(replicant)
        if locomotion is not None:
            settings["locomotion"] = locomotion
        _core.operator_start(*self._place(), self._encoded(settings))

    @classmethod
    def of(cls, replicant: BaseReplicant) -> Operator:
        """The operator that a replicant already has, as in a world that was cloned or loaded."""
        operator = cls.__new__(cls)
        operator._attach(replicant)
        operator._read_settings()  # raises if it has none
        return operator

    def _attach(self, replicant: BaseReplicant) -> None:
        if not isinstance(replicant, BaseReplicant):
            raise TypeError(
                f"replicant must be a Replicant or a WheelchairReplicant, not {replicant!r}"
            )
        self._replicant = replicant

    def _place(self) -> tuple[_core.World, int]:
        replicant = self._replicant
        if replicant._removed:
            replicant._describe("name")  # raises
        return replicant._core, replicant._id

    def _read_settings(self) -> dict[str, Any]:
        return _core.operator_settings(*self._place())

    def _write_settings(self, changes: dict[str, Any]) -> None:
        _core.operator_configure(*self._place(), changes)

    def _status(self) -> _Status:
        return _Status(*_core.operator_status(*self._place()))

    def apply(self, tracked: Tracked) -> None:
        """Write the control record for a frame, which must not be earlier than the last.

        It never steps. Call it any number of times between steps. It cancels the actions that
        drive the base, or a part that is tracked.
        """
        data = packed(tracked)
        core, id = self._place()
        _core.operator_apply(core, id, data)
        note = getattr(self._replicant._world, "_note_tracked", None)
        if note is not None:
            note(id, data)

    def calibrate(
        self,
        tracked: Tracked | None = None,
        *,
        height: float | None = None,
        arm_span: float | None = None,
        seated: bool | None = None,
    ) -> Calibration:
        """Fit the person to the replicant, and recentre.

        A span alone is also taken for the height, and a height alone has a replicant's arms.
        With neither, the sizes stay as they were.

        Args:
            tracked: The person upright, looking ahead, with their arms held out to the sides. It
                gives the height if they stand, and the span if their arms are out.
            height: Standing, in metres, in place of the measured one.
            arm_span: From fingertip to fingertip, in metres, likewise.
            seated: Whether they sit. By default, they do if the replicant does.
        """
        if seated is None:
            seated = isinstance(self._replicant, WheelchairReplicant)
        data = None if tracked is None else packed(tracked)
        _core.operator_calibrate(
            *self._place(), data, height, arm_span, _checks.flag(seated, "seated")
        )
        return self.calibration

    def recentre(self) -> None:
        """Take the next tracked head to be upright and looking ahead. The base does not move."""
        _core.operator_recentre(*self._place())

    def trigger_rewind(self) -> None:
        """Fade out, put the base back at a recent checkpoint, and fade in."""
        _core.operator_trigger_rewind(*self._place())

    @property
    def replicant(self) -> BaseReplicant:
        """The one that it drives."""
        return self._replicant

    @property
    def calibration(self) -> Calibration:
        """Until `calibrate` is called, the person is taken to be just like the replicant."""
        return Calibration(*self._status().calibration)

    @property
    def view(self) -> View:
        """Where the play area and the person's eyes are in the world now."""
        return View(*_core.operator_view(*self._place()))

    @property
    def fade(self) -> float:
        """How dark to draw the view, from 0 to 1: for a rewind, or for eyes in or near a wall."""
        return _core.operator_view(*self._place())[3]

    @property
    def touches(self) -> dict[Arm, int]:
        """The id that each hand or its load is deepest in, for those that touch something."""
        return {arm: id for arm, id in zip(Arm, self._status().touches, strict=True) if id}

    @property
    def haptics(self) -> tuple[float, float]:
        """How hard to pulse the left and right controllers for the latest frame, from 0 to 1.

        A hand pulses once for a new touch, harder if it is fast, and for taking a load or a rim.
        """
        return self._status().pulses

    @property
    def on_rims(self) -> tuple[bool, bool]:
        """Whether the left and right hands hold their push rims."""
        return self._status().on_rims

    @property
    def swinging(self) -> bool:
        """Whether arm swing's button is held or it is coasting, and nothing forbids it to move."""
        return self._status().swinging

    @property
    def rewinding(self) -> bool:
        """Whether a rewind is fading out or in."""
        return self._status().rewinding

    def __repr__(self) -> str:
        return f"<Operator of {self._replicant!r}>"
