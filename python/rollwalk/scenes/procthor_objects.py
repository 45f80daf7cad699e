"""Reads the objects of a ProcTHOR house, with their types and sizes from the asset database."""

import re
from dataclasses import dataclass, field

from rollwalk.scenes.catalogue import find_category, kind_of, words_of
from rollwalk.scenes.furnishing import Item
from rollwalk.scenes.json_file import Node
from rollwalk.scenes.procthor_values import read_position, read_rotation
from rollwalk.scenes.sketch import Vector

_MOST_OBJECTS = 20_000
_MOST_CHILDREN = 500
_DEEPEST_NESTING = 16
_THINNEST, _LARGEST = 0.002, 50.0
_FOOT = 0.3048
# Counters are named by their shape, and their width and depth in feet.
_COUNTER = re.compile(r"countertop_([a-z]+)_([1-9]\d?)x([1-9]\d?)", re.IGNORECASE)
_COUNTER_ARMS = {"c": "left right", "l": "either"}


def index_assets(database: Node) -> dict[str, tuple[str, Node]]:
    """Returns the type and entry of each asset in the database, by the asset's id."""
    members = database.value if isinstance(database.value, dict) else {}
    if "rooms" in members:
        database.fail("is a house, not the asset database")
    if not members or not all(isinstance(group, list) for group in members.values()):
        database.fail("is not a ProcTHOR asset database, which maps each type to a list of assets")
    return {
        entry["assetId"].text(): (object_type, entry)
        for object_type in members
        for entry in database[object_type].items()
    }


@dataclass
class ObjectReader:
    """Reads objects, counting them and noting the assets that it finds no size for."""

    assets: dict[str, tuple[str, Node]]
    count: int = 0
    unknown: list[str] = field(default_factory=list)

    def read(self, house: Node) -> list[Item]:
        """Returns a house's objects, each with its children."""
        return [self._item(node, 0) for node in house.list_at("objects", _MOST_OBJECTS)]

    def _item(self, node: Node, depth: int) -> Item:
        self.count += 1
        if self.count > _MOST_OBJECTS:
            node.fail(f"is past the limit of {_MOST_OBJECTS} objects")
        if depth > _DEEPEST_NESTING:
            node.fail(f"is nested more than {_DEEPEST_NESTING} deep")
        name, asset = node["id"].text(), node["assetId"].text()
        category, size = self._identify(name, asset)
        counter = _COUNTER.match(asset)
        children = node.list_at("children", _MOST_CHILDREN)
        return Item(
            name=name,
            category=category,
            position=read_position(node["position"]),
            rotation=read_rotation(node["rotation"]),
            size=size,
            fixed=node.flag_at("kinematic"),
            measured=asset in self.assets or counter is not None,
            style=asset,
            variant=_COUNTER_ARMS.get(counter[1].lower(), "") if counter else "",
            children=tuple(self._item(child, depth + 1) for child in children),
        )

    def _identify(self, name: str, asset: str) -> tuple[str, Vector]:
        if asset in self.assets:
            object_type, entry = self.assets[asset]
            box = entry["boundingBox"]
            x, y, z = (max(box[axis].number(0, _LARGEST), _THINNEST) for axis in "xyz")
            return "_".join(words_of(object_type)) or "object", (z, x, y)
        self.unknown.append(asset)
        # An id is often that of the group that an object was placed with, so the asset comes first.
        category = find_category(asset) or find_category(name) or "object"
        depth, width, height = kind_of(category).size
        if counter := _COUNTER.match(asset):
            width, depth = int(counter[2]) * _FOOT, int(counter[3]) * _FOOT
        return category, (depth, width, height)
