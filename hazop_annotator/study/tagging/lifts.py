"""Where the blind must be lifted before something is shown.

Each function gives None if nothing is hidden, and refuses if the study keeps its analysts blind.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hazop_annotator.errors import counted
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import keys_of
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.study.tagging.blind import Seen
from hazop_annotator.study.tagging.browsing import Choice
from hazop_annotator.study.tagging.desk import Desk


class Lift(NamedTuple):
    question: str  # which says what it costs
    apply: Callable[[], None]


def for_errors(desk: Desk, dataset: str, frames: Sequence[str] | None) -> Lift | None:
    """For the errors and bins of those frames, or of all."""
    unseen = _unseen(desk, desk.blind.errors_seen(dataset), dataset, frames, NO_HID)
    if not unseen:
        return None
    question = (
        f"Show the errors and bins of {unseen}?\n\nWhat you tag there afterwards is marked as "
        "assisted and left out of the correlation, which it would make circular."
    )
    return _lift(desk, question, partial(desk.blind.see_errors, dataset, frames))


def for_tags(
    desk: Desk, dataset: str, frames: Sequence[str] | None, hid: int = NO_HID
) -> Lift | None:
    """For the others' tags on those frames, or on all."""
    unseen = _unseen(desk, desk.blind.tags_seen(dataset), dataset, frames, hid)
    if not unseen or desk.is_alone:
        return None
    question = (
        f"Show the other analysts' tags on {unseen}?\n\nWhat you say there afterwards is marked "
        "as prompted and left out of the blind agreement."
    )
    return _lift(desk, question, partial(desk.blind.see_tags, dataset, frames, hid))


def for_choice(desk: Desk, dataset: str, choice: Choice) -> Lift | None:
    """For filtering and sorting the frames in that way."""
    if choice.needs_grades:
        return for_errors(desk, dataset, None)
    return None if choice.analyst in (None, desk.analyst) else for_tags(desk, dataset, None)


def for_study(desk: Desk, *, tags: bool, errors: bool) -> Lift | None:
    """For the others' tags, or the errors, or both, in all datasets."""
    blind, names = desk.blind, [each.name for each in references.datasets(desk.store)]
    tags = tags and not desk.is_alone
    errors = errors and bool(algorithm_names(desk.store))
    of_tags = [name for name in names if tags and not blind.tags_seen(name).everywhere]
    of_errors = [name for name in names if errors and not blind.errors_seen(name).everywhere]
    marks = {}
    if of_tags:
        marks["the other analysts' tags"] = "prompted"
    if of_errors:
        marks["the errors"] = "assisted"

    def apply() -> None:
        for name in of_tags:
            blind.see_tags(name, None)
        for name in of_errors:
            blind.see_errors(name, None)

    question = (
        f"Show {' and '.join(marks)} on every frame?\n\n"
        f"What you tag afterwards is marked as {' and '.join(marks.values())}."
    )
    return _lift(desk, question, apply) if marks else None


def _lift(desk: Desk, question: str, apply: Callable[[], None]) -> Lift:
    desk.blind.require_permission()
    return Lift(f"{question} This cannot be undone.", apply)


def _unseen(desk: Desk, seen: Seen, dataset: str, frames: Sequence[str] | None, hid: int) -> str:
    """A phrase for the frames that are still behind the blind; empty if none is."""
    if frames is None:
        return "" if seen.covers(0, hid) else f"every frame of “{dataset}”"
    keys = keys_of(desk.store, references.dataset(desk.store, dataset), frames)
    unseen = sum(not seen.covers(key, hid) for key in keys)
    return counted(unseen, "frame") if unseen else ""
