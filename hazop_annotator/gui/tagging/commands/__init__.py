"""The Tag workspace's part of the action table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from hazop_annotator.gui.candidates.commands import suggesting
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.tagging.commands.frames import moving, selecting
from hazop_annotator.gui.tagging.commands.tags import choosing, tagging
from hazop_annotator.gui.tagging.commands.views import drawing, lifting, seeing

if TYPE_CHECKING:
    from hazop_annotator.gui.tagging.workspace import TagWorkspace


def every_command(space: "TagWorkspace") -> list[Command]:
    makers: tuple[Callable[[TagWorkspace], list[Command]], ...]
    makers = (moving, selecting, tagging, choosing, drawing, seeing, lifting)
    makers += (suggesting,) * space.context.study.task.has_cues
    return [command for make in makers for command in make(space)] + space.filters.commands()
