"""The originals of injected frames that were written to a folder, and added again."""

import re
from collections.abc import Iterable

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.injection import recipes

_RECIPE = re.compile(r"-\d+-")  # what follows the original's id begins with the HID


def originals(store: Store, ids: Iterable[str]) -> dict[str, set[str]]:
    """Their ids, by dataset. Once a recipe has gone, every dataset with that id is suspected."""
    real = {each.key: each.name for each in references.real_datasets(store)}
    made: dict[str, list[tuple[int, str]]] = {}
    for recipe in recipes.all_recipes(store):
        for strength in recipe.strengths:
            made.setdefault(recipe.frame_id(strength), []).append((recipe.dataset, recipe.frame))
    indexes = {key: frames.index(store, key).row_of_id for key in real}
    found: dict[str, set[str]] = {}
    for each in ids:
        starts = [each[:at] for at in range(len(each)) if _RECIPE.match(each, at)]
        suspects = [(key, start) for key in real for start in starts if start in indexes[key]]
        for key, frame in made.get(each, suspects):
            found.setdefault(real[key], set()).add(frame)
    return found
