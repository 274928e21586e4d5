"""Picking rows, beside the fit that follows; and frequencies in the millions, beside the same rows with none.

CPU time. The million rows are in a CSV file that is already split, as in a form, and no plot is drawn for them.
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, best_time
from tui_infer import calculate
from tui_infer.inputs.fields import WHERE, Reading
from tui_infer.inputs.sources import read_table

ROWS = 1_000_000
CONDITIONS = ["x > 0", "x > -1 and g in ('b', 'c', 'd') and not z < -2"]
FITS = [
    ("normal-mean", {"y": "y"}),
    ("fit", {"y": "t", "family": "weibull"}),
    ("bayes", {"y": "t", "family": "gamma", "prior": "jeffreys"}),
    ("regression", {"formula": "y ~ x + z + g"}),
    ("robust", {"formula": "y ~ x + z + g"}),
    ("nonlinear", {"formula": "y ~ a + b*exp(k*x)", "start": "a=0, b=1, k=0.3"}),
]


def table(size):
    rng = np.random.default_rng(1)
    x, z = rng.normal(size=(2, size)).round(4)
    y, t = (2 * np.exp(x / 2) + z + rng.normal(size=size)).round(4), rng.gamma(3, size=size).round(4) + 0.01
    return {"x": x, "z": z, "y": y, "t": t, "g": rng.choice([*"abcde"], size)}


def cpu(work):
    return best_time(work, clock=time.process_time)


def picking(path):
    data = read_table(path)
    fit = cpu(lambda: calculate("regression", data=data, formula="y ~ x + z + g"))
    for text in CONDITIONS:
        ours = cpu(lambda text=text: WHERE.read(text, Reading(data=data.afresh())))
        yield Row(f"`where {text}`, {ROWS:,} rows", ours, "`regression`, 7 coefficients", fit, target=1)
        both = cpu(lambda text=text: calculate("regression", data=data, formula="y ~ x + z + g", where=text))
        yield Row("The same, and that regression on the rows kept", both, "the regression on all", fit, target=2)


def counting():
    short = table(200)
    counts = np.random.default_rng(2).integers(1, 10_000_000, 200)
    for name, fields in FITS:
        ours, floor = (
            cpu(lambda more=more, name=name, fields=fields: calculate(name, data=short, **fields, **more).plots())
            for more in ({"frequency": counts}, {})
        )
        yield Row(f"`{name}`, 200 rows for 10⁹ cases, with plots", ours, "the 200 rows alone", floor, target=1.5)


def rows():
    columns = table(ROWS)
    with tempfile.TemporaryDirectory() as folder:
        lines = map(",".join, zip(*(map(str, each.tolist()) for each in columns.values()), strict=True))
        (path := Path(folder, "table.csv")).write_text("\n".join([",".join(columns), *lines]))
        yield from picking(path)
    yield from counting()
