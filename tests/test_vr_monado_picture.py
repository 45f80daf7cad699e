"""What Monado's compositor shows, against geometry and the CPU cameras."""

import math

import numpy as np
import pytest
from PIL import Image

import rollwalk as rw
from monado import Player, in_sandbox, until
from operators import SEATED_EYES, pose
from tools.monado_remote import Remote, screenshot

PANEL = (20, 22, 28)


def cpu_views(replicant, eyes, height):
    """For each eye of a `HeadsetFrame` with no roll, what a camera in its place sees."""
    view = rw.teleop.Operator.of(replicant).view
    for *position, x, y, z, w, left, right, up, down in eyes:
        assert left == -right and down == -up  # as a camera's must be
        place = view.rig[:3] + view.scale * rw.rotations.rotate(view.rig[3:], position)
        ahead = rw.rotations.rotate(rw.rotations.multiply(view.rig[3:], (x, y, z, w)), (1, 0, 0))
        size = (round(height * math.tan(right) / math.tan(up)), height)
        yield rw.Camera(replicant.world, place, place + ahead, size, 2 * up, near=0.12).render()


def cpu_images(replicant, eyes, size=(480, 540)):
    """Smoothed, and squeezed to the screen's pixels, which are not square."""
    views = cpu_views(replicant, eyes, 2 * size[1])
    return [np.asarray(Image.fromarray(view.rgb).resize(size, Image.BOX)) for view in views]


def eyes_on_screen():
    return np.split(screenshot().astype(int), 2, axis=1)


def red_in(image):
    return (image[..., 0] > 100) & (image[..., 1:] < 30).all(axis=-1)


def is_panel(image):
    return (np.abs(image - PANEL) < 40).all(axis=-1)


def is_only_the_panel(image):
    return image[270:].max() == 0 and image[:270].max() > 200


@in_sandbox(resolution=50)
def test_both_eyes_are_upright_with_the_right_parallax_and_agree_with_the_cpu_camera():
    world = rw.scenes.room(5.0, 4.0)
    # The compositor blurs fine patterns, so this hides the planks. test_vulkan.py has textures.
    world.add_box((5.0, 4.0, 0.1), (0, 0, -0.049), motion="static", color=(0.7, 0.6, 0.5))
    chair = rw.WheelchairReplicant(world, (-0.5, 0.3, 0), 0.0, solid=True)
    offset = np.array([0.7, 0.25, -0.2])  # from between the eyes: ahead, to the left and below
    ball = chair.position + SEATED_EYES + offset
    world.add_sphere(0.03, ball, motion="static", color=(1, 0, 0))
    world.add_box((0.5, 0.8, 0.7), (1.5, -0.6, 0.35), motion="static", color=(0.1, 0.3, 0.8))
    world.add_cylinder(0.2, 1.2, (1.6, 0.7, 0.6), motion="static", color=(0.2, 0.7, 0.3))
    player = Player(remote := Remote(SEATED_EYES))

    def disagreement(rows):
        """For each eye, the share of pixels that are not the camera's."""
        shown = eyes_on_screen()
        views = cpu_images(chair, player.status.frame.eyes)
        return [
            (np.abs(image - view)[rows].max(axis=-1) > 4).mean()
            for image, view in zip(shown, views, strict=True)
        ]

    def check_the_ball(shown):
        (height, width, _), eyes = shown[0].shape, player.status.frame.eyes
        focal = width / 2 / math.tan(eyes[0, 8])
        centres = np.array([np.argwhere(red_in(image)).mean(axis=0) + 0.5 for image in shown])
        depth, left, up = offset
        row = height / 2 * (1 - up / depth / math.tan(eyes[0, 9]))
        assert centres[:, 0] == pytest.approx(row, abs=1)
        assert centres[:, 1].mean() == pytest.approx(width / 2 - focal * left / depth, abs=1)
        # What is near lies further to the right for the left eye.
        parallax = focal * math.dist(eyes[0, :3], eyes[1, :3]) / depth
        print(f"parallax: {centres[0, 1] - centres[1, 1]:.2f} pixels, for {parallax:.2f}")
        assert parallax > 20 and centres[0, 1] - centres[1, 1] == pytest.approx(parallax, abs=0.5)

    def script():
        below_the_panel = slice(270, None)
        yield from until(lambda: all(red_in(image).any() for image in eyes_on_screen()))
        shown = eyes_on_screen()
        check_the_ball(shown)
        for image in shown:
            assert is_panel(image[:270]).sum() > 3000
        shares = disagreement(below_the_panel)
        print("disagreement ahead:", shares)
        assert max(shares) < 0.02  # edges, which the two smooth differently

        # Looking down, a person sees their own hands and chair, and not the inside of their head.
        remote.head = pose((0.2, 0, 1.26), 0.2, -0.9)
        remote.left.pose, remote.right.pose = (0.55, 0.2, 0.9), (0.55, -0.12, 0.9)
        yield from until(lambda: player.tracked.head[2] < 1.27)
        yield from until(lambda: max(disagreement(slice(60, None))) < 0.04)
        print("disagreement looking down:", disagreement(slice(60, None)))
        view, _ = cpu_views(chair, player.status.frame.eyes, 54)
        assert (view.segmentation == chair.id).mean() > 0.15

        # A head in the wall sees nothing but the panel.
        remote.head = (3.02, 0, 1.28)
        yield from until(lambda: all(map(is_only_the_panel, eyes_on_screen())))

    player.play(chair, script(), instruction="Look at the red ball")
