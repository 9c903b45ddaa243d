"""How fast each results page fills on a big study, and how often the AUC's interval is right."""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from event_loop import wait_for
from processes import apart

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

PAGE_TARGET_S, STALL_TARGET_MS, HOLDS_TARGET = 1.0, 100, 0.9
CHOOSING_S = 4  # on the start page, while the program loads its modules
SETTLING_S = 5  # an opened study is rescanned and measured in the background


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, help="instead of making one")
    parser.add_argument("--frames", type=int, default=35_000)
    parser.add_argument("--tags", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=1000, help="per simulation; 0 for none")
    parser.add_argument(
        "--at-once",
        nargs="*",
        default=["Overview", "Matrix", "Trend", "Ranking"],
        help="the pages to open together with the study, each in a new process",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HAZOP_HOME"] = scratch
        if options.study is None:
            options.study = apart(build, scratch, options.frames, options.tags)
        print(f"{'page':28}{'seconds':>8}{'CPU':>6}{'target':>8}{'stall, ms':>11}{'target':>8}")
        for title in options.at_once:
            apart(time_pages, options.study, title)
        apart(time_pages, options.study, None)
    if options.runs:
        simulate(options.runs)


def build(folder: str, frames: int, tags: int) -> Path:
    from tests.big_study import big_study

    return big_study(folder, frames, tags)


def time_pages(path: Path, at_once: str | None) -> None:
    """One page as soon as the study shows, or else each page once the study has settled."""
    from hazop_annotator.gui.preferences import preferences
    from hazop_annotator.gui.shell.application import application, preload
    from hazop_annotator.gui.shell.window import MainWindow
    from hazop_annotator.gui.tagging.candidates.extension import PREFERENCE as SCANS_CUES
    from hazop_annotator.study import Study

    def pause(seconds: float, background: Any) -> None:
        end = time.monotonic() + seconds
        wait_for(lambda: time.monotonic() > end and background.is_idle)

    application()
    preferences().setValue("analyst", "Ada")
    preferences().setValue(SCANS_CUES, bool(at_once))  # with it, settling takes many minutes
    window = MainWindow()
    preload(window)
    window.resize(1920, 1080)
    window.show()
    pause(CHOOSING_S, window.opener.background)
    window.show_study(Study.open(path, refresh=False), "tag")
    view = window.view
    assert view is not None
    wait_for(lambda: "tag" in view.workspaces)
    if not at_once:
        pause(SETTLING_S, view.context.background)

    def report(name: str, title: str) -> None:
        is_turned = False

        def is_filled() -> bool:
            nonlocal is_turned
            results: Any = view.workspaces.get("results")
            if results and not is_turned:
                is_turned = True
                results.show_page(title)
            return bool(results and results.is_up_to_date)

        seconds, cpu, stall = wait_for(is_filled, lambda: view.show_workspace("results"))
        print(
            f"{name:28}{seconds:8.2f}{cpu:6.2f}{PAGE_TARGET_S:8.2f}"
            f"{1000 * stall:11.0f}{STALL_TARGET_MS:8}",
            flush=True,
        )

    if at_once:
        report(f"{at_once}, at once", at_once)
    else:
        report("Overview", "Overview")
        questions = view.workspaces["results"].questions
        for title in [title for each in questions.values() for title in each][1:]:
            report(title, title)
        context = view.context
        view.workspaces["results"].show_page("Overview")  # or the last page would load as well
        view.show_workspace("tag")
        first = context.study.datasets[0].name
        context.act(lambda: context.desk.tag(first, context.study.frames(first).ids[:1], 1265))
        pause(1, context.background)
        report("Overview, after a new tag", "Overview")
        context.act(context.desk.undo)
        time_exports(context)
        time_closing(window)
    window.close()


def time_exports(context: Any) -> None:
    """Their figures' items are made on the window's thread, which must go on answering."""
    from hazop_annotator.figures import catalogue, files
    from hazop_annotator.report import write_report

    study, folder = context.study, Path(os.environ["HAZOP_HOME"])
    jobs = {
        "Writing a figure": lambda: files.to_png(catalogue.draw(study, "subsets")),
        "Writing the report": lambda: write_report(study, folder / "report.pdf"),
    }
    for name, job in jobs.items():
        start = partial(context.in_background, job)
        seconds, cpu, stall = wait_for(lambda: context.background.is_idle, start)
        print(f"{name:28}{seconds:8.2f}{cpu:6.2f}{'':8}{1000 * stall:11.0f}{STALL_TARGET_MS:8}")


def time_closing(window: Any) -> None:
    """The study has new work, so it is backed up."""
    from PySide6.QtCore import QTimer

    start = partial(QTimer.singleShot, 0, window.close_study)
    seconds, cpu, stall = wait_for(window.start_page.isVisible, start)
    print(f"{'Closing':28}{seconds:8.2f}{cpu:6.2f}{'':8}{1000 * stall:11.0f}{STALL_TARGET_MS:8}")


def simulate(runs: int) -> None:
    from tests.analysis.simulated import DESIGNS, trial

    print(f"\nShare of {runs} runs whose interval holds the true AUC (target {HOLDS_TARGET})")
    print(f"{'design':32}{'0.5':>7}{'0.75':>7}{'0.93':>7}{'false alarms of the test':>26}")
    for name, design in DESIGNS.items():
        results = [trial(runs, **design, auc=auc) for auc in (0.5, 0.75, 0.93)]
        holds = "".join(f"{result[0]:7.3f}" for result in results)
        print(f"{name:32}{holds}{results[0][1]:26.3f}")


if __name__ == "__main__":
    main()
