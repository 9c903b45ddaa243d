"""Whether regions that are being drawn would count."""

from collections.abc import Sequence
from typing import NamedTuple

from hazop_annotator.datasets import FrameLayers
from hazop_annotator.evaluation.measuring import extent_of, open_for_measuring
from hazop_annotator.regions import Region
from hazop_annotator.store.tagging.extents import least_truth
from hazop_annotator.study.facade import Study


class Gauge(NamedTuple):
    area: float  # share of the image
    truth_share: float  # of the regions
    min_area: float
    min_truth: float

    @property
    def is_large_enough(self) -> bool:
        return self.area >= self.min_area

    @property
    def has_enough_truth(self) -> bool:
        return self.truth_share >= self.min_truth


def gauge(study: Study, layers: FrameLayers, regions: Sequence[Region]) -> Gauge:
    """By the measures that the finding will get. No regions stand for the whole frame."""
    layers, known = open_for_measuring(study.task, layers)
    extent = extent_of(study.task, layers, regions, known)
    truth_share = extent.truth_pixels / max(extent.pixels, 1)
    rules = study.settings
    needed = float(least_truth(rules.min_truth, known.mean()))
    return Gauge(extent.drawn / known.size, truth_share, rules.min_area, needed)
