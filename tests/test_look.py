"""The built-in person, chair and homes, as cameras see them. Their geometry is in native/."""

import dataclasses
import pickle

import numpy as np
import pytest

import rollwalk as rw
from rollwalk.scenes.materials import flooring_of

KINDS = [rw.Replicant, rw.WheelchairReplicant]
COARSE, FINE = (300, 300), (330, 330)
ANYONE = rw.Appearance(
    build="heavy",
    figure="feminine",
    hair_style="bun",
    sleeves="long",
    skin=(1, 0, 0),
    hair=(0, 1, 0),
    shirt=(0, 0, 1),
    trousers=(1, 1, 0),
    shoes=(0, 1, 1),
    frame=(1, 0, 1),
)


def picture(world, size=FINE, eye=(3.6, -2.2, 1.4), at=(0.1, 0, 0.9)):
    return rw.Camera(world, eye, at, size, fov=0.5).render(parts=True)


def alone(kind, appearance=None, **options):
    world = rw.World()
    kind(world, appearance=appearance, **options)
    return world


def test_an_appearance_is_kept_by_saves_clones_and_recordings(tmp_path):
    world = rw.scenes.room(4, 4)
    with rw.Recorder(world, tmp_path / "run.mcap"):
        rider = rw.WheelchairReplicant(world, appearance=ANYONE)
        world.step(2)
    world.save(tmp_path / "world.rw")
    replayed = rw.Recording(tmp_path / "run.mcap").world_at(2)
    loaded = rw.World.load(tmp_path / "world.rw")
    assert rider.appearance == ANYONE
    for copy in (loaded, world.clone(), pickle.loads(pickle.dumps(world)), replayed):
        assert copy.replicants[0].appearance == ANYONE


def test_without_a_shirt_of_its_own_it_has_the_replicants_colour():
    walker = rw.Replicant(rw.World(), color=(0.2, 0.4, 1))
    assert walker.appearance == rw.Appearance(shirt=(0.2, 0.4, 1))


@pytest.mark.parametrize("kind", KINDS)
def test_an_appearance_changes_nothing_that_is_simulated(kind):
    hashes = set()
    for appearance in (None, ANYONE):
        world = rw.scenes.room(3, 3)
        kind(world, appearance=appearance).drive(1.0, 0.2)
        world.step(200)
        hashes.add(world.state_hash())
    assert len(hashes) == 1


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"build": "huge"}, ValueError, "build must be one of 'average'"),
        ({"hair_style": 2}, TypeError, "hair_style must be one of"),
        ({"skin": (200, 160, 120)}, ValueError, "skin must be 3 numbers .* from 0 to 1"),
        ({"hair": "brown"}, TypeError, "hair must be 3 numbers"),
        ({"shoes": (0, np.nan, 0)}, ValueError, "shoes must be"),
        ({"frame": (0, 0)}, ValueError, "frame must be"),
    ],
)
def test_a_bad_appearance_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        rw.Appearance(**options)


def test_something_else_is_refused_before_the_world_changes():
    world = rw.World()
    with pytest.raises(TypeError, match="appearance must be an Appearance, not 'slim'"):
        rw.Replicant(world, appearance="slim")
    with pytest.raises(ValueError, match="form must be one of 'plain'"):
        world.add_compound([rw.Box((1, 1, 1), form="fluffy")])
    assert not world.replicants
    assert not world.bodies


def test_random_people_repeat_and_cover_the_range():
    people = [rw.Appearance.random(seed) for seed in range(80)]
    assert people[7] == rw.Appearance.random(7)
    assert len(set(people)) == 80
    counts = {"build": 4, "figure": 2, "hair_style": 6, "sleeves": 2, "skin": 8}
    assert {name: len({getattr(it, name) for it in people}) for name in counts} == counts


@pytest.mark.parametrize("size", [COARSE, FINE])
def test_each_colour_is_on_its_part(size):
    frame, part = picture(alone(rw.WheelchairReplicant, ANYONE), size), rw.BodyPart
    for name, shown in [
        ("skin", part.right_hand),
        ("hair", part.head),
        ("shirt", part.right_lower_arm),
        ("trousers", part.right_lower_leg),
        ("shoes", part.right_foot),
        ("frame", part.frame),
    ]:
        lit = frame.rgb[frame.parts == shown] > 70
        assert (lit == np.array(getattr(ANYONE, name), bool)).all(axis=1).mean() > 0.2, name
    assert ((frame.parts >= 0) == (frame.segmentation > 0)).all()


def test_every_choice_shows():
    choices = [{}, {"figure": "feminine"}, {"sleeves": "long"}]
    choices += [{"build": it} for it in ("slim", "broad", "heavy")]
    choices += [{"hair_style": it} for it in ("cropped", "curly", "bob", "bun", "bald")]
    worlds = [alone(rw.Replicant, rw.Appearance(**it)) for it in choices]
    for size in (COARSE, FINE):
        assert len({picture(world, size).rgb.tobytes() for world in worlds}) == len(choices)


@pytest.mark.parametrize("kind", KINDS)
def test_small_frames_show_nearly_the_same_outline(kind):
    world = alone(kind, dataclasses.replace(ANYONE, build="average"))
    # A wider frame is fine, and its middle has the same rays.
    coarse, fine = picture(world, (300, 300)), picture(world, (360, 300))
    coarse, fine = coarse.parts, fine.parts[:, 30:-30]
    either = (coarse >= 0) | (fine >= 0)
    assert 0.8 < ((coarse >= 0) & (fine >= 0)).sum() / either.sum() < 1
    assert (coarse == fine)[either].mean() > 0.7


@pytest.mark.parametrize("height", [1.1, 2.0])
def test_a_person_is_as_tall_as_asked(height):
    world = alone(rw.Replicant, rw.Appearance(hair_style="bald"), height=height)
    heights = picture(world, eye=(4.4, 0, 1), at=(0, 0, 1)).points()[..., 2]
    assert (np.nanmin(heights), np.nanmax(heights)) == pytest.approx((0, height), abs=0.02)


@pytest.mark.parametrize(
    ("width", "length", "radius"), [(0.65, 1.04, 0.3), (0.5, 0.8, 0.2), (0.9, 1.3, 0.38)]
)
def test_a_chair_fills_its_measurements(width, length, radius):
    world = alone(rw.WheelchairReplicant, width=width, length=length, wheel_radius=radius)
    frames = [picture(world, eye=(x, y, 1), at=(0.2, 0, 0.5)) for x, y in ((-2, 3), (2, -3))]
    points = np.vstack([it.points()[it.parts > rw.BodyPart.frame] for it in frames])
    assert points.min(axis=0) == pytest.approx((-radius, -width / 2, 0), abs=0.012)
    assert points.max(axis=0) == pytest.approx((length - radius, width / 2, 2 * radius), abs=0.012)


@pytest.mark.parametrize("form", ["rounded", "soft", "tapered", "flared", "pleated", "leafy"])
def test_a_form_is_drawn_within_its_shape_and_only_in_detail(form):
    plain, formed, half = rw.World(), rw.World(), np.array([0.5, 0.2, 0.4])
    plain.add_compound([rw.Box(2 * half)], (0, 0, 1))
    formed.add_compound([rw.Box(2 * half, form=form)], (0, 0, 1))
    assert (picture(plain, COARSE).rgb == picture(formed, COARSE).rgb).all()
    whole, seen = picture(plain), picture(formed)
    assert 0.2 < (seen.segmentation > 0).sum() / (whole.segmentation > 0).sum() < 0.995
    assert (np.abs(seen.points()[seen.segmentation > 0] - (0, 0, 1)) < half + 1e-3).all()
    assert plain.state_hash() == formed.state_hash()


def test_trim_is_left_out_of_small_frames():
    world = rw.World()
    world.add_compound([rw.Box((1, 1, 1), form="trim")], (0, 0, 1))
    assert [picture(world, size).segmentation.any() for size in (COARSE, FINE)] == [False, True]


def test_a_floors_texture_follows_its_materials_name():
    names = ["DarkWood2", "PorcelainTile", "Carpet3", "GrayConcrete", "Lino"]
    assert [flooring_of(it).texture for it in names] == ["planks", "tile", "carpet", "stone", None]


def test_homes_have_patterned_floors():
    for world in (rw.scenes.room(4, 4), rw.scenes.flat(), rw.scenes.home(1, 4)):
        for room in world.rooms:
            x, y = room.polygon.mean(axis=0)
            camera = rw.Camera(world, (x, y, 2), (x, y, 0), (96, 96), cutaway=0.001)
            patterned = camera.render().rgb.astype(int)
            camera.textures = False
            assert np.abs(patterned - camera.render().rgb).max() > 5, room.name
