"""SAM 2.1 tiny, in this process or in workers: a picture is encoded once, and then asked often."""

import os
import threading
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, cast

import numpy as np

from hazop_annotator.networks import weights
from hazop_annotator.networks.worker import Worker

if TYPE_CHECKING:
    from hazop_annotator.inference import Session
    from hazop_annotator.networks.sam_decoder import Decoder

OUTSIDE, INSIDE, TOP_LEFT, BOTTOM_RIGHT = range(4)  # what a point of a prompt says
# It was trained at 1024. At 896 its windows need no padding, and it takes a third less time.
SIDE = 896
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255
_MOST_THREADS = 4

Features = Sequence[np.ndarray]
Answer = tuple[np.ndarray, np.ndarray]


class Sam:
    """It needs its weights from the first call on."""

    def __init__(self, threads: int | None = None) -> None:
        """By default it leaves a core to the window."""
        self.threads = threads or min(max((os.cpu_count() or 1) - 1, 1), _MOST_THREADS)

    def encode(self, pixels: np.ndarray) -> Features:
        """From uint8 grey or RGB of any size."""
        return _encode(_squared(pixels), self.threads)

    def decode(self, features: Features, points: np.ndarray, labels: Sequence[int]) -> Answer:
        """Four maps of logits, and the IoU that it expects of each. Points are shares of the sides.

        The first map is for a prompt that is clear, and the others are three readings of it.
        """
        return _decoder(self.threads).run(features, points, labels)


class SamInWorkers(Sam):
    """Two of them, so that no click waits for the encoding of a frame ahead. Call `close`."""

    def __init__(self) -> None:
        super().__init__()
        self._encoder, self._decoder = Worker("Click to outline"), Worker("Click to outline")
        self._lock = threading.Lock()
        self._held: Features | None = None  # by the decoder, since sending them takes time

    def encode(self, pixels: np.ndarray) -> Features:
        warming = self._decoder.start(_warm_up, self.threads)
        features = self._encoder.run(_encode, _squared(pixels), self.threads)
        self._decoder.result(warming)
        return features

    def decode(self, features: Features, points: np.ndarray, labels: Sequence[int]) -> Answer:
        with self._lock:
            ask = partial(self._decoder.run, _decode_held, points, labels, self.threads)
            was_sent, self._held = features is self._held, features
            answer = ask(None) if was_sent else None
            return answer or cast(Answer, ask(features))

    def close(self) -> None:
        self._encoder.close()
        self._decoder.close()


def normalised(pixels: np.ndarray) -> np.ndarray:
    colours = pixels if pixels.ndim == 3 else pixels[..., None]
    return np.ascontiguousarray(((colours - _MEAN) / _SPREAD).transpose(2, 0, 1)[None])


def _squared(pixels: np.ndarray) -> np.ndarray:
    """One side at a time, since averaging suits only a side that shrinks."""
    import cv2

    for size in ((SIDE, len(pixels)), (SIDE, SIDE)):
        shrinks = size[0] * size[1] < pixels.shape[0] * pixels.shape[1]
        pixels = cv2.resize(
            pixels, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        )
    return pixels


@cache
def _encoder(threads: int) -> "Session":
    from hazop_annotator.networks import sam_encoder

    return sam_encoder.build(
        weights.SAM.read("vision_encoder", "mask_decoder.conv"), SIDE, SIDE, threads
    )


@cache
def _decoder(threads: int) -> "Decoder":
    from hazop_annotator.networks.sam_decoder import Decoder

    parts = "mask_decoder", "prompt_encoder", "no_memory_embedding"
    return Decoder(weights.SAM.read(*parts), SIDE, SIDE, threads)


def _encode(square: np.ndarray, threads: int) -> Features:
    return _encoder(threads).run({"image": normalised(square)})


def _warm_up(threads: int) -> None:
    _decoder(threads)


_held: list[np.ndarray] = []  # in the decoder's worker


def _decode_held(
    points: np.ndarray, labels: Sequence[int], threads: int, features: Features | None
) -> Answer | None:
    """None from a new process, which has to be sent the features again."""
    if features is not None:
        _held[:] = features
    return _decoder(threads).run(_held, points, labels) if _held else None
