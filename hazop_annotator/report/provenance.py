"""What someone needs in order to get the same results, and to tell that they have."""

import hashlib
import json
import platform
import re
from importlib.metadata import version
from typing import Any, NamedTuple

from hazop_annotator import __version__
from hazop_annotator.analysis.evaluation.scores import algorithms, dataset_ranges, protocol_caption
from hazop_annotator.errors import counted, share
from hazop_annotator.report.blocks import NOTHING, Block, Grid, Heading, Paragraph, shortened
from hazop_annotator.store import Store, derived
from hazop_annotator.store.db.canonical_json import to_json
from hazop_annotator.store.log.revisions import as_lines
from hazop_annotator.study import Study
from hazop_annotator.tasks import HasMatchers

_LIBRARIES = ("numpy", "scipy", "pandas", "numba")
_FOLDERS = re.compile(r".*[/\\](?=[^/\\])", re.DOTALL)


class Revisions(NamedTuple):
    number: int
    fingerprint: str


@derived
def revisions(store: Store) -> Revisions:
    lines = as_lines(store)
    return Revisions(len(lines), _digest("\n".join(lines)))


def rerun(study: Study) -> list[Block]:
    import cv2

    store, rules, checklist = study.store, study.settings, study.checklist
    log, ranges = revisions(store), dataset_ranges(store)
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    facts = [
        ("Revisions", f"{log.fingerprint} ({counted(log.number, 'revision')})"),
        (
            "Checklist",
            f"{checklist.name}, {counted(len(checklist), 'entry', 'entries')}, "
            f"digest {checklist.digest}. {shortened(checklist.note, 600)}",
        ),
        (
            "Counted findings",
            f"{'Confirmed and single' if rules.count_single else 'Confirmed'} ones that cover at "
            f"least {share(rules.min_area)} of the image, with ground truth on at least "
            f"{share(rules.min_truth)} of their region, or half of the frame's share where that "
            "is under 10 %.",
        ),
        ("Blind", f"Analysts {'may ask to' if rules.allow_unblinding else 'cannot'} lift it."),
        ("Scoring", f"Scores use {protocol_caption(store)}."),
        (
            "Software",
            f"HAZOP Annotator {__version__}, Python {platform.python_version()}, "
            f"OpenCV {cv2.__version__}, {libraries}.",
        ),
    ]
    blocks: list[Block] = [
        Paragraph(
            "The study file and these settings give the same results again; every random draw is "
            "seeded. Two studies with the same fingerprint of revisions hold the same tags, "
            "rulings and settings, in whatever order they were merged."
        ),
        Grid(("Item", "Value"), facts),
    ]
    if study.datasets:
        rows = [
            (each.name, _digest(to_json(each.fingerprint)), str(ranges.get(each.name, NOTHING)))
            for each in study.datasets
        ]
        headers = ("Dataset", "Fingerprint of sampled files", "Search range>")
        shown = 3 if isinstance(study.task, HasMatchers) else 2
        blocks += [Heading("Datasets"), Grid(headers[:shown], [row[:shown] for row in rows])]
    if len(known := algorithms(store)):
        rows = [
            (row.algorithm, _kind(row), _parameters(row.parameters)) for row in known.itertuples()
        ]
        blocks += [Heading("Algorithms"), Grid(("Algorithm", "Version", "Parameters"), rows)]
    return blocks


def _kind(row: Any) -> str:
    if row.kind == "results":
        return "added results"
    own = _without_folders(row.version)
    return own if row.matcher in ("", row.algorithm) else f"{row.matcher} {own}"


def _parameters(text: str) -> str:
    pairs = (f"{name}={_without_folders(value)}" for name, value in json.loads(text).items())
    return shortened(", ".join(pairs), 1500) or NOTHING


def _without_folders(value: object) -> str:
    """A parameter can name a file, such as weights. Where it lies is the user's own business."""
    text = str(value)
    return _FOLDERS.sub("…/", text, count=1) if re.search(r"[/\\]", text) else text


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
