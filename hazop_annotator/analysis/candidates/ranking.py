"""Frames in the order of a cue's score, spread across sequences. It needs no pandas."""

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


class Candidate(NamedTuple):
    dataset: str
    frame: str
    score: float
    frame_key: int
    is_clear: bool  # else the evidence is faint


@dataclass(frozen=True)
class Ranking:
    """Best first. A frame that is not measured, or lacks what the cue needs, is not in it."""

    datasets: Sequence[tuple[str, frames.FrameIndex]]
    places: np.ndarray  # for each candidate, the number of its dataset and its row there
    scores: np.ndarray
    are_clear: np.ndarray

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[Candidate]:
        for (number, row), score, is_clear in zip(
            self.places, self.scores, self.are_clear, strict=True
        ):
            name, index = self.datasets[number]
            yield Candidate(name, index.ids[row], float(score), index.keys[row], bool(is_clear))


def ranking(store: Store, cue: cues.Cue, datasets: Sequence[StoredDataset]) -> Ranking:
    listed, places, found = [], [np.empty((0, 2), np.int64)], [np.empty(0)]
    clear = [np.empty(0, bool)]
    with store.reading(), collector_paused():
        measured, stored = cue_scores.scores(store, cues.EDITION, cues.CUES.index(cue))
        for number, dataset in enumerate(datasets):
            listed.append((dataset.name, frames.index(store, dataset.key)))
            keys, sequences = _numbered(store, dataset.key)
            rows = np.flatnonzero(np.isin(keys, measured))
            scores = stored[np.searchsorted(measured, keys[rows])]
            rows, scores = rows[np.isfinite(scores)], scores[np.isfinite(scores)]
            places.append(np.column_stack([np.full(len(rows), number), rows]))
            clear.append(scores >= cue.clear)
            found.append(spread(scores, sequences[rows]))
    scores = np.concatenate(found)
    order = np.argsort(-scores, kind="stable")
    return Ranking(
        listed, np.concatenate(places)[order], scores[order], np.concatenate(clear)[order]
    )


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
