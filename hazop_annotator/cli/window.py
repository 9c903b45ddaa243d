"""Commands that open the window: on your own data, or on the demo."""

import os
from pathlib import Path
from typing import Annotated

import typer

from hazop_annotator.cli.terminal import open_study, progress_bar, say
from hazop_annotator.errors import counted


def open_window(
    path: Annotated[Path | None, typer.Argument(help="A study, or a dataset's folder.")] = None,
) -> None:
    """Open the window. The word `open` may be left out."""
    from hazop_annotator import gui

    raise typer.Exit(gui.run(path))


def demo(
    folder: Annotated[
        Path | None, typer.Argument(help="Where to put it. Default: in your data folder.")
    ] = None,
    no_window: Annotated[bool, typer.Option("--no-window", help="Only write the files.")] = False,
) -> None:
    """Build a study of rendered scenes and simulated analysts, and show its results.

    Writes demo.hazop, report.html and two datasets. Running it again keeps your work in the study.
    """
    from hazop_annotator import gui
    from hazop_annotator.demo import REPORT_NAME, build_demo, default_folder
    from hazop_annotator.report import write_report

    folder = folder or default_folder()
    say(f"Preparing the demo in {folder}")
    with progress_bar("Rendering and evaluating") as progress:
        path = build_demo(folder, progress)
    report = path.with_name(REPORT_NAME)
    with open_study(path, refresh=False) as study:
        if failed := len(study.table("failures")):
            say(f"Warning: {counted(failed, 'score')} failed. `export STUDY failures` says why.")
        write_report(study, report, keep_blind=True)
    print(f"Study:  {path}\nReport: {report}", flush=True)
    if no_window:
        return
    # Nobody could close a window that is drawn offscreen.
    if not gui.has_display() or os.environ.get("QT_QPA_PLATFORM") in ("offscreen", "minimal"):
        say("There is no display for the window. Open the report in a browser.")
        return
    raise typer.Exit(gui.run(path, workspace="results"))
