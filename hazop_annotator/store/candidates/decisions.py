"""What analysts have decided on an entry's frames. It knows nothing of the blind."""

from typing import NamedTuple

from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import Kind
from hazop_annotator.store.tagging.opinions import YES


class Decision(NamedTuple):
    """A tag, a rejection or a dismissal."""

    frame_key: int
    picture: str
    analyst: str
    is_dismissal: bool
    is_tag: bool
    assisted: bool
    outline: int


@derived
def of_entry(store: Store, dataset: int, hid: int) -> dict[int, Decision]:
    """By a number that rises with time. Those on a picture that has changed are left out."""
    query = (
        "SELECT arrival, frame, coalesce(value ->> 'picture', ''), name, "
        f"kind = '{Kind.DISMISSAL}', value ->> 'says' IS '{YES}', value ->> 'assisted' IS 1, "
        "outline FROM current CROSS JOIN frames ON key = frame "
        "WHERE current.dataset = ? AND hid = ? AND NOT gone"
    )
    rows = current.rows(store, [Kind.OPINION, Kind.DISMISSAL], query, (dataset, hid))
    changed = pictures.changed(store, [row[1:3] for row in rows])
    return {row[0]: Decision(*row[1:]) for row in rows if row[1:3] not in changed}
