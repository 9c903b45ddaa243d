"""An open study: the rail, the workspaces that it switches between, and the extensions."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from pkgutil import resolve_name

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from hazop_annotator.errors import UserError
from hazop_annotator.gui import parts
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context, FrameList
from hazop_annotator.gui.datasets.extension import with_frames_read
from hazop_annotator.gui.layouts import panel, stack
from hazop_annotator.gui.shell.notices import Notices
from hazop_annotator.gui.widgets import STRETCH, column, row, tool_button
from hazop_annotator.progress import Progress
from hazop_annotator.study import Topic

_GUI = "hazop_annotator.gui"
_RAIL_WIDTH = 64


class StudyView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.workspaces: dict[str, parts.Workspace] = {}
        self.current_name = ""
        self.notices = Notices()
        self._unseen: dict[str, frozenset[str]] = {}
        self._awaited: dict[str, FrameList | None] = {}  # what to show once it is built
        self._parts: list[parts.Workspace] = []
        self._is_shut_down = False
        self._status_widgets: list[QWidget] = []
        self._waiting = QWidget()
        self._stack = stack(self._waiting)
        context.changed.connect(self._note_changes)
        context.theme_changed.connect(self._restyle)
        context.noticed.connect(self.notices.add)
        context.reported.connect(self.notices.report)
        context.workspace_wanted.connect(self.show_workspace)
        context.actions.add("study", self._commands())
        context.actions.awaited = set(parts.WORKSPACES)
        context.actions.all_wanted.connect(self._build_all)
        page = column(self.notices, self._stack, spacing=0, growing=self._stack)
        self.setLayout(row(self._rail(), page, spacing=0))
        for name in parts.EXTENSIONS:
            self._add_extension(resolve_name(f"{_GUI}.{name}")(context))

    def show_workspace(self, name: str, frames: FrameList | None = None) -> None:
        if frames is not None and self.context.say_if_gone(frames.dataset):
            frames = None
        self.current_name = name
        if name not in self.workspaces:
            self._stack.setCurrentWidget(self._waiting)
            self.context.actions.activate(["window", "study"])
            self._start_building(name)
            self._awaited[name] = frames
            return
        workspace = self.workspaces[name]
        self._stack.setCurrentWidget(workspace)
        self._note_changes(frozenset())
        self.context.actions.activate(["window", "study", name])
        workspace.setFocus()
        if frames is not None:
            workspace.show_frames(frames)

    def shut_down(self) -> None:
        self._is_shut_down = True
        for part in [*self._parts, *self.context.extensions]:
            part.shut_down()
        self.context.shut_down()
        for owner in (self.context, self, *self._status_widgets):
            for timer in owner.findChildren(QTimer):
                timer.blockSignals(True)  # which holds even if it is started again
        for widget in self._status_widgets:
            self.context.window.statusBar().removeWidget(widget)

    def last_jobs(self) -> Iterator[parts.LastJob]:
        from hazop_annotator.gui.viewer import Loader

        def stop_threads(_: Progress) -> None:
            for loader in loaders:
                loader.close()
            self.context.background.join()
            self.context.measure_briefly()

        for part in self._parts:
            yield from part.last_jobs()
        loaders = self.findChildren(Loader)
        yield parts.LastJob("Ending the work in the background…", stop_threads)
        for extension in self.context.extensions:
            yield from extension.last_jobs()

    def discard(self) -> None:
        for each in (*self._status_widgets, self, self.context):
            each.deleteLater()

    def _build_all(self) -> None:
        """A workspace's keys are known only once it is built."""
        for name in () if self._is_shut_down else parts.WORKSPACES:
            self._start_building(name)

    def _start_building(self, name: str) -> None:
        if name not in self._awaited:
            self._awaited[name] = None
            self.context.background.set_awaited(name, True)
            prepare = partial(self._prepare, name)
            self.context.in_background(prepare, lambda _: self._take_step(self._build(name)))

    def _prepare(self, name: str) -> None:
        """In the background."""
        for library in parts.WORKSPACES[name].libraries:
            import_module(library)
        with suppress(UserError):  # the workspace says what is wrong
            with_frames_read(self.context.study)

    def _build(self, name: str) -> Iterator[bool]:
        """In steps, between which the window answers: together they would stall it."""
        yield True
        kind = resolve_name(f"{_GUI}.{parts.WORKSPACES[name].workspace}")
        yield True
        made = kind(self.context)
        self._stack.addWidget(made)
        yield True
        for _ in made.build():
            yield True
        self._parts.append(made)
        yield True
        self.context.actions.add(name, made.commands())
        yield True
        self.workspaces[name] = made
        self._unseen[name] = frozenset(Topic)
        if self.current_name == name:
            self.show_workspace(name, self._awaited[name])
        self.context.background.set_awaited(name, False)

    def _take_step(self, steps: Iterator[bool]) -> None:
        if not self._is_shut_down and next(steps, False):
            QTimer.singleShot(1, self, partial(self._take_step, steps))

    def _commands(self) -> list[Command]:
        return [
            Command(
                f"workspace.{name}",
                place.title,
                partial(self.show_workspace, name),
                keys=[f"Ctrl+{number}"],
                menu="View",
                icon=place.icon,
                checked=partial(self._is_current, name),
                group=0,
            )
            for number, (name, place) in enumerate(parts.WORKSPACES.items(), 1)
        ]

    def _is_current(self, name: str) -> bool:
        return self.current_name == name

    def _rail(self) -> QFrame:
        def big_button(command_id: str) -> QWidget:
            made = tool_button(self.context.action(command_id))
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setIconSize(QSize(22, 22))
            made.setFixedWidth(_RAIL_WIDTH - 9)
            return made

        big = [big_button(f"workspace.{name}") for name in parts.WORKSPACES]
        helpers = ("palette", "shortcuts", "study.settings")
        small = [row(self.context.button(name)) for name in helpers]
        rail = panel(column(*big, STRETCH, *small, spacing=4, margin=4), "rail")
        rail.setFixedWidth(_RAIL_WIDTH)
        return rail

    def _add_extension(self, extension: parts.Extension) -> None:
        self.context.extensions.append(extension)
        self.context.actions.add("study", extension.commands())
        if (widget := extension.status_widget()) is not None:
            self.context.window.statusBar().insertPermanentWidget(0, widget)
            self._status_widgets.append(widget)

    def _note_changes(self, topics: frozenset[str]) -> None:
        self._unseen = {name: unseen | topics for name, unseen in self._unseen.items()}
        if unseen := self._unseen.get(self.current_name):
            self._unseen[self.current_name] = frozenset()
            self.workspaces[self.current_name].refresh(unseen)
        self.context.update_commands()

    def _restyle(self) -> None:
        for workspace in self._parts:
            workspace.restyle()
