"""What holds for the whole study: its task, its checklist, its settings and its origins."""

import json
import re
from dataclasses import dataclass, fields

from hazop_annotator.checklist import Checklist
from hazop_annotator.errors import UserError
from hazop_annotator.store.checklist import checklist_versions
from hazop_annotator.store.db.database import Store, derived
from hazop_annotator.store.log import current
from hazop_annotator.store.log.objects import Kind


@dataclass(frozen=True)
class Settings:
    min_area: float = 1 / 64  # of the image; a smaller finding is too-small
    min_truth: float = 0.05  # of its region; a finding with less ground truth is no-gt
    count_single: bool = True  # else only confirmed findings are counted
    allow_unblinding: bool = True  # may analysts ask for others' tags, and for errors and bins?
    protocol: str = "filled"
    mask: str = "all"
    title: str = ""  # of the report; without one it has the file's name
    scope: str = ""  # what the study is meant to show, and for which use


PROTOCOLS = ("filled", "strict", "kitti", "middlebury")
MASKS = ("all", "nonocc")
LONGEST_TEXTS = {"title": 200, "scope": 2000}  # characters
IS_ORIGIN = "key GLOB 'origin:*'"


def check(wanted: Settings) -> None:
    for name in ("min_area", "min_truth"):
        if not 0 <= getattr(wanted, name) <= 1:
            raise UserError(f"{name} is a share from 0 to 1, not {getattr(wanted, name)}.")
    for name, choices in (("protocol", PROTOCOLS), ("mask", MASKS)):
        if getattr(wanted, name) not in choices:
            value = getattr(wanted, name)
            raise UserError(f"There is no {name} “{value}”. Choose one of: {', '.join(choices)}.")
    for name, longest in LONGEST_TEXTS.items():
        text = getattr(wanted, name)
        if not isinstance(text, str) or re.search("[\0\ud800-\udfff]", text):
            raise UserError(f"The study's {name} is not plain text. Type it again.")
        if len(text) > longest:
            raise UserError(f"A study's {name} can have {longest:,} characters. Shorten it.")


@derived
def settings(store: Store) -> Settings:
    rows = current.rows(store, [Kind.SETTING], "SELECT name, value FROM current WHERE dataset = 0")
    known = {field.name for field in fields(Settings)}
    return Settings(**{name: json.loads(value) for name, value in rows if name in known})


def checklist(store: Store) -> Checklist:
    return checklist_versions.in_force(store).checklist


def start_with(store: Store, first: Checklist) -> None:
    """Give a study that holds nothing yet another checklist to begin with, and its task."""
    with store.writing():
        store.execute("DELETE FROM checklists")
        checklist_versions.keep(store, first)
        query = "UPDATE study SET value = ? WHERE key = ?"
        store.execute_many(query, [(first.task, "task"), (first.digest, "checklist")])


@derived
def task_name(store: Store) -> str:
    return store.rows("SELECT value FROM study WHERE key = 'task'")[0][0]


def origins(store: Store) -> set[str]:
    """Studies share one if they are copies of one another, or have been merged."""
    return {key for (key,) in store.rows(f"SELECT key FROM study WHERE {IS_ORIGIN}")}
