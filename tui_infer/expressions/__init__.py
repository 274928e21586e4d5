"""Mathematics as people type it, turned into functions of arrays. Typed text is never run as Python."""

from tui_infer.expressions.evaluation import compile_together
from tui_infer.expressions.names import find_symbol
from tui_infer.expressions.parser import parse
from tui_infer.expressions.tokens import Token, refuse_if_long, tokenize
from tui_infer.expressions.tree import Expression, walk

__all__ = ["Expression", "Token", "compile_together", "find_symbol", "parse", "refuse_if_long", "tokenize", "walk"]
