"""Commands that make hazards in real frames."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hazop_annotator.cli.terminal import StudyPath, dataset_option, open_study, progress_bar, say
from hazop_annotator.errors import UserError, counted

Hid = Annotated[int | None, typer.Argument(metavar="HID", help="The entry.", show_default=False)]


def inject(
    study: StudyPath,
    hid: Hid = None,
    dataset: Annotated[str | None, dataset_option("By default, each with ground truth.")] = None,
    levels: Annotated[int, typer.Option(help="Strengths above zero, evenly spaced.")] = 5,
    strongest: Annotated[int, typer.Option(help="The last level, in % of full strength.")] = 100,
    frames: Annotated[
        int | None, typer.Option(help="How many frames to sample: 5, or 3 with --missing.")
    ] = None,
    frame: Annotated[
        list[str] | None, typer.Option(help="This frame instead of a sample. Repeat for more.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the sample and the effect.")] = 0,
    effect: Annotated[str | None, typer.Option(help="Where an entry has several.")] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Instead of a HID: all that no dataset covers.")
    ] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take out the entry's series; without a HID, all.")
    ] = False,
    analyst: Annotated[
        str | None, typer.Option(help="Who can undo it. By default the system's user.")
    ] = None,
) -> None:
    """Make series of synthetic frames in which a hazard grows stronger.

    By default from a seeded sample of the frames that have ground truth and no finding. Then run
    `evaluate`, and export the tables `breaking` and `curves`.
    """
    if missing and (remove or effect or hid is not None):
        raise UserError("--missing chooses the entries itself. Give no HID, --effect or --remove.")
    if frame and frames is not None:
        raise UserError("Give either a number of --frames or each --frame, not both.")
    options: dict[str, Any] = {"levels": levels, "strongest": strongest, "seed": seed}
    if frame or frames is not None:
        options["frames"] = frame or frames
    with open_study(study) as opened, progress_bar("Choosing frames") as progress:
        if remove:
            count = opened.remove_injected(hid, dataset, effect=effect, by=analyst)
            say(f"Removed {counted(count, 'series', 'series')}.")
            return
        if missing:
            done = opened.inject_missing(dataset, by=analyst, progress=progress, **options)
        elif hid is None:
            raise UserError(
                "Name the HID to inject, or give --missing. The table `effects` lists them."
            )
        else:
            done = opened.inject(hid, dataset, effect=effect, by=analyst, **options)
    for note in done.notes:
        say(f"Note: {note}")
    say(f"{done.summary} `evaluate` scores them." if done.new else done.summary)


def export_injected(
    study: StudyPath,
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    dataset: Annotated[str | None, dataset_option("Needed if several have series.")] = None,
    hid: Annotated[int | None, typer.Option(help="Only this entry's series.")] = None,
) -> None:
    """Write the synthetic frames as an ordinary dataset, to run your own algorithm on.

    Name each result after its frame, and bring them back with `add-results`.
    """
    with open_study(study) as opened, progress_bar("Writing frames") as progress:
        count = opened.export_injected(folder, dataset, hid, progress)
    say(f"Wrote {counted(count, 'synthetic frame')} to {folder}.")
