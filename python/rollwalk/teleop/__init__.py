"""From a person's tracked head and hands to a moving rig or replicant. No headset is needed."""

from rollwalk.teleop.arm_swing import ArmSwing
from rollwalk.teleop.operator import Calibration, Operator, View
from rollwalk.teleop.session import Session
from rollwalk.teleop.tracked import BUTTONS, TRACKED, Hand, Tracked

__all__ = [
    "BUTTONS",
    "TRACKED",
    "ArmSwing",
    "Calibration",
    "Hand",
    "Operator",
    "Session",
    "Tracked",
    "View",
]
