"""Times merging, agreement and the review queues on a large study, beside their targets.

Five analysts have each reviewed every frame in a copy of their own. Every tag has its own
action, and most have a region of their own. The study is made twice, the first time with a tenth
of the tags, to show how the cost grows.

Then it measures the memory of a wide study: thirty analysts who have each reviewed a hundred
datasets of two frames, and tagged one entry in each.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from hazop_annotator.store import freshness

sys.path.insert(0, str(Path(__file__).parents[1]))

from hazop_annotator.analysis.review import queues
from hazop_annotator.regions import Box, Polygon, Region
from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.tagging import opinions
from hazop_annotator.store.tagging.opinions import NO, YES, Opinion
from hazop_annotator.study import Study
from tests.builders import huge_dataset, kitti_dataset, kitti_id

ANALYSTS = ("Ada", "Ben", "Cy", "Di", "Ed")
WIDTH, HEIGHT = 1242, 375
TARGETS = {"merge": 5.0, "export agreement": 3.0, "review queue": 1.0}
TARGET_TAGS = 100_000
TAGS_PER_FINDING = 2
WIDE_ANALYSTS, WIDE_DATASETS, TARGET_MB = 30, 100, 400


def region(corner: np.ndarray, is_polygon: bool) -> Region:
    x, y, width, height = corner.round(1).tolist()
    if not is_polygon:
        return Box(x, y, width, height)
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    points = (x, y) + (np.c_[np.cos(angles), np.sin(angles)] + 1) * (width / 2, height / 2)
    return Polygon(points.round(1).tolist())


def tag_alone(path: Path, place: int, tags: int, polygons: float) -> None:
    """One analyst's share of the tags, on findings that all analysts draw from."""
    common, own = np.random.default_rng(0), np.random.default_rng(place + 1)
    with Study.open(path, refresh=False) as study, study.store.writing():
        store, name, dataset = study.store, ANALYSTS[place], study.dataset().key
        keys, hids = study.frames().keys, [entry.hid for entry in study.checklist]
        cells = common.choice(len(keys) * len(hids), tags // TAGS_PER_FINDING, replace=False)
        corners = common.uniform((0, 0, 100, 60), (900, 200, 300, 160), (len(cells), 4))
        sizes = []
        for each in own.choice(len(cells), tags // len(ANALYSTS), replace=False).tolist():
            row, entry = divmod(int(cells[each]), len(hids))
            says = NO if own.random() < 0.1 else YES
            corner = corners[each] + own.normal(0, 8, 4)
            drawn = (region(corner, own.random() < polygons),) if says == YES else ()
            with revisions.action(store, name, "Tag", undoable=False) as action:
                state = opinions.to_state(action, Opinion(name, hids[entry], says, drawn))
                action.write(Key(Kind.OPINION, dataset, keys[row], name, hids[entry]), state)
            area = int(corner[2] * corner[3]) if drawn else WIDTH * HEIGHT
            sizes.append((keys[row], None, {state.outline: Extent(WIDTH, HEIGHT, *[area] * 3)}))
        freshness.keep_extents(store, sizes)
        study.desk(name).mark_reviewed(None, None)


def prepare(folder: Path, frames: int, tags: int, polygons: float) -> list[Path]:
    paths = [folder / f"{name}-{tags}.hazop" for name in ANALYSTS]
    blank = folder / "blank.hazop"
    if not blank.exists():
        with Study.create(blank) as study:
            study.add(huge_dataset(folder / "road", frames, (WIDTH, HEIGHT)))
    for place, path in enumerate(paths):
        if not path.exists():
            tag_alone(Path(shutil.copyfile(blank, path)), place, tags, polygons)
    return paths


def timed(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds by the clock, and of the processors."""
    clock, used = time.perf_counter(), sum(os.times()[:4])
    job()
    return time.perf_counter() - clock, sum(os.times()[:4]) - used


def measure(paths: list[Path]) -> dict[str, tuple[float, float]]:
    """The commands are whole processes. The queues are the first reading of an open study."""
    target = Path(shutil.copyfile(paths[0], paths[0].with_name("merged.hazop")))

    def command(*words: object) -> None:
        program = [sys.executable, "-m", "hazop_annotator", *map(str, words)]
        subprocess.run(program, check=True, capture_output=True)

    figures = {
        "merge": timed(lambda: command("merge", target, *paths[1:])),
        "export agreement": timed(lambda: command("export", target, "agreement")),
    }
    with Study.open(target, refresh=False) as study:
        figures["review queue"] = timed(lambda: queues.queue(study.store, "disputed"))
        figures["the other queues"] = timed(lambda: queues.review_table(study.store))
    return figures


def prepare_wide(folder: Path) -> Path:
    path, random = folder / "wide.hazop", np.random.default_rng(0)
    if path.exists():
        return path
    with Study.create(path) as study:
        for number in range(WIDE_DATASETS):
            study.add(kitti_dataset(folder / f"scene{number}", frames=2, seed=number))
        hids = [entry.hid for entry in study.checklist]
        with study.store.writing():
            for dataset in study.datasets:
                shown = random.choice(hids, 5, replace=False)
                for number in range(WIDE_ANALYSTS):
                    desk = study.desk(f"Analyst {number}", measures=False)
                    desk.tag(dataset.name, kitti_id(random.integers(2)), int(random.choice(shown)))
                    desk.mark_reviewed(dataset.name, None)
    return path


def peak_megabytes(*words: object) -> float:
    """Of a command, sampled every 5 ms."""
    program, peak = [sys.executable, "-m", "hazop_annotator", *map(str, words)], 0
    with psutil.Popen(program, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, command.memory_info().rss)
            time.sleep(0.005)
    if command.returncode:
        raise subprocess.CalledProcessError(command.returncode, program)
    return peak / 1e6


def report_wide(folder: Path) -> None:
    path = prepare_wide(folder)
    print(f"{WIDE_DATASETS} datasets, {WIDE_ANALYSTS} analysts")
    for table, *file in (["agreement"], ["all", str(folder / "wide.xlsx")]):
        clock = time.perf_counter()
        peak = peak_megabytes("export", path, table, *file)
        seconds = time.perf_counter() - clock
        print(f"export {table:11}{seconds:6.2f} s {peak:5.0f} MB  target {TARGET_MB} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=35_000)
    parser.add_argument("--tags", type=int, default=TARGET_TAGS)
    parser.add_argument("--polygons", type=float, default=0.1, help="their share of the regions")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the studies")
    parser.add_argument("--wide-only", action="store_true", help="skip the large study")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HAZOP_HOME"] = scratch
        folder = options.keep or Path(scratch)
        report_wide(folder)
        if options.wide_only:
            return
        few, many = (
            measure(prepare(folder, options.frames, tags, options.polygons))
            for tags in (options.tags // 10, options.tags)
        )
    print(f"{options.frames:,} frames, {len(ANALYSTS)} analysts, {options.tags:,} tags")
    for name, (seconds, used) in many.items():
        target = f"target {TARGETS[name]:g} s at {TARGET_TAGS:,}" if name in TARGETS else ""
        print(
            f"{name:18}{seconds:6.2f} s ({used:5.2f} CPU s)  {target:24}"
            f"{used / few[name][1]:4.1f} x a tenth of the tags (target about 10 at most)"
        )


if __name__ == "__main__":
    main()
