"""Asking before the networks' weights are fetched, and showing how far that is."""

from collections.abc import Callable
from functools import partial

from hazop_annotator.gui import dialogs
from hazop_annotator.gui.context import Context
from hazop_annotator.networks import weights
from hazop_annotator.networks.weights import Weights


def ask_to_download(context: Context, needed: Weights, then: Callable[[], object]) -> None:
    """The other networks' come along, so that nobody is asked twice. Wrong ones are replaced."""
    wanted = [needed, *(each for each in weights.ALL if each != needed and not each.is_there)]
    size = weights.megabytes(wanted)
    lines = (f"{each.purpose}: {each.repository}, {weights.megabytes([each])}" for each in wanted)
    question = "\n\n".join(
        [
            f"Download {size} from Hugging Face? This is needed once.",
            "\n".join(lines),
            "The networks run on this machine, and no image leaves it. If it is offline, run "
            f"“hazop-annotator models --download” on another, and copy that folder to "
            f"{weights.folder()}.",
        ]
    )
    title, job = f"Downloading {size} from Hugging Face…", partial(weights.download, wanted)
    fetch = partial(context.with_progress, title, job, lambda _: then())
    dialogs.confirm(context.window, question, "Download", fetch)
