from typing import get_type_hints

from hazop_annotator.store.settings import Settings
from hazop_annotator.study.settings import SettingChanges


def test_every_setting_is_a_typed_option():
    assert get_type_hints(SettingChanges) == get_type_hints(Settings)
