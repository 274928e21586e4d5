"""Why chains are not to be believed, in words that name the cause and a cure."""

from collections.abc import Mapping, Sequence

import numpy as np

from tui_infer.core.numerics import row_lengths
from tui_infer.core.posterior.diagnostics import Draws
from tui_infer.core.posterior.refusals import UnmixedError
from tui_infer.core.posterior.sampling.peaks import Peak
from tui_infer.core.posterior.sampling.target import Target


def several_modes(target: Target, first: Peak, second: Peak) -> UnmixedError:
    j = int(np.argmax(np.abs(first.t - second.t) / row_lengths(first.root)))
    low, high = sorted(target.theta(np.array([first.t, second.t]))[:, j])
    cause = f"the posterior has several modes, with {target.names[j]} near {_figure(low)} and near {_figure(high)}"
    return UnmixedError(cause, "If they differ only by labels or signs, keep to one by a uniform prior.")


def drift(name: str) -> UnmixedError:
    cause = f"they drift ever further in {name}, so the posterior seems to be improper"
    return UnmixedError(cause, "Give proper priors, or fix a parameter that the data cannot tell from the others.")


def funnel(target: Target, peaks: Sequence[Peak]) -> UnmixedError:
    cause = "their paths diverge even with short steps, as in a funnel, where one parameter sets the spread of others"
    cure = "Write a random effect as mu + tau*z with z ~ normal(0, 1), or give tighter priors."
    return UnmixedError(cause + _doubt(target, peaks), cure)


def slow(target: Target, peaks: Sequence[Peak], draws: Mapping[str, Draws]) -> UnmixedError:
    name, worst = min(draws.items(), key=lambda each: np.nan_to_num(each[1].bulk_size + each[1].tail_size))
    size = np.min([worst.bulk_size, worst.tail_size])
    figures = f"has an effective size of {size:,.0f} and R̂ = {worst.rhat:.2f}" if size > 0 else "is stuck"
    shapes = "with a funnel, a bent ridge or several modes"
    cause = f"after {worst.values.size:,} draws {name} {figures}, as {shapes}{_doubt(target, peaks)}"
    return UnmixedError(cause, "Give tighter priors, or write the model in parameters that the data tell apart.")


def unseen_mass(target: Target, name: str) -> UnmixedError:
    cause = f"the posterior seems to have mass at values of {name} far beyond their reach"
    doubt = "" if target.prior.proper else ", and may be improper"
    return UnmixedError(cause + doubt, f"Give {name} a prior that rules out absurd values.")


def cliff(name: str, value: float) -> UnmixedError:
    cause = (
        f"the posterior is still high near {name} = {_figure(value)}, where the formula overflows or ceases to have a"
        " value. It may be improper, as with separation"
    )
    return UnmixedError(cause, f"Give {name} a prior that falls away before that, such as a normal.")


def _doubt(target: Target, peaks: Sequence[Peak]) -> str:
    return "" if target.prior.proper or peaks[0].smooth else ". The posterior has no clear peak, and may be improper"


def _figure(value: float) -> str:
    return f"{value:.4g}".replace("-", "−", bool(value < 0))
