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
from hazop_annotator.gui.viewer.tone_sliders import ToneSliders
from hazop_annotator.gui.viewer.toolbox import TOOLS
from hazop_annotator.gui.viewer.tools import BrushTool

_MODE_KEYS = "QWERTYUIO"  # in the order of the modes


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
    context: Context, browser: Browser, editor: Editor, pages: Pages, tones: ToneSliders
) -> list[Command]:
    view = editor.view
    tone = partial(Command, menu="Layer", group=20)

    def show(mode: Mode) -> None:
        pages.show_grid(False)
        editor.set_mode(mode)

    def choose(mode: Mode) -> None:
        if mode.shows_result:
            context.ask_to_see_errors(browser.dataset, browser.targets, partial(show, mode))
        else:
            show(mode)

    def layer(mode: Mode, key: str) -> Command:
        return Command(
            f"mode.{mode.id}",
            mode.description,
            partial(choose, mode),
            [key],
            "Layer",
            enabled=lambda: bool(browser.rows and (browser.algorithm or not mode.shows_result)),
            checked=lambda: view.mode is mode,
            group=10,
            repeats=False,
        )

    def next_algorithm() -> None:
        names = context.study.algorithm_names
        place = names.index(browser.algorithm) if browser.algorithm in names else -1
        browser.set_algorithm(names[(place + 1) % len(names)])

    return [
        *map(layer, view.modes, _MODE_KEYS),
        tone(
            "algorithm.next",
            "Next algorithm",
            next_algorithm,
            ["Shift+O"],
            enabled=lambda: browser.algorithm is not None,
            group=10,
        ),
        tone("tone.brighter", "More exposure", partial(tones.nudge, exposure=5), ["."]),
        tone("tone.darker", "Less exposure", partial(tones.nudge, exposure=-5), [","]),
        tone("tone.lift", "More gamma", partial(tones.nudge, gamma=2), ["K"]),
        tone("tone.sink", "Less gamma", partial(tones.nudge, gamma=-2), ["J"]),
        tone("tone.reset", "Reset exposure, gamma and colours", tones.reset, ["0"]),
    ]


def seeing(editor: Editor, pages: Pages) -> list[Command]:
    view, meters, regions = editor.view, editor.meters, editor.regions
    see = partial(Command, menu="View", group=20)
    guide = see(
        "view.guide",
        "Epipolar line",
        meters.toggle_guide,
        ["L"],
        icon="ray-vertex",
        checked=lambda: meters.shows_guide,
    )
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
        see("view.in", "Zoom in", partial(pages.zoom_by, 1.25), ["+", "="]),
        see("view.out", "Zoom out", partial(pages.zoom_by, 0.8), ["-"]),
        see("view.fit", "Fit the image", view.fit, ["F"], icon="fit-to-screen-outline"),
        see(
            "view.actual", "Actual pixels", view.canvases[0].actual_size, ["Z"], icon="magnify-scan"
        ),
        *([guide] if meters.has_guide else []),
        see(
            "view.regions",
            "Hide the regions",
            regions.toggle_hidden,
            ["H"],
            icon="eye-off-outline",
            checked=lambda: regions.is_hidden,
            repeats=False,
        ),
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
