"""Loads a ProcTHOR house."""

from rollwalk._files import FilePath
from rollwalk.scenes.building import add_building
from rollwalk.scenes.furnishing import add_item
from rollwalk.scenes.json_file import Node, read_json
from rollwalk.scenes.placement import Surroundings
from rollwalk.scenes.plan import Plan, Point
from rollwalk.scenes.procthor_leaves import add_leaves
from rollwalk.scenes.procthor_objects import ObjectReader, index_assets
from rollwalk.scenes.procthor_plan import read_plan
from rollwalk.scenes.procthor_values import read_heading, read_position
from rollwalk.scenes.walls import lay_out
from rollwalk.world import World


def build_house(
    world: World, path: FilePath, assets: FilePath | None
) -> tuple[Point, float, list[str]]:
    """Returns where the file would have the start, the heading there, and what was guessed."""
    house = read_json(path)
    _check_is_house(house)
    plan = read_plan(house)
    reader = ObjectReader({} if assets is None else index_assets(read_json(assets)))
    items = reader.read(house)
    place, heading = _wished_start(house, plan)

    walls = lay_out(plan)
    add_building(world, plan, walls)
    surroundings = Surroundings(plan)
    for item in items:
        add_item(world, surroundings.fit(item))
    add_leaves(world, walls)

    return place, heading, [_guessed_sizes(reader, assets)] if reader.unknown else []


def _check_is_house(house: Node) -> None:
    if isinstance(house.value, list):
        house.fail("holds a list, not a ProcTHOR house; save one house to a file")
    members = house.value if isinstance(house.value, dict) else {}
    if "rooms" not in members:
        if any(_lists_assets(group) for group in members.values()):
            house.fail("is the asset database, not a house; give it as the assets instead")
        house.fail("is not a ProcTHOR house: it has no 'rooms'")
    metadata = house.get("metadata")
    schema = metadata.get("schema") if metadata else None
    if schema and not schema.text().startswith("1."):
        schema.expected("version 1 of ProcTHOR's schema, such as '1.0.0'")


def _lists_assets(group: object) -> bool:
    first = group[0] if isinstance(group, list) and group else None
    return isinstance(first, dict) and "assetId" in first and "objectType" in first


def _wished_start(house: Node, plan: Plan) -> tuple[Point, float]:
    metadata = house.get("metadata")
    if agent := metadata.get("agent") if metadata else None:
        return read_position(agent["position"])[:2], read_heading(agent["rotation"])
    middle = max(
        (room.polygon for room in plan.rooms), key=lambda area: area.area
    ).point_on_surface()
    return (middle.x, middle.y), 0.0


def _guessed_sizes(reader: ObjectReader, assets: FilePath | None) -> str:
    if assets is None:
        return "using typical sizes for the objects, as no asset database was given"
    return (
        f"using typical sizes for {len(reader.unknown)} of {reader.count} objects, "
        f"such as {reader.unknown[0]!r}, which {assets} does not list"
    )
