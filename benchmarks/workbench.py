"""Times the Tag workspace beside labelme 7.9.1, on the same generated folders.

Each program runs offscreen in a new process, in a window of 1600x900. Without --labelme-python
and --labelme-script only our figures are printed. The whole run takes about five minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hazop_annotator.store import freshness

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.study import Desk, Study
from tests.builders import huge_dataset

SIZES = {"1242x375": (1242, 375), "2560x1080": (2560, 1080)}
FEW, MANY, TAGS = 200, 35_000, 100_000
Figures = dict[str, float]


def figures_from(*command: object) -> Figures:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])


def ours(job: str, path: Path, steps: int = 0) -> Figures:
    probe = Path(__file__).with_name("workbench_probe.py")
    return figures_from(sys.executable, probe, job, path, steps)


def dataset(home: Path, size: str, frames: int) -> Path:
    """Hard links to a few textured frames."""
    folder = home / f"{size}-{frames}"
    return folder if folder.exists() else huge_dataset(folder, frames, SIZES[size])


def tagged_study(folder: Path, size: str) -> Path:
    """With 100,000 tags by the analyst who will add more, all measured as in a study in use."""
    path = folder.with_name(f"{folder.name}.hazop")
    if not path.exists():
        with Study.create(path) as study:
            study.add(folder)
            index, desk = study.frames(), Desk(study.store, "Ada", measures=False)
            for hid, start in zip((0, 5, 6), range(0, TAGS, MANY), strict=True):
                desk.tag(None, index.ids[: TAGS - start], hid)
            width, height = SIZES[size]
            whole = {WHOLE_FRAME: Extent(width, height, *[width * height] * 3)}
            freshness.keep_extents(study.store, ((key, None, whole) for key in index.keys))
    return path


def show(title: str, mine: float, remark: str = "") -> None:
    print(f"  {title:<44}{mine:9.2f}  {remark}", flush=True)


def compare(title: str, mine: float, theirs: float | None, most: float) -> None:
    if theirs is None:
        show(title, mine, f"target at most {most:.2f} of labelme's")
        return
    ratio = mine / theirs
    verdict = "met" if ratio <= most else "MISSED"
    show(title, mine, f"labelme {theirs:8.2f}  ratio {ratio:.3f}  target {most:.2f}  {verdict}")


def bound(title: str, mine: float, most: float) -> None:
    verdict = "met" if mine <= most else "MISSED"
    show(title, mine, f"target at most {most:g}  {verdict}")


def browse(args: argparse.Namespace, size: str, frames: int) -> None:
    folder, theirs = dataset(args.folder, size, frames), {}
    if args.labelme_python:
        left = folder / "training" / "image_2"
        theirs = figures_from(args.labelme_python, args.labelme_script, left, "--steps", args.steps)
    mine = ours("browse", folder, args.steps)
    print(f"{size}, {frames:,} frames")
    compare("start, s", mine["start_s"], theirs.get("start_s"), 1)
    for name in ("median", "p95"):
        key = f"step_ms_{name}"
        compare(f"next frame, {name}, ms", mine[key], theirs.get(key), 1 / 4)
    show("key held: frames a second", mine["held_rate"])
    bound("key held: latest that a repeat is taken, ms", mine["held_late_ms"], 33)
    bound("key held: frames passed after release", mine["held_overrun"], 0)
    bound("key held: release to last frame painted, ms", mine["held_stop_ms"], 100)
    bound("drag 500 vertices, p95, ms", mine["drag_ms_p95"], 16.7)
    if frames == MANY:
        compare("open, s", mine["open_s"], theirs.get("open_s"), 1 / 5)
        bound("open: longest stall, ms", mine["open_stall_ms"], 100)
        saved = ours("save", tagged_study(folder, size))
        title = "save among 100,000 tags, key to on disk, ms"
        compare(title, saved["save_ms_median"], theirs.get("save_ms"), 1 / 20)
        show("the same, until it is painted, ms", saved["save_painted_ms_median"])


def memory(args: argparse.Namespace) -> None:
    mine = ours("memory", dataset(args.folder, "2560x1080", MANY), args.memory_steps)
    print(f"2560x1080, stepping through {args.memory_steps:,} frames")
    bound("peak memory in the last quarter, MiB", mine["late_mib"], 1e9 / 2**20)
    bound("that over the first quarter's", mine["late_mib"] / mine["early_mib"], 1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labelme-python", type=Path, help="the Python that has labelme")
    parser.add_argument("--labelme-script", type=Path, help="the script that times labelme")
    parser.add_argument("--sizes", nargs="*", choices=SIZES, default=list(SIZES))
    parser.add_argument("--frames", nargs="*", type=int, choices=(FEW, MANY), default=[FEW, MANY])
    parser.add_argument("--steps", type=int, default=60, help="timed steps, at most 130 (60)")
    parser.add_argument("--memory-steps", type=int, default=2000, help="0 skips it (2000)")
    parser.add_argument("--folder", type=Path, help="keep the generated data here for next time")
    args = parser.parse_args()
    if bool(args.labelme_python) != bool(args.labelme_script):
        parser.error("--labelme-python and --labelme-script go together")
    with tempfile.TemporaryDirectory() as scratch:
        args.folder = args.folder or Path(scratch)
        # A first run of each program compiles its bytecode, as an installer would.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(args.folder / "bytecode")
        small = dataset(args.folder, "1242x375", FEW)
        ours("memory", small, 4)
        if args.labelme_python:
            left = small / "training" / "image_2"
            figures_from(args.labelme_python, args.labelme_script, left, "--steps", 1)
        for size in args.sizes:
            for frames in args.frames:
                browse(args, size, frames)
        if args.memory_steps:
            memory(args)


if __name__ == "__main__":
    main()
