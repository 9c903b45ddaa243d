"""Dialogs for dealing frames and for analysts' names."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSpinBox, QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.layouts import form
from hazop_annotator.gui.widgets import combo, label, on_edit
from hazop_annotator.study.team import analyst_names, assignments
from hazop_annotator.study.team.analyst_names import LONGEST_NAME

_CHECKED = Qt.CheckState.Checked


class AssignDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Assign frames", least_width=500)
        self._context = context
        study = context.study
        self.dataset, self._known = combo(each.name for each in study.datasets), QListWidget()
        self._known.setMaximumHeight(110)
        for name in sorted({*study.analysts, context.desk.analyst}):
            QListWidgetItem(name, self._known).setCheckState(_CHECKED)
        self.others = QLineEdit(placeholderText="New names, with commas between them")
        self.sample = QSpinBox(maximum=10**7, singleStep=50)
        self.sample.setSpecialValueText("All frames")
        self.overlap = QSpinBox(maximum=100, singleStep=5, suffix=" % go to two analysts")
        self.overlap.setValue(round(100 * assignments.DEFAULT_OVERLAP))
        self.seed = QSpinBox(maximum=10**6)
        self.outcome = label(wrap=True)
        self.outcome.setMinimumHeight(2 * self.fontMetrics().height())
        fields: dict[str, QWidget] = {
            "Dataset": self.dataset,
            "Analysts": self._known,
            "": self.others,
            "Sample": self.sample,
            "Overlap": self.overlap,
            "Seed": self.seed,
        }
        advice = (
            "A sample is spread over the sequences. Agreement is measured on the overlap. This "
            "replaces the dataset's earlier assignments, and can be undone."
        )
        self.fill(form(fields), label(advice, "muted", wrap=True), self.outcome)
        self._accept = self.add_buttons("Assign")
        on_edit(self._preview, *fields.values())
        self.accepted.connect(self._assign)
        self._preview()

    def _names(self) -> list[str]:
        items = (self._known.item(place) for place in range(self._known.count()))
        typed = filter(None, map(str.strip, self.others.text().split(",")))
        return [*(item.text() for item in items if item.checkState() == _CHECKED), *typed]

    def _options(self) -> dict[str, Any]:
        sample, overlap = self.sample.value() or None, self.overlap.value() / 100
        return {"sample": sample, "overlap": overlap, "seed": self.seed.value()}

    def _preview(self) -> None:
        study, dataset = self._context.study, self.dataset.currentText()
        chosen, options = self._names(), self._options()
        self._accept.setEnabled(bool(chosen))

        def summary() -> str:
            try:
                return assignments.deal(study.frames(dataset), chosen, **options).summary
            except UserError as error:
                return str(error)

        self._context.in_background(summary, self.outcome.setText, key=self)

    def _assign(self) -> None:
        context, dataset = self._context, self.dataset.currentText()
        chosen, options = self._names(), self._options()
        context.with_progress(
            "Dealing the frames…",
            lambda progress: assignments.assign(context.desk, dataset, chosen, **options),
            lambda dealt: context.say(f"Dealt {dealt.summary}"),
        )


class RenameDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Rename or join analysts", least_width=440)
        self._context = context
        self.old, self.new = combo(context.study.analysts), QLineEdit(maxLength=LONGEST_NAME)
        self._advice = label(role="muted", wrap=True)
        self._advice.setMinimumHeight(3 * self.fontMetrics().height())
        self.fill(form({"Analyst": self.old, "New name": self.new}), self._advice)
        self._accept = self.add_buttons("Rename")
        on_edit(self._explain, self.old, self.new)
        self.accepted.connect(self._rename)
        self._explain()
        self.new.setFocus()

    def _joins(self) -> bool:
        old, new = self.old.currentText(), self.new.text()
        return bool(new.strip()) and analyst_names.is_anothers(self._context.desk, old, new)

    def _explain(self) -> None:
        self._accept.setEnabled(bool(self.old.count() and self.new.text().strip()))
        self._accept.setText("Join" if self._joins() else "Rename")
        self._advice.setText(
            "The two will count as one person. Where both have an opinion on a finding, the one "
            "under the new name counts. This can be undone."
            if self._joins()
            else "To join two spellings of one name, type the one to keep."
        )

    def _rename(self) -> None:
        old, new, join = self.old.currentText(), self.new.text(), self._joins()
        self._context.act(
            lambda: analyst_names.rename_analyst(self._context.desk, old, new, join=join)
        )
