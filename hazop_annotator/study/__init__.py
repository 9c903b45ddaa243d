"""The public face of a study. The window, the command line and users' scripts all go through it."""

from hazop_annotator.store import SCORE_TOPICS, Topic, Watcher
from hazop_annotator.study.facade import Study
from hazop_annotator.study.tagging.desk import Desk

__all__ = ["SCORE_TOPICS", "Desk", "Study", "Topic", "Watcher"]
