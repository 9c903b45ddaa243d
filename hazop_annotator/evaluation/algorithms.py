"""From what a user names (a matcher, a model, a function, added results) to what can be run."""

import json
import os
import pickle
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import cloudpickle

from hazop_annotator import matchers
from hazop_annotator.errors import UserError, listing
from hazop_annotator.evaluation import chosen_models
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.matchers import Matcher
from hazop_annotator.matchers.onnx.files import names_a_model
from hazop_annotator.matchers.onnx.matcher import Model
from hazop_annotator.matchers.registry import BUILT_IN
from hazop_annotator.store import Store
from hazop_annotator.store.evaluation import algorithms as stored_algorithms
from hazop_annotator.store.evaluation.algorithms import (
    FUNCTION,
    MATCHER,
    ONNX,
    UNSTATED,
    StoredAlgorithm,
)
from hazop_annotator.tasks import HasMatchers

_LONGEST_NAME = 80
_KINDS = {MATCHER: "a matcher", ONNX: "an ONNX network", FUNCTION: "a Python function"}


@dataclass(frozen=True)
class Variant:
    """A matcher or an ONNX file, with changed parameters, scored under a name of its own."""

    name: str
    matcher: str | Path
    parameters: Mapping[str, Any] = field(default_factory=dict)


Choice: TypeAlias = str | Path | Variant | Matcher | Callable[..., Any]


@dataclass(frozen=True)
class Algorithm:
    stored: StoredAlgorithm
    matcher: Matcher | None = None  # none for added results, and for code that is not at hand
    problem: str = ""  # why it is not

    @property
    def name(self) -> str:
        return self.stored.name

    @property
    def model(self) -> Model | None:
        function = self.matcher and self.matcher.function
        return function if isinstance(function, Model) else None

    @cached_property
    def pickled(self) -> bytes:
        try:
            return pickle.dumps((self.stored, cloudpickle.dumps(self.matcher)))
        except (TypeError, pickle.PicklingError) as error:
            raise UserError(
                f"“{self.name}” cannot be sent to worker processes: {error}. "
                "Evaluate it with jobs=0, which runs it in this process."
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        # Unpacked once per worker, so that a function keeps what it has loaded.
        return _unpickled, (self.pickled,)


def resolve_all(store: Store, choices: Sequence[Choice] | Choice | None) -> list[Algorithm]:
    """Without a choice: those in the study, and the default matchers if it has no matcher yet."""
    if choices is None:
        choices = default_names(store)
        if not choices:
            require_matchers(store, "built-in algorithm")
    listed = [choices] if isinstance(choices, str) or not isinstance(choices, Sequence) else choices
    found: dict[str, Algorithm] = {}
    for algorithm in (
        resolve(store, choice) for choice in {id(each): each for each in listed}.values()
    ):
        if found.setdefault(algorithm.name, algorithm).stored != algorithm.stored:
            raise UserError(f"Two algorithms are named “{algorithm.name}”. Rename one of them.")
    return list(found.values())


def default_names(store: Store) -> list[str]:
    known = [of_study(each) for each in stored_algorithms.algorithms(store).values()]
    names = [each.name for each in known if each.matcher or each.stored.kind not in _KINDS]
    if any(each.matcher for each in known) or not isinstance(study_task(store), HasMatchers):
        return names
    return list(dict.fromkeys([*matchers.DEFAULT_ALGORITHMS, *names]))


def last_names(store: Store) -> list[str]:
    """Those to run again: the added results, and what the last evaluation ran."""
    names, known = default_names(store), stored_algorithms.algorithms(store)
    added = [name for name in names if name in known and known[name].kind not in _KINDS]
    runnable = [name for name in names if name not in added]
    for wanted in stored_algorithms.last_run(store), matchers.DEFAULT_ALGORITHMS:
        if found := [name for name in runnable if name in wanted]:
            return [*found, *added]
    return [*runnable[-1:], *added]


def resolve(store: Store, choice: Choice) -> Algorithm:
    known = stored_algorithms.algorithms(store)
    if isinstance(choice, str) and choice in known:
        return of_study(known[choice])
    require_matchers(store, f"algorithm “{getattr(choice, 'name', choice)}” to run")
    if isinstance(choice, str):
        if choice in BUILT_IN or choice in matchers.available():
            return _of_matcher(choice, matchers.get(choice), {})
        choice = _parse_variant(choice, list(known))
    elif isinstance(choice, Path):
        choice = Variant(choice.stem, choice)
    if isinstance(choice, Variant) and names_a_model(choice.matcher):
        model = chosen_models.choose(choice.matcher, choice.parameters)
        algorithm = _of_model(choice.name, model, choice.parameters)
    elif isinstance(choice, Variant):
        algorithm = _of_matcher(choice.name, matchers.get(str(choice.matcher)), choice.parameters)
    else:
        algorithm = _of_function(choice)
    if algorithm.name in BUILT_IN and algorithm != resolve(store, algorithm.name):
        raise UserError(f"“{algorithm.name}” is the name of a built-in matcher. Choose another.")
    check_name(store, algorithm.name, algorithm.stored.kind)
    return algorithm


def require_matchers(store: Store, wanted: str) -> None:
    """Refuse what only a task with matchers has."""
    if not isinstance(task := study_task(store), HasMatchers):
        raise UserError(
            f"{store.path} is a study of {task.wording.title}, which has no {wanted}. "
            "`add-results` scores your own algorithm's results, by the task's rules."
        )


def of_study(stored: StoredAlgorithm) -> Algorithm:
    """With the installed version of its matcher, if there is one."""
    if stored.kind == MATCHER:
        with suppress(UserError):
            matcher = matchers.get(stored.matcher)
            changes = {} if stored.name == stored.matcher else stored.parameters
            kept = {name: value for name, value in changes.items() if name in matcher.defaults}
            return _of_matcher(stored.name, matcher, kept)
    if stored.kind == ONNX:
        try:
            model = chosen_models.find(stored.name, stored.version)
            return _of_model(stored.name, model, stored.parameters)
        except UserError as error:
            return Algorithm(stored, problem=str(error))
    return Algorithm(stored)


def update_versions(store: Store, *, of_plugins: bool) -> None:
    """Outdate the scores of matchers that have changed since the study last used them."""
    for stored in [] if store.read_only else list(stored_algorithms.algorithms(store).values()):
        if stored.kind == MATCHER and (of_plugins or stored.matcher in BUILT_IN):
            stored_algorithms.put(store, of_study(stored).stored)


def check_name(store: Store, name: str, kind: str) -> None:
    if not name or name != name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise UserError(
            f"An algorithm cannot be named {name!r}. Use 1 to {_LONGEST_NAME} printable "
            "characters, with no space at either end."
        )
    holder = stored_algorithms.algorithms(store).get(name)
    if holder and holder.kind != kind:
        raise UserError(
            f"In {store.path} “{name}” is {_KINDS.get(holder.kind, 'added results')}. "
            "Choose another name, or remove that algorithm first."
        )


def parse_value(text: str) -> Any:
    """A parameter's value as it is typed: a number, true or false, or else text."""
    for parse in (json.loads, float):
        with suppress(ValueError):
            return parse(text.lower())
    return text


def _of_matcher(name: str, matcher: Matcher, changes: Mapping[str, Any]) -> Algorithm:
    stored = StoredAlgorithm(name, MATCHER, matcher.name, matcher.version, matcher.merged(changes))
    return Algorithm(stored, matcher)


def _of_model(name: str, model: Model, changes: Mapping[str, Any]) -> Algorithm:
    """The study gets its hash, and never its path."""
    matcher = model.matcher(changes)
    stored = StoredAlgorithm(name, ONNX, "", matcher.version, matcher.merged(changes))
    return Algorithm(stored, matcher)


def _of_function(given: Matcher | Callable[..., Any]) -> Algorithm:
    if isinstance(given, Matcher):
        matcher = given
        if given.name in BUILT_IN and given == matchers.get(given.name):
            return _of_matcher(given.name, given, {})
    elif callable(given) and getattr(given, "__name__", "").isidentifier():
        matcher = Matcher(given.__name__, given)
    else:
        raise UserError(f'{given!r} has no name to score it under. Give Matcher("name", function).')
    if not matcher.version:  # nothing shows whether its weights, say, are still the same
        matcher = replace(matcher, version=f"{UNSTATED}{secrets.token_hex(4)}")
    stored = StoredAlgorithm(matcher.name, FUNCTION, "", matcher.version, matcher.defaults)
    return Algorithm(stored, matcher)


def _parse_variant(text: str, of_study: Sequence[str]) -> Variant:
    """`[NAME=]MATCHER:PARAMETER=VALUE,...`, where the matcher may be an ONNX file."""
    if found := re.fullmatch(r"(.*\.onnx)(?::(.*))?", text, re.IGNORECASE):
        head, listed = found.groups("")  # a path may hold both ":" and "="
        name, _, matcher = head.partition("=")
        if not matcher or os.path.isfile(head):  # noqa: PTH113 - it never raises
            name, matcher = Path(head).stem, head
    else:
        head, _, listed = text.partition(":")
        name, _, matcher = head.rpartition("=")
    if not name and not listed:
        if text in matchers.broken_plugins():
            raise UserError(matchers.broken_plugins()[text])
        names = listing(dict.fromkeys([*matchers.available(), *of_study]), 30)
        raise UserError(f"There is no algorithm “{text}”. Choose from: {names}; or NAME=FILE.onnx.")
    parameters = {}
    for item in filter(str.strip, listed.split(",")):
        parameter, _, value = (part.strip() for part in item.partition("="))
        parameters[parameter] = parse_value(value)
    return Variant(name.strip() or text, matcher.strip(), parameters)


@lru_cache(maxsize=32)
def _unpickled(pickled: bytes) -> Algorithm:
    stored, code = pickle.loads(pickled)
    try:
        return Algorithm(stored, pickle.loads(code))
    except Exception as error:  # raised from here, it would look like the worker's death
        return Algorithm(stored, problem=f"A worker could not load it: {error!r}. Try jobs=0.")
