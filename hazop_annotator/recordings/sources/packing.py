"""Whether one camera's pictures hold two views, and how."""

from contextlib import closing, suppress
from dataclasses import replace

from hazop_annotator.errors import UserError
from hazop_annotator.recordings.matching import shared_points
from hazop_annotator.recordings.model import PACKINGS, Camera, Options
from hazop_annotator.recordings.pairs import halves

_PLACES = (0, 1, 10, 60)  # of the shots that are tried
_LEAST_SHARE = 0.05  # of the features; a row of windows in one picture stays below it


def find_packing(camera: Camera) -> str | None:
    with closing(camera.shots(lambda warning: None)) as shots:
        for place, shot in zip(range(_PLACES[-1] + 1), shots, strict=False):
            if place not in _PLACES:
                continue
            with suppress(UserError):
                shot.hold()
                image = shot.image()
                is_wide = image.shape[1] > image.shape[0]
                for packing in PACKINGS if is_wide else PACKINGS[::-1]:
                    points = shared_points(*halves(image, packing))
                    if points and points.share >= _LEAST_SHARE:
                        return packing
    return None


def packing_choices(options: Options) -> dict[str, Options]:
    titles = ("Two views side by side", "Two views, the left one on top")
    return {
        title: replace(options, packing=packing)
        for title, packing in zip(titles, PACKINGS, strict=True)
    }
