"""Films docs/images/handover.gif, which opens the README. It takes about four minutes."""

from collections.abc import Iterator

from studio import IMAGES

import rollwalk as rw
from rollwalk.appearance import SKIN_TONES

world = rw.scenes.flat()
rider = rw.WheelchairReplicant(
    world,
    (4.35, 5.0, 0),
    heading=-1.57,
    height=1.68,
    appearance=rw.Appearance(
        figure="feminine",
        hair_style="bun",
        skin=SKIN_TONES[5],
        hair=(0.12, 0.1, 0.1),
        trousers=(0.66, 0.56, 0.44),
    ),
)
helper = rw.Replicant(
    world,
    (3.3, 3.3, 0),
    heading=-2.4,
    solid=True,
    appearance=rw.Appearance(skin=SKIN_TONES[1], sleeves="long"),
)
mug = world.add_object("mug", (2.0, 2.3, 0.5), on=world.find(name="coffee_table")[0])


def story() -> Iterator[object]:
    arrival = rider.navigate_to((3.8, 2.95, 0), heading=-2.0)
    yield helper.navigate_to(mug)
    yield helper.pick_up(mug)
    yield arrival
    rider.look_at(helper)
    yield helper.navigate_to(rider)
    helper.look_at(rider)
    yield helper.give(rider)


camera = rw.Camera(world, (4.75, 0.3, 1.5), (3.0, 2.9, 0.72), (768, 432), fov=0.72, quality="high")
with rw.Video(IMAGES / "handover.gif", fps=50 / 3) as video:
    action = helper.do(story())
    video.film(camera, action, speed=1.25)
    video.film(camera, 0.8)
    if action.status != rw.ActionStatus.success:
        raise SystemExit(repr(action))
