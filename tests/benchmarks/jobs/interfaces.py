"""Every calculator through Python, its form and its command: on its example, and on a large input.

The form's time is from a change to the laid-out screen with its plot. Large is 100,000 rows, or replicates. Only the
command reads the file afresh each time, and it includes the start of Python.
"""

import subprocess
import tempfile
import threading
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd

from benchmarks.harness import best_time, shown
from support.terminal import TUTOR
from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.course.loader import load_course
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store
from tui_infer.ui.forms.bench import Bench
from tui_infer.ui.shell import Shell

HEADINGS = ["Calculator", "Python", "Form", "Command", "Large: Python", "Form", "Command"]
ROWS = 100_000
WITHOUT_DATA = {
    "coverage": {"family": "gamma", "truth": "shape=2, rate=1", "n": "20", "reps": str(ROWS)},
    "distribution": {"family": "poisson", "parameters": "mean=1e9", "p": "0.999"},
}
COLUMNS = {
    "bayes": {"y": "wait", "family": "gamma", "prior": "jeffreys"},
    "binomial-index": {"y": "caught"},
    "empirical-bayes": {"estimates": "y", "se": "wait"},
    "fit": {"y": "wait", "family": "weibull"},
    "gee": {"formula": "count ~ x + arm", "family": "poisson", "cluster": "id", "correlation": "exchangeable"},
    "glm": {"formula": "ill ~ x + arm + wait", "family": "binomial"},
    "matched-pairs": {"first": "ill", "second": "later"},
    "nonlinear": {"formula": "y ~ a + b*exp(c*x)", "start": "a=0, b=1, c=1"},
    "normal-mean": {"y": "y"},
    "poisson-fit": {"counts": "count"},
    "proportion": {"y": "ill"},
    "rate": {"counts": "count", "exposure": "wait"},
    "regression": {"formula": "y ~ x*arm + wait"},
    "robust": {"formula": "y ~ x + arm + wait"},
    "stratified": {"stratum": "site", "group": "arm", "outcome": "ill"},
    "two-by-two": {"group": "arm", "outcome": "ill"},
    "two-means": {"y": "y", "group": "arm"},
}


def write_data(path):
    rng = np.random.default_rng(8)
    x, index = rng.uniform(0, 2, ROWS), np.arange(ROWS)
    columns = {"x": x, "y": 1 + 2 * np.exp(0.7 * x) + rng.normal(size=ROWS), "wait": rng.gamma(3, 1, ROWS) + 0.01}
    columns |= {"ill": rng.binomial(1, 0.2 + x / 5), "later": rng.binomial(1, 0.4, ROWS), "count": rng.poisson(3, ROWS)}
    columns |= {"caught": rng.binomial(60, 0.3, ROWS), "arm": rng.choice(["a", "b"], ROWS), "id": index // 5}
    pd.DataFrame(columns | {"site": index % 100}).round(4).to_csv(path, index=False)


def times(name, given, folder):
    calculator = find_calculator(name)
    shell = Shell(load_course(), Progress(Store(folder / "store")), False, Mock())
    shell.worker = Mock(submit=lambda task: task(threading.Event()) or threading.Event())  # run it here and now
    shell.open.calculator(name)

    def form():
        shell.view.bench = Bench(shell, calculator, given)
        shell.view.bench.run()
        shell.frame(80, 24)
        assert shell.view.bench.current

    command = [TUTOR, "calc", name, *(word for field, text in given.items() for word in (f"--{field}", text))]
    ways = (lambda: calculator.run(given), form, lambda: subprocess.run(command, check=True, capture_output=True))
    return [shown(best_time(way, budget=0.5), "s") for way in ways]


def rows():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_data(folder / "large.csv")
        for name in calculator_purposes():
            large = WITHOUT_DATA.get(name) or {"data": str(folder / "large.csv"), **COLUMNS[name]}
            yield [f"`{name}`", *times(name, find_calculator(name).example, folder), *times(name, large, folder)]
