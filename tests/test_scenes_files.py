"""House files as people save them, and as they go wrong."""

import codecs
import copy
import gzip
import json
import math
import re

import pytest

import rollwalk as rw
from houses import RED, database, furnished_cottage, house_of, load, load_quietly, save, unity
from rollwalk.scenes import SceneFileError
from rollwalk.scenes.json_file import MOST_BYTES

TEXT = json.dumps(furnished_cottage(), indent=1).replace('"mug"', '"tasse à thé"')
MISSING = object()

ENCODINGS = {
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 little": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 big": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "all at once": lambda text: gzip.compress(text.replace("\n", "\r\n").encode("utf-16")),
}


def summary(tmp_path, encode):
    house, assets = tmp_path / "house", tmp_path / "assets"
    house.write_bytes(encode(TEXT))
    assets.write_bytes(encode(json.dumps(database(), indent=1)))
    return [(body.name, body.bounds.tolist()) for body in rw.load_scene(house, assets).bodies]


def changed(content, path, value):
    content = copy.deepcopy(content)
    *parents, last = path
    node = content
    for key in parents:
        node = node[key]
    if value is MISSING:
        del node[last]
    else:
        node[last] = value
    return content


def paths_in(node, path=()):
    keys = (
        node
        if isinstance(node, dict)
        else range(min(len(node), 1))
        if isinstance(node, list)
        else ()
    )
    for key in keys:
        yield (*path, key)
        yield from paths_in(node[key], (*path, key))


@pytest.mark.parametrize("name", ENCODINGS)
def test_house_loads_the_same_however_it_was_saved(tmp_path, name):
    assert summary(tmp_path, ENCODINGS[name]) == summary(tmp_path, str.encode)


WRONG_FILES = {
    "is empty": b" \r\n",
    "is cut off: its JSON stops short at line": TEXT.encode()[:2000],
    "is cut off": TEXT.encode("utf-16")[:2001],
    "is a cut-off or damaged gzip file": gzip.compress(TEXT.encode())[:300],
    "is a PNG picture": b"\x89PNG\r\n\x1a\n" + bytes(40),
    "is not valid JSON: Expecting value at line 1, column 1": b"name,width\nbed,2\n",
    "is not UTF-8 or UTF-16 text": TEXT.encode("cp1252"),
    "holds a second JSON value at line 2": b'{"rooms": []}\n{"rooms": []}\n',
    "holds a list": f"[{TEXT}]".encode(),
    "is not a ProcTHOR house": b'{"name": "a-package", "version": "1.0"}',
    "is the asset database": json.dumps(database()).encode(),
    "is nested too deeply": b"[" * 200_000,
}


@pytest.mark.parametrize("cause", WRONG_FILES)
def test_wrong_file_is_named_with_the_cause(tmp_path, cause):
    path = tmp_path / "wrong.json"
    path.write_bytes(WRONG_FILES[cause])
    with pytest.raises(ValueError, match=re.escape(f"{path}: the file {cause}")) as caught:
        rw.load_scene(path)
    assert isinstance(caught.value, rw.Error)


@pytest.mark.parametrize("pack", [bytes, lambda data: gzip.compress(data, 1)])
def test_size_is_limited_before_and_after_unpacking(tmp_path, pack):
    path = tmp_path / "huge.json"
    path.write_bytes(pack(b" " * MOST_BYTES + b"{}"))
    with pytest.raises(SceneFileError, match="limit of 32 MiB"):
        rw.load_scene(path)


def test_path_must_lead_to_a_file(tmp_path):
    with pytest.raises(SceneFileError, match="is a folder"):
        rw.load_scene(tmp_path)
    with pytest.raises(FileNotFoundError, match="absent"):
        rw.load_scene(tmp_path / "absent.json")
    with pytest.raises(TypeError, match="expected the path of a JSON file"):
        rw.load_scene(furnished_cottage())


@pytest.mark.parametrize(
    ("assets", "cause"),
    [
        (furnished_cottage(), "the file is a house, not the asset database"),
        ({"name": "a-package"}, "the file is not a ProcTHOR asset database"),
        (changed(database(), ("Mug", 0, "boundingBox", "y"), -1), "Mug[0].boundingBox.y must be"),
    ],
)
def test_wrong_asset_database_is_named(tmp_path, assets, cause):
    with pytest.raises(SceneFileError, match=re.escape(f"assets.json: {cause}")):
        rw.load_scene(save(tmp_path, furnished_cottage()), save(tmp_path, assets, "assets.json"))


BOW_TIE = [unity(0, 0), unity(4, 4), unity(4, 0), unity(0, 4)]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (
            ("objects", 0, "children", 0, "position", "x"),
            math.nan,
            "objects[0].children[0].position.x must be a number from -1000 to 1000, not nan",
        ),
        (
            ("objects", 1, "position", "y"),
            "0,5",
            "objects[1].position.y must be a number, not '0,5'",
        ),
        (("objects", 1, "kinematic"), "false", "objects[1].kinematic must be true or false"),
        (("objects", 2, "assetId"), MISSING, "objects[2] has no 'assetId'"),
        (("objects", 2, "id"), "a\0b", "objects[2].id must be valid text"),
        (("rooms",), [], "rooms must have from 1 to 500 items, not 0"),
        (("rooms", 1, "id"), "a", "rooms[1].id repeats the id 'a'"),
        (("rooms", 0, "floorPolygon"), BOW_TIE, "rooms[0].floorPolygon is not a simple outline"),
        (("rooms", 0, "floorPolygon", 0, "y"), 3, "only houses of one storey"),
        (("walls", 0, "roomId"), "z", "walls[0].roomId names 'z', but no room has that id"),
        (("walls", 0, "polygon", 1), unity(0, 0), "walls[0].polygon must begin with the two ends"),
        (("doors", 0, "wall1"), "z", "doors[0].wall1 names 'z', but no wall has that id"),
        (("doors", 0, "holePolygon", 1, "x"), 9, "doors[0].holePolygon lies outside its wall"),
        (("doors", 0, "holePolygon", 1, "x"), 1.5, "doors[0].holePolygon has no width"),
        (("metadata", "schema"), "0.0.1", "metadata.schema must be version 1"),
    ],
)
def test_bad_value_is_named_by_its_path(tmp_path, path, value, message):
    with pytest.raises(SceneFileError, match=re.escape(message)):
        load(tmp_path, changed(furnished_cottage(), path, value))


@pytest.mark.parametrize("value", [MISSING, None, math.inf, "text", [], {}, 0])
def test_any_damaged_value_loads_or_is_refused_by_name(tmp_path, value):
    house, refused = furnished_cottage(), 0
    for path in paths_in(house):
        try:
            load_quietly(save(tmp_path, changed(house, path, value)), None)
        except SceneFileError:
            refused += 1
    assert refused > 20


def test_house_without_space_for_a_chair_says_so(tmp_path):
    closet = house_of(("a", "Closet", "", RED, [(0, 0), (1, 0), (1, 1), (0, 1)]))
    with pytest.warns(rw.scenes.SceneWarning, match="world.start may be blocked"):
        rw.load_scene(save(tmp_path, closet))
