"""Picking rows, and frequencies in the millions, each beside the same fit without."""

from functools import partial

import numpy as np

from benchmarks.harness import Row, best_time
from tui_infer import calculate
from tui_infer.inputs.sources import read_table


def regression(size, **fields):
    rng = np.random.default_rng(1)
    x, z, noise = rng.normal(size=(3, size))
    data = read_table({"x": x, "z": z, "y": x + z + noise, "g": rng.choice([*"abcde"], size)})
    return best_time(partial(calculate, "regression", data=data, formula="y ~ x + z + g", **fields))


def rows():
    picked = regression(1_000_000, where="x > -1 and g in ('b', 'c', 'd') and not z < -2")
    yield Row("`regression` with `where`, 1,000,000 rows", picked, "all the rows", regression(1_000_000), 2)
    counted = regression(200, frequency=np.random.default_rng(2).integers(1, 10_000_000, 200))
    yield Row("`regression` with `frequency`, 200 rows for 10⁹ cases", counted, "the rows alone", regression(200), 1.5)
