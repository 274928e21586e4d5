"""Every calculator through Python, its form and its command: on its example, and on a large input.

The form's time is from a change to the laid-out screen with its plot. Large is 100,000 rows, or replicates. Only the
command reads the file afresh each time, and it includes the start of Python.
"""

import asyncio
import subprocess
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.harness import best_time, shown
from support.terminal import TUTOR
from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.course.loader import load_course
from tui_infer.study.filling import Filling
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store
from tui_infer.ui.app import Tutor
from tui_infer.ui.forms.bench import Bench

HEADINGS = ["Calculator", "Python", "Form", "Command", "Large: Python", "Form", "Command"]
ROWS = 100_000
_BRIEF = 0.1  # seconds for which a form is run again
WITHOUT_DATA = {
    "coverage": {"family": "gamma", "truth": "shape=2, rate=1", "n": "20", "reps": str(ROWS)},
    "power": {"design": "two-means", "difference": "0.02", "sd": "1", "power": "0.9"},
    "distribution": {"family": "poisson", "parameters": "mean=1e9", "p": "0.999"},
}
COLUMNS = {
    "bayes": {"y": "wait", "family": "gamma", "prior": "jeffreys"},
    "binomial-index": {"y": "caught"},
    "bootstrap": {"statistic": "mean(y)/mean(wait)", "reps": "1000"},
    "contingency": {"rows": "count", "columns": "arm"},
    "correlation": {"x": "x", "y": "y"},
    "empirical-bayes": {"estimates": "y", "se": "wait"},
    "fit": {"y": "wait", "family": "weibull"},
    "gee": {"formula": "count ~ x + arm", "family": "poisson", "cluster": "id", "correlation": "exchangeable"},
    "glm": {"formula": "ill ~ x + arm + wait", "family": "binomial"},
    "matched-pairs": {"first": "ill", "second": "later"},
    "mixed": {"formula": "y ~ x + arm + (x | id)"},
    "multiple-tests": {"p": "p"},
    "nonlinear": {"formula": "y ~ a + b*exp(c*x)", "start": "a=0, b=1, c=1"},
    "normal-mean": {"y": "y"},
    "permutation": {"y": "y", "group": "arm", "reps": "1000"},
    "poisson-fit": {"counts": "count"},
    "proportion": {"y": "ill"},
    "rate": {"counts": "count", "exposure": "wait"},
    "regression": {"formula": "y ~ x*arm + wait"},
    "robust": {"formula": "y ~ x + arm + wait"},
    "stratified": {"stratum": "site", "group": "arm", "outcome": "ill"},
    "survival": {"formula": "wait ~ x + arm", "status": "ill"},
    "two-by-two": {"group": "arm", "outcome": "ill"},
    "two-means": {"y": "y", "group": "arm"},
}


def write_data(path):
    rng = np.random.default_rng(8)
    x, index = rng.uniform(0, 2, ROWS), np.arange(ROWS)
    columns = {"x": x, "y": 1 + 2 * np.exp(0.7 * x) + rng.normal(size=ROWS), "wait": rng.gamma(3, 1, ROWS) + 0.01}
    columns |= {"ill": rng.binomial(1, 0.2 + x / 5), "later": rng.binomial(1, 0.4, ROWS), "count": rng.poisson(3, ROWS)}
    columns |= {"caught": rng.binomial(60, 0.3, ROWS), "arm": rng.choice(["a", "b"], ROWS), "id": index // 5}
    pd.DataFrame(columns | {"site": index % 100, "p": rng.random(ROWS)}).round(4).to_csv(path, index=False)


async def form_time(name, given, folder):
    app = Tutor(load_course(), Progress(Store(folder / "store")), False, "calculator", name)
    app.fillings[name] = Filling(find_calculator(name).fields, given)
    times = []
    async with app.run_test() as pilot:
        await pilot.press("ctrl+f")
        bench = app.screen.query_one(Bench)
        while len(times) < 2 or sum(times) < _BRIEF:
            start = time.perf_counter()
            bench.action_run()
            while not (bench.job.done and bench.result is bench.job.result and bench.result.plots is not None):
                assert not bench.job.error
                await asyncio.sleep(0.001)
            await app.wait_for_refresh()
            times.append(time.perf_counter() - start)
    return min(times)


def times(name, given, folder):
    calculator = find_calculator(name)
    command = [TUTOR, "calc", name, *(word for field, text in given.items() for word in (f"--{field}", text))]
    in_python = best_time(lambda: calculator.run(given))
    with patch("textual.screen.UPDATE_PERIOD", 1 / 1000):  # as the command has it
        in_form = asyncio.run(form_time(name, given, folder))
    as_command = best_time(lambda: subprocess.run(command, check=True, capture_output=True))
    return [shown(each, "s") for each in (in_python, in_form, as_command)]


def rows():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_data(folder / "large.csv")
        for name in calculator_purposes():
            large = WITHOUT_DATA.get(name) or {"data": str(folder / "large.csv"), **COLUMNS[name]}
            yield [f"`{name}`", *times(name, find_calculator(name).example, folder), *times(name, large, folder)]
