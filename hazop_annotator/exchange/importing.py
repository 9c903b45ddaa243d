"""Taking a file's tags into a study: as one action, adding to what is there."""

from pathlib import Path

from hazop_annotator.disk.encodings import given_encoding, telling_guesses
from hazop_annotator.errors import UserError
from hazop_annotator.exchange.formats.reading import read_source
from hazop_annotator.exchange.joining import Imported, Joiner
from hazop_annotator.exchange.statements import Statements
from hazop_annotator.progress import Progress, collector_paused
from hazop_annotator.store import Store
from hazop_annotator.store.log import exposures, revisions

__all__ = ["BlindOrNot", "Imported", "import_tags"]

_MOST_GUESSES = 10  # of a folder's files


class BlindOrNot(UserError):
    """The import must be told whether its tags were made blind."""


@collector_paused()
def import_tags(
    store: Store,
    path: Path,
    *,
    author: str,
    analyst: str | None = None,
    dataset: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    blind: bool | None = None,
    overwrite: bool = False,
    trial: bool = False,
    progress: Progress | None = None,
) -> Imported:
    """`analyst` and `dataset` serve the rows that name none. `author` can undo it."""
    guesses: list[str] = []
    with given_encoding(encoding), telling_guesses(guesses.append):
        source = read_source(path, sheet)
    del guesses[_MOST_GUESSES:]
    try:
        with store.reading():
            said = Statements(store, source, analyst or author, dataset)
    except UserError as error:  # a wrong guess may be its cause
        raise UserError("\n".join([str(error), *guesses])) from error
    if blind is None and said.is_silent_on_assistance and (exported := exposures.exports(store)):
        raise BlindOrNot(
            f"{path} does not say of every tag whether it is `assisted`, and {exported[0].by} "
            f"exported this study's frames' errors on {exported[0].at[:10]}. Say whether these "
            "tags were made without seeing those (--blind; in Python blind=True) or after seeing "
            "them (--assisted; blind=False)."
        )
    result = Imported(path, remarks=[*guesses, *said.remarks])
    named = {key.name for key, _ in said.opinions} | {key.name for key in said.reviews}
    result.analysts = sorted(named)
    if analyst and named and analyst.casefold() not in map(str.casefold, named):
        result.remarks.append(f"Every row names its analyst, so none went to {analyst}.")
    label = f"Import {path.name}"
    with store.writing(trial=trial), revisions.action(store, author, label) as action:
        Joiner(store, action, said, result, overwrite, blind).write(progress)
    return result
