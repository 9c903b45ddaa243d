"""What commands share: their common arguments, messages and progress bars."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from hazop_annotator.progress import Progress
    from hazop_annotator.study import Study
    from hazop_annotator.tabular import Cell


def dataset_option(explanation: str, metavar: str | None = None) -> Any:
    return typer.Option("--dataset", "-d", help=explanation, metavar=metavar)


StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="The .hazop file.")]
DatasetName = Annotated[str | None, dataset_option("Needed if the study has several.")]
By = Annotated[str | None, typer.Option(help="Who does this. Default: the system's user name.")]
Encoding = Annotated[str | None, typer.Option(help="Of the tags or the checklist, such as cp1250.")]


def say(message: str) -> None:
    print(message, file=sys.stderr)


def print_rows(headers: Sequence[str], rows: Iterable[Sequence["Cell"]]) -> None:
    """As CSV, like every table."""
    from hazop_annotator.tabular import Table, write_csv

    write_csv(Table.from_rows("", headers, rows), sys.stdout)


def open_study(path: Path, *, refresh: bool = True, warns: bool = True) -> "Study":
    """The study, brought up to date with its datasets' files unless the command needs none."""
    from hazop_annotator.study import Study
    from hazop_annotator.study.pictures import changes as pictures

    study = Study.open(path, refresh=False)
    if refresh:
        with ExitStack() as unless_refreshed, progress_bar("Reading changed files") as progress:
            results = unless_refreshed.enter_context(study).refresh(progress)
            unless_refreshed.pop_all()
        for changes in results:
            for warning in changes.warnings:
                say(f"Warning: {warning}")
        for name, count in pictures.changed_frames(study.store).items() if warns else ():
            say(f"Warning: {pictures.warning(name, count)} See `pictures`.")
    return study


def score_regions(study: "Study") -> None:
    with progress_bar("Scoring regions") as progress:
        study.score_regions(progress)


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """A bar on a terminal, from the first step on. Elsewhere, nothing."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import console, markup, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(markup.escape(title), visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)
