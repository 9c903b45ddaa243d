"""What the report says, in its order."""

from datetime import date

from hazop_annotator import __version__
from hazop_annotator.analysis.answers import Answer, three_answers
from hazop_annotator.analysis.coverage.statuses import covered_hids, dataset_names
from hazop_annotator.errors import counted, listing
from hazop_annotator.progress import Progress
from hazop_annotator.report import (
    breaking,
    comparison,
    coverage,
    difficulty,
    examples,
    metrics,
    provenance,
    trust,
)
from hazop_annotator.report.blocks import Report, Section
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.study import Study

_PREFACE = (
    "A good test set holds the situations that make an algorithm fail. Following Zendel et al. "
    "(“Analyzing Computer Vision Data: The Good, the Bad and the Ugly”, CVPR 2017), analysts look "
    "for each entry of a checklist of visual hazards, known by its hazard ID (HID). What they say "
    "of one entry in one frame adds up to a finding, and a frame with a counted finding is a "
    "hazard frame. If the hazards matter, algorithms make more errors on those frames than on the "
    "others."
)


def describe(
    study: Study,
    figure_width: int,
    title: str | None = None,
    progress: Progress | None = None,
    keep_blind: bool = False,
) -> Report:
    parts = {
        "The test set": lambda: coverage.datasets(study),
        "Coverage": lambda: coverage.matrix(study, figure_width),
        "Missing hazards": lambda: coverage.missing(study),
        "Metrics": lambda: metrics.measures(study, figure_width),
        "Difficulty": lambda: [
            *difficulty.correlation(study, figure_width),
            *difficulty.unexplained(study, keep_blind),
        ],
        "Impact of each hazard": lambda: difficulty.impact(study, figure_width),
        "Small subsets": lambda: difficulty.subsets(study, figure_width),
        "Breaking points": lambda: breaking.points(study, figure_width),
        "Comparison": lambda: comparison.differences(study, figure_width),
        "Examples": lambda: examples.gallery(study),
        "Agreement": lambda: trust.agreement(study),
        "The blind": lambda: trust.blindness(study),
        "What was left out": lambda: [*trust.left_out(study), *trust.doubts(study)],
        "What a rerun needs": lambda: provenance.rerun(study),
    }
    sections = []
    for done, (heading, blocks_of) in enumerate(parts.items()):
        if progress:
            progress(done, len(parts))
        if blocks := blocks_of():
            sections.append(Section(heading, blocks))
    today = date.today()
    return Report(
        title or study.path.stem,
        _facts(study),
        _answers(study),
        _PREFACE,
        sections,
        f"HAZOP Annotator {__version__} · {today.isoformat()} · "
        f"revisions {provenance.revisions(study.store).fingerprint}",
    )


def _answers(study: Study) -> list[Answer]:
    """With one dataset the first answer names its entries. Here it does so with several, too."""
    first, *rest = three_answers(study.store)
    hids = covered_hids(study.store)
    if hids and len(dataset_names(study.store)) > 1:
        titles = listing((entry.title for entry in study.checklist if entry.hid in hids), 6)
        first = first._replace(details=(f"{titles}.", *first.details))
    return [first, *rest]


def _facts(study: Study) -> str:
    real = dataset_names(study.store)
    counts = {
        "dataset": len(real),
        "frame": sum(len(study.frames(name)) for name in real),
        "analyst": len(study.analysts),
        "algorithm": len(algorithm_names(study.store)),
    }
    return " · ".join(counted(number, noun) for noun, number in counts.items())
