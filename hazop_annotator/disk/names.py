"""Users' text as file names that every system can store."""

import re
import unicodedata
from itertools import chain, count
from os import PathLike
from pathlib import PurePosixPath

AnyPath = str | PathLike[str]
_SIGNS = r'\x00-\x1f<>:"/\\|?*'
_DEVICE = r"(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)"
_UNFIT = re.compile(rf"[{_SIGNS}]|[. ]$")
_TO_ESCAPE = re.compile(rf"[{_SIGNS}%]|[. ]$|^\.|^(?={_DEVICE}).")
_LONGEST_STEM = 60


def escaped(text: str) -> str:
    """With percent codes, so that different texts stay different names."""
    return _TO_ESCAPE.sub(lambda sign: f"%{ord(sign[0]):02X}", text) or "%"


class DistinctPaths:
    """Relative paths for users' texts, which stay apart even on a disk that ignores case."""

    def __init__(self, *reserved: str) -> None:
        self._names: dict[tuple[str, str, str], str] = {}
        self._taken = set(map(_on_any_disk, reserved))

    def of(self, *texts: str, ending: str) -> PurePosixPath:
        """The last text names the file, and the others its folders."""
        path = ""
        for text in texts[:-1]:
            path = self._within(path, text, "") + "/"
        return PurePosixPath(self._within(path, texts[-1], ending))

    def _within(self, folder: str, text: str, ending: str) -> str:
        if (key := (folder, text, ending)) not in self._names:
            marks = chain([""], (f"~{number}" for number in count(2)))
            paths = (f"{folder}{escaped(text)}{mark}{ending}" for mark in marks)
            self._names[key] = next(each for each in paths if _on_any_disk(each) not in self._taken)
            self._taken.add(_on_any_disk(self._names[key]))
        return self._names[key]


def _on_any_disk(path: str) -> str:
    return unicodedata.normalize("NFD", path.upper().casefold())


def underscored(text: str) -> str:
    """For a name that people go on using. Two texts may give the same one."""
    name = _UNFIT.sub("_", text)
    return f"_{name}" if not name or re.match(_DEVICE, name) else name


def stem_for(title: str) -> str:
    """The short, plain start of a name, to which the caller adds an ending."""
    return re.sub(r"[^\w -]", "_", title)[:_LONGEST_STEM]
