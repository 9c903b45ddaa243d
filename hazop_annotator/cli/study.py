"""Commands for a study as a whole: its settings, its checklist and its backups."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import By, Encoding, StudyPath, open_study, print_rows, say
from hazop_annotator.disk.encodings import given_encoding


def settings(
    study: StudyPath,
    min_area: Annotated[
        float | None, typer.Option(help="The least share of the image that a finding needs.")
    ] = None,
    min_truth: Annotated[
        float | None, typer.Option(help="The least share of its region that needs ground truth.")
    ] = None,
    count_single: Annotated[
        bool | None,
        typer.Option("--count-single/--confirmed-only", help="Count one analyst's finding?"),
    ] = None,
    allow_unblinding: Annotated[
        bool | None,
        typer.Option("--allow-unblinding/--keep-blind", help="May analysts lift the blind?"),
    ] = None,
    protocol: Annotated[
        str | None, typer.Option(help="How to score: filled, strict, kitti or middlebury.")
    ] = None,
    mask: Annotated[str | None, typer.Option(help="Which pixels to score: all or nonocc.")] = None,
    title: Annotated[str | None, typer.Option(help="The study's title, for its report.")] = None,
    scope: Annotated[
        str | None, typer.Option(help="What the study is meant to show, and for which use.")
    ] = None,
) -> None:
    """Show a study's settings, after changing those that are given."""
    from hazop_annotator.tasks import HasMatchers

    given: dict[str, Any] = {
        "min_area": min_area,
        "min_truth": min_truth,
        "count_single": count_single,
        "allow_unblinding": allow_unblinding,
        "protocol": protocol,
        "mask": mask,
        "title": title,
        "scope": scope,
    }
    with open_study(study, refresh=False) as opened:
        if changes := {name: value for name, value in given.items() if value is not None}:
            opened.change_settings(**changes)
        for name, value in asdict(opened.settings).items():
            if isinstance(opened.task, HasMatchers) or name not in ("protocol", "mask"):
                print(f"{name}: {value}".replace("\n", "\n  "))


def revise_checklist(
    study: StudyPath,
    file: Annotated[Path, typer.Argument(help="The revised list: YAML, CSV or XLSX.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the difference.")] = False,
    encoding: Encoding = None,
    by: By = None,
) -> None:
    """Give a study a revised checklist, and write the difference as CSV.

    Tags follow merged entries, stay uncounted on removed ones, and are flagged on reworded ones.
    """
    with open_study(study, refresh=False) as opened:
        with given_encoding(encoding):
            difference = opened.revise_checklist(file, by=by, dry_run=dry_run)
        if not dry_run:
            terminal.score_regions(opened)
    print_rows(("change", "hid", "title", "tags", "before", "after"), difference.changes)
    done = "Nothing was changed." if dry_run or difference.is_empty else f"{study} has taken it."
    say("\n".join([*difference.lines, done]))


def recover(study: StudyPath) -> None:
    """Restore a damaged or deleted study from its newest whole backup."""
    from hazop_annotator.study import backups

    say(backups.recover(study))
