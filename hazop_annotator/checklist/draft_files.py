"""A draft from the generic list or any specialised one, and to a YAML that keeps its decisions."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from hazop_annotator.checklist import files
from hazop_annotator.checklist.draft import (
    DECISIONS,
    DUPLICATE,
    NOT_RELEVANT,
    RELEVANT,
    UNDECIDED,
    Draft,
    DraftRow,
)
from hazop_annotator.checklist.files import GENERIC, HEADERS, entries_of, parse_hid
from hazop_annotator.checklist.model import Checklist, Entry
from hazop_annotator.errors import UserError
from hazop_annotator.tabular import Row, read_rows, read_sheet

_GENERIC_HEADERS = {
    **HEADERS,
    "title": ("name",),
    "criterion": ("criteria",),
    "meaning": (),
    "consequence": ("consequences",),
    "risk": ("risks", "hazard"),
}
_LONGEST_TITLE = 100  # of a row that has none of its own


def read_draft(path: Path, task: str = "stereo", *, any_task: bool = False) -> Draft:
    """A table with consequences and no criteria is generic: all its rows are undecided."""
    if generic := _generic_rows(path):
        return Draft(path.stem, task, {row.hid: row for row in _draft_rows(path, generic)})
    checklist, decisions = files.read_with_decisions(path, task, any_task=any_task)
    return _with_decisions(checklist, _draft_rows(path, decisions, checklist) if decisions else [])


def write_draft(draft: Draft, path: Path) -> None:
    """As a checklist. In YAML the rows that were left out, and why, follow its entries."""
    rows = draft.rows.values()
    is_plain = all(row == DraftRow(row.entry, RELEVANT) for row in rows)
    files.write_checklist(draft.checklist(), path, None, [] if is_plain else [*map(_record, rows)])


def _generic_rows(path: Path) -> Sequence[Row]:
    rows: Sequence[Row] = []
    if path.suffix.lower() not in files.YAML:
        with suppress(UserError):  # reading it as a specialised list says what is wrong
            required = ("hid", "consequence")
            rows = read_sheet(path, _GENERIC_HEADERS, required, usual_sheet="checklist").rows
    return [] if any("criterion" in row.cells for row in rows) else rows


def _draft_rows(path: Path, rows: Sequence[Row], listed: Iterable[Entry] = ()) -> list[DraftRow]:
    entries = entries_of(path, [row._replace(cells=_entry_cells(row)) for row in rows])
    hids = {entry.hid for entry in (*entries, *listed)}
    decisions = read_rows(path, rows, lambda row: _decision(row, hids))
    return [
        DraftRow(entry, *decision, *(row.cells.get(name, "") for name in GENERIC))
        for row, entry, decision in zip(rows, entries, decisions, strict=True)
    ]


def _entry_cells(row: Row) -> dict[str, str]:
    cells = row.cells
    kind = " ".join(cells.get(name, "") for name in ("parameter", "guide_word")).strip()
    title = next((cells[name] for name in GENERIC if name in cells), kind or "Untitled")
    if len(title) > _LONGEST_TITLE:
        title = title[:_LONGEST_TITLE].rsplit(" ", 1)[0] + "…"
    return {"title": title} | {name: cell for name, cell in cells.items() if name in HEADERS}


def _decision(row: Row, hids: set[int]) -> tuple[str, int | None]:
    original = row.cells.get("duplicate_of")
    decision = row.cells.get("decision", DUPLICATE if original else UNDECIDED).casefold()
    if decision not in DECISIONS:
        raise UserError(f"Its decision is “{decision[:50]}”. Write {', '.join(DECISIONS)}.")
    if decision != DUPLICATE:
        return decision, None
    if original is None or parse_hid(original) not in hids:
        raise UserError("Its duplicate_of names no row. Give the HID of a row of this list.")
    return decision, parse_hid(original)


def _with_decisions(checklist: Checklist, decided: list[DraftRow]) -> Draft:
    """The entries have the last word, since the file may have been edited by hand."""
    draft = Draft.of(checklist, decided)
    for row in decided:
        if row.decision == RELEVANT and row.hid not in checklist:
            draft.rows[row.hid] = replace(row, decision=NOT_RELEVANT)
    for entry in checklist:
        row = draft.rows.get(entry.hid, DraftRow(entry))
        draft.rows[entry.hid] = replace(row, entry=entry, decision=RELEVANT, duplicate_of=None)
    # A draft keeps the order of the generic list, unless the entries have been put in another.
    places = iter(checklist)
    order = [next(places).hid if hid in checklist else hid for hid in draft.rows]
    return Draft.of(checklist, (draft.rows[hid] for hid in order))


def _record(row: DraftRow) -> dict[str, Any]:
    record = {"hid": row.hid, "decision": row.decision, "duplicate_of": row.duplicate_of}
    if row.decision != RELEVANT:  # else it stands among the entries
        record |= row.entry.cells
    record |= {name: getattr(row, name) for name in GENERIC}
    return {name: value for name, value in record.items() if value not in ("", None)}
