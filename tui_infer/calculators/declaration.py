"""A calculator is declared once, as fields and a function. Its form, command, help and Python call follow from that."""

import inspect
import re
import shlex
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tui_infer.core.floats import infinities_allowed
from tui_infer.errors import UserError, unknown
from tui_infer.inputs.fields import ENCODING, FREQUENCY, WHERE, Data, Field, Reading
from tui_infer.report.model import Notice, Report, rows_left_out

Function = Callable[..., Report | Iterator[Report]]


@dataclass(frozen=True)
class Tool:
    """Fields in, Report out: what calculators and lessons' experiments have in common.

    The function takes the fields by name, with `_` for `-`. A long one yields successive Reports instead of returning.
    """

    name: str
    fields: Sequence[Field]
    function: Function

    def run(self, given: Mapping[str, object]) -> Report:
        return deque(self.stream(given), maxlen=1)[0]

    def stream(self, given: Mapping[str, object]) -> Iterator[Report]:
        """Each report as it is ready. To cancel the job, stop asking."""
        reading = Reading(given)
        reports = self._reports(self._arguments(given, reading))
        dropped = [notice for name, count in reading.left_out.items() for notice in rows_left_out(count, name)]
        picked = [Notice(code="where", message=reading.picked)] if reading.picked else []
        # Infinite and undefined results are reported as such, so NumPy need not warn of them.
        for report in iter(infinities_allowed(lambda: next(reports, None)), None):
            if reading.picked and reading.data and not reading.data.is_read and report.progress == 1:
                raise UserError("no field names a column, so there are no rows to pick. Leave this out.", WHERE.name)
            notes = reading.data.notes if reading.data else ()  # only now is it known which columns were used
            decided = [Notice(code="layout", message=f"In the data, {note}.") for note in notes]
            yield report.amended([*report.warnings, *picked, *dropped, *decided], infinities_allowed(report.plots))

    def _arguments(self, given: Mapping[str, object], reading: Reading) -> dict[str, object]:
        names = [field.name for field in self.fields]
        for name in given:
            if name not in names:
                raise unknown("field", name, names)
        fields = sorted(self.fields, key=lambda field: field.turn)
        values = {field.name.replace("-", "_"): field.read(given.get(field.name), reading) for field in fields}
        if reading.data is not None:
            values["data"] = reading.data  # the rows that are left
        if reading.frequency is not None:
            values[FREQUENCY.name] = reading.frequency
        return {name: value for name, value in values.items() if name not in self._unwanted}

    def _reports(self, arguments: Mapping[str, object]) -> Iterator[Report]:
        result = self.function(**arguments)
        yield from [result] if isinstance(result, Report) else result

    @cached_property
    def _unwanted(self) -> set[str]:
        """Fields that do their work on the data, which the function gets only if it has a parameter for them."""
        return {"data", ENCODING.name, FREQUENCY.name, WHERE.name} - set(inspect.signature(self.function).parameters)


@dataclass(frozen=True)
class Calculator(Tool):
    example: Mapping[str, str]
    lesson: str
    notes: str

    def command(self, given: Mapping[str, str]) -> str:
        """The shell command that repeats a form's calculation."""
        words = ["tui-infer", "calc", self.name]
        for field in self.fields:
            text = given.get(field.name, "")
            if text.strip() and text != field.start:
                words += [f"--{field.name}", text]
        return " ".join(map(shell_word, words))


def shell_word(text: str) -> str:
    """Quoted for a shell. A condition's labels are easier to read within double quotes, where those change nothing."""
    return f'"{text}"' if "'" in text and not re.search(r'["$`\\]|!(?!=)', text) else shlex.quote(text)


def calculator(*fields: Field, example: Mapping[str, str], lesson: str, notes: str) -> Callable[[Function], Calculator]:
    """Declare the calculator of a module in `catalogue`, whose docstring's first line says what it is for.

    A `Data` field brings `where` and `encoding` with it. `example` is a worked example, as typed; `lesson` is
    the id of the lesson that teaches the method; `notes` gives the method and its limits, in Markdown.
    """

    if after := next((at + 1 for at, field in enumerate(fields) if isinstance(field, Data)), None):
        fields = (*fields[:after], WHERE, *fields[after:], ENCODING)

    def declare(function: Function) -> Calculator:
        name = function.__module__.rpartition(".")[2].replace("_", "-")
        return Calculator(name, fields, function, example, lesson, inspect.cleandoc(notes))

    return declare
