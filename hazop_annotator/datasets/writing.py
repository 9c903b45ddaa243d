"""Writes chosen frames as a dataset of their own, such as a compact test set."""

from collections.abc import Iterable
from pathlib import Path

from hazop_annotator.datasets.calibration import format_calibration
from hazop_annotator.datasets.decoding.pfm import encode_pfm
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.datasets.description import DESCRIPTION_NAME
from hazop_annotator.datasets.folders import absolute, is_stray
from hazop_annotator.datasets.layers import FrameLayers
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
        ids = _write_frames(draft, frames)
        if not ids:
            raise UserError(f"There are no frames to write to {folder}. Choose at least one.")
        lines = [f"{layer}: {layer}\n" for layer in FOLDER_FIELDS if (draft / layer).exists()]
        if hids := " ".join(map(str, sorted(injected))):
            lines.append(f"injected: {hids}\n")
        (draft / DESCRIPTION_NAME).write_text("".join(lines) + "sequences: none\n", "utf-8")
    return ids


def _write_frames(folder: Path, frames: Iterable[tuple[str, FrameLayers]]) -> list[str]:
    ids: dict[str, str] = {}
    for frame_id, source in frames:
        name = _as_path(frame_id)
        while name.casefold() in ids:
            name += "_"
        ids[name.casefold()] = name
        layers = type(source)(source.folder, source.frame)  # whose arrays go with this frame
        files = {layer: _encoded(layers, layer) for layer in layers}
        if layers.calibration:
            files["calibration"] = ".txt", format_calibration(layers.calibration).encode()
        for layer, (suffix, data) in files.items():
            path = folder / layer / f"{name}{suffix}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
    return list(ids.values())


def _encoded(layers: FrameLayers, layer: str) -> tuple[str, bytes]:
    is_image = layer in ("left", "right")
    if is_image and layers.is_stored:
        return layers.path(layer).suffix, read_bytes(layers.path(layer))
    array = layers[layer]
    if is_image or array.dtype == bool:
        return ".png", encode_png(array)
    return ".pfm", encode_pfm(array)


def _as_path(frame_id: str) -> str:
    """A relative path that stays in its folder, and that every system can store."""
    names = (underscored(part[:_LONGEST_NAME]) for part in frame_id.split("/", MAX_SUBFOLDER_DEPTH))
    return "/".join(f"_{name}" if is_stray(name) else name for name in names)
