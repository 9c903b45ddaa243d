"""Times unpacking against a plain OpenCV loop, watches its memory, and kills it part-way."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from hazop_annotator import Study
from hazop_annotator.datasets import read_image
from tests.recordings import rigs


def write_recording(folder: Path, images: list[np.ndarray], frames: int) -> Path:
    """Two MPEG-4 videos that pan a little, so that no frame repeats the one before."""
    for view, image in zip(("left", "right"), images, strict=True):
        colour = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB) if image.ndim == 2 else image
        shots = (np.roll(colour, number % 8, axis=1) for number in range(frames))
        rigs.write_video(folder / f"{view}.mp4", shots, 30, "mp4v")
    return folder


def plain_loop(rig: Path, maps: list, folder: Path) -> None:
    folder.mkdir()
    captures = [cv2.VideoCapture(str(rig / f"{view}.mp4")) for view in ("left", "right")]
    for number in range(int(captures[0].get(cv2.CAP_PROP_FRAME_COUNT))):
        for side, capture in enumerate(captures):
            image = cv2.remap(capture.read()[1], *maps[side], cv2.INTER_LINEAR)
            cv2.imwrite(str(folder / f"{side}-{number:06d}.png"), image)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def time_unpacking(scratch: Path, euroc: Path, frames: int) -> None:
    cameras = euroc / "mav0"
    images = [read_image(min(cameras.glob(f"{name}/data/*"))) for name in ("cam0", "cam1")]
    rig = write_recording(scratch / "rig", images, frames)
    plan = rigs.plan_of(rig, calibrations=(cameras,))
    maps = [
        cv2.initUndistortRectifyMap(
            view.lens.matrix,
            view.lens.distortion,
            view.rotation,
            view.projection,
            view.size,
            cv2.CV_16SC2,
        )
        for view in plan.sources[0].alignment.rectification.views
    ]
    plain = timed(lambda: plain_loop(rig, maps, scratch / "plain"))
    with Study.create(scratch / "timed.hazop") as study:
        ours = timed(lambda: study.add(rig, calibrations=(cameras,)))
        last = study.layers(None, f"rig/{frames - 1:06d}")["right"]
    is_equal = np.array_equal(last, read_image(scratch / "plain" / f"1-{frames - 1:06d}.png"))
    print(f"{frames} pairs, plain loop: {plain[0]:.1f} s, {plain[1]:.1f} s of CPU")
    print(f"{frames} pairs, add: {ours[0]:.1f} s, {ours[1]:.1f} s of CPU")
    print(f"ratio {ours[0] / plain[0]:.2f} (target: at most 0.6), in CPU {ours[1] / plain[1]:.2f}")
    print(f"the same pixels: {is_equal}")


def watch_memory(scratch: Path, frames: int) -> None:
    """The first run is killed after a hundred frames, and the second is watched."""
    rig = write_recording(scratch / "long", rigs.raw_pair(), frames)
    rigs.write_opencv(rig / "stereo.yml")
    path, left = scratch / "long.hazop", scratch / "long.recordings/long/left/long"
    command = [sys.executable, "-m", "hazop_annotator", "add", path, rig]
    with subprocess.Popen(command, cwd=sys.path[0]) as child:
        while child.poll() is None and not (left / "000100.png").exists():
            time.sleep(0.02)
        child.kill()
    sizes = {}

    def note(done: int, total: int) -> None:
        if done in (frames // 10, frames):
            sizes[done] = psutil.Process().memory_info().rss / 2**20

    with Study.open(path) as study:
        print(f"after a kill: {len(study.datasets)} datasets, {len(list(left.glob('*.png')))} kept")
        (changes,) = study.add(rig, progress=note)
    print(changes.summary)
    print(", ".join(f"{size:.0f} MB after {done:,} frames" for done, size in sizes.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("euroc", type=Path, help="a folder with EuRoC's mav0, for a real pair")
    parser.add_argument("--frames", type=int, default=600, help="that are timed; 0 skips it")
    parser.add_argument("--long", type=int, default=10_000, help="for memory; 0 skips it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.frames:
            time_unpacking(Path(scratch), arguments.euroc, arguments.frames)
        if arguments.long:
            watch_memory(Path(scratch), arguments.long)


if __name__ == "__main__":
    main()
