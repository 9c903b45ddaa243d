"""`Study.compare` and `Study.gate`. Neither counts as exporting frames' errors."""

from pathlib import Path
from typing import TYPE_CHECKING

from hazop_annotator.disk.names import AnyPath
from hazop_annotator.progress import Progress
from hazop_annotator.store.comparison import latest
from hazop_annotator.store.comparison.latest import Question
from hazop_annotator.store.db import private_copy

if TYPE_CHECKING:
    import pandas as pd

    from hazop_annotator.analysis.comparison.policy import Policy
    from hazop_annotator.study.comparison.gate import Verdict
    from hazop_annotator.study.facade import Study


def compare(
    study: "Study",
    candidate: str,
    baseline: str,
    metric: str | None = None,
    *,
    progress: Progress | None = None,
) -> "pd.DataFrame":
    """The candidate less the baseline, on all frames and inside each entry's regions.

    The metric is by default the difficulty, and for an ugly entry what was answered wrongly.
    """
    from hazop_annotator.analysis.comparison.differences import checked, comparison_table

    comparison = checked(study.store, candidate, baseline, metric)
    _catch_up(study, progress)
    latest.remember(study.store, latest.COMPARE, Question(*comparison))
    with study.reading():
        return comparison_table(study.store, comparison).copy()


def gate(
    study: "Study",
    candidate: str | None = None,
    baseline: str | None = None,
    policy: "Policy | AnyPath | None" = None,
    *,
    progress: Progress | None = None,
) -> "Verdict":
    """Whether the candidate may take the baseline's place. `policy` may be a YAML file's path.

    A network that was never chosen on this machine is named as NAME=FILE.onnx.
    """
    from hazop_annotator.study.comparison import gate as gating

    if not isinstance(policy, gating.Policy):
        policy = gating.Policy() if policy is None else gating.read_policy(Path(policy))
    trial = gating.trial_of(study.store, candidate, baseline, policy)
    reached = _catch_up(study, progress, scores_regions=trial.comparison is not None)
    if trial.comparison:
        names = trial.comparison.names
        with_policy = Question(*names, trial.policy.as_json())
        latest.remember(study.store, latest.GATE, with_policy)
        latest.remember(study.store, latest.COMPARE, Question(*names))
    return gating.judge(study.store, trial, reached)


def latest_gate(study: "Study", progress: Progress | None = None) -> "Verdict | None":
    """The last gate of two algorithms, judged again as things are now. None if there was none."""
    from hazop_annotator.study.comparison import gate as gating

    if (asked := latest.question(study.store, latest.GATE)) is None:
        return None
    with study.store.outside_read():
        return gating.judge_again(study.store, asked, _catch_up(study, progress))


def _catch_up(study: "Study", progress: Progress | None, scores_regions: bool = True) -> set[str]:
    """Take in changed files and score new regions. Gives the datasets that could be reached."""
    if study.store.read_only:
        with private_copy.changing(study.store) as copy:
            return _catch_up(type(study)(copy), progress, scores_regions)
    reached = {changes.dataset for changes in study.refresh(progress) if not changes.other_data_at}
    if scores_regions:
        study.score_regions(progress)
    return reached
