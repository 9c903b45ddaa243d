"""A frame before and after an entry's effect, to show what the entry looks like."""

from typing import NamedTuple

import numpy as np

from hazop_annotator.datasets import TRUTH
from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.injection import Effect
from hazop_annotator.study.facade import Study

_STRENGTH = 0.6
_FLOOR = (0.01, 0.06)  # a stand-in's disparity at the top and the bottom, as shares of the width


class Illustration(NamedTuple):
    before: tuple[np.ndarray, np.ndarray]  # left and right
    after: tuple[np.ndarray, np.ndarray]

    @property
    def changed_view(self) -> int:
        """The left one, unless the effect leaves it alone."""
        return int(np.array_equal(self.before[0], self.after[0]))

    @property
    def focus(self) -> tuple[int, int]:
        """The column and the row of that view that change most."""
        before, after = (np.atleast_3d(pair[self.changed_view]) for pair in self)
        change = np.abs(after.astype(np.int32) - before).sum(axis=2)
        return int(change.sum(axis=0).argmax()), int(change.sum(axis=1).argmax())


def effect_of(study: Study, hid: int) -> Effect | None:
    return next((each for each, own in injectable(study.store).items() if own == hid), None)


def illustrate(study: Study, dataset: str, frame: str, effect: Effect, width: int) -> Illustration:
    """At most that wide. It is only looked at, so a floor stands in for missing ground truth."""
    import cv2

    from hazop_annotator.injection.scene import Scene

    layers = study.layers(dataset, frame)
    full_height, full_width = layers["left"].shape[:2]
    scale = min(1, width / full_width)
    size = round(full_width * scale), max(1, round(full_height * scale))
    left, right = (
        cv2.resize(layers[view], size, interpolation=cv2.INTER_AREA) for view in ("left", "right")
    )
    if TRUTH in layers:
        truth = cv2.resize(layers[TRUTH], size, interpolation=cv2.INTER_NEAREST) * scale
    else:
        rows = np.linspace(*_FLOOR, size[1], dtype=np.float32) * size[0]
        truth = np.repeat(rows[:, None], size[0], axis=1)
    doffs = layers.calibration.doffs * scale if layers.calibration else 0.0
    made = effect.apply(Scene(left, right, truth, doffs), _STRENGTH)
    return Illustration((left, right), (made.left, made.right))
