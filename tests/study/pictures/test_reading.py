"""Reading pictures in the background."""

from hazop_annotator import Study
from hazop_annotator.analysis.tagging.unassisted import findings
from hazop_annotator.store.db.database import Watcher
from hazop_annotator.store.freshness import pictures
from hazop_annotator.store.log.hindsight import earlier_states
from hazop_annotator.store.log.objects import Kind
from tests.builders import kitti_dataset, kitti_id


def test_it_outdates_no_result_while_no_work_is_in_doubt(tmp_path, kept):
    study = kept(Study.create(tmp_path / "study.hazop"))
    study.add(kitti_dataset(tmp_path / "road", frames=2))
    store, key = study.store, study.datasets[0].key
    study.desk("Ada").tag(None, [kitti_id(0), kitti_id(1)], 183)
    store.execute("DELETE FROM pictures")
    before, watcher = earlier_states(store, Kind.OPINION), Watcher(store)
    found = findings(store)
    assert not store.remembered("shown", lambda: pictures.shown_now(store, key))

    pictures.read_all(store)
    assert not watcher.changes()
    assert earlier_states(store, Kind.OPINION) is before
    assert findings(store) is found
    assert len(store.remembered("shown", lambda: pictures.shown_now(store, key))) == 2
