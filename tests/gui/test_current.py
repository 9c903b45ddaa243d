from hazop_annotator.gui.current import Current
from tests.builders import kitti_id


def test_each_signal_tells_of_its_own_change_and_what_has_gone_is_dropped(study, qapp):
    current, heard = Current(study, qapp), []
    for name in ("dataset", "frame", "entry"):
        getattr(current, f"{name}_changed").connect(lambda name=name: heard.append(name))
    for number in (0, 1, 1):
        current.go("road", kitti_id(number))
        current.choose(444)
    assert heard == ["dataset", "frame", "entry", "frame"]
    assert current.frame_key == study.frames().keys[1]
    study.remove_dataset("road")
    assert (current.dataset, current.frame, current.hid) == ("", "", 444)
