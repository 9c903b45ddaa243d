"""A draft on disk: one line for the list as it was imported, and one more for each step."""

import itertools
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hazop_annotator.checklist.draft import Draft, DraftRow
from hazop_annotator.checklist.files import MOST_ENTRIES
from hazop_annotator.disk.names import stem_for
from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError
from hazop_annotator.locations import user_folder

SUFFIX = ".hazop-draft"


@dataclass(frozen=True)
class Step:
    label: str
    rows: list[DraftRow]  # as they are to be
    dropped: list[int]  # HIDs
    about: Mapping[str, str]  # the list's name, task or note


def drafts_folder() -> Path:
    return user_folder("data") / "checklist drafts"


def drafts() -> list[Path]:
    """The one that was last worked on comes first."""
    return sorted(drafts_folder().glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True)


class Journal:
    """Each step is on disk before the draft shows it, and can be undone on another day."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.last_hid: int | None = None  # where the work left off
        self._inverses: dict[bool, list[Step]] = {False: [], True: []}  # by whether they redo
        try:
            first, *lines = path.read_bytes().splitlines()
            start = json.loads(first)
            rows = map(DraftRow.from_data, start["rows"])
            self.draft = Draft(**{**start, "rows": {row.hid: row for row in rows}})
            for line in lines:
                with suppress(json.JSONDecodeError):  # the power failed while it was written
                    self._play(json.loads(line))
        except OSError as error:
            raise UserError(f"{path} cannot be read: {error.strerror}. Check the path.") from error
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise UserError(f"{path} is no draft, or is damaged. Import a saved list.") from error

    @classmethod
    def begin(cls, draft: Draft) -> "Journal":
        """Always a new file, so that importing a list again costs no earlier work."""
        stem = stem_for(draft.name)
        paths = (drafts_folder() / f"{stem} {number}{SUFFIX}" for number in itertools.count(1))
        path = next(path for path in paths if not path.exists())
        start = {**vars(draft), "rows": [asdict(row) for row in draft.rows.values()]}
        with replacing(path) as unfinished:
            unfinished.write_text(json.dumps(start), encoding="ascii")
        return cls(path)

    def change(self, label: str, rows: Iterable[DraftRow] = (), **about: str) -> bool:
        """False if the draft is like that already."""
        draft = self.draft
        changed = [row for row in rows if draft.rows.get(row.hid) != row]
        if len(draft.rows.keys() | {row.hid for row in changed}) > MOST_ENTRIES:
            raise UserError(f"A list can have {MOST_ENTRIES:,} rows. Add fewer.")
        about = {name: text for name, text in about.items() if getattr(draft, name) != text}
        if changed or about:
            self._append(asdict(Step(label, changed, [], about)))
        return bool(changed or about)

    def next_label(self, *, redo: bool) -> str | None:
        return self._inverses[redo][-1].label if self._inverses[redo] else None

    def turn(self, *, redo: bool) -> Step | None:
        """Undo the last step, or redo the last undone."""
        if not self._inverses[redo]:
            return None
        step = self._inverses[redo][-1]
        self._append({**asdict(step), "redo": redo})
        return step

    def _append(self, record: dict[str, Any]) -> None:
        try:
            with self.path.open("r+b") as stream:
                stream.seek(0, os.SEEK_END)
                stream.write(f"\n{json.dumps(record)}".encode())
                stream.flush()
                os.fsync(stream.fileno())
        except OSError as error:
            raise UserError(
                f"{self.path} cannot be written: {error.strerror}. The last change was not made. "
                "Free some space, or save the list elsewhere."
            ) from error
        self._play(record)

    def _play(self, record: Mapping[str, Any]) -> None:
        draft, rows = self.draft, [DraftRow.from_data(row) for row in record["rows"]]
        hids = [*(row.hid for row in rows), *record["dropped"]]
        inverse = Step(
            record["label"],
            [draft.rows[hid] for hid in hids if hid in draft.rows],
            [hid for hid in hids if hid not in draft.rows],
            {name: getattr(draft, name) for name in record["about"]},
        )
        draft.rows.update((row.hid, row) for row in rows)
        for hid in record["dropped"]:
            draft.rows.pop(hid, None)
        if rows:
            self.last_hid = rows[0].hid
        vars(draft).update(record["about"])
        if (redo := record.get("redo")) is None:
            self._inverses[True].clear()
        else:
            del self._inverses[redo][-1:]
        self._inverses[redo is False].append(inverse)
