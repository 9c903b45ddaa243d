"""The study's rules: what counts, and whether the blind may be lifted."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox

from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.layouts import form
from hazop_annotator.gui.widgets import label


class SettingsDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Study settings", least_width=500)
        self._context = context
        now = context.study.settings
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
        self.add_buttons("Apply")
        self.accepted.connect(self._apply)

    def _apply(self) -> None:
        study, analyst = self._context.study, self._context.desk.analyst
        changes: dict[str, Any] = {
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
