"""The page's lines of text. Everything that goes into them is escaped here."""

from __future__ import annotations

import html
from collections.abc import Iterable

from rollwalk.enums import BodyPart
from rollwalk.replicant import BaseReplicant
from rollwalk.viewer.helm import label_of
from rollwalk.viewer.messages import Progress, Touch
from rollwalk.world import World

_LONGEST = 300
_MOST_TOUCHES = 4

_RED = "color: #d9261c"
_DIM = "opacity: 0.6"


def shortened(text: str) -> str:
    """On one line, with no characters that cannot be seen."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST])
    return shown + "…" * (len(text) > _LONGEST)


def block(*lines: tuple[str, str], height: int = 0) -> str:
    """HTML for lines of (text, style). It is at least `height` lines tall, to stay put."""
    rows = "".join(
        f'<div style="{style}">{html.escape(shortened(text))}</div>'
        for text, style in lines
        if text
    )
    style = (
        "margin: 0 0.75em 0.5em; font-size: 0.85em; line-height: 1.4; overflow-wrap: anywhere; "
        f"font-variant-numeric: tabular-nums; min-height: {1.4 * height:g}em"
    )
    return f'<div style="{style}">{rows}</div>'


def clock(step: int, dt: float, is_paused: bool, fault: str) -> str:
    """The time."""
    return block((f"{step * dt:.2f} s · step {step}{' · paused' * is_paused}", ""), (fault, _RED))


def heading(progress: Progress) -> str:
    """What the person has been asked to do."""
    return block((progress.instruction, "font-weight: 600; font-size: 1.1em"))


def news(progress: Progress, hint: str) -> str:
    """What they have just done."""
    notice = (progress.notice, "") if progress.notice else (hint, _DIM)
    return block((progress.trouble, _RED), notice, height=2)


def tally(progress: Progress) -> str:
    """How their episodes stand."""
    counts = f"{progress.kept} kept, {progress.discarded} discarded"
    if progress.recording is None:
        return block((f"Not recording · {counts}", _DIM))
    return block((f"● Recording, {progress.recording:.1f} s · {counts}", _RED))


def senses(replicant: BaseReplicant, touches: Iterable[Touch]) -> str:
    """What it holds and touches."""
    world = replicant.world
    held = [
        (f"{arm.name.capitalize()} hand holds {_label(world, id)}", "")
        for arm, id in replicant.dynamic.held_objects.items()
    ]
    felt = [
        (f"{BodyPart(part).name.replace('_', ' ').capitalize()} touches {_label(world, id)}", _RED)
        for owner, part, id in touches
        if owner == replicant.id
    ]
    if len(felt) > _MOST_TOUCHES:
        felt[_MOST_TOUCHES - 1 :] = [(f"and {len(felt) - _MOST_TOUCHES + 1} more", _RED)]
    return block(*held, *(felt or [("Touching nothing", _DIM)]), height=2)


def picked(world: World, id: int, point: Iterable[float]) -> str:
    """What a click was on."""
    place = ", ".join(f"{round(number, 2) + 0.0:.2f}" for number in point)
    return block((f"{_label(world, id)} (id {id}) at ({place})", ""))


def _label(world: World, id: int) -> str:
    is_there = id in world._bodies or id in world._replicants
    return label_of(world.get(id)) if is_there else "something that has gone"
