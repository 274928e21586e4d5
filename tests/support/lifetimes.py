"""The likelihoods of `survival` and of `glm` with `strata`, written straight from their definitions."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp


def efron(eta, times, events):
    total = 0.0
    for time in np.unique(times[events]):
        tied, at_risk = events & (times == time), times >= time
        for r in range(tied.sum()):
            total -= logsumexp(eta[at_risk] + np.log(1 - r / tied.sum() * tied[at_risk]))
        total += eta[tied].sum()
    return total


def conditional(eta, cases, sets):
    total = 0.0
    for each in np.unique(sets):
        own, chosen = eta[sets == each], cases[sets == each]
        total += own[chosen].sum() - logsumexp([sum(pick) for pick in combinations(own, int(chosen.sum()))])
    return total


def highest(loglik, size):
    """The supremum of a concave function, to about 1e-4."""
    return -minimize(lambda beta: -loglik(beta), np.zeros(size), tol=1e-7).fun if size else loglik(np.zeros(0))
