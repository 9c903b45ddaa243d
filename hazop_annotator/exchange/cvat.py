"""The XML that CVAT exports as "CVAT for images"."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.errors import UserError
from hazop_annotator.exchange import rows
from hazop_annotator.exchange.rows import Source
from hazop_annotator.exchange.shapes import box_between, corners, ellipse, placed, polygon
from hazop_annotator.regions import Polygon, Region

_READ = ("tag", "box", "polygon", "ellipse", "mask")
_REMEDY = "In CVAT, export it as “CVAT for images”."


def read_cvat(path: Path) -> Source:
    try:
        root = ElementTree.fromstring(read_bytes(path))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"{path} is not well-formed XML: {error}. {_REMEDY}") from error
    if root.tag != "annotations":
        raise UserError(f"{path} is not an export from CVAT. {_REMEDY}")
    if root.find("track") is not None:
        raise UserError(f"{path} has tracks, which do not name their images. {_REMEDY}")
    found, skipped = [], []
    for image in root.iterfind("image"):
        name, width, height = (image.get(part, "") for part in ("name", "width", "height"))
        size = (int(width), int(height)) if width.isdecimal() and height.isdecimal() else None
        for number, shape in enumerate(image, 1):
            if shape.tag not in _READ:
                skipped.append(shape.tag)
                continue
            said = {each.get("name", ""): each.text for each in shape.iterfind("attribute")}
            cells = rows.cells_of({"frame": name, "hid": shape.get("label")})
            cells |= rows.attribute_cells(said)
            place = f"{name}, shape {number}"
            found.append(rows.shape_row(place, cells, partial(_regions, shape, size), size))
    return Source(path, found, "shape", skipped=skipped)


def _regions(shape: ElementTree.Element, size: tuple[int, int] | None) -> list[Region]:
    def numbers(*names: str) -> list[float]:
        return [float(shape.attrib[name]) for name in names]

    degrees = float(shape.get("rotation") or 0) % 360
    if shape.tag == "box":
        box = box_between(*numbers("xtl", "ytl", "xbr", "ybr"))
        return [_turned(corners(box), degrees) if degrees else box]
    if shape.tag == "ellipse":
        return [_turned(ellipse(*numbers("cx", "cy", "rx", "ry")), degrees)]
    if shape.tag == "polygon":
        return [polygon(shape.attrib["points"], "left")]
    if shape.tag == "mask":  # runs along the rows of its box, a clear one first
        left, top, width, height = map(int, numbers("left", "top", "width", "height"))
        require_size("Its mask", width, height)
        lengths = [int(length) for length in shape.attrib["rle"].split(",")]
        if sum(lengths) != width * height or min(lengths) < 0:
            raise UserError(f"Its mask does not fill its box. {_REMEDY}")
        patch = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(height, width)
        return [placed(patch, left, top, size)]
    return []


def _turned(points: Sequence[tuple[float, float]], degrees: float) -> Polygon:
    """Clockwise on the screen, about their middle."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    middle = np.mean(points, axis=0)
    return Polygon(((points - middle) @ [[cos, sin], [-sin, cos]] + middle).round(3).tolist())
