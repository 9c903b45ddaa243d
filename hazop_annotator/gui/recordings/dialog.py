"""Shows what a recording will become, and what it will cost, before it is unpacked."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLineEdit, QSpinBox, QWidget

from hazop_annotator.bit_depth import stretched_together
from hazop_annotator.errors import UserError
from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.layouts import form
from hazop_annotator.gui.theme import wanted_theme
from hazop_annotator.gui.viewer import Canvas
from hazop_annotator.gui.widgets import (
    STRETCH,
    button,
    column,
    label,
    on_edit,
    row,
    set_text,
    timer,
)
from hazop_annotator.recordings.model import CALIBRATION_SUFFIXES, Recording
from hazop_annotator.recordings.planning import Plan, make_plan
from hazop_annotator.recordings.unpacking import free_bytes, size_text

_TYPING_PAUSE_MS = 300
_CALIBRATIONS = f"Calibrations (*.{' *.'.join(CALIBRATION_SUFFIXES)});;All files (*)"
_LONGEST_SECONDS = 10**6
_RULED_ROWS = 10
_RULE_COLOUR = (60, 230, 120)
_GAP = 6


class _Preview(NamedTuple):
    plan: Plan
    picture: pictures.Pixels
    free: int


class RecordingDialog(dialogs.Dialog):
    def __init__(
        self,
        parent: QWidget,
        background: Background,
        recording: Recording,
        destination: Path,
        then: Callable[[Plan], object],
    ) -> None:
        super().__init__(parent, "Add a recording")
        self.resize(1080, 660)
        self._background, self._recording, self._destination = background, recording, destination
        self._calibrations = recording.options.calibrations
        self._plan: Plan | None = None
        self.contents = label(recording.path.name, "heading")
        self.canvas = Canvas(wanted_theme())
        self.rows, self.space, self.remarks = (label(wrap=True) for _ in range(3))
        self.name = QLineEdit(recording.name)
        self.calibration = QLineEdit(readOnly=True, placeholderText="looked for beside the data")
        self.calibration.setText(", ".join(path.name for path in self._calibrations))
        self.rectify = QCheckBox("Rectify")
        self.rectify.setChecked(True)
        self.swap = QCheckBox("Swap left and right")
        self.every = QSpinBox(minimum=1, maximum=100_000, prefix="1 in ")
        self.start, self.end = (
            QDoubleSpinBox(maximum=_LONGEST_SECONDS, decimals=1, suffix=" s") for _ in range(2)
        )
        self.end.setSpecialValueText("the end")
        facts = column(self.rows, self.space, self.remarks, STRETCH)
        halves = row(self._form(), facts, spacing=28)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self.fill(self.contents, self.canvas, halves, growing=self.canvas)
        self.unpack = self.add_buttons("Unpack")
        self._pause = timer(self, _TYPING_PAUSE_MS, self._preview)
        on_edit(self._edited, self.every, self.start, self.end, self.rectify, self.swap)
        self.accepted.connect(lambda: self._plan and then(self._named(self._plan)))
        self.unpack.setEnabled(False)
        self.canvas.set_message("Reading the first frames…")
        self._preview()

    def _form(self) -> QWidget:
        choose = button("Choose…", self._choose_calibration)
        choose.setAutoDefault(False)
        has_clock = all(source.cameras[0].has_clock for source in self._recording.sources)
        for field in (self.start, self.end):
            field.setEnabled(has_clock)
        fields = {
            "Name": row(self.name),
            "Calibration": row(self.calibration, choose, spacing=4),
            "Views": row(self.rectify, self.swap, STRETCH, spacing=16),
            "Frames": row(self.every, label("from"), self.start, label("to"), self.end, STRETCH),
        }
        made = QWidget()
        made.setLayout(column(form(fields), STRETCH))
        return made

    def _choose_calibration(self) -> None:
        def take(paths: list[Path]) -> None:
            self._calibrations = tuple(paths)
            self.calibration.setText(", ".join(path.name for path in paths))
            self.rectify.setChecked(True)
            self._edited()

        dialogs.choose_files(self, "The rig's calibration", _CALIBRATIONS, take)

    def _named(self, plan: Plan) -> Plan:
        name = self.name.text().strip() or self._recording.name
        return replace(plan, recording=replace(plan.recording, name=name))

    def _edited(self) -> None:
        self._plan = None
        self.unpack.setEnabled(False)
        self._pause.start()

    def _preview(self) -> None:
        recording, destination, background = self._recording, self._destination, self._background
        try:
            options = replace(
                recording.options,
                calibrations=self._calibrations,
                rectify=self.rectify.isChecked(),
                swap=self.swap.isChecked(),
                every=self.every.value(),
                start=self.start.value(),
                end=self.end.value() or None,
            )
        except UserError as error:
            self._refuse(error)
            return

        def look() -> _Preview:
            plan = make_plan(replace(recording, options=options), background.check)
            picture = _ruled(*plan.preview)
            return _Preview(plan, picture, free_bytes(destination))

        background.start(look, self._show, key=id(self), on_error=self._refuse)

    def _refuse(self, error: UserError) -> None:
        self.canvas.set_message("No preview")
        set_text(self.rows, str(error), "warning")
        self.space.clear()
        self.remarks.clear()

    def _show(self, preview: _Preview) -> None:
        if self._pause.isActive():  # edited since
            return
        plan, fits = preview.plan, preview.plan.bytes <= preview.free
        self.contents.setText(plan.contents.rstrip("."))
        self.canvas.set_picture(
            preview.picture, "A point should lie on the same line in both views"
        )
        set_text(self.rows, plan.rows, "good" if plan.lines_up else "warning")
        space = (
            f"Needs about {size_text(plan.bytes)} in {self._destination}, where "
            f"{size_text(preview.free)} are free."
        )
        set_text(self.space, space, "" if fits else "warning")
        set_text(self.remarks, "\n".join(plan.warnings[:2]), "muted")
        self._plan = plan
        self.unpack.setEnabled(True)


def _ruled(left: np.ndarray, right: np.ndarray) -> pictures.Pixels:
    """The two views side by side, with lines across both."""
    height, width = left.shape[:2]
    both = np.zeros((height, 2 * width + _GAP, 3), np.uint8)
    both[:, :width], both[:, -width:] = (
        np.atleast_3d(pictures.toned(image)) for image in stretched_together(left, right)
    )
    thickness = 1 + height // 500
    for y in np.linspace(0, height, _RULED_ROWS + 2, dtype=int)[1:-1]:
        both[y : y + thickness] = _RULE_COLOUR
    return both
