"""Above the image: the dataset, the place in it, the filters and the layers."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QGridLayout,
    QMenu,
    QSlider,
    QToolButton,
    QWidget,
    QWidgetAction,
)

from hazop_annotator.errors import counted
from hazop_annotator.figures.frames.pictures import Tone
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.filters import Filters
from hazop_annotator.gui.tagging.painted import Line
from hazop_annotator.gui.tagging.stage import Stage
from hazop_annotator.gui.widgets import STRETCH, icon, label, row, tool_button
from hazop_annotator.store.evaluation.scores import algorithm_names
from hazop_annotator.study.tagging.browsing import IN_ORDER

_TENTHS = 10
_LIST_MARGIN = 24


class TopBar(QFrame):
    def __init__(self, browser: Browser, stage: Stage, filters: Filters) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._browser = browser
        self._stage = stage
        context = browser.context
        self.datasets = _combo("Dataset", 14)
        self.datasets.textActivated.connect(browser.open)
        self.algorithms = _combo("The algorithm whose bins, results and errors are shown", 7)
        self.algorithms.textActivated.connect(self.choose_algorithm)
        self.place = Line(context)
        self.place.setMinimumWidth(90)
        self.tones = ToneSliders(stage, tool_button(context.action("tone.reset"), with_text=True))
        context.action("tone.reset").setIconText("Reset")
        holder, tone_menu = QWidgetAction(self), QMenu(self)
        holder.setDefaultWidget(self.tones)
        tone_menu.addAction(holder)
        self.filter_button = _menu_button(
            "filter-outline", "Filter the frames", filters.filter_menu(self)
        )
        self.sort_button = _menu_button("sort", "Sort the frames", filters.sort_menu(self))
        self.tone_button = _menu_button("brightness-6", "Exposure and gamma", tone_menu)
        # So that its sliders open towards the image, and not off the window.
        self.tone_button.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        modes = QFrame()
        modes.setObjectName("segments")
        for mode in stage.modes:
            context.action(f"mode.{mode.id}").setIconText(mode.title)
        buttons = (tool_button(context.action(f"mode.{mode.id}")) for mode in stage.modes)
        modes.setLayout(row(*buttons, spacing=0, margin=2))
        moves = ("view.grid", "frame.previous", "frame.play", "frame.next")
        line = row(
            self.datasets,
            row(
                self.filter_button,
                self.sort_button,
                *map(tool_button, map(context.action, moves)),
                spacing=0,
            ),
            self.place,
            modes,
            self.algorithms,
            self.tone_button,
        )
        line.setContentsMargins(8, 4, 8, 4)
        self.setLayout(line)
        browser.listed.connect(self.list_names)
        browser.moved.connect(self._show_place)
        browser.marked.connect(self._show_place)

    def choose_algorithm(self, name: str) -> None:
        self._browser.set_algorithm(name)
        self.list_names()
        self._stage.load()

    def list_names(self) -> None:
        study = self._browser.context.study
        _fill(self.datasets, [each.name for each in study.all_datasets], self._browser.dataset)
        _fill(self.algorithms, algorithm_names(study.store), self._browser.algorithm or "")
        self.algorithms.setVisible(self.algorithms.count() > 0)

    def _show_place(self) -> None:
        browser = self._browser
        if browser.frame is None:
            self.place.say()
            return
        pieces = [(f"{browser.place + 1:,} of {len(browser.rows):,}", "muted")]
        if browser.selection:
            pieces.append((f"{len(browser.selection):,} selected", "accent"))
        pieces.append((browser.frame, "text"))
        if grade := browser.grades.get(browser.frame_key):
            pieces.append((f"bin {grade.bin}, {grade.difficulty:.1f}%", "muted"))
        if browser.overview and browser.overview.reviewed:
            pieces.append((f"{browser.overview.reviewed:,} reviewed", "muted"))
        self.place.say(*pieces)


class Banner(QFrame):
    """Says so while only some frames are listed, or in another order."""

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._browser = browser
        self.line = Line(browser.context)
        leave = browser.context.action("frames.all")
        leave.setIconText("Show all frames")
        self._leave = tool_button(leave, with_text=True)
        line = row(self.line, self._leave)
        line.setContentsMargins(10, 1, 4, 1)
        self.setLayout(line)
        self.hide()
        browser.listed.connect(self._describe)

    def _describe(self) -> None:
        queue, choice = self._browser.queue, self._browser.choice
        parts = [queue.title or "Chosen frames"] if queue else []
        parts += choice.filters + [choice.order] * (choice.order != IN_ORDER)
        self._leave.setVisible(bool(parts))
        parts = ["Synthetic frames, which cannot be tagged"] * self._browser.is_synthetic + parts
        self.line.say(
            (" · ".join(parts), "text"), (counted(len(self._browser.rows), "frame"), "muted")
        )
        self.setVisible(bool(parts))


class ToneSliders(QWidget):
    def __init__(self, stage: Stage, reset: QWidget) -> None:
        super().__init__()
        self._stage = stage
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # whichever way its menu opens
        self.exposure = QSlider(Qt.Orientation.Horizontal)
        self.exposure.setRange(-40, 80)
        self.gamma = QSlider(Qt.Orientation.Horizontal)
        self.gamma.setRange(3, 40)
        self.gamma.setValue(_TENTHS)
        grid = QGridLayout(self)
        for number, (name, slider) in enumerate(
            (("Exposure", self.exposure), ("Gamma", self.gamma))
        ):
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
        self._stage.set_tone(Tone(self.exposure.value() / _TENTHS, self.gamma.value() / _TENTHS))


def _explain(control: QWidget, purpose: str) -> None:
    control.setToolTip(purpose)
    control.setAccessibleName(purpose)
    control.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # it would take the keys from the commands


def _combo(purpose: str, letters: int) -> QComboBox:
    combo = QComboBox(minimumContentsLength=letters)
    _explain(combo, purpose)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo


def _fill(combo: QComboBox, names: Sequence[str], current: str) -> None:
    with QSignalBlocker(combo):
        if list(names) != [combo.itemText(number) for number in range(combo.count())]:
            combo.clear()
            combo.addItems(names)
        combo.setCurrentText(current)
    combo.view().setMinimumWidth(combo.view().sizeHintForColumn(0) + _LIST_MARGIN)


def _menu_button(icon_name: str, purpose: str, menu: QMenu) -> QToolButton:
    button = QToolButton()
    button.setObjectName("menu")
    _explain(button, purpose)
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(18, 18))
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button
