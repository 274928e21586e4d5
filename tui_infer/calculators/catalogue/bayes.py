"""A posterior from any prior and any likelihood.

Known as: Bayesian inference, posterior, credible interval, Bayes factor, prior, MCMC, Hamiltonian Monte Carlo.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tui_infer.calculators.bayesian.cautions import CONFLICT_LEVEL, cautions
from tui_infer.calculators.bayesian.pictures import joint_contours, next_observation, three_curves
from tui_infer.calculators.bayesian.priors import read_priors
from tui_infer.calculators.bayesian.sampled import MOST_EFFECTIVE, sampled_reports
from tui_infer.calculators.bayesian.sentences import credible, labels, parameter_row, prior_notes, verdict
from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.models import FAMILY, FIX, LOGPDF, START, Sample, Values, Y, check_values, read_sample
from tui_infer.core.arrays import Array
from tui_infer.core.inference import likelihood_set, span
from tui_infer.core.posterior import EFFECTIVE, MOST_INTEGRATED, Choice, Posterior, Predictive, posterior
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, SEED, Assignments, Data, Real, Text, Whole
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report, Table
from tui_infer.report.plot import Plot

_SLOW = 2_000  # observations, above which progress is shown


@calculator(
    Data(optional=True),
    Y,
    FREQUENCY,
    FAMILY,
    FIX,
    Text("prior", "as mean ~ gamma(2, 0.5), with ; between them; or flat, or jeffreys"),
    Assignments("null", "values to weigh by a Bayes factor, as mean=3", optional=True),
    Real("predict", "a value of the next observation, for its probability", optional=True),
    LOGPDF,
    START,
    replace(LEVEL, help="the probability that each interval holds, as 0.95 or 95%"),
    Whole(
        "effective",
        "the effective draws to reach, with over two parameters",
        default=EFFECTIVE,
        low=1000,
        high=MOST_EFFECTIVE,
        stops=(1000, EFFECTIVE, 10_000, 40_000, MOST_EFFECTIVE),
        rare=True,
    ),
    SEED,
    example={"y": "5 3 0 2 0 3 2 3 6 1", "family": "poisson", "prior": "mean ~ gamma(2, 0.5)", "null": "mean=4"},
    lesson="priors",
    notes="""
    The model is given as in `fit`, with up to 30 free parameters. Each needs a prior: any continuous family, as
    `mean ~ normal(0, 10); sd ~ gamma(shape=2, rate=1)`, or `flat`, or `jeffreys`. The normal's second number is its sd.
    `a, b ~ normal(0, 10)` gives each of several the same prior.
    A prior is cut down to its parameter's range and rescaled, so `sd ~ cauchy(0, 1)` is the half-Cauchy.

    `jeffreys` needs a built-in family. With two free parameters it is the joint prior, the root of the determinant of
    the information: 1/sd² for the normal. For the more usual 1/sd, write `mean ~ flat; sd ~ jeffreys`. The uniform has
    no information, and gets 1/width for each free end. Both `flat` and `jeffreys` are proper for a probability.

    With one or two parameters the integrals are by adaptive quadrature, to about six figures, or four for prediction. A
    large sample with no short sufficient statistic is grouped, which is checked against the exact likelihood and
    reported. Peaks are sought from the prior and the likelihood's modes; with a typed density the search can miss one.

    Whether the posterior is proper, and has a mean and an sd, is judged from how it falls far out: 26 powers of ten
    beyond the prior and the data, or 8 for a typed density. An improper posterior is refused.

    The marginal likelihood needs a proper prior, and a typed density needs all its constants. The Bayes factor needs a
    proper prior for the parameters in `null`; any other has the same prior under both hypotheses. Conflict is reported
    when the 95% likelihood interval lies beyond the prior's 95% limits. A typed density does not state its support, so
    it gives the next observation's density at `predict` but no limits.

    **With more than two parameters** the posterior is sampled by Hamiltonian Monte Carlo, in 32 chains, from `seed`:

        tui-infer calc bayes --data cars --y dist --start 'a=0, b=1, s=1' --prior flat \\
            --logpdf '-s - (y - a - b*speed)^2/(2*exp(2*s))'

    It goes on until every parameter's bulk and tail effective sizes reach `effective`, with 20 effective draws beyond
    each limit, and its rank-normalised split R̂ is below 1.01 (Vehtari and others, 2021). The table `mixing` has these,
    as `ess_bulk`, `ess_tail` and `rhat`. The table `mcse` has the Monte Carlo errors of each `mean`, `median`,
    `lower_limit` and `upper_limit`. The marginal likelihood is by bridge sampling, and is undefined if its error would
    pass 0.2. `log_marginal_mcse`, `log_bayes_factor_mcse` and `predict_density_mcse` are errors too. There is no table
    `likelihood`, and conflict is judged by Wald's limits.

    Chains that have not mixed are no result, and the message gives the cause: modes that they do not pass between, a
    drift without end, paths that diverge as in a funnel (over 1 in 5,000, after three halvings of the step), or a
    formula that overflows where the posterior is still high. Each parameter is also followed from the highest peak to
    about a million sds, by Laplace's approximation, to find an improper posterior or a missing mean that no draw would
    show. A mean is given only with a finite variance, without which it has no error. With no smooth peak, only the
    draws can show such a tail. No search is sure to find every mode.
    """,
)
def bayes(
    data: DataTable | None,
    y: Array,
    frequency: Array | None,
    family: str | None,
    fix: Values | None,
    prior: str,
    null: Values | None,
    predict: float | None,
    logpdf: str | None,
    start: Values | None,
    level: float,
    effective: int,
    seed: int,
) -> Iterator[Report]:
    sample = read_sample(data, y, family, logpdf, start or {}, fix or {}, frequency=frequency)
    model, null = sample.model, null or {}
    if predict is not None and sample.data.covariates:
        raise UserError("the next observation's law depends on its columns, so it has no one density.", "predict")
    check_values(model, null, "null")
    priors = read_priors(prior, model.names)
    if not family and "jeffreys" in priors.values():
        raise UserError("jeffreys needs a built-in family. With a typed density, give another prior.", "prior")
    if len(model.names) > MOST_INTEGRATED:
        yield from sampled_reports(sample, priors, null, predict, level, effective, seed)
        return
    if len(y) > _SLOW:
        yield Report("Integrating the posterior…", progress=0.1)
    yield _report(posterior(model, sample.data, priors), sample, priors, null, predict, level, typed=not family)


def _report(
    found: Posterior,
    sample: Sample,
    priors: Mapping[str, Choice],
    null: Values,
    predict: float | None,
    level: float,
    typed: bool,
) -> Report:
    ahead, names = Predictive(found), found.model.names
    usual = {name: likelihood_set(found.fit, name, CONFLICT_LEVEL) for name in names}
    sets = usual if level == CONFLICT_LEVEL else {name: likelihood_set(found.fit, name, level) for name in names}
    rows = {name: parameter_row(marginal, level) for name, marginal in found.marginals.items()}
    tables: dict[str, Table] = {"parameters": rows}
    tables["likelihood"] = {
        name: dict(
            zip(("estimate", "lower", "upper"), (float(found.fit.estimate[name]), *span(sets[name])), strict=True)
        )
        for name in names
    }
    values = {"n": found.fit.likelihood.n, "log_marginal": found.log_marginal}
    if null:
        log_factor = found.log_bayes_factor(null)
        values |= {"bayes_factor": float(np.exp(log_factor)), "log_bayes_factor": log_factor}
    values |= _prediction(ahead, predict, level, typed)

    def plots() -> list[Plot]:
        curves = [three_curves(found, name, level, span(usual[name]), null) for name in names]
        joint = [joint_contours(found)] if len(names) == 2 else []
        return [*curves, *joint, *([] if typed else [next_observation(ahead, found.model.discrete, level)])]

    return Report(
        credible(rows, values, level) + verdict(values.get("log_bayes_factor", math.nan), null),
        values=values,
        tables=tables,
        warnings=[*cautions(found, usual), *sample.warnings],
        labels=labels(found.model, values, null, predict, level),
        notes=list(prior_notes(found.prior, sample, priors, null, values)),
        plots=plots,
    )


def _prediction(ahead: Predictive, at: float | None, level: float, typed: bool) -> dict[str, float]:
    values = {} if typed else dict(zip(("predict_lower", "predict_upper"), ahead.interval(level), strict=True))
    if at is not None:
        values["predict_density"] = float(ahead.density(at))
        values |= {} if typed else {"predict_cdf": ahead.cdf(at)}
    return values
