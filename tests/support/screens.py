"""Driving the full-screen tutor by keyboard, and reading what is on its screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from tui_infer.ui.app import Tutor

_PATIENCE = 20  # seconds


class Terminal:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def rows(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    async def press(self, *keys):
        """All at once, as keys arrive over a slow link."""
        for key in keys:
            key = " " if key == "space" else key
            self.app.post_message(events.Key(_character_to_key(key), key) if len(key) == 1 else events.Key(key, None))
        await self._settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self._settle()

    async def shows(self, *texts):
        """Wait until all of them are on screen together, however their lines are broken."""
        await self.until(lambda: all(text in " ".join(self.text.split()) for text in texts), texts)

    async def until(self, condition, wanted="a change"):
        for _ in range(_PATIENCE * 100):
            if condition():
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"{wanted} not in:\n{self.text}")

    async def _settle(self):
        done = asyncio.Event()
        self.app.call_later(done.set)
        await done.wait()


@asynccontextmanager
async def tutor(learner, where="map", name="", size=(80, 24), ascii=False):
    app = Tutor(learner.course, learner.progress, ascii, where, name)
    async with app.run_test(size=size) as pilot:
        yield Terminal(app, pilot)
