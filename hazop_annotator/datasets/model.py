"""What a dataset and a frame are, whatever their layout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

TRUTH, IMAGE = "truth", "image"  # layers; a stereo frame has "left" and "right" for an image
# Among a frame's details: the kind of its layers, its place in its video, and its frame label.
KIND, INDEX, LABEL = "kind", "index", "label"
# Also, for images of more than 8 bits: {"stated" or "measured": [black, white]}. A dataset's
# options keep what was measured under the same name.
RANGE = "range"


class Frame(NamedTuple):
    """One sample: its layers' files, and the plain data that says how to decode them."""

    id: str
    sequence: str
    files: Mapping[str, str]  # layer -> path from the dataset's folder, with forward slashes
    details: Mapping[str, Any]  # JSON data; equal details are one shared object, stored once

    @property
    def has_truth(self) -> bool:
        return TRUTH in self.files

    @property
    def scored_files(self) -> Mapping[str, str]:
        """Those that its scores rest on. A frame label is among the details, and needs none."""
        return {} if LABEL in self.details else self.files


@dataclass(frozen=True)
class Dataset:
    """A dataset as found on disk."""

    name: str
    folder: Path
    task: str
    layout: str
    frames: Sequence[Frame]  # in natural order, a sequence's frames together
    options: Mapping[str, Any] = field(default_factory=dict)  # JSON data to scan it again
    warnings: Sequence[str] = ()  # what the scan left out, such as unpaired files


def choices(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a dataset's options that say which dataset it is."""
    return {key: value for key, value in options.items() if key != RANGE}
