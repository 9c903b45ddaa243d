"""From a part of a figure to its frames, past the blind."""

from functools import partial

from hazop_annotator.analysis.coverage.statuses import frames_of_cell
from hazop_annotator.analysis.difficulty.bins import frames_of_bin
from hazop_annotator.analysis.difficulty.instances import frames_of_entry
from hazop_annotator.figures.drawing import Link
from hazop_annotator.gui.context import FRAMES_GONE, Context, FrameList
from hazop_annotator.gui.injection.extension import Injector
from hazop_annotator.store.log.objects import NO_HID
from hazop_annotator.study import Study


def open_link(context: Context, link: Link) -> None:
    if context.say_if_gone(link.dataset):
        return
    if (dataset := context.study.dataset(link.dataset)).is_synthetic and link.hid is not None:
        if dataset.source:
            context.extension(Injector).show_series(link.dataset, link.hid)
        else:
            every = context.study.frames(link.dataset).ids
            context.show_frames(FrameList(link.dataset, every, link.dataset, link.hid))
        return
    reveals_tags = link.hid is not None or link.hazard_only
    context.in_background(
        lambda: _frames(context.study, link),
        lambda frames: open_frames(context, frames, reveals_tags=reveals_tags),
        key="results.open",
    )


def open_frames(context: Context, frames: FrameList, *, reveals_tags: bool) -> None:
    """A list that names an algorithm was chosen by errors, and so reveals them."""
    if not frames.frames:
        context.say(FRAMES_GONE)
        return
    step = partial(context.show_frames, frames)
    if reveals_tags:
        hid = NO_HID if frames.hid is None else frames.hid
        step = partial(context.ask_to_see_tags, frames.dataset, frames.frames, step, hid)
    if frames.algorithm is not None:
        step = partial(context.ask_to_see_errors, frames.dataset, frames.frames, step)
    step()


def _frames(study: Study, link: Link) -> FrameList:
    store, dataset, algorithm = study.store, link.dataset, link.algorithm
    with store.reading():
        if link.hid is None:
            assert algorithm is not None and link.bin is not None
            ids = frames_of_bin(store, dataset, algorithm, link.bin, hazard_only=link.hazard_only)
            title = f"{'Hazard frames' if link.hazard_only else 'Frames'} in bin {link.bin}"
        else:
            title = f"{link.hid} {study.checklist[link.hid].title}"
            if algorithm is None:
                ids = frames_of_cell(store, dataset, link.hid)
            else:
                ids = frames_of_entry(store, dataset, algorithm, link.hid, link.has_region)
    return FrameList(dataset, ids, title + f", {algorithm}" * bool(algorithm), link.hid, algorithm)
