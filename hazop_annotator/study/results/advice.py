"""Why a result is empty, and what to do about it."""

from typing import NamedTuple

from hazop_annotator.analysis.injection.breaking import series_groups
from hazop_annotator.store.evaluation import scores
from hazop_annotator.study import Study


class Advice(NamedTuple):
    title: str
    text: str
    workspace: str = ""  # in which to act on it


def next_step(study: Study, dataset: str | None, *, needs_scores: bool = True) -> Advice:
    """What stands between the study and a result about hazard frames."""
    datasets = [each for each in study.datasets if dataset in (None, each.name)]
    if not datasets:
        return Advice("No dataset yet", "Add a dataset, tag its hazards and evaluate it.", "tag")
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


def for_figure(study: Study, name: str, dataset: str | None, *, is_filtered: bool) -> Advice:
    if name == "breaking":
        made = [each for each in series_groups(study.store) if dataset in (None, each.source)]
        if not made:
            text = (
                "Inject a hazard into real frames at rising strength, to see where each algorithm "
                "breaks. The page “Missing” makes all that your datasets lack."
            )
            return Advice("No synthetic frames yet", text)
        if not any(each.curves for each in made):
            return Advice("No series is scored yet", "Evaluate the synthetic frames.", "evaluate")
    if is_filtered and study.datasets:
        return Advice("No entry matches", "Change or clear the filter.")
    return next_step(study, dataset)
