"""What a report is made of. All text is plain; the renderers add their own markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from hazop_annotator.analysis.answers import Answer
from hazop_annotator.figures.figure import Figure

NOTHING = "–"


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_aside: bool = False  # small print


@dataclass(frozen=True)
class Notice:
    """What a reader must not miss."""

    text: str


@dataclass(frozen=True)
class Grid:
    """A table. A header that ends in > is of a column of figures."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def headers(self) -> list[str]:
        return [column.removesuffix(">") for column in self.columns]

    @property
    def is_numeric(self) -> list[bool]:
        return [column.endswith(">") for column in self.columns]


@dataclass(frozen=True)
class Chart:
    drawing: Figure
    is_indivisible: bool = False  # it is read down columns, so a page break would jumble it


class Listed(NamedTuple):
    hid: int
    title: str
    colour: str
    criterion: str = ""


@dataclass(frozen=True)
class Entries:
    """Checklist entries with their criteria, read row by row."""

    entries: Sequence[Listed]


class Example(NamedTuple):
    entry: Listed
    jpeg: bytes | None
    lack: str  # why there is no picture
    origin: str
    note: str


@dataclass(frozen=True)
class Gallery:
    examples: Sequence[Example]


Block = Heading | Paragraph | Notice | Grid | Chart | Entries | Gallery


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    title: str
    facts: str
    answers: Sequence[Answer]
    preface: str
    sections: Sequence[Section]
    imprint: str
    scope: Sequence[str] = ()  # its paragraphs


def figure(value: float) -> str:
    return NOTHING if pd.isna(value) else f"{value:.2f}".replace("-", "−")


def percent(value: float) -> str:
    return NOTHING if pd.isna(value) else f"{value:.1f} %"


def shortened(text: str, most: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def rest_of(total: int, shown: int, table: str) -> list[Block]:
    """The line under a list that was cut short."""
    text = f"These are {shown} of {total:,}. The table “{table}” has them all."
    return [Paragraph(text, is_aside=True)] if total > shown else []
