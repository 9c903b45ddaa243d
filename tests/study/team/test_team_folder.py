import shutil
import zipfile

import pytest

from hazop_annotator.errors import UserError
from hazop_annotator.regions import Box
from hazop_annotator.study import Study
from hazop_annotator.study.team import team_folder
from hazop_annotator.study.team.team_folder import OtherStudyError, TeamFolder
from tests.builders import kitti_dataset
from tests.teamwork import F0, F1, F2, GLARE, copy_of, new_study, said, tables


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


@pytest.fixture
def team(tmp_path, shared, kept):
    """Two copies of one study, on one installation."""
    ann = kept(new_study(tmp_path / "ann.hazop", tmp_path / "road"))
    studies = ann, kept(copy_of(ann, "ben"))
    for study in studies:
        TeamFolder(study, shared).join()
    return studies


def sync(*studies):
    return [TeamFolder.of(study).sync() for study in studies][-1]


def publish(study, shared):
    before = set(shared.iterdir())
    sync(study)
    (packet,) = set(shared.iterdir()) - before
    return packet


def test_work_goes_both_ways_once_and_without_paths(team, shared, tmp_path):
    ann, ben = team
    ann.desk("Ann").tag(None, F0, GLARE, [Box(0, 0, 30, 30)])
    ann.add(kitti_dataset(tmp_path / "second", seed=1))
    ann.desk("Ann").tag("second", F1, GLARE, [Box(0, 0, 2, 2)])
    ben.desk("Ben").reject(None, F0, GLARE)
    assert sync(ann, ben).published == 1
    assert sync(ann).merged.news == ["From Ben: 1 tag or rejection."]
    assert tables(ann) == tables(ben) and len(ben.frames("second")) == 3
    assert ben.table("findings")["status"].tolist() == ["disputed", "too-small"]
    packets = set(shared.iterdir())
    assert sync(ben, ann).lines == ["No new work.", "Nothing new to publish."]
    assert set(shared.iterdir()) == packets
    for packet in packets:
        with zipfile.ZipFile(packet) as opened:
            assert tmp_path.name.encode() not in opened.read("study.hazop")
    assert str(shared).encode() not in ann.path.read_bytes()


def test_half_copied_packets_and_conflict_copies_lose_nothing(team, shared):
    ann, ben = team
    ann.desk("Ann").tag(None, F0, GLARE)
    packet = publish(ann, shared)
    whole = packet.read_bytes()
    packet.write_bytes(whole[: len(whole) // 2])
    folder = TeamFolder.of(ben)
    assert packet.name in folder.sync().problems[0] and said(ben) == set()
    packet.with_stem(f"{packet.stem} (Ann's conflicted copy)").write_bytes(whole)
    folder.sync()
    assert said(ben) == said(ann)


def test_a_lost_packet_is_published_again_and_packets_may_come_in_any_order(team, shared, tmp_path):
    ann, ben = team
    ann.desk("Ann").tag(None, [F0, F1], GLARE)
    late = shutil.move(publish(ann, shared), tmp_path)
    again = publish(ann, shared)
    ann.desk("Ann").withdraw(None, F0, GLARE)
    sync(ann)
    again.unlink()
    sync(ben)
    shutil.move(late, shared)
    sync(ben)
    assert said(ben) == {(F1, "Ann", GLARE, "yes")} and ben.table("conflicts").empty


def test_many_small_packets_become_one(team, shared, monkeypatch):
    monkeypatch.setattr(team_folder, "_MOST_SMALL_PACKETS", 3)
    ann, ben = team
    for frame in (F0, F1, F2):
        ann.desk("Ann").tag(None, frame, GLARE)
        assert sync(ann).published == 1
    assert len(list(shared.iterdir())) == 1
    sync(ben)
    assert said(ben) == said(ann)


def test_an_unrelated_study_is_not_mixed_in_unless_asked(team, shared, tmp_path, kept):
    ann, ben = team
    other = kept(new_study(tmp_path / "other.hazop", tmp_path / "road"))
    other.desk("Cy").tag(None, F0, GLARE)
    with pytest.raises(OtherStudyError):
        TeamFolder(other, shared).join()
    assert TeamFolder.of(other) is None
    (tmp_path / "offline").mkdir()  # as if it had joined before the sync client caught up
    TeamFolder(other, tmp_path / "offline").join()
    shutil.copytree(tmp_path / "offline", shared, dirs_exist_ok=True)
    assert "1 packet of another study" in sync(ann).problems[0] and said(ann) == set()
    TeamFolder(other, shared).join(combine=True)
    assert sync(ann, ben).problems == [] and said(ann) == said(ben) == said(other)


def test_the_folder_belongs_to_this_user_and_this_study(team, shared, tmp_path, kept):
    ann, ben = team
    assert TeamFolder.of(kept(copy_of(ann, "copy"))) is None
    ben.close()
    ben.path.unlink()
    assert TeamFolder.of(kept(Study.create(ben.path))) is None
    with pytest.raises(UserError, match="inside the team folder"):
        TeamFolder(ann, tmp_path).join()
    shutil.rmtree(shared)
    with pytest.raises(UserError, match="cannot be read"):
        sync(ann)
    assert not shared.exists()
    TeamFolder.of(ann).leave()
    assert TeamFolder.of(ann) is None
