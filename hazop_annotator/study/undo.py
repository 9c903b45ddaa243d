"""What to know before an undo or a redo."""

from hazop_annotator.errors import UserError
from hazop_annotator.store.log import undo
from hazop_annotator.store.team import analysts
from hazop_annotator.study.tagging.desk import Desk


def is_slow(desk: Desk, *, redo: bool) -> bool:
    step = undo.next_step(desk.store, desk.analyst, redo=redo)
    return step is not None and undo.is_slow(desk.store, step)


def require_last_author(desk: Desk) -> None:
    """For someone who has not said who they are, and means the study's last action."""
    last = undo.last_author(desk.store)
    if last and last not in analysts.spellings(desk.store, desk.analyst):
        raise UserError(
            f"The last action in {desk.store.path} was made as {last}, not as {desk.analyst}. "
            "Say whose action to undo with --by."
        )
