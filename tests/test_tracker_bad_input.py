"""The tracker refuses bad input by name, and is left as it was."""

import pickle

import numpy as np
import pytest

import rollwalk as rw
from tracked_motions import BODY, seconds, track, walk

HEAD = (0, 0, 1.57, 0, 0, 0, 1)
HEADS = np.tile(HEAD, (5, 1)).astype(float)


@pytest.mark.parametrize("seat", [None, rw.ik.Seat()])
@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"head": None}, TypeError, "head must be made of numbers"),
        ({"head": HEAD[:3]}, ValueError, "a position and a rotation"),
        ({"head": HEADS}, ValueError, "run takes many"),
        ({"head": [np.nan] * 7}, ValueError, "the head's position"),
        ({"head": (1e30, *HEAD[1:])}, ValueError, "the head's position"),
        ({"head": (0, 0, 1, 0, 0, 0, 0)}, ValueError, "the head's rotation"),
        ({"left": "up"}, TypeError, "left must be made of numbers"),
        ({"left": (0, 0)}, ValueError, r"left must have shape \(7,\) or \(3,\)"),
        ({"left": (0, np.nan, 1)}, ValueError, "the left hand's position"),
        ({"right": (0, 0, 1, np.inf, 0, 0, 1)}, ValueError, "the right hand's rotation"),
        ({"dt": 0}, ValueError, "dt must be"),
        ({"dt": -0.01}, ValueError, "dt must be"),
        ({"dt": np.nan}, ValueError, "dt must be"),
        ({"dt": None}, TypeError, "dt must be"),
    ],
)
def test_a_bad_frame_is_named(arguments, error, words, seat):
    tracker = rw.ik.Tracker(BODY, seat=seat)
    with pytest.raises(error, match=words):
        tracker.update(**{"head": HEAD} | arguments)
    assert tracker.seat == seat


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"heads": HEAD}, "update takes a single frame"),
        ({"heads": HEADS[:, :3]}, r"heads must have shape \(N, 7\)"),
        ({"heads": [HEAD, HEAD[:3]]}, "rows of one length"),
        ({"lefts": HEADS[:4]}, "lefts must have .* heads has 5 frames"),
        ({"dt": [0.01, 0.01]}, "dt must have .* heads has 5 frames"),
        ({"dt": [0.01, 0.01, 0.01, 0, 0.01]}, "in frame 3, dt"),
    ],
)
def test_a_bad_run_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        rw.ik.Tracker(BODY).run(**{"heads": HEADS} | arguments)


def test_a_run_that_fails_half_way_changes_nothing():
    frames = walk(seconds(2))
    damaged = frames.heads.copy()
    damaged[80, 1] = np.inf
    tracker = rw.ik.Tracker(BODY)
    with pytest.raises(ValueError, match="in frame 80, the head's position"):
        tracker.run(damaged, *frames[1:])
    assert np.array_equal(tracker.run(*frames).positions, track(frames).positions)


def test_any_layout_of_numbers_will_do():
    frames = [each.astype(np.float32) for each in walk(seconds(1))]
    others = [np.asfortranarray(frames[0]), frames[1].tolist(), frames[2].astype(">f8")]
    assert np.array_equal(track(others).positions, track(frames).positions)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"skeleton": 1.75}, TypeError, "skeleton must be an ik.Skeleton"),
        ({"floor": "low"}, TypeError, "floor must be a number"),
        ({"floor": np.nan}, ValueError, "floor must be from"),
        ({"seat": True}, TypeError, "seat must be an ik.Seat or None"),
    ],
)
def test_a_bad_setting_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        rw.ik.Tracker(**{"skeleton": BODY} | arguments)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"position": (0, 0, 0)}, r"position must be \(x, y\)"),
        ({"position": (0, np.nan)}, r"position must be \(x, y\)"),
        ({"heading": 90}, "heading must be .* radians"),
        ({"height": 45}, "height must be from 0 to 2 m"),
        ({"height": 0.4, "footrest": 0.5}, "footrest must be from 0 to 0.4 m"),
        ({"feet_ahead": np.inf}, "feet_ahead must be"),
    ],
)
def test_a_bad_seat_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        rw.ik.Seat(**arguments)


def test_a_pickle_whose_state_has_another_size_is_refused():
    tracker = rw.ik.Tracker(BODY)
    tracker.update(HEAD)
    tracker._state += b"more"
    with pytest.raises(ValueError, match="another version"):
        pickle.loads(pickle.dumps(tracker)).update(HEAD)
