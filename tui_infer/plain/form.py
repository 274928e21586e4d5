"""A calculator or an experiment: set a field with `name = value`, and hear the result."""

from collections import deque
from collections.abc import Mapping
from functools import partial

from tui_infer.calculators.declaration import Calculator, Tool
from tui_infer.calculators.headings import grouped
from tui_infer.calculators.result import ENDINGS, Destination, FileInTheWayError, Result
from tui_infer.errors import UserError, unknown
from tui_infer.inputs.fields import Field, Select
from tui_infer.plain.console import Command, Console
from tui_infer.plain.waiting import announced
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, Span
from tui_infer.report.model import Report
from tui_infer.report.numbers import plural
from tui_infer.report.prose import prose
from tui_infer.study.filling import Filling, home_for_paste, read_data

_MOST_COLUMNS = 40


class Form:
    def __init__(self, console: Console, tool: Tool, example: Mapping[str, str] = {}) -> None:
        self._console, self._tool = console, tool
        self.filling = Filling(tool.fields, example, example=True)
        self.report: Report | None = None  # for the fields as they stand
        self._named = {key.casefold(): field for field in tool.fields for key in (field.label, field.name) if key}

    @property
    def commands(self) -> list[Command]:
        return [
            Command(
                "fields ALL",
                "say what the main fields, or all, are for; set one with 'name = value'",
                lambda word: self._explain(everything=bool(word)),
            ),
            Command("paste FIELD", "fill a field with many lines; with no name, the data", self._paste),
            Command("run", "give the result again", lambda _: self.run()),
        ]

    def run(self, changed: str = "") -> None:
        console, self.report = self._console, None
        try:
            tables = read_data(self._tool.fields, self.filling.given)
            if changed in tables:
                names = tables[changed].names
                more = ", …" if len(names) > _MOST_COLUMNS else "."
                console.say(f"{tables[changed].description}. Its columns: {', '.join(names[:_MOST_COLUMNS])}{more}")
            self.report = report = self._report(tables)
        except KeyboardInterrupt:
            raise UserError("Stopped.") from None
        finally:
            if settings := [f"{name} = {_brief(text)}" for name, text in self.filling.given.items() if text]:
                console.say(f"With {', '.join(settings)}:")
        console.show(report_lines(report, console.paper, plot_height=1))

    def set(self, text: str) -> None:
        """`name = value`, where nothing after the sign empties the field. What was typed stays, even if refused.

        Pasted lines are so many settings, or one field's value, or else the data.
        """
        lines = text.split("\n")
        name, sign, value = text.partition("=")
        if len(lines) == 1 and not sign:
            raise UserError("Set a field with 'name = value'. Type fields to list them, or help for the commands.")
        if len(lines) == 1:
            self._change(self._field(name), value.strip())
        elif all(map(self._is_setting, lines)):
            for line in lines:
                self._console.attempt(partial(self.set, line))
        elif self._is_setting(lines[0]):
            self._take_paste(self._field(name), value.lstrip(" "))
        else:
            self._take_paste(self._field("data"), text)

    def clear(self) -> None:
        self.filling, self.report = Filling(self._tool.fields, {}), None
        self._console.say("Cleared.")

    def _report(self, tables: Mapping[str, object]) -> Report:
        try:
            reports = self._tool.stream({**self.filling.given, **tables})
            return deque(announced(reports, self._console.say), maxlen=1)[0]
        except UserError as error:
            if self.filling.give_way(error):
                return self._report(tables)
            raise

    def _field(self, name: str) -> Field:
        if field := self._named.get(name.strip().casefold()):
            return field
        raise unknown("field", name.strip(), self.filling.given)

    def _is_setting(self, line: str) -> bool:
        name, sign, _ = line.partition("=")
        return bool(sign) and name.strip().casefold() in self._named

    def _change(self, field: Field, text: str) -> None:
        if emptied := self.filling.change(field.name, text):
            self._console.say(f"Cleared from the example: {', '.join(emptied)}.")
        self.run(field.name)

    def _paste(self, name: str) -> None:
        field = self._field(name or "data")
        self._console.say("Paste or type the lines. A line with only a full stop ends them.")
        self._take_paste(field, "\n".join(self._console.read_lines()))

    def _take_paste(self, field: Field, text: str) -> None:
        self._change(home_for_paste(text, field, self._tool.fields), text.strip("\n"))

    def _explain(self, everything: bool) -> None:
        """A rare field that is not in use is only named, unless everything is asked for."""
        fields = [field for group in grouped(self._tool.fields).values() for field in group]
        unused = [field.name for field in fields if field.rare and self.filling.given[field.name] == field.start]
        folded = [] if everything or not isinstance(self._tool, Calculator) else unused
        more = [f"More fields: {', '.join(folded)}. Type fields all to hear about them."] * bool(folded)
        self._console.say(*(self._about(field) for field in fields if field.name not in folded), *more)

    def _about(self, field: Field) -> str:
        options = f" ({', '.join(field.options)})" if isinstance(field, Select) else ""
        text = _brief(self.filling.given[field.name]) or "nothing"
        return f"{field.name} = {text}: {field.help or field.label}{options}."


def use_calculator(console: Console, calculator: Calculator) -> None:
    form, paper = Form(console, calculator, calculator.example), console.paper

    def command(_: str) -> None:
        """Unwrapped, so that it can be copied."""
        console.show([[Span(paper.spell(row))] for row in calculator.command(form.filling.given).split("\n")])

    def save(name: str, replace: bool = False) -> None:
        if form.report is None:
            raise UserError("There is no finished result for these values yet.")
        result = Result.of(form.report, calculator, form.filling.given)
        try:
            destination = Destination.named(name or f"{calculator.name}.txt", result.data, replace)
        except FileInTheWayError as error:
            raise UserError(f"{error} Type replace in place of save, or choose another name.") from None
        console.progress.store.keep_clear_of(destination.path)
        destination.write(result.content(destination, Paper(ascii=paper.ascii, plain=True)))
        console.say(f"Saved to {destination.path}")

    console.say(
        f"Calculator {calculator.name}, with a worked example.",
        "Set a field with 'name = value'. Or type fields, paste, save, back or help.",
    )
    form.run()
    commands = [
        *form.commands,
        Command("clear", "empty the form", lambda _: form.clear()),
        Command("command", "give the shell command that repeats this", command),
        Command("save FILE", f"save the plots or the figures, by the ending: {', '.join(ENDINGS)}", save),
        Command("replace FILE", "save over a file that exists", partial(save, replace=True)),
        Command("method", "give the method and its limits", lambda _: console.show(prose(calculator.notes, paper))),
        Command("back", "leave the calculator", lambda _: True),
    ]
    console.converse(calculator.name, commands, form.set)


def _brief(text: str) -> str:
    return plural(text.count("\n") + 1, "pasted line") if "\n" in text else text
