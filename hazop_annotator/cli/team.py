"""Commands for working as a team: merging, syncing, assigning and ruling."""

import glob
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import By, DatasetName, StudyPath, open_study, say
from hazop_annotator.errors import UserError

Hid = Annotated[int, typer.Argument(metavar="HID", help="The entry's hazard ID.")]


class Verdict(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    RELABEL = "relabel"
    WITHDRAW = "withdraw"


def merge(
    study: StudyPath,
    others: Annotated[list[Path], typer.Argument(metavar="OTHER...", help="Studies to take in.")],
    preview: Annotated[bool, typer.Option("--preview", help="Only say what would come.")] = False,
) -> None:
    """Bring the work in other studies into this one: all of it, or none.

    The others are not changed. Order does not matter, and merging again adds nothing.
    """
    with open_study(study, refresh=False) as opened:
        merged = opened.merge(*_expanded(others), preview=preview)
        if not preview:
            terminal.score_regions(opened)
    say("\n".join(merged.lines))
    if preview:
        say("Nothing was changed.")


def _expanded(paths: list[Path]) -> list[str | Path]:
    """Windows' shells hand a pattern such as *.hazop over as it is."""
    found: list[str | Path] = []
    for path in paths:
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += matches or [path]
    return found


def hand_out(
    study: StudyPath, copy: Annotated[Path, typer.Argument(help="The new .hazop file.")]
) -> None:
    """Write a copy of a study for a colleague, to `merge` back later."""
    with open_study(study, refresh=False) as opened:
        opened.hand_out(copy)
    say(f"Wrote {copy}. Where the datasets lie elsewhere, `relink` finds them again.")


def sync(
    study: StudyPath,
    folder: Annotated[
        Path | None, typer.Argument(help="A shared or synced folder. Needed only once.")
    ] = None,
    combine: Annotated[
        bool, typer.Option("--combine", help="Merge with another study that uses the folder.")
    ] = False,
    leave: Annotated[bool, typer.Option("--leave", help="Stop using the team folder.")] = False,
) -> None:
    """Take in the team's work from a team folder, and publish yours there."""
    from hazop_annotator.study.team.team_folder import TeamFolder

    with open_study(study, refresh=False) as opened:
        team = TeamFolder(opened, folder) if folder else TeamFolder.of(opened)
        if team is None:
            raise UserError(f"{study} has no team folder yet. Name one: sync STUDY FOLDER.")
        if leave:
            team.leave()
            say(f"{study} no longer uses {team.path}.")
            return
        synced = team.join(combine=combine) if folder or combine else team.sync()
    say("\n".join([*synced.lines, *(f"Warning: {problem}" for problem in synced.problems)]))


def assign(
    study: StudyPath,
    analysts: Annotated[list[str] | None, typer.Argument(metavar="ANALYST...")] = None,
    dataset: DatasetName = None,
    sample: Annotated[
        int | None, typer.Option(help="Deal only this many frames, spread over sequences.")
    ] = None,
    overlap: Annotated[float, typer.Option(help="The share that goes to two analysts.")] = 0.25,
    seed: Annotated[int, typer.Option(help="The same seed gives the same deal.")] = 0,
    clear: Annotated[bool, typer.Option("--clear", help="Remove the assignments.")] = False,
    by: By = None,
) -> None:
    """Deal a dataset's frames to analysts, in place of its earlier assignments."""
    from hazop_annotator.study.team import assignments

    with open_study(study) as opened:
        desk = opened.desk(by)
        if clear:
            assignments.clear(desk, dataset)
            say("Removed the assignments.")
        else:
            dealt = assignments.assign(
                desk, dataset, analysts or [], sample=sample, overlap=overlap, seed=seed
            )
            say(f"Dealt {dealt.summary}")


def rename_dataset(study: StudyPath, old: str, new: str) -> None:
    """Rename a dataset in this study. Merges still recognise it, by its data."""
    with open_study(study, refresh=False) as opened:
        opened.rename_dataset(old, new)
    say(f"“{old}” is now “{new.strip()}”.")


def rename_analyst(
    study: StudyPath,
    old: str,
    new: str,
    join: Annotated[
        bool, typer.Option("--join", help="NEW is another spelling of the same person.")
    ] = False,
    by: By = None,
) -> None:
    """Rename an analyst, or join two spellings of one name."""
    from hazop_annotator.study.team import analyst_names

    with open_study(study, refresh=False) as opened:
        analyst_names.rename_analyst(opened.desk(by), old, new, join=join)
    say(f"The work of {old} now counts as that of {new}.")


def rule(
    study: StudyPath,
    frame: str,
    hid: Hid,
    verdict: Verdict,
    dataset: DatasetName = None,
    reason: Annotated[str, typer.Option(help="Why, for whoever reads the ruling later.")] = "",
    region: Annotated[
        str, typer.Option(help="Which region counts: union, intersection or an analyst's name.")
    ] = "union",
    new_hid: Annotated[int | None, typer.Option(help="The HID that a relabel gives.")] = None,
    by: By = None,
) -> None:
    """Accept, reject or relabel a finding, or withdraw its ruling. The tags stay as they are."""
    from hazop_annotator.study.review import rulings

    with open_study(study, refresh=False) as opened:
        desk = opened.desk(by)
        if verdict == Verdict.WITHDRAW:
            if not rulings.withdraw_ruling(desk, dataset, frame, hid):
                raise UserError(f"HID {hid} on {frame} has no ruling to withdraw.")
        else:
            rulings.rule(
                desk,
                dataset,
                frame,
                hid,
                verdict.value,
                reason=reason,
                regions=region,
                new_hid=new_hid,
            )
        desk.blind.note_prompt(dataset, frame, hid)
        say(f"{desk.next_label()}: done.")


def searched(
    study: StudyPath,
    hids: Annotated[list[int], typer.Argument(metavar="HID...")],
    dataset: DatasetName = None,
    analyst: Annotated[
        str | None, typer.Option(help="Who searched. Default: the system's user name.")
    ] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take that back.")] = False,
) -> None:
    """Record that an analyst searched a whole dataset for those entries, and found none."""
    with open_study(study, refresh=False) as opened:
        desk = opened.desk(analyst)
        label = f"Mark {', '.join(map(str, hids))} as {'not ' if withdraw else ''}searched"
        with desk.action(label):
            for hid in hids:
                desk.mark_searched(dataset, hid, not withdraw)
    say(f"{label}: done.")


def undo(
    study: StudyPath,
    redo: Annotated[bool, typer.Option("--redo", help="Do the last undone thing again.")] = False,
    by: By = None,
) -> None:
    """Undo your last action in a study, such as a ruling, an assignment or a change of name."""

    with open_study(study, refresh=False) as opened:
        desk = opened.desk(by)
        if not by and not redo:
            desk.require_last_author()
        turned = desk.redo() if redo else desk.undo()
        if turned is None:
            raise UserError(
                f"{desk.analyst} has nothing to {'redo' if redo else 'undo'} in {study}. "
                "If you work under another name, give it with --by."
            )
    left = f" {turned.skipped:,} had been changed since, and stay." if turned.skipped else ""
    say(f"{'Redone' if redo else 'Undone'}: {turned.label}.{left}")
