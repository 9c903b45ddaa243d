"""Commands that take tags into a study, and tables out of it."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hazop_annotator.cli.terminal import (
    By,
    Encoding,
    StudyPath,
    dataset_option,
    open_study,
    progress_bar,
    say,
)


def import_tags(
    study: StudyPath,
    file: Annotated[
        Path, typer.Argument(help="CSV, XLSX, COCO, CVAT's XML, or labelme's file or folder.")
    ],
    analyst: Annotated[
        str | None, typer.Option("--analyst", "-a", help="For rows that name none. Default: you.")
    ] = None,
    dataset: Annotated[
        str | None, dataset_option("For rows that name none of the study's.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="If a workbook has several with tags.")] = None,
    encoding: Encoding = None,
    blind: Annotated[
        bool | None,
        typer.Option(
            "--blind/--assisted",
            help="Whether the rows that do not say were made without seeing frames' errors. "
            "Needed once those have been exported.",
        ),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace regions and notes in place of adding.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what it would do.")] = False,
) -> None:
    """Add a file's tags to a study.

    A table needs only the columns frame and hid. If any row is bad, nothing is changed.
    Importing the same rows again adds nothing.
    """
    with open_study(study) as opened, progress_bar("Importing") as progress:
        done = opened.import_tags(
            file,
            analyst=analyst,
            dataset=dataset,
            sheet=sheet,
            encoding=encoding,
            blind=blind,
            overwrite=overwrite,
            trial=dry_run,
            progress=progress,
        )
    say("\n".join([done.summary, *done.remarks]))
    if dry_run:
        say("This was a dry run.")


def export(
    study: StudyPath,
    table: Annotated[str, typer.Argument(help="A table's name, or all, coco, labelme or masks.")],
    file: Annotated[
        Path | None, typer.Argument(help="Ends in .csv, .xlsx, .json, .md or .tex.")
    ] = None,
    by: By = None,
) -> None:
    """Write a table: as CSV to standard output, or to FILE in the format of its extension.

    Tables: checklist, frames, truth, tags, findings, coverage, missing, agreement, scores, metrics,
    bins, correlation, impact, subsets and more; any other name lists them all.

    `all` is one workbook of them, `coco` a JSON file of the regions, and `labelme` and `masks` are
    new folders. The checklist can also be written as .yaml.

    The study records who exports single frames' errors, as in scores, unexplained and all.
    """
    from hazop_annotator.study.exchange import exports
    from hazop_annotator.tabular import write_csv

    file = None if str(file) == "-" else file
    exports.check(table, file)
    about = exports.TABLES.get(table.casefold())
    with open_study(study, refresh=about is None or about.needs_files) as opened:
        if file is None:
            write_csv(exports.prepared(opened, table, by), sys.stdout)
        else:
            with progress_bar("Exporting") as progress:
                opened.export(table, file, progress, by=by)
            say(f"Wrote {file}")
        if table.casefold() in exports.WITH_ERRORS and opened.algorithm_names:
            say(exports.COST_OF_ERRORS)
