"""Carrying a tag to the next frame, where it is a proposal until the analyst confirms it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject

from hazop_annotator.errors import UserError
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.outlining.encoder import Encoder, Shot
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.gui.viewer import Overlay
from hazop_annotator.networks.weights import SAM
from hazop_annotator.regions import Box, Region
from hazop_annotator.study.tagging import Opinion
from hazop_annotator.study.tagging.browsing import next_in_sequence


@dataclass
class _Carried:
    tag: Opinion
    shot: Shot  # where it is going
    regions: Sequence[Region] | None = None  # once they have been moved
    unrefined: Sequence[Shot] = ()  # the views on which SAM is still to outline them


class Carrier(QObject):
    def __init__(
        self, context: Context, browser: Browser, tagger: Tagger, editor: Editor, encoder: Encoder
    ) -> None:
        super().__init__(editor)
        self._context, self._browser, self._tagger = context, browser, tagger
        self._editor, self._encoder = editor, encoder
        self._carried: _Carried | None = None
        tagger.changed.connect(self._follow)
        encoder.changed.connect(self._refine)

    @property
    def is_open(self) -> bool:
        return self._carried is not None

    def carry(self) -> None:
        """What has been carried here is confirmed, and carried on."""
        self._editor.finish_drawing()
        self.confirm()
        browser, tag = self._browser, self._tagger.tag
        if tag is None or (frame := browser.frame) is None:
            return
        if (following := next_in_sequence(browser.index, frame)) is None:
            self._context.say("This is the last frame of its sequence.")
            return
        browser.show(browser.dataset, following)
        if self._tagger.tag is not None:
            self._context.say("This frame has the tag already, and keeps its own regions.")
            return
        shot = Shot(browser.dataset, following, "", self._editor.view.tone)
        self._carried = carried = _Carried(tag, shot)
        if SAM.is_there:
            views = {each.view for each in tag.regions if not isinstance(each, Box)}
            carried.unrefined = [shot._replace(view=view) for view in sorted(views)]
        after = next_in_sequence(browser.index, following)
        ahead = [each._replace(frame=after) for each in carried.unrefined if after]
        self._encoder.want("carry", [*carried.unrefined, *ahead])
        job = partial(self._move, tag.regions, shot._replace(frame=frame), shot)
        self._context.in_background(job, partial(self._take, carried), on_error=self._give_up)
        self._show()

    def confirm(self) -> None:
        """Not before its regions are there, so that nothing is confirmed unseen."""
        if (carried := self._carried) and carried.regions:
            self._tagger.take_copy(replace(carried.tag, regions=tuple(carried.regions)))

    def discard(self) -> None:
        self._carried = None
        self._encoder.want("carry", [])
        self._show()

    def _follow(self) -> None:
        browser, tagger, carried = self._browser, self._tagger, self._carried
        if carried is None:
            return
        if (browser.dataset, browser.frame, tagger.hid) != (*carried.shot[:2], carried.tag.hid):
            self.discard()
        elif tagger.tag is not None:  # the frame after it is still worth encoding
            self._carried = None
            self._show()

    def _move(self, regions: Sequence[Region], before: Shot, after: Shot) -> list[Region]:
        from hazop_annotator.study.outlining.carrying import moved_on

        moved = []
        for view in sorted({each.view for each in regions}):
            images = (each._replace(view=view).pixels(self._context) for each in (before, after))
            moved += moved_on([each for each in regions if each.view == view], *images)
        return moved

    def _take(self, carried: _Carried, regions: Sequence[Region]) -> None:
        if carried is not self._carried:
            return
        carried.regions = regions
        if regions:
            self._show()
            self._refine()
        else:
            self.discard()
            self._context.say("The region has left the picture.")

    def _refine(self) -> None:
        if not (carried := self._carried) or not (regions := carried.regions):
            return
        encoded = {shot.view: self._encoder.get(shot) for shot in carried.unrefined}
        if any(map(self._encoder.is_hopeless, carried.unrefined)):
            carried.unrefined = ()
            self._show()
        if not carried.unrefined or None in encoded.values():
            return

        def outline() -> list[Region]:
            from hazop_annotator.study.outlining.carrying import outlined_anew

            return [
                outlined_anew(each, picture) if (picture := encoded.get(each.view)) else each
                for each in regions
            ]

        def take(outlined: Sequence[Region]) -> None:
            carried.unrefined = ()
            self._take(carried, outlined)

        self._context.in_background(outline, take, key=self, on_error=self._encoder.fail)

    def _give_up(self, error: UserError) -> None:
        self.discard()
        self._context.notify(f"The tag cannot be carried on. {error}")

    def _show(self) -> None:
        carried, layer = self._carried, self._editor.regions
        is_rough = carried and carried.unrefined
        label = (
            "Carried on, and being refined…"
            if is_rough
            else self._context.actions.spell("Carried on: {tag.add} confirms")
        )
        regions = (carried.regions or ()) if carried else ()
        layer.propose([Overlay(each, layer.colour, label, True, dashed=True) for each in regions])
        self._context.update_commands()
