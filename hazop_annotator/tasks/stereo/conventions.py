"""Noticing results that are good, but were saved in another convention than was said.

Each way to read them is tried on a sample of their pixels. With enough freedom a poor result fits
by chance, so a way counts only if it is a usual one and fits closely, or if it follows the scene's
shape far better than a flat map or a shifted one does.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from hazop_annotator.datasets import TRUTH, FrameLayers
from hazop_annotator.errors import UserError
from hazop_annotator.tasks.base import Convention, ResultOptions, percent
from hazop_annotator.tasks.stereo import results
from hazop_annotator.tasks.stereo.placement import AXES, FLIPS, Shape, place
from hazop_annotator.tasks.stereo.results import StoredMap

Options = dict[str, Any]
Floats = NDArray[np.float32]

_SUSPECT_PERCENT = 20  # of bad-4, as given
_LEAST_GAIN = 4  # times less bad-4
_WRONG_PIXELS = 4
_SAMPLED_PIXELS = 12_000
_LEAST_DENSITY = 0.05
_CLOSE = 0.1  # the median error, as a share of the disparity
_USUAL_SCALES = (1, 16, 256)
_DEPTH_SCALES = (1, 100, 256, 1000)
_ROUND_SCALES = (*(2.0**power for power in range(-10, 13)), 0.001, 0.01, 0.1, 10, 100, 1000)
_LEAST_MARK = 4000  # a float that means "no estimate", such as 65520 / 16
_LEAST_WHOLE_MARK = 2**16 - 2**12
_PREVIEW_WIDTH = 176


class _Sample(NamedTuple):
    """Some of one frame's pixels with ground truth."""

    stored: StoredMap
    shape: Shape
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    truth: Floats


class _Picked(NamedTuple):
    """The stored values at a sample's pixels, under one geometry."""

    stored: StoredMap
    values: NDArray[Any]
    factor: float
    truth: Floats


class _Fit(NamedTuple):
    bad4: float
    loss: float  # the mean error, each cut at 4 px
    relative: float  # the median error, as a share of the disparity


def other_convention(
    sample: Iterable[tuple[Mapping[str, bytes], FrameLayers]], options: ResultOptions
) -> Convention | None:
    samples, first_truth = _samples(list(sample))
    if not samples:
        return None
    given = _read(_pick(samples, dict(options)), dict(options))
    as_given = _fit(*given)
    if as_given.bad4 <= _SUSPECT_PERCENT:
        return None
    truth = np.concatenate([each.truth for each in samples])
    rivals = [_fit(np.full_like(truth, np.median(truth)), truth).loss]
    if len(given[0]):
        rivals.append(_fit(given[0] - np.median(given[0] - given[1]), given[1]).loss)
    fitting = []
    for geometry in _geometries(samples):
        picked = _pick(samples, geometry)
        for values, is_usual in _readings(picked, may_be_plain=not geometry):
            estimates, there = _read(picked, values)
            if len(there) < _LEAST_DENSITY * len(truth):
                continue
            fit = _fit(estimates, there)
            is_credible = fit.loss < min(rivals) / 2 or (is_usual and fit.relative < _CLOSE)
            if is_credible and fit.bad4 < as_given.bad4 / _LEAST_GAIN:
                # Of ways that fit about equally, the simplest.
                cost = (fit.loss + 0.02) * 1.03 ** len(values | geometry) * (1 if is_usual else 1.5)
                fitting.append((cost, fit.bad4, values | geometry))
    if not fitting:
        return None
    _, bad4, found = min(fitting, key=lambda each: each[0])
    offered = results.checked_options(cast(ResultOptions, found))
    return Convention(
        offered,
        _describe(offered, samples),
        as_given.bad4 if len(given[0]) else math.nan,
        bad4,
        _previews(samples[0].stored, first_truth, options, offered),
    )


def _samples(
    frames: Sequence[tuple[Mapping[str, bytes], FrameLayers]],
) -> tuple[list[_Sample], Floats]:
    """Also the whole truth of the first. A file at fault is reported when it is scored."""
    samples: list[_Sample] = []
    first_truth, random = np.zeros((1, 1), np.float32), np.random.default_rng(0)
    for files, layers in frames:
        with suppress(UserError):
            stored, truth = results.stored_map(files, layers.calibration), layers[TRUTH]
            if (known := np.flatnonzero(np.isfinite(truth))).size:
                places = random.choice(known, _SAMPLED_PIXELS // len(frames))
                shape = truth.shape[0], truth.shape[1]
                rows, columns = np.divmod(places, shape[1])
                first_truth = first_truth if samples else truth
                samples.append(_Sample(stored, shape, rows, columns, truth.take(places)))
    return samples, first_truth


def _geometries(samples: Sequence[_Sample]) -> Iterator[Options]:
    sizings: list[Options] = [{}]
    extra = np.array([np.subtract(each.stored.shape, each.shape) for each in samples])
    if extra.any():
        sizings.append({"resized": True})
        choices: list[list[list[str]]] = [
            [[second], [first, second], [first]] if extra[:, axis].any() else [[]]
            for axis, (first, second) in enumerate(AXES)
        ]
        for sides in product(*choices):
            named = {
                option: ",".join(
                    side for axis in (0, 1) if differs[:, axis].any() for side in sides[axis]
                )
                for option, differs in (("padded", extra > 0), ("cropped", extra < 0))
            }
            sizings.append({option: text for option, text in named.items() if text})
    for sizing, flip in product(sizings, (None, *FLIPS)):
        yield sizing | ({"flip": flip} if flip else {})


def _readings(picked: Sequence[_Picked], *, may_be_plain: bool) -> Iterator[tuple[Options, bool]]:
    """Ways to turn those values into disparities, and whether each is a usual one."""
    if not picked:
        return
    values = np.concatenate([each.values for each in picked])
    values = values[np.isfinite(values)]
    is_float, peak = values.dtype.kind == "f", float(values.max(initial=0))
    sign = {"negative": True} if np.sum(values < 0) > np.sum(values > 0) else {}
    marks: list[Options] = [{}]
    if peak >= (_LEAST_MARK if is_float else _LEAST_WHOLE_MARK):
        marks.append({"invalid": peak})
    if is_float and not values.all():
        marks.append({"invalid": 0})
    usual_scale = picked[0].stored.usual_scale
    for mark in marks:
        for way, is_usual in _units(picked, sign | mark):
            if way.get("scale") == usual_scale:
                way = {name: value for name, value in way.items() if name != "scale"}
            # A float 0 is an estimate, so zeros alone are no sign of another convention.
            if not (may_be_plain and way == {"invalid": 0}):
                yield way, is_usual


def _units(picked: Sequence[_Picked], base: Options) -> Iterator[tuple[Options, bool]]:
    for scale in _USUAL_SCALES:
        yield base | {"scale": scale}, True
    for scale in _DEPTH_SCALES:
        yield base | {"scale": scale, "depth": True}, True
    ratios, products = [], []
    unit = 1 if picked[0].values.dtype.kind == "f" else 1000  # whole depths are millimetres
    for stored, values, factor, truth in picked:
        plain = stored.disparities(values, 1, cast(ResultOptions, base | {"scale": unit}))
        usable = (plain > 0) & (truth > 0)
        ratios.append(plain[usable].astype(float) * unit * factor / truth[usable])
        products.append(plain[usable].astype(float) * truth[usable])
    if (every := np.concatenate(ratios)).size:
        ratio, depth = float(np.median(every)), float(np.median(np.concatenate(products)))
        near = (each for each in _ROUND_SCALES if abs(each / ratio - 1) < 0.02)
        yield base | {"scale": next(near, float(f"{ratio:.4g}"))}, False
        if depth > 0:
            yield base | {"scale": unit, "focal_baseline": float(f"{depth:.4g}")}, False


def _pick(samples: Sequence[_Sample], geometry: Options) -> list[_Picked]:
    picked = []
    for stored, shape, rows, columns, truth in samples:
        with suppress(UserError):
            placement = place(stored.name, stored.shape, shape, cast(ResultOptions, geometry))
            rows, columns = placement.rows[rows], placement.columns[columns]
            inside = (rows >= 0) & (columns >= 0)
            values = stored.values[rows[inside], columns[inside]]
            picked.append(_Picked(stored, values, placement.factor, truth[inside]))
    return picked


def _read(picked: Sequence[_Picked], options: Options) -> tuple[Floats, Floats]:
    """The estimates, and the truth where there are any."""
    estimates, truths = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
    for stored, values, factor, truth in picked:
        with suppress(UserError):
            found = stored.disparities(values, factor, cast(ResultOptions, options))
            estimates.append(found[found >= 0])
            truths.append(truth[found >= 0])
    return np.concatenate(estimates), np.concatenate(truths)


def _fit(estimates: Floats, truth: Floats) -> _Fit:
    if not len(truth):
        return _Fit(100, _WRONG_PIXELS, math.inf)
    errors = np.abs(estimates - truth)
    return _Fit(
        percent(errors > _WRONG_PIXELS),
        float(np.minimum(errors, _WRONG_PIXELS).mean()),
        float(np.median(errors / np.maximum(truth, 1))),
    )


def _describe(options: ResultOptions, samples: Sequence[_Sample]) -> str:
    scale, parts = options.get("scale"), []
    if results.is_depth(options):
        parts.append("depth, not disparity")
    elif scale:
        parts.append(f"disparity times {scale:g}" if scale != 1 else "disparity in whole pixels")
    if options.get("negative"):
        parts.append("negative")
    if (invalid := options.get("invalid")) is not None:
        parts.append(f"with {invalid:g} for holes")
    elif any(np.any(each.stored.wrapped(each.stored.values, options)) for each in samples):
        parts.append("with negative holes wrapped to large values")
    flips = {"vertical": "upside down", "horizontal": "mirrored", "both": "turned by 180°"}
    if flip := options.get("flip"):
        parts.append(flips[flip])
    for name, sides in (("padded", options.get("padded")), ("cropped", options.get("cropped"))):
        if sides:
            parts.append(f"{name} at the {' and '.join(sides.split(','))}")
    if options.get("resized"):
        parts.append("resized")
    return ", ".join(parts) or "plain disparity maps"


def _previews(
    stored: StoredMap, truth: Floats, given: ResultOptions, offered: ResultOptions
) -> dict[str, Floats]:
    maps, shape = {"Ground truth": truth}, (truth.shape[0], truth.shape[1])
    for title, options in (("As given", given), ("As offered", offered)):
        with suppress(UserError):
            maps[title] = results.read_map(stored, options, shape)[0]
    step = math.ceil(max(shape) / _PREVIEW_WIDTH)
    return {title: each[::step, ::step].copy() for title, each in maps.items()}
