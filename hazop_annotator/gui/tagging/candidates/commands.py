"""The Tag workspace's commands for going through candidates."""

from functools import partial

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.tagging.candidates.suggester import Suggester
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor


def suggesting(tagger: Tagger, suggester: Suggester, editor: Editor) -> list[Command]:
    command = partial(Command, menu="Tag", group=50, repeats=False)
    move = partial(command, enabled=lambda: bool(suggester.candidates), repeats=True)
    decide = partial(command, enabled=lambda: tagger.may_act and suggester.is_deciding)

    def adjust() -> None:
        if suggester.accept(advance=False):
            editor.adjust()

    return [
        move(
            "candidate.next",
            "Next candidate",
            partial(suggester.step, 1),
            ["F3", "'"],
            icon="creation",
        ),
        move(
            "candidate.previous",
            "Previous candidate",
            partial(suggester.step, -1),
            ["Shift+F3", ";"],
        ),
        decide("candidate.accept", "Accept the candidate", suggester.accept, icon="check"),
        decide(
            "candidate.adjust",
            "Accept the candidate and adjust its region",
            adjust,
            ["Shift+Return", "Shift+Enter"],
            icon="vector-polygon",
        ),
        decide("candidate.dismiss", "Dismiss the candidate", suggester.dismiss, icon="cancel"),
        command(
            "candidate.restore",
            "Bring back the dismissed candidates",
            suggester.restore_dismissed,
            enabled=lambda: tagger.may_act and suggester.has_source,
        ),
        command(
            "candidate.learn",
            "Find more like this…",
            suggester.scanner.start_learning,
            icon="image-search-outline",
            enabled=lambda: tagger.may_act and not suggester.scanner.can_learn,
        ),
        command(
            "candidate.everywhere",
            "Candidates from all datasets",
            suggester.toggle_all_datasets,
            icon="folder-multiple-outline",
            checked=lambda: suggester.in_all_datasets,
        ),
        Command(
            "candidate.leave",
            "Leave the candidates",
            suggester.leave,
            icon="close",
            enabled=lambda: suggester.is_active,
        ),
    ]
