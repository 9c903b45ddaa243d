"""labelme's JSON, one file for each image, out and in."""

import base64
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from hazop_annotator.checklist import Checklist
from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.disk.writing import new_folder
from hazop_annotator.errors import UserError
from hazop_annotator.exchange import images
from hazop_annotator.exchange.images import OTHER_TAGS, Image, Record
from hazop_annotator.exchange.rows import TagRow, attribute_cells, cells_of, shape_row
from hazop_annotator.exchange.shapes import box_between, corners, ellipse, placed
from hazop_annotator.progress import Progress
from hazop_annotator.regions import VIEWS, Box, Polygon, Region, bounds
from hazop_annotator.store import Store
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.datasets import references

WITHOUT_AREA = ("point", "points", "line", "linestrip")
_FORMAT_VERSION = "5.4.1"  # the first that has masks


def write_labelme(store: Store, folder: Path, progress: Progress | None = None) -> None:
    checklist = checklist_versions.every_entry(store)
    roots = {dataset.name: dataset.folder for dataset in references.datasets(store)}
    with new_folder(folder) as draft:
        for image in images.tagged_images(store, progress):
            ending = "" if image.view == VIEWS[0] else f".{image.view}"
            name = Path(f"{images.file_path(image.dataset, image.frame)}{ending}.json")
            way = _way_to(roots[image.dataset], image.file, folder.resolve() / name.parent)
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(_document(image, way, checklist))
            (draft / name).write_text(text, encoding="ascii")


def labelme_rows(name: str, document: Mapping[str, Any], skipped: list[str]) -> Iterator[TagRow]:
    """The rows of one file. The kinds of the shapes that have no area are added to `skipped`."""
    own = document.get("hazop_image", {})
    image = cells_of({"frame": document["imagePath"], **own})
    size = None
    if document.get("imageWidth"):
        size = (int(document["imageWidth"]), int(document["imageHeight"]))
    for number, shape in enumerate(document["shapes"], 1):
        if shape.get("shape_type") in WITHOUT_AREA:
            skipped.append(shape["shape_type"])
            continue
        said = {**shape.get("attributes", {}), "note": shape.get("description")}
        cells = image | cells_of({"hid": shape.get("label")}) | attribute_cells(said)
        yield shape_row(f"{name}, shape {number}", cells, partial(_regions, shape, size), size)
    flags = dict.fromkeys(flag for flag, is_set in (document.get("flags") or {}).items() if is_set)
    yield from _flag_rows(name, image, flags, document.get(OTHER_TAGS, ()))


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
        "hazop_image": {"dataset": image.dataset, "frame": image.frame, "view": image.view},
        OTHER_TAGS: [*whole, *image.others],
    }


def _way_to(root: Path | None, file: str, start: Path) -> str:
    with suppress(ValueError):  # another drive
        if root is not None:
            return Path(os.path.relpath(root.resolve() / file, start)).as_posix()
    return file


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
    points = [(float(x), float(y)) for x, y in shape["points"]]
    if kind in ("polygon", "oriented_rectangle"):
        return [Polygon(points)]
    if kind == "rectangle":
        exact = shape.get("attributes", {}).get("box")
        if exact and corners(Box(*exact))[::2] == points:
            return [Box(*exact)]
        xs, ys = zip(*points, strict=True)
        return [box_between(min(xs), min(ys), max(xs), max(ys))]
    if kind == "circle":
        radius = math.dist(*points)
        return [Polygon(ellipse(*points[0], radius, radius))]
    if kind != "mask":
        raise UserError(f"A shape of the type “{kind}” cannot be read. Make it a polygon.")
    data = base64.b64decode(shape["mask"])
    require_size("Its mask", int.from_bytes(data[16:20]), int.from_bytes(data[20:24]))
    patch = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    if patch is None:
        raise UserError("Its mask is damaged. Draw it again.")
    return [placed(patch > 0, int(points[0][0]), int(points[0][1]), size)]
