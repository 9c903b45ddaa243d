"""IoU, UIoU and average UIoU, from counts that add up over frames.

One histogram of truth, label and confidence serves all 101 thresholds: the pixels that are still
valid at a threshold are a cumulative sum over it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.datasets.decoding.labels import CLASSES, INVALID, UNLABELLED
from hazop_annotator.errors import UserError
from hazop_annotator.tasks.base import Columns, Figures, Scored, both_sides
from hazop_annotator.tasks.grids import GridCounter
from hazop_annotator.tasks.segmentation.submission import Prediction

METRICS = ("iou", "uiou", "average_uiou")
FIGURES = ("wrong_pixels", "unmarked_wrong", *METRICS)
REGION_FIGURES = tuple(
    f"{figure}_{side}" for side in ("inside", "outside") for figure in ("pixels", *FIGURES[:2])
)

_N = len(CLASSES)
_STEPS = 100
# Threshold k is 1/19 + k * (18/19) / 100. In whole numbers, no rounding can move a pixel across.
_NUMERATORS, _DENOMINATOR = _STEPS + (_N - 1) * np.arange(_STEPS + 1), _N * _STEPS
THRESHOLDS = _NUMERATORS / _DENOMINATOR
_THRESHOLDS_REACHED = np.searchsorted(
    65535 * _NUMERATORS, np.arange(65536) * _DENOMINATOR, side="right"
).astype(np.uint8)
_EXACT_IN_FLOAT32 = 2**24
_CACHED_ROWS = 16  # numpy widens an index to 64 bits, which for a whole frame misses the cache
_COUNTS = ("tp", "fp", "fn", "ti", "fi")
_COARSE = "no average UIoU, which needs 16-bit confidence maps: these are 8-bit"
Floats = NDArray[np.float64]


class Tally(NamedTuple):
    """The last axis is the class."""

    plain: Floats  # the five counts, with nothing invalid
    marked: Floats  # the five counts, with the algorithm's own invalid pixels
    curve: Floats  # numerator and denominator, at each threshold

    @classmethod
    def summed(cls, scored: Scored) -> "Tally":
        total = scored["tallies"].sum(axis=0).reshape(-1, _N)
        return cls(total[:5], total[5:10], total[10:].reshape(2, -1, _N))

    @property
    def ratios(self) -> tuple[Floats, Floats, Floats]:
        """IoU, UIoU, and UIoU at each threshold. A class with nothing to count is NaN."""
        iou, uiou = (_divided(*_fraction(counts)) for counts in (self.plain, self.marked))
        return iou, uiou, _divided(*self.curve)

    @property
    def means(self) -> list[float]:
        iou, uiou, curve = map(_mean, self.ratios)
        return [float(iou), float(uiou), float(curve.mean())]


class LabelScorer:
    def __init__(self, layers: FrameLayers, protocol: str = "", mask: str = "") -> None:
        import cv2

        self._truth = layers[TRUTH]
        self.shape: tuple[int, int] = (self._truth.shape[0], self._truth.shape[1])
        self._scored = self._truth != UNLABELLED
        self.pixels = int(np.count_nonzero(self._scored))
        self._counter = GridCounter(self._scored)
        self._rows = self._truth  # of the histograms: the class, plus 19 where it is invalid
        if INVALID in layers:
            if layers[INVALID].shape != self.shape:
                raise UserError(
                    f"{layers.path(INVALID)} and {layers.path(TRUTH)} differ in size. "
                    "Replace them with the dataset's own files."
                )
            self._rows = cv2.add(self._truth, layers[INVALID] * np.uint8(_N))  # 255 stays 255

    def tally(self, result: Prediction) -> Tally:
        reached = np.empty(self.shape, np.uint8)
        for top in range(0, len(reached), _CACHED_ROWS):
            band = slice(top, top + _CACHED_ROWS)
            _THRESHOLDS_REACHED.take(result.confidence[band], out=reached[band], mode="wrap")
        joint = _histogram([self._rows, result.labels, reached], [2 * _N, _N, _STEPS + 2])
        # From here on: threshold, invalid mask, truth, label.
        joint = np.moveaxis(joint, -1, 0).reshape(-1, 2, _N, _N)
        valid = joint[::-1].cumsum(axis=0)[::-1]
        marked = _histogram([self._rows, result.with_invalid], [2 * _N, _N]).reshape(2, _N, _N)
        truth = valid[0].sum(axis=-1)
        curve = np.array(_fraction(_counts(valid[1:], truth)))
        if result.is_coarse:
            curve[:] = np.nan  # and so is any sum over frames
        return Tally(_counts(valid[0], truth), _counts(marked, truth), curve)

    def score(
        self, result: Prediction, regions: Sequence[NDArray[np.bool_]] = ()
    ) -> tuple[Figures, list[Figures], bytes]:
        tally = self.tally(result)
        wrong = [100 * each[_COUNTS.index("fn")].sum() for each in (tally.plain, tally.marked)]
        rates = [count / self.pixels if self.pixels else np.nan for count in wrong]
        figures = np.concatenate([rates, tally.means, *tally], axis=None).tolist()
        truth, marked, scored = self._truth, result.with_invalid, self._scored
        images = (
            (result.labels != truth) & scored,
            (marked != truth) & (marked != UNLABELLED) & scored,
        )
        faults = [image[scored] for image in images] if regions else []
        of_regions = [both_sides(region[scored], *faults) for region in regions]
        return figures, of_regions, self._counter.grid(*images).tobytes()


def error_map(
    layers: FrameLayers, result: Prediction, protocol: str = "", mask: str = ""
) -> NDArray[np.float32]:
    """1 where the class is wrong, and 0 where it is right."""
    truth = layers[TRUTH]
    return np.where(truth == UNLABELLED, np.float32("nan"), result.labels != truth)


def metrics(scored: Scored) -> dict[str, float]:
    return dict(zip(METRICS, Tally.summed(scored).means, strict=True))


def metric_notes(scored: Scored) -> dict[str, str]:
    tally = Tally.summed(scored)
    defined = [np.count_nonzero(~np.isnan(each)) for each in tally.ratios[:2]]
    notes = {
        name: f"mean over the {count} of {_N} classes that occur"
        for name, count in zip(METRICS, defined, strict=False)
        if count < _N
    }
    if np.isnan(tally.curve).any():
        notes["average_uiou"] = _COARSE
    return notes


def class_table(scored: Scored) -> Columns:
    tally = Tally.summed(scored)
    iou, uiou, curve = tally.ratios
    plain, marked = (dict(zip(_COUNTS, each.astype(np.int64), strict=True)) for each in tally[:2])
    return {
        "train_id": np.arange(_N),
        "class": list(CLASSES),
        **dict(zip(METRICS, (iou, uiou, _mean(curve.T)), strict=True)),
        **{f"iou_{name}": plain[name] for name in _COUNTS[:3]},
        **{f"uiou_{name}": marked[name] for name in _COUNTS},
        "note": np.where(
            np.isnan(iou),
            "neither in the truth nor predicted",
            _COARSE if np.isnan(tally.curve).any() else "",
        ),
    }


def curve_table(scored: Scored) -> Columns:
    curve = _mean(Tally.summed(scored).ratios[2])
    columns = {"k": np.arange(_STEPS + 1), "threshold": THRESHOLDS, "mean_uiou": curve}
    return (
        {name: column[:0] for name, column in columns.items()} if np.isnan(curve).all() else columns
    )


def _histogram(images: Sequence[NDArray[Any]], sizes: list[int]) -> Floats:
    """A pixel with a value of its size or more, such as 255, is not counted."""
    import cv2

    ranges = [end for size in sizes for end in (0, size)]
    rows = _EXACT_IN_FLOAT32 // images[0].shape[1]
    total = np.zeros(sizes)
    for top in range(0, len(images[0]), rows):
        bands = [image[top : top + rows] for image in images]
        total += cv2.calcHist(bands, list(range(len(sizes))), None, sizes, ranges).reshape(sizes)
    return total


def _counts(valid: Floats, truth: Floats) -> Floats:
    """From the pixels that keep a label, by mask, truth and label; and all, by mask and truth."""
    given_up = truth - valid.sum(axis=-1)
    confusion = valid.sum(axis=-3)
    tp = np.diagonal(confusion, axis1=-2, axis2=-1)
    fp, fn = confusion.sum(axis=-2) - tp, confusion.sum(axis=-1) - tp
    return np.array([tp, fp, fn, given_up[..., 1, :], given_up[..., 0, :]])


def _fraction(counts: Floats) -> tuple[Floats, Floats]:
    tp, _, _, ti, _ = counts
    return tp + ti, counts.sum(axis=0)


def _divided(numerator: Floats, denominator: Floats) -> Floats:
    return numerator / np.where(denominator > 0, denominator, np.nan)


def _mean(ratios: Floats) -> Floats:
    """Over the last axis, of those that are defined."""
    return _divided(np.nansum(ratios, axis=-1), np.sum(~np.isnan(ratios), axis=-1))
