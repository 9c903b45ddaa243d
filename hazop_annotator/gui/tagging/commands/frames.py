"""Commands for moving among frames and selecting them."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.pages import Pages
from hazop_annotator.gui.tagging.frames.player import Player
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.widgets import label
from hazop_annotator.study.tagging.browsing import find_row


def moving(
    context: Context, browser: Browser, tagger: Tagger, player: Player, pages: Pages
) -> list[Command]:
    move = partial(Command, menu="Frame", enabled=lambda: bool(browser.rows), group=10)
    mark = partial(Command, menu="Frame", enabled=lambda: tagger.may_act, group=20, repeats=False)

    find = partial(_ask_for_frame, context.window, browser)

    def next_dataset() -> None:
        names = [each.name for each in context.study.all_datasets]
        browser.open(names[(names.index(browser.dataset) + 1) % len(names)])

    return [
        move(
            "frame.next",
            "Next frame",
            partial(browser.step, 1),
            ["D", "Right"],
            icon="chevron-right",
        ),
        move(
            "frame.previous",
            "Previous frame",
            partial(browser.step, -1),
            ["A", "Left"],
            icon="chevron-left",
        ),
        move("sequence.next", "Next sequence", partial(browser.step_sequence, 1), ["PgDown"]),
        move(
            "sequence.previous", "Previous sequence", partial(browser.step_sequence, -1), ["PgUp"]
        ),
        move("frame.first", "First frame", partial(browser.go, 0), ["Home"]),
        move("frame.last", "Last frame", lambda: browser.go(len(browser.rows)), ["End"]),
        move("frame.find", "Go to a frame…", find, ["Ctrl+G"]),
        move(
            "frame.play",
            "Play the sequence",
            player.toggle,
            ["Shift+Space"],
            icon="play-outline",
            checked=player.isActive,
            repeats=False,
        ),
        mark(
            "frame.done",
            "Mark as reviewed and go on",
            partial(tagger.review, advance=True),
            ["Space"],
        ),
        mark(
            "frame.reviewed",
            "Reviewed",
            lambda: tagger.review(not browser.marks().reviewed),
            ["Shift+R"],
            icon="checkbox-blank-outline|checkbox-marked",
            checked=lambda: browser.marks().reviewed,
        ),
        move(
            "frames.all",
            "Show all frames",
            lambda: browser.open(browser.dataset),
            icon="close",
            enabled=lambda: bool(browser.dataset),
            group=40,
        ),
        move(
            "dataset.next",
            "Next dataset",
            next_dataset,
            ["Ctrl+D"],
            enabled=lambda: bool(browser.dataset),
            group=40,
        ),
        move("frames.reload", "Read the images again", pages.reload, group=40),
    ]


def selecting(browser: Browser) -> list[Command]:
    select = partial(Command, menu="Frame", enabled=lambda: bool(browser.rows), group=30)

    def sequence() -> None:
        group = browser.group_at(browser.place)
        browser.select(range(group.start, group.start + group.length) if group.title else range(0))

    return [
        select(
            "select.next",
            "Select to the next frame",
            partial(browser.step, 1, extend=True),
            ["Shift+D", "Shift+Right"],
        ),
        select(
            "select.previous",
            "Select to the previous frame",
            partial(browser.step, -1, extend=True),
            ["Shift+A", "Shift+Left"],
        ),
        select("select.sequence", "Select the sequence", sequence, ["Ctrl+Shift+A"]),
        select(
            "select.all",
            "Select all listed frames",
            lambda: browser.select(range(len(browser.rows))),
            ["Ctrl+A"],
        ),
    ]


def _ask_for_frame(window: QWidget, browser: Browser) -> None:
    dialog = Dialog(window, "Go to a frame")
    field, answer = QLineEdit(placeholderText="Part of its id, or its number"), label(role="muted")
    field.setMinimumWidth(320)
    dialog.fill(field, answer)
    go = dialog.add_buttons("Go")
    go.setEnabled(False)

    def look(text: str) -> None:
        row = find_row(browser.index, text)
        answer.setText("No frame matches." if row is None else browser.index.ids[row])
        go.setEnabled(row is not None)

    field.textChanged.connect(look)
    dialog.accepted.connect(lambda: browser.show(browser.dataset, answer.text()))
    dialog.open()
