"""Messages, questions, file choosers and progress. None of them blocks the event loop."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QWidget,
)

from hazop_annotator.disk.encodings import telling_guesses
from hazop_annotator.errors import UserError
from hazop_annotator.gui.background import Background, Cancelled
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.widgets import Item, add_items, column, label, timer
from hazop_annotator.progress import Progress

STUDY_FILES = "HAZOP studies (*.hazop)"
_Mode = QFileDialog.FileMode
_QUIET_MS = 400  # a job that is over by then shows no dialog
# Choosers remember these apart, so that a new file is never offered a place in a dataset.
_DATA, _READ, _WRITTEN = "folders/data", "folders/read", "folders/written"


class Dialog(QDialog):
    """Call `fill`, `add_buttons` and `open`. It deletes itself when it closes."""

    def __init__(self, parent: QWidget, title: str, least_width: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        if least_width:
            self.setMinimumWidth(least_width)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body = column(spacing=10, margin=(20, 18, 20, 16))
        self.setLayout(self.body)

    def fill(self, *items: Item, growing: Item = None) -> None:
        add_items(self.body, items, growing)

    def add_buttons(self, accept: str, reject: str = "Cancel") -> QPushButton:
        """Returns the accepting button."""
        self.buttons = QDialogButtonBox()
        button = self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        button.setDefault(True)
        if reject:
            self.buttons.addButton(reject, QDialogButtonBox.ButtonRole.RejectRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.body.addSpacing(6)
        self.body.addWidget(self.buttons)
        return button


def complain(parent: QWidget, problem: str | UserError) -> QMessageBox:
    return _tell(parent, QMessageBox.Icon.Warning, str(problem))


def inform(parent: QWidget, text: str) -> QMessageBox:
    return _tell(parent, QMessageBox.Icon.Information, text)


def confirm(parent: QWidget, text: str, verb: str, then: Callable[[], object]) -> QMessageBox:
    """Ask, with a button that says what will happen, and call `then` if it is pressed."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(agree)
    # Enter agrees. Space, which an analyst presses on every frame, must not.
    cancel.setAutoDefault(False)
    cancel.setFocus()
    box.finished.connect(lambda: then() if box.clickedButton() is agree else None)
    box.open()
    return box


def choose_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _chooser(parent, title, "", lambda paths: then(paths[0]), _Mode.Directory, _DATA).open()


def choose_empty_folder(parent: QWidget, title: str, then: Callable[[Path], object]) -> None:
    _chooser(parent, title, "", lambda paths: then(paths[0]), _Mode.Directory, _WRITTEN).open()


def choose_file(parent: QWidget, title: str, kinds: str, then: Callable[[Path], object]) -> None:
    _chooser(parent, title, kinds, lambda paths: then(paths[0]), _Mode.ExistingFile, _READ).open()


def choose_files(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> None:
    _chooser(parent, title, kinds, then, _Mode.ExistingFiles, _READ).open()


def choose_new_file(
    parent: QWidget, title: str, kinds: str, name: str, then: Callable[[Path], object]
) -> None:
    """`kinds` is like "CSV (*.csv);;Excel (*.xlsx)". The chosen kind gives the extension."""
    dialog = _chooser(parent, title, kinds, lambda paths: then(paths[0]), _Mode.AnyFile, _WRITTEN)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(
        lambda kind: dialog.setDefaultSuffix(kind.rpartition("*")[2].rstrip(")"))
    )
    dialog.selectFile(name)
    dialog.open()


@dataclass
class _Steps:
    """What a job and its dialog share. The job writes how far it is, and the dialog the rest."""

    done: int = 0
    total: int = 0
    is_cancelled: bool = False


class ProgressDialog(Dialog):
    """Runs a job in the background. Cancel takes effect at the job's next progress call."""

    def __init__(
        self,
        parent: QWidget,
        background: Background,
        title: str,
        function: Callable[[Progress], Any],
        on_done: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__(parent, "HAZOP Annotator", least_width=420)
        self._background = background
        self._steps = steps = _Steps()
        self._title = label(title, wrap=True)
        self._bar = QProgressBar(maximum=0, textVisible=False)
        self.fill(self._title, self._bar)
        self._cancel = self.add_buttons("Cancel", "")
        self._cancel.setDefault(False)
        self._cancel.setAutoDefault(False)
        self._timer = timer(self, _QUIET_MS, self._show_progress, repeats=True)
        self._timer.start()

        def progress(done: int, total: int) -> None:
            background.check()
            if steps.is_cancelled:
                raise Cancelled
            steps.done, steps.total = done, total

        guesses: list[str] = []

        def run() -> Any:
            with telling_guesses(guesses.append):
                return function(progress)

        def finish(result: Any) -> None:
            self._end()
            if on_done:
                on_done(result)
            if guesses:
                inform(parent, guesses[0])

        background.start(run, finish, on_end=self._end)

    def accept(self) -> None:
        self.reject()

    def reject(self) -> None:
        self._steps.is_cancelled = True
        self._cancel.setEnabled(False)
        self._title.setText("Stopping…")

    def _end(self) -> None:
        self._timer.stop()
        self.hide()

    def _show_progress(self) -> None:
        if self._background.is_stopped:  # the study has been closed, and no job reports
            self._end()
            return
        self._timer.setInterval(100)
        self._bar.setMaximum(self._steps.total)
        self._bar.setValue(self._steps.done)
        if not self.isVisible():
            self.open()


def _tell(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = _box(parent, icon, text)
    box.open()
    return box


def _box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "HAZOP Annotator", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def _chooser(
    parent: QWidget,
    title: str,
    kinds: str,
    then: Callable[[list[Path]], object],
    mode: QFileDialog.FileMode,
    place: str,
) -> QFileDialog:
    documents = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    )
    last = (Path(str(preferences().value(each, documents))) for each in (place, _WRITTEN))
    start = next(filter(Path.is_dir, last), Path.home())
    dialog = QFileDialog(parent, title, str(start), kinds, fileMode=mode)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == _Mode.Directory)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        preferences().setValue(place, str(paths[0].parent))
        then(paths)

    dialog.accepted.connect(chosen)
    return dialog
