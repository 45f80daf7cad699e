"""Full-body inverse kinematics, usable without a world.

A bone's position is that of the joint where it starts, and its rotation is its rotation away from
the T-pose: facing +X, arms out, palms down.
"""

from rollwalk.ik.hand import HandPose, curl_fingers, finger_limits, hand_shape, retarget_hand
from rollwalk.ik.options import HandParent, Options
from rollwalk.ik.pose import Pose
from rollwalk.ik.skeleton import HAND_JOINTS, Skeleton
from rollwalk.ik.solver import solve
from rollwalk.ik.tracker import Seat, Tracker

__all__ = [
    "HAND_JOINTS",
    "HandParent",
    "HandPose",
    "Options",
    "Pose",
    "Seat",
    "Skeleton",
    "Tracker",
    "curl_fingers",
    "finger_limits",
    "hand_shape",
    "retarget_hand",
    "solve",
]
