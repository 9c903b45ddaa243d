"""Finding a model's convention, by trying each on a pair whose disparity is known."""

import time
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from hazop_annotator.errors import UserError
from hazop_annotator.inference import TooLarge, too_large, usable_memory
from hazop_annotator.matchers.model import Disparity
from hazop_annotator.matchers.onnx.conventions import UNITS, VALUES, Convention, Recognition
from hazop_annotator.matchers.onnx.known_pair import known_pair
from hazop_annotator.matchers.onnx.network import Network, as_disparity, planes

# Width and height by multiple. They are odd multiples, so a network that needs more fails.
_SIZES = {32: (352, 288), 64: (448, 320), 128: (384, 384)}
_LEAST_BYTES_PER_PIXEL = 500  # less than any stereo network takes
_LARGEST_ERROR = 4
_NEAR_PIXELS, _LEAST_NEAR = 1.5, 0.55  # no constant map is near on more than 40 % of the pair
_SLIGHTLY, _CLEARLY = 1.02, 1.15  # ratios of errors


class Trial(NamedTuple):
    convention: Convention
    is_stereo: bool
    error: float

    def beats(self, other: "Trial", ratio: float = 1) -> bool:
        if self.is_stereo != other.is_stereo:
            return self.is_stereo
        return self.error * ratio + 0.001 < other.error


def recognise(path: Path, width: int = 0, height: int = 0) -> Recognition:
    """The size is for a network that claims to take any, but does not run at ours."""
    process = psutil.Process()
    before = process.memory_info().rss
    network = Network(path, threads=0)
    loaded = process.memory_info().rss
    trials = _first_that_runs(network, width, height)
    best, assumed = _search(trials)
    return Recognition(
        best.convention,
        best.is_stereo,
        assumed,
        network.orders,
        [each.name for each in network.session.outputs],
        network.width,
        network.height,
        max(process.memory_info().rss - loaded, 0) / trials.pair.truth.size,
        trials.seconds / trials.pair.truth.size,
        max(loaded - before, 0),
    )


class _Trials:
    """The network on the known pair, at one size."""

    def __init__(self, network: Network, start: Convention) -> None:
        width, height = _SIZES[start.multiple]
        width, height = start.width or width, start.height or height
        if width * height * _LEAST_BYTES_PER_PIXEL > usable_memory():
            raise too_large(network.session.path)
        self.network, self.start, self.pair = network, start, known_pair(width, height)
        self.seconds = 0.0  # of a run, on one core
        self._done: dict[Convention, Trial] = {}

    def run(self, **changes: str) -> Trial:
        """The best reading of its outputs, for inputs in that convention."""
        convention = self.start._replace(**changes)  # type: ignore[arg-type]
        if convention not in self._done:
            began = time.process_time()
            feeds = self.network.feeds(self.pair.left, self.pair.right, convention)
            outputs = self.network.session.run(feeds)
            self.seconds = time.process_time() - began
            self._done[convention] = self._best_reading(outputs, convention)
        return self._done[convention]

    def _best_reading(self, outputs: Sequence[object], given: Convention) -> Trial:
        shape, readings = self.pair.truth.shape, []
        for output, array in enumerate(outputs):
            maps = enumerate(planes(array, shape))
            for (plane, values), negative, unit in product(maps, (False, True), UNITS):
                read = given._replace(output=output, plane=plane, negative=negative, unit=unit)
                readings.append(self._judged(as_disparity(values, shape, read), read))
        return _best(readings or [Trial(given, False, np.inf)])

    def _judged(self, disparity: Disparity, convention: Convention) -> Trial:
        """A network that is off by a constant is a poor one, but still stereo."""
        errors = (disparity - self.pair.truth)[np.isfinite(self.pair.truth)]
        errors = np.nan_to_num(errors, nan=100).clip(-100, 100)
        offset = np.median(errors).clip(-_LARGEST_ERROR, _LARGEST_ERROR)
        near = np.mean(np.abs(errors - offset) <= _NEAR_PIXELS)
        error = np.minimum(np.abs(errors), _LARGEST_ERROR).mean()
        return Trial(convention, bool(near >= _LEAST_NEAR), float(error))


def _first_that_runs(network: Network, width: int, height: int) -> _Trials:
    sizes = [(network.width, network.height, multiple) for multiple in _SIZES]
    if network.width and network.height:
        sizes = sizes[:1]
    elif width or height:
        sizes.append((network.width or width, network.height or height, min(_SIZES)))
    failures = []
    for size in sizes:
        start = Convention(channels="grey" if network.is_grey else "rgb")
        start = start._replace(width=size[0], height=size[1], multiple=size[2])
        trials = _Trials(network, start)
        for order in network.orders:
            try:
                first = trials.run(inputs=order, values=VALUES[0])
            except TooLarge:
                raise
            except UserError as error:
                failures.append(error)
                continue
            if first.error == np.inf:
                raise UserError(
                    f"{network.session.path} is not a stereo network: none of its outputs is a "
                    "map of the images. Export one that gives the left view's disparity."
                )
            return trials
    hint = "" if len(sizes) == 1 else " If it runs at one size only, give its width and height."
    raise UserError(f"{failures[0]}{hint}")


def _search(trials: _Trials) -> tuple[Trial, list[str]]:
    """The best trial, and the fields in which another does about as well."""
    network = trials.network
    usual = "0..1" if network.is_stacked else "0..255"
    ranges = sorted(VALUES, key=lambda each: each != usual)
    options = {  # the likeliest first
        "inputs": network.orders,
        "channels": ["grey"] if network.is_grey else ["rgb", "bgr"],
        "values": ["0..255"] if network.inputs[0].dtype is np.uint8 else ranges,
    }

    def varied(convention: Convention, field: str) -> list[Trial]:
        given, found = {name: getattr(convention, name) for name in options}, []
        for option in options[field]:
            try:
                found.append(trials.run(**given | {field: option}))
            except TooLarge:
                raise
            except UserError:  # halves in the wrong places
                continue
        return found

    tried: list[Trial] = []
    for channels, order in product(options["channels"], options["inputs"]):
        tried += varied(trials.start._replace(channels=channels, inputs=order), "values")
        if any(each.is_stereo for each in tried):
            break
    else:
        plain = tried[0].convention._replace(plane=0, negative=False, unit="input")
        return tried[0]._replace(convention=plain), [*options, "output"]
    best, assumed = _best(tried), []
    for field, ratio in ("inputs", _SLIGHTLY), ("channels", _CLEARLY), ("values", _SLIGHTLY):
        rivals = varied(best.convention, field)
        best = _best(rivals, ratio)
        if not all(best.beats(each, _CLEARLY) for each in rivals if each is not best):
            assumed.append(field)
    return best, assumed


def _best(trials: Sequence[Trial], ratio: float = 1) -> Trial:
    """The first, unless a later one is better by that ratio."""
    best = trials[0]
    for trial in trials[1:]:
        best = trial if trial.beats(best, ratio) else best
    return best
