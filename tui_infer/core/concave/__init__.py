"""Any likelihood that is concave in a linear predictor, with its estimates at infinity decided exactly.

A model is a `Concave`: it gives its derivatives, and the comparisons that say in which directions it never falls.
Cox's model, accelerated failure times and conditional logistic regression are three.
"""

from tui_infer.core.concave.fit import ConcaveFit, fit_concave, greatest, term_test
from tui_infer.core.concave.model import Comparisons, Concave, Slopes

__all__ = ["Comparisons", "Concave", "ConcaveFit", "Slopes", "fit_concave", "greatest", "term_test"]
