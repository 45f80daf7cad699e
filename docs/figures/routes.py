"""Draws docs/images/routes.png: plans, and the tracks that were driven along them."""

import math
import sys

import numpy as np
import shapely
from PIL import Image, ImageDraw
from studio import IMAGES, PROJECT

import rollwalk as rw

sys.path.insert(0, str(PROJECT / "tests"))
from ways import walled_in

CHAIR = [(-0.3, 0.325), (0.31, 0.325), (0.55, 0.29), (0.55, 0.165), (0.74, 0.165)]
CHAIR += [(x, -y) for x, y in reversed(CHAIR)]
BLUE, ORANGE = (40, 100, 200), (230, 120, 20)


def panel(world, journeys, centre, span, size, title):
    """A view from above, with each plan in white, and over it the track and the chair's outline."""
    pixels = 2 * size
    camera = rw.Camera(world, (*centre, 200), (centre[0], centre[1] + 0.01, 0), (pixels, pixels))
    camera.fov, camera.cutaway = 2 * math.atan(span / 400), 1.4
    frame = camera.render()
    heights = np.nan_to_num(np.clip(frame.points()[..., 2], 0, 1.3))
    grey = np.where(frame.segmentation > 0, 225 - 125 * heights, 255)
    image = Image.fromarray(grey.astype(np.uint8)).convert("RGB")
    draw = ImageDraw.Draw(image)

    def at(points):
        return [
            tuple(each)
            for each in pixels * (0.5 + (np.array(points)[:, :2] - centre) * (1, -1) / span)
        ]

    for kind, start, goal, heading in journeys:
        replicant = kind(world, start[:3], start[3])
        is_chair = kind is rw.WheelchairReplicant
        draw.line(at(replicant.plan_route(goal, heading=heading).places), "white", 9)
        action, track = replicant.navigate_to(goal, heading=heading), []
        while not track or action.wait(0.05) == rw.ActionStatus.ongoing:
            track.append((*replicant.position[:2], replicant.heading))
        assert action.status == rw.ActionStatus.success, action
        for x, y, turn in [*track[::22], track[-1]] * is_chair:
            turned = np.array(CHAIR) @ [
                [math.cos(turn), math.sin(turn)],
                [-math.sin(turn), math.cos(turn)],
            ]
            draw.polygon(at(turned + np.array([x, y])), outline=BLUE, width=2)
        draw.line(at(track), "black" if is_chair else ORANGE, 4)
        world.remove(replicant)
    draw.text((12, 8), title, "black", font_size=30, stroke_width=4, stroke_fill="white")
    return image.resize((size, size), Image.Resampling.LANCZOS)


def main():
    """Draws the four panels."""
    chair, walker = rw.WheelchairReplicant, rw.Replicant
    door = (
        shapely.box(-2, -2, -0.06, 2)
        | shapely.box(0.06, -2, 2, 2)
        | shapely.box(-1, -0.4075, 1, 0.4075)
    )
    corner = shapely.LineString([(-3, 0), (0, 0), (0, 3)]).buffer(
        0.4575, cap_style="flat", join_style="mitre"
    )
    circle = shapely.Point(0, 0).buffer(0.7625)
    small = [
        (door, (-1, -1.4, 0, 1.57), (1.1, -1.1, 0), None, (0, 0), 4.3, "815 mm door"),
        (corner, (-2.4, 0, 0, 0), (0, 2, 0), None, (-1.25, 1.25), 3.9, "915 mm corridors"),
        (circle, (-0.2, 0, 0, 0), (0.2, 0, 0), math.pi, (0, 0.05), 1.9, "1,525 mm circle"),
    ]
    sheet = Image.new("RGB", (1000, 750), "white")
    for index, (floor, start, goal, heading, *view, title) in enumerate(small):
        picture = panel(walled_in(floor), [(chair, start, goal, heading)], *view, 250, title)
        sheet.paste(picture, (0, 250 * index))
    journeys = [
        (chair, (1.525, 7.733, 0, math.pi), (7.6, 6.2, 0), None),
        (walker, (1.15, 4.93, 0, -1.5), (8.6, 2.2, 0), None),
    ]
    title = "Plans (white), and the tracks of a chair (black) and a walker (orange)"
    sheet.paste(panel(rw.scenes.flat(), journeys, (4.8, 4.2), 10.1, 750, title), (250, 0))
    sheet.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        IMAGES / "routes.png", optimize=True
    )


if __name__ == "__main__":
    main()
