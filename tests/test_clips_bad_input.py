"""A file or an argument that cannot be used is refused, with its cause."""

import gzip
import random
import re
import struct

import numpy as np
import pytest

import rollwalk as rw
from bvh_files import SCHEMES, export, walk
from rollwalk.clips import ClipFileError, bvh_reader

MOTION = walk(seconds=0.1)
TEXT = export(MOTION, "rokoko")
LINES = TEXT.splitlines()
BLOCK = bytes(rw.Clip.builtin("wave").trimmed(1, 1.05))
HEADER_SIZE = 40


@pytest.fixture
def path(tmp_path):
    (tmp_path / "take 1.bvh").write_text(TEXT)
    return tmp_path / "take 1.bvh"


@pytest.fixture
def refusal(path):
    def refusal(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(ClipFileError) as caught:
            rw.Clip.load(path, **options)
        assert str(caught.value).startswith(str(path))
        return str(caught.value)

    return refusal


def test_a_file_cut_anywhere_says_so(refusal):
    """Only a cut within the last number's digits leaves a file that could be whole."""
    motion, end = TEXT.index("MOTION"), TEXT.rindex(" ") + 1
    lengths = [*range(1, 400), *range(400, end, 13), *range(motion - 20, motion + 80), end]
    for length in lengths:
        message = refusal(TEXT[:length])
        assert "cut off" in message, message
        assert f"line {len(TEXT[:length].rstrip().splitlines())}:" in message, message


def test_a_file_cut_between_frames_counts_them(refusal):
    assert "cut off after 3 of its 4 frames" in refusal("\n".join(LINES[:-1]))


@pytest.mark.parametrize(
    "data", [gzip.compress(TEXT.encode()), TEXT.encode("utf-16")], ids=["gzip", "utf-16"]
)
def test_cut_files_in_other_encodings(refusal, data):
    for length in range(5, len(data) - 30, len(data) // 41):
        assert re.search("cut.off", refusal(data[:length]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n", "a PNG picture, not BVH"),
        (b"Kaydara FBX Binary  \0", "an FBX scene, not BVH"),
        (b"glTF\2\0\0\0", "glTF"),
        (b"PK\3\4", "ZIP"),
        (b"<!DOCTYPE html>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b'{"frames": []}', "not BVH: it starts with '{'"),
        (b"frame,x,y\n0,1,2\n", "not BVH"),
        (bytes(range(255, 0, -1)), "not BVH"),
    ],
)
def test_other_kinds_of_file(refusal, content, cause):
    assert cause in refusal(content)


def test_paths_that_are_not_files(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        rw.Clip.load(tmp_path / "absent.bvh")
    with pytest.raises(ClipFileError, match="is a folder"):
        rw.Clip.load(tmp_path)
    with pytest.raises(TypeError, match="path of a BVH file"):
        rw.Clip.load(3)


def test_the_size_limit_holds_after_unpacking(refusal, monkeypatch):
    monkeypatch.setattr(bvh_reader, "MOST_BYTES", 2**20)
    assert "limit of 1 MiB" in refusal(gzip.compress(TEXT.encode() + b" " * 2**20))


@pytest.mark.parametrize(
    "word", ["nan", "NaN", "-inf", "1e999", "1.#QNAN", "-nan(ind)", "x", "0x1"]
)
def test_a_bad_number_is_named_with_its_line_and_channel(refusal, word):
    numbers = LINES[-2].split()
    numbers[7] = word
    message = refusal("\n".join([*LINES[:-2], " ".join(numbers), LINES[-1]]))
    assert (
        f"line {len(LINES) - 1}: Xrotation of 'Spine' must be a finite number, not '{word}'"
        in message
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("OFFSET 0 10 0", "OFFSET 0 nan 0", "finite number for the OFFSET of 'Spine', not 'nan'"),
        ("OFFSET 0 10 0", "OFFSET 0 10", "OFFSET of 'Spine', not 'CHANNELS'"),
        ("OFFSET 0 -45 0", "OFFSET 0 0 0", "left_upper_leg has next to no length"),
        ("Yrotation", "Wrotation", "channel of 'Hips', such as Xposition or Zrotation, not 'Wrot"),
        ("Yrotation", "Xrotation", "a new channel of 'Hips'"),
        ("CHANNELS 3", "CHANNELS 2", "not 'Yrotation'"),
        ("CHANNELS 3", "CHANNELS -3", "CHANNELS of 'Spine' must be a whole number"),
        ("}\nMOTION", "MOTION", "closing brace of 'Hips', not 'MOTION'"),
        ("MOTION", "}\nMOTION", "expected MOTION, not '}'"),
        ("MOTION", "ROOT Prop\nMOTION", "second ROOT"),
        ("Frames: 4", "Frames: 4.5", "number of frames must be a whole number"),
        ("Frames: 4", "Frames: 999999999", "cut off after 4 of its 999999999 frames"),
        ("0.0333333", "0", "frame time must be from 0.0001 to 10 seconds, not 0"),
        ("0.0333333", "30", "frame time must be from 0.0001 to 10 seconds, not 30"),
        (LINES[-3], LINES[-3] + " 0", "frame 2 of 4 has 70 numbers, but the hierarchy has 69"),
        (LINES[-1], LINES[-1] + "\n" + TEXT, "second HIERARCHY"),
        (TEXT[TEXT.index("Frames") :], "Frames: 0\nFrame Time: 0.1", "no frames"),
        ("JOINT Spine", "JOINT a { OFFSET 0 0 0\n" * 300, "nested more than 200 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_broken_structure(refusal, old, new, cause):
    assert cause in refusal(TEXT.replace(old, new, 1))


@pytest.mark.parametrize(
    ("name", "bone"),
    [("Head", "head")]
    + [
        (side.title() + name, f"{side}_{bone}")
        for side in ("left", "right")
        for name, bone in {
            "ForeArm": "lower_arm",
            "Hand": "hand",
            "Thigh": "upper_leg",
            "Shin": "lower_leg",
            "Foot": "foot",
        }.items()
    ],
)
def test_a_missing_bone_is_named_with_the_remedy(refusal, path, name, bone):
    message = refusal(TEXT.replace(f"JOINT {name}\n", "JOINT Mystery\n"))
    assert f"the bone {bone} is missing" in message
    assert "Mystery" in message
    assert f"joints={{'{bone}': name}}" in message
    assert len(rw.Clip.load(path, joints={bone: "Mystery"})) == 4


@pytest.mark.parametrize(
    ("name", "bone"), [("Arm", "upper_arm"), ("Hand", "hand"), ("Shin", "lower_leg")]
)
def test_a_bone_that_is_not_in_the_rig_at_all(refusal, name, bone):
    names = SCHEMES["rokoko"].replace(f"<Left|Right>{name} ", "- ")
    assert f"the bone left_{bone} is missing" in refusal(export(MOTION, names))


def test_a_collar_bone_is_not_taken_for_an_upper_arm_of_unknown_name(refusal):
    assert "left_upper_arm is missing" in refusal(TEXT.replace("LeftArm", "Mystery"))


@pytest.mark.parametrize("names", ["rokoko", "poser"])
def test_a_mirror_image_is_refused(refusal, names):
    swapped = re.sub(r"<(\w+)\|(\w+)>", r"<\2|\1>", SCHEMES[names])
    assert "mirrored" in refusal(export(MOTION, swapped))


def test_joints_that_cannot_be_what_they_are_said_to_be(refusal):
    assert "no joint 'Paw' for left_hand" in refusal(TEXT, joints={"left_hand": "Paw"})
    assert "'Head' cannot be left_hand" in refusal(TEXT, joints={"left_hand": "Head"})


def test_any_damage_to_a_file_is_refused_or_plays_finitely(path):
    generator, loaded = random.Random(3), 0
    pieces = re.split(r"(\s+)", TEXT)
    for _ in range(200):
        damaged = list(pieces)
        for _ in range(2):
            other = generator.choice([generator.choice(pieces), "0", "1e9", "-1e-30", "-500"])
            damaged[2 * generator.randrange(len(pieces) // 2)] = other
        path.write_text("".join(damaged))
        try:
            clip = rw.Clip.load(path)
        except ClipFileError:
            continue
        loaded += 1
        assert np.isfinite(clip.pose(rw.ik.Skeleton.default()).positions).all()
    assert 20 < loaded < 180


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"up": "w"}, ValueError, "up must be one of"),
        ({"up": 1}, TypeError, "up must be one of"),
        ({"forward": "-y"}, ValueError, "forward must not lie along y"),
        ({"unit": 0}, ValueError, "unit must be from"),
        ({"unit": "cm"}, TypeError, "unit must be a number"),
        ({"floor": float("nan")}, ValueError, "floor must be from"),
        ({"loop": "no"}, TypeError, "loop must be True or False"),
        ({"name": 3}, TypeError, "name must be a string"),
        ({"joints": ["Hips"]}, TypeError, "joints must map"),
        ({"joints": {"tail": "Hips"}}, ValueError, "'tail'; the bones are hips"),
    ],
)
def test_bad_options(path, options, error, cause):
    with pytest.raises(error, match=cause):
        rw.Clip.load(path, **options)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda clip: rw.Clip.builtin("dab"), ValueError, "'wave', not 'dab'"),
        (lambda clip: rw.Clip("wave.bvh"), TypeError, "Clip.load reads a file"),
        (lambda clip: clip.pose(0.5), TypeError, "skeleton must be"),
        (lambda clip: clip.pose(time=[0, np.nan]), ValueError, "time must be finite"),
        (lambda clip: clip.pose(time="1"), TypeError, "time must be seconds"),
        (lambda clip: clip.trimmed(0.04, 0.02), ValueError, "end must be from 0.04"),
        (lambda clip: clip.trimmed(9), ValueError, "start must be from 0"),
        (lambda clip: rw.Clip.from_pose(clip, 0.1), TypeError, "must be an ik.Pose"),
        (lambda clip: rw.Clip.from_pose(clip.pose(), 0), ValueError, "dt must be from"),
        (lambda clip: rw.Clip.from_pose(clip.pose(time=[[0]]), 1), ValueError, "a row"),
        (lambda clip: rw.Clip.from_pose(clip.pose(time=[]), 1), ValueError, "a row"),
    ],
)
def test_bad_calls(call, error, cause):
    with pytest.raises(error, match=cause):
        call(rw.Clip(BLOCK))


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [
        (0, 7, "not a clip of this version"),
        (4, 0, "from 1 to 1000000 frames, not 0"),
        (4, 2**31 - 1, "from 1 to 1000000 frames"),
        (4, 5, "a clip of 5 frames must have 2040 bytes, not 1640"),
        (8, 2, "loop flag"),
        (12, 0.0, "frame time"),
        (16, np.nan, "left foot"),
        (28, 11.0, "right foot"),
        (HEADER_SIZE, np.inf, "frame 0 of a clip must be finite"),
        (HEADER_SIZE + 400 + 12, 101.0, "frame 1 of a clip must be finite"),
        (len(BLOCK) - 4, 0.5, "bone 21 in frame 3 of a clip must be a unit quaternion"),
    ],
)
def test_a_damaged_block_is_named(offset, value, cause):
    block = bytearray(BLOCK)
    struct.pack_into("i" if isinstance(value, int) else "f", block, offset, value)
    with pytest.raises(ValueError, match=cause):
        rw.Clip(bytes(block))
