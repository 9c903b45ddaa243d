"""The quick join of `records`, against pandas."""

import numpy as np
import pandas as pd
import pytest

from hazop_annotator.analysis import records

KEY = ["frame_key", "outline"]


@pytest.mark.parametrize(("known", "wanted"), [(0, 5), (5, 0), (1, 1), (30, 200)])
def test_rows_are_found_as_a_merge_finds_them(known, wanted):
    random = np.random.default_rng(known)
    ids = [0, 1, 2**63 - 1, 2**63 - 2, 7]  # as floats, two of them would be one
    known, wanted = (
        pd.DataFrame({"frame_key": random.integers(6, size=n), "outline": random.choice(ids, n)})
        for n in (known, wanted)
    )
    known = known.drop_duplicates(ignore_index=True)
    merged = wanted.merge(known.reset_index(), "left", KEY)["index"].fillna(-1)
    assert records.rows_in(known, wanted, KEY).tolist() == merged.tolist()
