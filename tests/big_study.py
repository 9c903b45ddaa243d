"""A study of any size, made quickly: real frames as hard links, made-up tags and scores.

python -m tests.big_study FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from hazop_annotator.regions import Box
from hazop_annotator.store import freshness
from hazop_annotator.store.evaluation import signatures
from hazop_annotator.store.freshness import Extent
from hazop_annotator.store.log import revisions
from hazop_annotator.store.log.objects import Key, Kind
from hazop_annotator.store.tagging import opinions
from hazop_annotator.store.tagging.opinions import NO, YES, Opinion
from hazop_annotator.study import Study
from tests.builders import huge_dataset
from tests.fake_scores import MADE_UP, put_region_scores, put_scores

WIDTH, HEIGHT = 96, 64
ALGORITHMS = ("sad", "sgbm", "rsgm", "elas", "cvf", "patchmatch", "st", "spss", "mccnn")
ANALYSTS = ("Ada", "Ben", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def big_study(folder, frames=35_000, tags=100_000, analysts=3, algorithms=9, datasets=1, seed=0):
    """Write FOLDER/big.hazop and its datasets, and return its path.

    `frames` and `tags` (yes and no opinions) are shared out among the datasets. Tags fall on 40 %
    of the frames, which are the harder ones; most findings have two opinions.
    """
    folder, random = Path(folder), np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    with Study.create(folder / "big.hazop") as study:
        for number in range(datasets):
            name = f"big{number + 1}" if datasets > 1 else "big"
            study.add(huge_dataset(folder / name, frames // datasets, shift=5 + number), name)
            found = _tag(study, name, tags // datasets, ANALYSTS[:analysts], random)
            study.measure()
            for algorithm in ALGORITHMS[:algorithms]:
                _score(study, name, algorithm, found, random)
            _sign(study, name, random)
    return folder / "big.hazop"


def _tag(study, dataset, tags, analysts, random):
    """Returns whether each finding has a region, by (row of its frame, hid)."""
    index, dataset_key = study.frames(dataset), study.dataset(dataset).key
    entries = list(random.permutation(np.array(study.checklist.entries, object)))
    rarity = 1 / np.arange(1, len(entries) + 1)
    rows = random.permutation(len(index))
    hazard_rows = rows[: max(len(index) * 2 // 5, 1)]
    draws = zip(
        random.choice(hazard_rows, 3 * tags).tolist(),
        random.choice(len(entries), 3 * tags, p=rarity / rarity.sum()).tolist(),
        strict=True,
    )
    found, sizes, states, made = {}, {}, {}, 0
    with revisions.action(study.store, analysts[0], "Made-up tags", undoable=False) as action:
        for row, place in dict.fromkeys(draws):
            if made >= tags:
                break
            entry, key = entries[place], index.keys[row]
            voters = random.permutation(analysts)[: min(random.integers(1, 4), tags - made)]
            side = int(random.choice([6, 16, 24, 32, 40])) * (entry.scope == "region")
            found[row, entry.hid] = bool(side)
            for turn, analyst in enumerate(voters.tolist()):
                says = NO if turn and random.random() < 0.1 else YES
                shape = (Box(8 + 2 * turn, 8, side, side),) if side and says == YES else ()
                if (says, shape) not in states:
                    opinion = Opinion(analyst, entry.hid, says, shape)
                    states[says, shape] = opinions.to_state(action, opinion)
                state = states[says, shape]
                action.write(Key(Kind.OPINION, dataset_key, key, analyst, entry.hid), state)
                area = side * side if shape else WIDTH * HEIGHT
                sizes.setdefault(key, {})[state.outline] = Extent(WIDTH, HEIGHT, area, area, area)
                made += 1
        reviewed = opinions.review_state(study.checklist.digest)
        for turn, row in enumerate(rows[::2].tolist()):
            analyst = analysts[turn % len(analysts)]
            action.write(Key(Kind.REVIEW, dataset_key, index.keys[row], analyst), reviewed)
        freshness.keep_extents(study.store, [(key, None, each) for key, each in sizes.items()])
    return found


def _sign(study, dataset, random):
    """No two frames look alike."""
    keys = study.frames(dataset).keys
    signatures.save(study.store, [(key, MADE_UP, random.bytes(64)) for key in keys])


def _score(study, dataset, algorithm, found, random):
    ids = study.frames(dataset).ids
    level = np.random.default_rng(len(ids)).normal(1.5, 0.7, len(ids))
    level[list({row for row, _ in found})] += random.uniform(0.2, 1)
    bad4 = np.minimum(np.exp(level + random.normal(random.normal(0, 0.4), 0.3, len(ids))), 100)
    put_scores(study, dataset, algorithm, dict(zip(ids, bad4.tolist(), strict=True)))
    harm = {entry.hid: random.lognormal(0.6, 0.7) for entry in study.checklist}
    rates = {
        (ids[row], hid): (min(bad4[row] * harm[hid], 100), bad4[row])
        for (row, hid), has_region in found.items()
        if has_region
    }
    put_region_scores(study, dataset, algorithm, rates)


if __name__ == "__main__":
    print(big_study(sys.argv[1]))
