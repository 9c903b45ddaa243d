"""Merges that are killed part-way, from a process of their own that has no threads to fork."""

import os
import shutil
import signal

from hazop_annotator.store.db import file
from hazop_annotator.study import Study


def merge_and_die(paths, others, shares):
    """Kill the merge into each study after that share of the SQL statements that it runs there."""
    connect, target, statements, fatal = file.connect, None, 0, -1

    def count(statement):
        nonlocal statements
        statements += 1
        if statements == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(path, read_only):
        db = connect(path, read_only)
        if path == target:
            db.set_trace_callback(count)
        return db

    def merge():
        with Study.open(target, refresh=False) as study:
            study.merge(*others)

    file.connect = watched
    target = shutil.copyfile(paths[0], paths[0].with_name("counted.hazop"))
    merge()
    total = statements
    for path, share in zip(paths, shares, strict=True):
        target, statements, fatal = path, 0, max(1, round(share * total))
        if (child := os.fork()) == 0:
            merge()
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
