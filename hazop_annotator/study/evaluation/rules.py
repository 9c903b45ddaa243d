"""Changing the rules of scoring together with a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hazop_annotator.errors import UserError
from hazop_annotator.store.log import revisions, undo
from hazop_annotator.store.team.analysts import system_user
from hazop_annotator.study.facade import Study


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
