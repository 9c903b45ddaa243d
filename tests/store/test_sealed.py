"""Only the store knows SQL and connections, and only one module of it writes stamps."""

import ast
import re
from pathlib import Path

import pytest

import hazop_annotator

PACKAGE = Path(hazop_annotator.__file__).parent
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA|WHERE|JOIN|(GROUP|ORDER) BY)\b")
CONNECTION = re.compile(
    r"(store|current|action)\.(rows|iterate|execute|execute_many|thread|db)\b(?!\.| import)"
    r"|\.(execute_many|executemany|_connection)\b|store\.db\.(connection|columns)\b"
)
STAMP_WRITE = re.compile(r"UPDATE \w+ SET .*\b(stamp|content) =|INTO cue_scores")


def texts(source):
    nodes = ast.walk(ast.parse(source))
    return [each.value for each in nodes if isinstance(getattr(each, "value", None), str)]


def leaks(source):
    return [text for text in texts(source) if SQL.search(text)] + CONNECTION.findall(source)


def modules():
    for path in PACKAGE.rglob("*.py"):
        yield path.relative_to(PACKAGE).as_posix(), path.read_text(encoding="utf-8")


def test_no_module_outside_the_store_holds_sql_or_uses_a_connection():
    outside = [(name, source) for name, source in modules() if not name.startswith("store/")]
    suspects = [each for each in outside if SQL.search(each[1]) or CONNECTION.search(each[1])]
    assert len(outside) > 100
    assert {name: found for name, source in suspects if (found := leaks(source))} == {}


@pytest.mark.parametrize(
    "line",
    [
        'query = f"SELECT id FROM {table}"',
        'source = f"{table} WHERE kind = 1"',
        "desk.store.rows(query)",
        "self._store.execute(statement)",
        "study.store.thread",
        "from hazop_annotator.store.db.connection import Connection",
    ],
)
def test_a_leak_is_found(line):
    assert leaks(line)


def test_one_package_writes_stamps():
    writers = {name for name, source in modules() if STAMP_WRITE.search(source)}
    assert {name.rpartition("/")[0] for name in writers} == {"store/freshness"}
