"""Frames in the order of a cue's score and their likeness, spread across sequences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hazop_annotator import cues
from hazop_annotator.progress import collector_paused
from hazop_annotator.store import Store, derived
from hazop_annotator.store.candidates import cue_scores
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.datasets.references import StoredDataset

_LEAST_KEPT = 0.25  # of a frame's score, however many of its sequence come before it
_LEAST_TRUST = 0.02  # so that the cue still ranks the frames that are not indexed yet


class Candidate(NamedTuple):
    dataset: str
    frame: str
    score: float
    frame_key: int
    is_strong: bool  # ordinary real frames rarely score as high

    @property
    def evidence(self) -> str:
        return "strong" if self.is_strong else "faint"


class Likeness(NamedTuple):
    """How much frames look like what has been outlined, from 0 to 1."""

    keys: np.ndarray  # rising
    scores: np.ndarray
    strong: float
    tagged: Sequence[int]  # the keys of the frames that it was learned from
    dismissed: Sequence[int]


@dataclass(frozen=True)
class Ranking:
    """Best first. A frame that neither the cue nor the likeness has a score for is not in it."""

    datasets: Sequence[tuple[str, frames.FrameIndex]]
    places: np.ndarray  # for each candidate, the number of its dataset and its row there
    scores: np.ndarray
    are_strong: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[Candidate]:
        return map(self._at, range(len(self)))

    def of_frames(self, keys: Sequence[int]) -> list[Candidate]:
        """In the order of the keys."""
        return [
            self._at(int(place))
            for key in keys
            for number, (_, index) in enumerate(self.datasets)
            if (row := index.row_of_key.get(key)) is not None
            for place in np.flatnonzero((self.places[:, 0] == number) & (self.places[:, 1] == row))
        ]

    def _at(self, place: int) -> Candidate:
        number, row = self.places[place]
        name, index = self.datasets[number]
        score, is_strong = float(self.scores[place]), bool(self.are_strong[place])
        return Candidate(name, index.ids[row], score, index.keys[row], is_strong)


def ranking(
    store: Store,
    cue: cues.Cue | None,
    datasets: Sequence[StoredDataset],
    likeness: Likeness | None = None,
) -> Ranking:
    listed, places, found = [], [np.empty((0, 2), np.int64)], [np.empty(0)]
    strong = [np.empty(0, bool)]
    with store.reading(), collector_paused():
        for number, dataset in enumerate(datasets):
            listed.append((dataset.name, frames.index(store, dataset.key)))
            keys, sequences = _numbered(store, dataset.key)
            scores, are_strong = _scores(store, cue, likeness, keys)
            rows = np.flatnonzero(np.isfinite(scores))
            places.append(np.column_stack([np.full(len(rows), number), rows]))
            strong.append(are_strong[rows])
            found.append(spread(scores[rows], sequences[rows]))
    scores = np.concatenate(found)
    order = np.argsort(-scores, kind="stable")
    return Ranking(
        listed, np.concatenate(places)[order], scores[order], np.concatenate(strong)[order]
    )


def _scores(
    store: Store, cue: cues.Cue | None, likeness: Likeness | None, keys: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Of those frames, NaN where there is none, and whether each is strong evidence."""
    alike = np.full(len(keys), np.nan)
    are_strong = np.zeros(len(keys), bool)
    if likeness is not None:
        alike = _looked_up(likeness.keys, likeness.scores, keys)
        are_strong = alike >= likeness.strong
    if cue is None:
        return alike, are_strong
    measured = cue_scores.scores(store, cues.EDITION, cues.CUES.index(cue))
    cued = _looked_up(*measured, keys)
    are_strong |= cued >= cue.strong
    if likeness is None:
        return cued, are_strong
    trust = _trust(*measured, likeness)
    both = np.stack([alike, trust * cued / (cued + cue.strong)]) / (1 + trust)
    return np.where(np.isnan(both).all(axis=0), np.nan, np.nansum(both, axis=0)), are_strong


def _trust(keys: np.ndarray, scores: np.ndarray, likeness: Likeness) -> float:
    """Up to 1, as far as the cue puts the tagged frames above all, and above the dismissed."""
    tagged, dismissed = (
        _looked_up(keys, scores, np.array(each, np.int64))
        for each in (likeness.tagged, likeness.dismissed)
    )
    leads = [
        np.sign(tagged[np.isfinite(tagged), None] - others[np.isfinite(others)])
        for others in (scores, dismissed)
    ]
    least = min((float(each.mean()) for each in leads if each.size), default=0)
    return max(max(least, 0) ** 2, _LEAST_TRUST)


def _looked_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    found, is_there = np.full(len(wanted), np.nan), np.isin(wanted, keys)
    found[is_there] = values[np.searchsorted(keys, wanted[is_there])]
    return found


def spread(scores: np.ndarray, sequences: np.ndarray) -> np.ndarray:
    """A sequence's best frame keeps its score, and each further one keeps less of its own."""
    order = np.lexsort((-scores, sequences))
    grouped = sequences[order]
    place = np.empty(len(order))
    place[order] = np.arange(1, len(order) + 1) - np.searchsorted(grouped, grouped)
    return scores * (_LEAST_KEPT + (1 - _LEAST_KEPT) / place)


@derived
def _numbered(store: Store, dataset: int) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's key, and a number for its sequence."""
    index = frames.index(store, dataset)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(index.sequences))}
    sequences = [numbers[name] for name in index.sequences]
    return np.array(index.keys, np.int64), np.array(sequences, np.int64)
