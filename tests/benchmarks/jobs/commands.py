"""A whole `tui-infer calc` process, with its plots, beside a script that prints the same answer."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Row
from support.terminal import TUTOR
from tui_infer.inputs import datasets

CARS = f"{datasets.__path__[0]}/cars.csv"
GAINS = "1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4"
T_TEST = "from scipy import stats; t = stats.ttest_1samp({}, 0); print(t, t.confidence_interval())"
OLS = "import pandas, statsmodels.formula.api as m; print(m.ols('dist ~ speed', pandas.read_csv({!r})).fit().summary())"
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""


def by_turns(arguments, script, runs=5):
    """The least seconds and peak MiB of our command, and those of the script."""
    commands = [TUTOR, "calc", *arguments], [sys.executable, "-c", script]
    outputs = [
        [subprocess.check_output([sys.executable, "-c", MEASURE, *command]).split() for command in commands]
        for _ in range(runs)
    ]
    return np.array(outputs, dtype=float).min(axis=0)


def rows():
    ours, theirs = by_turns(["normal-mean", "--y", GAINS], T_TEST.format(f"[{GAINS}]"))
    yield Row("`calc normal-mean`, ten typed values", ours[0], "SciPy script", theirs[0])
    ours, theirs = by_turns(["regression", "--data", CARS, "--formula", "dist ~ speed"], OLS.format(CARS))
    yield Row("`calc regression`, a file of 50 rows", ours[0], "statsmodels script", theirs[0])
    with tempfile.TemporaryDirectory() as folder:
        yield from large_files(str(Path(folder, "table.csv")))


def large_files(path):
    values = np.random.default_rng(1).normal(50, 30, (100_000, 10)).round(4).astype(str)
    command = ["normal-mean", "--data", path, "--y", "a"]
    script = "import pandas; " + T_TEST.format(f"pandas.read_csv({path!r}, usecols=['a']).a")
    for width, millions, runs in ((1, 1, 7), (10, 1, 7), (10, 5, 3)):
        body = "".join(",".join(row) + "\n" for row in values[:, :width].tolist())
        Path(path).write_text(",".join("abcdefghij"[:width]) + "\n" + body * 10 * millions)
        ours, theirs = by_turns(command, script, runs)
        job = f"`calc normal-mean`, {millions},000,000 rows, one column{' of ten' * (width > 1)}"
        yield Row(job, ours[0], "pandas and SciPy script", theirs[0])
        if width > 1:
            yield Row("Its peak memory", ours[1], "pandas and SciPy script", theirs[1], None, "MiB")
