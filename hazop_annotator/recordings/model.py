"""What a recording is, whatever holds it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hazop_annotator.datasets.decoding.video import VIDEO_SUFFIXES
from hazop_annotator.datasets.folders import IMAGE_SUFFIXES
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.calibrations.model import Rig

if TYPE_CHECKING:
    from hazop_annotator.recordings.lidar import Lidar

BAG_SUFFIXES = ("bag", "mcap", "db3")
RECORDING_SUFFIXES = (*VIDEO_SUFFIXES, *BAG_SUFFIXES, *IMAGE_SUFFIXES)
CALIBRATION_SUFFIXES = ("yaml", "yml", "xml", "json", "conf", "txt")
SIDE_BY_SIDE, OVER_UNDER = PACKINGS = ("side-by-side", "over-under")
SECOND = 10**9  # times are whole nanoseconds

Warn = Callable[[str], object]


@dataclass(frozen=True)
class Options:
    """What the user says about the data to add. None of it is needed as a rule."""

    task: str | None = None
    calibrations: tuple[Path, ...] = ()
    rectify: bool = True
    every: int = 1
    start: float = 0.0  # seconds from the first frame
    end: float | None = None
    packing: str | None = None  # how one picture holds both views
    topics: tuple[str, str] | None = None  # a bag's left and right
    swap: bool = False  # what is called left is the right view

    def __post_init__(self) -> None:
        if self.every < 1:
            raise UserError(f"--every is {self.every}. Give 1 or more.")
        if not 0 <= self.start < (np.inf if self.end is None else self.end):
            raise UserError("The span of time is empty. Give a start of 0 or more, before the end.")
        if self.packing not in (None, *PACKINGS):
            raise UserError(f"--packing is {self.packing!r}. Use {' or '.join(PACKINGS)}.")

    @property
    def has_span(self) -> bool:
        return self.start > 0 or self.end is not None

    @property
    def needs_unpacking(self) -> bool:
        """Whether it asks for something that a dataset cannot give where it lies."""
        return bool(self.calibrations or self.swap or self.every > 1 or self.has_span)


NO_OPTIONS = Options()


class NotStereo(UserError):
    """No two views were found. `choices` are what the user may say instead, by title."""

    def __init__(self, message: str, choices: Mapping[str, Options]) -> None:
        super().__init__(message)
        self.choices = choices


@dataclass
class Shot(ABC):
    """One picture of a camera."""

    name: str
    time: int

    @property
    def file(self) -> Path | None:
        """The image file that it is, if it is one."""
        return None

    def hold(self) -> None:  # noqa: B027 - most shots need nothing
        """Call this before asking for the next shot, if `image` will be called."""

    @abstractmethod
    def image(self) -> np.ndarray:
        """Grey or RGB, uint8 or uint16. Any thread may call it."""


class Camera(ABC):
    """A stream of shots in the order of their times."""

    title: str  # for messages
    file: Path  # whose content tells this stream from another
    stream = ""  # which one, if the file has several
    count: int  # as stated; 0 if unknown
    period: int  # the usual time between two shots
    has_clock = True  # otherwise times only count the shots

    @abstractmethod
    def shots(self, warn: Warn) -> Generator[Shot, None, None]:
        """If the stream breaks off, it warns and ends."""


@dataclass(frozen=True)
class Source:
    """One video, bag or drive, which becomes a sequence; or a folder of still pictures."""

    name: str  # the sequence's; empty for stills
    kind: str  # for users, such as "ROS bag"
    path: Path
    cameras: Sequence[Camera]  # left and right, or one with a packing
    packing: str | None = None
    rigs: Sequence[Rig] = ()  # the calibration that it carries
    lidar: "Lidar | None" = None
    warnings: Sequence[str] = ()
    stated: Mapping[str, object] = field(default_factory=dict)  # lines of its dataset.yaml to keep

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent


@dataclass(frozen=True)
class Recording:
    """The sources that become one dataset."""

    name: str
    path: Path  # what the user picked
    sources: Sequence[Source]
    options: Options = NO_OPTIONS
    warnings: Sequence[str] = ()
    task = "stereo"
