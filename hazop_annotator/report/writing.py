"""From a study to the report's file."""

from os import PathLike
from pathlib import Path

from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError
from hazop_annotator.figures.files import ensure_application
from hazop_annotator.progress import Progress
from hazop_annotator.report import content, difficulty, pdf, web
from hazop_annotator.study import Study
from hazop_annotator.study.exchange.exposures import record_export


def write_report(
    study: Study,
    path: str | PathLike[str],
    progress: Progress | None = None,
    *,
    title: str | None = None,
    by: str | None = None,
    keep_blind: bool = False,
) -> None:
    """As HTML or PDF, by the path's extension. It needs no display.

    Unless told to keep the blind, it names the unexplained frames, which the study records.
    """
    path = Path(path)
    with replacing(path, study.path) as draft:
        renderer = {".html": web, ".htm": web, ".pdf": pdf}.get(path.suffix.lower())
        if renderer is None:
            raise UserError(f"{path} is no name for a report. End it with .html or .pdf.")
        ensure_application()
        study.refresh(progress)  # so that the digests and the scores are of the same files
        study.score_regions(progress)
        verdict = study.latest_gate(progress)
        if not keep_blind and len(named := difficulty.hardest_unexplained(study)):
            record_export(study.store, "report", named, by)
        with study.store.reading():
            report = content.describe(
                study, renderer.FIGURE_WIDTH, title, progress, keep_blind, verdict
            )
        draft.write_bytes(renderer.render(report))
