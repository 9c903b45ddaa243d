"""Analysts' names. Revisions keep the spelling they were made under; aliases join them."""

import getpass
import json
import unicodedata
from collections import Counter
from typing import NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import SEARCHES, Kind, topics_of
from hazop_annotator.store.log.revision_state import EXISTS

LONGEST_NAME = 100
_WORK = (Kind.OPINION, Kind.REVIEW, *SEARCHES, Kind.ASSIGNMENT)


def tidy_name(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(tidy) <= LONGEST_NAME:
        raise UserError(f"An analyst needs a name of 1 to {LONGEST_NAME} characters.")
    return tidy


class Naming(NamedTuple):
    aliases: dict[str, str]  # each spelling that stands for another name, and that name
    joined: dict[str, str]  # each spelling that was joined to another, and the last in that chain
    stored: dict[str, str]  # each name from a rename, and the spelling that its work is under
    given: dict[str, list[str]]  # by that spelling, the names that it was given, the latest last
    clashes: dict[str, list[str]]  # those of them whose latest name is someone else's too


@derived
def naming(store: Store) -> Naming:
    """A rename holds only while its name is nobody else's, so no merge makes two people one."""
    values = {each.name: json.loads(each.value) for each in current.records(store, Kind.ALIAS)}
    joined = _ends({name: to for name, to in values.items() if isinstance(to, str)})
    given = {name: values[name] for name in sorted(values) if isinstance(values[name], list)}
    taken = taken_spellings(store) if given else set()
    latest = Counter(names[-1] for names in given.values())
    stored, shown, clashes = {}, {}, {}
    for spelling, names in given.items():
        if names[-1] not in taken and latest[names[-1]] == 1:
            shown[spelling] = names[-1]
            stored[names[-1]] = spelling
        elif names[-1] != spelling:
            clashes[spelling] = names
        for name in set(names) - taken - latest.keys():
            stored.setdefault(name, spelling)
    ends = {name: shown.get(end, end) for name, end in (joined | stored).items()} | shown
    aliases = {spelling: name for spelling, name in ends.items() if spelling != name}
    return Naming(aliases, joined, stored, given, clashes)


def aliases(store: Store) -> dict[str, str]:
    return naming(store).aliases


def taken_spellings(store: Store) -> set[str]:
    """Those under which work has ever been stored, or that have been joined."""
    query = "SELECT DISTINCT name FROM revisions WHERE +kind IN (?, ?, ?, ?, ?)"
    # Only a merge brings work under a renamed analyst's name, and each merge changes this topic.
    worked = {name for (name,) in store.rows(query, _WORK, topics_of(Kind.ALIAS))}
    links = {each.name: json.loads(each.value) for each in current.records(store, Kind.ALIAS)}
    return {*worked, *links, *(to for to in links.values() if isinstance(to, str))}


def _ends(links: dict[str, str]) -> dict[str, str]:
    ends = {}
    for spelling in links:
        chain = [spelling]
        while chain[-1] in links and links[chain[-1]] not in chain:
            chain.append(links[chain[-1]])
        # Two people can join two names in opposite directions; then the first in order is kept.
        is_loop = chain[-1] in links
        ends[spelling] = min(chain[chain.index(links[chain[-1]]) :]) if is_loop else chain[-1]
    return {spelling: name for spelling, name in ends.items() if spelling != name}


def stored_name(store: Store, name: str) -> str:
    return naming(store).stored.get(name, name)


def current_name(store: Store, spelling: str) -> str:
    return aliases(store).get(spelling, spelling)


def spellings(store: Store, analyst: str) -> list[str]:
    """All names of that analyst, in the order in which their work counts: the current one first."""
    known = aliases(store)
    name = known.get(analyst, analyst)
    return [name, *sorted(spelling for spelling in known if known[spelling] == name)]


@derived
def names(store: Store) -> list[str]:
    """Everyone who has an opinion, a review, a search or an assignment."""
    query = f"SELECT DISTINCT name FROM revisions WHERE {EXISTS} AND +kind IN (?, ?, ?, ?, ?)"
    rows = store.rows(query, _WORK, topics_of(*_WORK))
    return sorted({current_name(store, name) for (name,) in rows})


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # as in a container that runs under a bare number
        return "unnamed"
