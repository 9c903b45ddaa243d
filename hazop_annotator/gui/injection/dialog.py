"""The dialog that shows an effect on a frame while a slider moves, and makes its series."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QSpinBox

from hazop_annotator.errors import UserError, counted
from hazop_annotator.figures.frames import pictures
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.reloader import Reloader
from hazop_annotator.gui.viewer import Canvas, Viewport
from hazop_annotator.gui.viewer.picture import Picture
from hazop_annotator.gui.widgets import STRETCH, combo, label, on_edit, row
from hazop_annotator.injection import Effect
from hazop_annotator.study.injection.preview import Preview
from hazop_annotator.study.injection.series import (
    FULL,
    MOST_LEVELS,
    MOST_SEED,
    USUAL_LEVELS,
    Injection,
)

_SAMPLES = (5, 20)
_FIRST_STRENGTH = 60
Setting = tuple[Effect, int, int]  # with a strength and a seed


class InjectionDialog(Dialog):
    def __init__(
        self, context: Context, preview: Preview, then: Callable[[Injection], object]
    ) -> None:
        super().__init__(context.window, "Inject a hazard")
        self._context, self._preview, self._then = context, preview, then
        self._hids = preview.hids
        self._effects = list(self._hids)
        self._reloader = Reloader(
            self, context, self._rendering, self._present, on_error=self._refuse
        )
        self.shown: Setting | None = None

        self.entry = combo(map(self._title, self._effects))
        self.entry.setMaxVisibleItems(24)
        self.criterion = label(role="muted", wrap=True)
        viewport = Viewport(self)
        self.views = [Canvas(context.theme, viewport) for _ in range(2)]
        self.strength = QSlider(Qt.Orientation.Horizontal)
        self.strength.setMaximum(FULL)
        self.strength.setValue(_FIRST_STRENGTH)
        self.amount = label()
        self.amount.setMinimumWidth(340)
        self.levels = QSpinBox(minimum=1, maximum=MOST_LEVELS, value=USUAL_LEVELS)
        self.strongest = combo(["full strength", "the slider's strength"])
        samples = {f"a sample of {count} frames without findings": count for count in _SAMPLES}
        self.frames = combo({"this frame": [preview.frame], **samples})
        self.seed = QSpinBox(maximum=MOST_SEED)
        self.outcome = label(role="muted", wrap=True)
        self._lay_out()
        self._choose(context.current.hid)
        on_edit(self._update, self.strongest, self.frames, self.levels, self.entry, self.strength)
        on_edit(self._reloader.reload, self.entry, self.strength, self.seed)
        self._reloader.reload()
        self._update()

    @property
    def effect(self) -> Effect:
        return self._effects[self.entry.currentIndex()]

    def accept(self) -> None:
        context, effect = self._context, self.effect
        make = partial(
            context.study.inject,
            self._hids[effect],
            self._preview.dataset,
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
        where = label(f"{self._preview.dataset} · {self._preview.frame}", "muted")
        top, views = row(label("Entry"), self.entry, STRETCH, where), row(*self.views)
        strength = row(label("Strength"), self.strength, self.amount, spacing=12)
        self.fill(top, self.criterion, views, strength, growing=views)
        sentence = (label("Make"), self.levels, label("levels up to"), self.strongest)
        rest = (label("in"), self.frames, label("with seed"), self.seed)
        self.fill(row(*sentence, *rest, STRETCH), self.outcome)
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
        if count > 1:
            made = f"Up to {made}"
        self.outcome.setText(
            f"{made}, from the original to "
            f"{effect.describe(self._strongest() / FULL)}. Only the recipe is stored."
        )

    def _rendering(self) -> Callable[[], tuple[Setting, list[Picture]]]:
        wanted = effect, strength, seed = self.effect, self.strength.value(), self.seed.value()
        preview = self._preview

        def render() -> tuple[Setting, list[Picture]]:
            made = effect.apply(preview.scene, strength / FULL, seed)
            return wanted, [Picture(pictures.toned(image)) for image in (made.left, made.right)]

        return render

    def _present(self, rendered: tuple[Setting, list[Picture]]) -> None:
        self.shown, pair = rendered
        self.make.setEnabled(True)
        for canvas, picture, side in zip(self.views, pair, ("Left", "Right"), strict=True):
            canvas.set_picture(picture, f"{side}, synthetic" if self.shown[1] else side)

    def _refuse(self, error: UserError) -> None:
        self.make.setEnabled(False)
        for canvas in self.views:
            canvas.set_message(str(error))
