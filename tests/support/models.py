"""Seeded data for the formula calculators, and ways to read their results."""

import numpy as np
import pytest
from scipy.special import expit


def random_study(seed, rows=24):
    """A factor g, a number x, sizes m and t, a frequency f, and a response of each kind."""
    rng = np.random.default_rng(seed)
    g, x = np.resize(list("abc"), rows), rng.normal(size=rows).round(2)
    m, t, eta = rng.integers(1, 6, rows), rng.uniform(0.5, 3, rows).round(2), 0.5 * x + (g == "b")
    return {
        **{"g": g, "x": x, "m": m, "t": t, "f": rng.integers(0, 4, rows)},
        "normal": eta + rng.normal(size=rows),
        "positive": rng.gamma(4, np.exp(eta) / 4),
        "binary": rng.binomial(1, expit(2 * eta)),
        "successes": rng.binomial(m, expit(eta - 0.5)),
        "count": rng.poisson(t * np.exp(eta) * rng.gamma(2, 0.5, rows)),
    }


def column(result, table, name):
    return [row[name] for row in result.tables[table].values()]


def codes(result):
    return [warning["code"] for warning in result.warnings]


def figures(result):
    cells = {
        (name, key, at): x
        for name, table in result.tables.items()
        for key, row in table.items()
        for at, x in row.items()
    }
    return {**result.values, **cells}


def assert_same(result, expected, tables=()):
    """In every figure and warning, or only in some tables."""
    ours, theirs = (
        {k: x for k, x in figures(each).items() if not tables or k[0] in tables} for each in (result, expected)
    )
    assert ours == pytest.approx(theirs, rel=1e-5, abs=1e-7, nan_ok=True)
    assert tables or codes(result) == codes(expected)
