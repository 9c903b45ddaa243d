"""Time and accuracy of the matchers on one thread, beside OpenCV's StereoSGBM in MODE_HH.

Times are CPU times of whole warm calls, the best of a few. bad-4 is in percent, with holes filled
from the background. Times are taken on KITTI frames that nothing was tuned on, and their targets
are for --avx2. The gain from a second core is in wall time, so it needs a quiet machine. Each
matcher's stands beside that of a control which has no serial part, taken in turns with it.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import psutil
from numpy.typing import NDArray
from processes import apart

from hazop_annotator import match, matchers
from hazop_annotator.datasets import FrameLayers, find_datasets, read_disparity
from hazop_annotator.holes import fill_background
from hazop_annotator.kernels import kernel
from hazop_annotator.matchers import cores
from hazop_annotator.matchers.images import grey
from hazop_annotator.matchers.model import Disparity, Image
from hazop_annotator.matchers.opencv import compute_to_the_border

Function = Callable[[Image, Image, int], Disparity]


class Target(NamedTuple):
    """The most time, in multiples of MODE_HH's, and a public implementation's bad-4."""

    name: str
    time: float | None = None
    kitti: float | None = None
    middlebury: float | None = None
    changes: dict[str, Any] | None = None
    cones_only: bool = False


TARGETS = [
    Target("rsgm", 0.18),
    Target("elas", 0.27, 4.7, 7.0, {"texture_threshold": 0, "median_window": 1}),
    Target("elas", 0.26, 4.7, 7.0),
    Target("spss", 0.8, 1.5, 5.9),
    Target("st", 1.2, 17.3, 4.6),
    Target("cvf", 1.2, 10.5, 5.0),
    Target("mccnn", 3, 2.3, 5.2),
    Target("patchmatch", 14, None, 4.1, cones_only=True),
]
TWO_CORES = 1.6
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "OPENCV_CPU_DISABLE": "AVX512-SKX"}
LARGE = (2560, 1080, 256)
MOST_MEGABYTES = 2000

KITTI_FRAMES = ("000000_10", "000001_10", "000003_10")
TIMED_FRAMES = ("000033_10", "000088_10", "000144_10")
OTHER_FOLDERS = (
    "kitti2012",
    "kitti2015",
    "middlebury2005_third",
    "middlebury2006_third",
    "middeval3",
)


class Pair(NamedTuple):
    name: str
    left: Image
    right: Image
    truth: Disparity
    disparities: int


def read_pairs(folder: Path, keep: Callable[[str], bool] = bool) -> list[Pair]:
    (dataset,) = find_datasets(folder)
    pairs = []
    for frame in dataset.frames:
        if frame.has_truth and keep(frame.id):
            layers = FrameLayers(dataset.folder, frame)
            truth = layers["truth"]
            disparities = max(64, 16 * int(np.nanmax(truth) // 16 + 1))
            if folder.name.startswith("kitti"):
                disparities = 128
                for visible in dataset.folder.glob(f"disp_noc*/{frame.id}.png"):
                    truth = read_disparity(visible)
            pairs.append(Pair(frame.id, layers["left"], layers["right"], truth, disparities))
    return pairs


def mode_hh(disparities: int, *, checks: bool) -> cv2.StereoSGBM:
    settings: dict[str, int] = {"blockSize": 5, "P1": 200, "P2": 800}
    if checks:
        settings |= {"uniquenessRatio": 10, "disp12MaxDiff": 1}
        settings |= {"speckleWindowSize": 100, "speckleRange": 2}
    return cv2.StereoSGBM.create(0, disparities, mode=cv2.STEREO_SGBM_MODE_HH, **settings)


def padded_mode_hh(left: Image, right: Image, disparities: int) -> Disparity:
    """MODE_HH as it is scored. It is timed without the padding."""
    return compute_to_the_border(mode_hh(disparities, checks=True), left, right, disparities, 3)


def ours(name: str, changes: dict[str, Any] | None = None) -> Function:
    return lambda left, right, disparities: match(left, right, name, disparities, **changes or {})


def bad4(function: Function, pairs: list[Pair]) -> float:
    rates = []
    for _, left, right, truth, disparities in pairs:
        good = np.abs(fill_background(function(left, right, disparities)) - truth) <= 4
        rates.append(100 * (1 - good[np.isfinite(truth)].mean()))
    return float(np.mean(rates))


def seconds(call: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    call()
    return clock() - start


def times(function: Function, pairs: list[Pair]) -> tuple[float, float]:
    """Mean seconds of the function and of MODE_HH, taken in turns so that load hits both alike."""
    function(pairs[0].left[:48, :160], pairs[0].right[:48, :160], 64)  # compiles
    best = []
    for _, left, right, _, disparities in pairs:
        peer = partial(mode_hh(disparities, checks=False).compute, grey(left), grey(right))
        runs: list[tuple[float, float]] = []
        while len(runs) < 3 and np.sum(runs) < 1.5:
            runs.append((seconds(partial(function, left, right, disparities)), seconds(peer)))
        best.append(np.min(runs, axis=0))
    own, other = np.mean(best, axis=0)
    return own, other


def beside(figure: float, most: float | None, digits: int = 2) -> str:
    verdict = "" if most is None else f"<= {most:.{digits}f} {'ok' if figure <= most else 'MISSED'}"
    return f"{figure:.{digits}f} {verdict}"


def print_row(name: str, *cells: str) -> None:
    print(f"{name:<22}" + "".join(f"{cell:<24}" for cell in cells).rstrip(), flush=True)


def compare_rsgm(kitti: list[Pair], middlebury: list[Pair]) -> None:
    print("rsgm beside MODE_HH")
    for title, pairs in (("KITTI", kitti), ("Middlebury", middlebury)):
        print_row(f"bad-4 {title}", beside(bad4(ours("rsgm"), pairs), bad4(padded_mode_hh, pairs)))
    print()


def print_times(names: list[str], pairs: list[Pair]) -> None:
    print_row("matcher", "ms (estimated)", "time / MODE_HH")
    for target in targets_of(names):
        own, other = times(ours(target.name, target.changes), pairs)
        estimate = matchers.get(target.name).seconds(1242, 375, 128)
        cells = f"{1000 * own:.0f} ({1000 * estimate:.0f})", beside(own / other, target.time)
        print_row(target.name + "*" * bool(target.changes), *cells)
    print()


@kernel
def add_often(values: NDArray[np.uint8], count: int) -> None:
    for _ in range(count):
        for at in range(len(values)):
            values[at] = min(values[at], np.uint8(200)) + np.uint8(7)


def control() -> None:
    """Two equal halves that share nothing: the most that this machine's second core can give."""
    cores.together(*(partial(add_often, np.zeros(4096, np.uint8), 400_000) for _ in range(2)))


def on_one_core_and_two(call: Callable[[], object]) -> list[float]:
    taken = []
    for count in (1, 2):
        cv2.setNumThreads(count)
        with matchers.threads(count):
            taken.append(seconds(call, time.perf_counter))
    return taken


def print_two_cores(names: list[str], pair: Pair) -> None:
    """Medians over rounds. A speed-up is taken within a round, where the machine's speed holds."""
    print_row("matcher", "ms on one core", "ms on two", "speed-up", "the control's")
    control()  # compiles
    for name in names:
        call = partial(ours(name), pair.left, pair.right, pair.disparities)
        ours(name)(pair.left[:48, :160], pair.right[:48, :160], 64)  # compiles
        rounds: list[list[list[float]]] = []
        while len(rounds) < 3 or (len(rounds) < 15 and np.sum(rounds) < 5):
            rounds.append([on_one_core_and_two(each) for each in (call, control)])
        one, two = np.moveaxis(rounds, 2, 0)
        gain, ceiling = np.median(one / two, axis=0)
        verdict = f">= {TWO_CORES} {'ok' if gain >= TWO_CORES else 'MISSED'}"
        taken = (f"{1000 * np.median(each[:, 0]):.0f}" for each in (one, two))
        print_row(name, *taken, f"{gain:.2f} {verdict}", f"{ceiling:.2f}")


def targets_of(names: list[str]) -> list[Target]:
    listed = {name: [target for target in TARGETS if target.name == name] for name in names}
    return [target for name in names for target in listed[name] or [Target(name)]]


def print_errors(names: list[str], kitti: list[Pair], middlebury: list[Pair]) -> None:
    def allowed(reference: float | None) -> float | None:
        return None if reference is None else 1.1 * reference + 0.5

    print_row("matcher", "bad-4 KITTI", "bad-4 Middlebury")
    for target in targets_of(names):
        function = ours(target.name, target.changes)
        scenes = [pair for pair in middlebury if pair.name == "cones" or not target.cones_only]
        print_row(
            target.name + "*" * bool(target.changes) + " (cones only)" * target.cones_only,
            beside(bad4(function, kitti), allowed(target.kitti)),
            beside(bad4(function, scenes), allowed(target.middlebury)),
        )
        if target.changes:
            print(f"  * with {json.dumps(target.changes)}")


def print_others(names: list[str], stereo: Path) -> None:
    sets = [read_pairs(stereo / folder) for folder in OTHER_FOLDERS]
    sets[0] = [pair for pair in sets[0] if pair.name not in KITTI_FRAMES]
    print_row("bad-4", *OTHER_FOLDERS)
    print_row("frames", *(str(len(pairs)) for pairs in sets))
    print_row("MODE_HH", *(f"{bad4(padded_mode_hh, pairs):.2f}" for pairs in sets))
    for name in names:
        seen = set(matchers.get(name).trained_on)
        notes = [" (trained on)" * any(pair.name in seen for pair in pairs) for pairs in sets]
        cells = zip(sets, notes, strict=True)
        print_row(name, *(f"{bad4(ours(name), pairs):.2f}{note}" for pairs, note in cells))


def large_call(name: str, pair: Pair) -> tuple[float, float, float]:
    """In a new process: the seconds, and the megabytes before the call and at the peak."""
    cv2.setNumThreads(1)
    left, right = (cv2.resize(view, LARGE[:2]) for view in (pair.left, pair.right))
    match(left[:48, :160], right[:48, :160], name, 64)
    before = psutil.Process().memory_info().rss
    with matchers.threads(1):
        taken = seconds(partial(match, left, right, name, LARGE[2]))
    if sys.platform == "win32":
        peak = psutil.Process().memory_info().peak_wset
    else:
        import resource

        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return taken, before / 1e6, peak / 1e6


def print_memory(names: list[str], pair: Pair) -> None:
    print_row("x".join(map(str, LARGE)), "process MB", "call MB (estimated)", "s (estimated)")
    for name in names:
        taken, before, peak = apart(large_call, name, pair)
        matcher = matchers.get(name)
        print_row(
            name,
            beside(peak, MOST_MEGABYTES, digits=0),
            f"{peak - before:.0f} ({matcher.peak_memory(*LARGE) / 1e6:.0f})",
            f"{taken:.1f} ({matcher.seconds(*LARGE):.1f})",
        )


def report(names: list[str], stereo: Path, arguments: argparse.Namespace) -> None:
    timed = read_pairs(stereo / "kitti2012", TIMED_FRAMES.__contains__)
    if arguments.others:
        print_others(names, stereo)
    elif arguments.memory:
        print_memory(names, read_pairs(stereo / "kitti2015", "000001_10".__eq__)[0])
    elif arguments.cores:
        print_two_cores(names, timed[0])
    elif arguments.times:
        print_times(names, timed)
    else:
        print_times(names, timed)
        kitti = read_pairs(stereo / "kitti2012", KITTI_FRAMES.__contains__)
        middlebury = read_pairs(stereo / "middlebury2003")
        if "rsgm" in names:
            compare_rsgm(kitti, middlebury)
        print_errors(names, kitti, middlebury)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MATCHER", help="default: all")
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("HAZOP_TEST_DATA"),
        help="holds stereo/kitti2012 and the rest; default: HAZOP_TEST_DATA",
    )
    parser.add_argument(
        "--avx2", action="store_true", help="compile as for a laptop without AVX-512"
    )
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--times", action="store_true", help="leave out bad-4")
    instead.add_argument("--cores", action="store_true", help="the gain from a second core")
    instead.add_argument("--others", action="store_true", help="bad-4 on the other frames (slow)")
    instead.add_argument("--memory", action="store_true", help="peak memory at 2560x1080x256")
    arguments = parser.parse_args()
    if arguments.data is None:
        parser.error("give --data or set HAZOP_TEST_DATA")
    names = arguments.names or matchers.available()
    if unknown := set(names) - set(matchers.available()):
        parser.error(f"unknown matcher: {', '.join(sorted(unknown))}")
    if arguments.avx2 and not AVX2.items() <= os.environ.items():  # OpenCV reads it on import
        sys.exit(subprocess.call([sys.executable, *sys.argv], env=os.environ | AVX2))
    cv2.setNumThreads(1)
    with matchers.threads(1):
        report(names, arguments.data / "stereo", arguments)


if __name__ == "__main__":
    main()
