"""The figures by which LeRobot's policies normalise."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

_QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
_MOST_KEPT = 50_000


class Statistics:
    """Of each column of rows that come a few at a time. Quantiles are of a sample of bounded size.

    Args:
        frames: How many frames there will be in all.
    """

    def __init__(self, frames: int) -> None:
        self._frames, self._rows = frames, 0
        self._random = np.random.default_rng(0)
        self._kept: list[NDArray[np.float64]] = []
        self._least: Any = np.inf
        self._most: Any = -np.inf
        self._mean: Any = 0.0
        self._scatter: Any = 0.0

    def add(self, values: NDArray[Any]) -> Statistics:
        """Takes (frames, columns); or for an image, (frames, pixels, channels)."""
        self._is_image = values.ndim == 3
        rows = values.reshape(-1, values.shape[-1]).astype(np.float64)
        self._least = np.minimum(self._least, rows.min(axis=0))
        self._most = np.maximum(self._most, rows.max(axis=0))
        shift, share = rows.mean(axis=0) - self._mean, len(rows) / (self._rows + len(rows))
        self._scatter += len(rows) * rows.var(axis=0) + shift**2 * self._rows * share
        self._mean += shift * share
        self._rows += len(rows)
        chance = _MOST_KEPT * len(values) / (self._frames * len(rows))
        if len(kept := rows[self._random.random(len(rows)) < chance]):
            self._kept.append(kept)
        return self

    def figures(self) -> dict[str, list[Any]]:
        """As `meta/stats.json` has them."""
        quantiles = np.quantile(np.concatenate(self._kept), list(_QUANTILES.values()), axis=0)
        figures = {
            "min": self._least,
            "max": self._most,
            "mean": self._mean,
            "std": np.sqrt(self._scatter / self._rows),
            **dict(zip(_QUANTILES, quantiles, strict=True)),
        }
        shape = (-1, 1, 1) if self._is_image else (-1,)
        listed = {name: values.reshape(shape).tolist() for name, values in figures.items()}
        return {**listed, "count": [self._frames]}
