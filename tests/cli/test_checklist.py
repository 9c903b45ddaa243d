import pytest

from hazop_annotator import Study
from hazop_annotator.checklist import Checklist, Entry
from hazop_annotator.cli import main


def entries(capsys, *words):
    with pytest.raises(SystemExit) as end:
        main(["entries", *map(str, words)])
    assert not end.value.code
    return capsys.readouterr().out.splitlines()


def test_entries_come_as_csv_best_first(capsys):
    assert entries(capsys, "blank", "wall")[:2] == ["hid,title", "444,No texture"]
    assert entries(capsys, "left luggage", "--task", "anomaly")[1] == "308,Slow or still object"
    assert entries(capsys, "qzqzqz") == ["hid,title"]


def test_entries_of_a_study(capsys, tmp_path):
    own = Checklist("Farm", "stereo", (Entry(1, title="Herd", words="cows"),))
    Study.create(tmp_path / "farm.hazop", own).close()
    assert entries(capsys, "cow", "--study", tmp_path / "farm.hazop") == ["hid,title", "1,Herd"]
