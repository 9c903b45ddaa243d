"""A left and a right video, or one video with both views."""

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from hazop_annotator.datasets.decoding.files import damaged, require_size
from hazop_annotator.disk.reading import opened
from hazop_annotator.errors import UserError
from hazop_annotator.recordings.model import SECOND, Camera, Options, Shot, Source, Warn
from hazop_annotator.recordings.sources.packing import find_packing
from hazop_annotator.recordings.sources.sides import partners, without_side

_MOST_BYTES = 2**44
_USUAL_RATE = 30.0
_GREY_FORMATS = (b"Y800", b"Y1\0\x10")  # 8 and 16 bits, which need no conversion
_COUNT_SLACK = 0.005  # some containers only estimate their number of frames


@dataclass
class _VideoShot(Shot):
    capture: cv2.VideoCapture
    path: Path
    pixels: np.ndarray | None = field(default=None, init=False)

    def hold(self) -> None:
        self.pixels = self.capture.retrieve()[1]

    def image(self) -> np.ndarray:
        if self.pixels is None:
            raise damaged(self.path, f"its frame {self.name} is damaged")
        is_grey = self.pixels.ndim == 2
        return self.pixels if is_grey else cv2.cvtColor(self.pixels, cv2.COLOR_BGR2RGB)


class Video(Camera):
    def __init__(self, path: Path) -> None:
        self.file, self.title = path, str(path)
        capture = _capture(path)
        self.count = max(0, int(capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        rate = capture.get(cv2.CAP_PROP_FPS)
        self.period = round(SECOND / (rate if 0 < rate < SECOND else _USUAL_RATE))
        self.is_even = False  # its frames count as one period apart, whatever their own times
        capture.release()

    def shots(self, warn: Warn) -> Generator[Shot, None, None]:
        capture, number, time = _capture(self.file), 0, -self.period
        # A decoder makes up what a cut took from the last frame. So a second reader, which does
        # not decode, goes one frame ahead to see the cut coming.
        scout = cv2.VideoCapture(str(self.file), cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
        is_scouting = scout.grab()
        try:
            while capture.grab():
                if is_scouting and not scout.grab() and self._is_short(number + 1):
                    break
                stated = round(capture.get(cv2.CAP_PROP_POS_MSEC) * 1e6)
                time = time + self.period if self.is_even or stated <= time else stated
                yield _VideoShot(f"{number:06d}", time, capture, self.file)
                number += 1
        finally:
            capture.release()
            scout.release()
        if self._is_short(number):
            warn(
                f"{self.file} is cut off or damaged: only the first {number:,} of its "
                f"{self.count:,} frames are taken. Add a whole copy under another name."
            )

    def _is_short(self, frames: int) -> bool:
        return self.count - frames > _COUNT_SLACK * self.count


def _capture(path: Path) -> cv2.VideoCapture:
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # or FFmpeg writes to the terminal
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    with opened(path, _MOST_BYTES):
        capture = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG)
    if not capture.isOpened():
        raise damaged(path, "it is cut off, damaged or no video in a known format")
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    require_size(path, int(width), int(height))
    pixel_format = int(capture.get(cv2.CAP_PROP_CODEC_PIXEL_FORMAT)) % 2**32
    if pixel_format.to_bytes(4, "little") in _GREY_FORMATS:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    return capture


def paired_videos(root: Path, paths: Sequence[Path]) -> list[tuple[Path, Path]]:
    """By their paths below the root, so that left/a.mp4 goes with right/a.mp4."""
    named = {path.relative_to(root).with_suffix("").as_posix(): path for path in paths}
    return [(named[left], named[right]) for left, right in partners(named)]


def two_videos(left: Path, right: Path) -> Source:
    first, second = Video(left), Video(right)
    if first.count == second.count:  # one recorder, whose stated rates may differ a little
        first.is_even = second.is_even = True
        second.period = first.period
    folder = Path(os.path.commonpath([left, right]))
    name = without_side(left.stem) or folder.name
    return Source(name, "Left and right videos", folder, (first, second))


def packed_video(path: Path, options: Options) -> Source:
    video = Video(path)
    if packing := options.packing or find_packing(video):
        return Source(path.stem, "Video", path, (video,), packing)
    raise OneView(f"{path} shows one view, and no video beside it is named as its partner.")


class OneView(UserError):
    """A video that is whole, but not stereo."""
