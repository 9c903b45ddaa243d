"""Commands that compare two algorithms, and guard a build."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from hazop_annotator.cli.results import OneDataset, hids_in
from hazop_annotator.cli.terminal import StudyPath, open_study, progress_bar, say
from hazop_annotator.errors import UserError, counted


def compare(
    study: StudyPath,
    candidate: Annotated[str, typer.Argument(help="The algorithm on trial.")],
    baseline: Annotated[str, typer.Argument(help="What it is compared with.")],
    metric: Annotated[
        str | None,
        typer.Option(
            help="bad1 to bad4, wrong4, d1, mae, rms, density or depth. "
            "Default: bad4, and wrong4 for an ugly entry."
        ),
    ] = None,
    dataset: OneDataset = None,
    hid: Annotated[int | None, typer.Option(help="Only inside this entry's regions.")] = None,
    worst: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="List the N frames that got worst.")
    ] = None,
    maps: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="List them, and write their error maps there."),
    ] = None,
    breaking: Annotated[
        bool, typer.Option("--breaking", help="List the breaking points side by side.")
    ] = False,
) -> None:
    """List as CSV how two algorithms differ, on all frames and on each entry.

    The difference is the candidate less the baseline, with its 95 % interval.
    """
    from hazop_annotator.study.comparison import listings
    from hazop_annotator.tabular import Table, write_csv

    if breaking and (worst or maps):
        raise UserError("--breaking lists no frames, so it takes neither --worst nor --maps.")
    with open_study(study, refresh=False) as opened:
        comparison = listings.comparison_of(opened, candidate, baseline, metric)
        dataset = None if dataset is None else opened.dataset(dataset).name
        hid = None if hid is None else opened.checklist[hid].hid
        with progress_bar("Comparing") as progress:
            table = listings.only(opened.compare(*comparison, progress=progress), dataset, hid)
        if breaking:
            table = listings.breaking_points(opened, comparison, dataset, hid)
        elif worst or maps:
            table = listings.worst(opened, comparison, dataset, hid, worst or listings.MOST_WORST)
        if maps:
            from hazop_annotator.figures.frames.error_maps import write_error_maps

            write_error_maps(opened, comparison, table, maps)
            say(f"Wrote the error maps of {counted(len(table), 'frame')} to {maps}")
    write_csv(Table.from_frame("comparison", table), sys.stdout)


def gate(
    study: StudyPath,
    algorithm: Annotated[
        str | None,
        typer.Option("--algorithm", "-a", help="The algorithm on trial, or NAME=FILE.onnx."),
    ] = None,
    baseline: Annotated[str | None, typer.Option(help="What it must not be worse than.")] = None,
    policy: Annotated[
        Path | None,
        typer.Option(help="A YAML file of required entries, limits and least breaking points."),
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="HIDS", help="Entries that must be covered, such as 444,125."),
    ] = None,
    margin: Annotated[
        float | None,
        typer.Option(
            help="By how many percentage points it may be worse. Default: on all frames 0.5, or a "
            "twentieth of the baseline's error if that is more; on an entry 2, or a fifth. "
            "For bad-1, a fifteenth and a third."
        ),
    ] = None,
    hid: Annotated[
        list[str] | None, typer.Option(metavar="HIDS", help="Compare only on these entries.")
    ] = None,
    dataset: OneDataset = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML there.")] = None,
    summary: Annotated[Path | None, typer.Option(help="Also write Markdown there.")] = None,
) -> None:
    """Exit with 1 if an algorithm is worse than its baseline, or required hazards are not covered.

    Lists each check as CSV. A result that is missing, stale or out of reach fails.
    """
    from hazop_annotator.study.comparison import summaries
    from hazop_annotator.study.comparison.gate import Policy, read_policy
    from hazop_annotator.tabular import Table, write_csv

    rules = Policy() if policy is None else read_policy(policy)
    rules = replace(
        rules,
        require=(*rules.require, *hids_in(require)),
        margin=rules.margin if margin is None else margin,
        hids=tuple(hids_in(hid)) or rules.hids,
        datasets=rules.datasets if dataset is None else (dataset,),
    )
    with open_study(study, refresh=False) as opened, progress_bar("Checking") as progress:
        verdict = opened.gate(algorithm, baseline, rules, progress=progress)
    if junit:
        summaries.write_junit(verdict, junit, study)
    if summary:
        summaries.write_summary(verdict, summary, study)
    write_csv(Table.from_frame("gate", verdict.checks), sys.stdout)
    for check in verdict.failures.itertuples():
        worst = f" The worst frame is {check.worst_frame}." if check.worst_frame else ""
        say(f"Failed: {summaries.subject(check)}, {check.dataset}: {check.note}.{worst}")
    say(f"{verdict.tally}.")
    raise typer.Exit(0 if verdict.passed else 1)
