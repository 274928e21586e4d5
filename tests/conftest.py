import gc
import os
import random
import sys

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does: tests run side by side
os.environ.setdefault("TEXTUAL_FPS", "1000")  # as the command does

# Where bytecode is switched off, as in many containers, each command that a test starts would compile all our source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

gc.set_threshold(50_000)  # by default a tenth of the suite's time goes on looking for garbage


def pytest_collection_finish():
    gc.freeze()  # the libraries and the tests themselves are never garbage


@pytest.fixture(autouse=True)
def own_surroundings(monkeypatch, tmp_path_factory):
    """No test touches the real progress, or depends on the terminal that it was started from."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "data"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLORTERM", raising=False)
    random.seed(1)  # a learner's seeds come from here
