"""The tracker beside real people's motion."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation, RotationSpline

import rollwalk as rw
from benchmarks import score_ik
from tracked_motions import SIDES, at, toe_lift, travel

PROJECT = Path(__file__).resolve().parents[1]
DATA = PROJECT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(
    not (DATA / "mocap").is_dir(), reason="the motion capture is not in ../shared/data"
)


@pytest.fixture(scope="module")
def takes():
    return score_ik.read_folder(DATA / "mocap")


@needs_data
def test_the_error_and_jitter_are_within_their_targets(takes):
    mean = score_ik.mean_of([score_ik.score(take) for take in takes.values()])
    assert len(takes) == 16
    assert mean["all"] <= 8.3
    assert mean["elbows"] <= 4.5
    assert mean["jitter"] <= 1.5 * mean["real jitter"]


@needs_data
@pytest.mark.parametrize("start", [0, 0.2, 0.4, 0.6, 0.8, 1.0])
def test_a_walker_from_outside_the_fit_is_followed_from_any_point_in_the_stride(start):
    take = score_ik.read_any(DATA / "bvh" / "cmu_cgspeed_35_01.bvh")
    first = round(start / take.dt)
    truth = {bone: track[first:] for bone, track in take.truth.items()}
    tracked = [each[first:] for each in take.tracked]
    assert score_ik.score(score_ik.Take(take.skeleton, tracked, truth, take.dt))["all"] <= 8.3


@needs_data
def test_planted_feet_do_not_slide(takes):
    for name, take in takes.items():
        pose = rw.ik.Tracker(take.skeleton).run(*take.tracked)
        for side in SIDES:
            lift = toe_lift(pose, side)
            assert lift.min() > -0.002, name

            planted = np.maximum(lift[1:], lift[:-1]) < 0.002
            assert travel(at(pose, f"{side}_toes"))[planted].mean() / take.dt < 0.01, name


def resampled(poses, dt, times):
    known = dt * np.arange(len(poses))
    rotations = RotationSpline(known, Rotation.from_quat(poses[:, 3:]))(times).as_quat()
    return np.hstack([CubicSpline(known, poses[:, :3])(times), rotations])


@needs_data
def test_the_frame_rate_hardly_matters(takes):
    differences = []
    for take in takes.values():
        ninths, runs = int(9 * take.dt * (len(take.tracked[0]) - 1)), []
        for rate in (45, 90, 144):
            times = np.arange(ninths * rate // 9 + 1) / rate
            frames = (resampled(each, take.dt, times) for each in take.tracked)
            pose = rw.ik.Tracker(take.skeleton).run(*frames, dt=1 / rate)
            runs.append(pose.positions[:: rate // 9])
        differences.append(np.linalg.norm(np.array(runs[:2]) - runs[2], axis=-1).mean(axis=(0, 1)))
    mean = np.mean(differences, axis=0)
    assert mean[0] < 0.002  # the hips
    assert mean.mean() < 0.01


@needs_data
def test_sitting_is_seen_on_the_low_stool_and_not_in_those_who_stand(takes):
    for name, take in takes.items():
        tracker, sitting = rw.ik.Tracker(take.skeleton), []
        for first in range(0, len(take.tracked[0]), 6):
            tracker.run(*(each[first : first + 6] for each in take.tracked))
            sitting.append(tracker.sitting)
        if name.startswith("14_31"):
            assert min(sitting[25:65]) > 0.9
        elif not name.startswith("14_27"):  # a high stool, which hardly lowers the head
            assert max(sitting) < 0.5, name


def test_the_scorer_measures_a_known_offset(tmp_path):
    rw.Clip.builtin("wave").save(tmp_path / "wave.bvh")
    take = score_ik.read_any(tmp_path / "wave.bvh")
    real = rw.Clip.load(tmp_path / "wave.bvh").pose()[1:]
    shifted = rw.ik.Pose(real.skeleton, real.positions + np.array([0.03, 0, 0.04]), real.rotations)
    row = score_ik.measure(take, shifted)
    assert [row[group] for group in score_ik.GROUPS] == pytest.approx([5] * 5)
    assert row["jitter"] == pytest.approx(row["real jitter"])


def test_the_fitting_script_knows_every_fitted_number():
    program = (
        "import fit_tracker as fit; from rollwalk import _core; built = _core.ik_tracker_fit();"
        "assert list(built) == list(fit.NUMBERS);"
        "assert all(low < built[name] < high for name, (low, high, _) in fit.NUMBERS.items())"
    )
    subprocess.run([sys.executable, "-c", program], cwd=PROJECT / "tools", check=True)
