"""Adding another algorithm's results, with a preview of what would be taken."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QSpinBox, QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.evaluation.convention_fields import ConventionFields, Offer
from hazop_annotator.gui.layouts import form
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.widgets import button, combo, label, on_edit, row, set_text
from hazop_annotator.study.evaluation.runs import Added, OtherConvention, preview_results
from hazop_annotator.tasks import ResultOptions, ScoresPixels

_TYPING_MS = 250
_DIRECTIONS = {
    "As the header says: score is higher, psnr and regularity are lower": None,
    "Higher": False,
    "Lower": True,
}


class ResultsDialog(dialogs.Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Add results", least_width=600)
        self._context = context
        self.path, self.name = QLineEdit(), QLineEdit()
        task = context.study.task
        self.pattern = QLineEdit(placeholderText="All, or a pattern such as *_final.png")
        names = {each.name: each.name for each in context.study.all_datasets}
        self.dataset = combo({"Whichever the files are named after": None, **names})
        self.convention = ConventionFields()
        self.offer = Offer(self.convention.take)
        self.insist = QCheckBox("They are right as given: add them so")
        self.insist.hide()
        folder = partial(dialogs.choose_folder, self, "A folder of results", self._take)
        archive = partial(dialogs.choose_file, self, "A zip of results", "Zip (*.zip)", self._take)
        table = partial(
            dialogs.choose_file, self, "Scores", "Tables (*.csv *.tsv *.xlsx)", self._take
        )
        ways = (
            {"Folder…": folder, "Zip…": archive}
            if isinstance(task, ScoresPixels)
            else {"File…": table}
        )
        choosers = [button(text, choose) for text, choose in ways.items()]
        self.direction = combo(_DIRECTIONS)
        self.drop = QCheckBox("Leave out the frames without a score")
        self.size_of_window = QSpinBox(maximum=10**5, suffix=" frames")
        self.size_of_window.setSpecialValueText("32 frames, if the scores are per window")
        self.overlap = QSpinBox(minimum=-1, maximum=10**5, value=-1, suffix=" frames")
        self.overlap.setSpecialValueText("Half a window")
        fields: dict[str, tuple[str, QWidget]] = {
            "files": ("Files", self.pattern),
            "lower_is_anomalous": ("Anomalous", self.direction),
            "window": ("Window", self.size_of_window),
            "overlap": ("Overlap", self.overlap),
            "drop_unscored": ("Gaps", self.drop),
        }
        for chooser in choosers:
            chooser.setAutoDefault(False)
        source = row(self.path, *choosers)
        options = dict(field for name, field in fields.items() if name in task.result_options)
        reading = self.convention.rows if "scale" in task.result_options else {}
        general: dict[str, QWidget | QLayout] = {
            "Results": source,
            "Algorithm": self.name,
            "Dataset": self.dataset,
        }
        rows = form({**general, **options, **reading})
        self.preview = label(wrap=True)
        self.preview.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.fill(
            label(task.wording.results, "muted", wrap=True),
            rows,
            self.preview,
            self.offer,
            self.insist,
        )
        self.add = self.add_buttons("Add and score")
        self.add.setEnabled(False)
        self._reloader = Reloader(self, context, self._looking, self._found, on_error=self._refused)
        on_edit(self._changed, self.path, self.name, self.dataset, *options.values())
        on_edit(self._changed, *self.convention.controls)
        on_edit(self._insisted, self.insist)

    def accept(self) -> None:
        context, name, options = self._context, self._name(), self._options()
        add = partial(
            context.study.add_results, self._source(), name, self.dataset.currentData(), **options
        )

        def tell(added: Added) -> None:
            failed = [failure.message for failure in added.outcome.failures[:3]]
            lines = [*added.messages, *failed, added.outcome.summary]
            dialogs.inform(context.window, "\n\n".join(lines))

        super().accept()
        context.with_progress(f"Scoring “{name}”", lambda progress: add(progress=progress), tell)

    def _source(self) -> Path:
        return Path(self.path.text().strip())

    def _name(self) -> str:
        return self.name.text().strip() or self.name.placeholderText()

    def _options(self) -> ResultOptions:
        return self.convention.options | ResultOptions(
            insist=self.insist.isChecked() or None,
            files=self.pattern.text().strip() or None,
            lower_is_anomalous=self.direction.currentData(),
            drop_unscored=self.drop.isChecked() or None,
            window=self.size_of_window.value() or None,
            overlap=None if self.overlap.value() < 0 else self.overlap.value(),
        )

    def _take(self, path: Path) -> None:
        self.path.setText(str(path))

    def _changed(self) -> None:
        self.name.setPlaceholderText(self._source().stem)
        self.insist.setChecked(False)  # it was said of other files or options
        self.insist.hide()
        self.offer.hide()
        self.add.setEnabled(False)
        self._reloader.reload_after(_TYPING_MS)

    def _insisted(self) -> None:
        self.add.setEnabled(False)
        self._reloader.reload()

    def _looking(self) -> Callable[[], list[str]]:
        if not self.path.text().strip():
            return list
        set_text(self.preview, "Looking…", "muted")
        chosen = self._source(), self._name(), self.dataset.currentData(), self._options()
        return partial(preview_results, self._context.study, *chosen)

    def _found(self, lines: list[str]) -> None:
        set_text(self.preview, "\n".join(lines))
        self.add.setEnabled(bool(lines) and not self._reloader.is_due)

    def _refused(self, error: UserError) -> None:
        if not isinstance(error, OtherConvention):
            set_text(self.preview, str(error), "danger")
        elif not self._reloader.is_due:
            set_text(self.preview, error.finding, "danger")
            self.offer.offer(error.convention)
            self.insist.setVisible(not math.isnan(error.convention.given))
            self.body.activate()
            self.resize(self.width(), max(self.height(), self.body.heightForWidth(self.width())))
