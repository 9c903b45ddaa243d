"""The section on two algorithms. It names no frame, since a report lifts nobody's blind."""

from hazop_annotator.analysis.comparison.differences import BETTER, UNTESTED, WORSE
from hazop_annotator.errors import counted, listing
from hazop_annotator.figures.charts.comparison import draw
from hazop_annotator.report.blocks import Block, Chart, Grid, Heading, Paragraph
from hazop_annotator.study import Study
from hazop_annotator.study.comparison import listings


def differences(study: Study, width: int) -> list[Block]:
    """Of the two that were last compared or gated, else of the two newest."""
    comparison = listings.latest_comparison(study)
    if comparison is None or (drawing := draw(study, comparison, width=width)).is_empty:
        return []
    candidate, baseline = comparison.names
    table = listings.rows(study, comparison, None)
    sentences = [f"The candidate, {candidate}, is set against the baseline, {baseline}."]
    for verdict in (WORSE, BETTER):
        rows = table[table["verdict"] == verdict].itertuples()
        places = dict.fromkeys(f"{row.title} ({row.dataset})" for row in rows)
        sentences.append(
            f"It is {verdict} on: {listing(places, 6)}."
            if places
            else f"Nowhere is it clearly {verdict}."
        )
    if untested := int((table["verdict"] == UNTESTED).sum()):
        sentences.append(f"{untested} of {counted(len(table), 'row')} cannot be tested.")
    blocks: list[Block] = [Paragraph(" ".join(sentences)), Chart(drawing)]
    points = [
        (f"{row.hid} {row.title}", row.dataset, row.baseline_note, row.candidate_note)
        for row in listings.breaking_points(study, comparison, None).itertuples()
    ]
    if points:
        headers = ("Injected entry", "Dataset", f"{baseline} breaks", f"{candidate} breaks")
        blocks += [Heading("Breaking points side by side"), Grid(headers, points)]
    aside = "The Compare page shows the frames that got worst, with both error maps."
    return [*blocks, Paragraph(aside, is_aside=True)]
