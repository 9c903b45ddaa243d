"""labelme's JSON, one file for each image, out and in."""

import base64
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hazop_annotator.checklist import Checklist
from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.disk.names import DistinctPaths
from hazop_annotator.disk.writing import new_folder
from hazop_annotator.errors import UserError
from hazop_annotator.exchange import images
from hazop_annotator.exchange.images import OTHER_TAGS, Image, Record
from hazop_annotator.exchange.orientation import UPRIGHT, stated_orientation
from hazop_annotator.exchange.rows import TagRow, attribute_cells, cells_of, shape_row
from hazop_annotator.exchange.shapes import NoArea, box_between, corners, ellipse, outline, placed
from hazop_annotator.progress import Progress
from hazop_annotator.regions import VIEWS, Box, Polygon, Region, bounds
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references

_WITHOUT_AREA = ("point", "points", "line", "linestrip")
_POLYGONS = ("polygon", "oriented_rectangle", "rotation", "quadrilateral")  # also X-AnyLabeling's
_FORMAT_VERSION = "5.4.1"  # the first that has masks


def write_labelme(store: Store, folder: Path, progress: Progress | None = None) -> None:
    checklist = checklist_versions.every_entry(store)
    roots = {
        dataset.name: dataset.folder or next(iter(dataset.places), None)
        for dataset in references.datasets(store)
    }
    paths = DistinctPaths()
    with new_folder(folder) as draft:
        for image in images.tagged_images(store, progress):
            ending = "" if image.view == VIEWS[0] else f".{image.view}"
            name = paths.of(image.dataset, *image.frame.split("/"), ending=f"{ending}.json")
            way = _way_to(roots[image.dataset], image.file, folder.resolve() / name.parent)
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(_document(image, way, checklist))
            (draft / name).write_text(text, encoding="ascii")


def labelme_rows(path: Path, name: str, document: Mapping[str, Any]) -> Iterator[TagRow]:
    own = document.get("hazop_image", {})
    image = cells_of({"frame": document["imagePath"], **own})
    beside = None if own else path.parent
    orientation = stated_orientation(own.get("orientation", UPRIGHT)) if own else None
    size = None
    if document.get("imageWidth"):
        size = (int(document["imageWidth"]), int(document["imageHeight"]))
    for number, shape in enumerate(document["shapes"], 1):
        said = {**(shape.get("attributes") or {}), "note": shape.get("description")}
        cells = image | cells_of({"hid": shape.get("label")}) | attribute_cells(said)
        row = shape_row(f"{name}, shape {number}", cells, partial(_regions, shape, size), size)
        yield row._replace(beside=beside, orientation=orientation)
    flags = dict.fromkeys(flag for flag, is_set in (document.get("flags") or {}).items() if is_set)
    for row in _flag_rows(name, image, flags, document.get(OTHER_TAGS, ())):
        yield row._replace(beside=beside, orientation=orientation)


def _flag_rows(
    name: str, image: dict[str, str], flags: Mapping[str, None], records: Iterable[Record]
) -> Iterator[TagRow]:
    """A flag is a tag of the whole frame. One that was cleared in labelme is not taken back in."""
    described = set()
    for number, record in enumerate(records, 1):
        if "flag" not in record or record["flag"] in flags:
            described.add(record.get("flag"))
            yield TagRow(f"{name}, {OTHER_TAGS} {number}", cells_of(record))
    for flag in flags:
        if flag not in described:
            yield TagRow(f"{name}, flag “{flag}”", {**image, "hid": flag})


def _document(image: Image, way: str, checklist: Checklist) -> Record:
    def label(record: Record) -> str:
        return f"{record['hid']} {checklist[record['hid']].title}"

    whole = [{**record, "flag": label(record)} for region, record in image.shapes if not region]
    width, height = image.size or (None, None)
    return {
        "version": _FORMAT_VERSION,
        "flags": {record["flag"]: True for record in whole},
        "shapes": [_shape(each, label(record), record) for each, record in image.shapes if each],
        "imagePath": way,
        "imageData": None,
        "imageHeight": height,
        "imageWidth": width,
        "hazop_image": image.names,
        OTHER_TAGS: [*whole, *image.others],
    }


def _way_to(root: Path | None, file: str, start: Path) -> str:
    if root is None:
        return file
    image = root.resolve() / file
    try:
        return Path(os.path.relpath(image, start)).as_posix()
    except ValueError:  # on Windows no relative path leads to another drive
        return image.as_posix()


def _shape(region: Region, label: str, record: Record) -> Record:
    said, mask = images.attributes(record), None
    points: Any
    if isinstance(region, Box):
        kind, points = "rectangle", corners(region)[::2]
        said["box"] = [region.x, region.y, region.width, region.height]  # corners round them
    elif isinstance(region, Polygon):
        kind, points = "polygon", region.points
    else:
        left, top, right, bottom = bounds([region])
        kind, points = "mask", [(left, top), (right - 1, bottom - 1)]
        patch = region.pixels()[top:bottom, left:right].astype(np.uint8)
        mask = base64.b64encode(encode_png(patch)).decode()
    return {
        "label": label,
        "points": points,
        "group_id": None,
        "description": said.pop("note", ""),
        "shape_type": kind,
        "flags": {},
        "mask": mask,
        "attributes": said,
    }


def _regions(shape: Mapping[str, Any], size: tuple[int, int] | None) -> list[Region]:
    kind = shape.get("shape_type") or "polygon"
    said = shape.get("attributes") or {}
    points = [(float(x), float(y)) for x, y in shape["points"]]
    if kind in _WITHOUT_AREA or not points:
        raise NoArea(kind)
    if kind in _POLYGONS:
        # A study's own polygon is taken as it is.
        return [Polygon(points) if "origin" in said else outline(points)]
    if kind == "rectangle":
        exact = said.get("box")
        if exact and corners(Box(*exact))[::2] == points:
            return [Box(*exact)]
        xs, ys = zip(*points, strict=True)
        return [box_between(min(xs), min(ys), max(xs), max(ys))]
    if kind == "circle":
        radius = math.dist(points[0], points[-1])
        return [outline(ellipse(*points[0], radius, radius))]
    if kind != "mask":
        raise UserError(f"A shape of the type “{kind}” cannot be read. Make it a polygon.")
    data = base64.b64decode(shape["mask"])
    require_size("Its mask", int.from_bytes(data[16:20]), int.from_bytes(data[20:24]))
    patch = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    if patch is None:
        raise UserError("Its mask is damaged. Draw it again.")
    return [placed(patch > 0, round(points[0][0]), round(points[0][1]), size)]
