"""Changing a study's settings."""

from dataclasses import replace
from typing import TYPE_CHECKING, TypedDict, Unpack

from hazop_annotator.evaluation.algorithms import require_matchers
from hazop_annotator.store import settings
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.settings import LONGEST_TEXTS as LONGEST_TEXTS
from hazop_annotator.store.team.analysts import system_user

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study


class SettingChanges(TypedDict, total=False):
    min_area: float
    min_truth: float
    count_single: bool
    allow_unblinding: bool
    protocol: str
    mask: str
    title: str
    scope: str


def change_settings(
    study: "Study", by: str | None = None, **changes: Unpack[SettingChanges]
) -> None:
    """Change fields of `settings`, as one action of that person or of the system's user."""
    store, before = study.store, study.settings
    if not changes.keys().isdisjoint(("protocol", "mask")):
        require_matchers(store, "protocols or masks")
    settings.check(replace(before, **changes))
    with revisions.action(store, by or system_user(), "Change the settings") as action:
        for name, value in changes.items():
            if value != getattr(before, name):
                action.put(Key(Kind.SETTING, name=name), value)
    if study.settings.min_truth != before.min_truth:
        study.measure()
