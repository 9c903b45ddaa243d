"""Each dataset's search range: the one that someone gave, or else the estimate."""

from typing import NamedTuple

from hazop_annotator.store.datasets import references
from hazop_annotator.store.db.columns import Integers
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current, revisions
from hazop_annotator.store.log.objects import Key, Kind

_SETTING = "search_range"
_BITS = 16
_GIVEN = 2**_BITS - 1  # in a basis, in place of the estimate


class SearchRange(NamedTuple):
    disparities: int = 0
    is_given: bool = False  # then every frame has exactly this one

    def basis(self, searched: int, *, is_estimated: bool) -> int:
        """Of a matcher's score: the range that it had, and the estimate that this rests on."""
        estimate = self.disparities if is_estimated else 0
        return searched << _BITS | (_GIVEN if self.is_given else estimate)


def split_basis(basis: Integers) -> tuple[Integers, Integers]:
    """The range, which is 0 in a score of format 1; and the estimate, or 0 for a calibration."""
    return basis >> _BITS, basis & _GIVEN


@derived
def search_ranges(store: Store) -> dict[int, SearchRange]:
    """By dataset key, for those that have one. A synthetic one has its source's."""
    query = "SELECT dataset, CAST(value AS INTEGER) FROM current WHERE name = ?"
    described = [
        (each.key, each.options["max_disparity"])
        for each in references.datasets(store)
        if each.options.get("max_disparity")
    ]
    given = described + current.rows(store, [Kind.SETTING], query, [_SETTING])
    estimated = store.rows("SELECT dataset, estimate FROM search_ranges")
    ranges = {key: SearchRange(estimate) for key, estimate in estimated}
    ranges |= {key: SearchRange(int(disparities), is_given=True) for key, disparities in given}
    owners = {each.key: each.real_key for each in references.all_datasets(store)}
    return {key: ranges[owner] for key, owner in owners.items() if owner in ranges}


def samples(store: Store) -> dict[int, str | None]:
    """For each dataset with an estimate: what that was made from, if it is known."""
    return dict(store.rows("SELECT dataset, sample FROM search_ranges"))


def keep_estimate(store: Store, dataset: int, estimate: int, sample: str) -> None:
    with store.writing():
        store.execute(  # apart from the sample, since only another estimate outdates scores
            "INSERT INTO search_ranges (dataset, estimate) VALUES (?, ?) ON CONFLICT "
            "DO UPDATE SET estimate = excluded.estimate WHERE estimate != excluded.estimate",
            (dataset, estimate),
        )
        store.execute("UPDATE search_ranges SET sample = ? WHERE dataset = ?", (sample, dataset))


def choose(store: Store, by: str, dataset: int, search_range: int | None) -> None:
    """Set the range, or with None go back to the estimate."""
    key = Key(Kind.SETTING, dataset, name=_SETTING)
    with revisions.action(store, by, "Change the search range") as action:
        if search_range is None:
            action.delete(key)
        else:
            action.put(key, search_range)
