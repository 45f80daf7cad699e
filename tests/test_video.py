"""Videos are read back by PyAV, and GIFs by Pillow, which shares no code with it."""

import base64
import sys

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

import rollwalk as rw


def slides(count, height=36, width=48):
    """A red square that crosses a still ramp of green."""
    images = np.zeros((count, height, width, 3), np.uint8)
    images[..., 1] = np.linspace(40, 220, width)
    for index, image in enumerate(images):
        image[8:24, 2 * index : 2 * index + 16] = (230, 30, 30)
    return images


def write(path, images, **options):
    with rw.Video(path, **options) as video:
        for image in images:
            video.add(image)
    return video


def decoded(path):
    with av.open(path) as file:
        frames = list(file.decode(video=0))
        return np.array([it.to_ndarray(format="rgb24") for it in frames]), [
            it.time for it in frames
        ]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "A.MOV"])
def test_a_video_has_each_frame_at_its_time(tmp_path, name):
    images = slides(12)
    write(tmp_path / name, images, fps=12.5)
    seen, times = decoded(tmp_path / name)
    assert times == pytest.approx(np.arange(12) / 12.5, abs=1e-3)
    assert np.abs(seen - images.astype(int)).mean() < 3
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_odd_sides_gain_a_pixel_and_any_layout_of_array_is_read(tmp_path):
    images = np.asfortranarray(slides(3, 35, 47))[:, ::-1]
    write(tmp_path / "a.mp4", images)
    seen, _ = decoded(tmp_path / "a.mp4")
    assert seen.shape == (3, 36, 48, 3)
    assert np.abs(seen[:, :35, :47] - images.astype(int)).mean() < 5


def test_a_gif_loops_and_keeps_its_colours_and_its_still_pixels(tmp_path):
    images = slides(10, 35, 47)
    write(tmp_path / "a.gif", images, fps=20)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        pairs = [
            (it.info["duration"], np.array(it.convert("RGB"))) for it in ImageSequence.Iterator(gif)
        ]
    seen = np.array([image for _, image in pairs])
    assert [duration for duration, _ in pairs] == [50] * 10
    assert np.abs(seen - images.astype(int)).max() <= 8
    assert (seen[:, 26:] == seen[0, 26:]).all()


@pytest.mark.parametrize(("fps", "speed"), [(25, 1), (30, 2), (200, 1)])
def test_filming_keeps_the_worlds_time_across_shots(tmp_path, fps, speed):
    world = rw.scenes.room(6, 4)
    chair = rw.WheelchairReplicant(world)
    camera = rw.Camera(world, (0, -1.9, 1), (0, 0, 0.6), (32, 24))
    with rw.Video(tmp_path / "a.mp4", fps) as video:
        video.film(camera, 0.25, speed=speed)
        assert world.time == pytest.approx(0.25)
        action = chair.move_by(0.4)
        video.film(camera, action, speed=speed)
    seen, _ = decoded(video.path)
    assert action.status == rw.ActionStatus.success
    assert len(seen) == video.frame_count == pytest.approx(world.time * fps / speed, abs=2)
    errors = [np.abs(it - camera.render().rgb.astype(int)).mean() for it in (seen[0], seen[-1])]
    assert errors[1] < errors[0]


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_failure_leaves_the_old_file(tmp_path, name):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=r"shape \(36, 48, 3\), not \(10, 48, 3\)"):
        write(tmp_path / name, [*slides(2), *slides(1, 10)])
    with pytest.raises(rw.Error, match="no frames"):
        write(tmp_path / name, [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_link_is_written_through_and_its_file_keeps_its_permissions(tmp_path):
    (file := tmp_path / "kept").touch(0o600)
    (link := tmp_path / "a.mov").symlink_to(file)
    write(link, slides(2))
    assert link.is_symlink() and len(decoded(file)[0]) == 2
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_video_that_is_never_closed_leaves_no_draft(tmp_path):
    rw.Video(tmp_path / "a.mp4").add(slides(1)[0])
    assert list(tmp_path.iterdir()) == []


def test_bad_input_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"\.gif, not be a\.avi"):
        rw.Video(tmp_path / "a.avi")
    with pytest.raises(ValueError, match="to 50 in this format, not 60"):
        rw.Video(tmp_path / "a.gif", 60)
    with pytest.raises(FileNotFoundError, match=r"nowhere/a\.mp4"):
        rw.Video(tmp_path / "nowhere/a.mp4")
    with rw.Video(tmp_path / "a.mp4") as video:
        with pytest.raises(TypeError, match="uint8"):
            video.add(np.zeros((4, 4, 3)))
        elsewhere = rw.Replicant(rw.scenes.room(4, 4)).move_by(1)
        with pytest.raises(ValueError, match="the camera's world"):
            video.film(rw.Camera(rw.World()), elsewhere)
        with pytest.raises(ValueError, match="finite"):
            video.film(rw.Camera(rw.World()), np.inf)
        with pytest.raises(ValueError, match=r"speed must be from 0\.001"):
            video.film(rw.Camera(rw.World()), 0.1, speed=1e-300)
        video.add(slides(1)[0])
    with pytest.raises(rw.Error, match="closed"):
        video.add(slides(1)[0])
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(rw.Error, match="`video` extra"):
        rw.Video(tmp_path / "b.mp4")


@pytest.mark.parametrize(("name", "tag"), [("a.mp4", "<video"), ("a.gif", "<img")])
def test_a_notebook_is_given_the_file_once_it_is_closed(tmp_path, name, tag):
    with rw.Video(tmp_path / name) as video:
        video.add(slides(1)[0])
        assert video._repr_html_() is None
    page = video._repr_html_()
    assert page.startswith(tag)
    assert base64.b64decode(page.split("base64,")[1].split('"')[0]) == video.path.read_bytes()
