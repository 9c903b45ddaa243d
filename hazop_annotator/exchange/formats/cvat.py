"""The XML that CVAT exports as "CVAT for images"."""

from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from hazop_annotator.datasets.decoding.files import require_size
from hazop_annotator.disk.reading import read_text
from hazop_annotator.errors import UserError
from hazop_annotator.exchange import rows
from hazop_annotator.exchange.rows import Source
from hazop_annotator.exchange.shapes import NoArea, box_between, ellipse, outline, placed, rotated
from hazop_annotator.regions import Region

_REMEDY = "In CVAT, export it as “CVAT for images”."


def read_cvat(path: Path) -> Source:
    try:
        root = ElementTree.fromstring(read_text(path))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise UserError(f"{path} is not well-formed XML: {error}. {_REMEDY}") from error
    if root.tag != "annotations":
        raise UserError(f"{path} is not an export from CVAT. {_REMEDY}")
    if root.find("track") is not None:
        raise UserError(f"{path} has tracks, which do not name their images. {_REMEDY}")
    found = []
    for image in root.iterfind("image"):
        name, width, height = (image.get(part, "") for part in ("name", "width", "height"))
        size = (int(width), int(height)) if width.isdecimal() and height.isdecimal() else None
        for number, shape in enumerate(image, 1):
            said = {each.get("name", ""): each.text for each in shape.iterfind("attribute")}
            cells = rows.cells_of({"frame": name, "hid": shape.get("label")})
            cells |= rows.attribute_cells(said)
            place = f"{name}, shape {number}"
            row = rows.shape_row(place, cells, partial(_regions, shape, size), size)
            found.append(row._replace(beside=path.parent, orientation=None))
    return Source(path, found, "shape")


def _regions(shape: ElementTree.Element, size: tuple[int, int] | None) -> list[Region]:
    def numbers(*names: str) -> list[float]:
        return [float(shape.attrib[name]) for name in names]

    degrees = float(shape.get("rotation") or 0)
    if shape.tag == "tag":
        return []
    if shape.tag == "box":
        x0, y0, x1, y1 = numbers("xtl", "ytl", "xbr", "ybr")
        return [rotated(box_between(x0, y0, x1, y1), degrees)]
    if shape.tag == "ellipse":
        return [rotated(outline(ellipse(*numbers("cx", "cy", "rx", "ry"))), degrees)]
    if shape.tag == "polygon":
        pairs = (point.split(",") for point in shape.attrib["points"].split(";") if point)
        return [outline([(float(x), float(y)) for x, y in pairs])]
    if shape.tag == "mask":  # runs along the rows of its box, a clear one first
        left, top, width, height = map(int, numbers("left", "top", "width", "height"))
        require_size("Its mask", width, height)
        lengths = [int(length) for length in shape.attrib["rle"].split(",")]
        if sum(lengths) != width * height or min(lengths) < 0:
            raise UserError(f"Its mask does not fill its box. {_REMEDY}")
        patch = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(height, width)
        return [placed(patch, left, top, size)]
    raise NoArea(shape.tag)
