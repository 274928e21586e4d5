"""The test given both margins, from tables drawn cell by cell from their hypergeometric laws (Patefield, 1981)."""

import math
from collections.abc import Iterator

import numpy as np

from tui_infer.core.arrays import Array, Integers
from tui_infer.core.contingency.table import TIE, PValue, Ways

_FEWEST, _MOST = 199, 99_999  # tables
_CELLS, _BATCH = 20_000_000, 300_000  # drawn in all, which takes a few seconds; and between reports
_LARGEST_POOL = 10**9  # NumPy's limit


def can_simulate(counts: Integers) -> bool:
    return bool(counts.sum() < _LARGEST_POOL)


def simulated_test(counts: Integers, seed: int) -> Iterator[PValue]:
    """Successive estimates. The table seen counts as one more draw, so that the test has its stated size."""
    counts = counts[np.argsort(counts.sum(1), kind="stable")][:, np.argsort(counts.sum(0), kind="stable")]
    rng, ways = np.random.default_rng(seed), Ways(int(counts.sum()))
    threshold = ways.of_table(counts) + TIE
    draws, batch = min(max(_CELLS // counts.size, _FEWEST), _MOST), max(_BATCH // counts.size, _FEWEST)
    columns_a_report = _BATCH // (batch * len(counts)) + 1
    as_rare, latest = 0, PValue(math.nan, 0.0)
    for start in range(0, draws, batch):
        done = min(start + batch, draws)
        logs = np.zeros(done - start)
        for index, column in enumerate(_columns(counts, logs.size, ways, rng), 1):
            logs += column
            if index % columns_a_report == 0:  # even the fewest draws of a large table take seconds
                yield latest._replace(progress=(start + logs.size * index / counts.shape[1]) / draws)
        as_rare += int((logs <= threshold).sum())
        yield (latest := PValue((as_rare + 1) / (done + 1), done / draws, done))


def _columns(counts: Integers, draws: int, ways: Ways, rng: np.random.Generator) -> Iterator[Array]:
    """The log probability of each column of the drawn tables, given those before it."""
    left = np.repeat(counts.sum(1)[:, None], draws, axis=1)
    for size in counts.sum(0)[:-1]:
        column, wanted, pool = np.empty_like(left), np.full(draws, size), left.sum(0)
        for row in range(len(left) - 1):
            pool -= left[row]
            column[row] = rng.hypergeometric(left[row], pool, wanted)
            wanted -= column[row]
        column[-1] = wanted
        yield ways.of_column(left, column)
        left -= column
