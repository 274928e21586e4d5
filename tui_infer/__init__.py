"""A terminal tutor and calculator for the theory of statistical inference."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tui_infer.errors import UserError

if TYPE_CHECKING:
    from tui_infer.calculators.result import Result

__version__ = "0.1.0"
__all__ = ["UserError", "__version__", "calculate"]


def calculate(name: str, /, **fields: object) -> Result:
    """Run a calculator, as in `calculate("normal-mean", y=[1.2, 2.4, 1.3]).values["upper"]`.

    The result prints as the command does, and `.save("figure.png")` writes a file. Bad input raises `UserError`.
    """
    from tui_infer.calculators import find_calculator
    from tui_infer.calculators.result import Result

    calculator, given = find_calculator(name), {key.replace("_", "-"): value for key, value in fields.items()}
    return Result.of(calculator.run(given), calculator, given)
