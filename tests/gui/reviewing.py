"""Using the Review workspace as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui.driving import click, press, settle, until

LEFT = Qt.MouseButton.LeftButton


class Reviewer:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        until(qtbot, lambda: "review" in window.view.workspaces)
        self.context, self.space = window.view.context, window.view.workspaces["review"]
        self.page = self.space.findings
        self.wait()

    def wait(self):
        """For the open queue. Nobody waits for the other queues to be counted."""
        QApplication.processEvents()
        settle(self.qtbot, self.context)
        if self.page.isVisible():
            until(self.qtbot, lambda: self.page._reloader.is_up_to_date)

    def counts(self):
        """By its title, the number beside each queue that has one."""
        self.page._counter.reload()
        until(self.qtbot, lambda: self.page.is_up_to_date)
        items = map(self.page.chooser.topLevelItem, range(self.page.chooser.topLevelItemCount()))
        return {each.text(0): int(each.text(1)) for each in items if each.text(1).isdigit()}

    def press(self, *keys):
        for key in keys:
            press(self.window, key)
            self.wait()

    def click(self, text):
        click(self.space, text)
        self.wait()

    def choose_queue(self, title):
        chooser = self.page.chooser
        (item,) = chooser.findItems(title, Qt.MatchFlag.MatchExactly)
        QTest.mouseClick(chooser.viewport(), LEFT, pos=chooser.visualItemRect(item).center())
        self.wait()

    def turn_to(self, page):
        bar = self.space.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(self.space.tabs.indexOf(page)).center())
        self.wait()

    @property
    def listed(self):
        rows = self.page.list.rows
        return [rows.index(row, 0).data().split()[0] for row in range(rows.rowCount())]

    @property
    def details(self):
        return "\n".join(each.text() for each in self.page.details.findChildren(QLabel))

    @property
    def seen(self):
        query = "SELECT id, hid FROM revisions JOIN frames ON key = frame WHERE kind = 'saw-tags'"
        return set(self.context.study.store.rows(query))


def from_menu(window, command):
    window.view.context.action(command).trigger()
