"""Keeping each dataset's synthetic frames in step with its recipes, its files and the effects."""

from collections import defaultdict

from hazop_annotator.checklist.builtin import builtin_checklist
from hazop_annotator.datasets import Frame
from hazop_annotator.evaluation.injection.layers import RECIPE
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.injection import EFFECTS, Effect, effects_for
from hazop_annotator.store import Store, derived, freshness, settings
from hazop_annotator.store.checklist.checklist_versions import every_entry, successor
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import InjectionRecipe
from hazop_annotator.tasks import HasInjection


@derived
def injectable(store: Store) -> dict[Effect, int]:
    """The effects whose HID means in this study what it means in ours, each with its entry.

    That is its own, or the one that its own was merged into, whose own effects come first.
    """
    if not isinstance(task := study_task(store), HasInjection):
        return {}
    ours, theirs = builtin_checklist(task.name), every_entry(store)
    listed = settings.checklist(store)
    return {
        effect: hid
        for effect in sorted(EFFECTS, key=lambda effect: effect.hid not in listed)
        if (hid := successor(store, effect.hid)) in listed
        and effect.hid in theirs
        and ours[effect.hid].is_same_hazard(theirs[effect.hid])
    }


def follow_recipes(store: Store) -> None:
    """It reads no files. A frame that is no longer wanted keeps its scores, for a redo."""
    if store.read_only or not (recipes.all_recipes(store) or references.synthetic_datasets(store)):
        return
    with store.writing():
        wanted: dict[int, list[Frame]] = defaultdict(list)
        for each in recipes.all_recipes(store):
            wanted[each.dataset] += _frames_of(store, each)
        held = {each.source for each in references.synthetic_datasets(store)}
        for source in references.datasets(store):
            if wanted[source.key] or source.key in held:
                key = references.ensure_synthetic(store, source.key)
                if list(frames.frames(store, key).values()) != wanted[source.key]:
                    freshness.redefine_frames(store, key, wanted[source.key])


def _frames_of(store: Store, made: InjectionRecipe) -> list[Frame]:
    """None if the effect is unknown here, as in a study from a later release."""
    original = frames.frame(store, made.frame_key)
    recipe = {"hid": made.hid, "effect": made.effect, "seed": made.seed}
    return [
        original._replace(
            id=made.frame_id(strength),
            details={
                **original.details,
                RECIPE: {**recipe, "strength": strength, "version": effect.version},
            },
        )
        for effect in effects_for(made.hid)
        if effect.name == made.effect
        for strength in made.strengths
    ]
