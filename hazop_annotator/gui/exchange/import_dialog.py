"""The dialog that shows what an import would do, before it is done."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QPlainTextEdit

from hazop_annotator.disk.encodings import CODE_PAGES
from hazop_annotator.errors import UserError
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.widgets import Role, combo, label, on_edit, set_text
from hazop_annotator.tabular.workbooks import SUFFIXES

if TYPE_CHECKING:
    from hazop_annotator.exchange.importing import Imported

_TYPING_PAUSE_MS = 300
_BLINDNESS = {"Blind: without seeing frames' errors": True, "After seeing frames' errors": False}
_ASK = "Frames' errors have been exported from this study. Say above how these tags were made."
_ENCODINGS = {
    "utf-8": "Unicode",
    **CODE_PAGES,
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp950": "Traditional Chinese",
    "cp850": "DOS",
    "mac-roman": "Macintosh",
}


class ImportDialog(dialogs.Dialog):
    def __init__(self, context: Context, path: Path) -> None:
        super().__init__(context.window, "Import tags", least_width=620)
        self._context, self._path = context, path
        self.analyst = QLineEdit(placeholderText=context.desk.analyst)
        names = {each.name: each.name for each in context.study.datasets}
        self.dataset = combo({"As the file says": None, **names})
        self.sheet = QLineEdit(placeholderText="The one with the columns frame and hid")
        encodings = {f"{title} ({name})": name for name, title in _ENCODINGS.items()}
        self.encoding = combo({"As it seems to be": None, **encodings})
        self.blind = combo({"Choose…": None, **_BLINDNESS})
        self.whole_folder = QCheckBox("Take all of labelme's files in its folder")
        self.overwrite = QCheckBox("Replace the regions and notes of tags that the study has")
        self.verdict = label(wrap=True)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._lay_out()
        self._accept = self.add_buttons("Import")
        self.accepted.connect(self._import)
        self._reloader = Reloader(self, context, self._trial, self._offer, on_error=self._refuse)
        on_edit(self._edited, self.analyst, self.sheet, self.dataset, self.encoding)
        on_edit(self._edited, self.blind, self.whole_folder, self.overwrite)
        self._edited()

    def _lay_out(self) -> None:
        suffix = self._path.suffix.lower()
        form = self._form = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        form.addRow("Analyst, where none is named", self.analyst)
        form.addRow("Dataset, where none is named", self.dataset)
        form.addRow("Sheet", self.sheet)
        form.addRow("Encoding", self.encoding)
        form.addRow("These tags were made", self.blind)
        form.addRow(self.whole_folder)
        form.addRow(self.overwrite)
        self.fill(label(f"Import {self._path.name}", "heading", wrap=True), form)
        form.setRowVisible(self.sheet, suffix in SUFFIXES)
        form.setRowVisible(self.encoding, suffix not in SUFFIXES)
        form.setRowVisible(self.blind, False)
        form.setRowVisible(self.whole_folder, suffix == ".json")
        self.body.addSpacing(4)
        self.fill(self.verdict, self.details, growing=self.details)

    def _job(self) -> Callable[..., "Imported"]:
        return partial(
            self._context.study.import_tags,
            self._path.parent if self.whole_folder.isChecked() else self._path,
            self.analyst.text().strip() or None,
            self.dataset.currentData(),
            author=self._context.desk.analyst,
            sheet=self.sheet.text().strip() or None,
            encoding=self.encoding.currentData(),
            blind=self.blind.currentData(),
            overwrite=self.overwrite.isChecked(),
        )

    def _edited(self) -> None:
        self._show("Checking…", "muted")
        self._reloader.reload_after(_TYPING_PAUSE_MS)

    def _trial(self) -> Callable[[], "Imported"]:
        return partial(self._job(), trial=True, progress=self._context.background.check)

    def _offer(self, done: "Imported") -> None:
        if not self._reloader.is_due:
            details = "\n\n".join(done.remarks).replace(str(self._path), self._path.name)
            self._show(done.summary, "good" if done.is_news else "", details)
            self._accept.setEnabled(done.is_news)

    def _refuse(self, error: UserError) -> None:
        from hazop_annotator.exchange.importing import BlindOrNot

        if self._reloader.is_due:
            return
        if isinstance(error, BlindOrNot):
            self._form.setRowVisible(self.blind, True)
            self._show(_ASK, "danger", "Tags made after seeing errors count for coverage only.")
        else:
            first, *rows = str(error).replace(str(self._path), self._path.name).splitlines()
            self._show(first, "danger", "\n".join(map(str.strip, rows)))

    def _show(self, verdict: str, role: Role, details: str = "") -> None:
        self._accept.setEnabled(False)
        set_text(self.verdict, verdict, role)
        self.details.setPlainText(details)
        self.details.setPlaceholderText(
            "" if role in ("muted", "danger") else "Nothing to point out."
        )

    def _import(self) -> None:
        context, job = self._context, self._job()
        context.with_progress(
            f"Importing {self._path.name}…",
            lambda progress: job(progress=progress),
            lambda done: context.report(f"{done.summary} Undo takes all of it back."),
        )
