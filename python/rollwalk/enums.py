"""Named integers. Their values are the core's, and index its arrays."""

import enum


class _Named(enum.IntEnum):
    def __str__(self) -> str:
        return self.name

    def __format__(self, specification: str) -> str:
        return format(self.name, specification)


class Arm(_Named):
    """An arm and its hand. "left" and "right" are accepted in its place."""

    left = 0
    right = 1


class BodyPart(_Named):
    """A part that feels contacts. The last four are the wheelchair's."""

    head = 0
    chest = 1
    abdomen = 2
    hips = 3
    left_shoulder = 4
    left_upper_arm = 5
    left_lower_arm = 6
    left_hand = 7
    left_upper_leg = 8
    left_lower_leg = 9
    left_foot = 10
    right_shoulder = 11
    right_upper_arm = 12
    right_lower_arm = 13
    right_hand = 14
    right_upper_leg = 15
    right_lower_leg = 16
    right_foot = 17
    frame = 18
    footrest = 19
    left_wheel = 20
    right_wheel = 21


class ActionStatus(_Named):
    """How an action stands. All but the last two have ThreeDWorld's names and values."""

    ongoing = 0
    failure = 1
    success = 2
    failed_to_move = 3
    failed_to_turn = 4
    cannot_reach = 5
    failed_to_reach = 6
    not_holding = 7
    collision = 8
    detected_obstacle = 9
    already_holding = 10
    still_dropping = 11
    cannot_grasp = 12
    cancelled = 13
    no_path = 14


class IkPlanType(_Named):
    """What a reach does first. The names are accepted in their place."""

    vertical_horizontal = 1
    reset = 2


class LimbMode(_Named):
    """A value of the control record's `limb_modes`."""

    rest = 0
    target = 1
    clip = 2
    orient = 3


class Limb(_Named):
    """A row of the control record's `limb_modes` and `limb_targets`."""

    head = 0
    left_hand = 1
    right_hand = 2
    hips = 3
    chest = 4
    left_elbow = 5
    right_elbow = 6
    left_knee = 7
    right_knee = 8
    left_foot = 9
    right_foot = 10
