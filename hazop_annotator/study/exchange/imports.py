"""Importing a file's tags, and then measuring and scoring their regions."""

from pathlib import Path
from typing import Any

from hazop_annotator.evaluation.measuring import measure, out_of_reach
from hazop_annotator.exchange.importing import Imported, import_tags
from hazop_annotator.store import Store
from hazop_annotator.store.log.installation import system_user
from hazop_annotator.store.team import analysts
from hazop_annotator.study.evaluation.runs import prepare_regions


def import_file(
    store: Store, path: Path, analyst: str | None, dataset: str | None, **options: Any
) -> Imported:
    options.setdefault("author", analysts.tidy_name(analyst or system_user()))
    done = import_tags(store, path, analyst=analyst, dataset=dataset, **options)
    if done.is_news and not options.get("trial"):
        measure(store, progress=options.get("progress"))
        prepare_regions(store).run(options.get("progress"))
        done.remarks += out_of_reach(store)
    return done
