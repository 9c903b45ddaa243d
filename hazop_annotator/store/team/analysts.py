"""Analysts' names. Revisions keep the spelling they were made under; aliases join them."""

import getpass
import json
import unicodedata

from hazop_annotator.errors import UserError
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import Kind, topics_of
from hazop_annotator.store.log.revision_state import EXISTS

LONGEST_NAME = 100


def tidy_name(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(tidy) <= LONGEST_NAME:
        raise UserError(f"An analyst needs a name of 1 to {LONGEST_NAME} characters.")
    return tidy


@derived
def aliases(store: Store) -> dict[str, str]:
    """Each spelling that stands for another name, and the name at the end of that chain."""
    links = {each.name: json.loads(each.value) for each in current.records(store, Kind.ALIAS)}
    ends = {}
    for spelling in links:
        chain = [spelling]
        while chain[-1] in links and links[chain[-1]] not in chain:
            chain.append(links[chain[-1]])
        # Two people can join two names in opposite directions; then the first in order is kept.
        is_loop = chain[-1] in links
        ends[spelling] = min(chain[chain.index(links[chain[-1]]) :]) if is_loop else chain[-1]
    return {spelling: name for spelling, name in ends.items() if spelling != name}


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
    kinds = (Kind.OPINION, Kind.REVIEW, Kind.SEARCH, Kind.ASSIGNMENT)
    query = f"SELECT DISTINCT name FROM revisions WHERE {EXISTS} AND +kind IN (?, ?, ?, ?)"
    rows = store.rows(query, kinds, topics_of(*kinds))
    return sorted({current_name(store, name) for (name,) in rows})


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # as in a container that runs under a bare number
        return "unnamed"
