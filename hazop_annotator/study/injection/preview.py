"""Trying an effect on one frame before any series is made."""

from functools import cached_property
from typing import TYPE_CHECKING

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.injection.layers import scene_of
from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.injection import recipes
from hazop_annotator.study.facade import Study

if TYPE_CHECKING:
    from hazop_annotator.injection.scene import Scene


class Preview:
    """It is of that frame, of its original if it is synthetic, or else of one with ground truth."""

    def __init__(self, study: Study, dataset: str, frame: str) -> None:
        self._study = study
        self.hids = injectable(study.store)  # by effect
        if not self.hids:
            raise UserError("No entry of this study's checklist can be injected.")
        self.dataset, self.frame = _with_truth(study, dataset or study.datasets[0].name, frame)

    @cached_property
    def scene(self) -> "Scene":
        return scene_of(self._study.layers(self.dataset, self.frame))


def _with_truth(study: Study, name: str, frame: str) -> tuple[str, str]:
    store, shown = study.store, study.dataset(name)
    if shown.source and frame:
        (key,) = frames.keys_of(store, shown, frame)
        frame = frames.frame(store, recipes.originals(store, shown.source)[key]).id
    real = references.real_datasets(store)
    for dataset in sorted(real, key=lambda each: each.key != shown.real_key):
        index = study.frames(dataset.name)
        if ids := [each for each, has in zip(index.ids, index.has_truth, strict=True) if has]:
            return dataset.name, frame if frame in ids else ids[0]
    raise UserError("Injection needs a frame with ground truth. Add a dataset that has some.")
