"""What can be injected, and what has been."""

from collections import defaultdict

import pandas as pd

from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.injection import effect_for
from hazop_annotator.store import Store, settings
from hazop_annotator.store.checklist.checklist_versions import successor
from hazop_annotator.store.datasets import references
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import FULL


def effects_table(store: Store) -> pd.DataFrame:
    checklist = settings.checklist(store)
    rows = [
        (hid, checklist[hid].title, each.name, each.full, each.unit, each.needs_colour)
        for each, hid in injectable(store).items()
    ]
    columns = ["hid", "title", "effect", "full_amount", "unit", "needs_colour"]
    return pd.DataFrame(rows, columns=columns)


def synthetic_table(store: Store) -> pd.DataFrame:
    """Each synthetic frame's recipe."""
    names, rows = synthetic_names(store), []
    for each in recipes.frame_keys(store):
        (dataset, source), effect = names[each.dataset], effect_for(each.hid, each.effect)
        hid = successor(store, each.hid)
        origin = source, each.frame, hid, each.effect, each.seed, effect.version
        rows += [
            (dataset, each.frame_id(at), *origin, at, effect.amount(at / FULL), effect.unit)
            for at in each.strengths
        ]
    columns = ["dataset", "frame", "source", "source_frame", "hid", "effect", "seed", "version"]
    return pd.DataFrame(rows, columns=[*columns, "strength", "amount", "unit"])


def injected_hids(store: Store) -> dict[str, set[int]]:
    """By synthetic dataset, the entries that it has series of."""
    names, found = synthetic_names(store), defaultdict(set)
    for each in recipes.frame_keys(store):
        found[names[each.dataset][0]].add(successor(store, each.hid))
    for added in references.datasets(store):
        for hid in added.injected:
            found[added.name].add(successor(store, hid))
    return dict(found)


def synthetic_names(store: Store) -> dict[int, tuple[str, str]]:
    """By a source's key, its synthetic dataset's name and its own."""
    real = {each.key: each.name for each in references.datasets(store)}
    return {
        each.real_key: (each.name, real[each.real_key])
        for each in references.synthetic_datasets(store)
    }
