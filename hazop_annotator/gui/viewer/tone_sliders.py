"""The exposure and the gamma of a frame view, and the range of its colours for disparity."""

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSlider, QWidget

from hazop_annotator.figures.frames.pictures import Tone
from hazop_annotator.gui.viewer.frame_view import FrameView
from hazop_annotator.gui.widgets import STRETCH, label, row

_TENTHS = 10
_PIXELS = r"[0-9]{1,5}(\.[0-9]{0,2})?"


class ToneSliders(QWidget):
    def __init__(self, view: FrameView, reset: QWidget) -> None:
        super().__init__()
        self._view = view
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # whichever way its menu opens
        self.exposure = QSlider(Qt.Orientation.Horizontal)
        self.exposure.setMinimum(-40)
        self.exposure.setMaximum(80)
        self.gamma = QSlider(Qt.Orientation.Horizontal)
        self.gamma.setMinimum(3)
        self.gamma.setMaximum(40)
        self.gamma.setValue(_TENTHS)
        grid = QGridLayout(self)
        sliders = {"Exposure": self.exposure, "Gamma": self.gamma}
        for number, (name, slider) in enumerate(sliders.items()):
            slider.setMinimumWidth(220)
            slider.setAccessibleName(name)
            slider.valueChanged.connect(self._apply)
            grid.addWidget(label(name), number, 0)
            grid.addWidget(slider, number, 1)
        self.low, self.high = self._end("Lowest disparity"), self._end("Highest disparity")
        if any("anaglyph" in mode.layers for mode in view.modes):  # so it has disparities
            grid.addWidget(label("Disparity"), 2, 0)
            grid.addLayout(row(self.low, label("to"), self.high, label("px"), STRETCH), 2, 1)
        grid.addLayout(row(STRETCH, reset), 3, 1)

    def _end(self, name: str) -> QLineEdit:
        field = QLineEdit(placeholderText="automatic")
        field.setValidator(QRegularExpressionValidator(QRegularExpression(_PIXELS), field))
        field.setFixedWidth(88)
        field.setAccessibleName(name)
        field.setToolTip(f"{name} of the colour scale")
        field.textChanged.connect(self._apply)
        return field

    def nudge(self, exposure: int = 0, gamma: int = 0) -> None:
        """By so many tenths."""
        self.exposure.setValue(self.exposure.value() + exposure)
        self.gamma.setValue(self.gamma.value() + gamma)

    def reset(self) -> None:
        self.exposure.setValue(0)
        self.gamma.setValue(_TENTHS)
        self.low.clear()
        self.high.clear()

    def _apply(self) -> None:
        exposure, gamma = self.exposure.value() / _TENTHS, self.gamma.value() / _TENTHS
        ends = (float(end.text()) if end.text() else None for end in (self.low, self.high))
        self._view.set_tone(Tone(exposure, gamma, *ends))
