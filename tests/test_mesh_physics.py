"""Hulls and triangles in the physics, against primitives of the same shape and against geometry."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import rollwalk as rw
from meshes import Triangles, block, cup, join, revolved, sheet, wall, world_of
from rollwalk.assets import blocks

BODIES = [rw.Replicant, rw.WheelchairReplicant]
CUBE = block((-0.05,) * 3, (0.05,) * 3).mesh()


def loose(part):
    """With no two triangles sharing a vertex, so that none can be merged."""
    corners = part.vertices[part.faces]
    middles = corners.mean(axis=1, keepdims=True)
    corners = middles + (corners - middles) * (1 + 1e-4)
    return Triangles(corners.reshape(-1, 3), np.arange(part.faces.size).reshape(-1, 3))


def floor(cell=0.11):
    return loose(sheet((-4, -4, 0), (8, 0, 0), (0, 8, 0), cell))


FLOOR = floor().mesh()


def floors():
    """A floor of 10,000 triangles, and a box."""
    worlds = rw.World(), rw.World()
    worlds[0].add_mesh(FLOOR, motion="static")
    worlds[1].add_box((8, 8, 0.2), (0, 0, -0.1), motion="static")
    return worlds


ADDERS = {
    "box": lambda world, at: world.add_box((0.1,) * 3, at, friction=0.02),
    "ball": lambda world, at: world.add_sphere(0.05, at),
    "can": lambda world, at: world.add_cylinder(0.06, 0.1, at, friction=0.02),
    "pill": lambda world, at: world.add_capsule(0.05, 0.3, at, (0.5**0.5, 0, 0, 0.5**0.5)),
    "hull": lambda world, at: world.add_mesh(CUBE, at, friction=0.02),
}


@pytest.mark.parametrize("kind", ADDERS)
def test_things_cross_seams_as_if_there_were_none(kind):
    ends = []
    for world in floors():
        body = ADDERS[kind](world, (-2, -0.3, 0.05))
        body.velocity = (2.0, 0.3, 0)
        for _ in range(120):
            world.step()
            assert body.position[2] == pytest.approx(0.05, abs=5e-4)
        ends.append(body.position)
    assert ends[0][0] > -0.8
    assert ends[0] == pytest.approx(ends[1], abs=0.01)


def test_a_box_slides_from_one_slab_on_to_the_next():
    world = world_of(block((-2, -1, -0.1), (0, 1, 0)), block((0, -1, -0.2), (2, 1, 0)))
    box = world.add_box((0.1,) * 3, (-0.5, 0, 0.05), friction=0.0)
    box.velocity = (1, 0, 0)
    world.step(100)
    assert box.position == pytest.approx((0.5, 0, 0.05), abs=0.002)


@pytest.mark.parametrize("kind", ADDERS)
@pytest.mark.parametrize("roughness", [0, 0.002])
def test_dropped_things_come_to_rest(kind, roughness):
    world = world_of(sheet((-1, -1, 0), (2, 0, 0), (0, 2, 0), 0.04).roughened(roughness))
    body = ADDERS[kind](world, (0.013, 0.02, 0.3))
    world.step(400)
    assert body.position[2] == pytest.approx(0.05, abs=5e-4 + 1.5 * roughness)
    assert np.linalg.norm(body.velocity) < 0.03


@pytest.mark.parametrize("kind", ADDERS)
@pytest.mark.parametrize("speed", [2, 20, -100])
def test_nothing_passes_through_a_wall_with_no_thickness(kind, speed):
    world = world_of(loose(wall((0, -2), (0, 2), -30, 3, cell=0.7)))
    body = ADDERS[kind](world, (-np.sign(speed), 0.1, 2))
    body.velocity = (speed, 0, 0)
    world.step(100)
    assert body.position[0] * np.sign(speed) < -0.04


@pytest.mark.parametrize("make", BODIES)
def test_bodies_drive_over_triangles_as_over_a_box(make):
    ends = []
    for world in floors():
        replicant = make(world, (-2, -1, 0))
        replicant.drive(0.9, 0.3)
        for _ in range(30):
            world.step(10)
            assert not replicant.dynamic.collisions
        ends.append(replicant.pose)
    assert ends[0][0] > 0
    assert ends[0] == pytest.approx(ends[1], abs=1e-3)


@pytest.mark.parametrize("make", BODIES)
@pytest.mark.parametrize("is_flipped", [False, True])
@pytest.mark.parametrize("heading", [0.0, 1.0])
def test_bodies_meet_a_thin_wall_as_they_do_a_box(make, is_flipped, heading):
    worlds, sheer = floors(), loose(wall((1.5, -4), (1.5, 4), cell=0.13))
    walls = [
        worlds[0].add_mesh((sheer.flipped() if is_flipped else sheer).mesh(), motion="static"),
        worlds[1].add_box((0.2, 8, 2.5), (1.6, 0, 1.25), motion="static"),
    ]
    ends = []
    for world, barrier in zip(worlds, walls, strict=True):
        replicant = make(world, (0, -2, 0), heading)
        replicant.drive(1.0, 0.0)
        world.step(400)
        assert replicant.bounds[1, 0] < 1.52
        assert any(barrier.id in ids for ids in replicant.dynamic.collisions.values())
        ends.append(replicant.position)
    assert ends[0] == pytest.approx(ends[1], abs=0.03)


@pytest.mark.parametrize("make", BODIES)
def test_a_hand_stops_at_a_thin_wall(make):
    world = world_of(floor(2.0), loose(wall((-1, -0.5), (1, -0.5), cell=0.05)))
    replicant = make(world)
    replicant.set_targets(right_hand=(0.2, -0.9, 1.0))
    world.step(150)
    assert -0.5 < replicant.dynamic.body_parts[rw.BodyPart.right_hand][1] < -0.25


def test_a_hull_tumbles_as_a_box_of_its_shape():
    offset = np.array([0.3, -0.2, 0.1])
    half = np.array([0.05, 0.1, 0.2])
    world = rw.World()
    box = world.add_box(2 * half, offset + (0, 5, 0), mass=3)
    hull = world.add_mesh(block(offset - half, offset + half, 0.07).mesh(), mass=3)
    for body in (box, hull):
        body.apply_torque((1, 2, 0.5))
    world.step(50)
    assert hull.angular_velocity == pytest.approx(box.angular_velocity, rel=1e-3)
    assert hull.bounds == pytest.approx(box.bounds - (0, 5, 0), abs=1e-3)


def test_a_cone_has_a_cones_centre_of_mass_and_inertia():
    world = rw.World()
    cone = world.add_mesh(revolved([(0, 0), (0.1, 0), (0, 0.4)], 96).mesh(), mass=2.0)
    cone.apply_impulse((0.1, 0, 0), (0, 0, 0.1))
    cone.apply_torque((0, 0, 0.6))
    world.step()
    assert cone.angular_velocity == pytest.approx((0, 0, 0.006 / (0.3 * 2 * 0.01)), abs=0.005)


def test_an_inertial_may_be_a_sequence_that_makes_its_items_afresh():
    parts = ((0, 0.2, 0), (0, 0, 0, 1), (0.5, 0.25, 0.4))

    class Fresh(list):
        def __getitem__(self, index):
            return np.array(parts[index])

        def __iter__(self):
            return map(np.array, parts)

    given, fresh = rw.World(), rw.World()
    given.add_box((0.1,) * 3, inertial=parts)
    fresh.add_box((0.1,) * 3, inertial=Fresh(parts))
    assert fresh.snapshot() == given.snapshot()
    for wrong in (np.zeros(3, "datetime64[s]"), np.eye(3), np.array(1.0), 3, parts[:2]):
        with pytest.raises((TypeError, ValueError), match=r"centre of mass|principal axes"):
            fresh.add_box((0.1,) * 3, inertial=wrong)


def test_a_given_inertial_is_used_and_kept():
    world = rw.World()
    inertial = ((0, 0.2, 0), rw.rotations.from_heading(np.pi / 2), (0.5, 0.25, 0.4))
    world.add_box((0.1,) * 3, inertial=inertial)
    for each in (world.clone(), world):
        each.bodies[0].apply_impulse((0, 0, 1), (0, 0, 0))
        each.step()
        assert each.bodies[0].angular_velocity == pytest.approx((-0.2 / 0.25, 0, 0), abs=1e-4)
    with pytest.raises(ValueError, match="moment of inertia"):
        world.add_box((0.1,) * 3, inertial=(*inertial[:2], (1, 0, 1)))


def test_hulls_stack():
    world = floors()[0]
    can = revolved([(0, 0), (0.05, 0), (0.05, 0.1), (0, 0.1)], 32).mesh()
    stack = [
        world.add_mesh(can if level % 2 else CUBE, (0.003 * level, 0, 0.102 * level + lift))
        for level, lift in enumerate([0.05, 0, 0.05, 0, 0.05])
    ]
    world.step(300)
    assert all(body.asleep for body in stack)
    assert stack[-1].position == pytest.approx((0.012, 0, 0.45), abs=0.003)


def test_a_ball_rolls_to_the_bottom_of_a_bowl():
    angles = np.linspace(0, 1.3, 14)
    world = world_of(revolved(np.column_stack([np.sin(angles), 1 - np.cos(angles)]) / 2, 32))
    ball = world.add_sphere(0.04, (0.3, 0.05, 0.3))
    for _ in range(60):
        world.step(10)
        assert np.linalg.norm(ball.position - (0, 0, 0.5)) < 0.5 - 0.038


def points_all_over(corners):
    u, v = np.meshgrid(*[np.linspace(0, 1, 40)] * 2)
    weights = np.column_stack([u.ravel(), v.ravel(), 1 - u.ravel() - v.ravel()])
    return (weights[weights[:, 2] >= -1e-9] @ corners).reshape(-1, 3)


def test_rays_and_overlaps_agree_with_arithmetic():
    random = np.random.default_rng(0)
    corners = random.uniform(-1, 1, (60, 1, 3)) + random.uniform(-0.3, 0.3, (60, 3, 3))
    turn, shift = Rotation.random(random_state=1), np.array([5.0, -3, 2])
    world = rw.World()
    soup = rw.Mesh(corners.reshape(-1, 3), np.arange(180).reshape(-1, 3))
    body = world.add_mesh(soup, shift, turn.as_quat(), motion="kinematic")
    corners = turn.apply(corners.reshape(-1, 3)).reshape(-1, 3, 3) + shift
    assert body.bounds == pytest.approx(
        np.array([corners.min((0, 1)), corners.max((0, 1))]), abs=1e-5
    )
    hits, samples = 0, KDTree(points_all_over(corners))
    for _ in range(200):
        origin, direction = (
            shift + random.uniform(-1, 1, 3),
            Rotation.random(rng=random).apply((1, 0, 0)),
        )
        sides = [*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1), np.tile(-direction, (60, 1))]
        u, v, t = np.linalg.solve(np.stack(sides, 2), (origin - corners[:, 0])[..., None])[..., 0].T
        distances = t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0)]
        hit = world.raycast(origin, direction)
        assert (hit is None) == (len(distances) == 0)
        if hit is not None:
            hits += 1
            assert hit.distance == pytest.approx(distances.min(), abs=1e-4)
            assert hit.normal @ direction < 0
        nearest = samples.query(origin)[0]
        assert world.overlap(rw.Sphere(nearest + 1e-3, position=origin)) == [body.id]
        assert nearest < 0.02 or not world.overlap(rw.Sphere(nearest - 0.012, position=origin))
    assert hits > 30


@pytest.mark.parametrize("collision", ["triangles", "hull"])
def test_shapes_overlap_a_mesh_where_they_do_the_box(collision):
    random = np.random.default_rng(2)
    half, world = np.array([0.3, 0.2, 0.04]), rw.World()
    box = world.add_box(2 * half, motion="static")
    mesh = world.add_mesh(
        loose(block(-half, half, 0.15)).mesh(), motion="static", collision=collision
    )
    touching = 0
    for trial in range(900):
        place = {"position": random.uniform(-0.4, 0.4, 3), "rotation": random.normal(size=4)}
        sizes = random.uniform(0.06, 0.15, 3)

        def found(more, sizes=sizes, place=place, kind=trial % 3):
            a, b, c = sizes + more
            kinds = rw.Box((2 * a, 2 * b, 2 * c), **place), rw.Cylinder(a, 2 * b, **place)
            return world.overlap((*kinds, rw.Capsule(a, 2 * (a + sizes[2]), **place))[kind])

        touching += mesh.id in found(0)
        assert box.id in found(0.002) if mesh.id in found(0) else box.id not in found(-0.002)
    assert 200 < touching < 700


def test_no_ray_slips_through_a_seam():
    part = sheet((0, 0, 0), (2, 0, 0), (0, 2, 0), 0.1).roughened(0.01).moved((30, 40, 0), 0.3)
    world = world_of(part)
    inner = part.vertices.reshape(22, 22, 3)[1:-1, 1:-1]
    for point in [*inner.reshape(-1, 3), *((inner[1:] + inner[:-1]) / 2).reshape(-1, 3)]:
        assert world.raycast(point + (0.3, 0, 1), (-0.3, 0, -1)) is not None


def test_flat_triangles_are_merged_and_details_are_kept():
    nub = block((0.5, 0.5, 0), (0.51, 0.51, 0.001))
    holed = sheet((0, 0, 0), (1, 0, 0), (0, 1, 0), 0.02)
    middles = holed.vertices[holed.faces].mean(axis=1)
    holed.faces = holed.faces[np.abs(middles[:, :2] - 0.25).max(axis=1) > 0.1]
    whole = join([holed, nub]).moved((0, 0, 0), 0.4).mesh()._shape.welded()
    faces = blocks.simplified(whole.vertices, whole.faces, blocks.SOLID_TOLERANCE)
    merged = Triangles(whole.vertices, faces).mesh()._shape
    assert len(faces) < 60 < 4000 < len(whole.faces)
    areas = [np.linalg.norm(it.crosses, axis=1).sum() for it in (whole, merged)]
    assert areas[1] == pytest.approx(areas[0], rel=1e-5)


def test_a_coarse_surface_stays_within_its_tolerance():
    rough = sheet((0, 0, 0), (1, 0, 0), (0, 1, 0), 0.02)
    rough.vertices[:, 2] = 0.03 * np.sin(9 * rough.vertices[:, 0] * rough.vertices[:, 1])
    rough = rough.roughened(0.001)
    faces = blocks.simplified(rough.vertices, rough.faces, blocks.COARSE_TOLERANCE)
    assert len(faces) < len(rough.faces) / 15
    world = world_of(Triangles(rough.vertices, faces))
    reach = 1.1 * blocks.COARSE_TOLERANCE
    assert all(world.overlap(rw.Sphere(reach, position=point)) for point in rough.vertices)


def test_a_smoothed_mesh_looks_rough_and_is_not():
    rough = sheet((-1, -1, 0), (2, 0, 0), (0, 2, 0), 0.04).roughened(0.001).mesh()
    facets, depths = [], []
    for mesh in (rough, rough.smoothed(0.01)):
        world = rw.World()
        world.add_mesh(mesh, motion="static")
        hits = [world.raycast((x, 0.1, 1), (0, 0, -1)) for x in np.linspace(-0.8, 0.8, 50)]
        assert max(abs(hit.distance - 1) for hit in hits) < 0.0011
        facets.append(len({tuple(hit.normal) for hit in hits}))
        depths.append(rw.Camera(world, (0, -1, 1), (0, 0, 0)).render().depth)
    assert facets[1] < 0.3 * facets[0]
    assert np.array_equal(*depths)
    with pytest.raises(ValueError, match="tolerance must be from 0"):
        rough.smoothed(-1)


def test_a_dynamic_body_cannot_be_triangles():
    world = rw.World()
    with pytest.raises(ValueError, match="'hull' or 'decompose'"):
        world.add_mesh(cup().mesh(), collision="triangles")
    with pytest.raises(ValueError, match="at least one solid"):
        world.add_mesh(cup().mesh(), collision="none")
    assert not world.bodies
