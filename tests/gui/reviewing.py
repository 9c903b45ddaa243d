"""Using the Review workspace as a person does."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.gui.driving import PATIENCE_MS, click, press, settle

LEFT = Qt.MouseButton.LeftButton


class Reviewer:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        qtbot.waitUntil(lambda: "review" in window.view.workspaces, timeout=PATIENCE_MS)
        self.context, self.space = window.view.context, window.view.workspaces["review"]
        self.page = self.space.findings
        self.wait()

    def wait(self):
        QApplication.processEvents()
        settle(self.qtbot, self.context)
        if self.page.isVisible():
            self.qtbot.waitUntil(lambda: self.page.is_up_to_date, timeout=PATIENCE_MS)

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
