"""Dealing a dataset's frames to analysts."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, cycle

from hazop_annotator.errors import UserError, counted
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.datasets.frames import FrameIndex
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.tagging.opinions import SAID
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk

DEFAULT_OVERLAP = 0.25


@dataclass(frozen=True)
class Deal:
    hands: dict[str, list[int]]  # each analyst's rows in the dataset's `FrameIndex`
    frames: int
    shared: int  # how many of them go to two analysts

    @property
    def summary(self) -> str:
        hands = ", ".join(f"{name} {len(rows):,}" for name, rows in self.hands.items())
        return f"{counted(self.frames, 'frame')}, {self.shared:,} of them to two analysts: {hands}."


def deal(
    index: FrameIndex,
    names: Sequence[str],
    *,
    sample: int | None = None,
    overlap: float = DEFAULT_OVERLAP,
    seed: int = 0,
) -> Deal:
    """Split all frames, or a sample, evenly. The `overlap` share goes to two analysts each.

    The sample and the overlap are spread over sequences. The rest is dealt in runs of
    neighbouring frames, since one tag often holds for many of them.
    """
    names = sorted(set(names))
    if not names:
        raise UserError("Name at least one analyst to deal the frames to.")
    if not 0 <= overlap <= 1:
        raise UserError(f"The overlap is a share from 0 to 1, such as 0.25, not {overlap:g}.")
    if sample is not None and sample < 1:
        raise UserError(f"A sample needs at least one frame, not {sample}.")
    chosen = _spread(index, random.Random(seed))[:sample]
    shared = max(round(overlap * len(chosen)), overlap > 0) if len(names) > 1 else 0
    shared = min(shared, len(chosen))
    hands: dict[str, list[int]] = {name: [] for name in names}
    # Each round pairs everyone with the one `step` further on, so loads and pairs stay even.
    pairs = [
        (name, names[(place + step) % len(names)])
        for step in range(1, len(names))
        for place, name in enumerate(names)
    ]
    for row, pair in zip(chosen[:shared], cycle(pairs)):
        for name in pair:
            hands[name].append(row)
    rest, loads = sorted(chosen[shared:]), {name: len(hands[name]) for name in names}
    for _ in rest:
        loads[min(names, key=loads.__getitem__)] += 1
    for name, hand in hands.items():
        missing = loads[name] - len(hand)
        hands[name], rest = sorted(hand + rest[:missing]), rest[missing:]
    return Deal(hands, len(chosen), shared)


def assign(
    desk: Desk,
    dataset: str | None,
    names: Sequence[str],
    *,
    sample: int | None = None,
    overlap: float = DEFAULT_OVERLAP,
    seed: int = 0,
) -> Deal:
    """Deal the dataset's frames, in place of its earlier assignments. One step to undo."""
    store = desk.store
    stored = references.dataset(store, dataset)
    index = frames.index(store, stored.key)
    team = [analysts.current_name(store, analysts.tidy_name(name)) for name in names]
    dealt = deal(index, team, sample=sample, overlap=overlap, seed=seed)
    wanted = {(index.keys[row], name) for name, rows in dealt.hands.items() for row in rows}
    _replace(desk, stored.key, wanted, f"Assign the frames of {stored.name}")
    return dealt


def clear(desk: Desk, dataset: str | None) -> None:
    stored = references.dataset(desk.store, dataset)
    _replace(desk, stored.key, set(), f"Clear the assignments of {stored.name}")


def _replace(desk: Desk, dataset: int, wanted: set[tuple[int, str]], label: str) -> None:
    with desk.action(label) as action:
        records = current.records(desk.store, Kind.ASSIGNMENT, dataset=dataset)
        held = {(each.frame, each.name) for each in records}
        for frame, name in sorted(held - wanted):
            action.delete(Key(Kind.ASSIGNMENT, dataset, frame, name))
        for frame, name in sorted(wanted - held):
            action.write(Key(Kind.ASSIGNMENT, dataset, frame, name), SAID)


def _spread(index: FrameIndex, chance: random.Random) -> list[int]:
    """All rows in a random order that takes one from each sequence before a second from any."""
    by_sequence = defaultdict(list)
    for row, sequence in enumerate(index.sequences):
        by_sequence[sequence].append(row)
    piles = list(by_sequence.values())
    chance.shuffle(piles)
    for pile in piles:
        chance.shuffle(pile)
    return index.by_turns(chain.from_iterable(piles))
