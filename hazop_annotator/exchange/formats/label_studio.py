"""The list of tasks that Label Studio exports as "JSON"."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from hazop_annotator.errors import UserError
from hazop_annotator.exchange import shapes
from hazop_annotator.exchange.rows import Source, TagRow, cells_of, shape_row
from hazop_annotator.regions import Region

_Data = Mapping[str, Any]
_REMEDY = "In Label Studio, export it as COCO."


def is_tasks(document: Sequence[Any]) -> bool:
    return any("annotations" in task and "data" in task for task in document[:1])


def read_label_studio(path: Path, tasks: Sequence[_Data]) -> Source:
    """A model's predictions, drafts and skipped tasks are nobody's opinion."""
    done = [
        (number, task, annotation)
        for number, task in enumerate(tasks, 1)
        for annotation in task["annotations"]
        if not annotation.get("was_cancelled")
    ]
    is_team = len({_author(annotation) for _, _, annotation in done}) > 1
    rows = []
    for number, task, annotation in done:
        analyst = _author(annotation) if is_team else None
        cells = cells_of({"frame": _image(path, task["data"]), "analyst": analyst})
        for row in _rows(f"task {task.get('id', number)}", cells, annotation["result"]):
            rows.append(row._replace(beside=path.parent, orientation=None))
    return Source(path, rows, "region")


def _author(annotation: _Data) -> str:
    user = annotation.get("completed_by")
    return user["email"] if isinstance(user, Mapping) else f"Label Studio user {user}"


def _image(path: Path, data: _Data) -> Any:
    if "image" not in data and len(data) != 1:
        raise UserError(f"{path} does not call each task's picture “image”. {_REMEDY}")
    return data.get("image") or next(iter(data.values()))


def _rows(place: str, cells: dict[str, str], results: Sequence[_Data]) -> Iterator[TagRow]:
    """A region's shape, labels and text may be several results with one id."""
    regions: dict[Any, list[_Data]] = defaultdict(list)
    for number, result in enumerate(results):
        if "value" in result:  # else it is a relation between two regions
            regions[result.get("id", number)].append(result)
    for number, parts in enumerate(regions.values(), 1):
        first, value = parts[0], {key: v for part in parts for key, v in part["value"].items()}
        labels = [
            str(label)
            for part in parts
            for key, given in part["value"].items()
            if key.endswith("labels") or key == "choices"
            for label in given
        ]
        said = cells_of({"hid": "; ".join(labels), "note": "\n".join(value.get("text", ()))})
        size = None
        if first.get("original_width"):
            size = (int(first["original_width"]), int(first["original_height"]))
        read = partial(_regions, first["type"], value, size)
        yield shape_row(f"{place}, region {number}", cells | said, read, size)


def _regions(kind: str, value: _Data, size: tuple[int, int] | None) -> list[Region]:
    """Its coordinates are percentages of the image's sides."""
    kind = kind.removesuffix("labels")
    if kind == "choices":
        return []
    if kind == "keypoint" or (size is None and not value.keys() & {"x", "points"}):
        raise shapes.NoArea(kind)
    if size is None or kind not in ("rectangle", "polygon", "ellipse"):
        raise UserError(f"A region of the type “{kind}” cannot be read from this file. {_REMEDY}")

    def pixels(x: float, y: float) -> tuple[float, float]:
        return round(x * size[0] / 100, 6), round(y * size[1] / 100, 6)

    if kind == "polygon":
        return [shapes.outline([pixels(x, y) for x, y in value["points"]])]
    (x, y), degrees = pixels(value["x"], value["y"]), value.get("rotation") or 0
    if kind == "ellipse":
        points = shapes.ellipse(x, y, *pixels(value["radiusX"], value["radiusY"]))
        return [shapes.rotated(shapes.outline(points), degrees)]
    width, height = pixels(value["width"], value["height"])
    return [shapes.rotated(shapes.box_between(x, y, x + width, y + height), degrees, (x, y))]
