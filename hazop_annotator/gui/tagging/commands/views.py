"""Commands for tools, layers and the blind."""

from functools import partial

from hazop_annotator.errors import counted
from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.context import Context
from hazop_annotator.gui.tagging.browser import Browser
from hazop_annotator.gui.tagging.frames.pages import Pages
from hazop_annotator.gui.tagging.outlining.encoder import Encoder
from hazop_annotator.gui.tagging.tagger import Tagger
from hazop_annotator.gui.tagging.tags.editor import Editor
from hazop_annotator.gui.viewer.controls import LayerBar, view_commands
from hazop_annotator.gui.viewer.toolbox import TOOLS
from hazop_annotator.gui.viewer.tools import BrushTool


def drawing(context: Context, tagger: Tagger, editor: Editor, encoder: Encoder) -> list[Command]:
    def choose(name: str) -> None:
        take = partial(editor.choose_tool, name)
        if name == "outline":
            encoder.get_going(take)
        else:
            take()

    def tool(name: str) -> Command:
        _, title, key, icon = TOOLS[name]
        return Command(
            f"tool.{name}",
            title,
            partial(choose, name),
            [key],
            "Draw",
            icon,
            enabled=lambda: not tagger.is_fixed,
            checked=lambda: editor.tool_name == name and not tagger.is_fixed,
            group=10,
        )

    def resize(way: int) -> None:
        for brush in editor.tools.values():
            if isinstance(brush, BrushTool):
                brush.resize(way)
                context.say(f"The brush is {counted(brush.diameter, 'pixel')} wide.")
        editor.update()

    return [
        *map(tool, editor.tools),
        Command("brush.larger", "Larger brush", partial(resize, 1), ["]"], "Draw"),
        Command("brush.smaller", "Smaller brush", partial(resize, -1), ["["], "Draw"),
    ]


def layering(
    context: Context, browser: Browser, editor: Editor, pages: Pages, layers: LayerBar
) -> list[Command]:
    def show(mode: Mode) -> None:
        pages.show_grid(False)
        editor.set_mode(mode)

    def choose(mode: Mode) -> None:
        if mode.shows_result:
            context.ask_to_see_errors(browser.dataset, browser.targets, partial(show, mode))
        else:
            show(mode)

    return layers.commands(choose, lambda: bool(browser.rows))


def seeing(editor: Editor, pages: Pages) -> list[Command]:
    see = partial(Command, menu="View", group=20)
    return [
        see(
            "view.grid",
            "Grid of all frames",
            pages.toggle_grid,
            ["G"],
            icon="view-grid-outline",
            checked=lambda: pages.shows_grid,
            group=10,
            repeats=False,
        ),
        see(
            "view.strip",
            "Strip of frames",
            pages.toggle_strip,
            ["Shift+G"],
            checked=lambda: pages.shows_strip,
            group=10,
        ),
        *view_commands(editor.view, editor.meters, pages.zoom_by),
    ]


def lifting(context: Context, browser: Browser, tagger: Tagger) -> list[Command]:
    lift = partial(
        Command, menu="Layer", enabled=lambda: bool(browser.rows), group=30, repeats=False
    )
    of_errors = partial(lift, enabled=lambda: bool(browser.rows and browser.algorithm))

    def tags(everywhere: bool = False) -> None:
        def tell() -> None:
            if not everywhere and all(each.analyst == tagger.analyst for each in tagger.tags):
                context.say("Nobody else has tagged this frame.")

        context.ask_to_see_tags(browser.dataset, None if everywhere else browser.targets, tell)

    def errors(everywhere: bool = False) -> None:
        frames = None if everywhere else browser.targets
        context.ask_to_see_errors(browser.dataset, frames, lambda: None)  # the views follow

    return [
        lift(
            "blind.tags",
            "Show the others' tags on this frame…",
            tags,
            ["Shift+T"],
            icon="account-eye-outline",
        ),
        lift(
            "blind.tags.all",
            "Show the others' tags on the whole dataset…",
            partial(tags, everywhere=True),
        ),
        of_errors("blind.errors", "Show this frame's bin…", errors),
        of_errors(
            "blind.errors.all",
            "Show the bins and errors of the whole dataset…",
            partial(errors, everywhere=True),
        ),
    ]
