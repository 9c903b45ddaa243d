"""The simulated analysts work through the script, by the same desks as people do."""

from collections.abc import Mapping

import numpy as np

from hazop_annotator.store.review.rulings import REJECT
from hazop_annotator.study import Desk, Study
from hazop_annotator.study.review.rulings import rule

from . import script
from .scenes import DATASETS, seed_of
from .script import No, Yes

Areas = Mapping[tuple[str, str, int], np.ndarray]  # by (dataset, frame, HID): the affected pixels


def simulate(study: Study, areas: Areas) -> None:
    desks = [study.desk(name) for name in script.ANALYSTS]
    for number, desk in enumerate(desks):
        with desk.action("Tag the demo"):
            _work_blind(desk, number, areas)
    for (dataset, frame, hid), opinions in script.OPINIONS.items():
        for desk, opinion in zip(desks, opinions, strict=True):
            if isinstance(opinion, No):
                desk.blind.note_prompt(dataset, frame, hid)
                desk.reject(dataset, frame, hid, opinion.note)
    rule(desks[0], *script.RULED_OUT, REJECT, reason=script.RULING)


def _work_blind(desk: Desk, number: int, areas: Areas) -> None:
    for (dataset, frame, hid), opinions in script.OPINIONS.items():
        if isinstance(tag := opinions[number], Yes):
            rng = np.random.default_rng([seed_of(frame), hid, number])
            regions = tag.draw(areas[dataset, frame, hid], rng) if tag.draw else []
            desk.tag(dataset, frame, hid, regions, severity=tag.severity, note=tag.note)
    for dataset, frames in DATASETS.items():
        reviewed = [frame for frame in frames if frame not in script.UNREVIEWED[desk.analyst]]
        desk.mark_reviewed(dataset, reviewed)
        for hid in script.SEARCHED[desk.analyst, dataset]:
            desk.mark_searched(dataset, hid)
