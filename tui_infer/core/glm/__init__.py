"""Generalised linear models, with separation decided exactly. Limits come from `tui_infer.core.inference`.

>>> fit = fit_glm(linear_model([[1, 0], [1, 1]], [2, 6], BINOMIAL, size=8))
>>> print(f"{np.exp(fit.estimate[1]):.4f}")  # also .se, .deviance, .fitted and .separated
9.0000
"""

from tui_infer.core.glm.batch import fit_many
from tui_infer.core.glm.dispersion import WithDispersion
from tui_infer.core.glm.families import (
    BINOMIAL,
    FAMILIES,
    GAMMA,
    GAUSSIAN,
    POISSON,
    QUASIBINOMIAL,
    QUASIPOISSON,
    Family,
)
from tui_infer.core.glm.firth import fit_firth
from tui_infer.core.glm.fit import GlmFit, coefficients, fit_glm
from tui_infer.core.glm.likelihood import log_likelihood
from tui_infer.core.glm.linear_functions import Combined, combined
from tui_infer.core.glm.links import CLOGLOG, IDENTITY, INVERSE, LINKS, LOG, LOGIT, PROBIT, Link
from tui_infer.core.glm.model import Glm, linear_model, pearson_residuals
from tui_infer.core.glm.negative_binomial import NEGATIVE_BINOMIAL, NegativeBinomialModel, Size, negative_binomial_model
from tui_infer.core.glm.separation import Recession, determined, overlapping, recession
from tui_infer.core.glm.supremum import no_convergence
from tui_infer.core.glm.terms import nested_test, term_test

__all__ = [
    "BINOMIAL", "CLOGLOG", "FAMILIES", "GAMMA", "GAUSSIAN", "IDENTITY", "INVERSE", "LINKS", "LOG", "LOGIT",
    "NEGATIVE_BINOMIAL", "POISSON", "PROBIT", "QUASIBINOMIAL", "QUASIPOISSON", "Combined", "Family", "Glm", "GlmFit",
    "Link", "NegativeBinomialModel", "Recession", "Size", "WithDispersion", "coefficients", "combined", "determined",
    "fit_firth", "fit_glm", "fit_many", "linear_model", "log_likelihood", "negative_binomial_model", "nested_test",
    "no_convergence", "overlapping", "pearson_residuals", "recession", "term_test",
]  # fmt: skip
