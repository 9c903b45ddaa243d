"""Commands for working as a team, in every workspace: merging, copies and queues of frames."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from hazop_annotator.errors import counted, listing
from hazop_annotator.gui import dialogs
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import FrameList
from hazop_annotator.gui.dialogs import STUDY_FILES, Dialog
from hazop_annotator.gui.parts import Extension
from hazop_annotator.gui.preferences import remember_analyst
from hazop_annotator.gui.widgets import label

if TYPE_CHECKING:
    from hazop_annotator.study.team.merging import Merged


class MergeDialog(Dialog):
    def __init__(self, parent: QWidget, paths: list[Path], preview: "Merged") -> None:
        super().__init__(parent, "Merge")
        self.resize(600, 340)
        self.preview = QPlainTextEdit("\n\n".join(preview.lines), readOnly=True)
        heading = f"Merging {listing(path.name for path in paths)} would bring"
        advice = "Nothing has changed yet. A merge loses nobody's work, and cannot be undone."
        self.fill(label(heading, "heading", wrap=True), self.preview)
        self.fill(label(advice, "muted", wrap=True))
        self.add_buttons("Merge").setFocus()


class Team(Extension):
    def commands(self) -> list[Command]:
        sharing = partial(Command, menu="Team", group=10)
        queue = partial(Command, menu="Team", group=20)
        return [
            sharing("team.hand-out", "Hand out a copy…", self._choose_copy, icon="share-outline"),
            sharing("team.merge", "Merge studies…", self._choose_others, icon="call-merge"),
            queue("team.assigned", "Frames assigned to you", self._open_assigned),
            queue(
                "team.second-opinions", "Frames for a second opinion", self._open_second_opinions
            ),
        ]

    def _choose_copy(self) -> None:
        context = self.context

        def write(path: Path) -> None:
            def written(_: object) -> None:
                remember_analyst(path, "")
                context.say(f"Wrote {path.name}. Merge it back when it has been tagged.")

            context.write_out(
                "Writing the copy…", lambda progress: context.study.hand_out(path), written
            )

        name = f"{context.study.path.stem} for a colleague.hazop"
        dialogs.choose_new_file(context.window, "Hand out a copy", STUDY_FILES, name, write)

    def _choose_others(self) -> None:
        dialogs.choose_files(self.context.window, "Merge studies", STUDY_FILES, self._preview)

    def _preview(self, paths: list[Path]) -> None:
        context = self.context

        def ask(preview: "Merged") -> None:
            dialog = MergeDialog(context.window, paths, preview)
            dialog.accepted.connect(merge)
            dialog.open()

        def merge() -> None:
            context.with_progress(
                "Merging…",
                lambda progress: context.study.merge(*paths, progress=progress),
                lambda merged: context.report(
                    f"Merged. {' '.join(merged.lines)}",
                    "Review",
                    lambda: context.show_workspace("review"),
                ),
            )

        context.with_progress(
            "Reading the studies…",
            lambda progress: context.study.merge(*paths, preview=True, progress=progress),
            ask,
        )

    def _open_assigned(self) -> None:
        def find() -> dict[str, list[str]]:
            from hazop_annotator.study.team import waiting  # which needs pandas

            return waiting.still_assigned(self.context.desk)

        self.context.in_background(find, partial(self._open_queue, "Assigned to you"), key=self)

    def _open_second_opinions(self) -> None:
        """Then one's own unfinished frames, on which a colleague's tags stay hidden too."""
        desk = self.context.desk

        def find() -> tuple[str, dict[str, list[str]]]:
            from hazop_annotator.study.tagging.unfinished import unfinished_frames  # needs pandas
            from hazop_annotator.study.team import waiting

            theirs = waiting.for_second_opinion(desk)
            if not theirs and (own := unfinished_frames(desk)):
                return "Yours to mark reviewed", own
            return "Second opinions", theirs

        self.context.in_background(find, lambda found: self._open_queue(*found), key=self)

    def _open_queue(self, title: str, waiting: dict[str, list[str]]) -> None:
        """Open the frames of the dataset in view, or else of the first that has any."""
        context = self.context
        if not waiting:
            context.say(f"{title}: no frame is waiting.")
            return
        in_view = context.current.dataset
        dataset = in_view if in_view in waiting else next(iter(waiting))
        context.show_frames(FrameList(dataset, waiting[dataset], title))
        if rest := {name: each for name, each in waiting.items() if name != dataset}:
            more = counted(sum(map(len, rest.values())), "more frame")
            go_on = partial(self._open_queue, title, rest)
            context.report(f"{title}: {more} in other datasets.", "Next dataset", go_on)
