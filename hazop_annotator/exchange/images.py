"""The images that tags are on, for the formats that are ordered by image."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from hazop_annotator.datasets import open_layers
from hazop_annotator.datasets.model import IMAGE
from hazop_annotator.errors import UserError
from hazop_annotator.exchange.orientation import UPRIGHT, orientation_of, turned, turned_size
from hazop_annotator.exchange.shapes import polygon, polygon_text
from hazop_annotator.progress import Progress
from hazop_annotator.regions import VIEWS, Box, Mask, Polygon, Region
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.tagging import extents
from hazop_annotator.store.tagging.opinions import YES
from hazop_annotator.tabular import Table

Record = dict[str, Any]  # a row of the `tags` table, without its empty cells
OTHER_TAGS = "hazop_tags"  # the key under which a file keeps the rows that are no shapes


class ImageSizes:
    """Width and height by frame key: from the study, else from the image's header."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folders = {dataset.key: dataset.folder for dataset in references.datasets(store)}
        self._known: dict[int, tuple[int, int] | None] = {**extents.image_sizes(store)}

    def of(self, frame: int) -> tuple[int, int] | None:
        if frame not in self._known:
            self._known[frame] = None
            dataset, _ = frames.owner(self._store, frame)
            if folder := self._folders[dataset]:
                with suppress(UserError):
                    self._known[frame] = open_layers(folder, frames.frame(self._store, frame)).size
        return self._known[frame]


class Shape(NamedTuple):
    region: Region | None  # None: the whole frame
    record: Record


@dataclass(frozen=True)
class Image:
    """One view of a frame, with the tags on it, turned as other tools show it."""

    dataset: str
    frame: str
    view: str
    file: str  # from the dataset's folder
    size: tuple[int, int] | None
    shapes: list[Shape]
    others: list[Record]  # rejections, reviews, and tags of an earlier picture
    orientation: int

    @property
    def names(self) -> Record:
        """What an import needs in order to put its shapes back."""
        names: Record = {"dataset": self.dataset, "frame": self.frame, "view": self.view}
        return names if self.orientation == UPRIGHT else names | {"orientation": self.orientation}


def tagged_images(store: Store, progress: Progress | None = None) -> Iterator[Image]:
    """In frame order. A row about a whole dataset comes on an image with no frame."""
    from hazop_annotator.analysis.tagging.tags import tags_table

    table = Table.from_frame("tags", tags_table(store))
    grouped: dict[tuple[str, str, str], list[Record]] = defaultdict(list)
    for row in table.rows():
        cells = zip(table.headers, row, strict=True)
        record: Record = {name: cell for name, cell in cells if cell is not None and cell != ""}
        place = (record["dataset"], record.get("frame", ""), record.get("view", VIEWS[0]))
        grouped[place].append(record)
    sizes = ImageSizes(store)
    folders = {dataset.name: dataset.folder for dataset in references.datasets(store)}
    known = {
        (dataset.name, frame.id): (key, frame.files)
        for dataset in references.datasets(store)
        for key, frame in frames.frames(store, dataset.key).items()
    }
    for done, ((dataset, frame, view), records) in enumerate(grouped.items()):
        if progress and not done % 100:
            progress(done, len(grouped))
        if frame and (dataset, frame) not in known:  # it has gone, but its tags stay
            (key,) = frames.keys_of(store, references.dataset(store, dataset), frame)
            known[dataset, frame] = key, frames.frame(store, key).files
        key, files = known.get((dataset, frame), (0, {}))
        shapes = [Shape(_region(each), each) for each in records if _is_shape(each)]
        others = [each for each in records if not _is_shape(each)]
        size = sizes.of(key) if shapes else None
        file = files.get(view) or files.get(IMAGE, "")
        folder = folders.get(dataset)
        orientation = orientation_of(folder / file) if folder and file else UPRIGHT
        if size and orientation != UPRIGHT:
            shapes = [_as_shown(shape, orientation, size) for shape in shapes]
            size = turned_size(size, orientation)
        yield Image(dataset, frame, view, file, size, shapes, others, orientation)


def known_size(size: tuple[int, int] | None, dataset: str, frame: str) -> tuple[int, int]:
    if size is None:
        raise UserError(
            f"The size of {frame} in “{dataset}” is not known yet, and its image cannot be read. "
            "Plug the dataset in, or `relink` it."
        )
    return size


def attributes(record: Record) -> Record:
    """What a row says besides its image, entry and region."""
    names = ("analyst", "severity", "note", "origin", "assisted", "entry_change", "also")
    return {name: record[name] for name in names if name in record}


def _as_shown(shape: Shape, orientation: int, size: tuple[int, int]) -> Shape:
    region = shape.region and turned(shape.region, orientation, size)
    if isinstance(region, Polygon):
        return Shape(region, shape.record | {"polygon": polygon_text(region)})
    return Shape(region, shape.record)


def _is_shape(record: Record) -> bool:
    return record["opinion"] == YES and "earlier_picture" not in record


def _region(record: Record) -> Region | None:
    if "x" in record:
        return Box(*(record[name] for name in ("x", "y", "width", "height", "view")))
    if "polygon" in record:
        return polygon(record["polygon"], record["view"])
    if "mask" in record:
        width, height = map(int, record["mask_size"].split("x"))
        return Mask(record["mask"], width, height, record["view"])
    return None
