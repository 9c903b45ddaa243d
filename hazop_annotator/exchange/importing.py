"""Taking a file's tags into a study: as one action, adding to what is there."""

from pathlib import Path

from hazop_annotator.exchange.formats import read_source
from hazop_annotator.exchange.joining import Imported, Joiner
from hazop_annotator.exchange.statements import Statements
from hazop_annotator.progress import Progress, collector_paused
from hazop_annotator.store import Store
from hazop_annotator.store.log import revisions

__all__ = ["Imported", "import_tags"]


@collector_paused()
def import_tags(
    store: Store,
    path: Path,
    *,
    author: str,
    analyst: str | None = None,
    dataset: str | None = None,
    sheet: str | None = None,
    overwrite: bool = False,
    trial: bool = False,
    progress: Progress | None = None,
) -> Imported:
    """`analyst` and `dataset` serve the rows that name none. `author` can undo it."""
    source = read_source(path, sheet)
    with store.reading():
        said = Statements(store, source, analyst or author, dataset)
    result = Imported(path, remarks=said.remarks)
    named = {key.name for key, _ in said.opinions} | {key.name for key in said.reviews}
    result.analysts = sorted(named)
    if analyst and named and analyst.casefold() not in map(str.casefold, named):
        result.remarks.append(f"Every row names its analyst, so none went to {analyst}.")
    label = f"Import {path.name}"
    with store.writing(trial=trial), revisions.action(store, author, label) as action:
        Joiner(store, action, said, result, overwrite).write(progress)
    return result
