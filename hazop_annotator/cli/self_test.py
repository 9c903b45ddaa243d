"""The command that checks an installation."""

import os
import platform
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from hazop_annotator import __version__
from hazop_annotator.errors import UserError, listing
from hazop_annotator.locations import user_folder


def self_test(
    algorithm: Annotated[
        list[str] | None,
        typer.Option("--algorithm", "-a", metavar="NAME", help="A matcher to try. Default: all."),
    ] = None,
) -> None:
    """Check that this installation works, in a temporary folder.

    The first run also compiles the matchers, which can take a few minutes.
    """
    from unittest.mock import patch

    from hazop_annotator.cli.self_test_checks import checks

    print(f"HAZOP Annotator {__version__}, Python {platform.python_version()}", end=", ")
    print(platform.platform(terse=True), platform.machine())
    kernels = os.environ.get("HAZOP_KERNEL_CACHE") or str(user_folder("cache") / "kernels")
    failed = []
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as home,
        patch.dict(os.environ, HAZOP_HOME=home, HAZOP_KERNEL_CACHE=kernels),
    ):
        for name, check in checks(Path(home, "Prüfung 试验 #1"), algorithm):
            print(f"{name:<22}", end="", flush=True)  # a library that crashes is then named too
            try:
                print(f"ok  {check() or ''}".rstrip(), flush=True)
            except Exception as error:
                print(f"FAILED  {type(error).__name__}: {error}", flush=True)
                failed.append(name)
    if failed:
        raise UserError(
            f"These checks failed: {listing(failed, 20)}. Start with the first, as the later ones "
            "build on it. If a file or a module is missing, install the program again."
        )
    print("Everything works.")
