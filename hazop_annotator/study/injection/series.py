"""Making series of injected frames, taking them out again, and writing them as a dataset."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack

from hazop_annotator.disk.names import AnyPath
from hazop_annotator.errors import UserError, counted, listing
from hazop_annotator.evaluation.injection.synthetic_datasets import follow_recipes, injectable
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.injection import Effect, choose_effect
from hazop_annotator.progress import Progress
from hazop_annotator.store import Store, settings
from hazop_annotator.store.checklist.checklist_versions import listed_entry, successor
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.frames import index
from hazop_annotator.store.datasets.references import StoredDataset
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import FULL, MOST_LEVELS, MOST_SEED, InjectionRecipe
from hazop_annotator.store.log import revisions
from hazop_annotator.store.team.analysts import system_user
from hazop_annotator.study.exchange.exports import write_frames
from hazop_annotator.study.injection.sample import FrameSampler
from hazop_annotator.study.injection.search_ranges import write_search_ranges
from hazop_annotator.tabular import Table, write_table
from hazop_annotator.tasks import HasInjection

if TYPE_CHECKING:
    from hazop_annotator.study.facade import Study

USUAL_LEVELS, USUAL_FRAMES, FRAMES_FOR_MISSING = 5, 5, 3
LIST_NAME = "recipes.csv"


class SeriesOptions(TypedDict, total=False):
    frames: str | Sequence[str] | int  # ids, or the size of a sample in that dataset or in each
    levels: int
    strongest: int  # in percent
    seed: int
    progress: Progress | None


class Injection(NamedTuple):
    """What was asked for, the part of it that is new, and what a user should know."""

    series: Sequence[InjectionRecipe]
    new: Sequence[InjectionRecipe]
    datasets: Sequence[str]  # the synthetic datasets' names
    notes: Sequence[str] = ()
    hids: Sequence[int] = ()  # the entries of the new series

    @property
    def summary(self) -> str:
        where = listing(f"“{name}”" for name in self.datasets)
        if not self.new:
            return f"Nothing to add: these series are in {where} already."
        hids = self.hids
        what = f"HID {hids[0]}" if len(hids) == 1 else counted(len(hids), "entry", "entries")
        made = counted(sum(len(each.strengths) for each in self.new), "synthetic frame")
        return f"Injected {what}: {counted(len(self.new), 'series', 'series')}, {made} in {where}."


def of_entry(study: "Study", dataset: str, hid: int) -> list[InjectionRecipe]:
    """The entry's series in that synthetic dataset."""
    source = study.dataset(dataset).source
    made = (each for each in recipes.all_recipes(study.store) if each.dataset == source)
    return [each for each in made if entry_of(study, each) == hid]


def entry_of(study: "Study", recipe: InjectionRecipe) -> int:
    """Its own, or the one that its own has been merged into."""
    return successor(study.store, recipe.hid)


def effect_of(store: Store, hid: int, name: str | None = None) -> Effect:
    _require_task(store)
    checklist, hids = settings.checklist(store), list(injectable(store).values())
    if (entry := listed_entry(store, hid)).hid not in hids:
        choices = "; ".join(f"{each} {checklist[each].title}" for each in dict.fromkeys(hids))
        rest = f"These can: {choices}." if hids else "Nor can any other entry of this checklist."
        raise UserError(f"HID {entry.hid} ({entry.title}) cannot be injected. {rest}")
    fitting = [effect for effect, under in injectable(store).items() if under == entry.hid]
    return choose_effect(fitting, entry.hid, name)


def strengths_of(levels: int, strongest: int = FULL) -> tuple[int, ...]:
    """Zero, and that many even steps up to the strongest."""
    if levels not in range(1, MOST_LEVELS + 1):
        raise UserError(f"A series has 1 to {MOST_LEVELS} levels, not {levels}.")
    if strongest not in range(levels, FULL + 1):
        raise UserError(
            f"The strongest of {levels} levels is {levels} to {FULL} %, not {strongest}."
        )
    return tuple(round(int(strongest) * level / int(levels)) for level in range(levels + 1))


def inject(
    study: "Study",
    hid: int,
    dataset: str | None = None,
    *,
    effect: str | None = None,
    by: str | None = None,
    **options: Unpack[SeriesOptions],
) -> Injection:
    """Make series in which that hazard grows, as one action."""
    return _inject(study.store, by, [effect_of(study.store, hid, effect)], dataset, **options)


def _inject(
    store: Store,
    by: str | None,
    effects: Sequence[Effect],
    dataset: str | None = None,
    *,
    frames: str | Sequence[str] | int = USUAL_FRAMES,
    levels: int = USUAL_LEVELS,
    strongest: int = FULL,
    seed: int = 0,
    once: bool = False,
    progress: Progress | None = None,
) -> Injection:
    """With `once`, each effect goes only to the largest of those datasets that can take it."""
    strengths = strengths_of(levels, strongest)
    if seed not in range(MOST_SEED + 1):
        raise UserError(f"A seed is a whole number from 0 to {MOST_SEED:,}, not {seed}.")
    if not frames or (isinstance(frames, int) and frames < 0):
        raise UserError("There are no frames to inject into. Ask for at least one.")
    is_everywhere = dataset is None and isinstance(frames, int)
    sources = _with_truth(store) if is_everywhere else [references.real(store, dataset)]
    if sources[0].is_synthetic:
        raise UserError(f"“{sources[0].name}” is synthetic already. Choose a real dataset.")
    if once:
        sources.sort(key=lambda each: -sum(index(store, each.key).has_truth))
    samplers = [FrameSampler(store, source, int(seed), strengths) for source in sources]
    wanted: list[InjectionRecipe] = []
    notes: list[str] = []
    for done, effect in enumerate(effects):
        if progress:
            progress(done, len(effects))
        refusals = []
        for sampler in samplers:
            try:
                wanted += sampler.series(effect, frames, notes)
            except UserError as error:
                refusals.append(str(error))
            else:
                if once:
                    refusals.clear()
                    break
        notes += refusals
    if not wanted:
        raise UserError(notes[0])
    what = successor(store, effects[0].hid) if len(effects) == 1 else "the missing hazards"
    with store.writing():
        new = recipes.put(store, by or system_user(), f"Inject {what}", wanted)
        follow_recipes(store)
    hids = sorted({successor(store, each.hid) for each in new})
    return Injection(wanted, new, _synthetic_of(store, wanted), list(dict.fromkeys(notes)), hids)


def inject_missing(
    study: "Study",
    dataset: str | None = None,
    *,
    by: str | None = None,
    **options: Unpack[SeriesOptions],
) -> Injection:
    """Make series of the entries that no dataset covers and that have no series yet."""
    from hazop_annotator.analysis.coverage.statuses import covered_hids

    store = study.store
    _require_task(store)
    hids = set(injectable(store).values()) - covered_hids(store)
    if not hids:
        raise UserError(f"{store.path} misses no entry that can be injected.")

    source = None if dataset is None else references.real(store, dataset).key
    held = [each for each in recipes.all_recipes(store) if source in (None, each.dataset)]
    # Series that are there stay as they are, with whatever levels someone chose for them.
    hids -= {successor(store, each.hid) for each in held}
    effects = [effect_of(store, hid) for hid in sorted(hids)]
    if not effects:
        return Injection(held, [], _synthetic_of(store, held))
    options.setdefault("frames", FRAMES_FOR_MISSING)
    return _inject(store, by, effects, dataset, once=True, **options)


def remove_injected(
    study: "Study",
    hid: int | None = None,
    dataset: str | None = None,
    *,
    effect: str | None = None,
    by: str | None = None,
) -> int:
    """Take out the series of that entry or of all, as one action. Gives their count."""
    store, by = study.store, by or system_user()
    source = None if dataset is None else references.real(store, dataset).key
    unwanted = [
        each
        for each in recipes.all_recipes(store)
        if hid in (None, each.hid, successor(store, each.hid)) and source in (None, each.dataset)
        if effect in (None, each.effect)
    ]
    label = f"Remove {counted(len(unwanted), 'series', 'series')}"
    with revisions.action(store, by, label) as action:
        for each in unwanted:
            action.delete(each.key)
        follow_recipes(store)
    return len(unwanted)


def export_injected(
    study: "Study",
    folder: AnyPath,
    dataset: str | None = None,
    hid: int | None = None,
    progress: Progress | None = None,
) -> int:
    """Write one dataset's synthetic frames to a new or empty folder. Gives their count."""
    from hazop_annotator.analysis.injection.synthetic import synthetic_table

    store, folder = study.store, Path(folder)
    _require_task(store)
    table = synthetic_table(store)
    if dataset is not None:
        table = table[table["source"] == references.real(store, dataset).name]
    table = table if hid is None else table[table["hid"] == hid]
    if table.empty:
        raise UserError(f"{store.path} has no such synthetic frames. `inject` some first.")
    if len(names := table["source"].unique()) > 1:
        raise UserError(f"Several datasets have synthetic frames. Name one of: {listing(names)}.")
    wanted = list(zip(table["frame"], table["dataset"], table["frame"], strict=True))
    ids = write_frames(study, folder, wanted, progress, set(table["hid"]))
    write_search_ranges(study, wanted[0][1], folder, dict(zip(ids, table["frame"], strict=True)))
    listed = table.assign(frame=ids).drop(columns="dataset")
    write_table(Table.from_frame("synthetic", listed), folder / LIST_NAME, store.path)
    return len(listed)


def _require_task(store: Store) -> None:
    if not isinstance(task := study_task(store), HasInjection):
        raise UserError(
            f"{store.path} is a study of {task.wording.title}, which has no injected hazards. "
            "`add` a dataset that shows them."
        )


def _synthetic_of(store: Store, made: Sequence[InjectionRecipe]) -> list[str]:
    sources = {each.dataset for each in made}
    return [each.name for each in references.synthetic_datasets(store) if each.source in sources]


def _with_truth(store: Store) -> list[StoredDataset]:
    known = references.real_datasets(store)
    if found := [each for each in known if any(index(store, each.key).has_truth)]:
        return found
    raise UserError(f"{store.path} has no real frame with ground truth. `add` a dataset that has.")
