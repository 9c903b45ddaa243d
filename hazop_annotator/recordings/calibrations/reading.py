"""Reads the calibration that the user gave, or finds one beside the data."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.datasets.folders import Folder, absolute, is_stray
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.errors import UserError, listing
from hazop_annotator.recordings.calibrations import kalibr, kitti, opencv, ros, zed
from hazop_annotator.recordings.calibrations.fields import read_fields
from hazop_annotator.recordings.calibrations.model import Rig
from hazop_annotator.recordings.model import CALIBRATION_SUFFIXES

FORMATS = (opencv.rigs, ros.rigs, kalibr.rigs, zed.rigs, kitti.rigs)

_ENDINGS = tuple(f".{suffix}" for suffix in CALIBRATION_SUFFIXES)
_LIKELY = re.compile(r"calib|conf|param|cam|trinsic|stereo|sensor|left|right|^sn\d", re.IGNORECASE)
_TELLTALE = re.compile(
    rb"opencv.(matrix|storage)|%YAML:|camera_?matrix|intrinsics|distortion|LEFT_CAM_|P_rect_0",
    re.IGNORECASE,
)
_MOST_FILES = 24  # that are looked into in one folder


class Calibrations(NamedTuple):
    rigs: list[Rig]
    faults: list[UserError]  # of the files that look like a calibration, but give none


def read_given(paths: Sequence[Path]) -> list[Rig]:
    """Half of a calibration is completed from the files beside it."""
    files = []
    for path in map(absolute, paths):
        files += _in_and_below(Folder(path)) if path.is_dir() else [path]
    rigs, faults = _read(files)
    if files and not rigs:
        folders = [Folder(files[0].parent)]
        if files[0].stem.lower() == "sensor":  # EuRoC has a folder for each camera
            folders = [folders[0].parent]
        rigs = [rig for rig in find_beside(folders).rigs if set(files) <= set(rig.files)]
    elif faults:
        raise faults[0]
    if rigs:
        return rigs
    if faults:
        raise faults[0]
    raise UserError(
        f"{listing(paths)} holds no stereo calibration in a known form. Give OpenCV's matrices "
        "(M1, D1, M2, D2, R, T), ROS's camera_info, Kalibr's camchain, EuRoC's sensor.yaml or a "
        "ZED's .conf."
    )


def find_beside(folders: Iterable[Folder]) -> Calibrations:
    """In the first of the folders that has any, with its subfolders of a likely name."""
    faults = []
    for folder in folders:
        found = _read(_in_and_below(folder))
        faults += found.faults
        if found.rigs:
            return Calibrations(found.rigs, faults)
    return Calibrations([], faults)


def _in_and_below(folder: Folder) -> list[Path]:
    inner = [each for each in folder.subfolders if _LIKELY.search(each.name)][:_MOST_FILES]
    return [path for each in (folder, *inner) for path in _candidates(each)]


def _candidates(folder: Folder) -> list[Path]:
    names = [name for name in folder.names if name.lower().endswith(_ENDINGS)]
    names.sort(key=lambda name: (not _LIKELY.search(name), name))
    paths = []
    for name in names[:_MOST_FILES]:
        with suppress(UserError):
            data = read_bytes(folder.path / name, MAX_TEXT_BYTES).replace(b"\0", b"")  # UTF-16 too
            if _TELLTALE.search(data) and not is_stray(name):
                paths.append(folder.path / name)
    return paths


def _read(paths: Sequence[Path]) -> Calibrations:
    files, found = [], Calibrations([], [])
    for path in paths:
        try:
            files.append(read_fields(path))
        except UserError as error:
            found.faults.append(error)
    for rigs_in in FORMATS:
        try:
            for rig in rigs_in(files):
                found.rigs.append(rig)
        except UserError as error:
            found.faults.append(error)
    return found
