import io

import pandas as pd

from hazop_annotator.report import write_report
from tests.comparisons import add_maps, exact, tagged_study, worse_in_the_box
from tests.result_studies import ids


def test_the_report_compares_the_last_pair_with_breaking_points(qapp, cli, tmp_path):
    with tagged_study(tmp_path) as study:
        add_maps(study, "<new>", worse_in_the_box())
        add_maps(study, "newest", exact())
        study.inject(1217, frames=ids(7), levels=2)
        study.compare("<new>", "release")
        write_report(study, tmp_path / "report.html")
        text = (tmp_path / "report.html").read_text(encoding="utf-8")
        assert "The candidate, &lt;new&gt;, is set against the baseline, release." in text
        assert "It is worse on: All frames (road)" in text
        assert "Breaking points side by side" in text
        study.evaluate("sad", jobs=0)
        (own,) = study.table("breaking").itertuples()
    listed = cli("compare", study.path, "sad", "release", "--breaking").out
    (row,) = pd.read_csv(io.StringIO(listed)).itertuples()
    assert (row.hid, row.candidate_note, row.baseline_note) == (1217, own.note, "not scored")
