"""The methods of a world that deal in kinds of thing and in rooms."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

from rollwalk import _checks, _core
from rollwalk._types import Vector
from rollwalk.body import Body, Motion, Thing
from rollwalk.meaning import description
from rollwalk.rooms import Atlas
from rollwalk.storage import sightings

if TYPE_CHECKING:
    from rollwalk.world import World


class Meaning:
    """A part of `World`."""

    def add_object(
        self,
        category: str,
        position: Vector | None = None,
        *,
        on: int | Thing | None = None,
        inside: int | Thing | None = None,
        heading: float | None = None,
        size: Vector | None = None,
        mass: float | None = None,
        motion: Motion | None = None,
        name: str | None = None,
        color: Vector | None = None,
        seed: int | None = None,
    ) -> Body:
        """Add a thing from the catalogue that homes are furnished from. Its +X is its front.

        Args:
            category: One of `rw.scenes.CATEGORIES`, such as "mug".
            position: Of the middle of its box (3,), in metres; by default it stands on z = 0 at
                the origin. With `on` or `inside`, it takes the free place nearest to this.
            on: A body to stand it on, in a free and level place near the front.
            inside: A body to stand it in, such as a bowl, a box or shelves.
            heading: Radians to the left of +X. By default, that of what it stands on.
            size: Its depth, width and height (3,), in metres. By default, typical ones.
            mass: In kilograms. By default, a typical one.
            motion: By default, large furniture is "kinematic" and all else is "dynamic".
            name: By default its category, numbered if that is taken: "mug_2".
            color: Red, green and blue from 0 to 1.
            seed: Chooses among the free places, and the usual colours.
        """
        from rollwalk.scenes.objects import add_object  # scenes are built on World

        world = cast("World", self)
        return add_object(
            world, category, position, on, inside, heading, size, mass, motion, name, color, seed
        )

    def find(
        self, category: str | None = None, *, name: str | None = None, room: str | None = None
    ) -> list[Body]:
        """The bodies that have all of what is given, in order of creation."""
        world = cast("World", self)
        bodies = world.bodies
        if category is not None:
            _checks.text(category, "category")
            bodies = [body for body in bodies if body.category == category]
        if name is not None:
            _checks.text(name, "name")
            bodies = [body for body in bodies if body.name == name]
        if room is not None:
            atlas = Atlas(world.rooms)
            _checks.choice(room, "room", atlas.names)
            bodies = [body for body in bodies if atlas.room_of(body.category, body.bounds) == room]
        return bodies

    def room_at(self, position: Vector) -> str | None:
        """The name of the room that a point (3,) is in, seen from above, if any."""
        atlas = Atlas(cast("World", self).rooms)
        return next(iter(atlas.around(_core.vector(position, "position"), 0.0)), None)

    def describe(self, *, building: bool = False) -> dict[str, Any]:
        """Its rooms, doorways, objects and replicants, as JSON's types: ready for `json.dumps`.

        With `building`, floors, walls, ceilings, windows and door frames are objects too.
        """
        world, building = cast("World", self), _checks.flag(building, "building")
        records = sightings.look_over(world, sorted([*world._bodies, *world._replicants]))
        return description.describe(world, records, building, False)
