"""Commands that add, find again and check datasets."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import (
    DatasetName,
    Encoding,
    StudyPath,
    open_study,
    print_rows,
    progress_bar,
    say,
)
from hazop_annotator.errors import UserError, counted, listing

_MOST_WARNINGS = 20


def _recording_option(name: str, text: str, **more: Any) -> Any:
    return typer.Option(name, help=text, rich_help_panel="For a recording", **more)


def add(
    study: StudyPath,
    path: Annotated[
        Path,
        typer.Argument(
            help="A dataset's folder, YAML description or label CSV; or a video, a bag or a "
            "folder of recordings."
        ),
    ],
    name: Annotated[str | None, typer.Option(help="Instead of the folder's name.")] = None,
    checklist: Annotated[
        Path | None, typer.Option(help="For a new study, your own list: YAML, CSV or XLSX.")
    ] = None,
    encoding: Encoding = None,
    task: Annotated[
        str | None, typer.Option(help="stereo, segmentation or anomaly. Plain videos need it.")
    ] = None,
    calibration: Annotated[
        list[Path] | None,
        _recording_option("--calibration", "Instead of the one beside the data. Repeatable."),
    ] = None,
    no_rectify: Annotated[
        bool, _recording_option("--no-rectify", "Take the images as they are.")
    ] = False,
    every: Annotated[int, _recording_option("--every", "Take every Nth pair.", metavar="N")] = 1,
    start: Annotated[float, _recording_option("--start", "In seconds from the first pair.")] = 0,
    end: Annotated[float | None, _recording_option("--end", "Likewise.")] = None,
    packing: Annotated[
        str | None, _recording_option("--packing", "side-by-side or over-under, if not found.")
    ] = None,
    swap: Annotated[bool, _recording_option("--swap", "Exchange left and right.")] = False,
    topics: Annotated[
        tuple[str, str] | None,
        _recording_option("--topics", "A bag's image topics.", metavar="LEFT RIGHT"),
    ] = None,
) -> None:
    """Add datasets to a study, which is made if need be. A recording is unpacked beside it."""
    from hazop_annotator.checklist.files import read_checklist
    from hazop_annotator.datasets import layout_info, quick_check
    from hazop_annotator.recordings.discovery import discover
    from hazop_annotator.recordings.model import Options
    from hazop_annotator.recordings.planning import Plan
    from hazop_annotator.study import Study
    from hazop_annotator.study.datasets.add import require_name
    from hazop_annotator.study.recordings.unpack import planned, unpack_all
    from hazop_annotator.tasks import TASKS

    if name is not None:
        require_name(name)
    if study.is_dir():
        raise UserError(f"{study} is a folder, not a study. Name the .hazop file first.")
    if task is not None and task not in TASKS:
        raise UserError(f"--task is {task!r}. Use one of: {listing(TASKS)}.")
    given = tuple(calibration or ())
    options = Options(task, given, not no_rectify, every, start, end, packing, topics, swap)
    study_task = None
    if study.exists():
        with open_study(study, refresh=False) as opened:
            study_task = opened.task.name
    found = discover(path, options, study_task)
    if len(tasks := Counter(each.task for each in found)) > 1:
        task = study_task if study_task in tasks else tasks.most_common(1)[0][0]
        others = listing(each.name for each in found if each.task != task)
        say(f"Warning: Left out {others}, since a study has one task. Add them to other studies.")
        found = [each for each in found if each.task == task]
    entries = read_checklist(checklist, found[0].task, encoding) if checklist else None
    with progress_bar("Trying a few frames") as progress:
        plans = planned(found, progress)
    if study.exists():
        opened = open_study(study, refresh=False)
    else:
        opened = Study.create(study, entries, found[0].task)
    with opened:
        if entries and entries.digest != opened.checklist.digest:
            raise UserError(
                f"{study} has another checklist than {checklist}. "
                "Name a new study, or take the list with `revise-checklist`."
            )
        for plan in plans:
            if isinstance(plan, Plan):
                say(f"{plan.contents} {plan.rows}")
        with progress_bar("Unpacking") as progress:
            datasets = unpack_all(opened.store, plans, name, progress)
        results = opened.add(datasets, name)
    for plan, dataset, changes in zip(plans, datasets, results, strict=True):
        if isinstance(plan, Plan):
            say(f"{changes.summary} Unpacked into {dataset.folder}.")
        else:
            say(f"{changes.summary} Layout: {layout_info(dataset.layout).title}.")
        problems = [problem.message for problem in quick_check(dataset)]
        warnings = [*changes.warnings, *dataset.warnings, *problems]
        for warning in warnings[:_MOST_WARNINGS]:
            say(f"Warning: {warning}")
        if len(warnings) > _MOST_WARNINGS:
            say(f"There are {len(warnings) - _MOST_WARNINGS:,} more. `check` lists them all.")


def relink(
    study: StudyPath,
    folder: Annotated[Path, typer.Argument(help="Where the dataset is now.")],
    dataset: DatasetName = None,
) -> None:
    """Tell a study where a dataset has moved to."""
    with open_study(study, refresh=False) as opened, progress_bar("Comparing files") as progress:
        lost = [each.name for each in opened.datasets if each.folder is None]
        if dataset is None and len(lost) == 1:
            dataset = lost[0]
        changes = opened.relink(dataset, folder, progress)
    say(changes.summary)


def check(
    path: Annotated[Path, typer.Argument(help="A study, or a dataset's folder.")],
    dataset: Annotated[str | None, terminal.dataset_option("Only this one.")] = None,
) -> None:
    """Read every file of the datasets, and list what is wrong as CSV.

    Finds unpaired and unreadable files, unequal sizes, swapped cameras, rows that do not line up,
    and a ground-truth scale that the images contradict. Exits with 1 if there is any.
    """
    from hazop_annotator import datasets

    if path.is_dir() or path.suffix.lower() in (".yaml", ".yml"):
        found = [each for each in datasets.find_datasets(path) if dataset in (None, each.name)]
        if not found:
            raise UserError(f"{path} has no dataset “{dataset}”. Leave --dataset out to check all.")
    else:
        with open_study(path, refresh=False) as opened:
            names = [dataset] if dataset else [each.name for each in opened.datasets]
            found = [opened.scan(name) for name in names]
    rows = []
    for each in found:
        with progress_bar(f"Checking {each.name}") as progress:
            problems = datasets.check(each, progress)
        rows += [(each.name, *problem) for problem in problems]
        frames = counted(len(each.frames), "frame")
        say(f"{each.name}: {frames}, {counted(len(problems), 'problem')}.")
    print_rows(("dataset", *datasets.Problem._fields), rows)
    raise typer.Exit(1 if rows else 0)
