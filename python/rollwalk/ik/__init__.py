"""Full-body inverse kinematics, usable without a world.

A bone's position is that of the joint where it starts, and its rotation is its rotation away from
the T-pose: facing +X, arms out, palms down.
"""

from rollwalk.ik.options import HandParent, Options
from rollwalk.ik.pose import Pose
from rollwalk.ik.skeleton import Skeleton
from rollwalk.ik.solver import solve
from rollwalk.ik.tracker import Seat, Tracker

__all__ = [
    "HandParent",
    "Options",
    "Pose",
    "Seat",
    "Skeleton",
    "Tracker",
    "solve",
]
