"""What a file says, in the words of the `tags` table, before it is checked against a study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.exchange.shapes import NoArea
from hazop_annotator.regions import Region
from hazop_annotator.tabular import plain, read_sheet
from hazop_annotator.tabular.cells import spelled

HEADERS = {
    "dataset": ("dataset name", "test set"),
    "frame": (
        *("frame id", "frame name", "frame no", "frame nr", "frame number", "frames"),
        *("image", "image id", "image name", "image file", "image path", "img", "picture"),
        *("file", "file name", "path", "scene", "sample"),
    ),
    "analyst": ("annotator", "analyst name", "author", "labeller", "labeler", "tagged by", "user"),
    "hid": (
        *("hids", "hazard id", "hazard ids", "hazard no", "hazard nr", "hazard number"),
        *("hazard", "hazards", "entry", "hazop id", "cv hazop id", "label", "class"),
    ),
    "opinion": ("says", "answer", "present", "decision", "vote"),
    "view": ("camera", "side"),
    "x": ("x min", "x0", "x1", "left", "xtl", "box x", "bbox x"),
    "y": ("y min", "y0", "y1", "top", "ytl", "box y", "bbox y"),
    "width": ("w", "box width", "bbox width", "bbox w"),
    "height": ("h", "box height", "bbox height", "bbox h"),
    "right": ("x max", "x2", "xbr"),
    "bottom": ("y max", "y2", "ybr"),
    "polygon": ("points", "outline", "vertices"),
    "mask": ("rle",),
    "mask_size": (),
    "severity": ("strength",),
    "note": ("notes", "comment", "comments", "remark", "remarks"),
    "origin": (),
    "assisted": (),
    "entry_change": (),
    "earlier_picture": (),
    "also": (),
}
_COLUMNS = {plain(name): column for column, more in HEADERS.items() for name in (column, *more)}
_GAPS = frozenset(("NA", "NaN", "nan", "<NA>", "NULL", "None"))  # empty cells of R, pandas and SQL
_FREE_TEXT = ("dataset", "frame", "analyst", "opinion", "note")
_UNSET = "__undefined__"  # in CVAT
# What JSON in another shape raises.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)
_ATTRIBUTES = (
    *("analyst", "opinion", "view", "severity", "note", "origin", "assisted"),
    *("entry_change", "also"),
)


class TagRow(NamedTuple):
    place: str  # where it stands in its file
    cells: Mapping[str, str]  # by the columns above; none is empty
    problem: str = ""
    regions: Sequence[Region] = ()  # of a format that has shapes in place of cells
    image_size: tuple[int, int] | None = None  # of the image that they were drawn on
    beside: Path | None = None  # the folder from which `frame` counts, if it is an image's path
    orientation: int | None = 1  # EXIF's, of the image as drawn on; None: as its file says
    without_area: str = ""  # the kind of its shape, if that is one such as a point


@dataclass(frozen=True)
class Source:
    path: Path
    rows: Sequence[TagRow]
    noun: str = "row"
    decimal_mark: str = "."
    remarks: list[str] = field(default_factory=list)  # what was passed over
    is_export: bool = False  # written by this program, so that its spellings are meant


def cells_of(record: Mapping[str, Any]) -> dict[str, str]:
    """The cells of a row that was written as a JSON object."""
    cells = {_COLUMNS.get(plain(name)): spelled(value) for name, value in record.items()}
    # JSON can spell half of a surrogate pair, which no file or database takes.
    return {name: c.encode(errors="replace").decode() for name, c in cells.items() if name and c}


def attribute_cells(attributes: Mapping[str, Any]) -> dict[str, str]:
    """Those of a shape's attributes that say something of its tag."""
    cells = cells_of(attributes)
    return {name: cells[name] for name in _ATTRIBUTES if cells.get(name, _UNSET) != _UNSET}


def shape_row(
    place: str,
    cells: Mapping[str, str],
    regions: Callable[[], Sequence[Region]],
    image_size: tuple[int, int] | None,
) -> TagRow:
    """A shape that cannot be read is a bad row like any other."""
    try:
        return TagRow(place, cells, "", regions(), image_size)
    except NoArea as kind:
        return TagRow(place, cells, without_area=str(kind))
    except UserError as error:
        return TagRow(place, cells, str(error))
    except MALFORMED:
        return TagRow(place, cells, "Its coordinates are missing or are not numbers.")


def read_table(path: Path, sheet: str | None = None) -> Source:
    found = read_sheet(
        path,
        HEADERS,
        ("frame", "hid"),
        verbatim={"also": ("note", "also")},
        decimals=("x", "y", "width", "height", "right", "bottom"),
        sheet=sheet,
        usual_sheet="tags",
    )
    ignored = ", ".join(f"“{header}”" for header in found.unknown_headers)
    remarks = [f"Columns that were not read: {ignored}."] if ignored else []
    folder = path.parent
    rows = [
        TagRow(place, _without_gaps(cells), problem, beside=folder)
        for place, cells, problem in found.rows
    ]
    return Source(path, rows, "row", found.decimal_mark, remarks, "also" in found.columns)


def _without_gaps(cells: dict[str, str]) -> dict[str, str]:
    if _GAPS.isdisjoint(cells.values()):
        return cells
    return {name: cell for name, cell in cells.items() if cell not in _GAPS or name in _FREE_TEXT}
