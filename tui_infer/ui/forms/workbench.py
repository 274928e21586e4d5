"""A calculator's fields, with tabs for its result, its plots, its data and its method."""

import shlex
from collections.abc import Mapping
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.events import DescendantFocus
from textual.widgets import TabbedContent, TabPane, Tabs

from tui_infer.calculators.declaration import Calculator, shell_word
from tui_infer.report.figures import figure_lines
from tui_infer.report.lines import Line, Paper, Span, stacked, width
from tui_infer.report.model import Report
from tui_infer.report.prose import prose
from tui_infer.ui.forms.bench import Bench, summary_lines
from tui_infer.ui.forms.data import DataView
from tui_infer.ui.forms.form import Form
from tui_infer.ui.widgets.arrange import cut
from tui_infer.ui.widgets.bars import StatusBar
from tui_infer.ui.widgets.gallery import Gallery
from tui_infer.ui.widgets.lines import Lines
from tui_infer.ui.widgets.scroller import Scroller

_LONGEST_VALUE = 200
_ABOUT_THE_DATA = ("missing", "layout")  # the codes of warnings


class Workbench(Bench):
    PATIENCE = 0.15
    tool: Calculator
    BINDINGS = [
        Binding("ctrl+n", "tab(1)", "tabs", tooltip="show the next tab: result, plots, data, method"),
        Binding("ctrl+p", "tab(-1)", tooltip="show the tab before"),
        Binding("ctrl+f", "next_plot", "plot", tooltip="show the plots, and then the next plot", priority=True),
        Binding("pagedown", "page(1)", tooltip="scroll down", priority=True),
        Binding("pageup", "page(-1)", tooltip="scroll up", priority=True),
        Binding("enter", "app.focus_next"),
    ]

    def compose(self) -> ComposeResult:
        with VerticalScroll(id="fields", classes="panel", can_focus=False) as fields:
            fields.border_title = "Fields"
            yield Form(self.tool.fields, self.filling, folds=True)
            yield Lines(id="advice")
        with Vertical(id="findings"):
            with TabbedContent(classes="panel open-below"):
                yield TabPane("Result", Scroller(Lines(id="result"), Gallery()), id="result-tab")
                yield TabPane("Plots", Gallery(), id="plots-tab")
                if "data" in self.filling.given:
                    yield TabPane("Data", id="data-tab")
                yield TabPane("Method", Scroller(Lines(partial(prose, self.tool.notes))), id="method-tab")
            yield StatusBar()

    def on_mount(self) -> None:
        self.query_one(Tabs).can_focus = False
        self._enter_form()

    def _enter_form(self) -> None:
        """Start past the data, at the first field that is filled in."""
        rows = [row for row in self.form.rows.values() if not row.field.rare]
        filled = (
            row for row in rows if row.field.name != "data" and self.filling.given[row.field.name] != row.field.start
        )
        next(filled, rows[0]).enter()

    def start_again(self) -> None:
        super().start_again()
        self._enter_form()

    @property
    def _pane(self) -> TabPane | None:
        return self.query_one(TabbedContent).active_pane

    @property
    def shows_plots(self) -> bool:
        return self.query_one(TabbedContent).active == "plots-tab"

    @property
    def wants_plots(self) -> bool:
        return bool(self._pane and any(gallery.display for gallery in self._pane.query(Gallery)))

    def show_report(self, report: Report | None) -> None:
        given = self.job.given if self.job else {}
        self.query_one("#result", Lines).show(partial(self._result, report, given) if report else _empty)

    def show_state(self) -> None:
        super().show_state()
        row = self.form.current
        self.query_one("#advice", Lines).show(
            partial(self._advice, self.form.help, row.control.advice() if row else "")
        )
        if self._pane and self._pane.id == "data-tab":
            warnings = self.result.report.warnings if self.result and not self.form.error else ()
            remarks = [each["message"] for each in warnings if each["code"] in _ABOUT_THE_DATA]
            for view in self.query(DataView):
                view.show(self.form.data, remarks)
        self._tell_more()

    def idle_status(self) -> Line:
        return [Span(self.form.help, "faint")] if self.screen.has_class("-narrow") else ()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action == "next_plot" or super().check_action(action, parameters)

    def action_tab(self, by: int) -> None:
        tabs = self.query_one(Tabs)
        (tabs.action_next_tab if by > 0 else tabs.action_previous_tab)()

    def action_next_plot(self) -> None:
        if self.shows_plots:
            super().action_next_plot()
        else:
            self.query_one(TabbedContent).active = "plots-tab"

    def action_page(self, direction: int) -> None:
        if view := self._scrolled():
            view.page(direction)

    def on_resize(self) -> None:
        self.collect()

    @on(TabbedContent.TabActivated)
    async def _tab_shown(self, event: TabbedContent.TabActivated) -> None:
        if event.pane.id == "data-tab" and not event.pane.children:
            await event.pane.mount(DataView())
        if not self.screen.focused:  # it was in the tab that is now hidden
            self.screen.focus_next()
        self.collect()

    @on(DescendantFocus)
    def _keep_in_view(self, event: DescendantFocus) -> None:
        event.widget.scroll_visible(animate=False)

    @on(Scroller.Moved)
    def _tell_more(self) -> None:
        view = self._scrolled()
        self.query_one(StatusBar).tell_more(bool(view and view.more_below))

    def _scrolled(self) -> Scroller | DataView | None:
        views = self._pane.children if self._pane else ()
        return next((each for each in views if isinstance(each, Scroller | DataView)), None)

    def _advice(self, help: str, advice: str, paper: Paper) -> list[Line]:
        """A narrow screen has one row for it, and the help is in the status bar."""
        if self.screen.has_class("-narrow"):
            return [cut([Span(advice, "faint")], paper)] if advice or not self.form.error else []
        return stacked(paper.say(help), paper.say(advice, "faint"))

    def _result(self, report: Report, given: Mapping[str, str], paper: Paper) -> list[Line]:
        return stacked(summary_lines(report, paper), figure_lines(report, paper), self._command(given, paper))

    def _command(self, given: Mapping[str, str], paper: Paper) -> list[Line]:
        """Broken between options, as a shell takes it. A long value is cut short here, but not in a copy."""
        command = self.tool.command({name: _shortened(text) for name, text in given.items()})
        words = [shell_word(word) for word in shlex.split(command)]
        rows = [" ".join(["$", *words[:3]])]
        for option in map(" ".join, zip(words[3::2], words[4::2], strict=True)):
            if width(paper.spell(f"{rows[-1]} {option} \\")) <= paper.width:
                rows[-1] += f" {option}"
            else:
                rows[-1:] = [rows[-1] + " \\", f"    {option}"]
        return [cut([Span(row, "code")], paper) for row in rows]


def _empty(paper: Paper) -> list[Line]:
    return paper.say("No result yet.", "faint")


def _shortened(text: str) -> str:
    start = text[:_LONGEST_VALUE].partition("\n")[0]
    return text if start == text else f"{start} …"
