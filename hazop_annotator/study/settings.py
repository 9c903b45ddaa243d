"""Changing a study's settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hazop_annotator.evaluation.algorithms import require_matchers
from hazop_annotator.evaluation.measuring import measure
from hazop_annotator.store import Store, settings
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Key, Kind


def change_settings(store: Store, by: str, changes: Mapping[str, Any]) -> None:
    before = settings.settings(store)
    if not changes.keys().isdisjoint(("protocol", "mask")):
        require_matchers(store, "protocols or masks")
    settings.check(replace(before, **changes))
    with revisions.action(store, by, "Change the settings") as action:
        for name, value in changes.items():
            if value != getattr(before, name):
                action.put(Key(Kind.SETTING, name=name), value)
    if settings.settings(store).min_truth != before.min_truth:
        measure(store)
