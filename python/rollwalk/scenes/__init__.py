"""Ready-made worlds: an empty room, a furnished flat, and houses read from files."""

from rollwalk.scenes.empty_room import room
from rollwalk.scenes.furnished_flat import flat
from rollwalk.scenes.json_file import SceneFileError
from rollwalk.scenes.procthor import SceneWarning, load_scene

__all__ = ["SceneFileError", "SceneWarning", "flat", "load_scene", "room"]
