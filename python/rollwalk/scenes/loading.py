"""Opens a scene's file, of whichever kind it is."""

import warnings

import shapely

from rollwalk._files import FilePath, checked_path
from rollwalk.assets.mesh import checked_tolerance
from rollwalk.assets.mesh_files import FORMATS, suffix_of
from rollwalk.assets.reading import Scale, Up
from rollwalk.errors import SceneWarning
from rollwalk.scenes.mesh_scene import Movable, build_scene
from rollwalk.scenes.procthor import build_house
from rollwalk.scenes.start import choose_start
from rollwalk.world import World


def load_scene(
    path: FilePath,
    assets: FilePath | None = None,
    dt: float = 0.01,
    *,
    scale: Scale | None = None,
    up: Up | None = None,
    movable: Movable = (),
    tolerance: float = 0.0,
) -> World:
    """Returns a world holding a ProcTHOR house (schema 1.0.0), or a room that is a mesh.

    Args:
        path: A house's JSON, or any file that `Mesh.load` reads. It may be gzipped.
        assets: ProcTHOR's `asset-database.json`, which holds each object's size. Without it, or for
            assets that it lacks, typical sizes are used and one `SceneWarning` says so.
        dt: The length of a step, in seconds.
        scale: For a mesh, metres for each of its units. By default it is 1, and a room more than
            60 m high is refused as being in another unit.
        up: For a mesh, its axis that points up. By default it is "y" for glTF, and otherwise "z".
        movable: For a mesh, the names of the parts that are dynamic, in which * stands for
            anything; or a dict from those to keywords of `World.add_mesh`. The rest are static.
        tolerance: For a mesh, as for `Mesh.smoothed`. A few millimetres suit a scan.

    Raises:
        SceneFileError: A file is not what it should be. This is also a `ValueError`.
        OSError: A file is missing or cannot be read.
    """
    file = checked_path(path, "JSON file or mesh")
    world = World(dt=dt)
    if suffix_of(file) in FORMATS:
        if assets is not None:
            raise ValueError(f"assets gives the sizes for a ProcTHOR house, which {file} is not")
        build_scene(world, file, scale, up, movable, checked_tolerance(tolerance))
        floors = (shapely.Polygon(room.polygon) for room in world.rooms)
        middle = max(floors, key=lambda floor: floor.area).point_on_surface()
        place, heading, doubts = (middle.x, middle.y), 0.0, list[str]()
    elif scale is not None or up is not None or movable or tolerance:
        raise ValueError(f"scale, up, movable and tolerance are for a mesh, which {file} is not")
    else:
        place, heading, doubts = build_house(world, path, assets)
    if not choose_start(world, place, heading):
        doubts.append(
            "world.start may be blocked, as no room has space for a wheelchair to set off"
        )
    if doubts:
        warnings.warn(f"{path}: {'; '.join(doubts)}", SceneWarning, stacklevel=2)
    return world
