# The part of rollwalk._core that csrc/bindings/meaning.c adds.

from rollwalk._core import World

# A record of the table "sightings" for each id, as it is now.
def sightings(world: World, observer: int, ids: tuple[int, ...], /) -> bytes: ...
