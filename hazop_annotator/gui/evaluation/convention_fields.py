"""How added disparity maps are to be read, and the offer to read them in another way."""

from collections.abc import Callable
from itertools import product

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QPixmap, QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLayout, QLineEdit, QWidget

from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.viewer.picture import to_qimage
from hazop_annotator.gui.widgets import STRETCH, button, column, combo, label, row
from hazop_annotator.tasks import Convention, ResultOptions

_FLIPS = {
    "As they are": None,
    "Upside down": "vertical",
    "Mirrored": "horizontal",
    "Turned by 180°": "both",
}
_NUMBER = QRegularExpression(r"-?\d+(\.\d+)?(e\+?\d+)?")
_PICTURE = (176, 110)


class ConventionFields:
    def __init__(self) -> None:
        self.scale = _number("Floats as they are, a 16-bit PNG / 256", "Stored value / ")
        self.meaning = combo({"Disparity": False, "Depth": True})
        self.focal_baseline = _number(
            "By the calibration", "Focal length \N{MULTIPLICATION SIGN} baseline = "
        )
        self.focal_baseline.setEnabled(False)
        self.meaning.currentIndexChanged.connect(
            lambda: self.focal_baseline.setEnabled(self.meaning.currentData())
        )
        self.negative = QCheckBox("Negative")
        self.invalid = QLineEdit(placeholderText="A further value that means no estimate")
        self.invalid.setValidator(QRegularExpressionValidator(_NUMBER, self.invalid))
        self.flip = combo(_FLIPS)
        self.padded, self.cropped = _sides("Padded"), _sides("Cropped")
        self.resized = QCheckBox("Resized")

    @property
    def rows(self) -> dict[str, QWidget | QLayout]:
        return {
            "Values": row(
                self.meaning, self.focal_baseline, self.negative, growing=self.focal_baseline
            ),
            "Scale": self.scale,
            "Holes": self.invalid,
            "Maps": row(self.flip, self.padded, self.cropped, self.resized),
        }

    @property
    def controls(self) -> list[QWidget]:
        return [each for each in vars(self).values() if isinstance(each, QWidget)]

    @property
    def options(self) -> ResultOptions:
        is_depth = self.meaning.currentData()
        return ResultOptions(
            scale=self.scale.value() or None,
            depth=is_depth or None,
            focal_baseline=(self.focal_baseline.value() or None) if is_depth else None,
            negative=self.negative.isChecked() or None,
            invalid=float(self.invalid.text()) if self.invalid.hasAcceptableInput() else None,
            flip=self.flip.currentData(),
            padded=self.padded.currentData(),
            cropped=self.cropped.currentData(),
            resized=self.resized.isChecked() or None,
        )

    def take(self, options: ResultOptions) -> None:
        self.scale.setValue(options.get("scale") or 0)
        self.focal_baseline.setValue(options.get("focal_baseline") or 0)
        self.meaning.setCurrentIndex(
            int(bool(options.get("depth") or options.get("focal_baseline")))
        )
        self.negative.setChecked(bool(options.get("negative")))
        self.resized.setChecked(bool(options.get("resized")))
        self.invalid.setText(str(options.get("invalid", "")))
        for name, choice in {
            "flip": self.flip,
            "padded": self.padded,
            "cropped": self.cropped,
        }.items():
            choice.setCurrentIndex(max(choice.findData(options.get(name)), 0))


class Offer(QWidget):
    """One unnamed frame's maps, in the ground truth's colours."""

    def __init__(self, take: Callable[[ResultOptions], object]) -> None:
        super().__init__()
        self._options = ResultOptions()
        self.take = button("Read them as offered", lambda: take(self._options), primary=True)
        self.take.setAutoDefault(False)
        self.pictures = [(label(), label(role="muted")) for _ in range(3)]
        shown = row(*(column(*pair, STRETCH, spacing=2) for pair in self.pictures), STRETCH)
        self.setLayout(column(shown, row(self.take, STRETCH)))
        self.hide()

    def offer(self, convention: Convention) -> None:
        self._options = convention.options
        scale = pictures.scale_of(next(iter(convention.maps.values())))
        for picture, title in self.pictures:
            picture.clear()
            title.clear()
        for (picture, title), (text, values) in zip(
            self.pictures, convention.maps.items(), strict=False
        ):
            image = to_qimage(pictures.coloured(values, scale))
            picture.setPixmap(QPixmap(image.scaled(*_PICTURE, Qt.AspectRatioMode.KeepAspectRatio)))
            title.setText(text)
        self.show()


class _Number(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 10)  # without a tail of zeros


def _number(unsaid: str, prefix: str) -> QDoubleSpinBox:
    made = _Number(decimals=9, maximum=1e8, prefix=prefix)
    made.setSpecialValueText(unsaid)
    return made


def _sides(verb: str) -> QComboBox:
    rows, columns = ("", "top", "bottom", "top,bottom"), ("", "left", "right", "left,right")
    every = [",".join(filter(None, pair)) for pair in product(rows, columns)][1:]
    titles = {f"{verb} {sides.replace(',', ', ')}": sides for sides in every}
    made = combo({f"Not {verb.lower()}": None, **titles})
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(12)
    made.view().setMinimumWidth(made.view().sizeHintForColumn(0) + 24)
    return made
