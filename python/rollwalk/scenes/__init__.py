"""Ready-made worlds: an empty room, a flat, generated homes, and houses read from files."""

from rollwalk.barriers import Barrier
from rollwalk.errors import SceneFileError, SceneWarning
from rollwalk.scenes.doorways import Door
from rollwalk.scenes.empty_room import room
from rollwalk.scenes.floorplan import from_floorplan
from rollwalk.scenes.furnished_flat import flat
from rollwalk.scenes.generated_home import home
from rollwalk.scenes.loading import load_scene
from rollwalk.scenes.objects import CATEGORIES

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
