"""The exposure and the gamma of a frame view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from hazop_annotator.figures.frames.pictures import Tone
from hazop_annotator.gui.viewer.frame_view import FrameView
from hazop_annotator.gui.widgets import STRETCH, label, row

_TENTHS = 10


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
        grid.addLayout(row(STRETCH, reset), 2, 1)

    def nudge(self, exposure: int = 0, gamma: int = 0) -> None:
        """By so many tenths."""
        self.exposure.setValue(self.exposure.value() + exposure)
        self.gamma.setValue(self.gamma.value() + gamma)

    def reset(self) -> None:
        self.exposure.setValue(0)
        self.gamma.setValue(_TENTHS)

    def _apply(self) -> None:
        self._view.set_tone(Tone(self.exposure.value() / _TENTHS, self.gamma.value() / _TENTHS))
