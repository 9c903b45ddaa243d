"""How fast each results page fills on a big study, and how often the AUC's interval is right."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from event_loop import wait_for
from processes import apart

sys.path.insert(0, str(Path(__file__).parents[1]))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

PAGE_TARGET_S, STALL_TARGET_MS, HOLDS_TARGET = 1.0, 100, 0.9
SETTLING_S = 5  # an opened study is rescanned and measured in the background


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", type=Path, help="instead of making one")
    parser.add_argument("--frames", type=int, default=35_000)
    parser.add_argument("--tags", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=1000, help="per simulation; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HAZOP_HOME"] = scratch
        if options.study is None:
            options.study = apart(build, scratch, options.frames, options.tags)
        print(f"{'page':22}{'seconds':>8}{'CPU':>6}{'target':>8}{'stall, ms':>11}{'target':>8}")
        for at_once in (True, False):
            apart(time_pages, options.study, at_once)
    if options.runs:
        simulate(options.runs)


def build(folder: str, frames: int, tags: int) -> Path:
    from tests.big_study import big_study

    return big_study(folder, frames, tags)


def time_pages(path: Path, at_once: bool) -> None:
    """The overview as soon as the study shows, or else each page once the study has settled."""
    from hazop_annotator.gui.preferences import preferences
    from hazop_annotator.gui.shell.application import application
    from hazop_annotator.gui.shell.window import MainWindow
    from hazop_annotator.study import Study

    application()
    preferences().setValue("analyst", "Ada")
    window = MainWindow()
    window.resize(1920, 1080)
    window.show()
    window.show_study(Study.open(path, refresh=False), "tag")
    view = window.view
    assert view is not None
    wait_for(lambda: "tag" in view.workspaces)
    if not at_once:
        settled = time.monotonic() + SETTLING_S
        wait_for(lambda: time.monotonic() > settled and view.context.background.is_idle)

    def is_filled() -> bool:
        return "results" in view.workspaces and view.workspaces["results"].is_up_to_date

    def report(name: str, start: Callable[[], object]) -> None:
        seconds, cpu, stall = wait_for(is_filled, start)
        print(
            f"{name:22}{seconds:8.2f}{cpu:6.2f}{PAGE_TARGET_S:8.2f}"
            f"{1000 * stall:11.0f}{STALL_TARGET_MS:8}",
            flush=True,
        )

    report("Overview, at once" if at_once else "Overview", lambda: view.show_workspace("results"))
    titles = [title for each in view.workspaces["results"].questions.values() for title in each]
    for title in [] if at_once else titles[1:]:
        report(title, lambda title=title: view.workspaces["results"].show_page(title))
    if not at_once:
        time_exports(view.context)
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
        print(f"{name:22}{seconds:8.2f}{cpu:6.2f}{'':8}{1000 * stall:11.0f}{STALL_TARGET_MS:8}")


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
