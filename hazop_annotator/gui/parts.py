"""The two kinds of part that the window is made of, and the list of each."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.progress import Progress


class Place(NamedTuple):
    title: str
    icon: str
    workspace: str  # the class, which is imported when it is first shown
    libraries: tuple[str, ...] = ()  # slow to import, so that is done in the background first


WORKSPACES = {
    "tag": Place("Tag", "tag-outline", "tagging.workspace:TagWorkspace"),
    "review": Place(
        "Review",
        "scale-balance",
        "review.workspace:ReviewWorkspace",
        ("pandas", "hazop_annotator.gui.review.workspace"),
    ),
    "evaluate": Place(
        "Evaluate", "play-circle-outline", "evaluation.workspace:EvaluateWorkspace", ("pandas",)
    ),
    "results": Place(
        "Results",
        "chart-bar",
        "results.workspace:ResultsWorkspace",
        ("pandas", "hazop_annotator.gui.results.workspace"),
    ),
    "sweep": Place("Sweep", "broom", "sweep.workspace:SweepWorkspace"),
}

EXTENSIONS = [
    "shell.study_commands:StudyCommands",
    "shell.backups:Backups",
    "datasets.extension:Datasets",
    "pictures.extension:ChangedPictures",
    "evaluation.extension:Evaluator",
    "exchange.extension:Exchange",
    "team.extension:Team",
    "team.team_folder:FolderSync",
    "checklist.extension:ChecklistChanges",
    "tagging.candidates.extension:Scanner",
    "injection.extension:Injector",
]


class LastJob(NamedTuple):
    """What a closing study waits for. It runs in the background."""

    text: str
    function: Callable[[Progress], object]
    way_out: str = ""  # a button's text, if the user may choose not to wait


class Workspace(QWidget):
    """One of the views between which the rail switches."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context

    def build(self) -> Iterable[None]:
        """What is left of making it, if that takes long. At each yield the window gets its turn."""
        return ()

    def commands(self) -> list[Command]:
        """Asked once. They are active only while the workspace shows."""
        return []

    def refresh(self, topics: frozenset[str]) -> None:
        """Called only while it shows, with what has changed; the first time, with every topic."""

    def restyle(self) -> None:
        """The theme has changed."""

    def show_frames(self, frames: FrameList) -> None:
        """Go to those frames, if the workspace shows frames."""

    def shut_down(self) -> None:
        """The study is about to close: store what is being typed. It must be quick."""

    def last_jobs(self) -> Iterable[LastJob]:
        """Asked after `shut_down`, and for each when the one before has ended."""
        return ()


class Extension(QObject):
    """A part that is there for as long as a study is open. Its module must import quickly."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.context = context

    def commands(self) -> list[Command]:
        """Asked once. They are active in every workspace."""
        return []

    def status_widget(self) -> QWidget | None:
        """Asked once, for the status bar."""
        return None

    def shut_down(self) -> None:
        """The study is about to close. It must be quick."""

    def last_jobs(self) -> Iterable[LastJob]:
        """Asked when the background has ended, so all work is in the study."""
        return ()
