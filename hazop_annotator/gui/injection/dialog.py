"""The dialog that shows an effect on a frame while a slider moves, and makes its series."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSlider, QSpinBox

from hazop_annotator.errors import UserError, counted
from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.evaluation.sources import scene_of
from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.viewer import Canvas, Viewport
from hazop_annotator.gui.viewer.picture import Picture
from hazop_annotator.gui.widgets import STRETCH, label, row
from hazop_annotator.injection import Effect
from hazop_annotator.store.datasets import frames, references
from hazop_annotator.store.injection import recipes
from hazop_annotator.store.injection.recipes import FULL, MOST_LEVELS, MOST_SEED
from hazop_annotator.study.injection.series import USUAL_LEVELS, Injection

_SAMPLES = (5, 20)
_FIRST_STRENGTH = 60


class Start(NamedTuple):
    dataset: str
    frame: str
    hid: int | None


def starting_point(context: Context) -> Start:
    """The frame in view, its original if it is synthetic, or else one with ground truth."""
    study, store, hid = context.study, context.study.store, context.current.hid
    if not injectable(store):
        raise UserError("No entry of this study's checklist can be injected.")
    name, frame = context.current.dataset or study.datasets[0].name, context.current.frame
    shown = study.dataset(name)
    if shown.source and frame:
        (key,) = frames.keys_of(store, shown, frame)
        frame = frames.frame(store, recipes.originals(store, shown.source)[key]).id
    for dataset in sorted(
        references.real_datasets(store), key=lambda each: each.key != shown.real_key
    ):
        index = study.frames(dataset.name)
        if ids := [each for each, has in zip(index.ids, index.has_truth, strict=True) if has]:
            return Start(dataset.name, frame if frame in ids else ids[0], hid)
    raise UserError("Injection needs a frame with ground truth. Add a dataset that has some.")


class InjectionDialog(Dialog):
    def __init__(self, context: Context, start: Start, then: Callable[[Injection], object]) -> None:
        super().__init__(context.window, "Inject a hazard")
        self._context, self._start, self._then = context, start, then
        self._scene = cache(lambda: scene_of(context.study.layers(start.dataset, start.frame)))
        self._hids = injectable(context.study.store)
        self._effects = list(self._hids)
        self._is_working, self._is_open = False, True
        self.shown: tuple[Effect, int, int] | None = None  # the effect, strength and seed

        self.entry = QComboBox(maxVisibleItems=24)
        self.entry.addItems([self._title(each) for each in self._effects])
        self.criterion = label(role="muted", wrap=True)
        viewport = Viewport(self)
        self.views = [Canvas(context.theme, viewport) for _ in range(2)]
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setMaximum(FULL)
        self.strength.setValue(_FIRST_STRENGTH)
        self.amount = label()
        self.amount.setMinimumWidth(340)
        self.levels = QSpinBox(minimum=1, maximum=MOST_LEVELS, value=USUAL_LEVELS)
        self.strongest = QComboBox()
        self.strongest.addItems(["full strength", "the slider's strength"])
        self.frames = QComboBox()
        self.frames.addItem("this frame", [start.frame])
        for count in _SAMPLES:
            self.frames.addItem(f"a sample of {count} frames without findings", count)
        self.seed = QSpinBox(maximum=MOST_SEED)
        self.outcome = label(role="muted", wrap=True)
        self._lay_out()
        self._choose(start.hid)
        for changed in (
            *(box.currentIndexChanged for box in (self.entry, self.strongest, self.frames)),
            *(box.valueChanged for box in (self.strength, self.levels, self.seed)),
        ):
            changed.connect(self._update)
        self.finished.connect(self._stop)
        self._update()

    @property
    def effect(self) -> Effect:
        return self._effects[self.entry.currentIndex()]

    def accept(self) -> None:
        context, effect = self._context, self.effect
        make = partial(
            context.study.inject,
            self._hids[effect],
            self._start.dataset,
            effect=effect.name,
            by=context.desk.analyst,
            frames=self.frames.currentData(),
            levels=self.levels.value(),
            strongest=self._strongest(),
            seed=self.seed.value(),
        )
        super().accept()
        context.with_progress("Injecting…", lambda progress: make(progress=progress), self._then)

    def _title(self, effect: Effect) -> str:
        hid = self._hids[effect]
        title = f"{hid}  {self._context.study.checklist[hid].title}"
        has_rival = list(self._hids.values()).count(hid) > 1
        return f"{title}: {effect.name}" if has_rival else title

    def _lay_out(self) -> None:
        where = label(f"{self._start.dataset} · {self._start.frame}", "muted")
        self.body.addLayout(row(label("Entry"), self.entry, STRETCH, where))
        self.body.addWidget(self.criterion)
        self.body.addLayout(row(*self.views), 1)
        self.body.addLayout(row(label("Strength"), self.strength, self.amount, spacing=12))
        sentence = (label("Make"), self.levels, label("levels up to"), self.strongest)
        rest = (label("in"), self.frames, label("with seed"), self.seed)
        self.body.addLayout(row(*sentence, *rest, STRETCH))
        self.body.addWidget(self.outcome)
        self.make = self.add_buttons("Make series")
        for name in ("entry", "strength", "levels", "strongest", "frames", "seed"):
            getattr(self, name).setAccessibleName(name.capitalize())
        window = self._context.window.size()
        self.resize(round(window.width() * 0.88), round(window.height() * 0.78))
        self.strength.setFocus()

    def _choose(self, hid: int | None) -> None:
        hids, checklist = list(self._hids.values()), self._context.study.checklist
        if hid in hids:
            self.entry.setCurrentIndex(hids.index(hid))
        elif hid is not None and hid in checklist:
            text = f"{hid} {checklist[hid].title} cannot be injected. The list has those that can."
            self.body.insertWidget(0, label(text, "warning", wrap=True))

    def _strongest(self) -> int:
        chosen = max(self.strength.value(), self.levels.value())
        return chosen if self.strongest.currentIndex() else FULL

    def _update(self) -> None:
        effect, strength = self.effect, self.strength.value()
        self.criterion.setText(self._context.study.checklist[self._hids[effect]].criterion)
        amount = effect.describe(strength / FULL) if strength else "the original"
        self.amount.setText(f"{strength} %  ·  {amount}")
        count = self.frames.currentData() if self.frames.currentIndex() else 1
        made = counted(count * (self.levels.value() + 1), "synthetic frame")
        self.outcome.setText(
            f"{'Up to ' * (count > 1)}{made}, from the original to "
            f"{effect.describe(self._strongest() / FULL)}. Only the recipe is stored."
        )
        self._preview()

    def _preview(self) -> None:
        """One at a time, and then the newest, so that pictures keep coming during a drag."""
        wanted = effect, strength, seed = self.effect, self.strength.value(), self.seed.value()
        if self._is_working or wanted == self.shown:
            return

        def render() -> list[Picture] | str:
            try:
                made = effect.apply(self._scene(), strength / FULL, seed)
            except UserError as error:
                return str(error)
            return [Picture(pictures.toned(image)) for image in (made.left, made.right)]

        self._is_working = True
        self._context.in_background(render, partial(self._present, wanted))

    def _present(self, wanted: tuple[Effect, int, int], result: list[Picture] | str) -> None:
        if not self._is_open:
            return
        self.shown, self._is_working = wanted, False
        self.make.setEnabled(not isinstance(result, str))
        for place, (canvas, side) in enumerate(zip(self.views, ("Left", "Right"), strict=True)):
            if isinstance(result, str):
                canvas.set_message(result)
            else:
                canvas.set_picture(result[place], f"{side}, synthetic" if wanted[1] else side)
        self._preview()

    def _stop(self) -> None:
        self._is_open = False
