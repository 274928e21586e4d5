"""Mathematics as people type it, turned into functions of arrays. Typed text is never run as Python.

Formulas may range over a sample. Name its letter, or the letters of paired samples ("xy"), and give its values as
"y_i", with the observations along the last axis:

    loglik = parse("n log(theta) - theta Σ yᵢ", ["theta"], sample="y")
    score = loglik.derivative("theta")  # shown as n/θ − Σyᵢ
    score.evaluate({"theta": 2, "y_i": [[1, 2, 3], [4, 5, nan]]})  # one value for each sample: [-4.5, -8]

The other axes broadcast against the other symbols. A nan pads a shorter sample, so that one batch holds several sizes,
and n is counted unless it is given. `sum`, `prod`, `mean`, `max`, `min`, `median`, `ybar`, `y_(n)` and `y_1` all come
down to the one symbol "y_i", which may not stand outside them. `summed` takes a formula in one y to its sum.
"""

from tui_infer.expressions.conditions import COMPARISONS, CONDITIONS, CONNECTIVES
from tui_infer.expressions.evaluation import compile_together
from tui_infer.expressions.forks import Forks, other_readings
from tui_infer.expressions.latex import without_latex
from tui_infer.expressions.names import UnknownSymbolError, find_symbol, is_built_in
from tui_infer.expressions.nodes import walk
from tui_infer.expressions.pasted import as_typed
from tui_infer.expressions.reductions import EACH, per_observation
from tui_infer.expressions.samples import UnsummedError
from tui_infer.expressions.spelling import GREEK, rewrite, spelt_out
from tui_infer.expressions.tokens import Token, refuse_if_long, tokenize
from tui_infer.expressions.tree import Expression, parse

__all__ = [
    "COMPARISONS", "CONDITIONS", "CONNECTIVES", "EACH", "GREEK", "Expression", "Forks", "Token", "UnknownSymbolError",
    "UnsummedError", "as_typed", "compile_together", "find_symbol", "is_built_in", "other_readings", "parse",
    "per_observation", "refuse_if_long", "rewrite", "spelt_out", "tokenize", "walk", "without_latex",
]  # fmt: skip
