"""All that the store, the analysis and the views need to know of a task."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import Frame, FrameLayers
from hazop_annotator.regions import Region, paint

Figures = Sequence[float]
# One algorithm's scored frames of one dataset: an array for each of the task's `figures`, for
# "sequence", and for "tallies", which are the values that a score has beyond its figures.
Scored = Mapping[str, NDArray[Any]]
Columns = Mapping[str, Any]  # of a table


class Scorer(Protocol):
    """One frame's ground truth, made ready to score any number of results."""

    shape: tuple[int, int]
    pixels: int  # how many are scored

    def score(
        self, result: Any, regions: Sequence[NDArray[np.bool_]] = ()
    ) -> tuple[Figures, list[Figures]]:
        """The frame's values for the task's `figures`, and each mask's for `region_figures`."""
        ...


class Wording(NamedTuple):
    """How captions and dialogs speak of the task."""

    title: str
    difficulty: str  # its name, as in "mean bad-4"
    definition: str  # completes "A frame's difficulty is"
    results: str  # what users can add
    negative: str = ""  # the name of the task's `negative_measure`


class ResultOptions(NamedTuple):
    """What a user may say of the results that they add. A task takes only some."""

    scale: float | None = None
    files: str | None = None
    lower_is_anomalous: bool | None = None
    drop_unscored: bool | None = None
    window: int | None = None
    overlap: int | None = None


class Task:
    """A task overrides what applies to it. Its flags say what that is."""

    name: str  # also the name of its built-in checklist
    wording: Wording
    image_layer = "image"  # the view that is scored, and that stands for the frame
    views: tuple[str, ...] = ("left",)  # on which regions can be drawn
    truth_columns: tuple[str, ...] = ()
    figures: tuple[str, ...]  # what is stored of a score; the first is the frame's difficulty
    measures: tuple[str, ...]  # the figures that tables show, in their order
    negative_measure = ""  # the figure that leads for an ugly entry, if it is another
    region_figures: tuple[str, ...] = ()
    # Tables of its own, each with a figure of the same name.
    breakdowns: Mapping[str, Callable[[Scored], Columns]] = {}
    result_suffixes: tuple[str, ...] = ()
    result_options: tuple[str, ...] = ()  # fields of `ResultOptions`

    has_matchers = False  # and with them protocols, masks and search ranges
    has_cues = False
    has_injection = False
    scores_pixels = True  # else a frame has one label, and a result is one number for it
    takes_submissions = False  # results must be complete and sound, or none is taken

    def caption(self, protocol: str, mask: str) -> str:
        """A phrase that says by which rules it is scored."""
        raise NotImplementedError

    def truth_mask(self, layers: FrameLayers) -> NDArray[np.bool_]:
        """The pixels that have ground truth, of a frame that has any."""
        raise NotImplementedError

    def describe_truth(self, layers: FrameLayers) -> tuple[float, ...]:
        """A frame's values for `truth_columns`."""
        raise NotImplementedError

    def region_mask(
        self, layers: FrameLayers, regions: Sequence[Region], width: int, height: int
    ) -> NDArray[np.bool_]:
        """The pixels of the scored view that the regions stand for."""
        return paint(regions, width, height)

    def metrics(self, scored: Scored) -> dict[str, float]:
        """Whole-dataset figures from those of its frames."""
        raise NotImplementedError

    def metric_notes(self, scored: Scored) -> dict[str, str]:
        """By metric: what it rests on, or why it cannot be given."""
        return {}

    # Where it `scores_pixels`:

    def scorer(self, layers: FrameLayers, protocol: str, mask: str) -> Scorer:
        """Raises a UserError if the frame cannot be scored under those rules."""
        raise NotImplementedError

    def error_map(
        self, layers: FrameLayers, result: Any, protocol: str = "", mask: str = ""
    ) -> NDArray[np.float32]:
        """Each pixel's error as it is scored: NaN if it is not, inf for a hole that is wrong."""
        raise NotImplementedError

    def read_result(
        self, files: Mapping[str, bytes], scale: float | None, shape: tuple[int, int]
    ) -> tuple[Any, bool]:
        """The result in a frame's files, for that shape, and whether it was rescaled."""
        raise NotImplementedError

    # Where it `takes_submissions`:

    def pair_submission(
        self, source: Path, names: Sequence[str], frames: Mapping[int, Frame]
    ) -> dict[int, tuple[str, ...]]:
        """The files of every frame, by its key; or nothing, if no file is for these frames."""
        raise NotImplementedError

    # Where a result is one number for each frame:

    def read_numbers(
        self, source: Path, datasets: Mapping[str, Mapping[int, Frame]], options: ResultOptions
    ) -> tuple[str, dict[int, float], list[str]]:
        """The dataset that a file is for, its numbers by frame key, and what to tell the user."""
        raise NotImplementedError

    def score_numbers(
        self, frames: Sequence[Frame], numbers: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """A row of `figures` for each of a dataset's frames. The last figure is its number."""
        raise NotImplementedError

    # Where it `has_matchers`:

    def estimate_range(self, sample: Iterable[FrameLayers]) -> int:
        """A search range for the dataset that these frames are from."""
        raise NotImplementedError

    def search_range(self, layers: FrameLayers, of_dataset: int) -> tuple[int, bool]:
        """A frame's search range, and whether it rests on the dataset's."""
        raise NotImplementedError


def percent(flags: NDArray[np.bool_]) -> float:
    return 100 * int(np.count_nonzero(flags)) / flags.size if flags.size else np.nan


def both_sides(inside: NDArray[np.bool_], *faults: NDArray[np.bool_]) -> Figures:
    """Inside a region and outside it: the number of pixels, and the percentage with each fault."""
    return [
        figure
        for side in (inside, ~inside)
        for figure in (int(np.count_nonzero(side)), *(percent(each[side]) for each in faults))
    ]
