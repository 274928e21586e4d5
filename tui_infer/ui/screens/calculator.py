"""A calculator's screen."""

from textual.app import ComposeResult
from textual.binding import Binding

from tui_infer.calculators import calculator_purposes, find_calculator
from tui_infer.calculators.result import Result
from tui_infer.errors import UserError
from tui_infer.report.figures import report_lines
from tui_infer.report.lines import Paper, Span, plain_text
from tui_infer.study.filling import Filling
from tui_infer.ui.forms.workbench import Workbench
from tui_infer.ui.screens.files import FilesScreen
from tui_infer.ui.screens.place import Place
from tui_infer.ui.screens.saving import SaveScreen
from tui_infer.ui.widgets.bars import KeyBar, TopBar


class CalculatorScreen(Place):
    CSS_PATH = "calculator.tcss"
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("ctrl+o", "save", "save", tooltip="save the plots or the figures to a file"),
        Binding("f4", "files", "files", tooltip="pick a file or a data set from a list"),
        Binding("ctrl+r", "refill(False)", "clear", tooltip="clear the form"),
        Binding("ctrl+r", "refill(True)", "example", tooltip="fill in the worked example"),
        Binding(
            "ctrl+y", "copy", "copy", tooltip="copy the result and its command, or what is selected", priority=True
        ),
        Binding("ctrl+l", "lesson", "lesson", tooltip="open the lesson on this method"),
    ]

    def __init__(self, name: str, data: str = "") -> None:
        """With `data`, it opens on that table, and not as it was left."""
        super().__init__()
        self.calculator = calculator = find_calculator(name)
        self._filling = self.app.fillings.setdefault(name, Filling(calculator.fields, calculator.example, example=True))
        if data:
            self._filling.change("data", data)

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Workbench(self.calculator, self._filling)
        yield KeyBar()

    def catch_up(self) -> None:
        name = self.calculator.name
        self.query_one(TopBar).tell(name, right=[Span(calculator_purposes()[name].removesuffix("."))])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "refill":
            return parameters == (all(self._filling.given[each.name] == each.start for each in self.calculator.fields),)
        if action == "files":
            return "data" in self._filling.given
        if action == "lesson":
            return self.calculator.lesson in self.app.course.by_id
        return super().check_action(action, parameters)

    def action_refill(self, example: bool) -> None:
        self._filling.start(self.calculator.example if example else {}, example)
        self.query_one(Workbench).start_again()

    def action_files(self) -> None:
        self.app.push_screen(FilesScreen())

    def action_use(self, data: str) -> None:
        """What the list of files runs."""
        self.query_one(Workbench).form.rows["data"].control.set(data)

    def action_save(self) -> None:
        ending = ".png" if self.query_one(Workbench).shows_plots else ".txt"
        self.app.push_screen(SaveScreen(self._result(), self.calculator.name + ending))

    async def action_lesson(self) -> None:
        await self.run_action(f"app.lesson({self.calculator.lesson!r})")

    def text_to_copy(self) -> str:
        result = self._result()
        return f"{plain_text(report_lines(result, Paper(ascii=self.app.ascii)))}\n\n{result.command}\n"

    def _result(self) -> Result:
        job = self.query_one(Workbench).job
        if not (job and job.done and job.result and not job.error):
            raise UserError("There is no finished result for these values yet.")
        return Result.of(job.result.report, self.calculator, job.given)
