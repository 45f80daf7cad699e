"""`rollwalk demo`: both replicants go round a home, with a log and pictures."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

import shapely
from rich.console import Console
from rich.progress import track

from rollwalk.avatars.avatar import Avatar, loaded
from rollwalk.body import Body
from rollwalk.cli import errands
from rollwalk.cli.avatar_option import add_avatar_option
from rollwalk.cli.cast import Actor, ahead_of
from rollwalk.cli.pictures import Album, add_quality_option
from rollwalk.cli.scene_options import add_scene_options, open_scene
from rollwalk.cli.terminal import write
from rollwalk.errors import Error
from rollwalk.replicant import Replicant, WheelchairReplicant
from rollwalk.scenes.plan import Point
from rollwalk.scenes.start import CHAIR_BEHIND, CHAIR_TURNING_RADIUS, column, lane, places_in
from rollwalk.world import World

SUMMARY = "Send a wheelchair user and a walker round a home, and save pictures of them."
EXAMPLES = {
    "": "Tour the built-in flat",
    "--scene house.json --assets asset-database.json --out tour": "Tour a ProcTHOR house",
}

_FIRST_MOVE = 0.9
_WALKERS_RADIUS = 0.33
_SECONDS_TO_MID_STRIDE = 0.75


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument(
        "--scene", type=Path, metavar="FILE", help="a house or a mesh (default: the built-in flat)"
    )
    add_scene_options(parser)
    add_avatar_option(parser)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("rollwalk-demo"),
        metavar="FOLDER",
        help="where to save the pictures (default: %(default)s)",
    )
    add_quality_option(parser, "high")


def run(arguments: argparse.Namespace) -> None:
    """Runs the demo."""
    world = open_scene(arguments.scene, arguments)
    if arguments.out.exists() and not arguments.out.is_dir():
        raise ValueError(f"--out must be a folder, but {arguments.out} is a file")
    console, album = Console(), Album(world, arguments.out, arguments.quality)
    title = str(arguments.scene or "The built-in flat")
    contents = f": {len(world.bodies)} bodies in {', '.join(room.name for room in world.rooms)}"
    chair, walker = _cast(world, console, loaded(arguments.avatar))
    arguments.out.mkdir(parents=True, exist_ok=True)
    write(console, (title, "bold"), (contents, ""))

    acts: list[Callable[[], None]] = [
        lambda: _set_off(album, chair, walker),
        lambda: errands.tour(walker),
        lambda: _pick_up(album, chair, walker),
        lambda: _finish_tour(chair),
        # The chair may have been in the walker's way the first time.
        lambda: _finish_tour(walker),
        lambda: errands.bump_into_a_wall(chair),
        lambda: errands.bump_into_a_wall(walker),
    ]
    for act in track(
        acts, "Simulating", console=console, transient=True, disable=not console.is_terminal
    ):
        act()
    write(console, (f"Saved in {arguments.out}: ", "bold"), (", ".join(album.saved), ""))


def _cast(world: World, console: Console, avatar: Avatar | None) -> tuple[Actor, Actor]:
    position, heading = world.start
    if not world.rooms:
        raise Error("the demo tours a scene's rooms, and this one has none")
    if world.overlap(column((position[0], position[1]), CHAIR_BEHIND)):
        raise Error("this house has no free floor for a wheelchair to start on")
    chair = WheelchairReplicant(world, position, heading, name="wheelchair", avatar=avatar)
    place = _beside(world, (position[0], position[1]), heading)
    walker = Replicant(world, (*place, 0), heading, name="walker", solid=True, avatar=avatar)
    on_foot = Actor(world, walker, console, "magenta")
    seated = Actor(world, chair, console, "cyan", on_foot)
    return seated, on_foot


def _beside(world: World, chair: Point, heading: float) -> Point:
    """Returns a place for the walker near the chair, out of its way and ideally clear ahead."""
    floor = shapely.union_all([shapely.Polygon(room.polygon) for room in world.rooms])
    path = shapely.LineString([chair, ahead_of(chair, heading, _FIRST_MOVE)])
    gap = CHAIR_TURNING_RADIUS + _WALKERS_RADIUS + 0.05
    left, right = (ahead_of(chair, heading, 0.3, side) for side in (gap, -gap))
    places = [
        place
        for place in (left, right, *places_in(floor, _WALKERS_RADIUS, 0.2))
        if shapely.contains_xy(floor, *place)
        and path.distance(shapely.Point(place)) > gap - 0.05
        and not world.overlap(column(place, _WALKERS_RADIUS))
    ]
    if not places:
        raise Error("this house has no free floor for a walker beside the wheelchair")

    def awkwardness(place: Point) -> float:
        blocked = not _can_set_off(world, place, heading)
        return min(math.dist(place, left), math.dist(place, right) + 0.3) + blocked

    return min(places, key=awkwardness)


def _can_set_off(world: World, place: Point, heading: float) -> bool:
    ahead = _FIRST_MOVE + _WALKERS_RADIUS
    found = world.overlap(lane(place, heading, 0.0, ahead, _WALKERS_RADIUS))
    return not any(isinstance(world.get(id), Body) for id in found)


def _set_off(album: Album, chair: Actor, walker: Actor) -> None:
    """Moves both forward together and takes their pictures on the way."""
    for actor in (chair, walker):
        actor.visited.add(actor.room)
    is_clear = _can_set_off(walker.world, walker.place, walker.replicant.heading)
    distances = _FIRST_MOVE, _FIRST_MOVE if is_clear else 0.0
    moves = [chair.replicant.move_by(distances[0]), walker.replicant.move_by(distances[1])]
    chair.world.step(round(_SECONDS_TO_MID_STRIDE / chair.world.dt))
    frame = album.portrait("together", [chair, walker], distance=3.0)
    album.depth_and_ids(frame)
    album.overview("overview")
    for actor, move, distance in zip((chair, walker), moves, distances, strict=True):
        actor.do(f"move_by {distance:.2f}", move)
    album.own_view("wheelchair_view", chair)
    album.own_view("walker_view", walker)


def _finish_tour(actor: Actor) -> None:
    errands.tour(actor)
    for name in errands.unseen_rooms(actor):
        actor.say(f"finds no way into the {name}")


def _pick_up(album: Album, chair: Actor, walker: Actor) -> None:
    """Has the chair's rider pick something up, or else the walker."""
    for actor in (chair, walker):
        if errands.pick_something_up(actor):
            album.portrait("picking_up", [actor], distance=2.4)
            return
