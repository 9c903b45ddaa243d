"""The study's title and scope, what counts, and whether the blind may be lifted."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QPlainTextEdit

from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.layouts import form
from hazop_annotator.gui.widgets import label
from hazop_annotator.study.settings import LONGEST_TEXTS


class SettingsDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Study settings", least_width=500)
        self._context = context
        now = context.study.settings
        self.study_title = QLineEdit(now.title, placeholderText=context.study.path.stem)
        self.study_title.setMaxLength(LONGEST_TEXTS["title"])
        self.scope = QPlainTextEdit(tabChangesFocus=True)
        self.scope.setFixedHeight(84)
        self.scope.setPlaceholderText("What the study is meant to show, and for which use")
        self.scope.setPlainText(now.scope)
        self.scope.textChanged.connect(self._check_scope)
        self.too_long = label("", "danger")
        self.too_long.hide()
        about = form({"Title": self.study_title, "Scope": self.scope})
        self.fill(label("For the report", "heading"), about, self.too_long)
        self.body.addSpacing(8)
        self.shares = {
            "min_area": _percentage(now.min_area, " % of the image"),
            "min_truth": _percentage(now.min_truth, " % of its region"),
        }
        self._shown = {name: field.value() for name, field in self.shares.items()}
        self.count_single = QCheckBox("Count what only one analyst has tagged")
        self.count_single.setChecked(now.count_single)
        self.allow_unblinding = QCheckBox("Analysts may ask for others' tags and frames' errors")
        self.allow_unblinding.setChecked(now.allow_unblinding)
        titles = ("It covers at least", "There is ground truth on")
        shares = form(dict(zip(titles, self.shares.values(), strict=True)))
        self.fill(label("When a finding counts", "heading"), shares, self.count_single)
        self.body.addSpacing(8)
        self.fill(label("The blind", "heading"), self.allow_unblinding)
        self.body.addSpacing(8)
        where = f"Settings hold for the whole team, and travel with the study: {context.study.path}"
        self.fill(label(where, "muted", wrap=True))
        self._apply_button = self.add_buttons("Apply")
        self.accepted.connect(self._apply)

    def _check_scope(self) -> None:
        """Here, since a refusal after the dialog has closed would lose the text."""
        excess = len(self.scope.toPlainText()) - LONGEST_TEXTS["scope"]
        self.too_long.setText(f"The scope is {counted(excess, 'character')} too long.")
        self.too_long.setVisible(excess > 0)
        self._apply_button.setEnabled(excess <= 0)

    def _apply(self) -> None:
        study, analyst = self._context.study, self._context.desk.analyst
        changes: dict[str, Any] = {
            "title": self.study_title.text(),
            "scope": self.scope.toPlainText(),
            "count_single": self.count_single.isChecked(),
            "allow_unblinding": self.allow_unblinding.isChecked(),
            **{
                name: field.value() / 100
                for name, field in self.shares.items()
                if field.value() != self._shown[name]  # else rounding would change it
            },
        }
        self._context.with_progress(
            "Applying the settings", lambda _: study.change_settings(analyst, **changes)
        )


def _percentage(share: float, suffix: str) -> QDoubleSpinBox:
    return QDoubleSpinBox(decimals=4, maximum=100, singleStep=0.5, suffix=suffix, value=share * 100)
