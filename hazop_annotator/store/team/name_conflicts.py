"""Where names have met, so that one of two versions cannot count."""

import json
from collections import defaultdict

from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.db.database import Store
from hazop_annotator.store.log import current
from hazop_annotator.store.log.current import Record
from hazop_annotator.store.log.objects import Key, Kind, State
from hazop_annotator.store.team import analysts


def conflicts(store: Store) -> list[tuple[Key, State, State]]:
    """Like `revisions.conflicts`: the state that counts, and the other."""
    clashes = [
        (Key(Kind.ALIAS, name=name), State(to_json([*given, name])), State(to_json(given[-1])))
        for name, given in analysts.naming(store).clashes.items()
    ]
    return clashes + _hidden_opinions(store)


def _hidden_opinions(store: Store) -> list[tuple[Key, State, State]]:
    """Those under a joined spelling that differ from the analyst's opinion that counts."""
    aliases, joined = analysts.aliases(store), analysts.naming(store).joined
    names = {*joined, *joined.values()}
    given = current.records(store, Kind.OPINION, names=names) if names else []
    findings: dict[tuple[int, int, str], list[Record]] = defaultdict(list)
    for each in sorted(given, key=lambda each: (each.name in aliases, each.name)):
        findings[each.frame, each.hid, aliases.get(each.name, each.name)].append(each)
    return [
        (Key(*counting[:5]), counting.state, other.state)
        for counting, *others in findings.values()
        for other in others
        if _content(other) != _content(counting)
    ]


def _content(opinion: Record) -> tuple[object, ...]:
    value = json.loads(opinion.value)
    return value["says"], value["severity"], value["note"], opinion.outline
