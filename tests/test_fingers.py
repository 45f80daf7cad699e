"""A replicant's fingers: what they follow, what they leave alone, and that cameras see them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rollwalk as rw
from rollwalk.actions.fingers import Fingers
from scenery import add_table, both_bodies, open_floor, succeed
from tools.score_hands import TIPS, gaps

FIST, ZEROS = rw.ik.hand_shape("fist"), np.zeros((5, 4))


def expected(replicant, arm, angles):
    skeleton = rw.ik.Skeleton.default(replicant.height)
    wrist = replicant.dynamic.body_parts[rw.BodyPart[f"{arm}_hand"]]
    return rw.ik.HandPose.from_angles(skeleton, arm, angles, wrist).joints


def assert_posed(replicant, arm, angles):
    joints = Fingers.hand_joints(replicant, arm)
    assert_allclose(joints, expected(replicant, arm, angles), atol=1e-5)


def with_a_mug(kind):
    replicant = kind(open_floor())
    add_table(replicant.world, 0.45)
    mug = replicant.world.add_cylinder(0.04, 0.1, (0.58, -0.15, 0.81), mass=0.3)
    replicant.world.step(30)
    succeed(lambda: replicant.pick_up(mug, "right"))
    return replicant, mug


@both_bodies
@pytest.mark.parametrize("height", [1.2, 1.9])
def test_fingers_rest_until_a_step_obeys_them_and_then_stay(kind, height):
    replicant = kind(open_floor(), (1, 2, 0), 0.7, height=height)
    Fingers.set_fingers(replicant, "left", "fist")
    assert_posed(replicant, "left", ZEROS)
    replicant.world.step()
    assert_allclose(replicant.last_control["fingers"], [FIST, ZEROS])
    assert_posed(replicant, "left", FIST)
    assert_posed(replicant, "right", ZEROS)
    replicant.set_grip("left", True)
    succeed(lambda: replicant.move_by(0.3))
    assert_posed(replicant, "left", FIST)


def test_setting_fingers_cancels_no_action():
    walker = rw.Replicant(open_floor())
    action = walker.reach_for((0.4, -0.2, 1.2), "right")
    walker.world.step(3)
    Fingers.set_fingers(walker, "both", FIST)
    assert action.wait() == rw.ActionStatus.success
    assert_posed(walker, "left", FIST)
    assert_posed(walker, "right", FIST)


def test_a_records_angles_are_clamped_to_the_limits():
    walker = rw.Replicant(open_floor())
    record = np.zeros((), rw.CONTROL)
    record["fingers"][:] = np.reshape([-3e38, 3e38], (2, 1, 1))
    walker.control = record
    walker.world.step()
    least, most = rw.ik.finger_limits(rw.ik.Skeleton.default(), "left")
    assert_posed(walker, "left", least)
    assert_posed(walker, "right", most)


@both_bodies
def test_resting_fingers_close_round_a_mug_and_open_when_it_is_gone(kind):
    replicant, mug = with_a_mug(kind)
    tips = Fingers.hand_joints(replicant, "right")[TIPS, :3] - mug.position
    assert_allclose(np.linalg.norm(tips[:, :2], axis=1), 0.04, atol=0.02)
    assert tips[0, :2] @ tips[2, :2] < 0  # the thumb is across it from the fingers
    assert_posed(replicant, "left", ZEROS)

    pointing = np.vstack([ZEROS[:1], rw.ik.hand_shape("point")[1:2], ZEROS[2:]])
    Fingers.set_fingers(replicant, "right", pointing)
    replicant.world.step()
    assert_posed(replicant, "right", np.where(pointing, pointing, rw.ik.hand_shape("hold")))
    replicant.set_grip("right", False)
    replicant.world.step()
    assert_posed(replicant, "right", pointing)


def test_fingers_change_nothing_in_the_simulation():
    runs = []
    for shape in ("rest", "flat"):
        replicant, mug = with_a_mug(rw.Replicant)
        Fingers.set_fingers(replicant, "both", shape)
        replicant.drive(0.3, 0.2)
        replicant.world.step(100)
        runs.append(np.append(replicant.observe()["body_parts"], mug.position))
    assert_array_equal(*runs)


@pytest.mark.parametrize("height", [1.4, 2.1])
def test_a_tracked_hand_drives_a_replicants_wrist_and_pinch(height):
    walker = rw.Replicant(open_floor(), height=height)
    wrist = (0.2 * height, -0.1, 0.7 * height, *rw.rotations.from_heading(1.4))
    pinch = 0.9 * rw.ik.hand_shape("pinch")
    tracked = rw.ik.HandPose.from_angles(rw.ik.Skeleton.default(), "right", pinch, wrist)
    hand = rw.ik.retarget_hand(rw.ik.Skeleton.default(height), "right", tracked.joints)
    walker.set_targets(right_hand=hand.wrist)
    Fingers.set_fingers(walker, "right", hand.angles)
    walker.world.step(60)
    joints = Fingers.hand_joints(walker, "right")[:, :3]
    assert_allclose(joints, hand.positions, atol=2e-3)
    assert gaps(joints)[0] == pytest.approx(gaps(tracked.positions)[0], abs=1e-3)


def is_seen_at(camera, replicant, point):
    """Whether a narrow view of the point shows the replicant, at about the point's distance."""
    camera.look_at = point
    frame = camera.render()
    reach = np.linalg.norm(np.subtract(point, camera.position))
    return frame.segmentation[1, 1] == replicant.id and abs(frame.depth[1, 1] - reach) < 0.02


@pytest.mark.parametrize("own", [True, False], ids=["its own camera", "another"])
@pytest.mark.parametrize("arm", ["left", "right"])
def test_cameras_see_each_fingertip_where_it_is(arm, own):
    walker = rw.Replicant(open_floor())
    turn = rw.rotations.from_heading(-np.pi / 2 if arm == "left" else np.pi / 2)
    walker.set_targets(**{f"{arm}_hand": (0.3, 0, 1.2, *turn)})
    Fingers.set_fingers(walker, arm, "flat")
    walker.world.step(60)
    tips = Fingers.hand_joints(walker, arm)[TIPS, :3]
    camera = rw.Camera(walker.world, (0.45, 0, 1.7), size=(3, 3), fov=0.002)
    if own:
        camera, head = walker.camera, walker.dynamic.body_parts[rw.BodyPart.head]
        camera.size, camera.fov = (3, 3), 0.002
        tips = rw.rotations.rotate(head[3:] * (-1, -1, -1, 1), tips - head[:3])
    assert all(is_seen_at(camera, walker, tip) for tip in tips)
    assert not any(is_seen_at(camera, walker, point) for point in (tips[1:] + tips[:-1]) / 2)
    Fingers.set_fingers(walker, arm, "fist")
    walker.world.step()
    assert not any(is_seen_at(camera, walker, tip) for tip in tips)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("place", [(0, 0, 0), (1, 4, 3), (1, 2, 1)])
def test_a_record_whose_fingers_are_not_finite_stops_the_step(place, value):
    walker = rw.Replicant(open_floor())
    walker.control["fingers"][place] = value
    with pytest.raises(ValueError, match=f"{rw.Arm(place[0]).name}_hand's fingers must be finite"):
        walker.world.step()
    assert walker.world.time == 0


@pytest.mark.parametrize(
    ("arm", "angles", "error", "words"),
    [
        ("middle", FIST, ValueError, "arm"),
        ("left", "claw", ValueError, "'pinch'"),
        ("left", FIST.T, ValueError, "5, 4"),
        ("both", [FIST, FIST], ValueError, "5, 4"),
        ("left", np.degrees(FIST), ValueError, "radians"),
        ("left", FIST * np.nan, ValueError, "nan"),
        ("left", None, TypeError, "numbers"),
    ],
)
def test_bad_angles_are_refused_and_change_nothing(arm, angles, error, words):
    walker = rw.Replicant(open_floor())
    with pytest.raises(error, match=words):
        Fingers.set_fingers(walker, arm, angles)
    assert not walker.control["fingers"].any()


def test_a_removed_replicant_has_no_fingers_and_its_world_goes_on():
    walker = rw.Replicant(world := open_floor())
    world.remove(walker)
    with pytest.raises(rw.RemovedError):
        Fingers.hand_joints(walker, "left")
    with pytest.raises(rw.RemovedError):
        Fingers.set_fingers(walker, "left", "fist")
    world.step()
