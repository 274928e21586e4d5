"""Saving a scatter plot, beside the same points drawn by matplotlib with its defaults. Both have it imported."""

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import Row, best_time
from tui_infer import calculate


def by_hand(x, y, kind):
    figure = Figure((6.3, 3.9), layout="constrained")
    figure.add_subplot(xlabel="x", ylabel="y").plot(x, y, ".")
    figure.savefig(io.BytesIO(), format=kind, dpi=300)


def rows():
    rng = np.random.default_rng(4)
    with tempfile.TemporaryDirectory() as folder:
        for n, kind in ((50, "png"), (50, "pdf"), (1_000_000, "png"), (1_000_000, "pdf")):
            x, y = rng.normal(size=(2, n))
            save = partial(calculate("correlation", x=x, y=y).save, Path(folder, f"a.{kind}#1"), replace=True)
            job = f"{n:,} points as {kind.upper()}, {save().stat().st_size // 1000} kB"
            yield Row(
                job, best_time(save), "matplotlib", best_time(partial(by_hand, x, y, kind)), 0.5 if n > 50 else None
            )
