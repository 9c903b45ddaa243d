"""Users' text as file names that every system can store."""

import re
from os import PathLike

AnyPath = str | PathLike[str]
_SIGNS = r'\x00-\x1f<>:"/\\|?*'
_DEVICE = r"(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)"
_UNFIT = re.compile(rf"[{_SIGNS}]|[. ]$")
_TO_ESCAPE = re.compile(rf"[{_SIGNS}%]|[. ]$|^\.|^(?={_DEVICE}).")
_LONGEST_STEM = 60


def escaped(text: str) -> str:
    """With percent codes, so that different texts stay different names."""
    return _TO_ESCAPE.sub(lambda sign: f"%{ord(sign[0]):02X}", text) or "%"


def underscored(text: str) -> str:
    """For a name that people go on using. Two texts may give the same one."""
    name = _UNFIT.sub("_", text)
    return f"_{name}" if not name or re.match(_DEVICE, name) else name


def stem_for(title: str) -> str:
    """The short, plain start of a name, to which the caller adds an ending."""
    return re.sub(r"[^\w -]", "_", title)[:_LONGEST_STEM]
