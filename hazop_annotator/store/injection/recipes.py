"""Series of injected frames. The log holds their recipes, and the frames follow from those."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.objects import Key, Kind

MOST_LEVELS, MOST_SEED, FULL = 20, 2**31 - 1, 100


class InjectionRecipe(NamedTuple):
    """One frame with one effect at rising strengths, in percent, of which the first is 0."""

    dataset: int
    frame_key: int
    frame: str
    hid: int
    effect: str
    seed: int
    strengths: tuple[int, ...]

    @property
    def key(self) -> Key:
        return Key(
            Kind.SERIES, self.dataset, self.frame_key, f"{self.effect} {self.seed}", self.hid
        )

    def frame_id(self, strength: int) -> str:
        """Not below the original's id, where its result would be taken for the original's."""
        seed = f"-seed{self.seed}" if self.seed else ""
        return f"{self.frame}-{self.hid}-{self.effect}{seed}-s{strength:03d}"


@derived
def all_recipes(store: Store) -> list[InjectionRecipe]:
    """In frame order, but for those whose frame has gone or has lost its ground truth."""
    query = (
        "SELECT current.dataset, frame, id, hid, value FROM current "
        "CROSS JOIN frames ON key = frame WHERE has_truth AND NOT gone "
        "ORDER BY current.dataset, position, id, hid, name"
    )
    return [_recipe(*row) for row in current.rows(store, [Kind.SERIES], query)]


@derived
def frame_keys(store: Store) -> dict[InjectionRecipe, list[int]]:
    """Each series' synthetic frames, by rising strength."""
    indexes = {
        each.source: frames.index(store, each.key) for each in references.synthetic_datasets(store)
    }
    found = {}
    for each in all_recipes(store):
        if index := indexes.get(each.dataset):
            rows = [index.row_of_id.get(each.frame_id(strength), -1) for strength in each.strengths]
            if -1 not in rows:
                found[each] = [index.keys[row] for row in rows]
    return found


@derived
def originals(store: Store, source: int) -> dict[int, int]:
    """By the key of each synthetic frame made from that dataset, the key of its original."""
    own = ((each, keys) for each, keys in frame_keys(store).items() if each.dataset == source)
    return {key: each.frame_key for each, keys in own for key in keys}


def put(
    store: Store, by: str, label: str, wanted: Sequence[InjectionRecipe]
) -> list[InjectionRecipe]:
    """Store the recipes as one action, and return those that are new or changed."""
    with revisions.action(store, by, label) as action:
        return [
            each
            for each in wanted
            if action.put(
                each.key, {"effect": each.effect, "seed": each.seed, "strengths": each.strengths}
            )
        ]


def is_recipe(value: Any) -> bool:
    """For what another study brings."""
    effect, seed, strengths = value["effect"], value["seed"], value["strengths"]
    return (
        isinstance(effect, str)
        and effect.replace("-", "").isalnum()
        and all(type(number) is int for number in (seed, *strengths))
        and 0 <= seed <= MOST_SEED
        and 1 < len(strengths) <= MOST_LEVELS + 1
        and strengths == sorted(set(strengths))
        and strengths[0] == 0 < strengths[-1] <= FULL
    )


def _recipe(dataset: int, key: int, frame: str, hid: int, value: str) -> InjectionRecipe:
    recipe = json.loads(value)
    strengths = tuple(recipe["strengths"])
    return InjectionRecipe(dataset, key, frame, hid, recipe["effect"], recipe["seed"], strengths)
