"""A camera that follows a replicant."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any

import numpy as np

from rollwalk import _checks, framing
from rollwalk._types import Floats
from rollwalk.body import Body, Thing
from rollwalk.camera import Camera, refuse_placing
from rollwalk.enums import BodyPart
from rollwalk.frame import Frame

if TYPE_CHECKING:
    from rollwalk.replicant import BaseReplicant
    from rollwalk.world import World

_OVER_THE_SHOULDER = math.pi + 0.45
_AIM_BELOW_HEAD = 0.45
_CLEARANCE = 0.2  # metres kept between the camera and a wall
_CLOSEST = 0.05
_MOST_SWING = 0.8  # radians that it aims for at once, which limits how fast it goes round
_STILL = 0.05  # m/s
_FORESIGHT = 0.8  # seconds
_JUMP = 2.0  # metres or seconds; after more, it cuts and does not glide

# The bearings that are tried, from the present one. They are closer together where it matters.
_TURNS = (0.08, 0.16, 0.3, 0.5, 0.8, 1.2, 1.7, 2.3, 2.9)
_FAN = np.array([0.0, *(side * turn for turn in _TURNS for side in (-1, 1))])
# How much nearer it stands for each radian that a wall comes towards its line, in distances.
_WARINESS = 2.2


@dataclasses.dataclass
class _Glide:
    """A value that follows a goal through two equal lags, so that it starts and stops gently."""

    value: Any
    halfway: Any

    def towards(self, goal: Any, share: float) -> Any:
        self.halfway = self.halfway + (goal - self.halfway) * share
        self.value = self.value + (self.halfway - self.value) * share
        return self.value


@dataclasses.dataclass
class _Rig:
    replicant: int
    distance: float
    elevation: float
    bearing: float | None
    lag: float
    time: float = -math.inf
    glides: dict[str, _Glide] = dataclasses.field(default_factory=dict)

    def glide(self, name: str, goal: Any, share: float) -> Any:
        return self.glides.setdefault(name, _Glide(goal, goal)).towards(goal, share)


def _turn(angle: Any) -> Any:
    """The same angles, from -pi to pi."""
    return (angle + math.pi) % math.tau - math.pi


class FollowCamera(Camera):
    """A smooth third-person view, which moves round or comes closer to keep walls out of its way.

    It moves whenever it renders, by the world's time since the last frame, so a run gives the
    same film each time.

    Args:
        replicant: The one to follow.
        size: (width, height) in pixels.
        distance: Metres from the replicant, where there is room.
        elevation: Radians above the level. Under a ceiling, keep it low or give a `cutaway`.
        bearing: Where it prefers to stand, in radians from the world's +X. By default it stays
            behind the replicant's right shoulder.
        lag: The seconds that it takes to catch up.
        options: Any others of a `Camera`, but for its place and its parent.
    """

    __slots__ = ("_rig",)

    def __init__(
        self,
        replicant: BaseReplicant,
        size: tuple[int, int] = (640, 360),
        *,
        distance: float = 2.6,
        elevation: float = 0.3,
        bearing: float | None = None,
        lag: float = 0.4,
        **options: Any,
    ) -> None:
        if not isinstance(replicant, Thing) or isinstance(replicant, Body):
            raise TypeError(f"replicant must be a replicant, not {replicant!r}")
        refuse_placing(options, "a FollowCamera")
        self._rig = _Rig(
            replicant.id,
            _checks.number(distance, "distance", 0.3, 1000),
            _checks.number(elevation, "elevation", -0.3, 1.55),
            None if bearing is None else _checks.number(bearing, "bearing", -math.tau, math.tau),
            _checks.number(lag, "lag", 0, 60),
        )
        super().__init__(replicant.world, size=size, **options)
        self.update()

    def render(
        self, simd: str | None = None, *, normals: bool = False, parts: bool = False
    ) -> Frame:
        """Catch up with the replicant, and draw the world as `Camera.render` does."""
        self.update()
        return super().render(simd, normals=normals, parts=parts)

    def update(self) -> None:
        """Catch up with the replicant. Only a batch, which does not call `render`, needs this."""
        rig, world = self._rig, self._world
        replicant: Any = world.get(rig.replicant)
        state = replicant.observe()
        head = state["body_parts"][BodyPart.head]
        subject = np.array([*replicant.position[:2], head[2] - _AIM_BELOW_HEAD])
        seconds, rig.time = world.time - rig.time, world.time
        if not 0 <= seconds <= _JUMP or math.dist(subject, rig.glides["aim"].value) > _JUMP:
            rig.glides.clear()
        share = -math.expm1(-2 * max(seconds, 0) / rig.lag) if rig.lag > 0 else 1.0
        aim, path = rig.glide("aim", subject, share), self._path(subject, state["velocity"])
        preferred = replicant.heading + _OVER_THE_SHOULDER if rig.bearing is None else rig.bearing
        goal = self._best_bearing(path, preferred)
        bearing = rig.glide("bearing", goal, 1 - (1 - share) ** 0.5)
        distance = rig.glide("distance", self._wary_distance(path, bearing, goal), share)
        away = aim - subject + distance * framing.direction(bearing, rig.elevation)
        length = float(np.linalg.norm(away))
        clear = self._clear(subject, away / length, length)
        if clear < length - _CLEARANCE:  # it has had to jump in, but need not jump out
            rig.glides["distance"] = _Glide(clear, clear)
        position = subject + away * clear / length
        self._configure(dataclasses.replace(self._settings, position=position, look_at=aim))

    def _wary_distance(self, path: list[Floats], bearing: float, goal: float) -> float:
        """A wall that nears its line, or that it will swing past, draws it in early."""
        near, swing = _FAN[:9], np.linspace(0, goal - bearing, 6)
        beside = self._room(path, bearing + near) + _WARINESS * self._rig.distance * np.abs(near)
        return float(min(beside.min(), self._room(path, bearing + swing).min()))

    def _path(self, subject: Floats, velocity: Floats) -> list[Floats]:
        """Where the replicant is, and where it soon will be, so that a doorway is seen coming."""
        speed = math.hypot(velocity[0], velocity[1])
        if speed < _STILL:
            return [subject]
        way = np.array([velocity[0], velocity[1], 0.0]) / speed
        ahead = self._clear(subject, way, speed * _FORESIGHT) * way
        return [subject, subject + ahead / 2, subject + ahead]

    def _best_bearing(self, path: list[Floats], preferred: float) -> float:
        glide = self._rig.glides.get("bearing")
        present = preferred if glide is None else float(glide.value)
        bearings = present + np.append(_FAN, _turn(preferred - present))
        room, turns = np.sqrt(self._room(path, bearings) / self._rig.distance), bearings - present
        scores = room - 0.1 * np.abs(_turn(bearings - preferred)) - 0.07 * np.abs(turns)
        if glide is None:
            return float(bearings[scores.argmax()])
        # Swinging through a narrow place to reach a wide one is seldom worth it.
        is_on_the_way = (np.outer(turns, turns) >= 0) & (np.abs(turns) <= np.abs(turns)[:, None])
        scores += np.where(is_on_the_way, room, np.inf).min(axis=1)
        # A soft choice moves smoothly as the scores change.
        weights = np.exp((scores - scores.max()) / 0.02)
        return present + float(np.clip(weights @ turns / weights.sum(), -_MOST_SWING, _MOST_SWING))

    def _room(self, path: list[Floats], bearings: Floats) -> Floats:
        rig = self._rig
        ways = (framing.direction(bearing, rig.elevation) for bearing in bearings)
        return np.array([min(self._clear(at, way, rig.distance) for at in path) for way in ways])

    def _clear(self, start: Floats, way: Floats, most: float) -> float:
        """How far it can stand off. People and loose things are looked past, as is what is cut."""
        gone, top = 0.0, math.inf if self.cutaway is None else self.cutaway
        while gone < most:
            hit = self._world.raycast(
                start + gone * way, way, most + _CLEARANCE - gone, ignore=self._rig.replicant
            )
            if hit is None or hit.position[2] > top:
                break
            gone += hit.distance
            thing = self._world.get(hit.id)
            if isinstance(thing, Body) and (thing.motion != "dynamic" or thing.joint is not None):
                return max(gone - _CLEARANCE, min(gone / 2, _CLEARANCE), _CLOSEST)
            gone += 0.05
        return most

    def _copy_into(self, world: World) -> FollowCamera:
        """The copy goes on from where this one is, and this one from where that gets to."""
        camera = self._copy_as(FollowCamera, world)
        camera._rig = self._rig
        return camera
