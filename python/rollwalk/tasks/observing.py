"""Turns an arena into observations."""

from __future__ import annotations

import string
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from rollwalk import _core
from rollwalk.batch.pictures import image_forms
from rollwalk.enums import BodyPart
from rollwalk.frame import FORMS, image_names
from rollwalk.tasks import describing
from rollwalk.tasks.arena import Arena, Play
from rollwalk.tasks.task import Task

Parts = dict[str, NDArray[Any]]

BODY_SIZE: int = _core.task_sizes()["body"]
_IMAGES = ("rgb", "depth", "segmentation")
_SENSES = ("body", "ranges", *_IMAGES, "description")
# These are senses too, unless the task has its own parts by their names.
_MORE_IMAGES = ("normals", "parts")
_PRESETS = ("state", "rays", "images", "text")
# Gymnasium's checker warns of infinite bounds. Nothing in a world is further off than this.
_LARGEST = 1e5
_FURTHEST = 1000.0


class Observer:
    """Its parts are arrays (worlds, agents, ...), which make a flat observation or a Dict."""

    def __init__(self, task: Task, arena: Arena, action_names: Sequence[Sequence[str]]) -> None:
        self._task, self._arena, self._action_names = task, arena, action_names
        self._shape = (len(arena), len(task.agents))
        own = self._task_parts()
        self._sizes = {name: part.shape[2] for name, part in own.items()}
        self.names, self.is_dict = self._choose(arena.options.observation, list(own))
        self._images_wanted = [name for name in FORMS if name in self.names and name not in own]

    def _choose(self, wanted: str | Sequence[str], own: list[str]) -> tuple[list[str], bool]:
        goal, known = (
            ["goal"] if "goal" in own else [],
            [*dict.fromkeys([*_SENSES, *_MORE_IMAGES, *own])],
        )
        presets = (
            ["body", *own],
            ["body", *goal, "ranges"],
            ["rgb", "depth", "body", *goal],
            ["description"],
        )
        if isinstance(wanted, str) and wanted in _PRESETS:
            return presets[_PRESETS.index(wanted)], wanted == "images"
        if isinstance(wanted, list | tuple) and wanted and all(name in known for name in wanted):
            return list(dict.fromkeys(wanted)), True
        raise ValueError(
            f"observation must be one of {', '.join(map(repr, _PRESETS))}, or a list of some of "
            f"{', '.join(map(repr, known))}; not {wanted!r}"
        )

    def space(self) -> spaces.Space[Any]:
        """Of one agent's observation."""
        if self.is_dict:
            return spaces.Dict({name: self._space_of(name) for name in self.names})
        if self.names == ["description"]:
            return self._space_of("description")
        return spaces.Box(-_LARGEST, _LARGEST, (sum(self.sizes().values()),), np.float32)

    def sizes(self) -> dict[str, int]:
        """Of the parts that are rows of numbers, in the order that a flat observation has them."""
        sizes = {"body": BODY_SIZE, "ranges": self._arena.options.rays, **self._sizes}
        return {name: sizes[name] for name in self.names if name in sizes}

    def _space_of(self, name: str) -> spaces.Space[Any]:
        width, height = self._arena.options.image_size
        if name == "rgb":
            return spaces.Box(0, 255, (height, width, 3), np.uint8)
        if name == "depth":
            return spaces.Box(0.0, _FURTHEST, (height, width), np.float32)
        if name == "segmentation":
            return spaces.Box(0, 2**31 - 2, (height, width), np.int32)
        if name == "normals" and name in self._images_wanted:
            return spaces.Box(-1.0, 1.0, (height, width, 3), np.float32)
        if name == "parts" and name in self._images_wanted:
            return spaces.Box(-1, len(BodyPart) - 1, (height, width), np.int8)
        if name == "description":
            return spaces.Text(describing.LONGEST, charset=string.printable)
        low, high = (0.0, 1.0) if name == "ranges" else (-_LARGEST, _LARGEST)
        return spaces.Box(low, high, (self.sizes()[name],), np.float32)

    def look(self, mask: NDArray[np.bool_] | None = None) -> Parts:
        """New arrays. Only the rows in `mask` are sure to be filled."""
        parts: Parts = {}
        if not self._sizes.keys().isdisjoint(self.names):
            parts |= self._task_parts()
        if "body" in self.names or "ranges" in self.names:
            parts |= self._sensed(mask)
        if self._images_wanted:
            parts |= self._images(mask)
        if "description" in self.names:
            parts["description"] = self._descriptions(mask)
        if self.is_dict or len(self.names) == 1:
            return {name: parts[name] for name in self.names}
        return {"flat": np.concatenate([parts[name] for name in self.names], axis=2)}

    def of_agent(self, parts: Parts, agent: int) -> Any:
        """The observations of one agent in every world, as a vector environment gives them."""
        columns = {
            name: tuple(part[:, agent]) if part.dtype == object else part[:, agent]
            for name, part in parts.items()
        }
        return columns if self.is_dict else next(iter(columns.values()))

    def of_one(self, parts: Parts, row: int, agent: int) -> Any:
        """One observation, which shares no memory with the parts."""
        cells = {
            name: part[row, agent] if part.dtype == object else part[row, agent].copy()
            for name, part in parts.items()
        }
        return cells if self.is_dict else next(iter(cells.values()))

    def _task_parts(self) -> Parts:
        given = self._task.observe(self._arena)
        parts = {}
        for name, values in (given if isinstance(given, Mapping) else {"goal": given}).items():
            array = np.array(values, np.float32)
            if name in _SENSES:
                raise ValueError(
                    f"observe() cannot name a part {name!r}, which is one of the senses"
                )
            if array.ndim not in (2, 3) or array.shape[:-1] != self._shape[: array.ndim - 1]:
                raise ValueError(
                    f"observe() must give {name!r} the shape (worlds, n) or (worlds, agents, n), "
                    f"where those are {self._shape}; not {array.shape}"
                )
            if not np.abs(array).max(initial=0) <= _LARGEST:
                raise ValueError(
                    f"observe() gave {name!r} a value that is NaN or beyond ±{_LARGEST:g}"
                )
            parts[name] = (
                array if array.ndim == 3 else np.repeat(array[:, np.newaxis], self._shape[1], 1)
            )
        return parts

    def _sensed(self, mask: NDArray[np.bool_] | None) -> Parts:
        options = self._arena.options
        rays = options.rays if "ranges" in self.names else 0
        parts = {
            "body": np.zeros((*self._shape, BODY_SIZE), np.float32),
            "ranges": np.zeros((*self._shape, rays), np.float32),
        }
        self._arena._play(Play.sense, mask, ray_count=rays, ray_range=options.ray_range, **parts)
        return parts

    def _images(self, mask: NDArray[np.bool_] | None) -> Parts:
        size = self._arena.options.image_size
        names = image_names(*(name in self._images_wanted for name in _MORE_IMAGES))
        images = {
            name: np.empty(*form) for name, form in image_forms(names, self._shape, size).items()
        }
        cameras = self._arena._cameras
        if mask is not None:
            cameras = np.where(mask[:, np.newaxis], cameras, np.array(None))
        self._arena.batch._core.render(tuple(cameras.flat), size, *map(images.get, FORMS))
        return images

    def _descriptions(self, mask: NDArray[np.bool_] | None) -> NDArray[np.object_]:
        texts = np.full(self._shape, "", object)
        for row, agent in np.ndindex(self._shape):
            if (mask is None or mask[row]) and not self._arena._episodes["has_failed"][row]:
                texts[row, agent] = describing.describe(
                    self._task, self._arena, row, agent, self._action_names[agent]
                )
        return texts
