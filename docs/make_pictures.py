"""Writes the README's pictures from the running tutor: `python docs/make_pictures.py`."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from tui_infer.course.loader import load_course
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store
from tui_infer.ui.app import Tutor
from tui_infer.ui.forms.bench import Bench
from tui_infer.ui.ordering import settled

# Where the tutor opens, the terminal's size, and the keys that are pressed.
SCENES = {
    "lesson": ("lesson", "three-tests", (128, 47), [*["ctrl+n"] * 10, "b"]),
    "calculator": ("calculator", "glm", (128, 48), []),
}


async def picture(where: str, name: str, size: tuple[int, int], keys: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        progress = Progress(Store(Path(folder) / "progress.sqlite"))
        app = Tutor(load_course(), progress, False, where, name)
        async with app.run_test(size=size) as pilot:
            await pilot.press(*keys)
            await app.inputs.join()
            bench = app.screen.query_one(Bench)
            while bench.running or not (bench.result and bench.result.plots):
                await pilot.pause(0.1)
            await settled(app)
            svg = app.export_screenshot(simplify=True)
        progress.store.flush()
    # A page that shows the picture would not fetch its font.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.S).replace("Fira Code", "DejaVu Sans Mono, Menlo, Consolas")


if __name__ == "__main__":
    os.environ["COLORTERM"] = "truecolor"
    os.environ.pop("NO_COLOR", None)
    for title, scene in SCENES.items():
        Path(__file__).with_name(f"{title}.svg").write_text(asyncio.run(picture(*scene)), "utf-8")
