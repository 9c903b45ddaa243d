"""COCO's instances file, out and in."""

import json
from collections.abc import Mapping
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
from hazop_annotator.exchange.rows import Source, TagRow, attribute_cells, cells_of, shape_row
from hazop_annotator.exchange.shapes import corners, polygon
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Box, Mask, Polygon, Region, bounds, paint, runs
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions

Size = tuple[int, int]


def write_coco(store: Store, path: Path, progress: Progress | None = None) -> None:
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
        images.append({**usual, "dataset": image.dataset, "frame": image.frame, "view": image.view})
        for shape in image.shapes:
            links = {"image_id": number, "category_id": shape.record["hid"]}
            annotations.append({"id": len(annotations) + 1, **links, **_annotation(shape, size)})
    categories = [
        {"id": entry.hid, "name": f"{entry.hid} {entry.title}", "supercategory": entry.location}
        for entry in checklist_versions.every_entry(store)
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
        rows.append(shape_row(place, cells, partial(_regions, annotation, size), size))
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
        return [Mask(text, width, height)]
    if segmentation and not isinstance(segmentation[0], list):
        segmentation = [segmentation]
    box = _box(annotation) if annotation.get("bbox") or not segmentation else None
    if box and (not segmentation or _is_outline(segmentation, box, size)):
        return [] if said.get("whole_frame") and size and box == Box(0, 0, *size) else [box]
    return [Polygon(list(zip(part[::2], part[1::2], strict=True))) for part in segmentation or ()]


def _box(annotation: Mapping[str, Any]) -> Box:
    x, y, width, height = map(float, annotation["bbox"])
    return Box(x, y, width, height)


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
