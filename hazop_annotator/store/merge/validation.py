"""Checking a study that comes from elsewhere, so that nothing in it can spoil this one."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from hazop_annotator.checklist import Checklist
from hazop_annotator.checklist.model import AIDS
from hazop_annotator.errors import UserError
from hazop_annotator.store import settings
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.db import file, formats
from hazop_annotator.store.injection.recipes import is_recipe
from hazop_annotator.store.log.exposures import is_export
from hazop_annotator.store.log.objects import NO_HID, OF_PICTURE, SEARCHES, WHOLE_FRAME, Kind
from hazop_annotator.store.log.revision_state import ACTION_BYTES
from hazop_annotator.store.review.rulings import RELABEL, VERDICTS, Ruling
from hazop_annotator.store.tagging import outlines, searches
from hazop_annotator.store.tagging.opinions import ORIGINS, Opinion
from hazop_annotator.store.team import analysts

_BAD_VALUES = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError)

# Outlines that are plainly sound. They are most, and the parser takes ten times as long.
_SIZE = r"[1-9]\d{0,5}\.\d+"
_NUMBER = r"-?(?:0|[1-9]\d{0,5})\.\d+"
_POINT = rf"\[{_NUMBER},{_NUMBER}\]"
_REGION = (
    rf'\{{(?:"box":\[{_NUMBER},{_NUMBER},{_SIZE},{_SIZE}\]|"polygon":\[{_POINT}(?:,{_POINT})'
    r'{2,9999}\]),"view":"(?:left|right)"\}'
)
_PLAIN_OUTLINE = re.compile(rf"\[{_REGION}(?:,{_REGION})*\]", re.ASCII)


def _typed(kind: str, *columns: str) -> str:
    return " AND ".join(f"typeof({column}) = '{kind}'" for column in columns)


def _hashes(*columns: str) -> str:
    plain = (f"length({each}) <= 20 AND {each} NOT GLOB '*[^0-9a-f]*'" for each in columns)
    return " AND ".join((_typed("text", *columns), *plain))


def _among(*kinds: Kind) -> str:
    return "kind IN (" + ", ".join(f"'{kind}'" for kind in kinds) + ")"


_ON_FINDING = (Kind.OPINION, Kind.UNPROMPTED, Kind.RULING)
_ON_FRAME = (Kind.PART_SEARCH, Kind.REVIEW, Kind.ASSIGNMENT, Kind.DISMISSAL, Kind.SERIES)
# What holds for every row of each table.
_RULES = {
    "study": _typed("text", "key", "value"),
    "actions": f"{_typed('blob', 'id')} AND length(id) = {ACTION_BYTES} AND "
    + _typed("text", "author", "installation", "label", "made_at"),
    "datasets": _typed("text", "name", "layout", "absolute_path", "relative_path"),
    "frames": f"{_typed('integer', 'position')} AND {_typed('text', 'id', 'sequence', 'files')} "
    "AND has_truth IN (0, 1) AND gone IN (0, 1) AND key BETWEEN 1 AND 1e8 "
    "AND dataset IN (SELECT key FROM datasets) AND details IN (SELECT key FROM frame_details) "
    "AND (content IS NULL OR length(content) = 16 AND content NOT GLOB '*[^0-9a-f]*')",
    "extents": _typed("integer", "outline", "width", "height", "drawn", "pixels", "truth_pixels")
    + " AND min(width, height) > 0 AND max(width, height) < 1e6"
    + " AND min(drawn, pixels, truth_pixels) >= 0",
    "pictures": _hashes("stamp", "pixels"),
    "frame_pictures": f"{_hashes('stamp')} AND (first IS NULL OR {_hashes('first')})",
    "outlines": f"{_typed('integer', 'x0', 'y0', 'x1', 'y1')} AND is_box IN (0, 1) "
    "AND view IN ('left', 'right', 'both')",
    "revisions": f"{_typed('integer', 'hid')} AND {_typed('text', 'name')} "
    f"AND {_typed('blob', 'replaces')} AND length(replaces) % {ACTION_BYTES} = 0 "
    "AND action IN (SELECT id FROM actions) "
    f"AND (NOT {_among(*OF_PICTURE)} OR value ->> 'picture' IS NULL "
    "OR json_type(value, '$.picture') = 'text' AND value ->> 'picture' NOT GLOB '*[^0-9a-f ]*') "
    f"AND (outline = {WHOLE_FRAME} OR outline IN (SELECT id FROM outlines)) "
    "AND CASE WHEN frame != 0 THEN dataset = (SELECT dataset FROM frames WHERE key = frame) "
    f"ELSE NOT {_among(*_ON_FINDING, *_ON_FRAME)} "
    f"AND (dataset IN (SELECT key FROM datasets) OR dataset = 0 AND kind != '{Kind.SEARCH}') END",
}


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Blame that file for values that cannot be read."""
    try:
        yield
    except (*_BAD_VALUES, sqlite3.Error) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
        if code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH):
            raise
        raise UserError(
            f"{path} is damaged, or was altered by another program ({str(error)[:200]}). "
            f"Nothing was merged. Use a whole, unaltered copy of it. {file.RECOVER}"
        ) from error


def validate(copy: Path, path: Path) -> None:
    """Refuse a private copy of the study at `path` unless all that a merge takes is sound."""
    with file.explained(path), closing(file.connect(copy, read_only=False)) as db:
        file.recognise(db, path)
        with refusing(path):
            _require(db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok", "a broken page")
            formats.migrate(db)
            for table, rule in _RULES.items():
                bad = db.execute(f"SELECT 1 FROM {table} WHERE ({rule}) IS NOT 1").fetchone()
                _require(not bad, f"a bad row in its {table}")
            try:
                _check_datasets(db)
                _check_outlines(db)
                _check_log(db, _checklists(db))
            except UserError as error:
                raise ValueError(str(error).rstrip(".")) from error


def check_files(text: str) -> None:
    """A merge asks this of the frames that it adds, since most are here already."""
    _require(_is_texts(json.loads(text)), "a frame's files")


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _is_texts(value: Any) -> bool:
    return all(isinstance(each, str) for each in value.values())


def _has_texts_as_aids(checklist: Checklist) -> bool:
    return all(isinstance(getattr(entry, name), str) for entry in checklist for name in AIDS)


def _checklists(db: sqlite3.Connection) -> dict[str, Checklist]:
    found = {
        digest: Checklist.from_data(json.loads(document))
        for digest, document in db.execute("SELECT digest, document FROM checklists")
    }
    _require(all(digest == each.digest for digest, each in found.items()), "a changed checklist")
    _require(all(map(_has_texts_as_aids, found.values())), "a changed checklist")
    about = dict(db.execute("SELECT key, value FROM study"))
    _require(about["checklist"] in found and about["task"], "no checklist")
    return found


def _check_datasets(db: sqlite3.Connection) -> None:
    # The name and the layout are read only as the check that they are UTF-8.
    for _, options, sample in db.execute(
        "SELECT name || layout, options, fingerprint FROM datasets"
    ):
        _require(isinstance(json.loads(options), dict), "a dataset's options")
        _require(_is_texts(json.loads(sample)), "a dataset's fingerprint")
    for (details,) in db.execute("SELECT details FROM frame_details"):
        _require(isinstance(json.loads(details), dict), "a frame's details")


def _check_outlines(db: sqlite3.Connection) -> None:
    for outline, text in db.execute("SELECT id, regions FROM outlines"):
        is_sound = _PLAIN_OUTLINE.fullmatch(text) or outlines.parse(text)
        _require(is_sound and outline == outlines.id_of(text), "a changed region")


def _check_log(db: sqlite3.Connection, checklists: dict[str, Checklist]) -> None:
    hids = {entry.hid for checklist in checklists.values() for entry in checklist}

    def is_review(value: Any) -> bool:
        is_known = value["checklist"] in checklists and value["origin"] in ORIGINS
        return is_known and isinstance(value["assisted"], bool)

    checks: dict[Kind, Callable[[Any], bool]] = {
        Kind.OPINION: _is_opinion,
        Kind.UNPROMPTED: _is_opinion,
        Kind.REVIEW: is_review,
        Kind.CHECKLIST: lambda value: _is_change(value, checklists, hids),
        Kind.SERIES: is_recipe,
        Kind.EXPORTED_ERRORS: is_export,
        Kind.RULING: lambda value: _is_ruling(value, hids),
        Kind.ALIAS: lambda value: _is_names([value] if isinstance(value, str) else value),
        Kind.SEARCH: searches.is_search,
        Kind.PART_SEARCH: searches.is_part,
    }
    # Reading text is the check that it is UTF-8.
    db.execute("SELECT DISTINCT author || installation || label || made_at FROM actions").fetchall()
    value = f"iif({_among(*OF_PICTURE)}, json_remove(value, '$.picture'), value)"
    for kind, name, text in db.execute(f"SELECT DISTINCT kind, name, {value} FROM revisions"):
        check = checks.get(Kind(kind), lambda value: True)
        if text is not None:
            _require(isinstance(text, str) and check(json.loads(text)), f"a bad {kind}")
            if kind == Kind.SETTING:
                _check_setting(name, json.loads(text))
    query = f"SELECT DISTINCT hid FROM revisions WHERE +{_among(*_ON_FINDING, *SEARCHES)}"
    _require({hid for (hid,) in db.execute(query)} <= hids - {NO_HID}, "an unknown HID")


def _is_names(value: Any) -> bool:
    return bool(value) and [*map(analysts.tidy_name, value)] == value


def _is_opinion(value: Any) -> bool:
    opinion = Opinion("", 0, **value)
    return (
        value.keys() - {"checklist"} == {"says", "severity", "note", "origin", "assisted"}
        and isinstance(opinion.checklist, str)
        and isinstance(opinion.note, str)
        and isinstance(opinion.assisted, bool)
    )


def _is_change(value: Any, checklists: dict[str, Checklist], hids: set[int]) -> bool:
    _, checklist, merged = checklist_versions.from_value(value, checklists)
    return (
        _is_texts(checklist.sources)
        and _has_texts_as_aids(checklist)
        and all(isinstance(each, str) for each in (checklist.name, checklist.note))
        and all(type(hid) is int and hid in hids for pair in merged.items() for hid in pair)
        and not any(hid in checklist or into in merged for hid, into in merged.items())
    )


def _is_ruling(value: Any, hids: set[int]) -> bool:
    ruling = Ruling(**value)
    return (
        len(value.keys() - {"assisted"}) == 5
        and isinstance(ruling.assisted, bool)
        and ruling.verdict in VERDICTS
        and (ruling.new_hid in hids if ruling.verdict == RELABEL else ruling.new_hid is None)
        and isinstance(ruling.reviewer, str)
        and isinstance(ruling.reason, str)
        and not ruling.regions
        and all(list(map(type, each)) == [str, str, int] for each in ruling.seen)
    )


def _check_setting(name: str, value: Any) -> None:
    if name in {field.name for field in fields(settings.Settings)}:
        settings.check(settings.Settings(**{name: value}))
    else:
        _require(value is None or isinstance(value, int | float | str), "a bad setting")
