"""A PDF as another program reads it."""

from typing import NamedTuple

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

MARGIN = 38  # points


class Page(NamedTuple):
    lines: list[str]  # the footer is the last
    pictures: int
    keeps_its_margins: bool

    @property
    def text(self):
        return " ".join(self.lines)


def pdf_pages(data):
    with pypdfium2.PdfDocument(data) as document:
        return [_read(page) for page in document]


def _read(page):
    text = page.get_textpage()
    boxes = [text.get_rect(number) for number in range(text.count_rects())]
    return Page(
        [" ".join(line.split()) for line in text.get_text_bounded().splitlines()],
        len(list(page.get_objects([FPDF_PAGEOBJ_IMAGE]))),
        all(
            left > MARGIN and right < page.get_width() - MARGIN and bottom > MARGIN / 2
            for left, bottom, right, _ in boxes
        ),
    )
