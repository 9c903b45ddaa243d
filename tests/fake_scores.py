"""Made-up scores, stored the way real ones are, and a way to read those of regions back."""

import pandas as pd

from hazop_annotator.analysis.tagging.findings import findings
from hazop_annotator.evaluation.task import study_task
from hazop_annotator.store import freshness
from hazop_annotator.store.datasets import frames
from hazop_annotator.store.evaluation import algorithms, scores
from hazop_annotator.store.evaluation.algorithms import FUNCTION, RESULTS, StoredAlgorithm
from hazop_annotator.store.evaluation.score_records import Score
from hazop_annotator.tasks.grids import CELLS
from hazop_annotator.tasks.stereo.depth import DEPTH_FIGURES

PIXELS = 1000
MADE_UP = "f" * 16
NO_DEPTH = [float("nan")] * len(DEPTH_FIGURES)


def put_scores(study, dataset, algorithm, bad4_by_frame, real_content=False, in_progress=False):
    """Give frames, by id, those difficulties. wrong4 is half of bad4.

    The frames get made-up contents, which last until their files are touched. `real_content`
    hashes the files instead, for tests that copy datasets or merge studies. The scores count
    as added results, which are fair however few; with `in_progress` the other frames are waiting.
    """
    store, index = study.store, study.frames(dataset)
    keys = [index.keys[index.row_of_id[frame]] for frame in bad4_by_frame]
    with store.writing():
        contents = _contents(study, dataset, keys, real_content)
        score_set = _score_set(store, algorithm, False, FUNCTION if in_progress else RESULTS)
        scores.save(
            store,
            [
                (score_set, key, Score(contents[key], 0, 0, 0.1, 0, _figures(bad4), _grid(bad4)))
                for key, bad4 in zip(keys, bad4_by_frame.values(), strict=True)
            ],
        )


def put_region_scores(study, dataset, algorithm, rates):
    """`rates` is {(frame id, hid): (bad4 inside, bad4 outside)}, for findings with a region."""
    store = study.store
    found = findings(store)
    found = found[found["dataset"] == study.dataset(dataset).name]
    columns = (found[name].tolist() for name in ("frame", "hid", "frame_key", "region"))
    places = {(frame, hid): (key, region) for frame, hid, key, region in zip(*columns, strict=True)}
    with store.writing():
        contents = _contents(study, dataset, [places[each][0] for each in rates], False)
        score_set = _score_set(store, algorithm, of_regions=True)
        rows = []
        for finding, (inside, outside) in rates.items():
            key, region = places[finding]
            figures = (PIXELS / 4, inside, inside / 2, PIXELS * 3 / 4, outside, outside / 2)
            figures += (*[inside] * 4, inside / 5, inside / 10, 100, *NO_DEPTH)
            rows.append((score_set, key, Score(contents[key], 0, region, 0, 0, figures)))
        scores.save(store, rows)


def region_scores(store):
    """The stored figures of each finding's present region, for each algorithm that has any."""
    names, found = study_task(store).region_figures, findings(store)
    rows = []
    for algorithm in scores.algorithm_names(store):
        keys, records = scores.current(store, algorithm, True)
        stored = dict(
            zip(zip(keys, records["region"], strict=True), records["figures"], strict=True)
        )
        rows += [
            (each.frame_key, each.hid, algorithm, *stored[each.frame_key, each.region])
            for each in found.itertuples()
            if (each.frame_key, each.region) in stored
        ]
    return pd.DataFrame(rows, columns=["frame_key", "hid", "algorithm", *names])


def _grid(bad4):
    """Errors that are spread evenly."""
    return b"".join(bytes([round(2.55 * each)]) * CELLS for each in (100, bad4, bad4 / 2))


def _figures(bad4):
    rates = (bad4, bad4, bad4, bad4, bad4 / 2, bad4)
    return (*rates, bad4 / 5, bad4 / 10, 100, PIXELS, 0, 0, *NO_DEPTH)


def _score_set(store, algorithm, of_regions, kind=RESULTS):
    if algorithm not in algorithms.algorithms(store):
        algorithms.put(store, StoredAlgorithm(algorithm, kind, version="made up"))
    return scores.score_set_of(store, algorithm, of_regions=of_regions)


def _contents(study, dataset, keys, real_content):
    store, stored = study.store, study.dataset(dataset)
    query = "SELECT key, content FROM frames WHERE dataset = ?"
    contents = dict(store.rows(query, [stored.key]))
    if unread := {key for key in keys if contents[key] is None}:
        known, folder = frames.frames(store, stored.key), stored.folder
        seen = {}
        for key in unread:
            contents[key] = freshness.content(folder, known[key]) if real_content else MADE_UP
            stamp = freshness.stamp(folder, known[key]) if folder else ""
            seen[key] = stamp, contents[key]
        freshness.note_files(store, seen)
    return contents
