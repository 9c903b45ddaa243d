"""The tables that a study gives. A new one is a function of the store, and one line here."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store
from hazop_annotator.tasks import HasInjection, Task

if TYPE_CHECKING:
    import pandas as pd


class Table(NamedTuple):
    function: str  # in `analysis`; named, not imported, since pandas would slow the window's start
    description: str
    is_scored: bool = False  # its figures depend on the protocol and the mask
    needs_files: bool = True  # it can change when a dataset's files do
    needs: type = Task  # a capability of the study's task


TABLES = {
    "checklist": Table(
        "datasets.inventory:checklist_table", "The checklist's entries", needs_files=False
    ),
    "datasets": Table("datasets.inventory:datasets_table", "A survey of the datasets"),
    "frames": Table("datasets.inventory:frames_table", "Every frame"),
    "truth": Table("datasets.truth:truth_table", "Each frame's size and ground truth"),
    "tags": Table("tagging.tags:tags_table", "Every tag, rejection and review, by region"),
    "findings": Table("tagging.unassisted:findings_table", "What the opinions add up to"),
    "agreement": Table("team.agreement:agreement", "How far the analysts agree"),
    "confusions": Table("team.agreement:confusions", "Entries given to the same region"),
    "review": Table("review.queues:review_table", "What waits for a reviewer"),
    "rulings": Table("review.queues:rulings_table", "Reviewers' decisions"),
    "conflicts": Table("team.conflicts:conflicts_table", "Changed in two places at once"),
    "progress": Table("team.workload:progress_table", "Each analyst's progress"),
    "assignments": Table("team.workload:assignments_table", "Who was dealt which frame"),
    "coverage": Table("coverage.statuses:coverage_table", "Entries by datasets"),
    "missing": Table("coverage.statuses:missing_table", "The entries that no dataset covers"),
    "contributions": Table("coverage.statuses:contributions_table", "What each dataset adds"),
    "compact": Table("coverage.compact:compact_table", "The fewest frames with every hazard"),
    "trend": Table("difficulty.trend:trend_table", "Does more hazard mean more errors?", True),
    "units": Table("difficulty.units:units_table", "The frames that count as one", True),
    "bins": Table("difficulty.bins:bins_table", "All frames and hazard frames per bin", True),
    "correlation": Table("difficulty.correlation:correlation_table", "Are hazards harder?", True),
    "impact": Table("difficulty.impact:impact_table", "Errors inside and outside hazards", True),
    "hazards": Table("difficulty.impact:hazards_table", "Entries by their effect", True),
    "shares": Table("difficulty.impact:shares_table", "Pixels and errors in hazard regions", True),
    "subsets": Table("difficulty.subsets:subsets_table", "Means of the first k frames", True),
    "ranking": Table("difficulty.subsets:ranking_table", "Ranks on all and hazard frames", True),
    "unexplained": Table("difficulty.unexplained:unexplained_table", "Hard but untagged", True),
    "comparison": Table("comparison.differences:latest_table", "The last comparison", True),
    "effects": Table(
        "injection.synthetic:effects_table",
        "The hazards that can be injected",
        needs=HasInjection,
    ),
    "synthetic": Table(
        "injection.synthetic:synthetic_table",
        "Each injected frame's recipe",
        needs=HasInjection,
    ),
    "curves": Table(
        "injection.breaking:curves_table",
        "Error against injected strength",
        True,
        needs=HasInjection,
    ),
    "breaking": Table(
        "injection.breaking:breaking_table",
        "Where algorithms break",
        True,
        needs=HasInjection,
    ),
    "scores": Table("evaluation.scores:scores_table", "Each frame's errors and bin", True),
    "metrics": Table("evaluation.scores:metrics_table", "Whole-dataset figures", True),
    "failures": Table("evaluation.scores:failures_table", "Frames that could not be scored", True),
    "algorithms": Table("evaluation.scores:algorithms", "Algorithms' versions and parameters"),
}

_WITHOUT_ERRORS = ("failures", "units")  # they rest on scores and name frames, but give no errors
OF_REGIONS = ("impact", "hazards", "shares", "comparison")  # they need the scores of new regions
OF_UNITS = ("trend", "units", "correlation")  # they need to know which frames look alike

# The tables that a task names among its `breakdowns`.
BREAKDOWNS = {
    "classes": "IoU and UIoU by class",
    "uiou_curve": "Mean UIoU at each confidence threshold",
    "videos": "AUC by video",
    "roc": "The ROC curve of all frames",
}
_BREAKDOWN = "evaluation.scores:breakdown"


def offered(store: Store) -> dict[str, Table]:
    """Those that apply to the study's task."""
    task = study_task(store)
    usual = {name: each for name, each in TABLES.items() if isinstance(task, each.needs)}
    return usual | {name: Table(_BREAKDOWN, BREAKDOWNS[name], True) for name in task.breakdowns}


def gives_frames_errors(store: Store, name: str, rows: "pd.DataFrame") -> bool:
    """Whether those rows of that table tell how hard single frames are."""
    name = name.casefold()
    is_by_frame = "frame" in rows.columns and name not in _WITHOUT_ERRORS
    return is_by_frame and offered(store)[name].is_scored and not rows.empty


def table(store: Store, name: str) -> "pd.DataFrame":
    known, name = offered(store), name.casefold()
    if name not in known:
        raise UserError(f"This study has no table “{name}”. Choose one of: {', '.join(known)}.")
    function = resolve_name(f"hazop_annotator.analysis.{known[name].function}")
    with store.reading():
        return (function(store, name) if name in BREAKDOWNS else function(store)).copy()
