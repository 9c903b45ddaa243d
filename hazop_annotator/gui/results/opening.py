"""From a part of a figure to its frames, past the blind."""

from collections.abc import Callable, Sequence
from functools import partial

from hazop_annotator.gui.context import FRAMES_GONE, Context, FrameList
from hazop_annotator.gui.injection.extension import Injector
from hazop_annotator.study.results import links


def open_link(context: Context, link: links.Link) -> None:
    def show(frames: Sequence[str]) -> None:
        if not frames:
            context.say(FRAMES_GONE)
        elif not context.say_if_gone(link.dataset):
            title = links.title_of(study, link)
            listed = FrameList(link.dataset, frames, title, link.hid, link.algorithm)
            needed = links.needed_lifts(context.desk, link, frames)
            after_lifts(context, needed, partial(context.show_frames, listed))

    study = context.study
    if context.say_if_gone(link.dataset):
        return
    dataset = study.dataset(link.dataset)
    if not dataset.is_synthetic or link.hid is None:
        context.in_background(partial(links.frames_of, study, link), show, key="results.open")
    elif dataset.source:
        context.extension(Injector).show_series(link.dataset, link.hid)
    else:
        every = study.frames(link.dataset).ids
        context.show_frames(FrameList(link.dataset, every, link.dataset, link.hid))


def after_lifts(
    context: Context, needed: Sequence[links.NeededLift], then: Callable[[], object]
) -> None:
    """Ask for each in turn."""
    for lift in reversed(needed):
        then = partial(context.ask_to_lift, lift, then)
    then()
