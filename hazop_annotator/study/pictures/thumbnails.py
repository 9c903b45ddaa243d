"""Keeping small pictures of frames between runs, in the user's cache."""

from collections.abc import Callable

import numpy as np

from hazop_annotator import __version__
from hazop_annotator.datasets import FrameLayers
from hazop_annotator.evaluation.cache import user_cache
from hazop_annotator.evaluation.injection.layers import RECIPE
from hazop_annotator.store.db.canonical_json import digest, to_json
from hazop_annotator.study.pictures.changes import stamp_of

_TRIMS_PER_FILLING = 100  # trimming looks at every file of the cache


class KeptThumbnails:
    def __init__(self) -> None:
        self._room = 0  # the bytes that may be written before the next trim

    def get(
        self, layers: FrameLayers, layer: str, box: tuple[int, int], make: Callable[[], np.ndarray]
    ) -> tuple[np.ndarray, str]:
        """What `make` gives for that layer and box, and the frame's stamp before it was read."""
        stamp, frame = stamp_of(layers), layers.frame
        if not stamp or RECIPE in frame.details:  # a synthetic frame rests on more than its views
            return make(), stamp
        rests_on = ["thumbnail", __version__, str(layers.folder), stamp, frame.details, layer, box]
        cache, key = user_cache(), digest(to_json(rests_on).encode())
        if kept := cache.get(key):
            return kept[0], stamp
        made = make()
        if stamp_of(layers) == stamp:
            cache.put(key, made, 0)
            self._room -= made.nbytes
            if self._room < 0:
                self._room = cache.most_bytes // _TRIMS_PER_FILLING
                cache.trim()
        return made, stamp
