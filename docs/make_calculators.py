"""Writes calculators.md from the calculators' declarations: `python docs/make_calculators.py`."""

from pathlib import Path

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.inputs.fields import Field, Select
from tui_infer.report.model import Report

PAGE = Path(__file__).with_name("calculators.md")
OPENING = """<!-- Written by make_calculators.py from the declarations: edit those. -->
# Calculators

Each calculator is a form, a command and a Python call, with the same fields.

```sh
tui-infer calc normal-mean                                  # the form, with a worked example
tui-infer calc normal-mean --y "1.2 2.4 1.3" --level 0.9    # the answer and its plot
tui-infer calc normal-mean --data mine.csv --y gain --json
tui-infer calc normal-mean --data mine.csv --y gain --save gain.pdf
```

```python
import tui_infer

result = tui_infer.calculate("normal-mean", y=[1.2, 2.4, 1.3], level=0.9)
result.values["upper"], result.tables, result.warnings, result.summary
```

- A list is typed with spaces, commas or new lines, or names a column of the [data](data.md). A table has `;` between
  rows. Assignments are `a=1, b=2`. Typed formulas use the language of [answers](answers.md#formulas).
- In Python a field also takes numbers, sequences and arrays, `data` takes a mapping or a data frame, and `-` in a
  field's name is `_`.
- JSON has `summary`, `values: {name: x}`, `tables: {table: {row: {column: x}}}` and `warnings: [{code, message}]`, at
  full precision. Infinity is `"inf"` or `"-inf"`. What is undefined is `null`, and NaN in Python.
- Intervals are two-sided, and exact ones are equal-tailed. An estimate at infinity or on a boundary, several modes,
  aliased columns and rows left out each get a warning. A fit that did not converge is no result.
- [Saving a result](saving.md) covers pictures, Markdown and CSV, and how a result prints in Python.
- Bad input exits 2 with one message, or raises `tui_infer.UserError`.
"""


def page() -> str:
    index = [f"| [`{name}`](#{name}) | {purpose} |" for name, purpose in calculator_purposes().items()]
    sections = [OPENING, _table("Calculator | For", index), *map(_section, calculator_purposes())]
    return "\n".join(sections)


def _section(name: str) -> str:
    calculator = find_calculator(name)
    return "\n".join(
        [
            f"## {name}\n\n{calculator_purposes()[name]} Taught in the lesson `{calculator.lesson}`.\n",
            f"```sh\n{calculator.command(calculator.example)}\n```\n",
            _table("Field | Meaning | Default", [_field(field) for field in calculator.fields]),
            f"{calculator.notes}\n",
            f"The example's JSON has {_outputs(calculator.run(calculator.example))}.\n",
        ]
    )


def _field(field: Field) -> str:
    options = f": {_listed(list(field.options))}" if isinstance(field, Select) else ""
    return f"| `{field.name}` | {field.help}{options} | {field.start} |"


def _outputs(report: Report) -> str:
    parts = [f"values {_listed(list(report.values))}"] if report.values else []
    for name, table in report.tables.items():
        parts.append(f"table `{name}`, with {_listed(list(next(iter(table.values()), ())))}")
    return "; ".join(parts)


def _listed(names: list[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(heading: str, rows: list[str]) -> str:
    return "\n".join([f"| {heading} |", "|" + " --- |" * (heading.count("|") + 1), *rows, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
