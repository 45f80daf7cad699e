"""The page's scene: the world, its lights, and where it is looked at from."""

from __future__ import annotations

import numpy as np
import viser

from rollwalk import rotations
from rollwalk._types import Floats, Vector
from rollwalk.camera import Camera
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.page.drawing import Drawing
from rollwalk.viewer.page.nodes import Nodes, Theatre
from rollwalk.viewer.page.script import SHADOWS, SUN
from rollwalk.world import World

ROOT = "/world"

# Where a browser's camera starts, from a replicant that faces +X, and what it looks at.
_BEHIND = np.array([-2.4, -2.6, 3.7])
_AHEAD = np.array([0.7, 0.0, 0.4])
_FOV = 0.8

# To one side of that, or every shadow would be hidden behind what casts it.
_SUN = (-0.55, 0.2, 1.0)


class Scenery:
    """To follow a replicant, the world slides under the cameras.

    Moving each camera instead would fight with the hand that is turning it, and lag the poses.
    """

    def __init__(self, server: viser.ViserServer) -> None:
        self._server = server
        scene = server.scene
        scene.configure_environment_map(None)
        scene.configure_default_lights(False)
        scene.add_light_hemisphere(
            "/sky", ground_color=(218, 212, 204), intensity=1.95, position=(0, 0, 1)
        )
        # page.js casts its shadows, for as long as there is a node that asks for them.
        self._sun = scene.add_light_directional(
            SUN, color=(255, 250, 240), intensity=1.4, position=_SUN, cast_shadow=False
        )
        self._shadows: viser.FrameHandle | None = None
        self._root = scene.add_frame(ROOT, show_axes=False)
        self._drawing, self._nodes = Drawing(), Nodes(scene, f"{ROOT}/things")
        self._theatre = Theatre(scene, f"{ROOT}/puppets")
        self._anchor: Floats | None = None  # where the followed one is kept

    def forget(self) -> None:
        """Before another world, whose bodies would otherwise all seem to have moved."""
        self._drawing = Drawing()

    def show(self, world: World, cutaway: float, shadows: bool) -> None:
        """Cut off at that height."""
        if shadows and self._shadows is None:
            self._shadows = self._server.scene.add_frame(SHADOWS, show_axes=False)
        elif not shadows and self._shadows is not None:
            self._shadows.remove()
            self._shadows = None
        self._nodes.show(self._drawing.batches(world, cutaway))
        self._theatre.show(self._drawing.puppets)

    def aim(self, replicant: BaseReplicant | None) -> None:
        """Sets where cameras start: behind the replicant, or else back from all that is drawn."""
        if replicant is not None:
            turn = rotations.to_matrix(rotations.from_heading(replicant.heading))
            eye, target = replicant.position + turn @ _BEHIND, replicant.position + turn @ _AHEAD
            self._sun.position = turn @ _SUN
        else:
            items = self._drawing.items
            target = np.median(items["position"], axis=0) if len(items) else np.zeros(3)
            spread = np.linalg.norm(items["position"] - target, axis=1).max(initial=2.0)
            eye = target + 0.5 * spread * _BEHIND
        camera = self._server.initial_camera
        camera.position, camera.look_at, camera.fov = eye, target, _FOV

    def follow(self, replicant: BaseReplicant | None) -> None:
        """Keeps it where it is on the screen. Another one takes the place of the last."""
        if replicant is not None and self._anchor is not None:
            self._root.position = self._anchor - replicant.position * (1, 1, 0)
        elif replicant is not None:
            self._anchor = self._root.position + replicant.position * (1, 1, 0)
        else:
            self._anchor = None

    def pick(
        self, world: World, cutaway: float, origin: Vector, direction: Vector
    ) -> tuple[int, Floats] | None:
        """The id and the point that are drawn along a browser's ray, which cut walls let by."""
        start, along = np.array(origin) - self._root.position, np.array(direction)
        frame = Camera(world, start, start + along, (1, 1), 0.05, cutaway=cutaway).render()
        id = int(frame.segmentation[0, 0])
        return (id, frame.points()[0, 0].astype(np.float64)) if id else None
