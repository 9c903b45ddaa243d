"""Describing folders in no known layout, with a preview of what the description gives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QFormLayout, QGridLayout, QLineEdit, QWidget

from hazop_annotator.datasets import (
    TRUTH,
    Dataset,
    FrameLayers,
    OwnData,
    guess_own_data,
    quick_check,
)
from hazop_annotator.errors import UserError, counted
from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.background import Background
from hazop_annotator.gui.theme import wanted_theme
from hazop_annotator.gui.viewer import Canvas
from hazop_annotator.gui.widgets import (
    STRETCH,
    button,
    column,
    combo,
    label,
    on_edit,
    row,
    set_text,
    timer,
)

_TYPING_PAUSE_MS = 250
_SEQUENCES = {
    "Each subfolder is a sequence": "folders",
    "All frames are one sequence": "one",
    "Each frame is a scene of its own": "none",
}
_NUMBERS = {
    "scale": ("Scale", "stored value per pixel, or per metre"),
    "invalid": ("Value for unknown", "0 in whole numbers"),
    "focal_length": ("Focal length", "pixels"),
    "baseline": ("Baseline", "metres"),
}


class _Preview(NamedTuple):
    dataset: Dataset
    pictures: dict[str, tuple[pictures.Pixels, str]]  # by place, with a caption
    warnings: list[str]


class OwnDataDialog(dialogs.Dialog):
    def __init__(
        self,
        parent: QWidget,
        background: Background,
        folder: Path | None,
        then: Callable[[Sequence[Dataset]], object],
    ) -> None:
        super().__init__(parent, "Your own data")
        self.resize(1080, 560)
        self._background = background
        self._dataset: Dataset | None = None
        self.fields = {name: QLineEdit() for name in ("name", "left", "right", TRUTH, *_NUMBERS)}
        self.truth_kind, self.sequences = combo(["Disparity", "Depth"]), combo(_SEQUENCES)
        self.verdict = label(wrap=True)
        self.canvases = {
            name: Canvas(wanted_theme()) for name in ("left", "right", TRUTH, "warped")
        }
        grid = QGridLayout()
        for place, canvas in enumerate(self.canvases.values()):
            grid.addWidget(canvas, *divmod(place, 2))
        halves = row(column(self._form(), STRETCH, self.verdict), grid, spacing=20)
        halves.setStretch(0, 2)
        halves.setStretch(1, 3)
        self.body.addLayout(halves, 1)
        self.add = self.add_buttons("Add")
        self._pause = timer(self, _TYPING_PAUSE_MS, self._preview)
        on_edit(self._edited, self.truth_kind, self.sequences, *self.fields.values())
        self.accepted.connect(lambda: self._dataset and then([self._dataset]))
        self._edited()
        if folder is not None:
            background.start(lambda: guess_own_data(folder), self._fill_in)

    def _form(self) -> QFormLayout:
        form = QFormLayout()
        folders = {"left": "Left images", "right": "Right images", TRUTH: "Ground truth"}
        for name, title in folders.items():
            form.addRow(title, row(self.fields[name], self._browser(name, title), spacing=4))
        self.fields[TRUTH].setPlaceholderText("optional")
        form.addRow("It holds", self.truth_kind)
        for name, (title, hint) in _NUMBERS.items():
            self.fields[name].setPlaceholderText(hint)
            form.addRow(title, self.fields[name])
        form.addRow("Sequences", self.sequences)
        self.fields["name"].setPlaceholderText("the folder's")
        form.addRow("Name", self.fields["name"])
        return form

    def _browser(self, name: str, title: str) -> QWidget:
        def take(folder: Path) -> None:
            self.fields[name].setText(str(folder))

        made = button("Choose…", lambda: dialogs.choose_folder(self, title, take))
        made.setAutoDefault(False)
        return made

    def _fill_in(self, guess: OwnData | None) -> None:
        if guess is not None:
            self.truth_kind.setCurrentIndex(int(guess.depth))
            for name, field in self.fields.items():
                field.setText(str(getattr(guess, name) or ""))

    def _edited(self) -> None:
        self._dataset = None
        self.add.setEnabled(False)
        for name in ("focal_length", "baseline"):
            self.fields[name].setEnabled(self.truth_kind.currentText() == "Depth")
        self._pause.start()

    def _described(self) -> OwnData:
        texts = {name: field.text().strip() for name, field in self.fields.items()}
        if not (texts["left"] and texts["right"]):
            raise UserError("Choose the folders of the left and the right images.")
        return OwnData(
            Path(texts["left"]),
            Path(texts["right"]),
            Path(texts[TRUTH]) if texts[TRUTH] else None,
            scale=_number(texts["scale"]),
            invalid=_number(texts["invalid"]),
            depth=self.truth_kind.currentText() == "Depth",
            focal_length=_number(texts["focal_length"]),
            baseline=_number(texts["baseline"]),
            sequences=self.sequences.currentData(),
            name=texts["name"],
        )

    def _preview(self) -> None:
        try:
            described = self._described()
        except UserError as error:
            self._refuse(error)
        else:
            self._background.start(
                lambda: _look_at(described), self._show, key=id(self), on_error=self._refuse
            )

    def _refuse(self, error: UserError) -> None:
        set_text(self.verdict, str(error), "warning")
        for canvas in self.canvases.values():
            canvas.set_message("No preview yet")

    def _show(self, preview: _Preview) -> None:
        if self._pause.isActive():  # edited since
            return
        frames = preview.dataset.frames
        with_truth = sum(frame.has_truth for frame in frames)
        summary = f"{counted(len(frames), 'pair')}, {with_truth:,} with ground truth."
        verdict = "\n".join([summary, *preview.warnings[:2]])
        set_text(self.verdict, verdict, "warning" if preview.warnings else "good")
        for name, canvas in self.canvases.items():
            if name in preview.pictures:
                canvas.set_picture(*preview.pictures[name])
            else:
                canvas.set_message("No ground truth")
        self._dataset = preview.dataset
        self.add.setEnabled(True)


def _number(text: str) -> float | None:
    try:
        return float(text) if text else None
    except ValueError:
        raise UserError(f"“{text}” is not a number. Write it like 256 or 0.54.") from None


def _look_at(described: OwnData) -> _Preview:
    dataset = described.scan()
    frame = next((frame for frame in dataset.frames if frame.has_truth), dataset.frames[0])
    layers = FrameLayers(dataset.folder, frame)
    right = pictures.toned(layers["right"])
    shown = {
        "left": (pictures.toned(layers["left"]), f"Left: {frame.id}"),
        "right": (right, "Right"),
    }
    if frame.has_truth:
        truth = layers[TRUTH]
        scale = pictures.scale_of(truth)
        shown[TRUTH] = pictures.coloured(truth, scale), f"Truth: {scale.low:g} to {scale.high:g} px"
        shown["warped"] = pictures.warped(right, truth), "Right, warped: it should match the left"
    problems = [problem.message for problem in quick_check(dataset)]
    return _Preview(dataset, shown, [*problems, *dataset.warnings])
