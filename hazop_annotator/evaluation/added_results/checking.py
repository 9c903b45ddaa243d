"""Trying a sample of results before any is taken."""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from hazop_annotator.errors import UserError
from hazop_annotator.evaluation.added_results.result_sources import ResultFile
from hazop_annotator.evaluation.sources import open_frame
from hazop_annotator.store import Store
from hazop_annotator.store.datasets import frames
from hazop_annotator.tasks import Convention, ResultOptions, ScoresPixels

_TRIED_FILES = 8


class OtherConvention(UserError):
    """Results that fit the truth only if they are read with `convention.options`."""

    def __init__(self, source: Path, convention: Convention, given: ResultOptions) -> None:
        self.convention = convention
        as_given = f"{convention.given:.0f} % are as given"
        if math.isnan(convention.given):
            as_given = "as given they cannot be scored"
        self.finding = (
            f"The results in {source} seem to be {convention.description}. Read so, "
            f"{convention.offered:.0f} % of a sample's estimates are wrong, and {as_given}."
        )
        replaced = {name: value for name, value in given.items() if name != "files"}
        remedy = f"with `{as_arguments(convention.options)}`" if convention.options else "again"
        if replaced:
            remedy += f", without your {as_arguments(replaced)}"
        if not math.isnan(convention.given):
            remedy += ", or --insist on them as they are"
        super().__init__(f"{self.finding} Nothing was added. Add them {remedy}.")


def as_arguments(options: Mapping[str, object]) -> str:
    words = []
    for name, value in options.items():
        words.append(f"--{name.replace('_', '-')}")
        if value is not True:
            words.append(str(value).removesuffix(".0"))
    return " ".join(words)


def require_convention(
    store: Store, task: ScoresPixels, folder: Path, files: Mapping[int, ResultFile]
) -> None:
    """`files` are those of frames with ground truth."""
    keys, sample = list(files), []
    for key in keys[:: math.ceil(len(keys) / _TRIED_FILES)]:
        with suppress(UserError):  # it is reported when it is scored
            sample.append((files[key].read(), open_frame(folder, frames.frame(store, key))))
    source, _, options = files[keys[0]]
    if convention := task.other_convention(sample, options):
        raise OtherConvention(source, convention, options)


def require_readable(
    store: Store, task: ScoresPixels, folder: Path, files: Mapping[int, ResultFile]
) -> None:
    """Refuse results of which none of the first few can be used, such as for want of a scale."""
    errors = []
    for key, file in islice(files.items(), _TRIED_FILES):
        try:
            layers = open_frame(folder, frames.frame(store, key))
            width, height = layers.size
            task.read_result(file.read(), file.options, layers, (height, width))
            return
        except UserError as error:
            errors.append(error)
    raise errors[0]
