"""One picture of each covered hazard."""

from typing import Any

import cv2
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis import records
from hazop_annotator.analysis.tagging.findings import (
    finding_outlines,
    findings,
    supporting_opinions,
)
from hazop_annotator.colours import location_colours
from hazop_annotator.datasets import FrameLayers
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.figures.frames.pictures import toned
from hazop_annotator.progress import in_threads
from hazop_annotator.regions import Region, bounds, paint
from hazop_annotator.report.blocks import (
    Block,
    Example,
    Gallery,
    Listed,
    Notice,
    Paragraph,
    shortened,
)
from hazop_annotator.store.log.objects import WHOLE_FRAME
from hazop_annotator.store.tagging import outlines
from hazop_annotator.study import Study

WIDTH, HEIGHT = 600, 400
_CONTEXT = 1.3  # a crop is this much larger than its region
_SMALLEST_CROP = 0.4  # of the image's height
_OUTSIDE_BRIGHTNESS = 0.72
_BACKDROP, _HALO, _OUTLINE = (35, 38, 45), (20, 20, 20), (255, 214, 10)
_UNPLUGGED = "No picture: the dataset was not plugged in."


def gallery(study: Study) -> list[Block]:
    store, checklist, hues = study.store, study.checklist, location_colours(study.checklist)
    chosen = _clearest(study)
    if chosen.empty:
        return []
    drawn = finding_outlines(store).merge(chosen[["frame_key", "hid"]])
    notes = supporting_opinions(store).merge(chosen[["frame_key", "hid"]]).sort_values("analyst")
    unplugged = [each.name for each in study.datasets if each.folder is None]
    jobs = []
    for found in chosen.itertuples():
        own = sorted(drawn.loc[drawn["hid"] == found.hid, "outline"])
        regions = [region for outline in own for region in outlines.load(store, outline)]
        layers = None if found.dataset in unplugged else study.layers(found.dataset, found.frame)
        jobs.append((layers, regions, study.task.image_layer))
    examples = []
    pictures = in_threads(lambda job: _picture(*job), jobs)
    for found, (jpeg, lack) in zip(chosen.itertuples(), pictures, strict=True):
        entry = checklist[found.hid]
        said = next(filter(str.strip, notes.loc[notes["hid"] == found.hid, "note"]), "")
        listed = Listed(entry.hid, entry.title, hues[entry.location])
        note = said and f"“{shortened(said, 140)}”"
        examples.append(
            Example(listed, jpeg, lack, shortened(entry.criterion, 300), _origin(found), note)
        )
    blocks: list[Block] = [
        Paragraph(
            "One counted finding of each covered entry, with its region outlined and the rest "
            "dimmed. Frames with no other hazard are preferred, and then the strongest and "
            "largest instance."
        )
    ]
    if lacking := sorted(set(chosen["dataset"]) & set(unplugged)):
        text = (
            f"The files of {listing(lacking)} were not plugged in, so their pictures are missing."
        )
        blocks.append(Notice(f"{text} No figure or table depends on them."))
    return [*blocks, Gallery(examples)]


def crop(image: NDArray[np.uint8], regions: list[Region]) -> NDArray[np.uint8]:
    """The regions and their surroundings, outlined, at the gallery's size."""
    height, width = image.shape[:2]
    left, top, right, bottom = 0, 0, width, height
    if regions:
        left, top, right, bottom = np.clip(bounds(regions), 0, (width, height) * 2).tolist()
    tall = max(bottom - top, (right - left) * HEIGHT / WIDTH) * _CONTEXT
    tall = min(max(tall, height * _SMALLEST_CROP), max(min(height, width * HEIGHT / WIDTH), 1))
    columns = _window(left, right, tall * WIDTH / HEIGHT, width)
    rows = _window(top, bottom, tall, height)
    part: NDArray[Any] = image[rows, columns]
    part = cv2.cvtColor(part, cv2.COLOR_GRAY2RGB) if part.ndim == 2 else part
    scale = min(WIDTH / part.shape[1], HEIGHT / part.shape[0])
    size = max(round(part.shape[1] * scale), 1), max(round(part.shape[0] * scale), 1)
    part = cv2.resize(part, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    inside = cv2.resize(paint(regions, width, height)[rows, columns] * np.uint8(255), size) > 127
    if regions:
        part[~inside] = part[~inside] * _OUTSIDE_BRIGHTNESS
    edges, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    for colour, thickness in ((_HALO, 5), (_OUTLINE, 3)):
        cv2.drawContours(part, edges, -1, colour, thickness, cv2.LINE_AA)
    canvas = np.full((HEIGHT, WIDTH, 3), _BACKDROP, np.uint8)
    canvas[(HEIGHT - size[1]) // 2 :, (WIDTH - size[0]) // 2 :][: size[1], : size[0]] = part
    return canvas


def _window(start: int, end: int, wanted: float, limit: int) -> slice:
    """Around that stretch, within the image."""
    length = min(max(round(wanted), end - start, 1), limit)
    first = min(max((start + end - length) // 2, 0), limit - length)
    return slice(first, first + length)


def _clearest(study: Study) -> pd.DataFrame:
    """One finding for each entry, in the checklist's order."""
    found = findings(study.store)
    found = found[
        found["counted"] & ~records.frames(study.store).loc[found["frame_key"], "gone"].to_numpy()
    ]
    places = {entry.hid: place for place, entry in enumerate(study.checklist)}
    ranked = found.assign(
        place=found["hid"].map(places),
        unplugged=found["dataset"].isin([each.name for each in study.datasets if not each.folder]),
        hazards=found.groupby("frame_key")["hid"].transform("size"),
        instances=found.groupby("hid")["hid"].transform("size"),
        whole=found["region"] == WHOLE_FRAME,
    ).dropna(subset="place")
    least, most = ["place", "unplugged", "hazards", "whole"], ["yes", "severity", "area"]
    ascending = [True] * len(least) + [False] * len(most)
    return ranked.sort_values(least + most, ascending=ascending).drop_duplicates("hid")


def _origin(found: Any) -> str:
    others = counted(found.instances - 1, "more frame") if found.instances > 1 else ""
    whole = "whole frame" if found.whole else ""
    parts = (f"{found.dataset} / {found.frame}", found.status, whole, others)
    return " · ".join(filter(None, parts))


def _picture(
    layers: FrameLayers | None, regions: list[Region], usual: str
) -> tuple[bytes | None, str]:
    if layers is None:
        return None, _UNPLUGGED
    views = {region.view for region in regions}
    view = usual if usual in views or not views else views.pop()
    try:
        image = toned(layers[view if view in layers else usual])
    except (UserError, KeyError):  # its message has a path, which is not for the report's readers
        return None, "No picture: the frame's image could not be read."
    picture = crop(image, [region for region in regions if region.view == view])
    return cv2.imencode(".jpg", picture[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes(), ""
