"""The demo's folder: whose it is, and the datasets in it."""

from pathlib import Path

from hazop_annotator.datasets.decoding.pfm import encode_pfm
from hazop_annotator.datasets.decoding.png import encode_png
from hazop_annotator.datasets.description import DESCRIPTION_NAME
from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError, listing

from .render.pair import Pair
from .render.shapes import Scene
from .scenes import DATASETS

STUDY_NAME, REPORT_NAME = "demo.hazop", "report.html"
_NOTICE_NAME = "about-the-hazop-demo.txt"
_NOTICE = f"""\
`hazop-annotator demo` made {STUDY_NAME}, {REPORT_NAME} and the datasets {" and ".join(DATASETS)}.
The scenes are rendered and the analysts simulated. The scores are really computed.

Running it again keeps your work in {STUDY_NAME} and writes the report anew.
To start over, delete {STUDY_NAME}. This file tells the demo that the others are its own.
"""
_SUFFIXES = {"left": ".png", "right": ".png", "truth": ".pfm", "visible": ".png"}
_SEARCH_RANGE = 64


def claim(folder: Path) -> None:
    """Make the folder the demo's, unless that could overwrite what someone else put there."""
    if (folder / _NOTICE_NAME).is_file():
        return
    folder.mkdir(parents=True, exist_ok=True)
    ours = {name.casefold() for name in (STUDY_NAME, REPORT_NAME, _NOTICE_NAME, *DATASETS)}
    if taken := sorted(path.name for path in folder.iterdir() if path.name.casefold() in ours):
        raise UserError(
            f"{folder} already has {listing(taken)}, which the demo did not make. "
            "Choose another folder."
        )
    (folder / _NOTICE_NAME).write_text(_NOTICE, encoding="utf-8")


def has_frame(dataset: Path, frame: str) -> bool:
    return all(path.exists() for path in _paths(dataset, frame))


def write_frame(dataset: Path, frame: str, scene: Scene, pair: Pair) -> None:
    """Write the files of a frame that are not there yet."""
    description = "".join(f"{layer}: {layer}\n" for layer in _SUFFIXES) + (
        f"sequences: none\nmax_disparity: {_SEARCH_RANGE}\n"
        f"focal_length: {scene.camera.focal}\nbaseline: {scene.baseline}\n"
    )
    left, right, visible = map(encode_png, (pair.left, pair.right, pair.visible))
    contents = (left, right, encode_pfm(pair.disparity), visible, description.encode())
    for path, data in zip(_paths(dataset, frame), contents, strict=True):
        if not path.exists():
            with replacing(path) as draft:
                draft.write_bytes(data)


def _paths(dataset: Path, frame: str) -> list[Path]:
    layers = [dataset / layer / f"{frame}{suffix}" for layer, suffix in _SUFFIXES.items()]
    return [*layers, dataset / DESCRIPTION_NAME]
