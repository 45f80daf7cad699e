"""What each replicant has seen: records of the table "sightings", which ride in stored blocks.

The core describes and checks that table, but has no use for it, so no look can change a run.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from rollwalk import _core
from rollwalk.storage import tables
from rollwalk.storage.tables import Records

if TYPE_CHECKING:
    from rollwalk.world import World


@functools.cache
def _table() -> tuple[int, np.dtype[np.void]]:
    """Its place in a block, and the type of its records."""
    layouts = tables.current_layouts()
    index = [name for name, _ in layouts].index("sightings")
    return index, tables.dtype_of(layouts[index][1])


def look_over(world: World, ids: Iterable[int], observer: int = 0) -> Records:
    """Records of those bodies and replicants, as they are now."""
    return np.frombuffer(_core.sightings(world._core, observer, tuple(ids)), _table()[1])


def remembered(world: World) -> Records:
    """All of a world's, by observer and then by id. What has been removed is forgotten."""
    epoch, records = world._sightings
    if records is None or epoch is not world._epoch:
        return np.zeros(0, _table()[1])
    return records


def keep(world: World, records: Records) -> None:
    """Replaces a world's records. Of two for one observer and id, the earlier in the list stays."""
    present = [*world._bodies, *world._replicants]
    records = records[np.isin(records["id"], present) & np.isin(records["observer"], present)]
    keys = records["observer"].astype(np.int64) << 32 | records["id"]
    records = records[np.unique(keys, return_index=True)[1]]
    world._sightings = (world._epoch, records if len(records) else None)


def stored_in(block: bytes, world: World) -> bytes:
    """A block that the core wrote, with the world's records added."""
    if world._sightings[1] is None or not len(records := remembered(world)):
        return block
    parts = list(map(bytes, tables.split(block, tables.current_layouts())))
    parts[_table()[0]] = records.tobytes()
    return _core.make_block(tuple(parts))


def recall(world: World, block: bytes) -> None:
    """Gives a world the records in a block that the core has accepted."""
    index, dtype = _table()
    if tables.count_in(block, index):
        keep(world, np.frombuffer(tables.split(block, tables.current_layouts())[index], dtype))
