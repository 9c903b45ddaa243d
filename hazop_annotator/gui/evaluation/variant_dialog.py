"""Seeing a matcher's parameters, and changing them under a new name; adding a network."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import combo, label, on_edit, row, tooltip
from hazop_annotator.matchers import Parameter
from hazop_annotator.study.evaluation.choices import Algorithm, Variant, parse_value, require_new


class VariantDialog(Dialog):
    def __init__(
        self,
        context: Context,
        base: Algorithm,
        then: Callable[[Variant], object],
        *,
        is_new: bool = False,
    ) -> None:
        """`is_new` is for a network that has just been chosen, and may be added as it is."""
        title = "Add a network" if is_new else f"A variant of {base.name}"
        super().__init__(context.window, title, least_width=620)
        assert base.matcher is not None
        self._context, self._base, self._then = context, base, then
        self._is_new = is_new
        self.name = QLineEdit()
        self.fields: dict[str, Any] = {}
        form = QFormLayout()
        open_to_change = [each for each in base.matcher.parameters if len(each.choices) != 1]
        longest = max(len(str(each.default)) for each in base.matcher.parameters)
        for parameter in open_to_change:
            field = self._field(parameter, base.stored.parameters[parameter.name])
            field.setFixedWidth(max(90, 50 + longest * self.fontMetrics().averageCharWidth()))
            field.setToolTip(tooltip(f"Give {parameter.allowed}. Default: {parameter.default}."))
            self.fields[parameter.name] = field
            meaning = label(parameter.help, "muted", wrap=True)
            form.addRow(label(parameter.name), row(field, meaning, growing=meaning))
        form.addRow("Name", self.name)
        self.problem = label(role="danger", wrap=True)
        self.fill(label(base.matcher.title or base.name, "heading"))
        self.fill(
            label(base.matcher.description, "" if is_new else "muted", wrap=True),
            form,
            self.problem,
        )
        self.add = self.add_buttons("Add the network" if is_new else "Add the variant")
        on_edit(self._check, self.name, *self.fields.values())
        self._check()

    def accept(self) -> None:
        variant = self._variant()
        super().accept()
        self._then(variant)

    def _field(self, parameter: Parameter, value: Any) -> QWidget:
        if isinstance(value, bool):
            box = QCheckBox()
            box.setChecked(value)
            return box
        if parameter.choices:
            choice = combo(map(str, parameter.choices))
            choice.setCurrentText(str(value))
            return choice
        return QLineEdit(str(value))

    def _values(self) -> dict[str, Any]:
        values = {}
        for name, field in self.fields.items():
            if isinstance(field, QCheckBox):
                values[name] = field.isChecked()
            else:
                text = field.currentText() if isinstance(field, QComboBox) else field.text()
                values[name] = parse_value(text)
        return values

    def _changes(self) -> Mapping[str, Any]:
        before = self._base.stored.parameters
        return {name: value for name, value in self._values().items() if value != before[name]}

    def _variant(self) -> Variant:
        name = self.name.text().strip() or self.name.placeholderText()
        model = self._base.model
        return Variant(
            name, model.files.path if model else self._base.stored.matcher, self._values()
        )

    def _check(self) -> None:
        changes = self._changes()
        listed = " ".join(f"{name}={value}" for name, value in changes.items())
        self.name.setPlaceholderText(f"{self._base.name} {listed}".strip())
        is_different = self._is_new or bool(changes)
        try:
            if is_different:
                require_new(self._context.study, self._variant())
            self.problem.clear()
        except UserError as error:
            self.problem.setText(str(error))
        self.add.setEnabled(is_different and not self.problem.text())
