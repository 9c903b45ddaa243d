"""Times import, export and the report on a large study, each from a freshly opened file."""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from hazop_annotator.report import write_report
from hazop_annotator.study import Study
from tests.big_study import big_study

FEW_SECONDS = 5  # per 100,000 rows
REPORT_SECONDS = 20


def timed(label: str, study: Path, job: Callable[[Study], object], target: float | None) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    with Study.open(study, refresh=False) as opened:
        job(opened)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    verdict = f"target {target:4.1f} s  {'met' if wall <= target else 'MISSED'}" if target else ""
    print(f"{label:<36}{wall:6.2f} s  (CPU {cpu:5.2f} s)  {verdict}", flush=True)


def without_work(study: Path, copy: Path) -> Path:
    """A study of the same frames with no tags. It keeps the extents, so no image is decoded."""
    shutil.copy(study, copy)
    with Study.open(copy, refresh=False) as opened, opened.store.writing():
        for table in ("revisions", "actions", "steps", "outlines"):
            opened.store.execute(f"DELETE FROM {table}")
    return copy


def run(source: Path, folder: Path) -> None:
    study = Path(shutil.copy(source, folder / "timed.hazop"))
    with Study.open(study, refresh=False) as opened:
        rows = len(opened.table("tags"))
    print(f"The tags table has {rows:,} rows.")
    target = FEW_SECONDS * max(rows / 100_000, 0.2)
    for name, file in (("tags", "tags.csv"), ("tags", "tags.xlsx"), ("coco", "coco.json")):
        path, limit = folder / file, target if file == "tags.csv" else None
        timed(f"export {file}", study, lambda each, n=name, p=path: each.export(n, p), limit)
        empty = without_work(study, folder / "empty.hazop")
        timed(f"import {file}", empty, lambda each, p=path: each.import_tags(p), limit)
    timed(
        "import tags.csv again", empty, lambda each: each.import_tags(folder / "tags.csv"), target
    )
    for file in ("report.html", "report.pdf"):
        timed(file, study, lambda each, p=folder / file: write_report(each, p), REPORT_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=35_000)
    parser.add_argument("--tags", type=int, default=100_000)
    parser.add_argument("--study", type=Path, help="time a copy of this study, and build none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run(options.study or big_study(folder, options.frames, options.tags), folder)


if __name__ == "__main__":
    main()
