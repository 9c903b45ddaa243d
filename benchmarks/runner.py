"""The evaluation's runner: its overhead, its scaling, its memory, and the window beside it.

Uses KITTI 2015's frames if HAZOP_TEST_DATA names the real samples, else generated ones.
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, pairwise
from pathlib import Path
from typing import NamedTuple

import cv2
import psutil

from hazop_annotator import Study, match
from hazop_annotator.evaluation.search_ranges import of_frame, search_range
from hazop_annotator.locations import user_folder
from hazop_annotator.matchers import DEFAULT_ALGORITHMS

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.builders import huge_dataset, kitti_dataset, kitti_id

PARTS = ("speed", "window", "memory")


class Timing(NamedTuple):
    wall: float  # from the call to its return
    steady: float  # per frame, once every worker has finished its first frames
    cpu: float  # per frame in that stretch, of this process and the workers


def show(what: str, figure: str, target: str = "") -> None:
    print(f"{what:<58}{figure:>12}   {target}", flush=True)


def road_study(folder: Path, frames: int) -> Study:
    real = Path(os.environ.get("HAZOP_TEST_DATA", "none"), "stereo", "kitti2015")
    if not real.is_dir():
        real = kitti_dataset(folder / "generated", 4, (1242, 375), shift=100, truth="sparse")
    truths = sorted(real.glob("training/disp_noc_0/*.png"))
    for number, truth in zip(range(frames), cycle(truths)):
        for layer in ("image_2", "image_3", "disp_noc_0"):
            (folder / "road" / layer).mkdir(parents=True, exist_ok=True)
            copy = folder / "road" / layer / f"{kitti_id(number)}.png"
            shutil.copyfile(truth.parent.with_name(layer) / truth.name, copy)
    study = Study.create(folder / "road.hazop")
    study.add(folder / "road")
    return study


def forget(study: Study) -> None:
    """So that each run hashes, matches and caches everything, like a first one."""
    for name in study.table("algorithms")["algorithm"]:
        study.remove_algorithm(name)
    study.store.execute("UPDATE frames SET content = NULL")
    shutil.rmtree(Path(os.environ["HAZOP_HOME"], "cache", "results"), ignore_errors=True)


def family() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children()]


def bare_loop(study: Study, algorithms: list[str]) -> Timing:
    """Only decoding and matching, with the same search ranges."""
    frames, of_dataset = study.frames().ids, search_range(study.store, study.dataset())
    ranges = [of_frame(study.task, study.layers(None, each), of_dataset)[0] for each in frames]
    unread = [study.layers(None, frame) for frame in (frames[0], *frames)]
    for disparities in (ranges[0], *ranges):
        if len(unread) == len(frames):  # the first has loaded the kernels
            start, cpu = time.perf_counter(), time.process_time()
        layers = unread.pop(0)
        left, right, _ = layers["left"], layers["right"], layers["truth"]
        for algorithm in algorithms:
            match(left, right, algorithm, disparities)
    wall = time.perf_counter() - start
    return Timing(wall, wall / len(frames), (time.process_time() - cpu) / len(frames))


def run(study: Study, algorithms: list[str], jobs: int) -> Timing:
    forget(study)
    marks: list[tuple[float, float, float]] = []

    def mark(done: int, total: int) -> None:
        frames = done / len(algorithms)
        if (frames >= 3 * jobs and not marks) or done == total:
            cpu = sum(sum(each.cpu_times()[:2]) for each in family())
            marks.append((frames, time.perf_counter(), cpu))

    start = time.perf_counter()  # `again`, or a repeated frame would come from the cache
    outcome = study.evaluate(algorithms, jobs=jobs, progress=mark, again=True)
    assert outcome.scored == outcome.steps == len(algorithms) * len(study.frames())
    frames, wall, cpu = (last - first for first, last in zip(marks[0], marks[-1], strict=True))
    return Timing(time.perf_counter() - start, wall / frames, cpu / frames)


def speed(study: Study, algorithms: list[str]) -> None:
    cv2.setNumThreads(1)
    bare, one, two = bare_loop(study, algorithms), *(run(study, algorithms, n) for n in (1, 2))
    frames = len(study.frames())
    show(
        f"Decoding and matching with {', '.join(algorithms)}",
        f"{bare.steady * 1e3:.0f} ms",
        "a frame",
    )
    show(
        "The runner adds, in wall time", f"{one.steady / bare.steady - 1:.1%}", "target: under 10%"
    )
    show("The runner adds, in CPU time", f"{one.cpu / bare.cpu - 1:.1%}", "target: under 10%")
    show("Starting and ending a run", f"{one.wall - one.steady * frames:.2f} s")
    show("Two workers against one", f"{one.steady / two.steady:.2f}x", "target: 1.7x")
    show(f"The same with the start, on {frames} frames", f"{one.wall / two.wall:.2f}x")


def window(study: Study) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from hazop_annotator.gui.evaluation.extension import Evaluator
    from hazop_annotator.gui.preferences import preferences
    from hazop_annotator.gui.shell.window import MainWindow

    def beats_while(is_busy: Callable[[], bool]) -> list[float]:
        beats, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(
            lambda: beats.append(time.perf_counter()) if is_busy() else loop.quit()
        )
        timer.start()
        loop.exec()
        return beats

    os.environ["HAZOP_CACHE_MB"] = "0"  # the frames repeat, and each is to be matched
    _app = QApplication([])
    preferences().setValue("analyst", "Ann")
    study.desk("Ann").blind.see_errors(None, None)
    for workspace in ("tag", "evaluate"):
        forget(study)
        main = MainWindow()
        main.resize(1366, 768)
        main.show()
        main.show_study(Study.open(study.path), workspace)
        settled = time.perf_counter() + 2.5
        beats_while(lambda: time.perf_counter() < settled)  # noqa: B023
        evaluator = main.view.context.extension(Evaluator)
        evaluator.start()
        beats = beats_while(lambda: evaluator.is_running)  # noqa: B023
        assert evaluator.outcome.scored == evaluator.outcome.steps > 0
        longest = max(later - earlier for earlier, later in pairwise(beats))
        show(
            f"Longest stall while evaluating, in “{workspace}”",
            f"{longest * 1e3:.0f} ms",
            "target: under 100 ms",
        )
        main.close()


def memory(folder: Path, frames: int) -> None:
    megabytes: list[float] = []

    def mark(done: int, total: int) -> None:
        if done >= (len(megabytes) + 1) * total // 10:
            megabytes.append(sum(each.memory_info().rss for each in family()) / 1e6)

    with Study.create(folder / "huge.hazop") as study:
        study.add(huge_dataset(folder / "huge", frames, size=(48, 32)))
        start = time.perf_counter()
        assert study.evaluate(["sad"], progress=mark).scored == frames
        each = (time.perf_counter() - start) / frames
    show(f"Memory of all processes after {frames // 10:,} tiny frames", f"{megabytes[0]:.0f} MB")
    show(f"The same after {frames:,}", f"{megabytes[-1]:.0f} MB", "target: flat")
    show("Time per tiny frame", f"{each * 1e3:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="one part instead of all")
    parser.add_argument("--frames", type=int, default=40, help="KITTI frames (default 40)")
    parser.add_argument("--tiny-frames", type=int, default=35_000, help="for the memory")
    parser.add_argument("-a", "--algorithm", action="append", help="default: sad, sgbm and rsgm")
    arguments = parser.parse_args()
    parts = [arguments.only] if arguments.only else PARTS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ.setdefault("HAZOP_KERNEL_CACHE", str(user_folder("cache") / "kernels"))
        os.environ["HAZOP_HOME"] = str(folder / "home")
        with road_study(folder, arguments.frames) as study:
            if "speed" in parts:
                speed(study, arguments.algorithm or list(DEFAULT_ALGORITHMS))
            if "window" in parts:
                window(study)
        if "memory" in parts:
            memory(folder, arguments.tiny_frames)


if __name__ == "__main__":
    main()
