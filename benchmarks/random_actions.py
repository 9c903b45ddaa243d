"""Random actions in the window must raise nothing, and undoing them must restore the study.

The seed fixes the dice. Where a key lands also depends on how fast background work finishes.
"""

import argparse
import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from hazop_annotator import Study
from hazop_annotator.gui.preferences import preferences
from hazop_annotator.gui.shell.application import application
from hazop_annotator.gui.shell.window import MainWindow
from tests.gui.monkey import Monkey, judgements, playground


def play(folder: Path, seed: int, actions: int) -> bool:
    """Whether undoing restored the tags and the rulings."""
    os.environ["HAZOP_HOME"] = str(folder)
    preferences().setValue("analyst", "Ann")
    study = Study.open(playground(folder))
    before = judgements(study)
    window = MainWindow()
    window.resize(1366, 768)
    window.show()
    window.show_study(study)
    monkey = Monkey(window, seed)
    for _ in range(actions):
        monkey.act()
    steps = monkey.undo_everything()
    is_restored = judgements(study) == before
    window.close()
    window.deleteLater()
    print(f"seed {seed}: {dict(monkey.done)}; {steps} undone; restored: {is_restored}", flush=True)
    return is_restored


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--studies", type=int, default=10, help="they share the actions")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    errors: Counter[str] = Counter()

    def record(kind: type, error: BaseException, trace: object) -> None:
        text = "".join(traceback.format_exception(error))
        if text not in errors:
            print(text, flush=True)
        errors[text] += 1

    sys.excepthook = record
    application()
    restored = []
    for seed in range(options.seed, options.seed + options.studies):
        with tempfile.TemporaryDirectory() as folder:
            restored.append(play(Path(folder), seed, options.actions // options.studies))
    print(f"{errors.total()} exceptions (target 0); {sum(restored)} of {len(restored)} restored")
    sys.exit(bool(errors) or not all(restored))


if __name__ == "__main__":
    main()
