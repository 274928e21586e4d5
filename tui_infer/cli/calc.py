"""`tui-infer calc`: a command for each calculator, built from its declaration."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.cli.options import Options, common_options, pass_options
from tui_infer.cli.tutor import open_tutor
from tui_infer.report.ascii import to_ascii

if TYPE_CHECKING:
    from tui_infer.calculators.declaration import Calculator
    from tui_infer.inputs.fields import Field
    from tui_infer.report.model import Report

_PLOT_HEIGHT = 15
_BAR = 30


class _Calculators(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        return _command(find_calculator(cmd_name))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(calculator_purposes())

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Calculators"):
            formatter.write_dl([(name, to_ascii(purpose)) for name, purpose in calculator_purposes().items()])


@click.group(cls=_Calculators, invoke_without_command=True, subcommand_metavar="[NAME [--FIELD VALUE]...]")
@common_options
@pass_options
def calc(options: Options) -> None:
    """Open the calculators or one form; given fields, print the answer."""
    if click.get_current_context().invoked_subcommand is None:
        open_tutor(options, "calculator")


def _command(calculator: Calculator) -> click.Command:
    @click.command(
        calculator.name,
        params=[_option(field) for field in calculator.fields],
        help=to_ascii(f"{calculator_purposes()[calculator.name]} With no fields, opens its form."),
        epilog=to_ascii(
            f"{calculator.notes}\n\n\b\nExample:\n  {calculator.command(calculator.example)}"
            f"\nThe theory:\n  tui-infer learn {calculator.lesson}"
        ),
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
    @click.option("--no-plot", is_flag=True, help="Leave out the plots.")
    @common_options
    @pass_options
    def run(options: Options, /, as_json: bool, no_plot: bool, **fields: str | None) -> None:
        given = {name.replace("_", "-"): text for name, text in fields.items() if text is not None}
        if not given and not as_json and sys.stdin.isatty():
            open_tutor(options, "calculator", calculator.name)
            return
        report = _last(calculator.stream(given), options.plain)
        if as_json:
            click.echo(report.to_json())
            return
        from tui_infer.report.figures import report_lines

        options.show(report_lines(report, options.paper, 0 if no_plot else _PLOT_HEIGHT))

    return run


def _option(field: Field) -> click.Option:
    from tui_infer.inputs.fields import Flag, Select

    text = field.help[:1].upper() + field.help[1:]
    if isinstance(field, Select):
        text += f": {', '.join(field.options)}"
    text = to_ascii(text + (f" (default: {field.start})." if field.start else "."))
    if isinstance(field, Flag):
        return click.Option([f"--{field.name}"], is_flag=False, flag_value="yes", metavar="[yes|no]", help=text)
    return click.Option([f"--{field.name}"], metavar=field.metavar, help=text)


def _last(reports: Iterator[Report], plain: bool) -> Report:
    on_terminal, drawn = sys.stderr.isatty(), False
    if plain and on_terminal:
        from tui_infer.plain.waiting import announced

        reports = announced(reports, lambda text: click.echo(text, err=True))
    try:
        for report in reports:
            if on_terminal and not sys.stderr.isatty():
                raise click.Abort  # the terminal has closed, and the hang-up was ignored
            if on_terminal and not plain and report.progress < 1:
                bar = "#" * round(_BAR * report.progress)
                click.echo(f"\r[{bar:<{_BAR}}] {report.progress:.0%}", nl=False, err=True)
                drawn = True
    finally:
        if drawn and sys.stderr.isatty():
            click.echo("\r" + " " * (_BAR + 8) + "\r", nl=False, err=True)
    return report
