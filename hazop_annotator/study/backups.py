"""Noticing that a study is damaged, and going back to a backup."""

from pathlib import Path

from hazop_annotator.store.db import backups
from hazop_annotator.store.db.backups import recover
from hazop_annotator.study.facade import Study

__all__ = ["recover"]


def last_made(path: Path) -> str:
    """When the study's newest backup was made. Empty if it has none."""
    return next((each.when for each in backups.backups(path)), "")


def can_recover(path: Path) -> bool:
    return bool(last_made(path)) and backups.is_damaged(path)


def back_up_if_whole(study: Study) -> bool:
    """False if it is damaged or has gone. It reads the whole file."""
    is_whole = not backups.is_damaged(study.path)
    if is_whole:
        study.back_up()
    return is_whole
