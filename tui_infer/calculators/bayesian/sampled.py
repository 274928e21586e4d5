"""The report of a posterior that is sampled, because it has more than two parameters."""

import math
from collections.abc import Generator, Iterator, Mapping

import numpy as np

from tui_infer.calculators.bayesian.cautions import sampling_cautions
from tui_infer.calculators.bayesian.pictures import histogram, trace
from tui_infer.calculators.bayesian.sentences import credible, labels, parameter_row, prior_notes, verdict
from tui_infer.calculators.models import Sample, Values
from tui_infer.calculators.profiles import paced
from tui_infer.core.posterior import Choice, Margin, Progress, Sampled, null_total, predictive_draws, sample_posterior
from tui_infer.errors import UserError
from tui_infer.report.model import Record, Report
from tui_infer.report.numbers import percent, plural
from tui_infer.report.plot import Plot

MOST_EFFECTIVE = 200_000
_BEYOND_A_LIMIT = 20  # effective draws, with fewer of which its error cannot be judged


def sampled_reports(
    sample: Sample,
    priors: Mapping[str, Choice],
    null: Values,
    predict: float | None,
    level: float,
    effective: int,
    seed: int,
) -> Iterator[Report]:
    effective = max(effective, round(2 * _BEYOND_A_LIMIT / (1 - level)))
    if effective > MOST_EFFECTIVE:
        most = percent(1 - 2 * _BEYOND_A_LIMIT / MOST_EFFECTIVE)
        raise UserError(f"too few draws fall beyond limits at {percent(level)}. Give at most {most}.", "level")

    def stages() -> Generator[Progress | Report]:
        found = yield from sample_posterior(sample.model, sample.data, priors, seed, effective)
        values = _marginal_likelihood(found)
        if null:
            log_total, error = yield from null_total(found, null, seed, effective)
            log_factor = log_total - found.log_total
            with np.errstate(over="ignore"):
                values |= {"bayes_factor": float(np.exp(log_factor)), "log_bayes_factor": log_factor}
            values["log_bayes_factor_mcse"] = math.hypot(error, found.log_total_error)
        if predict is not None:
            densities = predictive_draws(found, predict)
            values["predict_density"] = float(densities.values.mean())
            values["predict_density_mcse"] = densities.mean_error if densities.values.any() else 0.0
        yield _report(found, sample, priors, values, null, predict, level, seed)

    return paced(stages(), _shown, slow=True)


def _shown(stage: Progress | Report) -> Report:
    """Until the chains are known to have mixed, there are no figures to show."""
    return stage if isinstance(stage, Report) else Report(f"{stage.doing}…", progress=stage.share)


def _marginal_likelihood(found: Sampled) -> dict[str, float]:
    known = found.target.prior.proper
    return {
        "n": found.target.n,
        "draws": next(iter(found.marginals.values())).values.size,
        "divergences": found.divergences,
        "log_marginal": found.log_total if known else math.nan,
        "log_marginal_mcse": found.log_total_error if known else math.nan,
    }


def _report(
    found: Sampled,
    sample: Sample,
    priors: Mapping[str, Choice],
    values: Record,
    null: Values,
    predict: float | None,
    level: float,
    seed: int,
) -> Report:
    margins = found.marginals
    rows = {name: parameter_row(margin, level) for name, margin in margins.items()}
    slowest = min(margins, key=lambda name: margins[name].bulk_size)
    chains, length = margins[slowest].values.shape
    notes = [
        *prior_notes(found.target.prior, sample, priors, null, values),
        f"By Hamiltonian Monte Carlo: {plural(chains, 'chain')} of {plural(length, 'draw')} after warm-up, from seed"
        f" {seed}. Another seed moves each figure by about its Monte Carlo error.",
    ]
    if found.target.prior.proper and math.isnan(found.log_total):
        notes.append("The posterior is too far from normal for these draws to give the marginal likelihood.")

    def plots() -> list[Plot]:
        each = zip(margins.items(), found.target.prior.factors, strict=True)
        histograms = [histogram(name, margin, factor, level, null) for (name, margin), factor in each]
        return [*histograms, trace(slowest, margins[slowest])]

    return Report(
        credible(rows, values, level) + verdict(values.get("log_bayes_factor", math.nan), null),
        values=values,
        tables={
            "parameters": rows,
            "mcse": {name: _errors(margin, level) for name, margin in margins.items()},
            "mixing": {
                name: {"ess_bulk": round(each.bulk_size), "ess_tail": round(each.tail_size), "rhat": each.rhat}
                for name, each in margins.items()
            },
        },
        warnings=[*sampling_cautions(found), *sample.warnings],
        labels=labels(sample.model, values, null, predict, level) | _labels(values),
        notes=notes,
        plots=plots,
    )


def _errors(margin: Margin, level: float) -> Record:
    shares = {"median": 0.5, "lower_limit": (1 - level) / 2, "upper_limit": (1 + level) / 2}
    mean = margin.mean_error if math.isfinite(margin.mean) else math.nan
    return {"mean": mean, **{key: margin.quantile_error(p) for key, p in shares.items()}}


def _labels(values: Record) -> dict[str, str]:
    errors = {
        "log_marginal_mcse": "its Monte Carlo error",
        "log_bayes_factor_mcse": "Monte Carlo error of its log",
        "predict_density_mcse": "its Monte Carlo error",
    }
    return {
        **{key: label if math.isfinite(values.get(key, math.nan)) else "" for key, label in errors.items()},
        "draws": "",
        "divergences": "",
        "mcse": "Monte Carlo error",
        "lower_limit": "lower limit",
        "upper_limit": "upper limit",
        "mixing": "chains",
        "ess_bulk": "effective size, bulk",
        "ess_tail": "tail",
        "rhat": "R̂",
    }
