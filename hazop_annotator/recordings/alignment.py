"""Tries the calibrations on a few pairs, and takes the one that lines their rows up."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hazop_annotator.errors import UserError, listing
from hazop_annotator.recordings.calibrations.model import Rig, Size
from hazop_annotator.recordings.calibrations.reading import Calibrations
from hazop_annotator.recordings.matching import SharedPoints
from hazop_annotator.recordings.rectifying import Rectification, rectification

_TOLERANCE = 0.75  # pixels, in an image up to _TOLERANCE_WIDTH wide, as in the dataset check
_TOLERANCE_WIDTH = 1400
_BEARABLE = 3  # tolerances; a rig that has drifted so far gets a warning, not a refusal
_OFF_CENTRE = 0.15  # of the image; a principal point farther out is another image's
_REMEDY = "Give this rig's own (--calibration), or take the images as they are (--no-rectify)."


@dataclass(frozen=True)
class Alignment:
    """Row offsets are medians in pixels, and None where the views share too few points."""

    before: float | None
    after: float | None
    rectification: Rectification | None = None
    is_swapped: bool = False  # the calibration shows that the second camera is the left one
    warnings: Sequence[str] = ()

    @property
    def remaps(self) -> bool:
        return self.rectification is not None and not self.rectification.rig.is_applied


class _Trial(NamedTuple):
    offset: float
    disparity: float
    rectification: Rectification


def tolerance(size: Size) -> float:
    return _TOLERANCE * max(1, size[0] / _TOLERANCE_WIDTH)


def row_offset(samples: Sequence[SharedPoints]) -> float | None:
    offsets = [np.median(np.abs(each.left[:, 1] - each.right[:, 1])) for each in samples]
    return float(np.median(offsets)) if offsets else None


def align(
    path: Path, size: Size, samples: Sequence[SharedPoints], found: Calibrations, is_given: bool
) -> Alignment:
    before = row_offset(samples)
    as_recorded = Alignment(before, before)
    is_level = before is not None and before <= tolerance(size)
    rigs = [rig for rig in found.rigs if rig.size in (None, size)]
    if applied := next((rig for rig in rigs if rig.is_applied), None):
        as_recorded = replace(as_recorded, rectification=rectification(applied, size))
        if is_level or before is None:
            return as_recorded
    if not rigs:
        if is_level and not is_given:
            return as_recorded
        if found.rigs:
            raise _other_size(found.rigs, path, size)
        if found.faults:
            raise UserError(f"{found.faults[0]} Or take the images as they are (--no-rectify).")
        return replace(as_recorded, warnings=_uncalibrated(path, before))
    if before is None:
        return _untried(rigs[0], path, size)
    try:
        best = _best(rigs, size, samples)
    except UserError:
        if is_level and not is_given:
            return as_recorded
        raise
    if is_level and (best.offset > tolerance(size) or (before < best.offset and not is_given)):
        return _rectified_already(as_recorded, best.rectification.rig, path, size, is_given)
    return _judged(best, rigs, path, size, samples, before)


def _judged(
    best: _Trial,
    rigs: Sequence[Rig],
    path: Path,
    size: Size,
    samples: Sequence[SharedPoints],
    before: float,
) -> Alignment:
    title, warnings = best.rectification.rig.title, []
    if best.offset > tolerance(size):
        exchanged = _best([rig.exchanged() for rig in rigs], size, samples)
        if exchanged.offset <= tolerance(size):
            best = exchanged
            warnings.append(f"{title} fits {path} with its two cameras exchanged, and is used so.")
    if best.offset > tolerance(size):
        _require_centred(best.rectification.rig, path, size)
        cause = (
            f"The calibration {title} does not line up the rows of {path}: they differ by "
            f"{best.offset:.1f} px with it, and by {before:.1f} px without."
        )
        if best.offset > min(before, _BEARABLE * tolerance(size)):
            raise UserError(f"{cause} {_REMEDY}")
        warnings.append(f"{cause} Calibrate the rig again.")
    is_swapped = best.rectification.baseline < 0 and best.disparity < 0
    if is_swapped:
        warnings.append(_swapped(title, path))
    return Alignment(before, best.offset, best.rectification, is_swapped, warnings)


def _best(rigs: Sequence[Rig], size: Size, samples: Sequence[SharedPoints]) -> _Trial:
    trials = list(_trials(rigs, size, samples))
    if not trials:
        rectification(rigs[0], size)  # says why
    return min(trials, key=lambda trial: trial.offset)


def _trials(rigs: Sequence[Rig], size: Size, samples: Sequence[SharedPoints]) -> Iterator[_Trial]:
    for rig in rigs:
        with suppress(UserError):  # of a rig with many cameras, some pairs are upright
            tried = rectification(rig, size)
            left, right = tried.views
            moved = samples
            if not rig.is_applied:
                moved = [
                    each._replace(left=left.points(each.left), right=right.points(each.right))
                    for each in samples
                ]
            # A picture that is shrunk to a dot would line up under any calibration.
            zoom = min(1, 2 * abs(left.projection[1, 1]) / rig.left.matrix[1, 1])
            offset = np.nan_to_num((row_offset(moved) or 0) / np.float64(zoom), nan=np.inf)
            disparity = np.median(moved[0].left[:, 0] - moved[0].right[:, 0])
            yield _Trial(float(offset), float(disparity), tried)


def _rectified_already(
    as_recorded: Alignment, rig: Rig, path: Path, size: Size, is_given: bool
) -> Alignment:
    if is_given:
        message = (
            f"The calibration {rig.title} does not line up the rows of {path}. They line up "
            "without it, so the images are taken as rectified already."
        )
        return replace(as_recorded, warnings=[message])
    if rig.motion is None:  # its projections are then those of these images
        applied = rectification(replace(rig, is_applied=True), size)
        return replace(as_recorded, rectification=applied)
    return as_recorded


def _untried(rig: Rig, path: Path, size: Size) -> Alignment:
    _require_centred(rig, path, size)
    chosen = rectification(rig, size)
    warnings = [
        f"The views of {path} share too few points to show whether the calibration {rig.title} "
        "lines up their rows. Look at a few frames."
    ]
    if chosen.baseline < 0:
        warnings.append(_swapped(rig.title, path))
    return Alignment(None, None, chosen, chosen.baseline < 0, warnings)


def _uncalibrated(path: Path, offset: float | None) -> list[str]:
    if offset is None:
        return [f"The views of {path} share too few points to show whether their rows line up."]
    return [
        f"{path} is not rectified: its rows differ by {offset:.1f} px, and matchers search only "
        "along a row. Give the rig's calibration (--calibration)."
    ]


def _swapped(title: str, path: Path) -> str:
    return f"By {title}, the first camera of {path} is the right one. The views are swapped to fit."


def _require_centred(rig: Rig, path: Path, size: Size) -> None:
    """For a calibration that states no size."""
    centre = rig.left.matrix[:2, 2]
    if rig.size is None and np.abs(centre / size - 0.5).max() > _OFF_CENTRE:
        raise UserError(
            f"The calibration {rig.title} is for another image size, about {2 * centre[0]:.0f} x "
            f"{2 * centre[1]:.0f}, and the views of {path} are {size[0]} x {size[1]}. {_REMEDY}"
        )


def _other_size(rigs: Sequence[Rig], path: Path, size: Size) -> UserError:
    sizes = dict.fromkeys("{} x {}".format(*rig.size) for rig in rigs if rig.size)
    return UserError(
        f"The calibration {rigs[0].title} is for another image size, {listing(sizes)}, and the "
        f"views of {path} are {size[0]} x {size[1]}. {_REMEDY}"
    )
