"""The commands and buttons with which a frame is looked at. Every workspace has the same keys."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QWidget, QWidgetAction

from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.layouts import panel
from hazop_annotator.gui.viewer.frame_view import FrameView
from hazop_annotator.gui.viewer.meters import Meters
from hazop_annotator.gui.viewer.tone_sliders import ToneSliders
from hazop_annotator.gui.widgets import icon, row

_MODE_KEYS = "QWERTYUIO"  # in the order of the modes
_LIST_MARGIN = 24


class LayerBar(QWidget):
    """The layers, the algorithm whose results they show, and the tone."""

    def __init__(self, context: Context, view: FrameView) -> None:
        super().__init__()
        self._view = view
        self.algorithms = name_box("The algorithm whose bins, results and errors are shown", 7)
        self.tones = ToneSliders(view, context.button("tone.reset", "Reset"))
        menu, holder = QMenu(self), QWidgetAction(self)
        holder.setDefaultWidget(self.tones)
        menu.addAction(holder)
        self.tone_button = menu_button("brightness-6", "Exposure, gamma and colours", menu)
        # So that its sliders open towards the image, and not off the window.
        self.tone_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        for mode in view.modes:
            context.action(f"mode.{mode.id}").setIconText(mode.title)
        buttons = (context.button(f"mode.{mode.id}") for mode in view.modes)
        modes = panel(row(*buttons, spacing=0, margin=2), "segments")
        self.setLayout(row(modes, self.algorithms, self.tone_button))

    def list_algorithms(self, names: Sequence[str], current: str | None) -> None:
        fill_names(self.algorithms, names, current or "")
        self.algorithms.setVisible(bool(names))

    def commands(
        self, choose: Callable[[Mode], object], has_frame: Callable[[], bool]
    ) -> list[Command]:
        tone, tones, names = partial(Command, menu="Layer", group=20), self.tones, self.algorithms

        def layer(mode: Mode, key: str) -> Command:
            return Command(
                f"mode.{mode.id}",
                mode.description,
                partial(choose, mode),
                [key],
                "Layer",
                enabled=lambda: has_frame() and (names.count() > 0 or not mode.shows_result),
                checked=lambda: self._view.mode is mode,
                group=10,
                repeats=False,
            )

        def next_algorithm() -> None:
            names.setCurrentIndex((names.currentIndex() + 1) % names.count())
            names.textActivated.emit(names.currentText())

        return [
            *map(layer, self._view.modes, _MODE_KEYS),
            tone(
                "algorithm.next",
                "Next algorithm",
                next_algorithm,
                ["Shift+O"],
                enabled=lambda: names.count() > 0,
                group=10,
            ),
            tone("tone.brighter", "More exposure", partial(tones.nudge, exposure=5), ["."]),
            tone("tone.darker", "Less exposure", partial(tones.nudge, exposure=-5), [","]),
            tone("tone.lift", "More gamma", partial(tones.nudge, gamma=2), ["K"]),
            tone("tone.sink", "Less gamma", partial(tones.nudge, gamma=-2), ["J"]),
            tone("tone.reset", "Reset exposure, gamma and colours", tones.reset, ["0"]),
        ]


def view_buttons(context: Context, meters: Meters) -> list[QToolButton]:
    guide = ["view.guide"] if meters.has_guide else []
    return list(map(context.button, ("view.fit", "view.actual", *guide, "view.regions")))


def view_commands(
    view: FrameView, meters: Meters, zoom_by: Callable[[float], object]
) -> list[Command]:
    see = partial(Command, menu="View", group=20)
    guide = see(
        "view.guide",
        "Epipolar line",
        meters.toggle_guide,
        ["L"],
        icon="ray-vertex",
        checked=lambda: meters.shows_guide,
    )
    return [
        see("view.in", "Zoom in", partial(zoom_by, 1.25), ["+", "="]),
        see("view.out", "Zoom out", partial(zoom_by, 0.8), ["-"]),
        see("view.fit", "Fit the image", view.fit, ["F"], icon="fit-to-screen-outline"),
        see(
            "view.actual", "Actual pixels", view.canvases[0].actual_size, ["Z"], icon="magnify-scan"
        ),
        *([guide] if meters.has_guide else []),
        see(
            "view.regions",
            "Hide the regions",
            view.regions.toggle_hidden,
            ["H"],
            icon="eye-off-outline",
            checked=lambda: view.regions.is_hidden,
            repeats=False,
        ),
    ]


def name_box(purpose: str, letters: int) -> QComboBox:
    combo = QComboBox(minimumContentsLength=letters)
    _explain(combo, purpose)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo


def fill_names(combo: QComboBox, names: Sequence[str], current: str) -> None:
    with QSignalBlocker(combo):
        if list(names) != [combo.itemText(number) for number in range(combo.count())]:
            combo.clear()
            combo.addItems(names)
        combo.setCurrentText(current)
    combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + _LIST_MARGIN)


def menu_button(icon_name: str, purpose: str, menu: QMenu) -> QToolButton:
    button = QToolButton()
    button.setObjectName("menu")
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(18, 18))
    _explain(button, purpose)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button


def passing_menu(parent: QWidget) -> QMenu:
    """For one right click. Show it by `popup`."""
    made = QMenu(parent)
    made.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return made


def _explain(control: QWidget, purpose: str) -> None:
    control.setToolTip(purpose)
    control.setAccessibleName(purpose)
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it would take the keys from the commands
