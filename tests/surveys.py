"""Measures a home from the solid shapes in its world, knowing nothing of how it was made."""

import itertools

import numpy as np
import shapely
from scipy.spatial.transform import Rotation

import rollwalk as rw
from rollwalk.storage import tables

CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
# A prism that just holds a round shape.
PRISM = np.array(
    [(np.cos(a), np.sin(a), z) for a in np.arange(24) * np.pi / 12 for z in (-1, 1)]
) * (1.009, 1.009, 1)
UNDERFOOT = ("floor", "threshold", "step")


def solids(world):
    """Yields each body with the corners of each of its solid shapes, in the world."""
    stored = tables.unpack(world._core.store(), tables.current_layouts())
    pieces = stored["pieces"]
    owners = np.repeat(np.arange(len(world.bodies)), stored["body_models"]["piece_count"])
    bodies, shapes = world.bodies, pieces["shape"]
    poses = np.array([body.pose for body in bodies])[owners]
    outer = Rotation.from_quat(poses[:, 3:])
    axes = (outer * Rotation.from_quat(shapes["pose"][:, 3:])).as_matrix()
    centres = poses[:, :3] + outer.apply(shapes["pose"][:, :3].astype(float))
    for index in np.flatnonzero(pieces["flags"] & 1):
        unit = CORNERS if shapes["kind"][index] == 0 else PRISM
        yield bodies[owners[index]], centres[index] + unit * shapes["half"][index] @ axes[index].T


class Survey:
    """The clear floor of a home: all that has nothing over it, up to a tall person's head."""

    def __init__(self, world):
        self.world = world
        self.rooms = {room.name: shapely.Polygon(room.polygon) for room in world.rooms}
        self.floor = shapely.union_all(list(self.rooms.values()))
        self.levels = {
            name: self.of("floor", f"{name}_floor")[0].bounds[1, 2] for name in self.rooms
        }
        shadows, slabs = [], set()
        self._solids = list(solids(world))
        for body, corners in self._solids:
            if body.category == "ramp" and body.id not in slabs:
                slabs.add(body.id)  # its other shapes are kerbs
            elif body.category not in UNDERFOOT and corners[:, 2].min() < 2.0:
                shadows.append(shapely.multipoints(corners[:, :2]).convex_hull)
        self.clear = self.floor.difference(shapely.union_all(shadows))

    def of(self, category, name=None):
        bodies = (body for body in self.world.bodies if body.category == category)
        return [body for body in bodies if name in (None, body.name)]

    def level_at(self, point):
        place = shapely.Point(point[:2])
        return self.levels[min(self.rooms, key=lambda name: self.rooms[name].distance(place))]

    def reached(self, width, doorways_too=True):
        """Where the middle of a disc can get to from the start, on the level or not."""
        clear = self.clear
        if not doorways_too:
            middles = [shapely.Point(self.doorway(frame)[0]) for frame in self.of("door_frame")]
            clear = shapely.union_all([clear, *(at.buffer(width / 2 + 0.02) for at in middles)])
        start = shapely.Point(self.world.start[0][:2])
        (part,) = (it for it in shapely.get_parts(clear.buffer(-width / 2)) if it.contains(start))
        return part

    def doorway(self, frame):
        """Its middle, the direction through it, and its clear width by two rays."""
        middle = frame.bounds.mean(axis=0)
        along = rw.rotations.rotate(frame.rotation, (1, 0, 0))
        beside = middle + 0.02 * np.array([-along[1], along[0], 0])  # of the seam in the wall
        left, right = (self.world.raycast(beside, way).distance for way in (along, -along))
        middle += along * (left - right) / 2
        return middle[:2], np.array([-along[1], along[0]]), left + right

    def profile(self, frame, spacing=0.01):
        """The height of the ground along a line through a doorway, for as far as it is clear."""
        middle, through, _ = self.doorway(frame)
        line = shapely.LineString([middle - 2.5 * through, middle + 2.5 * through])
        rooms = [it for it in self.rooms.values() if it.distance(shapely.Point(middle)) < 0.01]
        line = line.intersection(shapely.union_all(rooms).buffer(-0.1))
        parts = shapely.get_parts(line.intersection(self.clear.buffer(-0.02)))
        line = min(parts, key=shapely.Point(middle).distance)
        points = shapely.line_interpolate_point(line, np.arange(0, line.length, spacing))
        rays = (
            self.world.raycast((*at, 1.5), (0, 0, -1)) for at in shapely.get_coordinates(points)
        )
        return np.array([hit.position[2] for hit in rays])

    def can_turn_in(self, name, diameter=1.525):
        return not self.clear.intersection(self.rooms[name]).buffer(-diameter / 2).is_empty

    def small_things(self):
        """The movable bodies that are up on something, and the height of each one's middle."""
        for body in self.world.bodies:
            level = self.level_at(body.position)
            if body.motion == "dynamic" and not body.joint and body.bounds[0, 2] > level + 0.05:
                yield body, body.position[2] - level

    def has_knee_room(self, body):
        """Whether 760 × 430 mm under its front is clear, up to 685 mm."""
        centre = self.before(body, -0.215, 0.01 + 0.675 / 2)
        return not self.world.overlap(
            rw.Box((0.43, 0.76, 0.675), position=centre, rotation=body.rotation)
        )

    def before(self, body, distance, height):
        ahead = rw.rotations.rotate(body.rotation, (1, 0, 0))
        front = max(
            ((corners - body.position) @ ahead).max() for it, corners in self._solids if it is body
        )
        x, y, _ = body.position + ahead * (front + distance)
        return (x, y, self.level_at(body.position) + height)
