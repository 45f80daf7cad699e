"""Arm swing on ramps, stairs, cliffs and walls."""

import math

import numpy as np
import pytest

import rollwalk as rw
from rigs import Rig, across, any_rate, cliff, slope, stairs, stepped, walled
from scenery import open_floor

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
