import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolButton

from tests.gui.driving import click, dialog, press, until

LEFT = Qt.MouseButton.LeftButton


class Analyst:
    """Works the Tag workspace by keys and mouse, and waits for it as a person would."""

    def __init__(self, qtbot, space):
        self.qtbot, self.space, self.window = qtbot, space, space.context.window
        self.wait()

    @property
    def canvas(self):
        return self.space.view.canvases[0]

    @property
    def where(self):
        current = self.space.context.current
        return current.dataset, current.frame

    def until(self, condition):
        until(self.qtbot, condition)

    def wait(self):
        QApplication.processEvents()
        self.until(lambda: self.space.context.background.is_idle and not self.space.view.is_waiting)

    def press(self, *keys):
        for key in keys:
            press(self.window, key)
            self.wait()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def search(self, words):
        self.press("/")
        self.type(words)
        self.press("Return")

    def tag(self, words):
        """The region that waits for an entry, or else the whole frame."""
        tagger = self.space.tagger
        has_region = bool(tagger.unnamed)
        self.search(words)
        is_of_region = tagger.hid is not None and tagger.checklist[tagger.hid].scope == "region"
        if is_of_region and not has_region:
            self.press("Return")

    def run(self, command):
        """As from a menu."""
        self.space.context.update_commands()
        self.space.context.action(command).trigger()
        self.wait()

    def click_command(self, command):
        action = self.space.context.action(command)
        buttons = self.space.findChildren(QToolButton)
        self.click(next(each for each in buttons if each.defaultAction() is action))

    def click(self, widget, point=None, keys=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, keys, point or widget.rect().center())
        self.wait()

    def answer(self, verb):
        """Press that button of the question that is up, and return the question."""
        box = dialog(self.qtbot, self.window, QMessageBox)
        text = box.text()
        click(box, verb)
        self.wait()
        return text

    def at(self, x, y, canvas=None):
        return (canvas or self.canvas).to_screen().map(QPointF(x, y)).toPoint()

    def drag(self, *points, canvas=None, release=True):
        """Through points of the image."""
        canvas = canvas or self.canvas
        QTest.mousePress(canvas, LEFT, pos=self.at(*points[0], canvas))
        for point in points[1:]:
            QTest.mouseMove(canvas, self.at(*point, canvas))
        if release:
            QTest.mouseRelease(canvas, LEFT, pos=self.at(*points[-1], canvas))
        self.wait()

    def tags(self):
        """What is on disk, by the frame's number and the HID."""
        study, desk = self.space.context.study, self.space.context.desk
        return {
            (number, opinion.hid): opinion
            for number, frame in enumerate(study.frames(self.space.browser.dataset).ids)
            for opinion in desk.opinions(self.space.browser.dataset, frame)
            if opinion.analyst == desk.analyst
        }


@pytest.fixture
def sit_down(qtbot, show):
    return lambda study: Analyst(qtbot, show(study, "tag"))


@pytest.fixture
def ann(sit_down, study):
    return sit_down(study)
