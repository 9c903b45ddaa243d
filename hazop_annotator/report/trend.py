"""The sections that lead the report: whether hazards explain the errors, and which of them do."""

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.difficulty.concordance import HARDER
from hazop_annotator.analysis.difficulty.impact import REGIONS, impact_table
from hazop_annotator.errors import counted
from hazop_annotator.figures.catalogue import draw
from hazop_annotator.report.blocks import Block, Chart, Heading, Paragraph
from hazop_annotator.study import Study


def link(study: Study, width: int, keep_blind: bool) -> list[Block]:
    """Without an answer there is no section: the first page has the cause and the next step."""
    if answers.explained(study.store).step:
        return []
    wording = study.task.wording
    blocks: list[Block] = [
        Paragraph(
            f"A frame's difficulty for an algorithm is {wording.definition} "
            f"({wording.difficulty}). Its load is how much hazard it holds: 0 for none, and 0.25 "
            "if hazards cover a quarter of it. If the hazards explain the errors, difficulty "
            "rises with load. That shows that the two go together, not that one causes the other."
        )
    ]
    # A dot's load could tell an analyst which frame it is.
    may_show_frames = study.settings.allow_unblinding or not keep_blind
    if may_show_frames and not (dots := draw(study, "load", width=width)).is_empty:
        blocks.append(Chart(dots))
    return [
        *blocks,
        Heading("The answer for each dataset and algorithm"),
        Paragraph(
            "The line through a dot is the range that the data leave open. Frames with more hazard "
            "are shown to be harder only where the dot is coloured and its whole line lies to the "
            "right of 0.5. Frames of one sequence, or that look alike, count as one unit, and tags "
            "made after a look at the errors do not count."
        ),
        Chart(draw(study, "trend", width=width)),
    ]


def hazards(study: Study, width: int) -> list[Block]:
    table = impact_table(study.store)
    if not table["frames"].any():
        return []
    text = (
        "A small hazard can drown in the rest of its frame, so the errors inside its regions are "
        "set against those outside, and against the same place in other frames."
        if study.task.region_figures
        else "The frames that are tagged with each entry are set against those without it."
    )
    blocks: list[Block] = [
        Paragraph(f"{text} The entries that add most error come first."),
        Chart(draw(study, "hazards", width=width)),
        Heading("For each algorithm"),
    ]
    shown = table[(table["verdict"] == HARDER) & (table["difference"] > 0)]
    if len(drawn := shown[shown["basis"] == REGIONS]):
        worst = drawn.loc[drawn["difference"].idxmax()]
        inside, outside = (worst[f"{worst['measure']}_{side}"] for side in ("inside", "outside"))
        text = (
            f"Of the entries shown to add errors, the widest gap is for {worst['algorithm']} on "
            f"“{worst['title']}” (HID {worst['hid']}) in {worst['dataset']}: {inside:.1f} % of "
            f"the pixels are wrong inside and {outside:.1f} % outside, on "
            f"{counted(worst['frames'], 'frame')}."
        )
        blocks.append(Paragraph(text))
    return [*blocks, Chart(draw(study, "impact", width=width))]
