"""The floor for the screens: the least Textual app. With `plot`, each key is echoed and one plot is drawn."""

import math
import sys

from textual.app import App
from textual.widgets import Static


class Bare(App):
    keys = 0

    def compose(self):
        yield Static("ready")

    def on_key(self, event):
        if "plot" in sys.argv:
            import plotext
            from rich.text import Text

            self.keys += 1
            plotext.clear_figure()
            plotext.theme("clear")
            plotext.plot_size(76, 16)
            plotext.plot([math.sin(x / 30 + self.keys) for x in range(200)], marker="braille")
            self.query_one(Static).update(Text.from_ansi(f"{event.key} {self.keys}\n\n\n{plotext.build()}"))


Bare().run()
