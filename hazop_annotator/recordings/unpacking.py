"""Writes a recording as an ordinary dataset folder, on all cores, going on where it stopped."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from hazop_annotator.datasets.calibration import format_calibration
from hazop_annotator.datasets.decoding.images import ends_properly
from hazop_annotator.datasets.description import DESCRIPTION_NAME, described_dataset
from hazop_annotator.datasets.model import TRUTH, Dataset
from hazop_annotator.disk.os_errors import explained
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.disk.writing import appearing
from hazop_annotator.errors import UserError, counted
from hazop_annotator.progress import Progress, ahead
from hazop_annotator.recordings import manifest
from hazop_annotator.recordings.fast_png import fast_png
from hazop_annotator.recordings.lidar import disparity_of
from hazop_annotator.recordings.model import Options, Warn
from hazop_annotator.recordings.pairs import Pair, chosen_pairs
from hazop_annotator.recordings.planning import Plan, SourcePlan, finished

_TRUTH_SCALE = 64  # 16 bits then hold disparities up to 1,024 px
_MOST_RESERVE = 64 * 2**20  # of the disk, left free so that the study can still be written
_MOST_WARNINGS = 10  # about single frames of one source
_ROOM_REMEDY = "Free some space and add it again, or take fewer frames (--every)."


def unpack(plan: Plan, folder: Path, progress: Progress | None = None) -> Dataset:
    """The folder is new, or one that `manifest.continues`. It is a dataset only once whole."""
    warnings: list[str] = []
    done = 0

    def step() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, max(done, plan.frames) if plan.frames else 0)

    with _writing(plan, folder):
        manifest.begin(folder, plan)
        _require_room(plan, folder)
        for source in plan.sources:
            _Writer(source, plan.recording.options, folder).write_all(step, warnings.append)
        if not any((folder / "left").rglob("*.*")):
            causes = " ".join(warnings[:2])
            raise UserError(f"{plan.recording.path} gives no pair of images. {causes}")
        with appearing(folder / DESCRIPTION_NAME) as draft:
            draft.write_text(_description(plan, folder), "utf-8")
    dataset = described_dataset(folder / DESCRIPTION_NAME)
    return replace(dataset, name=plan.name, warnings=[*warnings, *plan.warnings, *dataset.warnings])


def free_bytes(folder: Path) -> int:
    """What unpacking may use of the disk that the folder is, or will be, on."""
    usage = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists()))
    return max(0, usage.free - min(_MOST_RESERVE, usage.total // 20))


def size_text(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.{int(count < 1e7)}f} MB"


@contextmanager
def _writing(plan: Plan, folder: Path) -> Iterator[None]:
    with explained(folder, "written"):
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise UserError(
                f"The disk of {folder} is full, so {plan.recording.path} is not added yet. What is "
                f"unpacked so far is kept. {_ROOM_REMEDY}"
            ) from error


def _require_room(plan: Plan, folder: Path) -> None:
    written = sum(path.stat().st_size for path in folder.rglob("*.*"))
    needed, free = plan.bytes - written, free_bytes(folder)
    if needed > free:
        raise UserError(
            f"{plan.recording.path} needs about {size_text(needed)} in {folder}, and that disk has "
            f"only {size_text(free)} free. {_ROOM_REMEDY}"
        )


def _description(plan: Plan, folder: Path) -> str:
    layers = [name for name in ("left", "right", TRUTH, "calibration") if (folder / name).exists()]
    scale = f"scale: {_TRUTH_SCALE}\n" if TRUTH in layers else ""
    stated = "".join(f"{key}: {value}\n" for key, value in plan.sources[0].source.stated.items())
    return "".join(f"{layer}: {layer}\n" for layer in layers) + scale + stated


class _Writer:
    """One source's frames. They are read in order in one thread, and finished in all."""

    def __init__(self, plan: SourcePlan, options: Options, folder: Path) -> None:
        self._plan, self._options, self._folder = plan, options, folder
        rectification = plan.alignment.rectification
        self._alignment = replace(
            plan.alignment, rectification=rectification and rectification.anew()
        )
        self._is_copied = not (plan.source.packing or plan.alignment.remaps or options.swap)

    def write_all(self, step: Callable[[], None], warn: Warn) -> None:
        threads, faults = os.cpu_count() or 1, 0
        pairs = chosen_pairs(self._plan.source, self._options, warn)
        with closing(pairs), ThreadPoolExecutor(threads) as pool:
            missing = self._missing(pairs, step)
            for future in ahead(lambda pair: pool.submit(self._write, pair), missing, threads):
                if fault := future.result():
                    faults += 1
                    if faults <= _MOST_WARNINGS:
                        warn(fault)
                step()
        if faults > _MOST_WARNINGS:
            more = counted(faults - _MOST_WARNINGS, "more frame")
            warn(f"{self._plan.source.path} has {more} with such faults.")

    def _missing(self, pairs: Iterator[Pair], step: Callable[[], None]) -> Iterator[Pair]:
        for pair in pairs:
            if self._is_written(pair):
                step()
            else:
                pair.hold()
                yield pair

    def _is_written(self, pair: Pair) -> bool:
        """A power cut can leave a file that has its name but not its end."""
        with suppress(UserError):
            return all(map(ends_properly, self._image_paths(pair)))
        return False

    def _image_paths(self, pair: Pair) -> list[Path]:
        suffixes = [file.suffix for file in self._copied(pair)] or [".png", ".png"]
        views = zip(("left", "right"), suffixes, strict=True)
        return [self._path(view, pair, suffix) for view, suffix in views]

    def _copied(self, pair: Pair) -> list[Path]:
        """Image files that need no change are kept byte for byte."""
        return [shot.file for shot in pair.shots if shot.file and self._is_copied]

    def _path(self, layer: str, pair: Pair, suffix: str) -> Path:
        return self._folder / layer / self._plan.source.name / f"{pair.name}{suffix}"

    def _write(self, pair: Pair) -> str | None:
        """Returns what was wrong with the frame."""
        try:
            views = [read_bytes(file) for file in self._copied(pair)] or self._encoded(pair)
        except UserError as error:
            return f"Left out the frame {pair.name}. {error}"
        files, fault = {}, None
        if rectification := self._alignment.rectification:
            text = format_calibration(rectification.calibration)
            files[self._path("calibration", pair, ".txt")] = text.encode()
            lidar = self._plan.lidar
            if lidar and pair.name in lidar.scans:
                try:
                    disparity = disparity_of(lidar.scans[pair.name], lidar.to_camera, rectification)
                    files[self._path(TRUTH, pair, ".png")] = _encoded_truth(disparity)
                except UserError as error:
                    fault = f"The frame {pair.name} has no ground truth. {error}"
        files |= zip(self._image_paths(pair), views, strict=True)  # last: they mark it as done
        if free_bytes(self._folder) < sum(map(len, files.values())):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        for path, data in files.items():
            _write_whole(path, data)
        return fault

    def _encoded(self, pair: Pair) -> list[bytes]:
        images = pair.images()
        width, height = self._plan.size
        if self._alignment.remaps and any(each.shape[:2] != (height, width) for each in images):
            raise UserError(f"Its views are not {width} x {height}, as the calibration's are.")
        return [fast_png(each) for each in finished(images, self._alignment, self._options.swap)]


def _encoded_truth(disparity: np.ndarray) -> bytes:
    stored = np.rint(disparity * _TRUTH_SCALE)
    return fast_png(np.where(stored < 2**16, stored, 0).astype(np.uint16))


def _write_whole(path: Path, data: bytes) -> None:
    """The draft's name is fixed, so that the next run takes over one that a kill left."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
