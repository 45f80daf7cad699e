"""Arm swing on ramps, stairs, cliffs and walls."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from operators import pose
from rigs import EYE_HEIGHT, Rig, cliff, slope
from scenery import add_stairs, add_step, add_wall, open_floor

any_rate = pytest.mark.parametrize("rate", [45, 90, 144])


def walled(x=1.0, **options):
    world = open_floor()
    add_wall(world, x, **options)
    return world


def stepped(height):
    world = open_floor()
    add_step(world, 1.0, height, 20)
    return world


def stairs(rise=0.18):
    world = open_floor()
    add_stairs(world, 1.0, 10, rise)
    return world


def count_rewinds(log):
    return int(np.sum(np.diff((log.response == "rewind").astype(int), prepend=0) == 1))


# Following the ground


@pytest.mark.parametrize("degrees", [10, 45, -45, -60])
@pytest.mark.parametrize(("rate", "speed"), [(30, 8), (90, 2), (144, 8)])
def test_a_slope_within_the_limits_is_followed(degrees, rate, speed):
    rig = Rig(slope(degrees), rate)
    assert not rig.go(4 / speed, speed).faults
    x, _, z = rig.rest(0.5).position[-1]
    assert x > 3.5
    assert z == pytest.approx((x - 1) * math.tan(math.radians(degrees)), abs=1e-3)


@any_rate
@pytest.mark.parametrize("speed", [1, 8])
def test_stairs_are_climbed_and_descended_without_a_correction(rate, speed):
    rig = Rig(stairs(), rate)
    assert not rig.go(4 / speed, speed).faults
    assert rig.rest(0.5).position[-1, 2] == pytest.approx(1.8, abs=1e-5)
    rig.person.set(squeeze=1.0).point(math.pi)
    assert not rig.go(4.5 / speed, speed).faults
    assert rig.rest(0.5).position[-1, 2] == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("ticks", [3, 30])
def test_the_height_is_the_mean_of_the_recent_ground_under_the_head(ticks):
    log = Rig(stepped(0.15), height_time=ticks / 90).walk((2.1, 0, 0), 2)
    ground = 0.15 * (log.head_position[:, 0] > 1)
    assert log.position[:, 2] == pytest.approx(
        np.convolve(ground, [1 / ticks] * ticks)[:180], abs=1e-4
    )
    assert not log.position[:, :2].any()


def test_missed_rays_are_ignored():
    world = rw.World()
    for x, top in [(0, 5), (4, 5.1)]:
        world.add_box((2, 2, 1), (x, 0, top - 0.5), motion="static")
    log = Rig(world, position=(0, 0, 5)).go(2)
    assert not log.faults
    assert log.position[log.position[:, 0] < 3, 2] == pytest.approx(5)
    assert log.position[-1, 2] == pytest.approx(5.1)


@pytest.mark.parametrize(
    ("settings", "height"),
    [
        ({}, -3),
        ({"ray_length": 4}, 0),
        ({"ray_length": 4, "scale": 2}, 0),
        ({"ray_length": 4, "scale": 2, "scale_with_rig": True}, -3),
    ],
)
def test_the_ray_has_a_length(settings, height):
    log = Rig(cliff(3), prevent_falling=False, **settings).go(1)
    assert log.position[-1, 2] == pytest.approx(height, abs=1e-5)


@pytest.mark.parametrize("motion", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("layer", ["static", "kinematic", "dynamic", "replicants"])
def test_layers_choose_the_ground_and_the_walls(motion, layer):
    world = open_floor()
    world.add_box((8, 2, 0.1), (0, 0, 0.05), motion=motion)
    assert Rig(world, ground_layers=layer).go(0.1).position[-1, 2] == pytest.approx(
        0.1 * (motion == layer), abs=1e-5
    )
    assert bool(Rig(walled(motion=motion), wall_layers=[layer]).go(1).faults) == (motion == layer)


def test_a_replicant_is_in_the_way_unless_it_is_masked_or_ignored():
    walker = rw.Replicant(open_floor(), (1, 0, 0))
    masks = {"wall_layers": "static", "ground_layers": "static"}
    assert Rig(walker.world).go(1).position[-1, 0] < 1
    assert not Rig(walker.world, **masks).go(1).faults
    assert not Rig(walker.world, ignore=walker).go(1).faults


@pytest.mark.parametrize(("degrees", "fades"), [(5, False), (20, True), (-20, True)])
def test_a_height_that_follows_only_while_swinging_catches_up(degrees, fades):
    rig = Rig(slope(degrees), height_only_while_swinging=True)
    log = rig.walk((2, 0, 0), 1)
    assert not log.position.any()
    log = rig.run(rig.person.set(squeeze=1.0).wait(0.7))
    assert log.faults == ({("height_resync", "rewind")} if fades else set())
    assert log.position[-1] == pytest.approx((0, 0, math.tan(math.radians(degrees))), abs=1e-4)
    assert log.fade[np.argmax(log.position[:, 2] != 0)] == fades


def test_preventions_go_on_while_the_height_waits():
    log = Rig(stepped(0.5), height_only_while_swinging=True).walk((1.2, 0, 0), 1)
    assert log.faults == {("step_up", "push_back")}


# Each prevention


PREVENTIONS = {
    # The ground, the response, the setting that turns it off, and how far the head gets.
    "head": (walled, "push_back", "prevent_wall_clip", 0.89),
    "step_up": (lambda: stepped(0.2), "push_back", "prevent_climbing", 1.0),
    "step_down": (lambda: cliff(0.2), "rewind", "prevent_falling", 1.0),
    "climbing": (lambda: slope(46), "rewind", "prevent_climbing", 1.3),
    "falling": (lambda: slope(-61), "rewind", "prevent_falling", 1.3),
}
each_prevention = pytest.mark.parametrize("reason", PREVENTIONS)


@each_prevention
@any_rate
@pytest.mark.parametrize("speed", [1, 8])
def test_each_prevention_holds_the_head_back(reason, rate, speed):
    build, response, _, limit = PREVENTIONS[reason]
    rig = Rig(build(), rate)
    log = rig.go(1.8 if speed == 1 else 1, speed)
    assert log.faults == {(reason, response)}
    assert limit - 0.4 < log.head_position[:, 0].max() <= limit + 1e-4
    rig.rest(0.6)
    assert not rig.swing.out_of_bounds
    assert rig.swing.position[2] == pytest.approx(0, abs=1e-5)


@each_prevention
def test_each_prevention_also_stops_real_walking(reason):
    build, _, _, limit = PREVENTIONS[reason]
    log = Rig(build()).walk((2, 0, 0), 2)
    assert {fault for fault, _ in log.faults} == {reason}
    assert log.head_position[log.response != "rewind", 0].max() <= limit + 1e-4


@each_prevention
def test_each_prevention_ends_in_the_same_place_at_any_rate(reason):
    def place(rate):
        rig = Rig(PREVENTIONS[reason][0](), rate, position=(0.02, 0, 0))
        rig.go(1, 4, until="out_of_bounds")
        return rig.rest(0.6).position[-1, 0]

    assert np.ptp([place(rate) for rate in (45, 90, 144)]) < 0.03


@each_prevention
@pytest.mark.parametrize("pause", [None, "preventions", "angle_preventions", "wall_clip"])
def test_a_prevention_is_turned_off_by_its_setting_and_its_pauses(reason, pause):
    build, _, setting, _ = PREVENTIONS[reason]
    rig = Rig(build(), **({f"{pause}_paused": True} if pause else {setting: False}))
    passes = pause in (None, "preventions") or (pause == "wall_clip") == (reason == "head")
    log = rig.go(1)
    assert (not log.faults) == passes == (log.position[-1, 0] > 1.9)
    assert getattr(rig.swing, setting) == (pause is not None)


@pytest.mark.parametrize(
    ("build", "settings", "fault"),
    [
        (lambda: stepped(0.199), {}, None),
        (lambda: cliff(0.199), {}, None),
        (lambda: stepped(0.3), {"max_step": 0.35}, None),
        (lambda: cliff(0.1), {"max_step": 0.05}, ("step_down", "rewind")),
        (lambda: stepped(0.3), {"scale": 2}, ("step_up", "push_back")),
        (lambda: stepped(0.3), {"scale": 2, "scale_with_rig": True}, None),
        (lambda: stairs(0.25), {}, ("step_up", "push_back")),
        (lambda: stepped(0.3), {"step_up_response": "rewind"}, ("step_up", "rewind")),
        (lambda: cliff(3), {"step_down_response": "push_back"}, ("step_down", "push_back")),
        (walled, {"wall_response": "rewind"}, ("head", "rewind")),
        (lambda: slope(50), {"climb_angle": 0.9}, None),
        (lambda: slope(20), {"climb_angle": 0.3}, ("climbing", "rewind")),
        (lambda: slope(-70), {"fall_angle": 1.25}, None),
        (lambda: slope(-20), {"fall_angle": 0.3}, ("falling", "rewind")),
        (stairs, {"slope_checks": 1}, ("climbing", "rewind")),
        (lambda: slope(50), {"slope_checks": 30}, None),
    ],
)
def test_limits_and_responses_can_be_set(build, settings, fault):
    assert Rig(build(), **settings).go(1).faults == ({fault} if fault else set())


@pytest.mark.parametrize("radius", [0.02, 0.11, 0.4])
def test_the_head_is_swept_so_that_no_speed_passes_a_thin_wall(radius):
    rig = Rig(walled(5, thickness=0.002), 30, head_radius=radius, top_speed=100, two_hand_gain=10)
    assert rig.go(0.5, 8).head_position[:, 0].max() < 5 - radius
    rig = Rig(walled(thickness=0.002), head_radius=radius)
    assert rig.walk((1.2, 0, 0), 1).head_position[-1, 0] == pytest.approx(1 - radius, abs=0.02)


@pytest.mark.parametrize(
    ("degrees", "settings", "clips"), [(15, {}, 0), (25, {}, 1), (25, {"wall_angle": 0.5}, 0)]
)
def test_a_head_may_touch_ground_that_is_gentler_than_a_wall(degrees, settings, clips):
    rig = Rig(slope(degrees), position=(3, 0, 3), **settings)
    log = rig.run(rig.person.glide(1, head=(0, 0, 0.08)))
    assert ("head" in log.reason) == clips


def test_a_head_in_a_corner_is_held_by_both_walls():
    rig = Rig(rw.scenes.room(2.0, 2.0))
    log = rig.walk((1.2, 1.2, 0), 1)
    assert log.head_position[:, :2].max() <= 0.89 + 1e-4
    assert rig.walk((-0.5, 0, 0), 0.5).head_position[-1, :2] == pytest.approx(
        (0.38, 0.88), abs=0.02
    )


def across(degrees, uphill, **settings):
    """A rig on a hillside that rises along +X, facing along it and a little up or down."""
    rig = Rig(slope(degrees), position=(3, 0, 2 * math.tan(math.radians(degrees))), **settings)
    rig.person.point(math.pi / 2 - uphill)
    return rig


@pytest.mark.parametrize(
    ("degrees", "uphill", "settings", "distance"),
    [
        (55, 0.2, {}, 0.75),
        (55, 0.2, {"wall_walk_checks": 30}, 1.5),
        (65, -0.2, {}, 0.75),
        (55, -0.2, {}, None),
        (55, 0, {}, None),
        (44, 0.2, {}, None),
        (55, 0.2, {"prevent_wall_walking": False}, None),
        (55, 0.2, {"angle_preventions_paused": True}, None),
    ],
)
def test_walking_across_a_steep_slope_is_prevented(degrees, uphill, settings, distance):
    log = across(degrees, uphill, **settings).go(1, until="out_of_bounds")
    assert log.faults == ({("wall_walk", "rewind")} if distance else set())
    assert log.position[-1, 1] == pytest.approx(distance or 1.95, abs=0.07)


def test_zigzagging_does_not_defeat_the_wall_walk_check():
    rig, reasons = across(55, 0), set()
    for uphill in [0.3, 0.3, -0.1] * 6:
        rig.person.point(math.pi / 2 - uphill)
        reasons |= set(rig.go(0.05).reason)
    assert reasons == {None, "wall_walk"}


# Corrections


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
