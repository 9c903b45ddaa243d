"""Commands that score algorithms: by running them, or from results that users bring."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hazop_annotator.cli import terminal
from hazop_annotator.cli.terminal import DatasetName, StudyPath, open_study, progress_bar, say
from hazop_annotator.errors import UserError, counted, listing

if TYPE_CHECKING:
    from hazop_annotator.evaluation.runner import Failure
    from hazop_annotator.study import Study
    from hazop_annotator.study.evaluation.runs import Outcome

Protocol = Annotated[
    str | None,
    typer.Option(help="Set the study's protocol first: filled, strict, kitti or middlebury."),
]
Mask = Annotated[str | None, typer.Option(help="Set the study's mask first: all or nonocc.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=0, help="Worker processes. Default: one per core that fits."),
]


def evaluate(
    study: StudyPath,
    algorithm: Annotated[
        list[str] | None,
        typer.Option(
            "--algorithm",
            "-a",
            metavar="NAME",
            help="A matcher, an algorithm of the study, a variant such as smooth=rsgm:p2=90, or a "
            "network such as mine=model.onnx or mine=model.onnx:channels=bgr. "
            "Default: the study's, or at first sad, sgbm and rsgm.",
        ),
    ] = None,
    dataset: Annotated[list[str] | None, terminal.dataset_option("Default: all.", "NAME")] = None,
    frames: Annotated[
        str, typer.Option(help="all, tagged, or a number: the tagged and that many at random.")
    ] = "all",
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    protocol: Protocol = None,
    mask: Mask = None,
    max_disparity: Annotated[
        int | None,
        typer.Option(help="Search exactly this range from now on; 0 goes back to automatic."),
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Also redo what is scored.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what is left.")] = False,
) -> None:
    """Run algorithms on the frames that have no score yet.

    Scores are stored as they arrive, so a run that is stopped goes on from there next time.
    """
    from hazop_annotator.study.evaluation import choices
    from hazop_annotator.study.evaluation.choices import under_rules

    if dry_run and (protocol, mask, max_disparity) != (None, None, None):
        raise UserError("--dry-run changes nothing, so it takes no protocol, mask or search range.")
    if frames not in ("all", "tagged") and not (frames.isdecimal() and int(frames)):
        raise UserError(f"--frames cannot be “{frames}”. Give all, tagged or a number.")
    with open_study(study) as opened, ExitStack() as stack:
        chosen = choices.names(opened, algorithm or None)
        for note in choices.notes(opened, algorithm or None):
            say(note)
        names = [opened.dataset(name).name for name in dataset or []]
        stack.enter_context(under_rules(opened, protocol, mask, max_disparity, names))
        evaluation = opened.prepare_evaluation(
            algorithm or None,
            names or None,
            frames=int(frames) if frames.isdecimal() else frames,
            jobs=jobs,
            scheduler=scheduler,
            again=again,
        )
        if plan_frames := evaluation.plan.frames:
            expected = "" if scheduler else f", {evaluation.time_left}"
            say(f"To score: {', '.join(chosen)} on {counted(plan_frames, 'frame')}{expected}.")
            if dry_run:
                return
        try:
            with progress_bar("Evaluating") as progress:
                outcome = evaluation.run(progress)
        except KeyboardInterrupt:
            say("Stopped. The scores so far are kept: the same command goes on from here.")
            raise typer.Exit(130) from None
        _report(opened, outcome, chosen, names)


def add_results(
    study: StudyPath,
    path: Annotated[
        Path, typer.Argument(help="A folder or a zip of results, or a CSV of anomaly scores.")
    ],
    algorithm: Annotated[str, typer.Option("--algorithm", "-a", help="The name to give them.")],
    dataset: DatasetName = None,
    scale: Annotated[
        float | None,
        typer.Option(help="Disparity = value / scale. Default: 1 for floats, 256 for 16-bit PNG."),
    ] = None,
    depth: Annotated[
        bool, typer.Option("--depth", help="The values are depths, in the calibration's unit.")
    ] = False,
    focal_baseline: Annotated[
        float | None,
        typer.Option(
            help="They are depths, and disparity = this / depth: focal length x baseline."
        ),
    ] = None,
    negative: Annotated[
        bool, typer.Option("--negative", help="The values have the other sign.")
    ] = False,
    invalid: Annotated[
        float | None, typer.Option(help="A stored value that means no estimate.")
    ] = None,
    flip: Annotated[
        str | None, typer.Option(help="Flip the maps first: vertical, horizontal or both.")
    ] = None,
    padded: Annotated[
        str | None, typer.Option(metavar="SIDES", help="Where pixels were added, as in top,right.")
    ] = None,
    cropped: Annotated[
        str | None, typer.Option(metavar="SIDES", help="Where pixels were cut off.")
    ] = None,
    resized: Annotated[
        bool, typer.Option("--resized", help="The maps were stretched, not padded or cropped.")
    ] = False,
    insist: Annotated[
        bool, typer.Option("--insist", help="Take them even if they seem to be saved otherwise.")
    ] = False,
    files: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Only files such as 'disp0ELAS_s.pfm'.")
    ] = None,
    protocol: Protocol = None,
    mask: Mask = None,
    jobs: Jobs = None,
    lower_is_anomalous: Annotated[
        bool | None,
        typer.Option(
            "--lower-is-anomalous/--higher-is-anomalous",
            help="The direction of anomaly scores. Default: lower for a column named psnr or "
            "regularity, else higher.",
        ),
    ] = None,
    drop_unscored: Annotated[
        bool,
        typer.Option("--drop-unscored", help="Leave out video frames that have no usable score."),
    ] = False,
    window: Annotated[
        int | None, typer.Option(min=1, help="Frames in a window of anomaly scores. Default: 32.")
    ] = None,
    overlap: Annotated[
        int | None, typer.Option(min=0, help="Frames that two windows share. Default: half.")
    ] = None,
) -> None:
    """Add another algorithm's results, and score them.

    Stereo: files named by frame, or KITTI's or Middlebury's submission layout. Segmentation: the
    Dark Zurich challenge's zip or folder. These stay where they are: keep them, like a dataset.

    Video anomaly: a CSV with the columns video, frame_index and score; for scores per window, with
    window (its number) or start (its first frame) in place of frame_index.
    """
    from hazop_annotator.study.evaluation.choices import under_rules
    from hazop_annotator.study.evaluation.runs import preview_results
    from hazop_annotator.tasks import ResultOptions

    options = ResultOptions(
        scale=scale,
        depth=depth or None,
        focal_baseline=focal_baseline,
        negative=negative or None,
        invalid=invalid,
        flip=flip and flip.lower(),
        padded=padded,
        cropped=cropped,
        resized=resized or None,
        insist=insist or None,
        files=files,
        lower_is_anomalous=lower_is_anomalous,
        drop_unscored=drop_unscored or None,
        window=window,
        overlap=overlap,
    )
    with open_study(study) as opened, progress_bar("Scoring") as progress, ExitStack() as stack:
        if protocol or mask:  # so that a refusal leaves no trace in the log
            preview_results(opened, path, algorithm, dataset, options)
        stack.enter_context(under_rules(opened, protocol, mask))
        added = opened.add_results(
            path, algorithm, dataset, jobs=jobs, progress=progress, **options
        )
        for message in added.messages:
            say(message)
        names = [each.dataset.name for each in added.pairings]
        _report(opened, added.outcome, [algorithm], names)


def remove_algorithm(
    study: StudyPath, algorithm: Annotated[str, typer.Argument(help="Its name.")]
) -> None:
    """Take an algorithm and its scores out of a study. Added results' files stay."""
    with open_study(study, refresh=False) as opened:
        opened.remove_algorithm(algorithm)
    say(f"Removed “{algorithm}” and its scores.")


def _report(study: "Study", outcome: "Outcome", algorithms: list[str], names: list[str]) -> None:
    """A UserError if something failed and nothing at all has a score."""
    from hazop_annotator.study.evaluation.progress import caption, totals

    for message in outcome.unreachable:
        say(f"Warning: {message}")
    by_cause: dict[tuple[str, str], list[Failure]] = {}
    for failure in outcome.failures:
        by_cause.setdefault((failure.dataset, failure.message), []).append(failure)
    for (dataset, message), same in by_cause.items():
        frames = listing(dict.fromkeys(each.frame for each in same), 3)
        failed = ", ".join(dict.fromkeys(each.algorithm for each in same))
        say(f"Failed: {dataset}, {frames}, {failed}: {message}")
    if outcome.failed > len(outcome.failures):
        say("More failed. `export STUDY failures` lists them all.")
    has_scores = False
    say(f"{outcome.summary} Scored by {caption(study, names)}.")
    for name in names or [each.name for each in study.all_datasets]:
        for algorithm in algorithms:
            scored, scorable, mean = totals(study, name, algorithm)
            if not scorable:
                say(f"  {name}: no frame has ground truth, so none has a score")
                break
            if scored:
                has_scores = True
                figure = "" if mean is None else f", mean {study.task.figures[0]} {mean:.2f} %"
                say(f"  {name}, {algorithm}: {scored:,} of {scorable:,} scored{figure}")
    if outcome.failed and not has_scores:
        raise UserError(f"No frame of {study.path} could be scored, for the reasons above.")
