"""Who has seen behind the blind, and when. An export of frames' errors is such a look."""

import json
import secrets
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from hazop_annotator.disk.writing import replacing
from hazop_annotator.locations import user_folder
from hazop_annotator.store import settings
from hazop_annotator.store.datasets import references
from hazop_annotator.store.datasets.copies import Place
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.log.revision_state import EXISTS
from hazop_annotator.store.team import analysts

_NOTES = "exported errors"  # in the user's data folder


class Export(NamedTuple):
    at: str  # by its author's clock, in UTC
    by: str
    what: str  # a table's name, or "report"


class Look(NamedTuple):
    kind: str
    analyst: str
    dataset: int
    frame: int  # 0 for all
    at: str


def exports(store: Store) -> list[Export]:
    """Each person's first, the earliest first."""
    firsts: dict[str, Export] = {}
    for each in sorted({**_noted(store), **_logged(store)}.values()):
        name = analysts.current_name(store, each.by)
        firsts.setdefault(name, each._replace(by=name))
    return list(firsts.values())


def record_export(store: Store, by: str, what: str, places: Collection[Place]) -> None:
    """It cannot be undone. Of a study that cannot be written, a note waits in the user's folder."""
    person = analysts.current_name(store, by)
    is_first = person not in {each.by for each in exports(store)}
    if not is_first and not (places := _not_yet_taken(store, person, places)):
        return
    name = secrets.token_hex(8)
    made = Export(datetime.now(UTC).isoformat(timespec="seconds"), by, what)
    if not store.read_only:
        _log(store, {name: made}, places, is_first)
        return
    if not is_first and by in {each.by for each in _waiting(store).values()}:
        return
    note = user_folder("data") / _NOTES / f"{min(_origins(store))} {name}.json"
    with replacing(note) as draft:
        draft.write_text(json.dumps(made._asdict()), encoding="ascii")


def adopt_notes(store: Store) -> None:
    """Log what was exported here from this study, or a copy of it, while that was read-only."""
    if not store.read_only and (waiting := _waiting(store)):
        _log(store, waiting, [(each.key, 0) for each in references.datasets(store)])


def is_export(value: Any) -> bool:
    """For what another study brings."""
    export = Export(**value)
    return all(isinstance(each, str) for each in export) and bool(datetime.fromisoformat(export.at))


def looks(store: Store) -> list[Look]:
    """At others' tags, and at errors."""
    query = (
        "SELECT kind, name, dataset, frame, min(made_at) FROM revisions "
        "JOIN actions ON actions.id = action WHERE kind IN (?, ?) GROUP BY 1, 2, 3, 4"
    )
    return list(map(Look._make, store.rows(query, (Kind.SAW_TAGS, Kind.SAW_ERRORS))))


def unassisted_since(store: Store, export: Export) -> int:
    """The opinions that were given or changed later, and yet are not marked as assisted."""
    query = (
        f"SELECT count(*) FROM revisions JOIN actions ON actions.id = action WHERE {EXISTS} "
        "AND kind = ? AND NOT json_extract(value, '$.assisted') AND (made_at, arrival) > "
        "(?, (SELECT min(arrival) FROM revisions WHERE kind = ?))"  # within one second
    )
    return store.rows(query, (Kind.OPINION, export.at, Kind.EXPORTED_ERRORS))[0][0]


def _not_yet_taken(store: Store, person: str, places: Collection[Place]) -> list[Place]:
    records = current.records(store, Kind.TOOK_ERRORS, names=analysts.spellings(store, person))
    taken = {(each.dataset, each.frame) for each in records}
    return [place for place in places if taken.isdisjoint((place, (place[0], 0)))]


def _log(
    store: Store, made: Mapping[str, Export], places: Collection[Place], is_first: bool = True
) -> None:
    with store.outside_read():
        for name, export in made.items():
            with revisions.action(store, export.by, "Export errors", undoable=False) as action:
                if is_first:
                    action.put(Key(Kind.EXPORTED_ERRORS, name=name), export._asdict())
                for place in sorted(places):
                    action.put(Key(Kind.TOOK_ERRORS, *place, export.by), True)


def _waiting(store: Store) -> dict[str, Export]:
    noted = _noted(store)
    logged = _logged(store) if noted else {}
    return {name: each for name, each in noted.items() if name not in logged}


def _logged(store: Store) -> dict[str, Export]:
    records = current.records(store, Kind.EXPORTED_ERRORS)
    return {each.name: Export(**json.loads(each.value)) for each in records}


def _noted(store: Store) -> dict[str, Export]:
    origins, found = _origins(store), {}
    for path in (user_folder("data") / _NOTES).glob("* *.json"):
        origin, name = path.stem.split(" ", 1)
        if origin in origins:
            found[name] = Export(**json.loads(path.read_bytes()))
    return found


def _origins(store: Store) -> set[str]:
    """What a study shares with all its copies, as parts of file names."""
    return {"".join(filter(str.isalnum, each))[:64] for each in settings.origins(store)}
