"""OpenCV's FileStorage, in one file or in two. Each program names the matrices its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hazop_annotator.recordings.calibrations.fields import Fields
from hazop_annotator.recordings.calibrations.model import Lens, Rig, Size, rigid_motion

_SIDES = (("1", "l", "left"), ("2", "r", "right"))
_MATRIX = ("M", "K", "CM", "mtx", "camera_matrix", "intrinsic", "intrinsics", "intrinsic_matrix")
_DISTORTION = ("D", "dist", "dist_coeffs", "distortion", "distortion_coefficients", "dist_coeff")
_RECTIFICATION = ("R", "rect", "rectification", "rectification_matrix")
_PROJECTION = ("P", "proj", "projection", "projection_matrix")
_ROTATION = ("R", "rot", "rotation", "rotation_matrix", "om")
_TRANSLATION = ("T", "trans", "translation", "translation_vector")
_LONGEST_BASELINE = 1.0  # metres; the files state no unit, and a larger number is in a smaller one


def rigs(files: Sequence[Fields]) -> Iterator[Rig]:
    for lenses in (each for each in files if _key(each, _MATRIX, 0)):
        if _has_extrinsics(lenses):
            yield from _rigs(lenses, lenses)
            continue
        others = [each for each in files if _has_extrinsics(each) and not _key(each, _MATRIX, 0)]
        if not others:
            raise lenses.fault(
                "it has the cameras' matrices, but neither it nor a file beside it has R and T"
            )
        for extrinsics in others:
            yield from _rigs(lenses, extrinsics)


def _names(stems: Sequence[str], side: int) -> list[str]:
    return [name for stem in stems for word in _SIDES[side] for name in (stem + word, word + stem)]


def _key(fields: Fields, stems: Sequence[str], side: int) -> str | None:
    return fields.first(_names(stems, side))


def _is_rectified(fields: Fields) -> bool:
    kinds = (_RECTIFICATION, _PROJECTION)
    return all(_key(fields, stems, side) for stems in kinds for side in (0, 1))


def _has_extrinsics(fields: Fields) -> bool:
    return _is_rectified(fields) or bool(fields.first(_ROTATION) and fields.first(_TRANSLATION))


def _rigs(lenses: Fields, extrinsics: Fields) -> Iterator[Rig]:
    left, right = (_lens(lenses, extrinsics, side) for side in (0, 1))
    if right.projection is not None:
        motion, baseline = None, right.projection[0, 3] / right.projection[0, 0]
    else:
        translation = extrinsics.numbers(extrinsics.first(_TRANSLATION) or "T", 3)
        motion = rigid_motion(extrinsics.rotation(extrinsics.first(_ROTATION) or "R"), translation)
        baseline = np.linalg.norm(translation)
    files = tuple(dict.fromkeys((lenses.path, extrinsics.path)))
    size = _size(lenses) or _size(extrinsics)
    rig = Rig(files, left, right, size, motion, bool(abs(baseline) < _LONGEST_BASELINE))
    yield rig
    if left.distortion.size == right.distortion.size == 4:  # nothing says which model they are of
        yield replace(
            rig, left=replace(left, is_fisheye=True), right=replace(right, is_fisheye=True)
        )


def _lens(lenses: Fields, extrinsics: Fields, side: int) -> Lens:
    def key(fields: Fields, stems: Sequence[str]) -> str:
        return _key(fields, stems, side) or _names(stems, side)[0]

    lens = Lens(
        lenses.camera_matrix(key(lenses, _MATRIX)),
        lenses.numbers(key(lenses, _DISTORTION), 4, 5, 8, 12, 14),
    )
    if not _is_rectified(extrinsics):
        return lens
    return replace(
        lens,
        rotation=extrinsics.rotation(key(extrinsics, _RECTIFICATION)),
        projection=extrinsics.projection(key(extrinsics, _PROJECTION)),
    )


def _size(fields: Fields) -> Size | None:
    if key := fields.first(("image_size", "img_size", "size", "resolution")):
        return fields.size(key)
    for prefix in ("image_", "", "left_"):
        if f"{prefix}width" in fields:
            return round(fields.number(f"{prefix}width")), round(fields.number(f"{prefix}height"))
    return None
