"""COCO's instances file, out and in."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hazop_annotator import __version__
from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.disk.writing import replacing
from hazop_annotator.exchange.images import (
    OTHER_TAGS,
    Record,
    Shape,
    attributes,
    known_size,
    tagged_images,
)
from hazop_annotator.exchange.orientation import UPRIGHT, stated_orientation
from hazop_annotator.exchange.rows import Source, TagRow, attribute_cells, cells_of, shape_row
from hazop_annotator.exchange.shapes import NoArea, corners, outline, polygon, rotated
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Box, Mask, Polygon, Region, bounds, paint, runs
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions

Size = tuple[int, int]


def write_coco(store: Store, path: Path, progress: Progress | None = None) -> None:
    entries = checklist_versions.every_entry(store)
    ids = {entry.hid: entry.hid for entry in entries}
    ids[0] = max(ids) + 1  # CVAT takes the category 0 for "no label"
    images: list[Record] = []
    annotations: list[Record] = []
    others: list[Record] = []
    for image in tagged_images(store, progress):
        others += image.others
        if not image.shapes:
            continue
        width, height = size = known_size(image.size, image.dataset, image.frame)
        number = len(images) + 1
        usual = {"id": number, "file_name": image.file, "width": width, "height": height}
        images.append(usual | image.names)
        for shape in image.shapes:
            links = {"image_id": number, "category_id": ids[shape.record["hid"]]}
            annotations.append({"id": len(annotations) + 1, **links, **_annotation(shape, size)})
    categories = [
        {"id": ids[each.hid], "name": f"{each.hid} {each.title}", "supercategory": each.location}
        for each in entries
    ]
    document = {
        "info": {"description": "Hazard tags from HAZOP Annotator", "version": __version__},
        "licenses": [],
        "categories": categories,
        "images": images,
        "annotations": annotations,
        OTHER_TAGS: others,
    }
    with replacing(path, store.path) as draft:
        draft.write_text(json.dumps(document), encoding="ascii")


def read_coco(path: Path, document: Mapping[str, Any]) -> Source:
    images = {image["id"]: image for image in document["images"]}
    entries = {category["id"]: str(category["name"]) for category in document["categories"]}
    rows = []
    for number, annotation in enumerate(document["annotations"], 1):
        place = f"annotation {annotation.get('id', number)}"
        image = images.get(annotation.get("image_id"))
        if image is None or annotation.get("category_id") not in entries:
            rows.append(TagRow(place, {}, "Its image or its category is not in the file."))
            continue
        named = {name: image.get(name) for name in ("dataset", "view")}
        named |= {"frame": image.get("frame") or image["file_name"]}
        cells = cells_of({**named, "hid": entries[annotation["category_id"]]})
        cells |= attribute_cells(annotation.get("attributes") or {})
        size = (int(image["width"]), int(image["height"])) if image.get("width") else None
        row = shape_row(place, cells, partial(_regions, annotation, size), size)
        if image.get("frame"):
            orientation = stated_orientation(image.get("orientation", UPRIGHT))
            rows.append(row._replace(orientation=orientation))
        else:
            rows.append(row._replace(beside=path.parent, orientation=None))
    others = enumerate(document.get(OTHER_TAGS, ()), 1)
    rows += [TagRow(f"{OTHER_TAGS} {number}", cells_of(record)) for number, record in others]
    return Source(path, rows, "annotation", is_export=OTHER_TAGS in document)


def _annotation(shape: Shape, size: Size) -> Record:
    """Its segmentation has exactly the pixels that the study counts, so that areas agree."""
    region, said = shape.region or Box(0, 0, *size), attributes(shape.record)
    if shape.region is None:
        said["whole_frame"] = True
    if isinstance(region, Polygon):
        said["polygon"] = shape.record["polygon"]
    left, top, right, bottom = _clipped(region, size)
    bbox: list[float] = [left, top, right - left, bottom - top]
    segmentation: Any
    if isinstance(region, Box):
        segmentation, area = _outline(region, size), bbox[2] * bbox[3]
        bbox = [region.x, region.y, region.width, region.height]
    else:
        lengths = _lengths(region, size)
        segmentation = {"size": size[::-1], "counts": runs.to_text(lengths)}
        area = sum(lengths[1::2])
    return {
        "bbox": bbox,
        "area": area,
        "segmentation": segmentation,
        "iscrowd": 0,
        "attributes": said,
    }


def _regions(annotation: Mapping[str, Any], size: Size | None) -> list[Region]:
    """What the attributes say of the shape holds only while no other tool has moved it."""
    segmentation, said = annotation.get("segmentation"), annotation.get("attributes") or {}
    if isinstance(segmentation, Mapping):
        counts, (height, width) = segmentation["counts"], map(int, segmentation["size"])
        require_size("Its mask", width, height)
        text = counts if isinstance(counts, str) else runs.to_text(list(map(int, counts)))
        if "polygon" in said:
            drawn = polygon(said["polygon"], "left")
            if runs.to_text(_lengths(drawn, (width, height))) == text:
                return [drawn]
        if not any(runs.from_text(text)[1::2]):
            raise NoArea("empty mask")
        return [Mask(text, width, height)]
    if segmentation and not isinstance(segmentation[0], list):
        segmentation = [segmentation]
    parts = [part for part in segmentation or () if part]
    box = _box(annotation) if annotation.get("bbox") or not parts else None
    if box and (not parts or _is_outline(parts, box, size)):
        if said.get("whole_frame") and size and box == Box(0, 0, *size):
            return []
        return [rotated(box, float(said.get("rotation") or 0))]  # as CVAT writes a turned box
    found: list[Region] = []
    for part in parts:
        with suppress(NoArea):
            found.append(outline(list(zip(part[::2], part[1::2], strict=True))))
    if not found:
        raise NoArea("flat polygon" if parts else "flat box")
    return found


def _box(annotation: Mapping[str, Any]) -> Box | None:
    x, y, width, height = map(float, annotation["bbox"])
    return Box(x, y, width, height) if width and height else None


def _is_outline(segmentation: list[list[float]], box: Box, size: Size | None) -> bool:
    if size and segmentation == _outline(box, size):
        return True
    points = set(zip(segmentation[0][::2], segmentation[0][1::2], strict=True))
    return len(segmentation) == 1 and points == set(corners(box))


def _outline(box: Box, size: Size) -> list[list[int]]:
    left, top, right, bottom = _clipped(box, size)
    return [[left, top, right, top, right, bottom, left, bottom]]


def _clipped(region: Region, size: Size) -> list[int]:
    return np.clip(bounds([region]), 0, size * 2).tolist()


def _lengths(region: Region, size: Size) -> list[int]:
    if isinstance(region, Mask) and (region.width, region.height) == size:
        return runs.from_text(region.counts)
    return runs.runs_of(paint([region], *size))
