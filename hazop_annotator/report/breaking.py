"""The section on injected hazards."""

from hazop_annotator.analysis.injection.breaking import trials
from hazop_annotator.errors import counted
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report.blocks import Block, Chart, Grid, Notice, Paragraph, percent, rest_of
from hazop_annotator.study import Study

_MOST_ROWS = 150


def points(study: Study, width: int) -> list[Block]:
    made = trials(study.store)
    if not made:
        return []
    entries = counted(len({trial.hid for trial in made}), "entry", "entries")
    frames = sum(len(trial.series) * len(trial.strengths) for trial in made)
    blocks: list[Block] = [
        Paragraph(
            f"This section rests on {counted(frames, 'synthetic frame')}: real frames into which "
            f"{entries} {'was' if entries.startswith('1 ') else 'were'} injected at rising "
            "strength, with the ground truth still correct. They count in no other result. An "
            "algorithm's breaking point is the first strength at which its mean error is in a "
            "harder bin than on the clean frames."
        )
    ]
    is_mixed = len({trial.source for trial in made}) > 1
    rows = [
        (
            f"{trial.hid} {trial.title}" + (f", in {trial.source}" if is_mixed else ""),
            curve.algorithm,
            str(len(curve.values)),
            percent(curve.bad4[0]),
            percent(curve.bad4[-1]),
            trial.verdict(curve),
        )
        for trial in made
        for curve in trial.curves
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
