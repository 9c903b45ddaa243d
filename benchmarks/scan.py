"""Times finding and rescanning a dataset, adding one to a growing study, and decoding a frame."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import cv2

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hazop_annotator import Study
from hazop_annotator.datasets import FrameLayers, find_datasets, fingerprint, quick_check
from tests.builders import huge_dataset, kitti_dataset
from tests.fake_scores import put_scores

ADDITIONS = 15


def fastest(work: Callable[[], object], repeats: int = 3) -> float:
    """CPU seconds, which other programs disturb less than the time on the clock."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def add(folder: Path) -> None:
    (dataset,) = find_datasets(folder)
    fingerprint(dataset)
    quick_check(dataset)


def time_scans(frames: int) -> None:
    scans, adds = [], []
    for count in (frames, 10 * frames):
        with tempfile.TemporaryDirectory() as scratch:
            folder = huge_dataset(scratch, count)
            scans.append(fastest(partial(find_datasets, folder)))
            adds.append(fastest(partial(add, folder)))
    print(f"scan {frames:,} frames: {scans[0]:.3f} s (target for 35,000: about 0.2 s)")
    print(f"scan {10 * frames:,} frames: {scans[1] / scans[0]:.1f} times that (target: about 10)")
    print(
        f"with fingerprint and quick check: {adds[0]:.3f} s, and {adds[1] / adds[0]:.1f} times "
        "that for ten times the frames (target: about 10)"
    )


def time_rescan(frames: int) -> None:
    """As every command does it, with all frames scored, so that all files have to be asked."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "big.hazop")
        with Study.create(path) as study:
            name = study.add(huge_dataset(Path(scratch, "big"), frames))[0].dataset
            put_scores(study, name, "sad", dict.fromkeys(study.frames(name).ids, 1.0))
        first = fastest(lambda: Study.open(path).close(), 1)
        again = fastest(lambda: Study.open(path).close())
    print(f"open and rescan {frames:,} unchanged frames: {again:.2f} s (target for 35,000: 0.5 s)")
    print(f"the first time after they were scored: {first:.2f} s")


def time_growth(datasets: int) -> None:
    """Studies of each size take the same datasets by turns, so that the machine's drift cancels."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch, "all")
        first = [kitti_dataset(folder / str(n), 2, seed=2 * n) for n in range(datasets)]
        studies = {}
        for count in sorted({min(count, datasets) for count in (10, 100, datasets)}):
            study = stack.enter_context(Study.create(Path(scratch, f"{count}.hazop")))
            for data in first[: max(count - ADDITIONS // 2 - 1, 0)]:
                study.add(data)
            studies[count] = study
        times: dict[int, list[float]] = {count: [] for count in studies}
        for number in range(datasets, datasets + ADDITIONS):
            data = kitti_dataset(Path(scratch, str(number)), 2, seed=2 * number)
            for count, study in studies.items():
                times[count].append(fastest(partial(study.add, data), 1))
        refresh = fastest(studies[datasets].refresh)
        with Study.create(Path(scratch, "together.hazop")) as study:
            together = fastest(partial(study.add, folder), 1)
    (fewest, usual), *others = ((count, median(own)) for count, own in times.items())
    print(f"add dataset {fewest}: {usual * 1000:.1f} ms")
    for count, seconds in others:
        print(f"add dataset {count}: {seconds / usual:.2f} times that (target: about 1)")
    print(f"add all {datasets} as one folder: {together:.2f} s; refresh them: {refresh:.2f} s")


def time_decoding(folder: Path) -> None:
    for dataset in find_datasets(folder):
        frame = dataset.frames[0]
        path = dataset.folder / frame.files["left"]
        ours = fastest(lambda: FrameLayers(dataset.folder, frame)["left"], 9)  # noqa: B023
        theirs = fastest(partial(cv2.imread, str(path), cv2.IMREAD_UNCHANGED), 9)
        print(
            f"decode {dataset.name}/{frame.id}: {ours * 1000:.1f} ms, "
            f"{ours / theirs:.2f} times the time of cv2.imread"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=35_000, help="the smaller size; 0 skips it")
    parser.add_argument("--datasets", type=int, default=300, help="to add; 0 skips it")
    parser.add_argument("--data", type=Path, help="a folder of real datasets to decode")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.frames:
        time_scans(arguments.frames)
        time_rescan(arguments.frames)
    if arguments.datasets:
        time_growth(arguments.datasets)
    if arguments.data:
        time_decoding(arguments.data)


if __name__ == "__main__":
    main()
