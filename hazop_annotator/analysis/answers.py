"""The results in plain sentences, which claim no more than the tables do."""

from typing import Any, NamedTuple

import pandas as pd

from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.difficulty.auc import FEWEST_FRAMES, FEWEST_SEQUENCES
from hazop_annotator.analysis.difficulty.correlation import (
    EASIER,
    HARDER,
    OTHERS,
    UNCLEAR,
    UNTESTED,
    correlation_table,
)
from hazop_annotator.errors import counted, listing
from hazop_annotator.store import Store, settings

_NAMED = 5  # entries that a sentence names


class Answer(NamedTuple):
    question: str
    headline: str
    details: tuple[str, ...]


def three_answers(store: Store) -> tuple[Answer, Answer, Answer]:
    with store.reading():
        return covered(store), missed(store), explained(store)


def covered(store: Store) -> Answer:
    checklist, hids = settings.checklist(store), statuses.covered_hids(store)
    table = statuses.contributions_table(store)
    details = []
    if (alone := table.loc[table["analysts"] == 1, "dataset"]).size:
        details.append(f"Only one analyst worked on {listing(alone)}; the method asks for two.")
    if not hids:
        details.append("No finding is counted yet.")
    elif len(table) == 1:
        details.insert(0, f"{_titles(store, hids)}.")
    else:
        details += [
            f"{row.dataset} covers {row.covered}"
            + (f" ({row.only_here} only there)." if row.covered else ".")
            for row in table.itertuples()
        ]
    headline = f"{len(hids)} of {counted(len(checklist), 'entry', 'entries')} covered"
    return Answer("Which hazards does the test set cover?", headline, tuple(details))


def missed(store: Store) -> Answer:
    table = statuses.missing_table(store)
    ugly = int((table["test_case"] == "ugly").sum())
    states = table["state"].value_counts()
    wording = {
        statuses.UNUSABLE: "seen only in a form that does not count",
        statuses.ABSENT: "searched for and not found",
        statuses.NOT_SEARCHED: "not searched for yet",
    }
    details = [f"{states[state]} {text}." for state, text in wording.items() if state in states]
    if len(table):
        kinds = counted(len(table) - ugly, "border case"), counted(ugly, "negative case")
        details.insert(0, f"{kinds[0]} and {kinds[1]}.")
    headline = f"{counted(len(table), 'entry', 'entries')} missing" if len(table) else "None"
    return Answer("Which does it miss?", headline, tuple(details))


def explained(store: Store) -> Answer:
    question = "Do the hazards explain where algorithms fail?"
    table = correlation_table(store)
    table = table[table["against"] == OTHERS]
    if table.empty:
        return Answer(question, "Not evaluated yet", ("No frame has a score.",))
    details = [_of_dataset(rows) for _, rows in table.groupby("dataset", sort=False)]
    scored = set(table["dataset"])
    if unscored := [name for name in statuses.dataset_names(store) if name not in scored]:
        details.append(f"No scores yet for {listing(unscored)}.")
    if table["auc"].notna().any():
        details.append(
            "AUC: the chance that a hazard frame is the harder of two; 0.5 is a toss-up."
        )
    if 0 < table["verdict"].isin((HARDER, EASIER)).sum() < len(table):
        details.append("Each comparison stands alone: chance makes up to 1 in 20 look clear.")
    return Answer(question, _headline(table), tuple(details))


def sentence(row: Any) -> str:
    """One row of the correlation table, as given by `itertuples`."""
    controls = "other frame" if row.against == OTHERS else "reviewed frame"
    groups = counted(row.hazard_frames, "hazard frame"), counted(row.other_frames, controls)
    where = f"In {row.dataset}, with {row.algorithm},"
    if pd.isna(row.auc):
        text = (
            f"{where} {groups[0]} and {groups[1]} are too few to compare: "
            f"each group needs {FEWEST_FRAMES}."
        )
        return text + _so_far(row.scored, row.scorable)
    means = (
        f"{groups[0]} have a mean difficulty of {row.mean_hazard:.1f} %, "
        f"{groups[1]} {row.mean_other:.1f} %"
    )
    if row.verdict == UNTESTED:
        text = (
            f"{where} {means} (AUC {row.auc:.2f}). That describes these frames only: ruling out "
            f"chance takes {FEWEST_SEQUENCES} sequences in each group, and there are "
            f"{row.hazard_sequences:,} and {row.other_sequences:,}."
        )
    else:
        claim = {
            HARDER: "hazard frames are harder",
            EASIER: "hazard frames are easier",
            UNCLEAR: "the data show no clear difference",
        }[row.verdict]
        text = (
            f"{where} {claim}: {means} (AUC {row.auc:.2f}, 95 % interval {row.auc_low:.2f} to "
            f"{row.auc_high:.2f}, {p_text(row.p_value)})."
        )
    if row.left_out:
        text += f" Left out: {counted(row.left_out, 'frame')} with only uncounted or assisted tags."
    return text + _so_far(row.scored, row.scorable)


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def _headline(table: pd.DataFrame) -> str:
    verdicts = table["verdict"].value_counts()
    harder, easier = verdicts.get(HARDER, 0), verdicts.get(EASIER, 0)
    if harder == len(table) or easier == len(table):
        text = f"Hazard frames are {HARDER if harder else EASIER}"
    elif harder or easier:
        found = [f"{word} in {verdicts[word]}" for word in (HARDER, EASIER) if word in verdicts]
        text = f"Hazard frames are {' and '.join(found)} of {len(table)} comparisons"
    elif UNCLEAR in verdicts:
        text = "No clear difference"
    elif table["auc"].notna().any():
        text = f"AUC {_span(table['auc'])}, too few sequences to be sure"
    else:
        text = "Too few frames to tell"
    return text + (", so far" if (table["scored"] < table["scorable"]).any() else "")


def _of_dataset(rows: pd.DataFrame) -> str:
    if len(rows) == 1:
        return sentence(next(rows.itertuples()))
    first = rows.iloc[0]
    wording = {
        HARDER: "hazard frames are harder",
        EASIER: "hazard frames are easier",
        UNCLEAR: "there is no clear difference",
        UNTESTED: "there are too few sequences to rule out chance",
        "": f"there are too few frames to compare ({FEWEST_FRAMES} in each group)",
    }
    verdicts = rows["verdict"].where(rows["auc"].notna(), "")
    clauses = []
    for verdict, claim in wording.items():
        if len(these := rows[verdicts == verdict]):
            is_all = len(these) == len(rows) > 3
            who = f"all {len(rows)} algorithms" if is_all else listing(these["algorithm"])
            figures = f" (AUC {_span(these['auc'])})" if verdict else ""
            clauses.append(f"{claim} for {who}{figures}")
    if (rows["verdict"] == UNTESTED).all() and rows["auc"].notna().all():
        means = [_span(rows[name], ".1f") for name in ("mean_hazard", "mean_other")]
        clauses.insert(
            0, f"hazard frames have a mean difficulty of {means[0]} %, others {means[1]} %"
        )
    so_far = _so_far(rows["scored"].min(), first["scorable"], rows["scored"].nunique() > 1)
    hazards, others = rows[["hazard_frames", "other_frames"]].max()
    sizes = f"{counted(hazards, 'hazard frame')}, {counted(others, 'other')}"
    if left_out := rows["left_out"].max():
        sizes += f", {left_out:,} left out"
    return f"In {first['dataset']} ({sizes}), {'; '.join(clauses)}.{so_far}"


def _span(values: pd.Series, style: str = ".2f") -> str:
    return " to ".join(
        dict.fromkeys(format(value, style) for value in (values.min(), values.max()))
    )


def _so_far(scored: int, scorable: int, varies: bool = False) -> str:
    if scored == scorable:
        return ""
    return f" {'At least ' if varies else ''}{scored:,} of {scorable:,} scored."


def _titles(store: Store, hids: set[int]) -> str:
    entries = (entry for entry in settings.checklist(store) if entry.hid in hids)
    return listing((f"{entry.title} ({entry.hid})" for entry in entries), _NAMED)
