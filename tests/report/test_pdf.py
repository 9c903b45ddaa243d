import pytest

from hazop_annotator.analysis.answers import Answer
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report import pdf
from hazop_annotator.report.blocks import (
    Chart,
    Entries,
    Grid,
    Heading,
    Listed,
    Paragraph,
    Report,
    Section,
)
from hazop_annotator.study import Study
from tests.builders import kitti_dataset
from tests.report.pages import pdf_pages

pytestmark = pytest.mark.usefixtures("qapp")


def pages_of(*sections):
    answers = [Answer("Why?", "Because", ())]
    return pdf_pages(pdf.render(Report("Title", "Facts", answers, "Preface", sections, "Imprint")))


def test_a_long_table_repeats_its_header_and_loses_no_row():
    rows = [(f"row{number}", "x" * 150, str(number)) for number in range(80)]
    pages = pages_of(Section("Long", [Grid(("Name", "Word", "Number>"), rows)]))
    assert len(pages) > 2
    assert all("Name Word Number" in page.lines and page.keeps_its_margins for page in pages)
    words = [word for page in pages for word in page.text.split()]
    assert [word for word in words if word.startswith("row")] == [row[0] for row in rows]


def test_headings_stay_with_what_follows_and_the_contents_give_their_pages():
    def blocks(number):
        entries = [Listed(hid, "Title", "#000000", "Listed") for hid in range(1, 2 + 3 * number)]
        table = Grid(("Header",), [("Cell",)] * (number + 1))
        return [Heading("Above"), Paragraph("Above"), table, Heading("Above"), Entries(entries)]

    pages = pages_of(*(Section(f"Part{number}", blocks(number)) for number in range(24)))
    for number, page in enumerate(pages, 1):
        assert page.lines[-1].replace(" ", "") == f"Imprint{number}"
        assert page.lines[-2].endswith(("Cell", "Listed"))
        parts = [line for line in page.lines if "Part" in line and "p." not in line]
        assert all(f"{part} p. {number}" in pages[0].text for part in parts)
    assert sum(page.text.count("Part") for page in pages) == 2 * 24


@pytest.mark.parametrize("text", ['#read("report.json") *a* $b$ <c> @d // \\u{41}', "Дорога Οδός"])
def test_text_stays_text(text):
    (page,) = pages_of(Section(text, [Paragraph(f"{text}\0\ud800"), Grid((text,), [(text,)])]))
    assert page.text.count(text) == 5


def test_a_figure_taller_than_a_page_goes_on_overleaf(tmp_path):
    with Study.create(tmp_path / "work.hazop") as study:
        study.add(kitti_dataset(tmp_path / "road", frames=1))
        narrow = draw(study, "coverage", width=600)
        hids = {str(entry.hid) for entry in study.checklist}
    pages = pages_of(Section("Tall", [Chart(narrow)]))
    assert sum(not hids.isdisjoint(" ".join(page.lines[:-1]).split()) for page in pages) > 1
    assert hids <= {word for page in pages for word in page.text.split()}
