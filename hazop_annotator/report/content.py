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
    gate,
    metrics,
    provenance,
    trend,
    trust,
)
from hazop_annotator.report.blocks import Report, Section
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.study import Study
from hazop_annotator.study.comparison.gate import Verdict

_PREFACE = (
    "A good test set holds the situations that make an algorithm fail. Following Zendel et al. "
    "(“Analyzing Computer Vision Data: The Good, the Bad and the Ugly”, CVPR 2017), analysts look "
    "for each entry of a checklist of visual hazards, known by its hazard ID (HID). What they say "
    "of one entry in one frame adds up to a finding, and a frame with a counted finding is a "
    "hazard frame. If the hazards matter, algorithms make more errors where a frame holds more of "
    "them."
)


def describe(
    study: Study,
    figure_width: int,
    title: str | None = None,
    progress: Progress | None = None,
    keep_blind: bool = False,
    verdict: Verdict | None = None,
) -> Report:
    parts = {
        "Do frames with more hazard have more errors?": lambda: trend.link(
            study, figure_width, keep_blind
        ),
        "Which hazards matter": lambda: trend.hazards(study, figure_width),
        "The gate": lambda: gate.checks(verdict),
        "Comparison": lambda: comparison.differences(study, figure_width),
        "The test set": lambda: coverage.datasets(study),
        "Coverage": lambda: coverage.matrix(study, figure_width),
        "Hazards that are not covered": lambda: coverage.missing(study),
        "Metrics": lambda: metrics.measures(study, figure_width),
        "Difficulty": lambda: [
            *difficulty.correlation(study, figure_width),
            *difficulty.unexplained(study, keep_blind),
        ],
        "Small subsets": lambda: difficulty.subsets(study, figure_width),
        "Breaking points": lambda: breaking.points(study, figure_width),
        "Examples": lambda: examples.gallery(study),
        "Agreement": lambda: trust.agreement(study),
        "The blind": lambda: trust.blindness(study),
        "What was left out": lambda: [*trust.left_out(study), *trust.doubts(study)],
        "What a rerun needs": lambda: provenance.rerun(study, progress),
    }
    sections = []
    for done, (heading, blocks_of) in enumerate(parts.items()):
        if progress:
            progress(done, len(parts))
        if blocks := blocks_of():
            sections.append(Section(heading, blocks))
    today = date.today()
    return Report(
        title or study.settings.title.strip() or study.path.stem,
        _facts(study),
        [*_answers(study), *([gate.answer(verdict)] if verdict else [])],
        _PREFACE,
        sections,
        f"HAZOP Annotator {__version__} · {today.isoformat()} · "
        f"revisions {provenance.revisions(study.store).fingerprint}",
        [line for line in study.settings.scope.splitlines() if line.strip()],
    )


def _answers(study: Study) -> list[Answer]:
    """The trend leads. What each of several datasets covers is left to a table."""
    covered, missed, explained = three_answers(study.store)
    hids, names = covered_hids(study.store), dataset_names(study.store)
    if hids and len(names) > 1:
        titles = listing((entry.title for entry in study.checklist if entry.hid in hids), 6)
        counts = tuple(f"{name} covers " for name in names)
        rest = (text for text in covered.details if not text.startswith(counts))
        covered = covered._replace(details=(f"{titles}.", *rest))
    return [explained, covered, missed]


def _facts(study: Study) -> str:
    real = dataset_names(study.store)
    counts = {
        "dataset": len(real),
        "frame": sum(len(study.frames(name)) for name in real),
        "analyst": len(study.analysts),
        "algorithm": len(algorithm_names(study.store)),
    }
    return " · ".join(counted(number, noun) for noun, number in counts.items())
