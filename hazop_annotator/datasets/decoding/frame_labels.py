"""Which frames of a video are anomalous: UCSD's lists, ShanghaiTech's arrays, and a plain CSV."""

import io
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from hazop_annotator.datasets.decoding.files import MAX_TEXT_BYTES, damaged
from hazop_annotator.datasets.decoding.video import MOST_FRAMES, is_video
from hazop_annotator.disk.reading import read_bytes
from hazop_annotator.errors import UserError

VIDEO, FRAME, LABEL = "video", "frame_index", "label"
NAMES = {
    VIDEO: ("video name", "video id", "clip", "clip name", "sequence", "file", "filename"),
    FRAME: ("frame", "frame idx", "frame id", "frame number", "frame no"),
    LABEL: ("anomalous", "anomaly", "is anomalous", "is anomaly", "abnormal", "gt", "ground truth"),
}
_WORDS = {
    **dict.fromkeys(("false", "no", "n", "normal"), 0),
    **dict.fromkeys(("true", "yes", "y", "anomalous", "anomaly", "abnormal"), 1),
}
_WHOLE = re.compile(r"\+?\d+(?:[.,]0{1,2}|\.0{4,}|(?:\.\d+)?[eE]\+?\d{1,2})?")  # 1.000 may be 1000
_GT_FRAME = re.compile(r"^[^%\n]*gt_frame\s*=\s*\[([^\]]*)\]", re.MULTILINE)
_RANGE = re.compile(r"(\d{1,6})(?::(\d{1,6}))?")


class VideoNames:
    """Finds a video under the names that tables give it: a path, another case, or its number."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        spellings = [(each, name) for name in self._exact for each in _spellings(name)]
        owners = Counter(spelling for spelling, _ in spellings)
        self._known = {spelling: name for spelling, name in spellings if owners[spelling] == 1}

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        return next((self._known[each] for each in _spellings(name) if each in self._known), None)


def video_name(text: str) -> str:
    """Without its folders and a video file's suffix."""
    name = text.replace("\\", "/").rstrip("/").rpartition("/")[2]
    return name.rpartition(".")[0] or name if is_video(name) else name


def _spellings(name: str) -> list[str | int]:
    plain = video_name(name).casefold()
    numbered = re.fullmatch(r"(?:test)?(\d{1,9})", plain)  # Test001, 01, or a spreadsheet's 1
    return [plain, int(numbered[1])] if numbered else [plain]


def whole_number(text: str, column: str) -> int:
    number = _number(text)
    if not (number.is_integer() and number <= MOST_FRAMES):
        raise ValueError(f"The {column} “{text}” is no whole number from 0 to {MOST_FRAMES:,}.")
    return int(number)


def _number(text: str) -> float:
    return float(text.replace(",", ".")) if _WHOLE.fullmatch(text) else math.nan


def read_ranges(path: Path) -> list[list[range]]:
    """For each clip of a UCSD .m file, the indexes of its anomalous frames. It is never run."""
    clips = []
    for listed in _GT_FRAME.findall(read_bytes(path, MAX_TEXT_BYTES).decode("latin-1")):
        items = ":".join(map(str.strip, listed.split(":"))).replace(",", " ").split()
        ranges = [
            range(int(found[1]) - 1, int(found[2] or found[1]))
            for found in map(_RANGE.fullmatch, items)
            if found
        ]
        if len(ranges) < len(items) or not all(each and each.start >= 0 for each in ranges):
            raise damaged(path, f"[{listed[:80]}] is no list of frames such as [5:90, 140:200]")
        clips.append(ranges)
    if not clips:
        raise damaged(path, "it has no gt_frame line")
    return clips


def read_label_array(path: Path) -> list[int]:
    try:
        array = np.load(io.BytesIO(read_bytes(path, 8 * MOST_FRAMES)), allow_pickle=False)
    except (ValueError, OSError, EOFError, MemoryError) as error:
        raise damaged(path, "it is no whole .npy file of numbers") from error
    array = np.atleast_1d(np.squeeze(array))
    if array.dtype.kind not in "buif" or array.ndim != 1 or not np.isin(array, (0, 1)).all():
        raise UserError(f"{path} holds no frame labels. Save one 0 or 1 for each frame.")
    return array.astype(int).tolist()


def is_label_table(path: Path) -> bool:
    from hazop_annotator.tabular.reading import has_header

    return has_header(path, NAMES, NAMES)


def read_label_table(path: Path) -> dict[str, dict[int, int]]:
    """By video, and by frame number as the file gives it."""
    from hazop_annotator.tabular.reading import read_sheet, refuse_rows

    videos: dict[str, dict[int, int]] = {}
    spellings: dict[str, str] = {}
    problems = []
    for place, cells, problem in read_sheet(path, NAMES, NAMES).rows:
        try:
            if problem or VIDEO not in cells:
                raise ValueError(problem or "It names no video.")
            at, word = whole_number(cells.get(FRAME, ""), FRAME), cells.get(LABEL, "")
            if (label := _WORDS.get(word.casefold(), _number(word))) not in (0, 1):
                raise ValueError(f"The label “{word}” is neither 0 (normal) nor 1 (anomalous).")
            video = spellings.setdefault(cells[VIDEO].casefold(), cells[VIDEO])
            if videos.setdefault(video, {}).setdefault(at, int(label)) != label:
                raise ValueError("An earlier row gives this frame the other label.")
        except ValueError as error:
            problems.append((place, str(error)))
    if problems:
        refuse_rows(path, problems)
    if not videos:
        raise UserError(f"{path} has a header but no labels. Check that it is the right file.")
    return videos
