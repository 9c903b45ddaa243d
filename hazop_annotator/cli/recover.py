"""The command that restores a damaged study."""

from hazop_annotator.cli.terminal import StudyPath, say


def recover(study: StudyPath) -> None:
    """Restore a damaged or deleted study from its newest whole backup."""
    from hazop_annotator.study import backups

    say(backups.recover(study))
