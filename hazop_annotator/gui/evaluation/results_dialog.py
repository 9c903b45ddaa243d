"""Adding another algorithm's results, with a preview of what would be taken."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QSpinBox,
    QWidget,
)

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.added_results import adding
from hazop_annotator.evaluation.added_results.adding import Pairing
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.widgets import Role, button, label, row, set_role

if TYPE_CHECKING:
    from hazop_annotator.study.evaluation.runs import Added

_TYPING_MS = 250
_DIRECTIONS = {
    "As the header says: score is higher, psnr and regularity are lower": None,
    "Higher": False,
    "Lower": True,
}


class ResultsDialog(dialogs.Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Add results")
        self._context = context
        self.setMinimumWidth(600)
        self.path, self.name = QLineEdit(), QLineEdit()
        task = context.study.task
        self.pattern = QLineEdit(placeholderText="All, or a pattern such as *_final.png")
        self.dataset = QComboBox()
        self.dataset.addItem("Whichever the files are named after", None)
        for each in context.study.all_datasets:
            self.dataset.addItem(each.name, each.name)
        self.scale = QDoubleSpinBox(maximum=1e6, decimals=3, prefix="Disparity = value / ")
        self.scale.setSpecialValueText("Floats are pixels, and a 16-bit PNG is KITTI's")
        folder = partial(dialogs.choose_folder, self, "A folder of results", self._take)
        archive = partial(dialogs.choose_file, self, "A zip of results", "Zip (*.zip)", self._take)
        table = partial(
            dialogs.choose_file, self, "Scores", "Tables (*.csv *.tsv *.xlsx)", self._take
        )
        ways = {"Folder…": folder, "Zip…": archive} if task.scores_pixels else {"File…": table}
        choosers = [button(text, choose) for text, choose in ways.items()]
        self.direction, self.drop = QComboBox(), QCheckBox("Leave out the frames without a score")
        for text, is_lower in _DIRECTIONS.items():
            self.direction.addItem(text, is_lower)
        self.size_of_window = QSpinBox(maximum=10**5, suffix=" frames")
        self.size_of_window.setSpecialValueText("32 frames, if the scores are per window")
        self.overlap = QSpinBox(minimum=-1, maximum=10**5, value=-1, suffix=" frames")
        self.overlap.setSpecialValueText("Half a window")
        fields: dict[str, tuple[str, QWidget]] = {
            "scale": ("Scale", self.scale),
            "files": ("Files", self.pattern),
            "lower_is_anomalous": ("Anomalous", self.direction),
            "window": ("Window", self.size_of_window),
            "overlap": ("Overlap", self.overlap),
            "drop_unscored": ("Gaps", self.drop),
        }
        for chooser in choosers:
            chooser.setAutoDefault(False)
        form = QFormLayout()
        form.addRow("Results", row(self.path, *choosers))
        form.addRow("Algorithm", self.name)
        form.addRow("Dataset", self.dataset)
        for option, (title, control) in fields.items():
            if option in task.result_options:
                form.addRow(title, control)
        self.preview = label(wrap=True)
        self.preview.setMinimumHeight(5 * self.fontMetrics().lineSpacing())
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.body.addWidget(label(task.wording.results, "muted", wrap=True))
        self.body.addLayout(form)
        self.body.addWidget(self.preview)
        self.add = self.add_buttons("Add and score")
        self.add.setEnabled(False)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._look)
        for field in (self.path, self.name, self.pattern):
            field.textChanged.connect(self._changed)
        for box in (self.dataset, self.direction):
            box.currentIndexChanged.connect(self._changed)
        for number in (self.scale, self.size_of_window, self.overlap):
            number.valueChanged.connect(self._changed)
        self.drop.toggled.connect(self._changed)

    def accept(self) -> None:
        context, (path, name, dataset, scale, pattern) = self._context, self._choices()
        add = partial(
            context.study.add_results,
            path,
            name,
            dataset,
            scale=scale,
            files=pattern,
            **self._options(),
        )

        def tell(added: "Added") -> None:
            failed = [failure.message for failure in added.outcome.failures[:3]]
            lines = [*added.messages, *failed, added.outcome.summary]
            dialogs.inform(context.window, "\n\n".join(lines))

        super().accept()
        context.with_progress(f"Scoring “{name}”", lambda progress: add(progress=progress), tell)

    def _choices(self) -> tuple[Any, ...]:
        return (
            Path(self.path.text().strip()),
            self.name.text().strip() or self.name.placeholderText(),
            self.dataset.currentData(),
            self.scale.value() or None,
            self.pattern.text().strip() or None,
        )

    def _options(self) -> dict[str, Any]:
        return {
            "lower_is_anomalous": self.direction.currentData(),
            "drop_unscored": self.drop.isChecked() or None,
            "window": self.size_of_window.value() or None,
            "overlap": None if self.overlap.value() < 0 else self.overlap.value(),
        }

    def _take(self, path: Path) -> None:
        self.path.setText(str(path))

    def _changed(self) -> None:
        self.name.setPlaceholderText(Path(self.path.text().strip()).stem)
        self.add.setEnabled(False)
        self._typing.start()

    def _look(self) -> None:
        if not self.path.text().strip():
            self._tell("", "")
            return
        self._tell("Looking…", "muted")
        find = partial(adding.find, self._context.study.store, *self._choices(), **self._options())
        self._context.in_background(find, self._found, key="results", on_error=self._refused)

    def _found(self, pairings: list[Pairing]) -> None:
        self._tell("\n".join(line for each in pairings for line in each.lines(8)), "")
        self.add.setEnabled(not self._typing.isActive())

    def _refused(self, error: UserError) -> None:
        self._tell(str(error), "danger")

    def _tell(self, text: str, role: Role) -> None:
        self.preview.setText(text)
        set_role(self.preview, role)
