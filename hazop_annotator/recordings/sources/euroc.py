"""EuRoC's layout, which TUM VI and others share: cam0/data and cam1/data, named by nanoseconds."""

import re

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES
from hazop_annotator.datasets.folders import IMAGE_SUFFIXES, Folder
from hazop_annotator.disk.reading import read_text
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.recordings.model import Source
from hazop_annotator.recordings.sources.pictures import ImageFiles

KIND = "EuRoC"

_CAMERAS = ("cam0", "cam1")
_STAMP = re.compile(r"[0-9]{15,20}")
_LINE = re.compile(r"^\W*([0-9]+)[\"' ]*[,;\t|][\"' ]*([^\r\n,;\t|\"']+)\.\w+", re.MULTILINE)


def is_euroc(folder: Folder) -> bool:
    if not folder.has(*_CAMERAS) or not all((folder / name).has("data") for name in _CAMERAS):
        return False
    left = folder / _CAMERAS[0]
    names = (left / "data").names
    return left.has("data.csv") or any(_STAMP.match(name) for name in names[:10])


def euroc(folder: Folder) -> Source:
    warnings: list[str] = []
    cameras = [_camera(folder / name, warnings) for name in _CAMERAS]
    name = folder.parent.name if re.fullmatch(r"mav\d", folder.name.lower()) else folder.name
    return Source(name, KIND, folder.path, cameras, warnings=warnings)


def _camera(folder: Folder, warnings: list[str]) -> ImageFiles:
    """The list is needed only where the names are not times: spreadsheets round its numbers."""
    data = folder / "data"
    files = data.stems(IMAGE_SUFFIXES, "")
    times = {stem: int(stem) for stem in files if _STAMP.fullmatch(stem)}
    if not times and (name := folder.file("data", ("csv",))):
        lines = _LINE.findall(read_text(folder.path / name, 64 * MAX_TEXT_BYTES))
        times = {stem: int(time) for time, stem in lines if stem in files}
    if not times:
        raise UserError(
            f"{data.path} has no images with a time. Name each by its time in nanoseconds, or "
            "list times and names in data.csv."
        )
    if untimed := sorted(files.keys() - times.keys()):
        count = counted(len(untimed), "image")
        warnings.append(f"Left out {count} in {data.path} without a time: {listing(untimed)}.")
    return ImageFiles(data.path, {stem: files[stem] for stem in times}, list(times.values()))
