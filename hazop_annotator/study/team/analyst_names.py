"""Renaming an analyst, and joining two spellings of one name."""

from hazop_annotator.errors import UserError, listing
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.team import analysts
from hazop_annotator.store.team.analysts import LONGEST_NAME, system_user, tidy_name
from hazop_annotator.study.tagging.desk import Desk

__all__ = ["LONGEST_NAME", "system_user", "tidy_name"]


def is_anothers(desk: Desk, analyst: str, name: str) -> bool:
    holder = analysts.current_name(desk.store, tidy_name(name))
    return holder != analyst and holder in analysts.names(desk.store)


def rename_analyst(desk: Desk, old: str, new: str, *, join: bool = False) -> None:
    """Work that arrives later under the old name follows too. One step to undo.

    If the new name is another analyst's, `join` must say that the two are one person. Where
    both have an opinion on one finding, one counts, and the other is listed as a conflict.
    """
    store = desk.store
    old, new = analysts.current_name(store, tidy_name(old)), tidy_name(new)
    known = analysts.names(store)
    if old not in known:
        choices = f" Name one of: {listing(known)}." if known else ""
        raise UserError(f"{store.path} has no analyst “{old}”.{choices}")
    holder = analysts.current_name(store, new)
    if is_anothers(desk, old, new) and not join:
        raise UserError(
            f"“{new}” is another analyst's name. If they are one person, join them (--join)."
        )
    if new == old:
        return
    naming, is_taken = analysts.naming(store), new in analysts.taken_spellings(store)
    spelling, other = (analysts.stored_name(store, name) for name in (old, holder))
    if other == new and not is_taken:
        other = spelling
    kept = new if is_taken else other
    earlier = [name for each in (spelling, other) for name in naming.given.get(each, ())]
    names = [*dict.fromkeys(name for name in earlier if name != new), new]
    with desk.action(f"Rename {old} to {new}") as action:
        for joined in sorted({spelling, other} - {kept}):
            action.put(Key(Kind.ALIAS, name=joined), kept)
        if names == [kept]:
            action.delete(Key(Kind.ALIAS, name=kept))
        else:
            action.put(Key(Kind.ALIAS, name=kept), names)
