"""Commands for tools, layers and the blind."""

from functools import partial
from typing import TYPE_CHECKING

from hazop_annotator.errors import counted
from hazop_annotator.figures.frames.layers import Mode
from hazop_annotator.gui.commands import Command
from hazop_annotator.gui.tagging.tools import BrushTool

if TYPE_CHECKING:
    from hazop_annotator.gui.tagging.workspace import TagWorkspace

_MODE_KEYS = "QWERTYUIO"  # in the order of the modes
_TOOLS = {
    "select": ("Select and reshape", "V", "cursor-default-outline"),
    "box": ("Box", "B", "rectangle-outline"),
    "polygon": ("Polygon", "P", "pentagon-outline"),
    "brush": ("Brush", "M", "brush"),
    "eraser": ("Eraser", "Shift+M", "eraser"),
}
_BRUSH_SIZES = (1, 3, 5, 9, 15, 21, 31, 45, 65, 91, 131, 181, 255, 361)


def drawing(space: "TagWorkspace") -> list[Command]:
    def tool(name: str) -> Command:
        title, key, icon = _TOOLS[name]
        choose = partial(space.choose_tool, name)
        return Command(
            f"tool.{name}",
            title,
            choose,
            [key],
            "Draw",
            icon,
            enabled=lambda: not space.tagger.is_fixed,
            checked=lambda: space.tool_name == name and not space.tagger.is_fixed,
            group=10,
        )

    def resize(way: int) -> None:
        for brush in space.tools.values():
            if isinstance(brush, BrushTool):
                place = _BRUSH_SIZES.index(brush.diameter) + way
                brush.diameter = _BRUSH_SIZES[min(max(place, 0), len(_BRUSH_SIZES) - 1)]
                space.context.say(f"The brush is {counted(brush.diameter, 'pixel')} wide.")
        space.stage.update()

    return [
        *map(tool, space.tools),
        Command("brush.larger", "Larger brush", partial(resize, 1), ["]"], "Draw"),
        Command("brush.smaller", "Smaller brush", partial(resize, -1), ["["], "Draw"),
    ]


def seeing(space: "TagWorkspace") -> list[Command]:
    stage, sheet, browser, tones = space.stage, space.sheet, space.browser, space.top_bar.tones
    view = partial(Command, menu="View", group=20)
    tone = partial(Command, menu="Layer", group=20)

    def layer(mode: Mode, key: str) -> Command:
        return Command(
            f"mode.{mode.id}",
            mode.description,
            partial(space.choose_mode, mode),
            [key],
            "Layer",
            enabled=lambda: bool(browser.rows and (browser.algorithm or not mode.shows_result)),
            checked=lambda: stage.mode is mode,
            group=10,
            repeats=False,
        )

    def zoom(factor: float) -> None:
        (space.grid if space.shows_grid else stage.canvases[0]).zoom_by(factor)

    def next_algorithm() -> None:
        names = space.top_bar.algorithms
        space.top_bar.choose_algorithm(names.itemText((names.currentIndex() + 1) % names.count()))

    guide = view(
        "view.guide",
        "Epipolar line",
        space.meters.toggle_guide,
        ["L"],
        icon="ray-vertex",
        checked=lambda: space.meters.shows_guide,
    )
    return [
        *map(layer, stage.modes, _MODE_KEYS),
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
        tone("tone.reset", "Reset exposure and gamma", tones.reset, ["0"]),
        view(
            "view.grid",
            "Grid of all frames",
            space.toggle_grid,
            ["G"],
            icon="view-grid-outline",
            checked=lambda: space.shows_grid,
            group=10,
            repeats=False,
        ),
        view(
            "view.strip",
            "Strip of frames",
            space.toggle_strip,
            ["Shift+G"],
            checked=lambda: space.shows_strip,
            group=10,
        ),
        view("view.in", "Zoom in", partial(zoom, 1.25), ["+", "="]),
        view("view.out", "Zoom out", partial(zoom, 0.8), ["-"]),
        view("view.fit", "Fit the image", stage.viewport.fit, ["F"], icon="fit-to-screen-outline"),
        view(
            "view.actual",
            "Actual pixels",
            stage.canvases[0].actual_size,
            ["Z"],
            icon="magnify-scan",
        ),
        *[guide] * space.meters.has_guide,
        view(
            "view.regions",
            "Hide the regions",
            lambda: sheet.show_hidden(not sheet.is_hidden),
            ["H"],
            icon="eye-off-outline",
            checked=lambda: sheet.is_hidden,
            repeats=False,
        ),
    ]


def lifting(space: "TagWorkspace") -> list[Command]:
    browser, context = space.browser, space.context
    lift = partial(
        Command, menu="Layer", enabled=lambda: bool(browser.rows), group=30, repeats=False
    )
    of_errors = partial(lift, enabled=lambda: bool(browser.rows and browser.algorithm))

    def tags(*, everywhere: bool) -> None:
        def tell() -> None:
            if not everywhere and all(
                each.analyst == space.tagger.analyst for each in space.tagger.tags
            ):
                context.say("Nobody else has tagged this frame.")

        context.ask_to_see_tags(browser.dataset, None if everywhere else browser.targets, tell)

    def errors(*, everywhere: bool) -> None:
        frames = None if everywhere else browser.targets
        context.ask_to_see_errors(browser.dataset, frames, space.stage.load)

    return [
        lift(
            "blind.tags",
            "Show the others' tags on this frame…",
            partial(tags, everywhere=False),
            ["Shift+T"],
            icon="account-eye-outline",
        ),
        lift(
            "blind.tags.all",
            "Show the others' tags on the whole dataset…",
            partial(tags, everywhere=True),
        ),
        of_errors("blind.errors", "Show this frame's bin…", partial(errors, everywhere=False)),
        of_errors(
            "blind.errors.all",
            "Show the bins and errors of the whole dataset…",
            partial(errors, everywhere=True),
        ),
    ]
