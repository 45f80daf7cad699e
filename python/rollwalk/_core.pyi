from collections.abc import Sequence
from typing import Any, Final, final

import numpy as np
from numpy.typing import NDArray

from rollwalk._types import Floats, ShapeFields, Vector
from rollwalk.enums import BodyPart

CONTROL: Final[np.dtype[np.void]]
SIMD_PATHS: Final[tuple[str, ...]]

class Error(Exception): ...
class RemovedError(Error, ValueError): ...

def encode_png(image: NDArray[np.uint8], /) -> bytes: ...
def vector(value: Vector, name: str, /) -> Floats: ...

# Clips. One is made from its block of bytes, and held in a capsule.
def clip_create(block: bytes, /) -> object: ...
def clip_sample(clip: object, skeleton: object, phases: Floats, /) -> tuple[Floats, Floats]: ...

# Skeletons and the stateless solver. Joints are (22, 3), and batches have one leading axis.
def ik_bones() -> list[tuple[str, int]]: ...
def ik_default_joints(height: float, /) -> Floats: ...
def ik_check_skeleton(skeleton: object, /) -> None: ...
def ik_place_joints(skeleton: object, hips: Floats, turns: Floats, /) -> tuple[Floats, Floats]: ...
def ik_pack_options(
    numbers: dict[str, float],
    contortionist: bool,
    preserve_curvature: bool,
    spine_iterations: int,
    elbow_model: int,
    left_hand_parent: tuple[float, int, Vector] | None,
    right_hand_parent: tuple[float, int, Vector] | None,
    left_straddle: bool,
    right_straddle: bool,
    ground_origin: Vector,
    /,
) -> bytes: ...
def ik_solve(
    skeleton: object,
    scale: float,
    options: bytes,
    count: int,
    tracks: tuple[tuple[int, Floats, Floats | None], ...],
    ground: object,
    start: tuple[int, Floats, Floats] | None,
    /,
) -> tuple[Floats, Floats]: ...

# The tracker. A seat is the poses of the hips and both ankles, and `times` is (frames, 1).
# It gives the new state, how far the body is sitting, and the poses.
def ik_track(
    skeleton: object,
    state: bytes,
    heads: Floats,
    lefts: Floats | None,
    rights: Floats | None,
    times: Floats,
    floor: float,
    seat: tuple[Vector, ...] | None,
    fit: bytes | None = None,
    /,
) -> tuple[bytes, float, tuple[Floats, Floats]]: ...
def ik_tracker_fit() -> dict[str, float]: ...

@final
class World:
    def __new__(cls, dt: float, /) -> World: ...
    def step(self, count: int, /) -> None: ...
    def wait(self, replicant: int, serial: int, /) -> None: ...
    def step_count(self) -> int: ...

    # Edits. Each returns the id that it added or changed.
    def add_body(
        self,
        pieces: tuple[tuple[ShapeFields, Vector, int], ...],
        position: Vector,
        rotation: Vector,
        motion: int,
        asleep: bool,
        name: str,
        category: str,
        numbers: dict[str, float],
        /,
    ) -> int: ...
    def add_replicant(
        self,
        has_wheels: bool,
        solid: bool,
        position: Vector,
        color: Vector,
        name: str,
        numbers: dict[str, float],
        /,
    ) -> int: ...
    def remove(self, id: int, /) -> int: ...
    def set_property(self, body: int, name: str, value: Vector, /) -> int: ...
    def push(self, id: int, force: Vector, torque: Vector, point: Vector | None, /) -> int: ...
    def teleport(self, replicant: int, position: Vector, heading: float, /) -> int: ...

    # Readings. A motion is a pose, a linear velocity and an angular velocity: 13 numbers.
    def describe(self, id: int, /) -> dict[str, Any]: ...
    def motion(self, id: int, first: int, count: int, /) -> Floats: ...
    def bounds(self, id: int, /) -> Floats: ...
    def raycast(
        self, origin: Vector, direction: Vector, max_distance: float, ignored: int, /
    ) -> tuple[int, float, Floats, Floats, int] | None: ...
    def overlap(self, shape: ShapeFields, /) -> list[int]: ...
    def observe(self, replicant: int, /) -> dict[str, NDArray[Any]]: ...
    def touches(
        self, replicant: int, parts: tuple[BodyPart, ...], /
    ) -> dict[BodyPart, list[int]]: ...

    # Direct control.
    def control(self, replicant: int, /) -> NDArray[np.void]: ...
    def last_control(self, replicant: int, /) -> NDArray[np.void]: ...
    def set_control(self, replicant: int, record: bytes, /) -> None: ...
    def drive(self, replicant: int, forward: float, left: float, turn: float, /) -> None: ...
    def set_wheel_torques(
        self, replicant: int, left: float, right: float, brake: float, /
    ) -> None: ...
    def set_targets(
        self,
        replicant: int,
        head: Vector | str | None,
        left_hand: Vector | str | None,
        right_hand: Vector | str | None,
        /,
    ) -> None: ...
    def set_grip(self, replicant: int, side: int, closed: bool, /) -> None: ...

    # Actions.
    def set_rules(
        self,
        replicant: int,
        objects: bool,
        avoid: bool,
        held: bool,
        previous_was_same: bool,
        excluded: Sequence[int],
        /,
    ) -> None: ...
    def start_action(
        self,
        replicant: int,
        kind: int,
        has_id: bool,
        target: int,
        position: Vector,
        bounds_point: int,
        relative: bool,
        side: int,
        reset_arms: bool,
        max_steps: int,
        numbers: dict[str, float],
        /,
    ) -> int: ...
    def outcome(self, replicant: int, serial: int, /) -> tuple[int, str]: ...

    # A camera is (parent, part, position, rotation, width, height, fov, near, far, cutaway).
    def check_camera(self, camera: tuple[object, ...], /) -> None: ...
    def render(
        self, camera: tuple[object, ...], simd: int, /
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.int32], Floats]: ...
