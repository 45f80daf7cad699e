"""Draws docs/images/joints.jpg: a rider pulls a door open and pushes one, and a walker a drawer."""

import shapely
from numpy.typing import NDArray
from studio import save

import rollwalk as rw

SIZE = (400, 380)


def two_rooms() -> rw.World:
    rooms = {"hall": shapely.box(0, 0, 4, 4), "bedroom": shapely.box(4, 0, 8, 4)}
    door = [(4, 0.5), (4, 1.4)]
    return rw.scenes.from_floorplan(rooms, [door], [], furnish=False, leaves="closed", seed=4)


def moments(
    person: rw.BaseReplicant, joint: rw.Joint, eye: tuple, aim: tuple, shares: tuple
) -> list[NDArray]:
    """As the joint passes each share of its way."""
    action = person.open(joint.body)
    camera = rw.Camera(person.world, eye, aim, SIZE, 0.8, quality="high")
    frames = []
    for share in shares:
        while joint.openness < share and not action.done:
            person.world.step()
        frames.append(camera.render().rgb)
    return frames


if __name__ == "__main__":
    shares = (0.01, 0.45, 0.95)
    world = two_rooms()
    rider = rw.WheelchairReplicant(world, (6.5, 2.5, 0))
    pulling = moments(rider, world.joints[0], (6.3, 3.7, 2.2), (4.9, 1.0, 0.85), shares)
    world = two_rooms()
    rider = rw.WheelchairReplicant(world, (2, 1, 0))
    pushing = moments(rider, world.joints[0], (1.3, 2.7, 2.1), (3.8, 1.0, 0.9), shares[1:2])
    world = two_rooms()
    world.add_object("dresser", (0.32, 2, 0.45), size=(0.5, 1.0, 0.9))
    top = world.find(name="dresser_drawer_1")[0]
    world.add_object("apple", inside=top)
    walker = rw.Replicant(world, (2, 2, 0))
    sliding = moments(walker, top.joint, (2.6, 0.4, 2.4), (0.7, 2.0, 0.85), shares[2:])
    save("joints.jpg", [[*pulling, *pushing, *sliding]])
