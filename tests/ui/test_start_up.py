import subprocess
import sys

import pytest

FIRST_FRAME = """
import sys
from pathlib import Path
import tui_infer.cli
from tui_infer.course.loader import load_course
from tui_infer.report.lines import plain_text
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store
from tui_infer.ui.app import Tutor

shell = Tutor(load_course(), Progress(Store(Path(sys.argv[1]))), ascii=True).shell
shell.open.start(sys.argv[2], "confidence")
print(plain_text(shell.frame(80, 24)))
print(*sorted({"numpy", "fsrs", "markdown_it"} & sys.modules.keys()), end=".")
"""


@pytest.mark.parametrize(("where", "shown", "heavy"), [("map", "Begin:", "."), ("lesson", "page 1 of", "markdown_it.")])
def test_the_first_frame_imports_only_what_it_shows(tmp_path, where, shown, heavy):
    screen = subprocess.check_output([sys.executable, "-c", FIRST_FRAME, tmp_path / "store", where], text=True)
    assert shown in screen
    assert screen.splitlines()[-1] == heavy
