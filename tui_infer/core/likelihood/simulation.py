"""Repeated sampling from a model, with the replicates fitted together."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.likelihood.fit import maximise
from tui_infer.core.likelihood.hypotheses import Hypothesis
from tui_infer.core.likelihood.model import Model
from tui_infer.core.likelihood.scales import NATURAL, Scale

_VALUES_AT_ONCE, _REPLICATES_AT_ONCE = 60_000, 2_500


@dataclass(frozen=True)
class Replicates:
    """For each replicate, the estimate and the three statistics that test the truth: NaN where one does not exist.

    An interval covers exactly when its statistic is at most `cut_off(level)`.
    """

    estimate: Array
    statistics: Mapping[str, Array]  # "wald" (at the estimate), "score" and "likelihood"
    on_bound: int  # how many fits had a parameter on a bound, finite or not
    failed: int  # how many samples could not be fitted, or had a value rounded to the very end of the support


def simulate(model: Model, truth: Mapping[str, float], n: int, reps: int, rng: np.random.Generator) -> Array:
    """Samples of size n from a built-in family, one to a row."""
    return model.law([np.asarray(truth[name], dtype=float) for name in model.names]).sample(rng, (reps, n))


def replicate(
    model: Model, truth: Mapping[str, float], n: int, reps: int, rng: np.random.Generator, scale: Scale = NATURAL
) -> Iterator[Replicates]:
    """Simulate, fit, and test the first parameter in `truth`, in chunks of bounded size."""
    name = next(iter(truth))
    chunk = min(max(_VALUES_AT_ONCE // n, 1), _REPLICATES_AT_ONCE)
    for done in range(0, reps, chunk):
        fit = maximise(model, simulate(model, truth, n, min(chunk, reps - done), rng))
        tests = Hypothesis(fit, {name: truth[name]}, scale)
        sound = fit.converged & np.isfinite(fit.likelihood.log(**truth))
        found = {"wald": tests.wald, "score": tests.score, "likelihood": tests.likelihood}
        statistics = {method: np.where(sound, each, np.nan) for method, each in found.items()}
        on_bound = sound & fit.edge.any(axis=-1)
        yield Replicates(fit.estimate[name], statistics, int(on_bound.sum()), int((~sound).sum()))
