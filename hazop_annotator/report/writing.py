"""From a study to the report's file."""

from os import PathLike
from pathlib import Path

from hazop_annotator.disk.writing import replacing
from hazop_annotator.errors import UserError
from hazop_annotator.figures.files import ensure_application
from hazop_annotator.progress import Progress
from hazop_annotator.report import content, pdf, web
from hazop_annotator.study import Study


def write_report(
    study: Study,
    path: str | PathLike[str],
    progress: Progress | None = None,
    *,
    title: str | None = None,
) -> None:
    """As HTML or PDF, by the path's extension. It needs no display."""
    path = Path(path)
    with replacing(path, study.path) as draft:
        renderer = {".html": web, ".htm": web, ".pdf": pdf}.get(path.suffix.lower())
        if renderer is None:
            raise UserError(f"{path} is no name for a report. End it with .html or .pdf.")
        ensure_application()
        study.score_regions(progress)
        with study.store.reading():
            report = content.describe(study, renderer.FIGURE_WIDTH, title, progress)
        draft.write_bytes(renderer.render(report))
