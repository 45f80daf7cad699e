"""Ready-made worlds: an empty room, a flat, generated homes, and houses read from files."""

from rollwalk.barriers import Barrier
from rollwalk.scenes.doorways import Door
from rollwalk.scenes.empty_room import room
from rollwalk.scenes.floorplan import from_floorplan
from rollwalk.scenes.furnished_flat import flat
from rollwalk.scenes.generated_home import home
from rollwalk.scenes.json_file import SceneFileError
from rollwalk.scenes.objects import CATEGORIES
from rollwalk.scenes.procthor import SceneWarning, load_scene

__all__ = [
    "CATEGORIES",
    "Barrier",
    "Door",
    "SceneFileError",
    "SceneWarning",
    "flat",
    "from_floorplan",
    "home",
    "load_scene",
    "room",
]
