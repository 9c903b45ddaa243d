"""What the window remembers for its user, outside any study."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings

from hazop_annotator.locations import user_folder

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(user_folder("config") / "window.ini"), QSettings.Format.IniFormat)


def recent_studies() -> list[Path]:
    paths = preferences().value("recent", [], list)
    assert isinstance(paths, list)
    return [Path(path) for path in paths]


def chosen_keys() -> dict[str, list[str]]:
    """By command id, the keys that the user has put in place of the usual ones."""
    settings = preferences()
    settings.beginGroup("keys")
    return {name: str(settings.value(name)).splitlines() for name in settings.childKeys()}


def choose_keys(command_id: str, keys: Sequence[str] | None) -> None:
    """None gives the command its usual keys again."""
    if keys is None:
        preferences().remove(f"keys/{command_id}")
    else:
        preferences().setValue(f"keys/{command_id}", "\n".join(keys))


def remember_study(path: Path) -> None:
    recent = recent_studies()
    if recent[:1] != [path]:  # since every change waits for the disk
        paths = dict.fromkeys([path, *recent])
        preferences().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])


def last_analyst(study: Path) -> str | None:
    """Who last worked in it on this computer. None if it is new here."""
    name = preferences().value(_analyst_key(study))
    return None if name is None else str(name)


def remember_analyst(study: Path, name: str) -> None:
    """The name is empty for a copy that waits for a colleague."""
    if name != last_analyst(study):
        preferences().setValue(_analyst_key(study), name)


def _analyst_key(study: Path) -> str:
    return f"analysts/{hashlib.sha256(bytes(study.resolve())).hexdigest()[:16]}"
