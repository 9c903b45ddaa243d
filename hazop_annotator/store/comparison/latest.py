"""What was last compared and gated. Only the question is kept, so its answer is never stale."""

from typing import NamedTuple

from hazop_annotator.store.db.database import Store
from hazop_annotator.store.evaluation.algorithms import algorithms

COMPARE, GATE = "compare", "gate"


class Question(NamedTuple):
    candidate: str
    baseline: str
    terms: str = ""  # a comparison's metric, or a gate's policy as JSON


def question(store: Store, kind: str) -> Question | None:
    """None if there was none, or one of its algorithms has been removed since."""
    query = "SELECT candidate, baseline, terms FROM last_comparisons WHERE kind = ?"
    found = [Question(*row) for row in store.rows(query, [kind])]
    return found[0] if found and set(found[0][:2]) <= algorithms(store).keys() else None


def remember(store: Store, kind: str, asked: Question) -> None:
    if not store.read_only and question(store, kind) != asked:
        statement = "INSERT OR REPLACE INTO last_comparisons VALUES (?, ?, ?, ?)"
        store.execute(statement, (kind, *asked))
