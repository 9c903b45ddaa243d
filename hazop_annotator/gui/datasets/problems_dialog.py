"""What the dataset check found."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QListView

from hazop_annotator.datasets import Problem
from hazop_annotator.errors import counted
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.dialogs import Dialog
from hazop_annotator.gui.widgets import label


class ProblemsDialog(Dialog):
    def __init__(self, context: Context, dataset: str, problems: Sequence[Problem]) -> None:
        super().__init__(context.window, "Dataset check")
        self.resize(760, 440)
        self.messages = QListView(wordWrap=True, spacing=4, layoutMode=QListView.LayoutMode.Batched)
        self.messages.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.messages.setModel(QStringListModel([problem.message for problem in problems], self))
        self.fill(label(f"{counted(len(problems), 'problem')} in “{dataset}”", "heading"))
        self.fill(self.messages)
        known = context.study.frames(dataset).row_of_id
        frames = list(dict.fromkeys(each.frame for each in problems if each.frame in known))
        self.add_buttons(f"Show {counted(len(frames), 'frame')}", "Close").setVisible(bool(frames))
        queue = FrameList(dataset, frames, "Frames with problems")
        self.accepted.connect(lambda: context.show_frames(queue))
