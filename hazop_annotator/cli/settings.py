"""The command that shows and changes a study's settings."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from hazop_annotator.cli.terminal import StudyPath, open_study
from hazop_annotator.tasks import HasMatchers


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
) -> None:
    """Show a study's settings, after changing those that are given."""
    given: dict[str, Any] = {
        "min_area": min_area,
        "min_truth": min_truth,
        "count_single": count_single,
        "allow_unblinding": allow_unblinding,
        "protocol": protocol,
        "mask": mask,
    }
    with open_study(study, refresh=False) as opened:
        if changes := {name: value for name, value in given.items() if value is not None}:
            opened.change_settings(**changes)
        for name, value in asdict(opened.settings).items():
            if isinstance(opened.task, HasMatchers) or name not in ("protocol", "mask"):
                print(f"{name}: {value}")
