"""What there is to choose before an evaluation: algorithms, and the rules of scoring."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from hazop_annotator import matchers
from hazop_annotator.errors import UserError
from hazop_annotator.evaluation import algorithms, chosen_models
from hazop_annotator.evaluation.algorithms import Algorithm, Choice, Variant, parse_value
from hazop_annotator.evaluation.search_ranges import search_range
from hazop_annotator.progress import Progress
from hazop_annotator.store.evaluation import algorithms as stored_algorithms
from hazop_annotator.store.evaluation import scores, search_ranges
from hazop_annotator.store.evaluation.algorithms import FUNCTION, MATCHER, ONNX, StoredAlgorithm
from hazop_annotator.store.evaluation.search_ranges import SearchRange
from hazop_annotator.store.log import revisions, undo
from hazop_annotator.store.settings import MASKS, PROTOCOLS
from hazop_annotator.store.team.analysts import system_user
from hazop_annotator.study.facade import Study
from hazop_annotator.tasks import HasMatchers

__all__ = ["MASKS", "PROTOCOLS", "parse_value"]


class Offer(NamedTuple):
    datasets: dict[str, int]  # how many frames have ground truth
    ranges: dict[str, SearchRange]
    algorithms: dict[str, Algorithm]
    defaults: list[str]
    stored: Sequence[str] = ()  # those that the study has, just as they are offered


def offer(study: Study, variants: Iterable[Variant]) -> Offer:
    store, runs = study.store, isinstance(study.task, HasMatchers)
    offered: dict[str, Algorithm] = {}
    choices: list[Choice] = [
        *(matchers.available() if runs else ()),
        *study.algorithm_names,
        *variants,
    ]
    for choice in choices:
        with suppress(UserError):  # a variant whose name has been taken since
            algorithm = algorithms.resolve(store, choice)
            offered[algorithm.name] = algorithm
    counts = {each.name: len(scores.random_order(store, each.key)) for each in study.all_datasets}
    known = search_ranges.search_ranges(store)
    ranges = {
        each.name: search_range(store, each)
        for each in study.all_datasets
        if each.key in known or (runs and each.folder and counts[each.name])
    }
    held = stored_algorithms.algorithms(store)
    stored = [name for name, each in offered.items() if held.get(name) == each.stored]
    return Offer(counts, ranges, offered, last_names(study), stored)


def last_names(study: Study) -> list[str]:
    """What the window evaluates until its user chooses otherwise."""
    return algorithms.last_names(study.store)


def choose_model(path: Path, progress: Progress) -> Algorithm:
    """An ONNX file in the convention that is found for it."""
    matcher = chosen_models.choose(path, {}, progress).matcher({})
    return Algorithm(
        StoredAlgorithm(path.stem, ONNX, "", matcher.version, matcher.defaults), matcher
    )


def notes(study: Study, chosen: Sequence[Choice] | None) -> list[str]:
    """How each network among them is run and, without a choice, which are left out."""
    found = algorithms.resolve_all(study.store, chosen)
    lines = [f"{each.name}: {_convention(each)}" for each in found if each.model]
    known = () if chosen else stored_algorithms.algorithms(study.store).values()
    problems = [algorithms.of_study(each).problem for each in known]
    return lines + [f"Left out: {problem}" for problem in problems if problem]


def names(study: Study, chosen: Sequence[Choice] | None) -> list[str]:
    """Under which they would be scored. One that will not do is refused."""
    return [each.name for each in algorithms.resolve_all(study.store, chosen)]


def require_new(study: Study, variant: Variant) -> None:
    """Refuse a variant whose parameters or name will not do. A model may take a lost one's name."""
    new = algorithms.resolve(study.store, variant).stored
    holder = stored_algorithms.algorithms(study.store).get(new.name)
    if holder and not (new.kind == ONNX and algorithms.of_study(holder).problem):
        raise UserError("The study has an algorithm of that name. Choose another.")


def describe(algorithm: Algorithm) -> tuple[str, str]:
    """In a few words, and in full."""
    stored, matcher = algorithm.stored, algorithm.matcher
    if matcher is None:
        kinds = {
            MATCHER: "not installed",
            ONNX: "choose its ONNX file",
            FUNCTION: "Python function",
        }
        return kinds.get(stored.kind, "added results"), algorithm.problem
    if algorithm.model:
        path = algorithm.model.files.path
        remark = "network" if path.stem == stored.name else path.name
        return remark, f"{path}\n\n{_convention(algorithm)}"
    listed = ", ".join(f"{name} {value}" for name, value in stored.parameters.items())
    remark = matcher.title if stored.name == stored.matcher else f"variant of {stored.matcher}"
    return remark, f"{matcher.description}\n\n{listed}".strip()


def _convention(algorithm: Algorithm) -> str:
    return algorithm.model.describe(algorithm.stored.parameters) if algorithm.model else ""


@contextmanager
def under_rules(
    study: Study,
    protocol: str | None,
    mask: str | None,
    max_disparity: int | None = None,
    names: Sequence[str] = (),
) -> Iterator[None]:
    """Change the settings, and take that back if the block fails: it would hide every score."""
    given = {"protocol": protocol, "mask": mask}
    changes: dict[str, Any] = {
        name: value.lower() for name, value in given.items() if value is not None
    }
    if not changes and max_disparity is None:
        yield
        return
    user = system_user()
    with revisions.action(study.store, user, "Change the settings") as action:
        study.change_settings(user, **changes)
        if max_disparity is not None:
            for name in names or [each.name for each in study.datasets]:
                study.set_search_range(name, max_disparity or None)
    step = undo.next_step(study.store, user, redo=False) if action.kinds else None
    try:
        yield
    except UserError as error:
        if step is None or step != undo.next_step(study.store, user, redo=False):
            raise
        undo.undo_or_redo(study.store, user, redo=False)
        raise UserError(f"{error} The study keeps its earlier settings.") from None
