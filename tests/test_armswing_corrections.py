"""Arm swing's push back, bucket, rewinds and teleports."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from operators import pose
from rigs import EYE_HEIGHT, Rig, across, any_rate, slope, stairs, stepped, walled
from scenery import open_floor


def count_rewinds(log):
    return int(np.sum(np.diff((log.response == "rewind").astype(int), prepend=0) == 1))


@any_rate
def test_a_push_back_undoes_four_ticks_of_swinging_and_then_holds_still(rate):
    rig = Rig(walled(), rate)
    rig.go(1, 4, until="out_of_bounds")
    assert rig.swing.position[0] == pytest.approx(0.89 - 4 * 4 / 90, abs=0.03)
    log = rig.go(0.5, 4)
    assert np.ptp(log.position[:, 0]) == 0
    assert not log.fade.any()
    rig.person.point(math.pi / 2)
    assert not rig.go(0.2).faults


@any_rate
@pytest.mark.parametrize(
    ("settings", "seconds"),
    [
        ({}, 1.5),
        ({"bucket_capacity": 30}, 0.5),
        ({"bucket_refill": 0}, 1.0),
        ({"bucket_refill": 100}, None),
        ({"bucket": False}, None),
    ],
)
def test_pushing_on_empties_the_bucket_and_causes_a_rewind(rate, settings, seconds):
    rig = Rig(walled(), rate, **settings)
    rig.go(1, until="out_of_bounds")
    log = rig.go(2, until="rewinding")
    assert len(log.fade) / rate == pytest.approx(seconds or 2, abs=0.04)
    if seconds:
        assert rig.swing.tokens == rig.swing.bucket_capacity


def test_the_bucket_refills():
    rig = Rig(walled())
    rig.go(1.2)
    before = rig.swing.tokens
    rig.rest(0.5)
    assert before + 15 == pytest.approx(rig.swing.tokens, abs=0.01)


@any_rate
@pytest.mark.parametrize("times", [(0.15, 0.35), (0.4, 0.1), (0, 0)])
def test_a_rewind_jumps_in_the_dark_and_blocks_swinging_until_it_is_light(rate, times):
    rig = Rig(rate=rate, fade_out_time=times[0], fade_in_time=times[1])
    start = rig.go(0.5).position[-1, 0]
    rig.swing.trigger_rewind()
    assert (rig.swing.reason, rig.swing.response, rig.swing.rewinding) == ("manual", "rewind", True)
    log = rig.go(0.7)
    jump = np.argmax(log.position[:, 0] < start)
    assert jump / rate == pytest.approx(times[0], abs=1.1 / rate)
    assert log.fade[jump] > 0.85 or times == (0, 0)
    assert np.argmax(log.swinging) / rate == pytest.approx(sum(times), abs=1.1 / rate + 1 / 90)
    assert not log.fade[log.swinging].any()
    assert log.reason[-1] is None


def rewound(rig):
    before = rig.swing.head_position
    rig.swing.trigger_rewind()
    return np.linalg.norm(before - rig.rest(0.6).head_position[-1])


@pytest.mark.parametrize(
    ("settings", "distances"),
    [
        ({}, [0.32, 0.3, 0.3, 0.3, 0.15, 0]),  # 28 checkpoints span 1.35 m
        ({"checkpoints_rewound": 3}, [0.12, 0.1]),
        ({"checkpoints_kept": 10}, [0.32, 0.15, 0]),
        ({"checkpoint_spacing": 0.2}, [1.22, 0.8, 0]),
        ({"scale": 2, "scale_with_rig": True}, [0.64, 0.6]),
    ],
)
def test_each_rewind_goes_further_back_until_the_oldest_checkpoint(settings, distances):
    rig = Rig(**settings)
    rig.walk((2.02, 0, 0), 0.4)
    assert [rewound(rig) for _ in distances] == pytest.approx(distances, abs=0.011)


def test_a_rewind_puts_the_head_and_not_the_rig_at_the_checkpoint():
    rig = Rig(checkpoints_rewound=28)
    rig.go(0.3)
    rig.walk((0, 0.4, 0), 0.4)
    rig.swing.trigger_rewind()
    rig.walk((0.1, 0, 0), 0.1)
    assert rig.rest(0.5).head_position[-1] == pytest.approx((0, 0, EYE_HEIGHT), abs=1e-6)
    assert rig.swing.position == pytest.approx((-0.1, -0.4, 0), abs=1e-6)


def test_nodding_saves_no_checkpoint():
    rig = Rig()
    rig.walk((1.02, 0, 0), 0.4)
    for drop in (-0.5, 0.5):
        assert not rig.walk((0, 0, drop), 0.3).faults
    assert rewound(rig) == pytest.approx(0.32, abs=0.011)


@pytest.mark.parametrize("skips", [True, False])
def test_checkpoints_on_steep_ground_are_skipped(skips):
    rig = Rig(slope(50), checkpoints_rewound=1, skip_steep_checkpoints=skips)
    rig.go(1, until="rewinding")
    assert (rig.rest(0.6).position[-1, 2] < 0.01) == skips
    rig = across(55, 0.2, skip_wall_walk_checkpoints=skips)
    rig.go(1, until="rewinding")
    assert (rig.rest(0.6).position[-1, 1] == 0) == skips


@pytest.mark.parametrize("change", ["wall", "platform"])
def test_a_rewind_passes_over_checkpoints_that_have_become_unsafe(change):
    rig = Rig()
    rig.walk((1.0, 0, 0), 0.4)
    height = 2.5 if change == "wall" else 0.5
    rig.swing.world.add_box((0.3, 2, height), (0.63, 0, height / 2), motion="static")
    rig.swing.trigger_rewind()
    log = rig.rest(1.5)
    assert count_rewinds(log) == 1
    assert log.head_position[-1] == pytest.approx(
        (0.35 if change == "wall" else 0.45, 0, 1.6), abs=0.011
    )


def test_standing_up_under_a_low_ceiling_rewinds_once_to_where_there_is_room():
    world = open_floor()
    world.add_box((2, 2, 0.6), (2, 0, 1.6), motion="static")
    rig = Rig(world)
    rig.walk((0, 0, -0.6), 0.4)
    assert not rig.walk((1.6, 0, 0), 1).faults
    rig.walk((0, 0, 0.3), 0.2)
    assert count_rewinds(rig.rest(2)) == 1
    assert rig.swing.head_position[0] < 0.89
    assert not rig.swing.out_of_bounds


def test_a_rig_that_is_put_in_a_wall_is_not_rewound_and_can_only_walk_out():
    rig = Rig(walled(thickness=1))
    rig.swing.move_rig((1.1, 0, 0))
    log = rig.go(0.5)
    assert log.faults == {("head", None)}
    assert log.position[:, 0] == pytest.approx(1.1, abs=1e-3)
    rig.person.point(math.pi)
    assert rig.go(0.5).position[-1, 0] < 0.3
    assert not rig.swing.out_of_bounds


def test_ground_that_vanishes_is_accepted_without_a_rewind():
    world = open_floor()
    stage = world.add_box((4, 4, 1), (0, 0, 0.5), motion="static")
    rig = Rig(world, position=(0, 0, 1))
    rig.go(0.3)
    world.remove(stage)
    assert count_rewinds(rig.rest(1)) == 0
    assert rig.swing.position[2] == pytest.approx(0, abs=1e-6)


def test_move_rig_makes_no_checks_and_forgets_speed_checkpoints_and_fades():
    rig = Rig(stepped(1.0))
    rig.go(0.3)
    rig.swing.trigger_rewind()
    rig.go(0.1)
    rig.swing.move_rig((3, 1, 1), heading=1.0, scale=0.5)
    assert (rig.swing.fade, rig.swing.rewinding, rig.swing.speed) == (0, False, 0)
    log = rig.rest(0.6)
    assert not log.faults
    assert np.all(log.position == (3, 1, 1))
    assert rewound(rig) == 0
    ahead = Rotation.from_euler("z", 1.0).apply([0.5, 0, 0.8])
    assert rig.walk((1, 0, 0), 0.5).head_position[-1] == pytest.approx(ahead + (3, 1, 1), abs=1e-5)


@pytest.mark.parametrize("pause", ["preventions", "angle_preventions", "height_adjustment"])
def test_unpausing_is_a_teleport_to_where_the_rig_is(pause):
    rig = Rig(stepped(0.15), **{f"{pause}_paused": True})
    x, _, z = rig.go(1).position[-1]
    assert z == pytest.approx(0 if pause == "height_adjustment" else 0.15, abs=1e-6)
    setattr(rig.swing, f"{pause}_paused", False)
    assert not rig.rest(0.1).faults
    assert rig.swing.position == pytest.approx((x, 0, 0.15), abs=1e-6)
    assert rewound(rig) == 0


def test_unpausing_wall_clip_inside_a_wall_takes_the_head_out():
    rig = Rig(walled(thickness=1), wall_clip_paused=True)
    assert not rig.walk((1.5, 0, 0), 1).faults
    rig.swing.wall_clip_paused = False
    assert rig.rest(1).head_position[-1, 0] < 0.89
    assert not rig.swing.out_of_bounds


def test_trigger_rewind_works_whatever_is_paused():
    rig = Rig(preventions_paused=True, swinging_paused=True, enabled=False)
    rig.walk((1.02, 0, 0), 0.4)
    assert rewound(rig) == pytest.approx(0.32, abs=0.011)


def wander(seed):
    """Swings, walks, ducks and teleports among tumbled boxes. Yields the rig after each."""
    random = np.random.default_rng(seed)
    world = stairs()
    for _ in range(25):
        rotation = Rotation.from_rotvec(random.normal(0, 0.5, 3)).as_quat()
        position = random.uniform((-4, -4, -0.3), (4, 4, 2))
        world.add_box(random.uniform(0.05, 2, 3), position, rotation, motion="static")
    responses = ("wall_response", "step_up_response", "step_down_response")
    settings = {name: str(random.choice(["push_back", "rewind"])) for name in responses}
    rig = Rig(world, 45, height_only_while_swinging=seed % 3 == 0, **settings)
    for _ in range(12):
        if random.random() < 0.25:
            rig.swing.move_rig(random.uniform((-3, -3, 0), (3, 3, 1)))
        rig.person.set(squeeze=1.0).point(random.uniform(-3, 3))
        rig.go(0.4, random.uniform(1, 8))
        rig.run(rig.person.glide(0.3, head=pose(random.uniform((-1, -1, 0.4), (1, 1, 1.9)))))
        yield rig


@pytest.mark.parametrize("seed", range(6))
def test_no_move_leaves_the_rig_in_an_endless_rewind(seed):
    for rig in wander(seed):
        rig.rest(1.5)
        log = rig.rest(0.2)
        assert not any(log.response)
        assert np.ptp(log.position, axis=0).max() < 1e-5
