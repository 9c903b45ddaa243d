"""The table of commands, and the one place where a user's mistake becomes a message."""

import atexit
import errno
import gc
import io
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from pkgutil import resolve_name

import typer

from hazop_annotator.cli.terminal import say
from hazop_annotator.disk.encodings import telling_guesses
from hazop_annotator.errors import UserError

# A command is a typed function whose docstring is its help. Its module imports the rest of the
# product only inside that function, so that `--help` answers at once.
COMMANDS = {
    "open": "window:open_window",
    "demo": "window:demo",
    "add": "datasets:add",
    "import": "exchange:import_tags",
    "evaluate": "evaluation:evaluate",
    "add-results": "evaluation:add_results",
    "inject": "injection:inject",
    "export-injected": "injection:export_injected",
    "entries": "checklist:entries",
    "find": "candidates:find",
    "models": "networks:models",
    "export": "exchange:export",
    "report": "results:report",
    "remove-algorithm": "evaluation:remove_algorithm",
    "relink": "datasets:relink",
    "pictures": "pictures:pictures",
    "check": "datasets:check",
    "merge": "team:merge",
    "hand-out": "team:hand_out",
    "sync": "team:sync",
    "assign": "team:assign",
    "rename-dataset": "team:rename_dataset",
    "rename-analyst": "team:rename_analyst",
    "rule": "team:rule",
    "searched": "team:searched",
    "undo": "team:undo",
    "figure": "results:figure",
    "compact": "results:compact",
    "compare": "comparison:compare",
    "gate": "comparison:gate",
    "revise-checklist": "study:revise_checklist",
    "recover": "study:recover",
    "self-test": "self_test:self_test",
    "settings": "study:settings",
}

_HELP = """Tag visual hazards in a test set, and see whether they explain where algorithms fail.

Without a command it opens the window, on a study or a dataset folder if you name one."""


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the console's own code page is
            # Nor may Windows add to the line ends of a CSV, or of the notes in it.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # At their default pace, collections take a tenth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or _names_a_path(words):
        words.insert(0, "open")
    try:
        with telling_guesses(say):
            _program(words[0])(words, prog_name="hazop-annotator")
    except UserError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        where = error.filename or "the output or the temporary folder"
        say(f"Error: The disk that holds {where} is full. Free some space, and try again.")
        sys.exit(1)


def _names_a_path(words: list[str]) -> bool:
    first = words[0]
    if first in COMMANDS or first.startswith("-") or len(words) > 1:
        return False
    return Path(first).exists() or not get_close_matches(first, COMMANDS)


def _program(first_word: str) -> typer.Typer:
    program = typer.Typer(
        help=_HELP,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @program.callback()
    def options(
        version: bool = typer.Option(
            False, "--version", is_eager=True, callback=_print_version, help="Show the version."
        ),
    ) -> None:
        pass

    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        program.command(name)(resolve_name(f"{__package__}.{COMMANDS[name]}"))
    return program


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from hazop_annotator import __version__

        print(f"HAZOP Annotator {__version__}")
        raise typer.Exit
