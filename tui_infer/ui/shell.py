"""What every screen can rely on: the course and the learner's progress, colours, and keys that keep their order."""

from __future__ import annotations

import asyncio
import gc
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.signal import Signal

from tui_infer.course.loader import Course
from tui_infer.errors import failure
from tui_infer.report.lines import Paper
from tui_infer.study.progress import Progress
from tui_infer.ui.background import Runner, WarmUp
from tui_infer.ui.ordering import only_types, settled
from tui_infer.ui.painting import one_frame
from tui_infer.ui.themes import SevenBits, has_few_colours, themes

if TYPE_CHECKING:
    from tui_infer.study.filling import Filling
    from tui_infer.study.scratchpad import Result

WIDE, TALL = 124, 40  # the columns and the rows from which a screen has the classes -wide and -tall

SETTLE = 0.05  # seconds for a frame to reach the terminal
_LOOK = 1  # seconds between looks at the store and the clock
_MINUTE = 60
_LONG_ENOUGH = 600  # seconds for a message to stay, if no key dismisses it


class Shell(App[None], inherit_bindings=False):
    def __init__(self, course: Course, progress: Progress, ascii: bool) -> None:
        few_colours = has_few_colours()
        super().__init__(ansi_color=few_colours)
        self.course, self.progress, self.ascii = course, progress, ascii
        self.warm_up = WarmUp()
        self.runner, self.reader = Runner(), Runner()  # of calculations, and of tables for show
        self.fillings: dict[str, Filling] = {}  # what each form holds, so that it is there on coming back
        self.scratched: list[tuple[str, Result]] = []  # the scratchpad's lines
        self.scratching = ""  # and the one that is being typed
        self.progress_signal: Signal[None] = Signal(self, "progress")
        """Published when the learner's progress, or what is due, may have changed."""
        self.inputs: asyncio.Queue[events.Event] = asyncio.Queue()
        self._published: object = None
        self._saying = False
        self._spelling = [SevenBits()] if ascii else []
        self.animation_level = "none"
        for theme in themes(few_colours):
            self.register_theme(theme)
        self.theme = "light" if progress.settings.get("theme") == "light" else "dark"
        self.stylesheet.set_variables(self.get_css_variables())

    def refresh_css(self, animate: bool = True) -> None:
        if self.screen_stack:  # or the first theme would have the styles parsed twice
            super().refresh_css(animate)

    def get_driver_class(self) -> type[Driver]:
        if os.name != "posix":
            return super().get_driver_class()
        from tui_infer.ui.driver import PastingDriver

        return PastingDriver

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._spelling]

    def spell(self, text: str) -> str:
        """Text as a stock widget may show it."""
        return Paper(ascii=self.ascii).spell(text)

    def say(self, message: str, severity: SeverityLevel = "information") -> None:
        """Show a message until the next key."""
        self._saying = True
        self.notify(self.spell(message), severity=severity, timeout=_LONG_ENOUGH, markup=False)

    def on_ready(self) -> None:
        self.run_worker(self._take_inputs())
        self.set_timer(SETTLE, lambda: self.warm_up.start(lambda: self.call_later(self._look_round)))
        self.set_interval(_LOOK, self._look_round)

    def on_unmount(self) -> None:
        gc.enable()  # if the last key's frame was never sent

    def on_resize(self) -> None:
        if self._published:  # a terminal that shrank and grew again has lost text, though Textual sees no change
            self.set_timer(SETTLE, lambda: self.screen.refresh())

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.inputs.put_nowait(event)
        else:
            await super().on_event(event)

    async def run_action(self, *action: Any, **options: Any) -> bool:
        """A fault in one lesson or calculator must not end the program."""
        try:
            return await super().run_action(*action, **options)
        except Exception as error:
            self.say(failure(error), "error")
            return True

    async def _take_inputs(self) -> None:
        await settled(self)
        self._look_round()
        behind = False  # whether letters have been passed on without waiting for them
        while True:
            event = await self.inputs.get()
            letter = only_types(self, event)
            if behind and not letter:
                await settled(self)
            behind = letter and not self.inputs.empty()
            if isinstance(event, events.Key | events.Paste | events.MouseUp) and not behind:
                await self._act_on(event)
            else:
                await super().on_event(event)
            self.inputs.task_done()

    async def _act_on(self, event: events.Event) -> None:
        with one_frame(self):
            if self._saying:
                self._saying = False
                self.clear_notifications()
            await super().on_event(event)
            await settled(self)
        self._look_round()

    def _look_round(self) -> None:
        progress = self.progress
        if news := progress.news():
            self.say(news, "warning")
        state = progress.changes, progress.store.trouble, self.warm_up.can_schedule, progress.clock() // _MINUTE
        if state != self._published:
            self._published = state
            self.progress_signal.publish(None)
