"""Saving a scatter plot, beside the same points drawn by matplotlib with its defaults. Both have it imported."""

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import Row, best_time
from tui_infer import calculate


def by_hand(x, y):
    figure = Figure((6.3, 3.9), layout="constrained")
    figure.add_subplot(xlabel="x", ylabel="y").plot(x, y, ".")
    figure.savefig(io.BytesIO(), format="png", dpi=300)


def rows():
    x, y = np.random.default_rng(4).normal(size=(2, 1_000_000))
    with tempfile.TemporaryDirectory() as folder:
        mine = best_time(partial(calculate("correlation", x=x, y=y).save, Path(folder, "a.png#1"), replace=True))
    yield Row("Saving 1,000,000 points as PNG", mine, "matplotlib", best_time(partial(by_hand, x, y)))
