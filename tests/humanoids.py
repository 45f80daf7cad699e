"""Skeletons, targets and measures for the solver's tests. It shares no code with the core."""

import numpy as np
from scipy.spatial.transform import Rotation

import rollwalk as rw

SIDES = ("left", "right")
ENDS = ("head", "hips", "left_hand", "right_hand", "left_foot", "right_foot")
GUIDES = ("chest", "left_elbow", "right_elbow", "left_knee", "right_knee")
LIMB_BONES = {"arm": ("upper_arm", "lower_arm", "hand"), "leg": ("upper_leg", "lower_leg", "foot")}

ADULT = rw.ik.Skeleton.default()
ARM, LEG, CLAVICLE = 0.58, 0.83, 0.14
LEFT_ARM_ROOT, LEFT_LEG_ROOT = np.array([0, 0.18, 1.42]), np.array([0, 0.09, 0.91])

# A spine that does whatever its targets ask.
SUPPLE = {"contortionist": True, "prevent_buckling": 0, "preserve_curvature": False}


def joints(without=(), **moved):
    """The adult's joints by name. A bone named without its side is moved on both."""
    points = dict(zip(ADULT.bones, ADULT.joints, strict=True))
    for name, point in moved.items():
        if name in points:
            points[name] = np.array(point, float)
        else:
            points[f"left_{name}"] = np.array(point, float)
            points[f"right_{name}"] = np.multiply(point, (1, -1, 1))
    return {name: point for name, point in points.items() if not name.endswith(tuple(without))}


A_POSE = {"lower_arm": (-0.02, 0.40, 1.20), "hand": (0.04, 0.58, 1.01)}
A_POSE |= {"lower_leg": (0, 0.131, 0.5), "foot": (0, 0.173, 0.08), "toes": (0.13, 0.19, 0.025)}
CURVED = {"spine": (0.02, 0, 1.05), "chest": (-0.02, 0, 1.22), "upper_chest": (-0.04, 0, 1.35)}
CURVED |= {"neck": (-0.03, 0, 1.47), "head": (0.01, 0, 1.57), "shoulder": (0.02, 0.03, 1.38)}
SKELETONS = {
    name: rw.ik.Skeleton.from_tpose(points)
    for name, points in {
        "adult": joints(),
        "a-posed": joints(**A_POSE),
        "curved": joints(**CURVED, lower_leg=(0.03, 0.09, 0.5)),
        "no upper chest": joints(without=["upper_chest"], **CURVED),
        "no toes": joints(without=["toes"]),
        "a-posed and bare": joints(without=["upper_chest", "toes"], **A_POSE),
        "ape": joints(lower_arm=(0, 0.5, 1.42), hand=(0, 1.1, 1.42), lower_leg=(0, 0.09, 0.28)),
        "stubby": joints(lower_arm=(0, 0.28, 1.42), hand=(0, 0.36, 1.42), head=(0.1, 0, 1.9)),
        "equal bones": joints(lower_arm=(0, 0.47, 1.42), lower_leg=(0, 0.09, 0.495)),
        "merged joints": joints(spine=(0, 0, 0.95), neck=(0, 0, 1.57), shoulder=(0, 0.18, 1.42)),
        "lopsided": joints(left_hand=(0, 0.62, 1.42), right_foot=(0, -0.09, 0.2)),
        "doll": {name: point / 8 for name, point in joints().items()},
    }.items()
}


def at(position, **degrees):
    """Poses, turned about the world's axes in the order given: at((0, 0, 1), y=20, z=90)."""
    # Always three axes, since versions of SciPy disagree on the shape of a single angle.
    degrees |= {axis: 0 for axis in "xyz" if axis not in degrees}
    angles = np.stack(np.broadcast_arrays(*degrees.values()), axis=-1)
    return posed(position, Rotation.from_euler("".join(degrees), angles, degrees=True))


def posed(position, rotation):
    quaternion = rotation.as_quat()
    batch = np.broadcast_shapes(np.shape(position)[:-1], quaternion.shape[:-1])
    parts = np.broadcast_to(position, (*batch, 3)), np.broadcast_to(quaternion, (*batch, 4))
    return np.concatenate(parts, axis=-1)


def standing(skeleton=ADULT):
    """The targets of the T-pose, but for the hands'."""
    names = (name for name in ENDS if "hand" not in name)
    return {name: at(skeleton.joints[skeleton.index(name)]) for name in names}


def solve(targets, skeleton=ADULT, weights=None, **options):
    """Solves a standing body, with `targets` added or in place of its own."""
    options = rw.ik.Options(**options)
    return rw.ik.solve(skeleton, **standing(skeleton) | targets, weights=weights, options=options)


def where(pose, bone):
    return pose.bone(bone)[..., :3]


def turn(pose, bone):
    return Rotation.from_quat(pose.bone(bone)[..., 3:])


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def unit(vectors):
    return vectors / length(vectors)[..., None]


def angle(first, second):
    """Between vectors, in degrees."""
    return np.degrees(np.arctan2(length(np.cross(first, second)), np.sum(first * second, axis=-1)))


def degrees_between(first, second):
    return np.degrees((first.inv() * second).magnitude())


def limb(pose, side, kind):
    """Its root, middle joint and end."""
    return [where(pose, f"{side}_{bone}") for bone in LIMB_BONES[kind]]


def limb_lengths(skeleton, side, kind):
    points = skeleton.joints[[skeleton.index(f"{side}_{bone}") for bone in LIMB_BONES[kind]]]
    return length(np.diff(points, axis=0))


def across(vectors, axis):
    return vectors - axis * np.sum(vectors * axis, axis=-1, keepdims=True)


def bend(pose, side, kind):
    """Where the elbow or knee points."""
    root, middle, end = limb(pose, side, kind)
    return unit(across(middle - root, unit(end - root)))


def directions(random, count):
    return unit(random.normal(size=(count, 3)))


def rotations(random, count):
    return Rotation.from_quat(random.normal(size=(count, 4)))


def wild_targets(random, count, skeleton=ADULT, names=ENDS + GUIDES):
    """Anywhere near the body, at any rotation."""
    size = skeleton.joints[skeleton.index("head"), 2]
    return {
        name: posed(size * random.normal((0, 0, 0.6), 0.3, (count, 3)), rotations(random, count))
        for name in names
    }


def forward_kinematics(skeleton, hips, quaternions):
    """Every joint (N, bones, 3), from the hips' position (N, 3) and rotations (N, bones, 4)."""
    rest, placed = skeleton.joints, [hips]
    for bone, parent in list(enumerate(skeleton.parents))[1:]:
        offset = Rotation.from_quat(quaternions[:, parent]).apply(rest[bone] - rest[parent])
        placed.append(placed[parent] + offset)
    return np.stack(placed, axis=1)


def random_bodies(random, count, skeleton, spine=0.15, limbs=0.7):
    """Poses made by turning each joint, by angles with these deviations, and facing any way."""
    turns = [rotations(random, count)]
    for name, parent in list(zip(skeleton.bones, skeleton.parents, strict=True))[1:]:
        spread = 0 if "shoulder" in name else limbs if name.startswith(SIDES) else spine
        turns.append(turns[parent] * Rotation.from_rotvec(random.normal(0, spread, (count, 3))))
    quaternions = np.stack([each.as_quat() for each in turns], axis=1)
    positions = forward_kinematics(skeleton, random.normal(size=(count, 3)), quaternions)
    return rw.ik.Pose(skeleton, positions, quaternions)


def assert_sound(pose, tolerance=2e-5):
    """The pose is finite, and is nothing but a position of the hips and rotations."""
    positions = pose.positions.reshape(-1, *pose.positions.shape[-2:])
    quaternions = pose.rotations.reshape(-1, *pose.rotations.shape[-2:])
    assert np.isfinite(positions).all()
    assert_near(length(quaternions), 1, 1e-5)
    assert_near(
        forward_kinematics(pose.skeleton, positions[:, 0], quaternions), positions, tolerance
    )


def assert_near(actual, expected, tolerance=1e-5):
    expected = np.broadcast_to(expected, np.shape(actual))
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, equal_nan=False)


def assert_same(first, second):
    np.testing.assert_array_equal(first.positions, second.positions)
    np.testing.assert_array_equal(first.rotations, second.rotations)
