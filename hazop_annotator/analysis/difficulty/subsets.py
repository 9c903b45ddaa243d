"""What a few frames tell about the algorithms: the paper's Figure 6, and its ranking."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazop_annotator.analysis.difficulty.concordance import SEED, Floats
from hazop_annotator.analysis.difficulty.samples import (
    NO_CONTROLS,
    Sample,
    by_dataset,
    notes,
    samples,
)
from hazop_annotator.analysis.evaluation.scores import with_rules
from hazop_annotator.errors import counted
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import Store, derived

RANDOM, RANDOM_HARDEST, EASIEST, HAZARD = "random", "random-hardest", "easiest", "hazard"
DRAWS = 201
_BAND = [5, 100, 195]  # of the sorted draws: 2.5 %, the median, 97.5 %
_EXACT_UP_TO = 500  # frames; past it the band is so smooth that it is interpolated


class Curves(NamedTuple):
    """Running means for k from 1 to the number of hazard frames; NaN past the frames there are."""

    sample: Sample
    means: dict[str, Floats]  # by order; for the random ones, the median of the draws
    bands: dict[str, tuple[Floats, Floats]]  # of the random orders: 95 % of the draws lie between


@derived
def curves(store: Store) -> list[Curves]:
    return [_curves(sample) for sample in samples(store) if sample.is_hazard.any()]


def subsets_table(store: Store) -> pd.DataFrame:
    columns = ["dataset", "algorithm", "order", "k", "mean", "low", "high", "note"]
    parts = [part for each in curves(store) for part in _rows(each)]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
    mean = f"mean_{study_task(store).figures[0]}"
    return with_rules(store, table[columns].rename(columns={"mean": mean}))


def _rows(each: Curves) -> Iterator[pd.DataFrame]:
    sample = each.sample
    note = np.array([sample.progress_note, notes("too few frames yet", sample.progress_note)], "O")
    for order, means in each.means.items():
        low, high = each.bands.get(order, (np.nan, np.nan))
        yield pd.DataFrame(
            {
                "dataset": sample.dataset,
                "algorithm": sample.algorithm,
                "order": order,
                "k": np.arange(1, len(means) + 1),
                "mean": means,
                "low": low,
                "high": high,
                "note": note[np.isnan(means).astype(int)],
            }
        )


def _curves(sample: Sample) -> Curves:
    hazards = np.sort(sample.difficulty[sample.is_hazard])[::-1]
    pool = sample.difficulty[sample.is_fair]
    reach = min(len(hazards), len(pool))
    easiest = np.full(len(hazards), np.nan)
    plain, hardest = np.full((2, 3, len(hazards)), np.nan)
    if reach:
        easiest[:reach] = _running_mean(np.sort(pool)[:reach])
        plain[:, :reach] = _band(pool, _draws(len(pool), reach))
    if reach == len(hazards):  # as many random frames as hazard frames, and sorted like them
        hardest[:] = _band(-np.sort(-pool), _ordered_draws(len(pool), reach))
    means = {
        RANDOM: plain[1],
        RANDOM_HARDEST: hardest[1],
        EASIEST: easiest,
        HAZARD: _running_mean(hazards),
    }
    bands = {RANDOM: (plain[0], plain[2]), RANDOM_HARDEST: (hardest[0], hardest[2])}
    return Curves(sample, means, bands)


def _running_mean(values: Floats) -> Floats:
    return np.cumsum(values) / np.arange(1, len(values) + 1)


def _band(pool: Floats, draws: NDArray[np.int32]) -> list[Floats]:
    reach = draws.shape[1]
    sizes = np.arange(1, min(reach, _EXACT_UP_TO) + 1)
    if reach > _EXACT_UP_TO:
        sizes = np.union1d(sizes, np.geomspace(_EXACT_UP_TO, reach, 100).round().astype(int))
    starts = np.append(0, sizes[:-1])
    sums = [np.add.reduceat(pool.take(draw), starts) for draw in draws]
    means = np.sort(np.cumsum(sums, axis=1) / sizes, axis=0)[_BAND]
    return [np.interp(np.arange(1, reach + 1), sizes, row) for row in means]


@lru_cache(maxsize=2)
def _draws(frames: int, size: int) -> NDArray[np.int32]:
    """The same for every algorithm, as a real subset would be."""
    random = np.random.default_rng(SEED)
    return np.array([random.choice(frames, size, replace=False) for _ in range(DRAWS)], np.int32)


@lru_cache(maxsize=2)
def _ordered_draws(frames: int, size: int) -> NDArray[np.int32]:
    return np.sort(_draws(frames, size))


@derived
def ranking_table(store: Store) -> pd.DataFrame:
    """The algorithms' ranks on all frames and on the hazard frames, and Kendall's tau-b of the two.

    `tau_random` is the median for random subsets of the same size. Only frames that all of the
    dataset's algorithms have scored are used.
    """
    columns = [
        *("dataset", "algorithm", "frames", "mean_all", "rank_all"),
        *("hazard_frames", "mean_hazard", "rank_hazard", "tau", "tau_random", "note"),
    ]
    parts = [_ranking(group) for group in by_dataset(store).values()]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns)
    return with_rules(store, table[columns])


def _ranking(group: list[Sample]) -> pd.DataFrame:
    everything = _shared(group, [sample.is_fair for sample in group])
    hazards = _shared(group, [sample.is_hazard for sample in group])
    (frames, _), (hazard_frames, _) = everything.shape, hazards.shape
    nothing = np.full(len(group), np.nan)
    mean_all = everything.mean(axis=0) if frames else nothing
    mean_hazard = hazards.mean(axis=0) if hazard_frames else nothing
    tau = tau_random = np.nan
    if not frames or not hazard_frames:
        lack = f"no {'hazard ' if frames else ''}frame that every algorithm has scored"
    elif len(group) < 2:
        lack = "a ranking needs two algorithms"
    else:
        tau = _tau(mean_all, mean_hazard[None])[0]
        if hazard_frames <= frames:
            draws = _draws(frames, hazard_frames)
            sums = [np.bincount(draw, minlength=frames) @ everything for draw in draws]
            taus = _tau(mean_all, np.array(sums) / hazard_frames)
            tau_random = pd.Series(taus).dropna().median()
        lack = "the algorithms are tied" if np.isnan(tau) else ""
        lack = lack or ("too few frames yet for random subsets" if np.isnan(tau_random) else "")
    scorable = max(sample.scorable for sample in group)
    return pd.DataFrame(
        {
            "dataset": group[0].dataset,
            "algorithm": [sample.algorithm for sample in group],
            "frames": frames,
            "mean_all": mean_all,
            "rank_all": _ranks(mean_all),
            "hazard_frames": hazard_frames,
            "mean_hazard": mean_hazard,
            "rank_hazard": _ranks(mean_hazard),
            "tau": tau,
            "tau_random": tau_random,
            "note": notes(lack, f"{frames:,} of {scorable:,} scored" if frames < scorable else ""),
        }
    )


def ranking_sentences(store: Store) -> dict[str, str]:
    """By dataset, where there is a ranking to speak of."""
    sentences = {}
    for name, rows in ranking_table(store).dropna(subset="tau").groupby("dataset", sort=False):
        first = rows.iloc[0]
        if first["hazard_frames"] == first["frames"]:
            sentences[str(name)] = NO_CONTROLS
            continue
        moved = int((rows["rank_all"] != rows["rank_hazard"]).sum())
        outcome = f"{moved} change places" if moved else "all keep their places"
        chance = f"; {first['tau_random']:.2f} for as many random frames"
        sentences[str(name)] = (
            f"Of {len(rows)} algorithms ranked on {counted(first['frames'], 'frame')}, {outcome} "
            f"on the {counted(first['hazard_frames'], 'hazard frame')} (Kendall's τ "
            f"{first['tau']:.2f}{'' if pd.isna(first['tau_random']) else chance})."
        )
    return sentences


def _shared(group: list[Sample], chosen: list[NDArray[np.bool_]]) -> Floats:
    """Frames by algorithms: the difficulties of the frames that are chosen in every sample."""
    keys = reduce(
        lambda kept, more: kept[np.isin(kept, more)],
        (sample.keys[flags] for sample, flags in zip(group, chosen, strict=True)),
    )
    return np.column_stack([sample.difficulty[np.isin(sample.keys, keys)] for sample in group])


def _ranks(means: Floats) -> pd.Series:
    return pd.Series(means.round(9)).rank(method="min").astype("Int64")


def _tau(reference: Floats, others: Floats) -> Floats:
    """Kendall's tau-b between one row of means and each of several."""
    first, second = np.triu_indices(len(reference), 1)
    ours = np.sign((reference[first] - reference[second]).round(9))
    theirs = np.sign((others[:, first] - others[:, second]).round(9))
    pairs = np.sqrt(np.count_nonzero(ours) * np.count_nonzero(theirs, axis=1))
    return theirs @ ours / np.where(pairs > 0, pairs, np.nan)
