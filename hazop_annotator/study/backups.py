"""Noticing that a study is damaged or has been replaced, and getting its work back."""

import logging
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hazop_annotator.errors import UserError
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, settings
from hazop_annotator.store.db import backups, damage, private_copy

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study

_log = logging.getLogger(__name__)


def warn(problem: object) -> None:
    """On standard error, unless the program has set logging up otherwise."""
    _log.warning("Warning: %s", problem)


def last_made(path: Path) -> str:
    """When the study's newest backup was made. Empty if it has none."""
    return next((each.when for each in backups.backups(path)), "")


def can_recover(path: Path) -> bool:
    return bool(last_made(path)) and damage.is_damaged(path)


def recover(path: Path) -> str:
    """Put the newest whole backup in a damaged study's place, and say what was done."""
    summary = backups.recover(path)
    if backups.kept_for_merging(path):
        summary += " Later work that could be saved is merged into it when it is opened."
    return summary


def mishap(study: "Study") -> str:
    """What has happened to the file under the open study, if anything. It must be opened again."""
    return study.store.mishap


def keep_up(study: "Study") -> None:
    """Let a read-only study that is shown from a refreshed copy take in what others wrote."""
    if private_copy.is_behind(study.store):
        study.refresh()


def back_up_if_whole(study: "Study", progress: Progress | None = None) -> bool:
    """False if it is damaged. It reads the whole file."""
    is_whole = not damage.is_damaged(study.path)
    if progress:
        progress(1, 2)
    if is_whole:
        study.back_up()
    return is_whole


def merge_kept_work(study: "Study") -> None:
    """Take in the work that was saved when the file was last replaced or damaged while open."""
    kept = [] if study.store.read_only else backups.kept_for_merging(study.path)
    try:
        ours = [path for path in kept if _is_related(study, path)]
        for path in set(kept) - set(ours):
            moved = path.replace(path.parent.with_name(f"replaced-{path.name}"))
            warn(f"{study.path} has replaced another study, whose work is kept in {moved}.")
        if ours:
            study.merge(*ours)
            study.store.back_up()
    except (UserError, OSError) as error:
        warn(f"The work that is kept in {kept[0].parent} could not be merged. {error}")
    else:
        for path in ours:
            with suppress(OSError):  # merging it again adds nothing
                path.unlink()


def _is_related(study: "Study", path: Path) -> bool:
    with closing(Store(path, read_only=True)) as other:
        return not settings.origins(other).isdisjoint(settings.origins(study.store))
