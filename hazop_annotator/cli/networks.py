"""The networks that assist tagging."""

from typing import Annotated

import typer

from hazop_annotator.cli.terminal import print_rows, progress_bar, say


def models(
    download: Annotated[
        bool, typer.Option("--download", help="Fetch those that are missing or wrong.")
    ] = False,
) -> None:
    """List the networks that assist tagging as CSV, or fetch them from Hugging Face.

    For a machine that is offline, copy their folder to it. HAZOP_MODELS names another folder.
    """
    from hazop_annotator.networks import weights

    lacking = [each for each in weights.ALL if each.state() != "ready"]
    if lacking and download:
        say(f"Downloading {weights.megabytes(lacking)} from Hugging Face to {weights.folder()}.")
        with progress_bar("Megabytes") as progress:
            weights.download(lacking, progress)
    rows = (
        (each.repository, each.purpose, round(each.size / 1e6), each.state(), str(each.path))
        for each in weights.ALL
    )
    print_rows(("model", "purpose", "megabytes", "state", "file"), rows)
    if lacking and not download:
        say(f"`hazop-annotator models --download` fetches the {weights.megabytes(lacking)} needed.")
