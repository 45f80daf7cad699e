"""The walker's gait, measured from the poses of its body parts."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rollwalk as rw
from scenery import Part, Status, add_ramp, add_stairs, add_step, add_wall, open_floor

FEET = [Part.left_foot, Part.right_foot]
SHOE_RADIUS = 0.04
# In the foot's frame, at the reference height: the axis of the shoe, and the toes' joint.
SHOE = [(along, 0, -0.04) for along in np.linspace(-0.03, 0.14, 5)]
TOES = [(0.13, 0, -0.055)]
HEIGHTS = [0.9, 1.75, 2.3]


class Film:
    """The poses of a walker's parts over some steps; `order` is called before each."""

    def __init__(self, walker, steps, height=1.75, order=None):
        self.scale, self.world = height / 1.75, walker.world
        frames = []
        for step in range(steps):
            if order:
                order(step)
            self.world.step()
            frames.append(walker.observe()["body_parts"])
        self.parts = np.array(frames, float)

    def on_feet(self, points):
        """(steps, feet, points, 3)"""
        feet = self.parts[:, FEET]
        turns = Rotation.from_quat(feet[..., 3:].reshape(-1, 4)).as_matrix()
        offsets = np.einsum("nij,pj->npi", turns, np.array(points) * self.scale)
        return feet[..., None, :3] + offsets.reshape(len(feet), 2, -1, 3)

    def clearance(self, boxes=None):
        """From each shoe to the nearest of some upright boxes: (steps, feet)."""
        shoe, nearest = self.on_feet(SHOE), np.inf
        for box in boxes or self.world.bodies:
            low, high = box.bounds
            beyond = np.abs(shoe - (low + high) / 2) - (high - low) / 2
            outside = np.linalg.norm(np.maximum(beyond, 0), axis=-1)
            nearest = np.minimum(nearest, outside + np.minimum(beyond.max(-1), 0))
        return nearest.min(-1) - SHOE_RADIUS * self.scale

    def down(self):
        return self.clearance() < 0.001

    def slide(self):
        """The mean speed of the toes over the ground, of feet that are on it."""
        moves = np.diff(self.on_feet(TOES)[:, :, 0, :2], axis=0)
        down = self.down()
        return np.linalg.norm(moves, axis=-1)[down[1:] & down[:-1]].mean() / self.world.dt

    def shoe_gap(self):
        left, right = self.on_feet(SHOE).swapaxes(0, 1)
        nearest = np.linalg.norm(left[:, :, None] - right[:, None], axis=-1).min()
        return nearest - 2 * SHOE_RADIUS * self.scale

    def landings(self):
        """The steps at which the left foot has just come down from a real lift."""
        lifted, found = False, []
        for step, height in enumerate(self.clearance()[:, 0]):
            if lifted and height < 0.001:
                found.append(step)
            lifted = height > 0.01 * self.scale or (lifted and height >= 0.001)
        return found


def steady_walk(speed, height=1.75, dt=0.01):
    """Stride, cadence, bob and wrist swing, in metres and steps a minute."""
    walker = rw.Replicant(open_floor(dt), height=height, max_speed=2.5)
    walker.drive(speed)
    walker.world.step(round(2 / dt))
    film = Film(walker, round(6 / dt), height)
    landings = film.landings()
    stride = np.diff(film.parts[landings, Part.left_foot, 0]).mean()
    swing = np.ptp(film.parts[:, Part.left_hand, 0] - film.parts[:, Part.hips, 0])
    return stride, 120 / (np.diff(landings).mean() * dt), np.ptp(film.parts[:, Part.hips, 2]), swing


@pytest.mark.parametrize(("height", "dt"), [(1.65, 0.01), (1.75, 0.01), (1.85, 0.01), (1.75, 0.03)])
def test_a_usual_walk_is_within_a_deviation_of_ten_cmu_subjects(height, dt):
    stride, cadence, bob, swing = steady_walk(1.1, height, dt)
    assert stride == approx(1.31, abs=0.18)
    assert cadence == approx(103, abs=8)
    assert bob == approx(0.025, abs=0.011)
    assert swing == approx(0.24, abs=0.14)


def test_steps_lengthen_and_quicken_with_speed_and_shorten_with_the_body():
    assert (np.diff([steady_walk(speed) for speed in (0.5, 0.9, 1.2)], axis=0) > 0).all()
    strides, cadences, _, _ = np.transpose([steady_walk(1.0, height) for height in HEIGHTS])
    assert (np.diff(strides) > 0.1).all()
    assert (np.diff(cadences) < -10).all()


@pytest.mark.parametrize("height", HEIGHTS)
@pytest.mark.parametrize(
    ("forward", "left", "turn"),
    [(1.1, 0, 0), (2.5, 0, 0), (-1, 0, 0), (0, 0.5, 0), (0, -1.5, 0), (0, 0, 2), (1, 0.3, -2)],
)
def test_it_starts_goes_and_stops_by_stepping(height, forward, left, turn):
    walker = rw.Replicant(open_floor(), height=height, max_speed=2.5)
    standing = Film(walker, 1).parts[0]

    def order(step):
        walker.drive(*((forward, turn) if step < 200 else (0, 0)), left=left * (step < 200))

    film = Film(walker, 460, height, order)
    assert len(film.landings()) >= 2
    assert film.slide() < 0.025
    assert film.clearance().min() > -0.004 * film.scale
    assert film.shoe_gap() > 0
    assert film.parts[-1] == approx(film.parts[-20], abs=1e-5)
    at_rest = Rotation.from_quat(walker.rotation).apply(standing[:, :3]) + walker.position
    assert film.parts[-1, FEET, :3] == approx(at_rest[FEET], abs=0.04 * film.scale)
    assert film.parts[-1, Part.hips, :3] == approx(at_rest[Part.hips], abs=0.01)


def test_a_walk_keeps_a_foot_on_the_ground_and_a_run_does_not():
    for speed, flies in [(1.1, False), (2.5, True)]:
        walker = rw.Replicant(open_floor(), max_speed=2.5)
        walker.drive(speed)
        assert (not Film(walker, 300).down().any(axis=1).all()) == flies


@pytest.mark.parametrize("interval", [1, 10, 60])
def test_sudden_changes_of_course_neither_slide_nor_cross_the_feet(interval):
    random = np.random.default_rng(interval)
    walker = rw.Replicant(open_floor())

    def order(step):
        if step % interval == 0:
            forward, turn, left = random.uniform(-1, 1, 3) * (1.5, 3, 0.7)
            walker.drive(forward, turn, left=left)

    film = Film(walker, 2000, order=order)
    assert film.slide() < 0.025
    assert film.shoe_gap() > -0.01


@pytest.mark.parametrize("height", HEIGHTS)
@pytest.mark.parametrize("heading", [0, 0.5, math.pi, -math.pi / 2])
def test_feet_rest_on_stairs_and_clear_their_risers(height, heading):
    world = open_floor()
    add_stairs(world, 1, 6)
    walker = rw.Replicant(world, (0, -1, 0), heading, height=height)
    forward, left = (0, 0.5) if heading < 0 else (math.copysign(0.9, math.cos(heading)), 0)
    for way, level in [(1, 6 * 0.18), (-1, 0)]:
        walker.drive(way * forward, left=way * left)
        film = Film(walker, 650 if left else 420, height)
        assert walker.position[2] == approx(level, abs=1e-3)
        assert film.clearance().min() > -0.01
        assert film.down().any(axis=1).mean() > 0.7
        assert film.slide() < 0.05


@pytest.mark.parametrize("heading", [0, 1, math.pi / 2, math.pi])
def test_standing_feet_lie_flat_on_a_ramp(heading):
    world = open_floor()
    add_ramp(world, 1, 4, 0.25)
    walker = rw.Replicant(world, (3, 0, 0.5), heading)
    walker.move_by(0.8).wait()
    shoes = Film(walker, 150).on_feet(SHOE)[-1]
    above = (shoes[..., 2] - 0.25 * (shoes[..., 0] - 1)) / math.hypot(1, 0.25)
    assert above == approx(SHOE_RADIUS, abs=0.002)


@pytest.mark.parametrize("gradient", [1 / 12, 0.5])
def test_walking_feet_meet_a_ramp_and_do_not_enter_it(gradient):
    world = open_floor()
    add_ramp(world, 1, 3, gradient)
    walker = rw.Replicant(world)
    for speed in (1, -1):
        walker.drive(speed)
        shoes = Film(walker, 500).on_feet(SHOE)
        above = (shoes[..., 2] - gradient * np.clip(shoes[..., 0] - 1, 0, 3)).min(-1)
        assert above.min() > SHOE_RADIUS - 0.01
        assert np.mean(above.min(-1) < SHOE_RADIUS * math.hypot(1, gradient) + 0.002) > 0.85


@pytest.mark.parametrize("height", HEIGHTS)
@pytest.mark.parametrize("heading", [0, 0.7, 1.4, math.pi])
def test_feet_keep_out_of_a_wall_that_it_walks_into_along_and_turns_beside(height, heading):
    world = open_floor()
    wall = add_wall(world, 1.0, 0.01)
    walker = rw.Replicant(world, (0.4, -4, 0), heading, height=height)
    forward = math.copysign(1.5, math.cos(heading))
    orders = [(forward, 0), (0, 3), (0, -1), (0.5, 1)]
    film = Film(walker, 1000, height, lambda step: walker.drive(*orders[step // 250]))
    assert film.parts[:, Part.hips, 0].max() > 1 - 0.26 * film.scale
    assert film.clearance([wall]).min() > 0


def test_it_turns_beside_a_wall_with_every_rule_on():
    world = open_floor()
    add_wall(world, 0.26)
    walker = rw.Replicant(world)
    for angle in (3, 3, -2, -3):
        action = walker.turn_by(angle)
        assert action.wait() == Status.success, action.reason


def test_a_teleport_or_a_long_displacement_brings_the_feet_along():
    walker = rw.Replicant(open_floor())
    standing = Film(walker, 1).parts[0, FEET, :3]

    def displace():
        walker.control["displacement"] = (2, 1, 1.5)

    for jump in (lambda: walker.teleport((5, 5, 0), 2), displace):
        walker.drive(1)
        walker.world.step(77)
        walker.drive(0)
        jump()
        feet = Film(walker, 1).parts[0, FEET, :3]
        turn = Rotation.from_quat(walker.rotation)
        assert feet == approx(turn.apply(standing) + walker.position, abs=1e-3)


def test_small_displacements_are_walked():
    walker = rw.Replicant(open_floor())

    def order(step):  # a headset's 90 frames a second, among 100 steps
        walker.control["displacement"] = (0.01 * (step % 10 != 0), 0, 0)

    film = Film(walker, 400, order=order)
    assert len(film.landings()) == 3
    assert film.slide() < 0.025


def test_standing_feet_follow_ground_that_moves_or_goes():
    world = open_floor()
    lift = world.add_box((2, 2, 0.1), (0, 0, 0.05), motion="kinematic")
    walker = rw.Replicant(world, (0, 0, 0.1))
    lift.velocity = (0, 0, 0.3)
    assert np.abs(Film(walker, 100).clearance()[-1]).max() < 0.005

    world = open_floor()
    step = add_step(world, 0.04, 0.1)
    walker = rw.Replicant(world, heading=-math.pi / 2)
    assert Film(walker, 50).parts[-1, FEET, 2] == approx([0.18, 0.08], abs=1e-3)
    world.remove(step)
    assert Film(walker, 50).parts[-1, FEET, 2] == approx([0.08, 0.08], abs=1e-3)


def test_a_crouch_leaves_the_feet_flat_where_they_were():
    walker = rw.Replicant(open_floor())
    standing = Film(walker, 1).parts[0]
    walker.set_targets(head=(0.2, 0, 1.0))
    crouching = Film(walker, 100).parts[-1]
    assert crouching[Part.hips, 2] < 0.7
    assert crouching[FEET] == approx(standing[FEET], abs=1e-3)
