"""The IK benchmark's body in mink, a general differential solver: a ball joint for each bone."""

from collections.abc import Callable

import mink
import mujoco
import numpy as np

import rollwalk as rw

# It must keep this near to the targets, in metres, for its time to count.
MOST_MEAN_MISS = 0.02


def body_xml(skeleton: rw.ik.Skeleton, bone: int) -> str:
    parent, joints = skeleton.parents[bone], skeleton.joints
    x, y, z = joints[bone] - (joints[parent] if parent >= 0 else 0)
    joint = '<joint type="ball"/>' if parent >= 0 else "<freejoint/>"
    children = (child for child, above in enumerate(skeleton.parents) if above == bone)
    inner = "".join(body_xml(skeleton, child) for child in children)
    shape = '<geom size="0.01"/>'
    return f'<body name="{skeleton.bones[bone]}" pos="{x} {y} {z}">{joint}{shape}{inner}</body>'


def follower(skeleton: rw.ik.Skeleton, frames: list[dict[str, np.ndarray]]) -> Callable[[], None]:
    """Returns a function that follows the frames, with a single solver step for each."""
    xml = f"<mujoco><worldbody>{body_xml(skeleton, 0)}</worldbody></mujoco>"
    configuration = mink.Configuration(mujoco.MjModel.from_xml_string(xml))
    tasks = {name: mink.FrameTask(name, "body", 1.0, 1.0) for name in frames[0]}
    goals = [[mink.SE3(pose[[6, 3, 4, 5, 0, 1, 2]]) for pose in frame.values()] for frame in frames]

    def step(targets: list[mink.SE3]) -> None:
        for task, target in zip(tasks.values(), targets, strict=True):
            task.set_target(target)
        velocity = mink.solve_ik(configuration, list(tasks.values()), 1.0, "daqp", 1e-3, limits=[])
        configuration.integrate_inplace(velocity, 1.0)

    def follow() -> None:
        configuration.update(configuration.model.qpos0)
        for targets in goals:
            step(targets)

    follow()
    places = [configuration.data.body(name).xpos - pose[:3] for name, pose in frames[-1].items()]
    if (miss := np.linalg.norm(places, axis=1).mean()) > MOST_MEAN_MISS:
        raise SystemExit(f"mink ended {miss:.3f} m from its targets, so its time means nothing")
    return follow
