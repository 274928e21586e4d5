"""A calculator or an experiment: set a field with `name = value`, and hear the result."""

from collections.abc import Mapping

from tui_infer.calculators.declaration import Calculator, Tool
from tui_infer.errors import UserError, unknown
from tui_infer.inputs.fields import Data, Field, Select
from tui_infer.inputs.fields.lists import refuse_streams
from tui_infer.plain.console import Command, Console
from tui_infer.report.figures import report_lines


class Form:
    def __init__(self, console: Console, tool: Tool, given: Mapping[str, str] = {}) -> None:
        self._console, self._tool = console, tool
        self.given = {field.name: field.start for field in tool.fields} | dict(given)

    @property
    def commands(self) -> list[Command]:
        return [
            Command("fields", "say what each field is for; set one with 'name = value'", lambda _: self._explain()),
            Command("run", "give the result again", lambda _: self.run()),
        ]

    def run(self) -> None:
        console = self._console
        if settings := [f"{name} = {text}" for name, text in self.given.items() if text]:
            console.say(f"With {', '.join(settings)}:")
        for field in self._tool.fields:
            if isinstance(field, Data) and self.given[field.name]:
                refuse_streams(self.given[field.name], field)
        try:
            report = self._tool.run(self.given)
        except KeyboardInterrupt:
            raise UserError("Stopped.") from None
        console.show(report_lines(report, console.paper, plot_height=1))

    def set(self, line: str) -> None:
        """`name = value`, where nothing after the sign empties the field. What was typed stays, even if refused."""
        name, sign, text = (part.strip() for part in line.partition("="))
        fields = {key.casefold(): field for field in self._tool.fields for key in (field.label, field.name) if key}
        if not sign:
            raise UserError("Set a field with 'name = value'. Type fields to list them, or help for the commands.")
        if name.casefold() not in fields:
            raise unknown("field", name, self.given)
        self.given[fields[name.casefold()].name] = text
        self.run()

    def _explain(self) -> None:
        self._console.say(*(self._about(field) for field in self._tool.fields))

    def _about(self, field: Field) -> str:
        options = f" ({', '.join(field.options)})" if isinstance(field, Select) else ""
        return f"{field.name} = {self.given[field.name] or 'nothing'}: {field.help or field.label}{options}."


def use_calculator(console: Console, calculator: Calculator) -> None:
    from tui_infer.report.prose import prose

    form = Form(console, calculator, calculator.example)

    def clear(_: str) -> None:
        form.given = {field.name: field.start for field in calculator.fields}
        console.say("Cleared.")

    console.say(f"Calculator {calculator.name}, with a worked example. Set a field with 'name = value'.")
    form.run()
    commands = [
        *form.commands,
        Command("clear", "empty the form", clear),
        Command(
            "command", "give the shell command that repeats this", lambda _: console.say(calculator.command(form.given))
        ),
        Command(
            "method", "give the method and its limits", lambda _: console.show(prose(calculator.notes, console.paper))
        ),
        Command("back", "leave the calculator", lambda _: True),
    ]
    console.converse(calculator.name, commands, form.set)
