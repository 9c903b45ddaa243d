"""Click to outline: previews under the pointer, and the regions that clicks take."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, cast

from PySide6.QtCore import QObject, QPointF, QRectF

from hazop_annotator.errors import UserError, listing
from hazop_annotator.gui.context import OUTLINING, Context
from hazop_annotator.gui.parts import LastJob
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.outlining.encoder import Encoder, Shot
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.gui.viewer import Canvas
from hazop_annotator.gui.viewer.outline_tool import OutlineTool
from hazop_annotator.gui.viewer.overlays import rings_of
from hazop_annotator.gui.viewer.tools import TAKE_AWAY, Keys, contains
from hazop_annotator.progress import Progress
from hazop_annotator.regions import Mask, Region, editing
from hazop_annotator.study.outlining.outliner import Prompt, Window, mask_of

_FRAMES_AHEAD = 2
_CLOSE_UP = 1 / 3  # of the image; with less of it in view, that part is encoded by itself
_SLIP = 4  # screen points between a preview and the click that takes it


class Outline(NamedTuple):
    shot: Shot
    prompt: Prompt
    region: Mask | None


@dataclass
class _Waiting:
    """A click on a frame that was not encoded yet."""

    shot: Shot
    prompt: Prompt
    hid: int | None
    store: Callable[[Region], object]  # on its own frame and entry


class Clicker(QObject):
    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, editor: Editor, encoder: Encoder
    ) -> None:
        super().__init__(editor)
        self._context, self._browser, self._tagger = context, browser, tagger
        self._view, self._regions, self._encoder = editor.view, editor.regions, encoder
        self.tool = cast(OutlineTool, editor.tools["outline"])
        self._canvas = self._view.canvases[0]  # the last under the pointer
        self._pointed: Prompt | None = None
        self._step = 0
        self._preview: Outline | None = None
        self._is_previewing = False
        self._last: Outline | None = None  # that was taken
        self._waiting: list[_Waiting] = []
        self.tool.gestures.pointed.connect(self._point)
        self.tool.gestures.made.connect(self._click)
        self.tool.gestures.cancelled.connect(self._drop_waiting)
        for canvas in self._view.canvases:
            canvas.hovered.connect(self._notice_leaving)
        for signal in (self._view.shown, self._view.viewport.changed, editor.tool_chosen):
            signal.connect(self._follow)
        self._regions.changed.connect(self._show)
        encoder.changed.connect(self._catch_up)
        context.are_clicks_waiting = self._are_waiting

    @property
    def is_ready(self) -> bool:
        return self._encoder.get(self._shot()) is not None

    @property
    def can_step(self) -> bool:
        return self._is_on and bool(self.tool.preview or self._taken)

    def step(self) -> None:
        """To the next reading of what is under the pointer, or else of what was just taken."""
        if self.tool.preview:
            self._step += 1
            self._look()
        elif taken := self._taken:
            self._take(taken.shot, taken.prompt._replace(step=taken.prompt.step + 1), taken.region)

    def last_jobs(self) -> Iterator[LastJob]:
        """The study is closing, and clicks that still wait for their frame would be lost."""

        def insist(progress: Progress) -> None:
            self._context.wait_for_clicks(progress)
            if frames := dict.fromkeys(each.shot.frame for each in self._named):
                raise UserError(
                    f"What you clicked on in {listing(frames)} has no tag, because click to "
                    "outline has stopped. Outline it again when you next open the study."
                )

        for job in (self._context.wait_for_clicks, insist):
            if self._named:
                self._encoder.try_again()  # logging out can end the network's process first
                yield LastJob(OUTLINING, job, "Close without that outline")
        self._drop_waiting()

    @property
    def _named(self) -> list[_Waiting]:
        """The waiting clicks that have an entry, and so will be stored."""
        frame = None if self._tagger.hid is None else self._context.current.frame
        waiting = list(self._waiting)  # since other threads ask too
        return [each for each in waiting if each.hid is not None or each.shot.frame == frame]

    def _are_waiting(self) -> bool:
        return not all(self._encoder.is_hopeless(each.shot) for each in self._named)

    @property
    def _is_on(self) -> bool:
        return self._view.tool is self.tool

    @property
    def _taken(self) -> Outline | None:
        """The outline that more clicks refine."""
        last = self._last
        return last if last and last.region == self._regions.selected else None

    def _shot(self) -> Shot:
        browser = self._browser
        return Shot(browser.dataset, browser.frame or "", self._canvas.view, self._view.tone)

    def _close_up(self) -> Shot | None:
        window = _window_in_view(self._canvas) if self._view.loaded else None
        return self._shot()._replace(window=window) if window else None

    def _follow(self) -> None:
        """Called at every step from frame to frame, so it only says what is wanted."""
        self._encoder.need([each.shot for each in self._waiting])
        shots: list[Shot] = []
        if not self._canvas.isVisible():
            self._canvas = self._view.canvases[0]
        if self._is_on and self._browser.rows:
            here, ahead = self._shot(), self._browser.frames_in_reach()[1 : 1 + _FRAMES_AHEAD]
            beside = [each.view for each in self._view.canvases if each.isVisible()]
            shots += [here, *filter(None, [self._close_up()])]
            shots += [here._replace(view=view) for view in beside]
            shots += [here._replace(frame=frame) for _, frame in ahead]
        self._encoder.want("clicks", list(dict.fromkeys(shots)))
        self._look()

    def _catch_up(self) -> None:
        for waiting in [each for each in self._waiting if self._encoder.get(each.shot)]:
            if (outline := self._outline_now(waiting.shot, waiting.prompt)) is None:
                break
            self._waiting.remove(waiting)
            is_here = waiting.shot[:2] == self._shot()[:2] and self._tagger.may_act
            if is_here and waiting.hid in (None, self._tagger.hid):
                self._tagger.read_tags()  # a hidden workspace hears of no changes
                self._commit(outline, None)
            elif outline.region:
                waiting.store(outline.region)
        self._preview = None  # a close-up may have come
        self._follow()

    def _drop_waiting(self) -> None:
        self._waiting = []
        self._follow()
        self._regions.changed.emit()

    def _notice_leaving(self, point: QPointF | None) -> None:
        if point is None and self._pointed and not self._pointed.box:
            self._point(self._canvas, None)

    def _point(self, canvas: Canvas, prompt: Prompt | None) -> None:
        preview = self.tool.preview
        if not (prompt and preview and self._is_inside(preview, canvas, prompt)):
            self._step = 0
        is_other, self._canvas, self._pointed = canvas is not self._canvas, canvas, prompt
        if is_other:
            self._follow()
        self._look()

    def _wanted(self) -> Prompt | None:
        """What to preview. Nothing is previewed over what was just taken."""
        prompt, taken = self._pointed, self._taken
        if prompt is None or not (self._is_on and self._view.loaded) or self._encoder.has_failed:
            return None
        if taken and taken.region and self._is_inside(taken.region, self._canvas, prompt):
            return None
        return prompt._replace(step=self._step)

    def _look(self) -> None:
        """One preview is made at a time, and each is shown, so that they follow a moving hand."""
        prompt, shot = self._wanted(), self._shot()
        is_shown = self._preview is not None and self._preview[:2] == (shot, prompt)
        job = None if is_shown or self._is_previewing or not prompt else self._job(shot, prompt)
        if job:
            self._is_previewing = True
            self._context.in_background(job, self._take_preview, on_error=self._fail)
        self._show()

    def _take_preview(self, outline: Outline) -> None:
        self._is_previewing, self._preview = False, outline
        self._look()

    def _fail(self, error: UserError) -> None:
        self._is_previewing = False
        self._encoder.fail(error)

    def _job(self, shot: Shot, prompt: Prompt) -> Callable[[], Outline] | None:
        """For any thread. None until the shot is encoded."""
        if (whole := self._encoder.get(shot)) is None or self._encoder.has_failed:
            return None
        near = self._close_up() if shot == self._shot() else None
        close_up = self._encoder.get(near) if near else None

        def outline() -> Outline:
            pixels = mask_of(prompt, whole, close_up)
            region = Mask.from_pixels(pixels, shot.view) if pixels.any() else None
            if region:
                rings_of(region)  # kept for the painter
            return Outline(shot, prompt, region)

        return outline

    def _outline_now(self, shot: Shot, prompt: Prompt) -> Outline | None:
        """Clicks are answered in turn, since each builds on the last."""
        if self._preview and self._preview[:2] == (shot, prompt):
            return self._preview
        try:
            job = self._job(shot, prompt)
            return job() if job else None
        except UserError as error:
            self._encoder.fail(error)
            return None

    def _click(self, canvas: Canvas, prompt: Prompt, keys: Keys) -> None:
        self._canvas = canvas
        shot, taken, takes_away = self._shot(), self._taken, bool(keys & TAKE_AWAY)
        refines = bool(prompt.inside) and (takes_away or bool(keys & Keys.ShiftModifier))
        if taken and taken.region and not takes_away:
            refines |= self._is_inside(taken.region, canvas, prompt)
        if refines and self._waiting and self._waiting[-1].shot == shot:
            self._waiting[-1].prompt = _joined(self._waiting[-1].prompt, prompt, takes_away)
        elif refines and taken and taken.shot.view == shot.view:
            self._take(taken.shot, _joined(taken.prompt, prompt, takes_away), taken.region)
        elif takes_away:
            self._cut_out(shot, self._as_previewed(prompt))
        elif outline := self._outline_now(shot, self._as_previewed(prompt)):
            self._commit(outline, None)
        else:
            self._waiting.append(_Waiting(shot, prompt, self._tagger.hid, self._tagger.for_later()))
            self._regions.select(None)
        self._step = 0
        self._follow()

    def _as_previewed(self, prompt: Prompt) -> Prompt:
        """So that a click takes what was shown, though the hand has slipped."""
        seen = self._preview.prompt if self._preview and self.tool.preview else Prompt()
        if seen.inside and prompt.inside:
            apart = math.dist(seen.inside[0], prompt.inside[0]) * self._canvas.zoom
            prompt = seen if apart <= _SLIP else prompt
        return prompt._replace(step=self._step)

    def _take(self, shot: Shot, prompt: Prompt, replaced: Mask | None) -> None:
        if outline := self._outline_now(shot, prompt):
            self._commit(outline, replaced)

    def _cut_out(self, shot: Shot, prompt: Prompt) -> None:
        if (outline := self._outline_now(shot, prompt)) is None:
            self._context.say("This frame is not ready yet. Click again in a moment.")
        elif outline.region:
            self._regions.commit(editing.cut_out(self._regions.editable, outline.region))

    def _commit(self, outline: Outline, replaced: Mask | None) -> None:
        if outline.region is None:
            self._context.say("That outlines nothing. Click elsewhere, or drag a box.")
            return
        others = (each for each in self._regions.editable if each not in (replaced, outline.region))
        self._last = outline
        self._regions.commit((*others, outline.region), outline.region)
        hint = "{outline.step}: part or whole. Shift-click adds, and Ctrl-click takes away."
        self._context.say(self._context.actions.spell(hint))

    def _show(self) -> None:
        tool, preview, here = self.tool, self._preview, self._shot()
        before = tool.preview, tool.marks, tool.status
        could_step = bool(tool.preview or tool.marks)
        is_wanted = preview and preview.shot == here and self._wanted()
        tool.preview = preview.region if preview and is_wanted else None
        waiting = [each for each in self._waiting if each.shot[:2] == here[:2]]
        taken = [(self._taken.shot.view, self._taken.prompt)] if self._taken else []
        tool.marks = [(each.shot.view, each.prompt) for each in waiting] + taken
        tool.has_waiting_clicks, tool.status = bool(waiting), self._status()
        if self._is_on and before != (tool.preview, tool.marks, tool.status):
            self._view.update()
            if could_step != bool(tool.preview or tool.marks):
                self._context.update_commands()

    def _status(self) -> str:
        if not self._is_on:
            return ""
        if self._encoder.has_failed:
            return "Click to outline has stopped. Choose the tool again for another try."
        if not self.is_ready:
            return "Preparing this frame… You can click already."
        near = self._close_up()
        return "Preparing a closer look…" if near and not self._encoder.get(near) else ""

    @staticmethod
    def _is_inside(region: Region, canvas: Canvas, prompt: Prompt) -> bool:
        return any(contains(region, canvas, QPointF(x + 0.5, y + 0.5)) for x, y in prompt.inside)


def _joined(prompt: Prompt, click: Prompt, takes_away: bool) -> Prompt:
    if takes_away:
        return prompt._replace(outside=prompt.outside + click.inside, step=0)
    return prompt._replace(inside=prompt.inside + click.inside, step=0)


def _window_in_view(canvas: Canvas) -> Window | None:
    """If it is a small part. Its edges are on a coarse grid, so that a slight pan keeps it."""
    if canvas.picture is None or canvas.viewport.zoom is None:
        return None
    width, height = canvas.picture.width, canvas.picture.height
    seen = canvas.to_screen().inverted()[0].mapRect(QRectF(canvas.rect()))
    seen = seen.intersected(QRectF(0, 0, width, height))
    if not 0 < seen.width() * seen.height() <= _CLOSE_UP * width * height:
        return None
    grid = 2 ** max(round(math.log2(max(seen.width(), seen.height()) / 8)), 4)
    left, top = (math.floor(each / grid) * grid for each in (seen.left(), seen.top()))
    right, bottom = (math.ceil(each / grid) * grid for each in (seen.right(), seen.bottom()))
    return left, top, min(right, width), min(bottom, height)
