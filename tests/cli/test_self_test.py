import os
from pathlib import Path

import pytest

from hazop_annotator.cli import self_test_checks

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_working_installation_passes_and_nothing_is_left(cli):
    home = os.environ["HAZOP_HOME"]
    code, out, err = cli("self-test", "-a", "sgbm")
    assert (code, err) == (0, ""), out
    assert "matcher sgbm          ok  in a worker" in out
    assert out.endswith("Everything works.\n")
    assert os.environ["HAZOP_HOME"] == home
    assert not list(Path(home).iterdir())


def test_it_names_what_fails_and_goes_on(cli, monkeypatch):
    for slow in "_modules", "_tables", "_report":
        monkeypatch.setattr(self_test_checks, slow, lambda *_: None)
    monkeypatch.setattr("hazop_annotator.datasets.read_disparity", lambda path: 0)
    code, out, err = cli("self-test", "-a", "nothing")
    assert code == 1
    assert "decoding              FAILED  UserError: 000000_10.png is read wrongly." in out
    assert "study                 ok" in out
    assert "These checks failed: decoding, matcher nothing." in err
