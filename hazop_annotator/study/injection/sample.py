"""Choosing the frames that a hazard is injected into."""

import hashlib
from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.injection.layers import scene_of
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.injection import Effect
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import InjectionRecipe
from hazop_annotator.store.tagging.tags import tagged_frames

_SPARE_FRAMES = 8  # tried beyond those wanted, in place of damaged or grey ones


class FrameSampler:
    """Chooses one dataset's frames for effects, reading each candidate once."""

    def __init__(
        self, store: Store, source: StoredDataset, seed: int, strengths: tuple[int, ...]
    ) -> None:
        self._store, self._source, self._seed, self._strengths = store, source, seed, strengths
        self._index = frames.index(store, source.key)
        self._is_colour = cache(self._read)
        self._tagged = set(tagged_frames(store).tolist())
        self._order = cache(self._shuffled)

    def series(
        self, effect: Effect, wanted: str | Sequence[str] | int, notes: list[str]
    ) -> list[InjectionRecipe]:
        if isinstance(wanted, int):
            keys = self._sample(effect, wanted, notes)
        else:
            keys = list(dict.fromkeys(frames.keys_of(self._store, self._source, wanted)))
            for key in keys:
                self._require_fit(effect, key)
        recipe = effect.hid, effect.name, self._seed, self._strengths
        return [InjectionRecipe(self._source.key, key, self._id(key), *recipe) for key in keys]

    def _sample(self, effect: Effect, count: int, notes: list[str]) -> list[int]:
        """Frames that have the series already stay in it, whatever has been tagged since."""
        own = self._source.key, effect.hid, effect.name, self._seed
        held = {
            each.frame_key
            for each in recipes.all_recipes(self._store)
            if (each.dataset, each.hid, each.effect, each.seed) == own
        }
        keys = [key for key in self._order() if key in held][:count]
        if not (rest := [key for key in self._order() if key not in self._tagged]):
            rest = self._order()
            notes.append(f"Every frame of “{self._source.name}” has a finding, so those are used.")
        errors = [UserError(f"“{self._source.name}” has no ground truth. Choose another dataset.")]
        for key in islice((key for key in rest if key not in held), count + _SPARE_FRAMES):
            if len(keys) == count:
                break
            try:
                self._require_fit(effect, key)
                keys.append(key)
            except UserError as error:
                errors.append(error)
        if not keys:
            raise errors[-1]
        return keys

    def _shuffled(self) -> list[int]:
        """In a seeded order that takes a frame of each sequence before a second of any."""
        index = self._index
        rows = sorted(
            np.flatnonzero(index.has_truth).tolist(),
            key=lambda row: hashlib.sha256(f"{self._seed} {index.ids[row]}".encode()).digest(),
        )
        return [index.keys[row] for row in index.by_turns(rows)]

    def _require_fit(self, effect: Effect, key: int) -> None:
        if not self._is_colour(key) and effect.needs_colour:
            raise UserError(
                f"HID {effect.hid} ({effect.name}) needs colour images, and "
                f"“{self._source.name}” has grey ones. Choose another dataset for it."
            )

    def _read(self, key: int) -> bool:
        layers = open_frame(self._source.require_folder(), frames.frame(self._store, key))
        scene = scene_of(layers)
        if not np.isfinite(scene.truth).any():
            raise UserError(f"The frame {self._id(key)} has empty ground truth. Choose another.")
        return scene.is_colour

    def _id(self, key: int) -> str:
        return frames.frame(self._store, key).id
