"""A search counts for the frames that were searched, and for no others."""

import shutil

import pytest

from hazop_annotator import Study
from hazop_annotator.study.team.team_folder import TeamFolder
from tests.builders import kitti_dataset
from tests.teamwork import F0, F1, F2, F3, GLARE, MIRROR, new_study


@pytest.fixture
def study_of(tmp_path, kept):
    """A study with a dataset for each of the named lists of one road's frames."""
    kitti_dataset(tmp_path / "road", frames=4)

    def make(title, **parts):
        study = kept(Study.create(tmp_path / f"{title}.hazop"))
        for name, ids in parts.items():
            folder = shutil.copytree(tmp_path / "road", tmp_path / title / name)
            for path in list(folder.rglob("*_10.png")):
                if path.stem not in ids:
                    path.unlink()
            study.add(folder, name)
        return study

    return make


@pytest.fixture
def whole(study_of):
    return study_of("whole", road=[F0, F1, F2, F3])


@pytest.fixture
def scenes(study_of):
    return study_of("scenes", east=[F0, F1], west=[F2, F3])


def absent(study, hid=GLARE):
    row = study.table("coverage").set_index("hid").loc[hid]
    return list(row.index[row == "absent"])


def test_a_search_of_the_whole_counts_for_each_scene_until_it_is_withdrawn(whole, scenes):
    whole.desk("Ann").mark_searched(None, GLARE)
    scenes.merge(whole.path)
    assert absent(scenes) == ["east", "west"]
    whole.desk("Ann").undo()
    scenes.merge(whole.path)
    assert absent(scenes) == []


def test_having_seen_all_errors_holds_for_each_scene(whole, scenes):
    whole.desk("Ann").blind.see_errors(None, None)
    scenes.merge(whole.path)
    scenes.desk("Ann").tag("west", F3, GLARE)
    scenes.desk("Ann").tag("east", F0, GLARE)
    assert [scenes.desk("Ann").tags(*at)[0].assisted for at in [("west", F3), ("east", F0)]] == [
        True,
        True,
    ]


def test_searches_of_scenes_count_for_the_whole_only_together(whole, scenes):
    scenes.desk("Ben").mark_searched("east", GLARE)
    whole.merge(scenes.path)
    assert absent(whole) == []
    assert whole.table("missing").set_index("hid").at[GLARE, "state"] == "not-searched"
    scenes.desk("Ben").mark_searched("west", GLARE)
    whole.merge(scenes.path)
    assert absent(whole) == ["road"]
    scenes.desk("Ben").mark_searched("east", GLARE, False)
    whole.merge(scenes.path)
    assert absent(whole) == []
    assert whole.table("conflicts").empty


def test_a_narrowed_search_is_passed_on_and_can_be_withdrawn_anywhere(whole, scenes, study_of):
    part = study_of("part", west=[F2, F3])
    for hid in (GLARE, MIRROR):
        part.desk("Ben").mark_searched(None, hid)
    whole.merge(part.path)
    scenes.merge(whole.path)
    assert (absent(whole), absent(scenes), absent(scenes, MIRROR)) == ([], ["west"], ["west"])
    part.desk("Ben").mark_searched(None, GLARE, False)
    assert whole.desk("Ben").mark_searched(None, MIRROR, False)
    scenes.merge(part.path, whole.path)
    assert absent(scenes) == absent(scenes, MIRROR) == []


def test_a_team_folder_narrows_too(study_of, tmp_path, kept):
    whole = kept(new_study(tmp_path / "whole.hazop", tmp_path / "road"))
    part = study_of("part", west=[F2, F3])
    (tmp_path / "team").mkdir()
    folders = [TeamFolder(study, tmp_path / "team") for study in (part, whole)]
    for folder in folders:
        folder.join(combine=True)
    part.desk("Ben").mark_searched(None, GLARE)
    for folder in folders:
        folder.sync()
    assert whole.analysts == ["Ben"] and absent(whole) == []
