"""Taggings that mean nothing, and hazards that are real, on real error maps.

Each design draws one tagging, and gives what the statistics make of it.
"""

import shutil
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from hazop_annotator import match
from hazop_annotator.analysis.difficulty import effects, grouping
from hazop_annotator.analysis.difficulty.concordance import (
    ALPHA,
    EASIER,
    HARDER,
    Concordance,
    Estimate,
    Pairs,
    pooled,
)
from hazop_annotator.analysis.difficulty.trend import FEWEST_OFF, FEWEST_UNITS
from hazop_annotator.datasets import FrameLayers
from hazop_annotator.datasets.discovery import find_datasets
from hazop_annotator.evaluation.signatures import signature
from hazop_annotator.injection.registry import inject
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.tasks import grids
from hazop_annotator.tasks.stereo.scoring import error_map
from tests.builders import huge_dataset
from tests.result_studies import ids, score

# As shares of the image: left, top, width, height. The first is the road, and the second the left
# border, where errors have a sharp edge. The last six are a sixth of the image each.
PLACES = [
    (0.37, 0.71, 0.26, 0.27),
    (0.0, 0.45, 0.045, 0.5),
    (0.21, 0.52, 0.13, 0.19),
    (0.68, 0.49, 0.27, 0.33),
    *[(left, top, 1 / 3, 0.5) for left in (0.1, 0.33, 0.6) for top in (0.35, 0.5)],
]
SIXTHS = np.arange(4, len(PLACES))
_WHOLE_FRAME_ENTRY = 0
_WINDOW, _STEP = 400, 50  # pixels of a drive's view, and how far it moves on with each frame


class Shot(NamedTuple):
    image: np.ndarray
    is_scored: np.ndarray
    is_wrong: np.ndarray


class Scored(NamedTuple):
    """What a study would hold of some frames."""

    difficulty: np.ndarray
    signatures: np.ndarray
    grids: np.ndarray
    contrasts: np.ndarray  # by frame and place: the error rate inside less that outside
    covers: np.ndarray  # by frame, place and cell

    @classmethod
    def of(cls, shots):
        return cls(*map(np.array, zip(*map(_scored, shots), strict=True)))

    def take(self, rows):
        return Scored(*(each[rows] for each in self))

    def units(self):
        rows = np.arange(len(self.difficulty))
        sequence = grouping.join_look_alikes(rows, rows, self.signatures)
        length = grouping.block_length(rankdata(self.difficulty), sequence)
        return grouping.cut(sequence, length), sequence


def real_frames(folder):
    (dataset,) = find_datasets(folder)
    return [FrameLayers(dataset.folder, frame) for frame in dataset.frames]


def matched(layers, left=None, right=None):
    left, right = (layers["left"], layers["right"]) if left is None else (left, right)
    errors = error_map(layers, match(left, right, algorithm="sgbm", max_disparity=128))
    return Shot(left, ~np.isnan(errors), errors > 4)


def with_hazard(layers, hid, place, seed=0):
    """Injected at strength 0.5, into that place of both views."""
    views = layers["left"], layers["right"]
    changed = inject(hid, *views, layers["truth"], 0.5, seed)
    left, right = (each.copy() for each in views)
    window = _window(place, left.shape)
    left[window], right[window] = changed.left[window], changed.right[window]
    return matched(layers, left, right)


def near_copies(shots, copies, random):
    """Each shot again and again, as by a camera that shakes a little."""
    for shot in shots:
        for down, right in random.integers(0, 12, (copies, 2)):
            yield Shot(*(each[down : down - 12, right : right - 12] for each in shot))


def drive(shots):
    """A view that glides along the shots, set side by side."""
    height = min(len(shot.image) for shot in shots)
    strips = [np.hstack([each[-height:] for each in layer]) for layer in zip(*shots, strict=True)]
    for left in range(0, strips[0].shape[1] - _WINDOW, _STEP):
        yield Shot(*(strip[:, left : left + _WINDOW] for strip in strips))


def in_runs(random, frames, run):
    """Flags for about half of the frames, in runs of that length."""
    runs = (np.arange(frames) + random.integers(run)) // run
    return random.permutation(np.arange(runs.max() + 1) % 2 == 0)[runs]


def judge(scored, is_tagged, places, units=None):
    """For each statistic its `Outcome`, or None if it cannot be tested."""
    unit, sequence = units or scored.units()
    loads = is_tagged * np.array([width * height for _, _, width, height in PLACES])[places]
    found = {
        "trend": trend([(loads, scored.difficulty, unit, sequence)]),
        "AUC": None,
        "impact of regions": None,
        "impact of frames": None,
    }
    if min(len(set(unit[is_tagged])), len(set(unit[~is_tagged]))) >= effects.FEWEST_UNITS:
        rows, rest = np.flatnonzero(is_tagged), np.flatnonzero(~is_tagged)
        pairs = Pairs(is_tagged, unit, sequence)
        found["AUC"] = _of_estimate(pooled([Concordance(pairs, scored.difficulty)]))
        own, controls = (
            effects.Grids(*grids.counts(scored.grids[None, each], 0), unit[each])
            for each in (rows, rest)
        )
        exact, covers = scored.contrasts[rows, places[rows]], scored.covers[rows, places[rows]]
        found["impact of regions"] = _of_effect(
            effects.of_regions(exact[None], covers, own, controls)
        )
        values = scored.difficulty[None]
        found["impact of frames"] = _of_effect(
            effects.of_frames(values[:, rows], unit[rows], values[:, rest], unit[rest])
        )
    return found


class Outcome(NamedTuple):
    is_significant: bool
    misses_zero: bool  # its interval leaves out the value that means no effect
    verdict: int  # 1 for harder, -1 for easier


def trend(datasets):
    parts = [Concordance(Pairs(load, *units), values) for load, values, *units in datasets]
    parts = [part for part in parts if part.pairs.count]
    units = sum(part.pairs.units for part in parts)
    if units < FEWEST_UNITS or sum(part.pairs.units_off_commonest for part in parts) < FEWEST_OFF:
        return None
    return _of_estimate(pooled(parts))


def _of_estimate(found):
    verdict = {HARDER: 1, EASIER: -1}.get(found.verdict, 0)
    return Outcome(found.p_value < ALPHA, not found.low <= 0.5 <= found.high, verdict)


def _of_effect(found):
    effect, low, high, p_value = (each[0] for each in found[:4])
    if np.isnan(p_value):
        return None
    return Outcome(p_value < ALPHA, not low <= 0 <= high, int(np.sign(effect) * (p_value < ALPHA)))


class Designs:
    """Of meaningless taggings. `streets` and `rooms` are the shots of two real datasets."""

    NAMES = ("random_frames", "a_fixed_place", "near_copies", "one_long_drive", "unequal_datasets")

    def __init__(self, streets, rooms):
        self.streets, self.rooms = Scored.of(streets), Scored.of(rooms)
        self.copies = Scored.of(near_copies(rooms, 15, np.random.default_rng(0)))
        self.drive = Scored.of(drive(streets))

    def random_frames(self, random):
        frames = len(self.streets.difficulty)
        is_tagged = random.permutation(frames) < random.integers(5, frames - 4)
        return judge(self.streets, is_tagged, random.integers(len(PLACES), size=frames))

    def a_fixed_place(self, random):
        frames = len(self.streets.difficulty)
        is_tagged = random.permutation(frames) < random.integers(5, frames - 4)
        return judge(self.streets, is_tagged, np.full(frames, random.integers(4)))

    def near_copies(self, random):
        scenes = random.permutation(len(self.rooms.difficulty))[: random.choice([6, 10, 12, 14])]
        scored = self.copies.take((15 * scenes[:, None] + np.arange(15)).ravel())
        is_tagged = np.repeat(random.permutation(len(scenes)) % 2 == 0, 15)
        places = np.repeat(random.integers(len(PLACES), size=len(scenes)), 15)
        return judge(scored, is_tagged, places)

    def one_long_drive(self, random, frames=240):
        start = random.integers(len(self.drive.difficulty) - frames)
        scored = self.drive.take(slice(start, start + frames))
        is_tagged = in_runs(random, frames, random.choice([5, 15, 40]))
        return judge(scored, is_tagged, np.full(frames, random.integers(len(PLACES))))

    def unequal_datasets(self, random):
        """The one that is made the harder has far more tags."""
        datasets = []
        for scored, share, added in ((self.streets, 0.2, 0), (self.rooms, 0.8, 10)):
            frames = len(scored.difficulty)
            loads = (random.random(frames) < share) * random.choice([0.05, 0.2, 1], frames)
            datasets.append((loads, scored.difficulty + added, *scored.units()))
        return {"trend": trend(datasets)}


class AfterLook:
    """Random tags; then a look, new tags on the hardest frames, and none left on the easiest.

    This happens in a study, which has a dataset for each of several runs.
    """

    def __init__(self, folder, difficulty, datasets=25):
        self._folder, self._difficulty, self._waiting = folder, difficulty, []
        with Study.create(folder / "untagged.hazop") as study:
            for number in range(datasets):
                data = huge_dataset(folder / str(number), len(difficulty), shift=3 + number)
                study.add(data, f"run {number}")
                score(study, "sgbm", difficulty, f"run {number}")
                study.desk("Ann").tag(f"run {number}", None, _WHOLE_FRAME_ENTRY)  # measures them
                study.desk("Ann").undo()

    def __call__(self, random):
        self._waiting = self._waiting or self._run(random)
        return self._waiting.pop()

    def _run(self, random):
        path = shutil.copy(self._folder / "untagged.hazop", self._folder / "tagged.hazop")
        by_difficulty, hid = np.argsort(self._difficulty), _WHOLE_FRAME_ENTRY
        with Study.open(path, refresh=False) as study:
            desk, names = study.desk("Ann"), [each.name for each in study.datasets]
            with desk.action("Tag blind"):
                for name in names:
                    desk.tag(name, ids(*random.permutation(by_difficulty)[:10]), hid)
            with desk.action("Tag after a look"):
                for name in names:
                    desk.blind.see_errors(name, None)
                    desk.tag(name, ids(*by_difficulty[-6:]), hid)
                    desk.withdraw(name, ids(*by_difficulty[:6]), hid)
            trends = study.table("trend").query("algorithm == 'sgbm' and among == 'all'").iloc[1:]
            figures = (
                trends[["concordance", "low", "high", "p_value"]],
                study.table("correlation")[["auc", "auc_low", "auc_high", "p_value"]],
                study.table("impact")[["effect", "low", "high", "p_holm"]],
            )
        return [
            {
                "trend": _of_estimate(Estimate(*of_trend)),
                "AUC": _of_estimate(Estimate(*auc)),
                "impact of frames": _of_effect(impact[:, None]),
            }
            for of_trend, auc, impact in zip(*(each.to_numpy() for each in figures), strict=True)
        ]


def half_injected(random, clear, injected, places):
    """`injected` holds the same frames as `clear`, each with a hazard at its one of `places`."""
    is_tagged = random.permutation(len(places)) % 2 == 0
    both = Scored(*map(np.concatenate, zip(clear, injected, strict=True)))
    return judge(both.take(np.arange(len(places)) + len(places) * is_tagged), is_tagged, places)


class Shares(NamedTuple):
    tested: float  # of the runs; the others are shares of those tested
    significant: float
    outside: float  # no effect lies outside the interval
    harder: float
    easier: float


def shares(runs, design, seed=1):
    """By statistic."""
    random = np.random.default_rng(seed)
    found = [design(random) for _ in range(runs)]
    result = {}
    for name in found[0]:
        tested = np.array([each[name] for each in found if each[name]]).reshape(-1, 3)
        counts = [*tested[:, :2].sum(axis=0), *((tested[:, 2] == sign).sum() for sign in (1, -1))]
        result[name] = Shares(len(tested) / runs, *(np.array(counts) / max(len(tested), 1)))
    return result


def _window(place, shape):
    box = _box(place, shape)
    return np.s_[int(box.y) : int(box.y + box.height), int(box.x) : int(box.x + box.width)]


def _box(place, shape):
    height, width = shape[:2]
    return Box(*np.round(np.multiply(PLACES[place], [width, height] * 2)).tolist())


def _scored(shot):
    is_scored, is_wrong = (np.ascontiguousarray(each) for each in shot[1:])
    pixels, errors = np.count_nonzero(is_scored), np.count_nonzero(is_wrong)
    contrasts, covers = [], []
    for place in range(len(PLACES)):
        window = _window(place, is_scored.shape)
        inside, wrong = np.count_nonzero(is_scored[window]), np.count_nonzero(is_wrong[window])
        outside = (errors - wrong) / (pixels - inside)
        contrasts.append(100 * (wrong / inside - outside) if inside else np.nan)
        covers.append(grids.cover([_box(place, is_scored.shape)], *is_scored.shape[::-1]))
    grid = grids.GridCounter(is_scored).grid(is_wrong)
    return 100 * errors / pixels, signature(shot.image), grid, contrasts, np.float32(covers)
