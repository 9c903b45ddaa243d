"""A synthetic frame's layers, which follow from its recipe."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hazop_annotator.datasets import TRUTH, Frame, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.injection import effect_for
from hazop_annotator.store.injection.recipes import FULL
from hazop_annotator.tasks.stereo.views import seen_from_right

if TYPE_CHECKING:
    from hazop_annotator.injection.scene import Injected, Scene

RECIPE = "recipe"  # among a synthetic frame's details; its files are those of its original


def scene_of(layers: FrameLayers) -> "Scene":
    """A real frame, ready for effects."""
    from hazop_annotator.injection.scene import Scene

    if TRUTH not in layers:
        raise UserError(f"The frame {layers.frame.id} has no ground truth. Choose one that has.")
    arrays = layers["left"], layers["right"], layers[TRUTH]
    try:
        return Scene(*arrays, layers.calibration.doffs if layers.calibration else 0.0)
    except UserError as error:
        raise UserError(f"{layers.path('left')}: {error} Choose another frame.") from error


class InjectedLayers(FrameLayers):
    """`path` leads to the original's file, which has the same size."""

    is_stored = False

    def __init__(self, folder: Path, frame: Frame) -> None:
        super().__init__(folder, frame)
        self._original = FrameLayers(folder, frame)
        recipe = frame.details[RECIPE]
        self._effect = effect_for(recipe["hid"], recipe["effect"])
        self._strength, self._seed = recipe["strength"] / FULL, recipe["seed"]
        self._moves = self._effect.moves and self._strength > 0
        # The right view's truth cannot move with the rest, but what it says of occlusion can.
        swap = {"truth_right": "visible"} if self._moves else {}
        self._names = dict.fromkeys(swap.get(name, name) for name in self._original)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    @cached_property
    def _injected(self) -> "Injected":
        return self._effect.apply(scene_of(self._original), self._strength, self._seed)

    def _read(self, name: str) -> np.ndarray:
        original = self._original
        if name in ("left", "right") and self._strength:
            return getattr(self._injected, name)
        if name in original:
            layer = original[name]
        else:
            layer = seen_from_right(original[TRUTH], original["truth_right"])
        move = self._injected.move if self._moves else None
        return move(layer) if move and layer.shape == original[TRUTH].shape else layer
