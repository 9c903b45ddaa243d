"""A stand-in for DINOv2 that describes patches by their colour, and frames for it to tell apart."""

import hashlib
from concurrent.futures import Future

import cv2
import numpy as np

from hazop_annotator.analysis.candidates.descriptions import condensed
from hazop_annotator.datasets import read_image
from hazop_annotator.networks import dino, weights
from hazop_annotator.regions import Box
from hazop_annotator.study.candidates import index, indexing
from tests.builders import kitti_id, write_image

NO_CUE = 695
RED, ORANGE, BLUE = (250, 0, 0), (250, 110, 0), (0, 0, 250)
SPOT = Box(16, 16, 32, 24)
_WAVES = np.random.default_rng(0).normal(0, 1 / 110, (3, dino.CHANNELS))
_RECORDS = {}


class InThisProcess:
    def __init__(self, job):
        pass

    def start(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future

    def result(self, future):
        return future.result()

    def close(self):
        pass


def _condensed_once(grid, size):
    """Condensing takes long, and most tests show the same few pictures."""
    key = hashlib.sha1(grid).digest(), size
    if key not in _RECORDS:
        _RECORDS[key] = condensed(grid, size)
    return _RECORDS[key].copy()


def use_colours(monkeypatch):
    """Gives a list that grows by one for each picture that is described."""
    described = []

    def describe(pixels, threads):
        described.append(pixels)
        size = (pixels.shape[1] // dino.PATCH, len(pixels) // dino.PATCH)
        colours = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        return np.cos(colours @ _WAVES + np.arange(dino.CHANNELS)).astype(np.float32)

    weights.DINO.path.parent.mkdir(parents=True, exist_ok=True)
    weights.DINO.path.touch()
    monkeypatch.setattr(dino, "describe", describe)
    monkeypatch.setattr(index, "condensed", _condensed_once)
    monkeypatch.setattr(indexing, "Worker", InThisProcess)
    return described


def daub(study, number, colour, box=SPOT, dataset="road", view="left"):
    path = study.layers(dataset, kitti_id(number)).path(view)
    image = read_image(path).copy()
    image[box.y : box.y + box.height, box.x : box.x + box.width] = colour
    write_image(path, image)
