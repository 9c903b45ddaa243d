"""The section on injected hazards."""

from hazop_annotator.analysis.injection.breaking import series_groups
from hazop_annotator.errors import counted
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report.blocks import Block, Chart, Grid, Notice, Paragraph, percent, rest_of
from hazop_annotator.study import Study

_MOST_ROWS = 150


def points(study: Study, width: int) -> list[Block]:
    made = series_groups(study.store)
    if not made:
        return []
    entries = counted(len({group.hid for group in made}), "entry", "entries")
    frames = sum(len(group.series) * len(group.strengths) for group in made)
    blocks: list[Block] = [
        Paragraph(
            f"This section rests on {counted(frames, 'synthetic frame')}: real frames into which "
            f"{entries} {'was' if entries.startswith('1 ') else 'were'} injected at rising "
            "strength, with the ground truth still correct. They count in no other result. An "
            "algorithm's breaking point is the first strength at which its mean error is in a "
            "harder bin than on the clean frames."
        )
    ]
    is_mixed = len({group.source for group in made}) > 1
    rows = [
        (
            f"{group.hid} {group.title}" + (f", in {group.source}" if is_mixed else ""),
            curve.algorithm,
            str(len(curve.values)),
            percent(curve.bad4[0]),
            percent(curve.bad4[-1]),
            group.verdict(curve),
        )
        for group in made
        for curve in group.curves
    ]
    if not rows:
        return [*blocks, Notice("No series has been scored yet. Evaluate the study.")]
    headers = ("Injected entry", "Algorithm", "Frames>", "Clean>", "Strongest>", "Breaking point")
    return [
        *blocks,
        Chart(draw(study, "breaking", width=width)),
        Grid(headers, rows[:_MOST_ROWS]),
        *rest_of(len(rows), _MOST_ROWS, "breaking"),
    ]
