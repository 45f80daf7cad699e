"""Settings as attributes. The core holds their values, defaults and ranges."""

from __future__ import annotations

import difflib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic, TypeVar, overload

import numpy as np

from rollwalk import _checks
from rollwalk.ik import _arrays
from rollwalk.teleop.tracked import BUTTONS

_Value = TypeVar("_Value")

# The physics' bits for each. What a replicant holds goes with it.
_LAYERS = {"static": 1, "kinematic": 2, "dynamic": 4, "replicants": 8 | 16}
_CURVE_POINTS = 33


def _as_written(number: float) -> float:
    """The shortest decimal with this value in single precision: 0.7, not 0.699999988."""
    return float(str(np.float32(number)))


class Configurable(ABC):
    """Something whose settings are attributes. A refused value changes nothing."""

    __slots__ = ()

    @abstractmethod
    def _read_settings(self) -> dict[str, Any]: ...

    @abstractmethod
    def _write_settings(self, changes: dict[str, Any]) -> None: ...

    @classmethod
    def _settings(cls) -> dict[str, Setting[Any]]:
        members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
        return {member.name: member for member in members if isinstance(member, Setting)}

    @classmethod
    def _encoded(cls, changes: dict[str, Any]) -> dict[str, Any]:
        known = cls._settings()
        for name in sorted(changes.keys() - known.keys()):
            near = difflib.get_close_matches(name, known, 1)
            hint = f"did you mean {near[0]!r}?" if near else f"it has {', '.join(known)}"
            raise TypeError(f"{cls.__name__} has no setting {name!r}; {hint}")
        return {name: known[name].encode(value) for name, value in changes.items()}

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting's value, by name, in a form that `configure` takes."""
        stored = self._read_settings()
        return {name: setting.decode(stored[name]) for name, setting in self._settings().items()}

    def configure(self, **changes: Any) -> None:
        """Change several settings at once."""
        self._write_settings(self._encoded(changes))


class Setting(ABC, Generic[_Value]):
    """One attribute of a `Configurable`."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @abstractmethod
    def encode(self, value: Any) -> object:
        """What the core takes for a user's value."""

    @abstractmethod
    def decode(self, stored: Any) -> _Value:
        """The other way."""

    @overload
    def __get__(self, holder: None, owner: type) -> Setting[_Value]: ...
    @overload
    def __get__(self, holder: Configurable, owner: type) -> _Value: ...
    def __get__(self, holder: Configurable | None, owner: type) -> Setting[_Value] | _Value:
        return self if holder is None else self.decode(holder._read_settings()[self.name])

    def __set__(self, holder: Configurable, value: Any) -> None:
        holder._write_settings({self.name: self.encode(value)})


class Number(Setting[float]):
    def encode(self, value: Any) -> object:
        if isinstance(value, bool):
            raise TypeError(f"{self.name} must be a number, not {value!r}")
        return value

    def decode(self, stored: Any) -> float:
        return _as_written(stored)


class Count(Setting[int]):
    def encode(self, value: Any) -> object:
        return _checks.whole_number(value, self.name)

    def decode(self, stored: Any) -> int:
        return int(stored)


class Flag(Setting[bool]):
    def encode(self, value: Any) -> object:
        return _checks.flag(value, self.name)

    def decode(self, stored: Any) -> bool:
        return bool(stored)


class Choice(Setting[str]):
    def __init__(self, doc: str, *options: str, first: int = 0) -> None:
        super().__init__(f"{doc} One of {', '.join(map(repr, options))}.")
        self._options = options
        self._first = first

    def encode(self, value: Any) -> object:
        return self._first + _checks.choice(value, self.name, self._options)

    def decode(self, stored: Any) -> str:
        return self._options[int(stored) - self._first]


class Response(Choice):
    def __init__(self, doc: str) -> None:
        super().__init__(doc, "push_back", "rewind", first=1)


class Layers(Setting[tuple[str, ...]]):
    def __init__(self, doc: str) -> None:
        super().__init__(f"{doc} Any of {', '.join(map(repr, _LAYERS))}.")

    def encode(self, value: Any) -> object:
        names = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        places = {_checks.choice(name, f"each of {self.name}", tuple(_LAYERS)) for name in names}
        return sum(tuple(_LAYERS.values())[place] for place in places)

    def decode(self, stored: Any) -> tuple[str, ...]:
        return tuple(name for name, bits in _LAYERS.items() if stored & bits)


class Curve(Setting[tuple[float, ...]]):
    def encode(self, value: Any) -> object:
        if callable(value):
            value = [value(float(share)) for share in np.linspace(0, 1, _CURVE_POINTS)]
        points = _arrays.numbers(value, self.name)
        if points.ndim != 1:
            raise ValueError(f"curve must be a function or a list of numbers, not {value!r:.120}")
        with np.errstate(over="ignore"):  # the core refuses what is too large
            return points.astype(np.float32).tobytes()

    def decode(self, stored: Any) -> tuple[float, ...]:
        return tuple(map(_as_written, stored))


class SwingSettings(Configurable):
    """The settings of arm swing that a bare rig and an operator share."""

    __slots__ = ()

    enabled = Flag("Whether swinging moves anything.")
    button = Choice("The button that is held to swing.", *BUTTONS)
    mode = Choice(
        "Which buttons start a swing, and which hands count.",
        *("both_buttons", "left_button", "right_button", "same_hand", "exclusive"),
    )
    curve = Curve(
        "From a hand's share of `full_hand_speed` to a share of `top_speed`, both from 0 to 1: "
        "2 to 33 evenly spaced values, or a function to take them from."
    )
    use_curve = Flag("If not, the response is a straight line.")
    full_hand_speed = Number("The hand's speed in the play area that gives `top_speed`, in m/s.")
    top_speed = Number("In m/s, before the gains.")
    two_hand_gain = Number("Multiplies the speed when both hands count; from 0 to 10.")
    one_hand_gain = Number("Multiplies the speed when one does; from 0 to 10.")
    reject_spikes = Flag("Whether a sample that is suddenly fast waits for the next to agree.")
    smoothing = Flag("Whether the speed is smoothed.")
    smoothing_mode = Choice(
        "What is taken of the recent speeds.", "lowest", "mean", "mean_without_highest"
    )
    smoothing_time = Number("The seconds that smoothing looks back, from 0.02 to 1.")
    moving_inertia = Flag("Whether it coasts through the pause at each end of a swing.")
    moving_inertia_time = Number("Seconds from top speed to rest, with the button held.")
    stopping_inertia = Flag("Whether it coasts after the button is released.")
    stopping_inertia_time = Number("Seconds from top speed to rest, with the button released.")
    ground_layers = Layers("What counts as ground.")
    prevent_falling = Flag("Whether drops and steep descents are prevented.")
    fall_angle = Number("The steepest descent, in radians.")
    max_step = Number("The least sudden change of height that is prevented, in metres.")
    step_down_response = Response("What a drop causes.")
    checkpoint_spacing = Number("Metres between checkpoints, and between checks of the slope.")
    checkpoints_kept = Count("How many checkpoints are remembered, up to 128.")
    checkpoints_rewound = Count("A rewind goes to this one, counting from the newest.")
    fade_out_time = Number("Seconds for a rewind to turn the view black.")
    fade_in_time = Number("Seconds for the view to come back.")
    swinging_paused = Flag("Swinging moves nothing while this is set.")
    preventions_paused = Flag("Nothing is prevented while this is set.")
