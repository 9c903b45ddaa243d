"""Taking a region to the next frame: by optical flow, and then to the edges that SAM sees."""

from collections.abc import Sequence

import cv2
import numpy as np

from hazop_annotator.matchers.images import grey
from hazop_annotator.regions import Box, Mask, Region, paint
from hazop_annotator.regions.filling import deepest, iou, without_specks
from hazop_annotator.study.outlining.outliner import Encoded, Prompt

_FLOW_SIDE = 1280  # of the longer side
_LEAST_FLOW_SIDE = 64
_SAME_THING = 0.7  # the IoU below which SAM has outlined something else, as it does with shadows


def moved_on(regions: Sequence[Region], before: np.ndarray, after: np.ndarray) -> list[Region]:
    """Where the regions of one view have gone. A box stays a box, and what has left is dropped."""
    sources = _sources(before, after)
    moved: list[Region] = []
    for region in regions:
        was = paint([region], before.shape[1], before.shape[0]).view(np.uint8)
        # What enters at the border continues what was at the border.
        now = cv2.remap(was, *sources, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        if (pixels := without_specks(now > 0)).any():
            x, y, width, height = cv2.boundingRect(pixels.view(np.uint8))
            box = Box(x, y, width, height, region.view)
            moved.append(box if isinstance(region, Box) else Mask.from_pixels(pixels, region.view))
    return moved


def outlined_anew(region: Region, encoded: Encoded) -> Region:
    """Of a region that was moved on. It stays as it is unless SAM finds the same thing there."""
    if not isinstance(region, Mask):
        return region
    moved = np.ascontiguousarray(region.pixels())
    x, y, width, height = cv2.boundingRect(moved.view(np.uint8))
    prompt = Prompt((deepest(moved),), box=((x, y), (x + width, y + height)))
    best = max(encoded.readings(prompt), key=lambda each: iou(each, moved))
    return Mask.from_pixels(best, region.view) if iou(best, moved) >= _SAME_THING else region


def _sources(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel of `after`, its x and its y in `before`."""
    height, width = after.shape[:2]
    scale = min(_FLOW_SIDE / max(height, width), 1)
    size = [max(round(side * scale), _LEAST_FLOW_SIDE) for side in (width, height)]
    now, earlier = (
        cv2.resize(grey(each), size, interpolation=cv2.INTER_AREA) for each in (after, before)
    )
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow = cv2.resize(finder.calc(now, earlier, None), (width, height))  # type: ignore[call-overload]
    ys, xs = np.ogrid[:height, :width]
    x = ((xs + 0.5) / width + flow[..., 0] / size[0]) * before.shape[1] - 0.5
    y = ((ys + 0.5) / height + flow[..., 1] / size[1]) * before.shape[0] - 0.5
    return x.astype(np.float32), y.astype(np.float32)
