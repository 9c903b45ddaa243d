"""Results about whole datasets, which every analyst may see."""

from typing import NamedTuple

import pandas as pd

from hazop_annotator.analysis import answers
from hazop_annotator.analysis.coverage import statuses
from hazop_annotator.analysis.difficulty.correlation import OTHERS, correlation_table
from hazop_annotator.analysis.injection.synthetic import injected_hids
from hazop_annotator.checklist.search import search
from hazop_annotator.evaluation.injection.synthetic_datasets import injectable
from hazop_annotator.study import Study

MADE, CAN_BE_MADE = "made", "can be made"
_MOST_SENTENCES = 30


class EntryFilter(NamedTuple):
    text: str = ""
    location: str | None = None
    is_covered: bool | None = None

    def hids(self, study: Study, dataset: str | None) -> frozenset[int] | None:
        """None if it lets all pass."""
        if self == EntryFilter():
            return None
        covered = statuses.covered_hids(study.store, dataset)
        return frozenset(
            entry.hid
            for entry in search(study.checklist, self.text)
            if self.location in (None, entry.location)
            and self.is_covered in (None, entry.hid in covered)
        )


def three_answers(study: Study) -> tuple[answers.Answer, ...]:
    return answers.three_answers(study.store)


def rows_of(table: pd.DataFrame, dataset: str | None) -> pd.DataFrame:
    """Rows on synthetic frames go with the dataset that they were made from."""
    return table if dataset is None else table[table.get("source", table["dataset"]) == dataset]


def correlation_in_words(study: Study, dataset: str | None) -> list[str]:
    table = rows_of(correlation_table(study.store), dataset)
    table = table[table["against"] == OTHERS]
    sentences = [answers.sentence(row) for row in table.head(_MOST_SENTENCES).itertuples()]
    if len(table) > len(sentences):
        sentences.append("Choose a dataset to read the rest.")
    return sentences


def missing(study: Study) -> tuple[pd.DataFrame, str]:
    """The table `missing`, with a column `injection`; and what it adds up to."""
    table, summary = statuses.missing_table(study.store), answers.missed(study.store).details[1:]
    words = dict.fromkeys(injectable(study.store).values(), CAN_BE_MADE)
    words |= {hid: MADE for hids in injected_hids(study.store).values() for hid in hids}
    return table.assign(injection=[words.get(hid, "") for hid in table["hid"]]), " ".join(summary)
