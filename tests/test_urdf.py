"""URDF files: those written here, and those that come with pybullet."""

import math
import pickle
import warnings

import numpy as np
import pytest

import rollwalk as rw
from meshes import block, join, pybullet_data, write_obj
from rollwalk.scenes import SceneFileError, SceneWarning


def link(name, geometry='<box size="0.1 0.1 0.1"/>', at="0 0 0", mass=1.0, inertia=0.001):
    shape = f'<origin xyz="{at}"/><geometry>{geometry}</geometry>'
    return f"""<link name="{name}">
      <inertial><origin xyz="{at}"/><mass value="{mass}"/>
        <inertia ixx="{inertia}" iyy="{inertia}" izz="{inertia}"/></inertial>
      <visual>{shape}<material name="red"/></visual><collision>{shape}</collision></link>"""


def joint(kind, parent, child, at="0 0 0", rpy="0 0 0", more=""):
    return f"""<joint name="{child}_joint" type="{kind}"><parent link="{parent}"/>
      <child link="{child}"/><origin xyz="{at}" rpy="{rpy}"/>{more}</joint>"""


def write(path, *parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    red = '<material name="red"><color rgba="1 0 0 1"/></material>'
    path.write_text(f'<?xml version="1.0"?>\n<robot name="thing">{red}{"".join(parts)}</robot>')
    return path


@pytest.fixture
def cabinet(tmp_path):
    return write(
        tmp_path / "cabinet.urdf",
        link("case", '<box size="0.4 0.6 1"/>', "0 0 0.5", mass=0),
        link("door", '<box size="0.02 0.6 0.5"/>', "0 -0.3 0"),
        link("knob", '<sphere radius="0.02"/>', mass=0.1),
        link("drawer", '<box size="0.4 0.5 0.2"/>'),
        joint("fixed", "door", "knob", "0.03 -0.5 0"),
        joint(
            "revolute",
            "case",
            "door",
            "0.21 0.3 0.3",
            more='<axis xyz="0 0 1"/><limit upper="1.5"/><dynamics friction="0.2" damping="0.1"/>',
        ),
        joint("prismatic", "case", "drawer", "0 0 0.8", more='<limit upper="0.3"/>'),
    )


def test_a_cabinet_has_its_joints_where_the_file_says(cabinet):
    world = rw.World()
    model = world.add_urdf(cabinet, (1, 2, 0), rw.rotations.from_heading(math.pi / 2), scale=2)
    assert [body.name for body in world.bodies] == ["thing", "thing/door", "thing/drawer"]
    assert (model.motion, model.links["knob"]) == ("static", model.links["door"])
    door, drawer = model.joints.values()
    assert (door.limits, door.friction, door.damping) == (
        (0, 1.5),
        pytest.approx(0.2),
        pytest.approx(0.1),
    )
    assert door.body.mass == pytest.approx(1.1)
    assert door.handles == pytest.approx(np.array([(1.4, 2.48, 0.6)]), abs=1e-5)
    drawer.velocity = 2.0
    world.step(100)
    assert drawer.body.position == pytest.approx((1, 2.6, 1.6), abs=1e-3)
    frame = rw.Camera(world, position=(1, 6, 1), look_at=(1, 2, 1)).render()
    assert not frame.rgb[frame.segmentation == door.body.id][:, 1:].any()
    assert pickle.loads(pickle.dumps(model)).world.state_hash() == world.state_hash()


def test_a_pendulum_swings_with_the_period_of_its_inertials(tmp_path):
    path = write(
        tmp_path / "pendulum.urdf",
        '<link name="world"/>',
        link("rod", '<cylinder radius="0.01" length="1"/>', "0 0 -0.5", 1.0, 0.08),
        link("bob", '<sphere radius="0.1"/>', mass=2.0, inertia=0.008),
        joint("continuous", "world", "rod", more='<axis xyz="0 1 0"/>'),
        joint("fixed", "rod", "bob", "0 0 -1"),
    )
    world = rw.World(dt=0.002)
    hinge = world.add_urdf(path).joints["rod_joint"]
    assert hinge.limits == (-math.inf, math.inf)
    hinge.position = 0.05
    while hinge.position > 0:
        world.step()
    period = 2 * math.pi * math.sqrt((0.08 + 0.25 + 0.008 + 2) / (9.81 * 2.5))
    assert 4 * world.time == pytest.approx(period, rel=0.01)


def test_roll_pitch_and_yaw_are_about_fixed_axes_and_limits_may_leave_out_zero(tmp_path):
    path = write(
        tmp_path / "arm.urdf",
        *map(link, "abc"),
        joint(
            "prismatic",
            "a",
            "b",
            rpy=f"{math.pi / 2} 0 {math.pi / 2}",
            more='<axis xyz="0 0 1"/><limit lower="0.5" upper="1"/>',
        ),
        joint("revolute", "b", "c", "0 1 0", more='<limit lower="-1" upper="1"/>'),
    )
    model = rw.World().add_urdf(path, mass=6.0)
    assert model.links["c"].position == pytest.approx((0.5, 0, 1), abs=1e-5)
    assert (model.motion, model.mass) == ("dynamic", 2.0)


@pytest.mark.parametrize(
    "name", ["package://kit/meshes/a b.obj", "../meshes/a%20b.obj", "..\\meshes\\A B.OBJ"]
)
def test_meshes_are_found(tmp_path, name):
    (tmp_path / "kit/meshes").mkdir(parents=True)
    write_obj(tmp_path / "kit/meshes/a b.obj", block((0, 0, 0), (100, 200, 300)))
    path = write(
        tmp_path / "kit/urdf/a.urdf", link("a", f'<mesh filename="{name}" scale="1e-3 1e-3 1e-3"/>')
    )
    assert rw.World().add_urdf(path).bounds[1] == pytest.approx((0.1, 0.2, 0.3))


def test_a_package_may_be_elsewhere_and_its_convex_parts_are_kept(tmp_path, monkeypatch):
    (tmp_path / "ros/kit").mkdir(parents=True)
    write_obj(
        tmp_path / "ros/kit/two.obj", join([block((x, 0, 0), (x + 0.1, 1, 1)) for x in (0, 1)])
    )
    path = write(tmp_path / "a.urdf", link("a", '<mesh filename="package://kit/two.obj"/>'))
    world = rw.World()
    with pytest.raises(
        SceneFileError, match=r"link 'a'.*kit/two.obj', which is missing.*`packages`"
    ):
        world.add_urdf(path)
    world.add_urdf(path, packages={"kit": tmp_path / "ros/kit"})
    assert world.raycast((0.5, 0.5, 2), (0, 0, -1)) is None
    assert world.raycast((1.05, 0.5, 2), (0, 0, -1)).distance == pytest.approx(1)
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(tmp_path / "ros"))
    with pytest.warns(SceneWarning, match="two.obj is 110 m across, which suggests millimetres"):
        world.add_urdf(path, scale=100)


def test_what_is_seen_need_not_be_what_is_touched(tmp_path):
    look = '<visual><geometry><sphere radius="0.5"/></geometry></visual>'
    solid = '<collision><geometry><box size="0.2 0.2 0.2"/></geometry></collision>'
    world = rw.World()
    world.add_urdf(write(tmp_path / "a.urdf", f'<link name="a">{look}{solid}</link>'))
    assert world.raycast((2, 0, 0), (-1, 0, 0)).distance == pytest.approx(1.9)
    depth = rw.Camera(world, position=(2, 0, 0), look_at=(0, 0, 0)).render().depth
    assert depth[depth > 0].min() == pytest.approx(1.5, abs=0.002)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        (
            [*map(link, "ab"), joint("planar", "a", "b")],
            "joint 'b_joint' is of the unsupported type 'planar'",
        ),
        ([*map(link, "ab"), joint("fixed", "a", "c")], "joins the link 'c', which"),
        ([*map(link, "ab")], r"one link that no joint leads to, not \['a', 'b'\]"),
        ([*map(link, "abc"), joint("fixed", "b", "c"), joint("fixed", "c", "b")], "form a loop"),
        ([*map(link, "aa")], "link 'a' is there twice"),
        ([link("a", at="0 0")], "link 'a' must have 3 numbers as xyz in <origin>"),
        ([link("a", "<cone/>")], "link 'a' has a <cone>"),
        ([link("a", at="${x} 0 0")], "run xacro"),
        (['<link name="a"/>'], "no link with any geometry"),
        (["<link"], "is damaged"),
        (["<link/>"] * 1001, "1,001 links"),
    ],
)
def test_a_bad_file_says_why(tmp_path, parts, words):
    with pytest.raises(SceneFileError, match=words):
        rw.World().add_urdf(write(tmp_path / "bad.urdf", *parts))


def test_a_model_that_fails_half_way_leaves_nothing(tmp_path):
    path = write(tmp_path / "a.urdf", link("a"), link("b", mass=1e9), joint("continuous", "a", "b"))
    world = rw.World()
    with pytest.raises(ValueError, match="mass"):
        world.add_urdf(path)
    assert not world.bodies


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_reads_however_it_was_saved(cabinet, encoding):
    text = "\n" + cabinet.read_text().replace("thing", "étagère").replace("\n", "\r\n")
    cabinet.write_bytes(text.encode(encoding))
    assert rw.World().add_urdf(cabinet).name == "étagère"


@pytest.mark.parametrize(
    ("name", "joints", "height"),
    [("duck_vhacd", 0, 0.06), ("r2d2", 8, 0.9), ("cartpole", 2, 1.0), ("tray/traybox", 0, 0.1)],
)
def test_pybullets_models_load_and_stay_whole(name, joints, height):
    world = rw.scenes.room(40, 40)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model = world.add_urdf(pybullet_data() / f"{name}.urdf", (0, 0, 1))
    world.step(300)
    assert len(model.joints) == joints
    corners = np.concatenate([body.bounds for body in model.links.values()])
    assert corners[:, 2].min() > -0.01
    assert np.ptp(corners[:, 2]) > 0.5 * height
    assert np.linalg.norm(model.velocity) < 0.3


def test_a_centre_of_mass_outside_a_free_body_is_moved_to_its_middle(tmp_path):
    beside = link("base").replace('<origin xyz="0 0 0"/><mass', '<origin xyz="0.3 0 0"/><mass')
    world = rw.scenes.room(4, 4)
    with pytest.warns(SceneWarning, match="centre of mass of 'base' is outside it"):
        box = world.add_urdf(write(tmp_path / "box.urdf", beside), (0, 0, 0.06))
    world.step(100)
    assert box.asleep
    assert box.position == pytest.approx((0, 0, 0.05), abs=0.002)
