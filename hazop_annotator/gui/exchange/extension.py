"""The File menu's commands for importing, exporting and the report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.exchange.export_dialogs import RegionsDialog, TableDialog
from hazop_annotator.gui.exchange.import_dialog import ImportDialog
from hazop_annotator.gui.exchange.table_notes import TABLE_NOTES
from hazop_annotator.gui.parts import Extension
from hazop_annotator.progress import Progress
from hazop_annotator.study.exchange.exports import COST_OF_ERRORS, WITH_ERRORS, shows_tags

_TAG_FILES = "Tags and regions (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.json *.xml);;All files (*)"
_COST_AHEAD = (
    "What you tag or rule on those frames afterwards is marked as assisted and left out of the "
    "correlation. This cannot be undone."
)


class Exchange(Extension):
    def commands(self) -> list[Command]:
        table = (
            ("import", "Import tags…", self._import, ("Ctrl+I",), "import"),
            ("table", "Export table…", self._export_table, ("Ctrl+E",), "table-arrow-right"),
            ("regions", "Export regions…", self._export_regions, (), "vector-polygon"),
            ("report", "Write report…", self._write_report, ("Ctrl+P",), "file-chart-outline"),
        )
        return [
            Command(f"exchange.{name}", title, run, keys, "File", icon, self._has_data, group=60)
            for name, title, run, keys, icon in table
        ]

    def _has_data(self) -> bool:
        return bool(self.context.study.datasets)

    def _import(self) -> None:
        dialogs.choose_file(
            self.context.window,
            "Import tags",
            _TAG_FILES,
            lambda path: ImportDialog(self.context, path).open(),
        )

    def _export_table(self) -> None:
        TableDialog(self.context, self._export).open()

    def _export_regions(self) -> None:
        RegionsDialog(self.context, self._export).open()

    def _is_blind(self) -> bool:
        study, blind = self.context.study, self.context.desk.blind
        return not all(blind.errors_seen(each.name).everywhere for each in study.datasets)

    def _export(self, name: str, path: Path) -> None:
        write = partial(
            self._write,
            path,
            lambda progress: self.context.study.export(
                name, path, progress, by=self.context.desk.analyst
            ),
            tags=shows_tags(name, path),
            errors=name in WITH_ERRORS,
            note=TABLE_NOTES.get(name, ""),
        )
        if name in WITH_ERRORS and self.context.study.algorithm_names and self._is_blind():
            question = f"Export each frame's errors?\n\n{_COST_AHEAD}"
            dialogs.confirm(self.context.window, question, "Export", write)
        else:
            write()

    def _write_report(self) -> None:
        study = self.context.study
        is_blind = self._is_blind()  # its Open button must not show what the window still hides

        def write(path: Path, progress: Progress) -> None:
            from hazop_annotator.report import write_report

            write_report(study, path, progress, by=self.context.desk.analyst, keep_blind=is_blind)

        dialogs.choose_new_file(
            self.context.window,
            "Write report",
            "Web page (*.html);;PDF (*.pdf)",
            f"{study.path.stem} report.html",
            lambda path: self._write(path, lambda progress: write(path, progress)),
        )

    def _write(
        self,
        path: Path,
        job: Callable[[Progress], None],
        *,
        tags: bool = False,
        errors: bool = False,
        note: str = "",
    ) -> None:
        def show() -> None:
            QDesktopServices.openUrl(QUrl.fromLocalFile(path))

        ask = partial(self.context.ask_to_see_all, show, tags=tags, errors=errors)
        cost = COST_OF_ERRORS if errors and self.context.study.algorithm_names else ""
        text = ". ".join(filter(None, (f"Wrote {path}", note, cost)))
        self.context.write_out(
            f"Writing {path.name}…",
            job,
            lambda _: self.context.report(text, "Open", ask),
        )
