"""Seeded random keys, clicks, drags and commands in a real window."""

import random
import time
from collections import Counter
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QTabBar,
    QWidget,
)

from hazop_annotator import Box, Polygon, Study
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.viewer import Canvas
from hazop_annotator.study.review.rulings import rule
from tests.builders import kitti_dataset, kitti_id, sequence_dataset
from tests.gui.driving import press

LEFT = Qt.MouseButton.LeftButton
# These leave the study, change who is working, or do what no undo takes back.
OFF_LIMITS = ("open.", "close", "quit", "analyst", "study.reveal", "dataset.re")
PLAIN_KEYS = ("Return", "Escape", "Tab", "Up", "Down", "Left", "Right", "Delete", "Backspace")
WORDS = ("444", "5", "glare", "no tex", "<b>&", "=1+1", " ")


def playground(folder: Path) -> Path:
    """Two datasets with scores, and other analysts' tags, disputes and a ruling."""
    with Study.create(folder / "monkey.hazop") as study:
        study.add(kitti_dataset(folder / "road", frames=8, truth="sparse"))
        study.add(sequence_dataset(folder / "film", sequences=3, frames=2, seed=1))
        bob, cy = study.desk("Bob"), study.desk("Cy")
        for number in range(6):
            bob.tag("road", kitti_id(number), 444, [Box(5, 30, 40, 30)], note="wall")
        cy.reject("road", [kitti_id(0), kitti_id(1), kitti_id(2)], 444)
        cy.tag("road", kitti_id(3), 444, [Polygon([(50, 34), (90, 34), (70, 60)])])
        cy.tag("road", kitti_id(4), 457, [Box(5, 30, 40, 30)])
        cy.mark_reviewed("road", None)
        bob.tag("film", None, 0)
        rule(bob, "road", kitti_id(0), 444, "accept", reason="plain enough")
        study.evaluate(["sad"], jobs=0)
    return study.path


def judgements(study: Study) -> dict[str, str]:
    return {name: study.table(name).to_csv() for name in ("tags", "rulings")}


class Monkey:
    def __init__(self, window: Any, seed: int) -> None:
        self.window, self.seed, self.done = window, seed, Counter()
        self.random = random.Random(seed)
        for command in window.action_table.active():
            if command.id.startswith(OFF_LIMITS):
                window.action_table.action(command.id).triggered.disconnect()
        # A menu runs an event loop of its own, so only a timer can answer it.
        self._menus = QTimer(window, interval=5)
        self._menus.timeout.connect(self._choose_from_popup)
        self._menus.start()

    def act(self) -> None:
        # Dice of its own, so that an action that timing has altered does not alter all the rest.
        self.random.seed(f"{self.seed} {self.done.total()}")
        deeds = (self._shortcut, self._command, self._click, self._drag, self._key, self._type)
        if (dialog := QApplication.activeModalWidget()) is not None:
            deed = lambda: self._answer(dialog)  # noqa: E731
            self.done[type(dialog).__name__] += 1
        else:
            (deed,) = self.random.choices(deeds, (35, 10, 20, 17, 13, 5))
            self.done[deed.__name__.lstrip("_")] += 1
        deed()
        self._breathe()

    def undo_everything(self) -> int:
        """By Ctrl+Z. Returns how many steps that took."""
        context, steps = self.window.view.context, 0
        self._calm_down()
        self.window.view.show_workspace("results")  # which has no text field to take the key
        while self._calm_down() or context.desk.next_label():
            context.announce_changes()
            press(self.window, "Ctrl+Z")
            steps += 1
        self._menus.stop()
        return steps

    def _breathe(self) -> None:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _calm_down(self) -> None:
        while QApplication.activeModalWidget() or not self.window.view.context.background.is_idle:
            if dialog := QApplication.activeModalWidget():
                dialog.close()
            self.window.action_table.action("evaluation.cancel").trigger()  # it may be paused
            time.sleep(0.002)  # or this loop would keep the interpreter from the jobs
            self._breathe()

    def _commands(self) -> list[Command]:
        commands = self.window.action_table.active()
        return [each for each in commands if not each.id.startswith(OFF_LIMITS)]

    def _shortcut(self) -> None:
        keys = [key for command in self._commands() for key in command.keys]
        press(self.window, self.random.choice(keys))

    def _command(self) -> None:
        name = self.random.choice([each.id for each in self._commands()])
        if self.random.random() < 0.4:  # most of a day is spent tagging and reviewing
            name = self.random.choice(["workspace.tag"] * 3 + ["workspace.review"])
        self.window.action_table.action(name).trigger()

    def _key(self) -> None:
        press(self.window, self.random.choice(PLAIN_KEYS))

    def _type(self) -> None:
        QTest.keyClicks(QApplication.focusWidget() or self.window, self.random.choice(WORDS))

    def _visible(self, parent: QWidget, kinds: Any) -> list[Any]:
        return [
            each
            for each in parent.findChildren(QWidget)
            if isinstance(each, kinds) and each.isVisible() and each.isEnabled()
        ]

    def _point(self, widget: QWidget) -> QPoint:
        return QPoint(
            *(self.random.randint(1, max(side - 1, 1)) for side in widget.size().toTuple())
        )

    def _click(self, parent: QWidget | None = None) -> None:
        parent = parent or self.window
        kinds = self.random.choice(
            [(QAbstractButton, QComboBox), (QAbstractItemView, QTabBar), QWidget]
        )
        widget = self.random.choice(self._visible(parent, kinds) or [parent])
        if widget is not self.window.menuBar():
            widget = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
            click = QTest.mouseDClick if self.random.random() < 0.15 else QTest.mouseClick
            click(widget, LEFT, pos=self._point(widget))

    def _drag(self) -> None:
        if not (canvases := self._visible(self.window, Canvas)):
            self._click()
            return
        canvas = self.random.choice(canvases)
        button = LEFT if self.random.random() < 0.9 else Qt.MouseButton.MiddleButton
        QTest.mousePress(canvas, button, pos=self._point(canvas))
        for _ in range(self.random.randint(0, 3)):
            QTest.mouseMove(canvas, self._point(canvas))
        QTest.mouseRelease(canvas, button, pos=self._point(canvas))

    def _answer(self, dialog: QWidget) -> None:
        if isinstance(dialog, QFileDialog):  # it could write anywhere
            dialog.reject()
        elif self.random.random() < 0.25:
            self._click(dialog)
        elif self.random.random() < 0.4:
            dialog.close()
        else:
            key = self.random.choice(["Return", "Return", "Escape", "Down"])
            QTest.keySequence(dialog.focusWidget() or dialog, QKeySequence(key))

    def _choose_from_popup(self) -> None:
        if popup := QApplication.activePopupWidget():
            target = popup.focusWidget() or popup
            for key in [Qt.Key.Key_Down] * self.random.randint(1, 5) + [Qt.Key.Key_Return]:
                QTest.keyClick(target, key)
            if QApplication.activePopupWidget() is popup:
                popup.close()
