"""Writes chosen frames as a dataset of their own, such as a compact test set."""

from collections.abc import Iterable
from pathlib import Path

from hazop_annotator.datasets.calibration import format_calibration
from hazop_annotator.datasets.decoding.pfm import encode_pfm
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.datasets.description import DESCRIPTION_NAME
from hazop_annotator.datasets.folders import absolute, is_stray
from hazop_annotator.datasets.layers import FrameLayers
from hazop_annotator.datasets.model import RANGE, TRUTH
from hazop_annotator.datasets.own_data import FOLDER_FIELDS, MAX_SUBFOLDER_DEPTH
from hazop_annotator.disk.names import underscored
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.disk.writing import new_folder
from hazop_annotator.errors import UserError

_LONGEST_NAME = 80


def write_dataset(
    folder: Path | str, frames: Iterable[tuple[str, FrameLayers]], injected: Iterable[int] = ()
) -> list[str]:
    """Write (id, layers) pairs to a new or empty folder: all of them, or nothing.

    Returns the ids that the frames have there, which differ only where an id is no file name.
    """
    with new_folder(absolute(folder)) as draft:
        ids, ranges = _write_frames(draft, frames)
        if not ids:
            raise UserError(f"There are no frames to write to {folder}. Choose at least one.")
        lines = [f"{layer}: {layer}\n" for layer in FOLDER_FIELDS if (draft / layer).exists()]
        if (draft / TRUTH).exists():
            lines.append("invalid: -1\n")  # a disparity of 0 is written only where it is known
        if len(ranges) == 1:  # these frames alone might show another one
            lines.append("black: {}\nwhite: {}\n".format(*ranges.pop()))
        if hids := " ".join(map(str, sorted(injected))):
            lines.append(f"injected: {hids}\n")
        (draft / DESCRIPTION_NAME).write_text("".join(lines) + "sequences: none\n", "utf-8")
    return ids


def _write_frames(
    folder: Path, frames: Iterable[tuple[str, FrameLayers]]
) -> tuple[list[str], set[tuple[float, ...]]]:
    """Their ids, and the ranges of their datasets where the images have more than 8 bits."""
    ids: dict[str, str] = {}
    ranges = set()
    for frame_id, source in frames:
        name = as_path(frame_id)
        while name.casefold() in ids:
            name += "_"
        ids[name.casefold()] = name
        layers = type(source)(source.folder, source.frame)  # whose arrays go with this frame
        files = {layer: _encoded(layers, layer) for layer in layers}
        for used in layers.frame.details.get(RANGE, {}).values():
            ranges.add(tuple(used) if layers.is_stored else (0, 65535))
        if layers.calibration:
            files["calibration"] = ".txt", format_calibration(layers.calibration).encode()
        for layer, (suffix, data) in files.items():
            path = folder / layer / f"{name}{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return list(ids.values()), ranges


def _encoded(layers: FrameLayers, layer: str) -> tuple[str, bytes]:
    is_image = layer in ("left", "right")
    if is_image and layers.is_stored:
        return layers.path(layer).suffix, read_bytes(layers.path(layer))
    array = layers[layer]
    if is_image or array.dtype == bool:
        return ".png", encode_png(array)
    return ".pfm", encode_pfm(array)


def as_path(frame_id: str) -> str:
    """A relative path that stays in its folder, and that every system can store."""
    names = (underscored(part[:_LONGEST_NAME]) for part in frame_id.split("/", MAX_SUBFOLDER_DEPTH))
    return "/".join(f"_{name}" if is_stray(name) else name for name in names)
