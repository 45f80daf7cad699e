"""The panel's text and place. None of this needs Vulkan."""

import itertools
import math
import sys

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import rollwalk as rw
from graphics import unavailable
from operators import pose
from rollwalk.vr.lettering import Lettering
from rollwalk.vr.panel import Panel

HEAD = pose((0.2, -0.1, 1.3))
PROSE = "Take the red mug from the kitchen table and put it on the shelf beside the window."


def pixels(placard):
    return np.frombuffer(placard.rgba, np.uint8).reshape(*placard.size[::-1], 4)


@pytest.mark.parametrize("fonts", [(), ("DejaVuSans.ttf",)])
def test_lines_are_as_full_as_fits_and_lose_no_word(fonts):
    lines, font = Lettering(30, fonts).wrap(PROSE, 300, 9)
    assert " ".join(lines) == PROSE
    assert max(map(font.getlength, lines)) <= 300
    for line, following in itertools.pairwise(lines):
        assert font.getlength(f"{line} {following.split()[0]}") > 300


def test_long_words_break_and_long_texts_end_in_an_ellipsis():
    lettering = Lettering(30)
    lines, font = lettering.wrap("x" * 50, 300, 9)
    assert len(lines) > 1
    assert "".join(lines) == "x" * 50
    lines, font = lettering.wrap(PROSE * 10_000, 300, 3)
    assert [line.endswith("…") for line in lines] == [False, False, True]
    assert max(map(font.getlength, lines)) <= 300


def test_text_is_never_interpreted():
    text = r"<b>{0}</b> %s [red]$x^2$ \n"
    assert Lettering(20).wrap(f"{text}\na\0b\x1bc\ud800d", 900, 5)[0] == [text, "a b c d"]


def test_other_alphabets_are_drawn_in_a_font_that_has_them():
    lettering = Lettering(20, ["absent.ttf", "DejaVuSans.ttf"])
    if lettering.wrap("a", 900, 1)[1].getname()[0] != "DejaVu Sans":
        unavailable("the font DejaVu Sans is not installed")
    assert lettering.wrap("cafe\u0301 чашка φλιτζάνι", 900, 1)[0] == ["café чашка φλιτζάνι"]
    assert lettering.mask("ч", 30, 1).tobytes() != lettering.mask("ш", 30, 1).tobytes()


def test_with_no_font_installed_accents_are_dropped_and_the_rest_is_marked():
    assert Lettering(20, ()).wrap("Crème brûlée 杯", 900, 1)[0] == ["Creme brulee ?"]


def test_each_text_and_the_lamp_show_and_only_the_instruction_sets_the_size():
    panel = Panel()
    plain = panel.placard(HEAD, PROSE)
    assert panel.placard(pose((1, 1, 1)), PROSE).rgba is plain.rgba
    for change in ({"status": PROSE}, {"footer": PROSE * 9}, {"recording": True}):
        changed = pixels(panel.placard(HEAD, PROSE, **change))
        rows, columns = np.nonzero((changed != pixels(plain)).any(axis=-1))
        assert len(rows) > 300
        assert min(rows.min(), plain.size[1] - rows.max(), plain.size[0] - columns.max()) >= 15
    assert changed[rows, columns, :3].mean(axis=0) == pytest.approx((240, 56, 56), abs=5)
    assert (
        panel.placard(HEAD).size[1] < plain.size[1] < panel.placard(HEAD, PROSE * 99).size[1] < 400
    )


@pytest.mark.parametrize("heading", [0.0, 2.0, -3.1])
@pytest.mark.parametrize("pitch", [0.0, -math.pi / 2])
def test_it_is_ahead_of_the_person_and_faces_them(heading, pitch):
    at = np.array(Panel().placard(pose(HEAD[:3], heading, pitch)).pose)
    towards, rotation = at[:3] - HEAD[:3], Rotation.from_quat(at[3:])
    assert rotation.apply((1, 0, 0)) == pytest.approx(towards)
    assert rotation.apply((0, 1, 0))[2] == pytest.approx(0)
    assert math.atan2(towards[1], towards[0]) == pytest.approx(heading)


def test_it_keeps_still_for_a_glance_and_follows_a_turn_or_a_walk():
    panel = Panel()
    first = panel.placard(HEAD).pose
    assert panel.placard(pose((0.25, -0.1, 1.3), 0.25, 0.4)).pose == first
    assert panel.placard(None).pose == first
    for angle in np.linspace(0, 7, 50):
        head = pose((angle, 0, 1.3), angle)
        offset = np.subtract(panel.placard(head).pose[:3], head[:3])
        assert Rotation.from_quat(head[3:]).inv().apply(offset)[0] > 0.8


def test_mistakes_are_refused(monkeypatch):
    with pytest.raises(TypeError, match="status"):
        Panel().placard(HEAD, status=3)
    with pytest.raises(ValueError, match="head"):
        Panel().placard((0, 0, math.nan, 0, 0, 0, 1))
    with pytest.raises(TypeError, match="fonts"):
        Panel("DejaVuSans.ttf")
    monkeypatch.setitem(sys.modules, "PIL", None)
    with pytest.raises(rw.Error, match="`vr` extra"):
        Panel()
