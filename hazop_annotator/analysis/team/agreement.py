"""How far the analysts agree. It rests on their opinions alone, so no ruling raises it."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from hazop_annotator.analysis import records
from hazop_annotator.analysis.records import first_that_applies
from hazop_annotator.analysis.team import coefficients, overlap
from hazop_annotator.analysis.team.ratings import BLIND, MODES, Ratings, ratings, stated_units
from hazop_annotator.errors import counted
from hazop_annotator.store import Store, derived, settings
from hazop_annotator.store.datasets import references

ALL = "all"
Counts = dict[str, np.ndarray]  # each is dataset x entry, with the totals in front

# From which figure each reading holds. Krippendorff asks for 0.8, and accepts 2/3 tentatively.
GOOD, POOR = 2 / 3, 0.4
READINGS = {
    0.8: "agree well",
    GOOD: "agree fairly well",
    POOR: "agree in part",
    0.2: "agree poorly",
    -np.inf: "do not agree",
}
_WIDE_INTERVAL = 0.4
_MOST_ROWS_IN_FULL = 50_000  # of one mode. In a larger table nearly all would hold no figure


@derived
def agreement(store: Store) -> pd.DataFrame:
    """A row per mode, analysts, dataset and HID. Blind, the team and the totals come first.

    In the team's rows, `both_yes` and `one_yes` are summed over its pairs.
    """
    blind, final = (ratings(store, mode) for mode in MODES)
    last = _table(store, MODES[1])
    first = last.assign(mode=BLIND) if blind is final else _table(store, BLIND)
    return pd.concat([first, last], ignore_index=True)


def headline(store: Store, dataset: str = ALL, mode: str = BLIND) -> pd.Series:
    """The team's row over all entries."""
    table = agreement(store)
    is_total = (table["hid"] == ALL) & (table["analysts"] == ALL) & (table["mode"] == mode)
    return table[is_total & (table["dataset"] == dataset)].iloc[0]


def plain_reading(row: Mapping[str, Any] | pd.Series) -> str:
    """A row of the table as sentences."""
    if pd.isna(row["positive_agreement"]):
        return f"Agreement cannot be measured: {row['note']}."
    both, one = int(row["both_yes"]), int(row["one_yes"])
    low, high = row["positive_low"], row["positive_high"]
    text = (
        f"The analysts {row['reading']}. Where one tagged a hazard, another who judged the frame "
        f"tagged it too {row['positive_agreement']:.0%} of the time (95% interval {low:.0%} to "
        f"{high:.0%}): both said yes in {counted(both, 'case')}, and only one in {one:,}."
    )
    if high - low > _WIDE_INTERVAL:
        text += " That rests on few sequences, so it may well change."
    return text


def units_behind(
    store: Store, dataset: str, hid: int | str, analysts: str, mode: str
) -> pd.DataFrame:
    """frame_key, hid, both_yes, one_yes: the units of a row on which someone says yes."""
    rated = ratings(store, mode)
    raters = _teams(rated)[analysts]
    yes = rated.yes[:, raters].sum(axis=1)
    no = rated.judged[:, raters].sum(axis=1) - yes
    units = stated_units(store, rated).assign(both_yes=yes * (yes - 1) // 2, one_yes=yes * no)
    wanted = (yes > 0) & (yes + no > 1)
    if hid != ALL:
        wanted &= rated.hids[rated.entries] == int(hid)
    if dataset != ALL:
        keys = records.frames(store)["dataset_key"].to_numpy()[rated.rows]
        wanted &= keys == references.dataset(store, ALL if dataset == _label(ALL) else dataset).key
    return units[wanted]


def confusions(store: Store) -> pd.DataFrame:
    """The pairs of entries that analysts, blind, gave to one region: criteria to reword."""
    found = overlap.of_different_entries(store, BLIND)
    table = found.groupby(["hid", "other_hid"], as_index=False).agg(
        frames=("iou", "size"), region_iou=("iou", "mean")
    )
    titles = {entry.hid: entry.title for entry in settings.checklist(store)}
    table.insert(1, "title", table["hid"].map(titles))
    table.insert(3, "other_title", table["other_hid"].map(titles))
    return table.sort_values("frames", ascending=False, kind="stable", ignore_index=True)


def confused_findings(store: Store, hid: int, other_hid: int) -> pd.DataFrame:
    """frame_key, hid, other_hid: what is behind a row of `confusions`."""
    found = overlap.of_different_entries(store, BLIND)
    return found[(found["hid"] == hid) & (found["other_hid"] == other_hid)]


def _label(dataset: str) -> str:
    """A dataset that is called `all` must not pass for the total."""
    return f"{ALL} (dataset)" if dataset == ALL else dataset


def _teams(rated: Ratings) -> dict[str, list[int]]:
    everyone = list(range(len(rated.analysts)))
    pairs = {
        f"{rated.analysts[a]}+{rated.analysts[b]}": [a, b] for a, b in combinations(everyone, 2)
    }
    return {ALL: everyone, **pairs}


def _table(store: Store, mode: str) -> pd.DataFrame:
    rated = ratings(store, mode)
    counter = _Counter(store, rated, overlap.of_same_entry(store, mode))
    names = [ALL, *(_label(dataset.name) for dataset in references.datasets(store))]
    hids = np.array([ALL, *rated.hids.tolist()], object)
    is_real = np.array([True, *(not each.is_synthetic for each in references.datasets(store))])
    teams = _teams(rated)
    is_large = len(teams) * len(names) * len(hids) > _MOST_ROWS_IN_FULL
    places, counts = [], []
    for team, raters in teams.items():
        cells = counter.count(raters)
        is_listed = _is_listed(cells, needs_yes=is_large and team != ALL)
        places.append(np.nonzero(is_listed & is_real[:, None]))
        counts.append({name: each[places[-1]] for name, each in cells.items()})
    stacked = {name: np.concatenate([each.pop(name) for each in counts]) for name in [*counts[0]]}
    datasets, entries = np.concatenate(places, axis=1)
    rows = [len(each) for each, _ in places]
    columns = {
        "dataset": np.array(names, object)[datasets],
        "hid": hids[entries],
        "analysts": np.repeat(np.array(list(teams), object), rows),
        "mode": mode,
        **_figures(stacked, np.repeat([len(raters) == 2 for raters in teams.values()], rows)),
    }
    return pd.DataFrame(columns, copy=False)


def _is_listed(counts: Counts, *, needs_yes: bool) -> np.ndarray:
    """Where nothing was judged twice, one row says so in place of one for each entry."""
    is_listed = (counts["units"][:, :1] > 0) & (counts["yeses"] >= int(needs_yes))
    is_listed[:, 0] = True
    return is_listed


def _figures(counts: Counts, is_pair: np.ndarray) -> dict[str, np.ndarray]:
    units, both, one, yeses = (counts[name] for name in ("units", "both", "one", "yeses"))
    positive = coefficients.positive_agreement(both, one)
    low, high = coefficients.positive_interval(both, one, counts["squares"])
    first = np.where(is_pair, counts["first_yes"], np.nan)
    kappa, kappa_slope = coefficients.kappa(units, one, first, yeses - first)
    alpha, alpha_slope = coefficients.alpha(counts["values"], yeses, counts["clashes"])
    iou = coefficients.ratio(counts["iou"], counts["region_pairs"])
    worst = np.fmin(positive, np.where(is_pair, kappa, alpha))
    reasons = {
        "no two analysts have judged the same frame": units == 0,
        "nobody said yes where two analysts judged": yeses == 0,
        "everyone said yes every time, so chance cannot be allowed for": np.isnan(alpha),
        "kappa is for pairs; no two analysts outlined the same finding": ~is_pair & np.isnan(iou),
        "kappa is for pairs": ~is_pair,
        "no two analysts outlined the same finding": np.isnan(iou),
    }
    return {
        "units": units.astype(np.int64),
        "both_yes": both.astype(np.int64),
        "one_yes": one.astype(np.int64),
        "positive_agreement": positive,
        "kappa": kappa,
        "alpha": alpha,
        "region_iou": iou,
        "region_pairs": counts["region_pairs"].astype(np.int64),
        "positive_low": low,
        "positive_high": high,
        **{
            f"{name}_{side}": np.clip(value + slope * (end - positive), -1, 1)
            for name, value, slope in (("kappa", kappa, kappa_slope), ("alpha", alpha, alpha_slope))
            for side, end in (("low", low), ("high", high))
        },
        "reading": first_that_applies({text: worst >= at for at, text in READINGS.items()}),
        "note": first_that_applies(reasons),
    }


class _Counter:
    """Counts what the coefficients need, for any of the analysts together."""

    def __init__(self, store: Store, rated: Ratings, overlaps: pd.DataFrame) -> None:
        frames = records.frames(store)
        keys = [dataset.key for dataset in references.datasets(store)]
        self._rated = rated
        self._judged = rated.judged
        self._overlaps = {name: column.to_numpy() for name, column in overlaps.items()}
        self._shape = (len(keys), len(rated.hids))
        # Synthetic frames are in none of these datasets, and nobody has judged them.
        self._dataset = pd.Index(keys).get_indexer(frames["dataset_key"]).clip(0)
        self._cell = self._dataset[rated.rows] * len(rated.hids) + rated.entries
        sequence = frames.groupby(["dataset_key", "sequence"], sort=False).ngroup().to_numpy()
        self._sequence = sequence[rated.rows]
        self._sequence_entry = pd.factorize(self._sequence * len(rated.hids) + rated.entries)[0]
        # Entries of one kind are in the same checklists.
        self._kinds, kind_of_entry = np.unique(rated.listed.T, axis=0, return_inverse=True)
        self._kind_of_entry = kind_of_entry.ravel()

    def count(self, raters: Sequence[int]) -> Counts:
        rated = self._rated
        judges = self._judged[:, raters].sum(axis=1)
        units = np.flatnonzero(judges > 1)
        judges, says_yes = judges[units], rated.yes[units][:, raters]
        yes, lookers = says_yes.sum(axis=1), rated.looked[units][:, raters].sum(axis=1)
        both, one = yes * (yes - 1) // 2, yes * (judges - yes)
        # Reviews alone would make every unit no/no. The stated units then correct that count.
        quiet_units, quiet_values = self._by_reviews(raters)
        pairs = self._overlaps
        compared = np.isin(pairs["rater"], raters) & np.isin(pairs["other_rater"], raters)
        counts = {
            "units": quiet_units + self._sum(units, lookers < 2),
            "values": quiet_values + self._sum(units, judges - lookers * (lookers > 1)),
            "yeses": self._sum(units, yes),
            "first_yes": self._sum(units, says_yes[:, :1].sum(axis=1)),
            "both": self._sum(units, both),
            "one": self._sum(units, one),
            "clashes": self._sum(units, one / (judges - 1)),
            "iou": self._sum(pairs["unit"][compared], pairs["iou"][compared]),
            "region_pairs": self._sum(pairs["unit"][compared], None),
            "squares": self._squares(units, both + one, self._sequence_entry),
        }
        counts = {name: _with_totals(cells) for name, cells in counts.items()}
        over_entries = self._squares(units, both + one, self._sequence)
        counts["squares"][:, 0] = _with_totals(over_entries)[:, 0]
        return counts

    def _sum(self, units: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        cells = np.bincount(self._cell[units], weights, self._shape[0] * self._shape[1])
        return cells.reshape(self._shape).astype(float, copy=False)

    def _squares(self, units: np.ndarray, cases: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """The sum of each group's squared cases."""
        return self._sum(units, cases * np.bincount(groups[units], cases)[groups[units]])

    def _by_reviews(self, raters: Sequence[int]) -> np.ndarray:
        """The units, and the opinions on them, if nobody had done more than review frames."""
        counts = np.zeros((2, self._shape[0], len(self._kinds)))
        for kind, is_listed in enumerate(self._kinds):
            lookers = is_listed[self._rated.reviewed_under[:, raters]].sum(axis=1)
            for cells, weights in zip(counts, (lookers > 1, lookers * (lookers > 1)), strict=True):
                cells[:, kind] = np.bincount(self._dataset, weights, self._shape[0])
        return counts.take(self._kind_of_entry, axis=2)


def _with_totals(cells: np.ndarray) -> np.ndarray:
    table = np.empty(np.add(cells.shape, 1))
    table[1:, 1:], table[0, 1:] = cells, cells.sum(axis=0)
    table[:, 0] = table[:, 1:].sum(axis=1)
    return table
