"""Makes the pictures of docs/ik.md. Needs Pillow and SciPy."""

import numpy as np
from mannequin import BACK, FRONT, OBLIQUE, PROP, SIDE, Panel, rod, save
from scipy.spatial.transform import Rotation
from studio import IMAGES

import rollwalk as rw

SKELETON = rw.ik.Skeleton.default()
WHOLE = {"centre": (0.05, 0, 0.9), "extent": 2.0}
LOW = {"centre": (0.15, 0, 0.7), "extent": 1.55}


def at(x: float, y: float, z: float, yaw: float = 0, pitch: float = 0) -> np.ndarray:
    """A pose. The angles are degrees, and a positive pitch looks down."""
    return np.array([x, y, z, *Rotation.from_euler("ZY", (yaw, pitch), degrees=True).as_quat()])


def right_hand(position: tuple, fingers: tuple, palm: tuple) -> np.ndarray:
    """A wrist's pose, from where the fingers point and the palm faces."""
    turn = Rotation.align_vectors([fingers, palm], [(0, -1, 0), (0, 0, -1)], (np.inf, 1))[0]
    return np.array([*position, *turn.as_quat()])


def mirrored(target: np.ndarray | tuple) -> np.ndarray:
    return np.multiply(target, (1, -1, 1, -1, 1, -1, 1)[: len(target)])


def both(joint: str, right: np.ndarray | tuple) -> dict:
    return {f"right_{joint}": right, f"left_{joint}": mirrored(right)}


STANDING = {"head": at(0, 0, 1.57), "hips": at(0, 0, 0.95), **both("foot", at(0, -0.09, 0.08))}


def panel(caption: str, targets: dict, marked: str = "", look: dict | None = None, **options):
    """Solves, and marks the targets that `marked` names. An empty caption lists the options."""
    pose = rw.ik.solve(SKELETON, **targets, options=rw.ik.Options(**options))
    caption = caption or "\n".join(f"{name}={value!r}" for name, value in options.items())
    return Panel(caption, pose, [targets[name] for name in marked.split()], **(look or {}))


def wheels() -> list:
    angles = np.linspace(0, 2 * np.pi, 25)
    ring = np.column_stack([0.27 * np.cos(angles), 0 * angles, 0.3 + 0.27 * np.sin(angles)])
    rims = [ring + np.array([0, y, 0]) for y in (-0.3, 0.3)]
    seat = rw.Box((0.42, 0.42, 0.04), position=(0.12, 0, 0.45), color=PROP)
    return [seat, *(rod(rim[i], rim[i + 1], 0.012, PROP) for rim in rims for i in range(24))]


def head_and_hands() -> list[Panel]:
    cases = {
        "standing": {"head": at(0, 0, 1.57), **both("hand", (0.35, -0.17, 1.15))},
        "a lower head bends the knees": {
            "head": at(0.1, 0, 1.35, pitch=20),
            **both("hand", (0.45, -0.17, 0.95)),
        },
        "crouching": {"head": at(0.25, 0, 0.9, pitch=30), **both("hand", (0.5, -0.15, 0.35))},
    }
    step = rw.Box((0.5, 0.3, 0.2), position=(0.05, -0.16, 0.1), color=PROP)
    pose = rw.ik.solve(SKELETON, at(0, 0, 1.55), ground=lambda at, *_: 0.2 * (at[1] < -0.01))
    return [
        *(panel(name, targets, "left_hand right_hand", WHOLE) for name, targets in cases.items()),
        Panel("a head alone, and\nground= with a step", pose, props=[step], **WHOLE),
    ]


def spine() -> list[list[Panel]]:
    side = {"view": SIDE, "centre": (0.1, 0, 1.25)}
    pulled = STANDING | {"head": at(0.3, 0, 1.7, pitch=15)}
    pressed = STANDING | {"head": at(0.12, 0, 1.42)}
    lowered = STANDING | {"head": at(0, 0, 1.55)}
    turned = STANDING | {"head": at(0, 0, 1.57, yaw=-70)}
    guided = STANDING | {"head": at(0.17, 0, 1.52), "chest": at(-0.02, 0, 1.22, pitch=15)}
    twisted = STANDING | {"chest": at(0, 0, 1.22, yaw=-45)}
    bent = STANDING | {"head": at(0.45, 0, 1.4, pitch=50)}
    return [
        [
            panel("head too far:\nhips_priority=0", pulled, look=side | {"props": bar(pulled)}),
            panel("", pulled, look=side | {"props": bar(pulled)}, hips_priority=1),
            panel("head too near:\nthe default", pressed, look=side | {"props": bar(pressed)}),
            panel("", pressed, look=side | {"props": bar(pressed)}, contortionist=True),
        ],
        [
            panel("head 2 cm low:\nthe default", lowered, look=side),
            panel("", lowered, look=side, prevent_buckling=0),
            panel("pulled forward:\nthe default", bent, look=side),
            panel("", bent, look=side, preserve_curvature=False),
        ],
        [
            panel("head turned:\nthe default", turned, look={"view": FRONT}),
            panel("", turned, look={"view": FRONT}, chest_follows_head=1),
            panel("a turned chest target", twisted, look={"view": FRONT}),
            panel("a chest target\nthat rounds the back", guided, look=side),
        ],
    ]


def bar(targets: dict) -> list:
    """Red rods through the head's and hips' targets, where a ball would be hidden."""
    reach = np.array([0, 0.3, 0])
    points = (targets[name][:3] for name in ("head", "hips"))
    return [rod(point - reach, point + reach, 0.02, (0.95, 0.2, 0.15)) for point in points]


def everyday_elbows() -> list[list[Panel]]:
    def standing(caption: str, hands: dict, view: tuple = OBLIQUE) -> Panel:
        return panel(
            caption, STANDING | hands, look={"view": view, "centre": (0.1, 0, 1.4), "extent": 1.5}
        )

    def seated(caption: str, view: tuple) -> Panel:
        targets = {"head": at(0.1, 0, 1.18, pitch=8), "hips": at(0, 0, 0.57)}
        targets |= both("foot", at(0.48, -0.09, 0.14))
        targets |= both("hand", right_hand((0.02, -0.31, 0.66), (0.5, 0, -1), (0, 1, -0.2)))
        return panel(caption, targets, look=LOW | {"view": view, "props": wheels()})

    return [
        [
            standing("hanging", {}),
            seated("on the rims", SIDE),
            seated("from behind", (-1, 0, 0.2)),
            standing("carrying", both("hand", (0.33, -0.15, 1.16))),
        ],
        [
            standing("overhead", both("hand", (0.1, -0.2, 1.92))),
            standing("across the body", {"right_hand": (0.3, 0.15, 1.35)}),
            standing("at the mouth", {"right_hand": (0.2, -0.08, 1.47)}),
            standing("behind the back", both("hand", (-0.16, -0.07, 1.03)), BACK),
        ],
    ]


def turned_hands() -> list[Panel]:
    wrist, look = (0.34, -0.13, 1.3), {"view": (1, -0.25, 0.25), "extent": 1.0}
    hands = {
        "palm up": ((1, -0.3, 0.2), (0, 0, 1)),
        "thumb up": ((1, 0, 0.4), (0, 1, 0)),
        "palm down, fingers in": ((0.5, 1, 0), (0, 0, -1)),
        "thumb down": ((0.6, 1, -0.2), (1, -0.6, 0)),
    }
    return [
        panel(name, STANDING | {"right_hand": right_hand(wrist, *turn)}, look=look)
        for name, turn in hands.items()
    ]


def arms() -> list[list[Panel]]:
    far = STANDING | {"right_hand": (0.5, -0.18, 1.87)}
    high = {"view": SIDE, "centre": (0.25, 0, 1.5)}
    near = STANDING | {"right_hand": (0.34, -0.13, 1.3), "right_elbow": (0.15, -0.5, 1.42)}
    almost = STANDING | {"right_hand": (0, -0.76, 1.42)}
    wide = {"view": FRONT, "centre": (0, -0.35, 1.35), "extent": 1.6}
    hip = rw.ik.HandParent("hips", right_hand((-0.01, -0.2, 0.1), (0.5, 0.4, -0.6), (0, 1, -0.3)))
    wrist = rw.ik.HandParent("left_lower_arm", (0.06, 0.2, 0.03))
    leaning = STANDING | {"hips": at(0, 0.06, 0.93, yaw=20)}
    watching = STANDING | {"left_hand": (0.3, -0.02, 1.25), "head": at(0, 0, 1.57, pitch=25)}
    return [
        [
            panel("a far target:\nthe default", far, "right_hand", high),
            panel("", far, "right_hand", high, shoulders=0),
            panel(
                "at arm's length:\narm_struggle=(1, 1)",
                almost,
                "right_hand",
                wide,
                arm_struggle=(1, 1),
            ),
            panel("", almost, "right_hand", wide, arm_struggle=(0.8, 1.6)),
        ],
        [
            panel("no elbow target", near | {"right_elbow": None}),
            panel("an elbow target", near, "right_elbow"),
            panel(
                "a hand parented\nto the hips", leaning, look={"view": FRONT}, right_hand_parent=hip
            ),
            panel("a hand parented\nto the other forearm", watching, right_hand_parent=wrist),
        ],
    ]


def legs() -> list[list[Panel]]:
    squat = {"head": at(0.1, 0, 1.2), "hips": at(-0.15, 0, 0.65, pitch=20)}
    front = {"view": FRONT, "centre": (0, 0, 0.72), "extent": 1.65}
    riding = {"head": at(0, 0, 1.27), "hips": at(0, 0, 0.65)} | both("foot", at(0.05, -0.2, 0.2))
    riding |= both("knee", (0.3, -0.4, 0.25))
    kneeling = {"head": at(0.05, 0, 0.89), "hips": at(0, 0, 0.27)}
    kneeling |= both("foot", at(-0.04, -0.09, 0.13, pitch=110)) | both("hand", (0.25, -0.12, 0.36))
    close = {"view": SIDE, "centre": (0.14, 0, 0.52), "extent": 1.3}
    knees = "left_knee right_knee"
    return [
        [
            panel("feet straight", squat | both("foot", at(0, -0.14, 0.08)), look=front),
            panel("feet turned out", squat | both("foot", at(0, -0.14, 0.08, -40)), look=front),
            panel("knee targets", riding, knees, front),
            panel("", riding, knees, front, left_straddle=True, right_straddle=True),
        ],
        [
            panel("kneeling:\nthe default", kneeling, look=close),
            panel("", kneeling, look=close, double_knees=1),
        ],
    ]


def main() -> None:
    save(IMAGES / "ik_head_and_hands.png", head_and_hands())
    save(IMAGES / "ik_spine.png", *spine())
    save(IMAGES / "ik_arms.png", *arms())
    save(IMAGES / "ik_elbows.png", *everyday_elbows(), turned_hands())
    save(IMAGES / "ik_legs.png", *legs())


if __name__ == "__main__":
    main()
