"""Why a result is empty, and what to do about it."""

from typing import NamedTuple

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.difficulty.samples import samples
from hazop_annotator.analysis.injection.breaking import series_groups
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study import Study


class Advice(NamedTuple):
    title: str
    text: str
    leads_to: str = ""  # a workspace in which to act on it, "add", or "trend"


KEPT_BLIND = Advice(
    "This study keeps analysts blind",
    "A dot shows a frame's errors, and its load could tell which frame that is.",
)


def from_answer(answer: answers.Answer) -> Advice | None:
    """None if it does answer its question."""
    if answer.step is None:
        return None
    return Advice(answer.headline, " ".join(answer.details), answer.step.leads_to)


def next_step(study: Study, dataset: str | None, *, needs_scores: bool = True) -> Advice:
    """What stands between the study and a result about hazard frames."""
    datasets = [each for each in study.datasets if dataset in (None, each.name)]
    if not datasets:
        return Advice("No dataset yet", "Add a dataset, tag its hazards and evaluate it.", "add")
    if needs_scores and not any(
        scores.score_progress(study.store, each.key, name).scored.any()
        for each in datasets
        for name in scores.algorithm_names(study.store)
    ):
        text = "Run an algorithm or add its results. This page fills as frames are scored."
        return Advice("No scores yet", text, "evaluate")
    if not study.analysts:
        return Advice("No tags yet", "Tag the hazards that you see in the frames.", "tag")
    text = "This needs a counted finding: undisputed, large enough, with ground truth"
    if needs_scores:
        text += ", scored, and tagged before its frame's errors were seen"
    return Advice("No hazard frame yet", f"{text}.", "tag")


def for_figure(
    study: Study, name: str, dataset: str | None, why: str, *, is_filtered: bool
) -> Advice:
    """`why` is the figure's own reason for being empty."""
    if name == "breaking":
        made = [each for each in series_groups(study.store) if dataset in (None, each.source)]
        if not made:
            text = (
                "Inject a hazard into real frames at rising strength, to see where each algorithm "
                "breaks. Coverage > Missing makes all that your datasets lack."
            )
            return Advice("No synthetic frames yet", text)
        if not any(each.curves for each in made):
            return Advice("No series is scored yet", "Evaluate the synthetic frames.", "evaluate")
    scored = [each for each in samples(study.store) if dataset in (None, each.dataset)]
    if name in ("trend", "load") and (advice := from_answer(answers.explained(study.store))):
        return advice
    if any(each.is_hazard.any() for each in scored):
        if name == "correlation":
            text = f"{why} The trend needs no frames without hazards."
            return Advice("Too few frames in a group", text, "trend")
        if name == "trend":
            return Advice("No frames to compare", f"{why} Outline the hazards.", "tag")
        if name == "load":
            return Advice("Too few scores yet", f"{why} Evaluate the rest.", "evaluate")
    if is_filtered and study.datasets:
        return Advice("No entry matches", "Change or clear the filter.")
    return next_step(study, dataset)
