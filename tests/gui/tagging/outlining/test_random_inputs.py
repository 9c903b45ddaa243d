import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from hazop_annotator import Study
from tests.builders import sequence_dataset
from tests.gui.driving import press

KEYS = [
    "Shift+P",
    "Shift+P",
    "Shift+F",
    "Shift+C",
    "Shift+C",
    "Tab",
    "Return",
    "Esc",
    "Del",
    "Ctrl+Z",
    "D",
    "A",
    "Q",
    "W",
    "E",
    ".",
    "+",
    "+",
    "F",
]
HELD = Qt.KeyboardModifier


@pytest.mark.parametrize("inputs", [40, pytest.param(100, marks=pytest.mark.slow)])
def test_random_keys_and_clicks_raise_nothing_and_leave_nothing_waiting(
    discs, sit_down, tmp_path, inputs
):
    with Study.create(tmp_path / "film.hazop") as study:
        study.add(sequence_dataset(tmp_path / "film"))
        ann = sit_down(study)
    chance = random.Random(0)
    press(ann.window, "Shift+P")
    for _ in range(inputs):
        ann.space.setFocus()
        ann.space.tagger.choose(chance.choice([444] * 8 + [125, None]))
        canvas = chance.choice([each for each in ann.space.view.canvases if each.isVisible()])
        point = ann.at(chance.uniform(-5, 100), chance.uniform(-5, 70), canvas)
        held = chance.choice([HELD.NoModifier] * 2 + [HELD.ShiftModifier, HELD.ControlModifier])
        if chance.random() < 0.4:
            press(ann.window, chance.choice(KEYS))
        else:
            QTest.mousePress(canvas, Qt.MouseButton.LeftButton, held, point)
            end = chance.choice([point, point, point * 0.8])
            QTest.mouseMove(canvas, end)
            QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton, held, end)
        ann.qtbot.wait(chance.choice([1, 15]))
    ann.until(lambda: not ann.space.editor.tool.is_busy)
    assert ann.tags()
