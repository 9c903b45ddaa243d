"""The command for tags whose frame now shows another picture."""

from typing import Annotated

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import By, StudyPath, open_study, print_rows, progress_bar, say
from hazop_annotator.errors import UserError, counted


def pictures(
    study: StudyPath,
    frames: Annotated[
        list[str] | None, typer.Argument(metavar="[FRAME]...", help="Default: all.")
    ] = None,
    move: Annotated[
        bool, typer.Option("--move", help="Move the work to where its picture now is.")
    ] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="You have looked: the work holds for the new pictures.")
    ] = False,
    dataset: Annotated[str | None, terminal.dataset_option("Only this one.")] = None,
    by: By = None,
) -> None:
    """List the frames whose picture is not the one that was tagged, and move or keep the tags.

    Reviews, rulings and dismissals go with them. `undo` takes it back.
    """
    from hazop_annotator.study.pictures import changes

    if move and keep:
        raise UserError("Give --move or --keep. Move first, and then look at what is left.")
    with open_study(study, warns=False) as opened, progress_bar("Reading pictures") as progress:
        names = [each.name for each in opened.datasets]
        if dataset or frames:
            names = [opened.dataset(dataset).name]
        found = [each for name in names for each in opened.changed_pictures(name, progress)]
        if move or keep:
            desk, mend = opened.desk(by), changes.move if move else changes.keep
            names = names if frames else list(dict.fromkeys(each.dataset for each in found))
            with desk.action(changes.MOVE if move else changes.KEEP):
                done = sum(mend(desk, name, frames or None, progress) for name in names)
            say(f"{'Moved' if move else 'Kept'} the work of {counted(done, 'frame')}.")
            found = [each for name in names for each in opened.changed_pictures(name, progress)]
    found = [each for each in found if not frames or each.frame in frames]
    print_rows(changes.Change._fields, found)
    if movable := sum(bool(each.now_at) for each in found):
        say(f"{counted(movable, 'picture is', 'pictures are')} now at another frame: use --move.")
    if others := len(found) - movable:
        say(
            f"{counted(others, 'picture is', 'pictures are')} no longer in the dataset. "
            "If the tags fit the new ones, use --keep."
        )
