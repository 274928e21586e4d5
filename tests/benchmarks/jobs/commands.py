"""A whole `tui-infer calc` process, beside a script that prints the same answer."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_time
from support.terminal import TUTOR
from tui_infer.inputs import datasets

CARS = f"{datasets.__path__[0]}/cars.csv"
GAINS = "1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4"
JOBS = [
    (
        ["normal-mean", "--y", GAINS],
        "SciPy script",
        f"from scipy import stats; t = stats.ttest_1samp([{GAINS}], 0); print(t, t.confidence_interval())",
    ),
    (
        ["two-by-two", "--table", "18 2; 11 9"],
        "SciPy script",
        "from scipy import stats; t = [[18, 2], [11, 9]]; r = stats.contingency.odds_ratio(t);"
        "print(r, r.confidence_interval(), stats.fisher_exact(t))",
    ),
    (
        ["normal-mean", "--data", CARS, "--y", "dist"],
        "pandas and SciPy script",
        f"import pandas; from scipy import stats; t = stats.ttest_1samp(pandas.read_csv({CARS!r}).dist, 0);"
        "print(t, t.confidence_interval())",
    ),
    (
        ["regression", "--data", CARS, "--formula", "dist ~ speed"],
        "statsmodels script",
        "import pandas, statsmodels.formula.api as models;"
        f"print(models.ols('dist ~ speed', pandas.read_csv({CARS!r})).fit().summary())",
    ),
]


def process_time(*command):
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True), budget=3)


def rows():
    for arguments, peer, script in JOBS:
        theirs = process_time(sys.executable, "-c", script)
        job = f"`calc {arguments[0]}`{' on a file' * ('--data' in arguments)}, with its plots"
        yield Row(job, process_time(TUTOR, "calc", *arguments), peer, theirs)
    yield from large_files()


def large_files():
    values = np.random.default_rng(1).normal(50, 30, (100_000, 10)).round(4).astype(str)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        script = (
            f"import pandas; from scipy import stats; y = pandas.read_csv({str(path)!r}, usecols=['a']).a;"
            "t = stats.ttest_1samp(y, 0); print(t, t.confidence_interval())"
        )
        for width, form in ((1, "one column"), (10, "one column of ten")):
            body = "".join(",".join(row) + "\n" for row in values[:, :width].tolist())
            path.write_text(",".join("abcdefghij"[:width]) + "\n" + body * 10)
            ours = process_time(TUTOR, "calc", "normal-mean", "--data", path, "--y", "a")
            job = f"`calc normal-mean` on 1,000,000 rows, {form}, with its plots"
            yield Row(job, ours, "pandas and SciPy script", process_time(sys.executable, "-c", script))
