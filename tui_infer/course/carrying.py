"""Working with a learner's own earlier formula, in a `Carry`. Formulas go in and come out as text in brackets."""

from tui_infer.expressions import parse


def value_at(formula: str | float, /, **values: float) -> float:
    if not (expression := parse(str(formula))).symbols <= values.keys():
        raise ValueError("nothing follows from a formula with other symbols")
    return float(expression.evaluate(values))


def substituted(formula: str | float, /, **changes: str | float) -> str:
    return f"({parse(str(formula)).substitute({name: parse(str(new)) for name, new in changes.items()})})"


def derivative(formula: str | float, name: str) -> str:
    return f"({parse(str(formula)).derivative(name)})"


def entries(blanks: str) -> list[str]:
    """The formulas of an earlier step that had several blanks."""
    return [f"({entry})" for entry in blanks[1:-1].split(";")]
