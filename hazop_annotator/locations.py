"""Where the shipped files and the user's own folders are."""

import os
from pathlib import Path
from typing import Literal

import platformdirs

_PACKAGE = Path(__file__).parent
_APP = "hazop-annotator"


def shipped(folder: Literal["checklists", "resources"], name: str) -> Path:
    """A file that comes with the product: inside the package in a wheel, beside it in a clone."""
    inside = _PACKAGE / folder
    return (inside if inside.is_dir() else _PACKAGE.parent / folder) / name


def user_folder(kind: Literal["cache", "config", "data"]) -> Path:
    """The user's folder of that kind, which may not exist yet. HAZOP_HOME moves all three."""
    if home := os.environ.get("HAZOP_HOME"):
        return Path(home) / kind
    return getattr(platformdirs, f"user_{kind}_path")(_APP, appauthor=False)
