"""`tui-infer calc`: a command for each calculator, built from its declaration."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.cli.options import Options, common_options, pass_options
from tui_infer.cli.starting import uncollected
from tui_infer.cli.tutor import open_tutor
from tui_infer.errors import UserError
from tui_infer.inputs.folder import source_path
from tui_infer.report.ascii import to_ascii
from tui_infer.report.lines import Paper

if TYPE_CHECKING:
    from tui_infer.calculators.declaration import Calculator
    from tui_infer.calculators.result import Destination
    from tui_infer.inputs.fields import Field
    from tui_infer.report.model import Report

Names = tuple[str, ...]

_BAR = 30
_FIELD = "field_"  # keeps a field apart from any option of ours that has its name in the code
_OUTPUT = ["--json", "--no-plot", "--save", "--replace"]
_SAVE = (
    "Also write the plots (.png, .svg, .pdf; as FILE.png#2, only the second) or the figures (.md, .csv, .json, .txt). "
    "May be given again."
)


class _Calculators(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        with uncollected():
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
    """Open a calculator or, given fields, print its answer."""
    if click.get_current_context().invoked_subcommand is None:
        open_tutor(options, "calculator")


class _Grouped(click.Command):
    """A calculator's command, whose help has its options under headings. It is spelt in ASCII only when asked for."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.help, self.epilog = to_ascii(self.help or ""), to_ascii(self.epilog or "")
        for option in self.params:
            if isinstance(option, click.Option):
                option.help = to_ascii(option.help or "")
        super().format_help(ctx, formatter)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from tui_infer.calculators.headings import grouped

        records = {each.opts[0]: record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))}
        groups = grouped(find_calculator(str(self.name)).fields)
        sections = {heading: [f"--{field.name}" for field in fields] for heading, fields in groups.items()}
        for heading, options in (sections | {"Output": _OUTPUT}).items():
            with formatter.section(heading):
                formatter.write_dl([records.pop(option) for option in options])
        with formatter.section("As in every command"):
            formatter.write_dl(list(records.values()))


def _command(calculator: Calculator) -> click.Command:
    @click.command(
        calculator.name,
        cls=_Grouped,
        params=[_option(field) for field in calculator.fields],
        help=f"{calculator_purposes()[calculator.name]} With no fields, opens its form.",
        epilog=(
            f"{calculator.notes}\n\n\b\nExample:\n  {calculator.command(calculator.example)}"
            f"\nThe theory:\n  tui-infer learn {calculator.lesson}"
        ),
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON, at full precision.")
    @click.option("--no-plot", is_flag=True, help="Leave out the plots.")
    @click.option("--save", "names", metavar="FILE", multiple=True, help=_SAVE)
    @click.option("--replace", is_flag=True, help="Let --save replace a file, but never the data.")
    @common_options
    @pass_options
    def run(
        options: Options, /, as_json: bool, no_plot: bool, names: Names, replace: bool, **fields: str | None
    ) -> None:
        given = {name.removeprefix(_FIELD).replace("_", "-"): text for name, text in fields.items() if text is not None}
        if not given and not as_json and not names and sys.stdin.isatty():
            open_tutor(options, "calculator", calculator.name)
            return
        from tui_infer.calculators.result import PLOT_HEIGHT, Result
        from tui_infer.report.figures import report_lines

        destinations = _destinations(names, given.get("data"), replace)
        result = Result.of(_last(calculator.stream(given), options.plain), calculator, given)
        paper = Paper(ascii=options.ascii, plain=options.plain)
        with _blaming_save():
            contents = [result.content(each, paper, not no_plot) for each in destinations]
            for destination, content in zip(destinations, contents, strict=True):
                destination.write(content)
        if as_json:
            click.echo(result.to_json())
        else:
            options.show(report_lines(result, options.paper, 0 if no_plot else PLOT_HEIGHT))
        for destination in destinations:
            click.echo(options.paper.spell(f"Saved to {destination.path}"), err=True)

    return run


def _destinations(names: Names, data: str | None, replace: bool) -> list[Destination]:
    """Checked first, so that no long calculation is wasted."""
    if not names:
        return []
    from tui_infer.calculators.result import Destination
    from tui_infer.study.store import Store, default_path

    with _blaming_save():
        destinations = [Destination.named(name, source_path(data), replace) for name in names]
        if len({each.path for each in destinations}) < len(destinations):
            raise UserError("one file is named twice: give each its own name.")
        for each in destinations:
            Store(default_path()).keep_clear_of(each.path)
    return destinations


@contextmanager
def _blaming_save() -> Iterator[None]:
    from tui_infer.calculators.result import FileInTheWayError

    try:
        yield
    except UserError as error:
        cure = " Add --replace, or choose another name." if isinstance(error, FileInTheWayError) else ""
        raise UserError(error.message + cure, "save") from None


def _option(field: Field) -> click.Option:
    from tui_infer.inputs.fields import WHERE, Flag, Select

    text = field.help[:1].upper() + field.help[1:]
    if isinstance(field, Select):
        text += f": {', '.join(field.options)}"
    text += f" (default: {field.start})." if field.start else "."
    names = [f"--{field.name}", _FIELD + field.name.replace("-", "_")]
    if field is WHERE:
        return click.Option(names, metavar=field.metavar, help=text, multiple=True, callback=_all_of)
    if isinstance(field, Flag):
        return click.Option(names, is_flag=False, flag_value="yes", metavar="[yes|no]", help=text)
    return click.Option(names, metavar=field.metavar, help=text)


def _all_of(_context: click.Context, _option: click.Parameter, conditions: tuple[str, ...]) -> str | None:
    """A second condition adds to the first, where any other option's second value takes its place."""
    return " and ".join(f"({each})" for each in conditions) if conditions[1:] else next(iter(conditions), None)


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
