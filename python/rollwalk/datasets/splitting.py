"""Decides which episodes belong together."""

from __future__ import annotations

import collections
import json
from collections.abc import Iterable, Mapping
from typing import Any


def odd_ones_out(layouts: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """How each differs, by its name, if its layout is not the commonest."""
    tally = collections.Counter(json.dumps(layout) for layout in layouts.values())
    if len(tally) < 2:
        return {}
    usual, odd = json.loads(tally.most_common(1)[0][0]), dict[str, str]()
    for name, layout in layouts.items():
        for key, value in layout.items():
            if json.dumps(value) != json.dumps(usual[key]):
                words = f"{json.dumps(value)}, where most have {json.dumps(usual[key])}"
                odd.setdefault(name, f"it does not fit the others: for {key} it has {words}")
    return odd


def held_out(scenes: Iterable[str], share: float) -> set[str]:
    """That share of the scenes, but at least one, and never all. Their names are hashes."""
    different = sorted(set(scenes))
    if share == 0:
        return set()
    if len(different) < 2:
        raise ValueError(
            "valid holds out whole scenes, but these episodes are all in one; leave it out, and "
            "collect others to validate on with split=test"
        )
    return set(different[: min(max(round(share * len(different)), 1), len(different) - 1)])
