"""What a pilot has besides clicks: buttons, keys, and a handle on each hand."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import viser

from rollwalk import rotations
from rollwalk._types import Floats
from rollwalk.enums import Arm, BodyPart, Limb
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.messages import Opening, Order
from rollwalk.viewer.page.panel import Post, on_choice, posting
from rollwalk.viewer.page.scenery import ROOT

_NUDGE, _TURN = 0.25, math.pi / 12
_UNTURNED = (1.0, 0.0, 0.0, 0.0)  # viser's quaternions have w first

# The shares of full speed, forward and to the left, that each key gives while it is held.
_HELD = {"I": (1, 0), "K": (-1, 0), "J": (0, 1), "L": (0, -1)}

# Each button's label and order, and the name and key of its command. W, A, S and D move the camera.
_DRIVE: dict[str, tuple[Order, str, Any]] = {
    "↶": (Order("turn", (_TURN,)), "Turn left", "J"),
    "↑": (Order("move", (_NUDGE,)), "Move forward", "I"),
    "↓": (Order("move", (-_NUDGE,)), "Move back", "K"),
    "↷": (Order("turn", (-_TURN,)), "Turn right", "L"),
    "Stop": (Order("stop"), "Stop moving", "X"),
}
_GRIP: dict[str, tuple[Order, str, Any]] = {
    "Left": (Order("grip", (Arm.left,)), "Grasp or let go with the left hand", "U"),
    "Right": (Order("grip", (Arm.right,)), "Grasp or let go with the right hand", "O"),
    "Rest": (Order("rest"), "Rest the arms", "R"),
}


class Controls:
    """The handles are children of a frame that rides on the replicant, as targets are.

    Attributes:
        keys: For `run_script`.
    """

    def __init__(self, server: viser.ViserServer, post: Post, opening: Opening) -> None:
        gui = server.gui
        for title, row in (("Drive", _DRIVE), ("Grasp", _GRIP)):
            hint = " · ".join(f"{key}: {name.lower()}" for _, name, key in row.values())
            group = gui.add_button_group(title, list(row), hint=hint)
            on_choice(group, post, {label: entry[0] for label, entry in row.items()})
            for order, name, key in row.values():
                command = gui.add_command(name, hotkey=None if key in _HELD else key)
                command.on_trigger(posting(post, order.verb, *order.arguments))
        self._post, self._held = post, gui.add_text("Held keys", "", visible=False)
        self._held.on_update(self._steer)
        self.keys = {"letters": list(_HELD), "uuid": self._held._impl.uuid}
        self._dragged = gui.add_dropdown(
            "Drag hands", ["neither", "left", "right", "both"], initial_value="right"
        )
        is_task = opening.role == "player"  # whose every episode is recorded from its start
        verbs = ["Record"] * (not is_task) + ["Keep"] * opening.records + ["Discard"]
        if opening.records or is_task:
            orders = {verb: Order(verb.lower()) for verb in verbs}
            on_choice(gui.add_button_group("Episode", verbs), post, orders)
        gui.add_button("Reset the scene", color="gray").on_click(posting(post, "reset"))
        self._base = server.scene.add_frame(f"{ROOT}/pilot", show_axes=False)
        self._handles = [_Handle(server.scene, arm, post) for arm in Arm]

    def show(self, replicant: BaseReplicant | None) -> None:
        """Call it each frame."""
        self._base.visible = replicant is not None
        if replicant is not None:
            self._base.position = replicant.position
            self._base.wxyz = np.roll(replicant.rotation, 1)
            for arm, handle in zip(Arm, self._handles, strict=True):
                is_wanted = self._dragged.value in (arm.name, "both")
                handle.show(replicant, is_wanted and arm in replicant.ability.arms)

    async def _steer(self, _: Any) -> None:
        held = [shares for key, shares in _HELD.items() if key in self._held.value]
        self._post(Order("steer", tuple(map(sum, zip((0, 0), *held, strict=True)))))


class _Handle:
    """It sits on a wrist with the replicant's axes, so turning it turns the hand from as it is."""

    def __init__(self, scene: viser.SceneApi, arm: Arm, post: Post) -> None:
        self._arm, self._post = arm, post
        self._node = scene.add_transform_controls(
            f"{ROOT}/pilot/{arm.name}", scale=0.3, line_width=3.0, depth_test=False
        )
        self._node.on_update(self._drag)
        self._wrist = np.array([0.0, 0.0, 0.0, 1.0])  # its rotation as the drag began
        self._is_dragged = self._is_turned = False

    def show(self, replicant: BaseReplicant, is_visible: bool) -> None:
        self._node.visible = is_visible
        if self._is_dragged:
            return
        inverse = replicant.rotation * (-1, -1, -1, 1)
        wrist = replicant.dynamic.body_parts[BodyPart[f"{self._arm.name}_hand"]]
        self._wrist = rotations.multiply(inverse, wrist[3:])
        self._is_turned = self._is_turned and _has_rotation(replicant, self._arm)
        self._node.position = rotations.rotate(inverse, wrist[:3] - replicant.position)
        self._node.wxyz = _UNTURNED

    async def _drag(self, event: viser.TransformControlsEvent) -> None:
        self._is_dragged = event.phase != "end"
        if event.phase == "update":
            self._post(Order("reach", (self._arm, self._target())))

    def _target(self) -> Floats:
        """Until it has been turned, the hand lies as the body likes."""
        turn, position = np.roll(self._node.wxyz, -1), np.array(self._node.position, np.float64)
        self._is_turned = self._is_turned or abs(turn[3]) < 1 - 1e-6
        if not self._is_turned:
            return position
        return np.concatenate([position, rotations.multiply(turn, self._wrist)])


def _has_rotation(replicant: BaseReplicant, arm: Arm) -> bool:
    limb, control = Limb[f"{arm.name}_hand"], replicant.control
    return bool(control["limb_modes"][limb] and control["limb_targets"][limb][3:].any())
