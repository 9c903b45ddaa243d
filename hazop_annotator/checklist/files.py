"""A user's checklist, read from and written to YAML, CSV and XLSX."""

import re
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import yaml

from hazop_annotator.checklist.model import Checklist, Entry
from hazop_annotator.disk.encodings import given_encoding
from hazop_annotator.disk.reading import read_text
from hazop_annotator.disk.writing import replacing
from hazop_annotator.disk.yaml_nodes import yaml_nodes
from hazop_annotator.errors import UserError
from hazop_annotator.tabular import Row, Table, plain, read_rows, read_sheet, write_table
from hazop_annotator.tabular.cells import tidy

MOST_ENTRIES = 5000
_MOST_YAML_BYTES = 4 * 2**20
LONGEST_TEXT = 5000
YAML = (".yaml", ".yml")
HEADERS = {
    "hid": ("hazard id", "risk id", "id", "hazard no", "number"),
    "location": (),
    "guide_word": (),
    "parameter": (),
    "title": ("name", "hazard", "meaning"),
    "criterion": ("criteria", "description", "risk"),
    "scope": (),
    "source": (),
    "test_case": ("case",),
    "see_also": ("related",),
    "cue": (),
    "words": ("everyday words", "keywords", "synonyms"),
    "example": (),
}
_FIELDS = {plain(name): field for field, more in HEADERS.items() for name in (*more, field)}
GENERIC = ("meaning", "consequence", "risk")  # what the generic list says of a row
_DECISION_FIELDS = {plain(name): name for name in (*HEADERS, *GENERIC, "decision", "duplicate_of")}
_CHOICES = {
    "scope": {"region": "region", "frame": "frame"},
    "test_case": {
        "good": "good",
        "bad": "bad",
        "border": "bad",
        "border case": "bad",
        "ugly": "ugly",
        "negative": "ugly",
        "negative case": "ugly",
    },
}
_HID = re.compile(r"(?:hid)?[ _\-#]?(\d{1,9})(?:[.,]0{1,2})?", re.IGNORECASE)


def read_checklist(path: Path, task: str = "stereo", encoding: str | None = None) -> Checklist:
    """A table names no task, so it is taken to be for the one given."""
    with given_encoding(encoding):
        return read_with_decisions(path, task)[0]


def read_with_decisions(
    path: Path, task: str, *, any_task: bool = False
) -> tuple[Checklist, list[Row]]:
    """The list, and the rows that the editor kept beside it."""
    decisions: list[Row] = []
    about: dict[str, Any] = {"name": path.stem, "task": task}
    if path.suffix.lower() in YAML:
        rows, decisions = _read_yaml(path, about)
    else:
        rows = read_sheet(path, HEADERS, ("hid", "title"), usual_sheet="checklist").rows
    if about["task"].casefold() != task and not any_task:
        raise UserError(f"{path} is for the task “{about['task']}”. Choose a list for {task}.")
    entries = entries_of(path, rows)
    return Checklist(entries=entries, **{**about, "task": about["task"].casefold()}), decisions


def entries_of(path: Path, rows: Sequence[Row]) -> tuple[Entry, ...]:
    _require_count(path, len(rows))
    places: dict[int, str] = {}
    locations: dict[str, str] = {}

    def read(row: Row) -> Entry:
        entry = _entry(row, locations)
        if entry.hid in places:
            raise UserError(f"HID {entry.hid} is taken by {places[entry.hid]}. Give it another.")
        places[entry.hid] = row.place
        return entry

    return tuple(read_rows(path, rows, read))


def _require_count(path: Path, entries: int) -> None:
    if not 0 < entries <= MOST_ENTRIES:
        raise UserError(f"{path} has {entries:,} entries. Give it 1 to {MOST_ENTRIES:,}.")


def write_checklist(
    checklist: Checklist,
    path: Path,
    study: Path | None = None,
    decisions: Sequence[Mapping[str, Any]] = (),
) -> None:
    """Only YAML keeps the list's name, note and sources, and the editor's decisions."""
    if path.suffix.lower() not in YAML:
        rows = (itemgetter(*HEADERS)(entry.cells) for entry in checklist)
        write_table(Table.from_rows("checklist", list(HEADERS), rows), path, study)
        return
    data = checklist.to_data()
    data["entries"] = [{**each, "see_also": list(each["see_also"])} for each in data.pop("entries")]
    if decisions:
        data["decisions"] = decisions
    with replacing(path, study) as draft:
        text = yaml.safe_dump(
            data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100
        )
        draft.write_text(text, encoding="utf-8")


def _entry(row: Row, locations: dict[str, str]) -> Entry:
    """`locations` keeps the first spelling of each, so that a slip of case makes no new one."""
    cells: dict[str, Any] = dict(row.cells)
    if row.problem or "hid" not in cells:
        raise UserError(row.problem or "It has no hid. Give it a whole number.")
    if any(len(cell) > LONGEST_TEXT for cell in cells.values()):
        raise UserError(f"A cell can have {LONGEST_TEXT:,} characters. Shorten it.")
    combination = ": ".join(cells[part] for part in ("parameter", "guide_word") if part in cells)
    if not cells.setdefault("title", cells.get("criterion", combination)):
        raise UserError("It has no title. Give it one.")
    for field, choices in _CHOICES.items():
        if field in cells and cells[field].casefold() not in choices:
            raise UserError(
                f"Its {field} is “{cells[field]}”. Write {', '.join(choices)} or nothing."
            )
        cells[field] = choices.get(cells.get(field, "").casefold(), "")
    location = cells.get("location", "")
    cells["location"] = locations.setdefault(location.casefold(), location)
    related = re.sub(r"(?i)hid|(?:\.0{1,2}|,00)\b|[,;]", " ", cells.get("see_also", "")).split()
    cells["hid"], cells["see_also"] = parse_hid(cells["hid"]), tuple(map(parse_hid, related))
    return Entry(**cells)


def parse_hid(text: str) -> int:
    if not (match := _HID.fullmatch(text)):
        raise UserError(f"“{text[:50]}” is no HID. Write a whole number in digits alone.")
    return int(match[1])


def _read_yaml(path: Path, about: dict[str, Any]) -> tuple[list[Row], list[Row]]:
    top = yaml_nodes(read_text(path, _MOST_YAML_BYTES), path, "Correct it.")
    parts = {plain(key): node for key, node in _pairs(top)}
    if len(parts) < len(_pairs(top)):  # as when two lists were pasted into one file
        raise UserError(f"{path} gives a key, such as `entries:`, twice. Give each once.")
    entries = parts.get("entries", top)
    if not isinstance(entries, yaml.SequenceNode):
        raise UserError(f"{path} is no checklist. Give it `entries:`, each with a hid and a title.")
    about |= {key: text for key in ("name", "task", "note") if (text := _text(parts.get(key)))}
    about["sources"] = {key: _text(node) for key, node in _pairs(parts.get("sources"))}
    if entries.value:  # else the list's task may be the first thing that is wrong
        _require_count(path, len(entries.value))
    decisions = parts.get("decisions")
    decided = decisions.value if isinstance(decisions, yaml.SequenceNode) else []
    return (
        [_yaml_row(node, _FIELDS) for node in entries.value],
        [_yaml_row(node, _DECISION_FIELDS) for node in decided[: MOST_ENTRIES + 1]],
    )


def _yaml_row(entry: yaml.Node, fields: Mapping[str, str]) -> Row:
    place, cells = f"line {entry.start_mark.line + 1}", {}
    for key, node in _pairs(entry):
        field = fields.get(plain(key))
        if field is None or field in cells:
            known = ", ".join(dict.fromkeys(fields.values()))
            problem = f"“{key[:50]}” is unknown or given twice. Use: {known}."
            return Row(place, {}, problem)
        if isinstance(node, yaml.MappingNode):
            return Row(place, {}, f"Its {field} is not plain text. Put it in quotation marks.")
        is_list = isinstance(node, yaml.SequenceNode)
        parts = node.value[:MOST_ENTRIES] if is_list else [node]
        cells[field] = (", " if field == "words" else " ").join(map(_text, parts))
    return Row(place, {field: text for field, text in cells.items() if text})


def _pairs(node: yaml.Node | None) -> list[tuple[str, yaml.Node]]:
    is_mapping = isinstance(node, yaml.MappingNode)
    return [(_text(key), value) for key, value in node.value] if node and is_mapping else []


def _text(node: yaml.Node | None) -> str:
    if not isinstance(node, yaml.ScalarNode) or (not node.style and node.value in ("~", "null")):
        return ""
    return tidy(node.value)
