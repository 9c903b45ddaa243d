"""KITTI raw's calib_cam_to_cam.txt, for its raw and for its rectified images."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Lens, Rig

CAMERAS = (("02", "03"), ("00", "01"))  # colour, grey


def rigs(files: Sequence[Fields]) -> Iterator[Rig]:
    for file in files:
        for cameras in CAMERAS:
            if f"P_rect_{cameras[0]}" in file:
                yield from rigs_of(file, *cameras)


def rigs_of(file: Fields, left: str, right: str) -> Iterator[Rig]:
    lenses = _lens(file, left), _lens(file, right)
    # The rectified projections, and the lidar's extrinsics, start from camera 00.
    first, second = (replace(lens, rotation=file.rotation("R_rect_00")) for lens in lenses)
    yield Rig((file.path,), first, second, file.size(f"S_rect_{left}"), is_applied=True)
    yield Rig((file.path,), *lenses, file.size(f"S_{left}"))


def _lens(file: Fields, camera: str) -> Lens:
    return Lens(
        file.camera_matrix(f"K_{camera}"),
        file.numbers(f"D_{camera}", 5),
        rotation=file.rotation(f"R_rect_{camera}"),
        projection=file.projection(f"P_rect_{camera}"),
    )
