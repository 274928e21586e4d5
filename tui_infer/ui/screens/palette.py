"""The command palette: any lesson, page, term, calculator, data set or command, by name."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import NamedTuple, cast

from textual import getters
from textual.command import CommandInput, CommandPalette, DiscoveryHit, Hit, Hits, Provider, SearchIcon
from textual.content import Content
from textual.dom import DOMNode
from textual.screen import Screen

from tui_infer.calculators import calculator_names, calculator_purposes
from tui_infer.course.drills import SKILLS, catalogue
from tui_infer.errors import printable
from tui_infer.inputs.datasets import datasets
from tui_infer.report.indices import with_small_indices
from tui_infer.report.lines import Paper, pad
from tui_infer.study.search import Findable, search
from tui_infer.ui.screens.notes import opening
from tui_infer.ui.shell import Shell
from tui_infer.ui.themes import LOOKS
from tui_infer.ui.widgets.bars import key_name, working_keys

_MOST_HITS = 30
_KIND_WIDTH = 12
_PLACES = {
    "Continue where you stopped": "app.lesson",
    "Review the exercises that are due": "app.review",
    "Practise a lesson, a part or your mistakes": "app.choose_practice",
    "Drill a skill or a model, or type your own model": "app.choose_drill",
    "Type a model of your own, to be drilled on it": "app.type_model",
    "Find where to start, by a short placement": "app.placement",
    "List and search your notes": "app.notes",
    "Sit an exam, or see your marks": "app.exams",
    "Open the calculators": "app.calculators",
}


class Target(NamedTuple):
    kind: str
    title: str
    detail: str
    action: str
    text: str = ""  # searched, but not shown
    names: tuple[str, ...] = ()  # by which it is also known
    owner: DOMNode | None = None  # of the action


class Palette(CommandPalette):
    CSS_PATH = "palette.tcss"
    app = getters.app(Shell)

    def __init__(self, beneath: Screen[object]) -> None:
        super().__init__([Everything], placeholder="Find a lesson, page, term, calculator, data set or command")
        self.commands = list(self._commands(beneath))

    def on_mount(self) -> None:
        self.query_one(SearchIcon).icon = self.app.spell("›")
        self.query_one(CommandInput).cursor_blink = False

    def on_input_changed(self, event: CommandInput.Changed) -> None:
        event.input.value = printable(event.input.value)  # a paste may hold anything

    def _commands(self, screen: Screen[object]) -> Iterator[Target]:
        """What each key does on the screen beneath, and the places that the map leads to."""
        paper = Paper(ascii=self.app.ascii)
        keys = {each.binding.tooltip.capitalize(): each for each in reversed(working_keys(screen))}
        yield from (Target("command", title, "", action) for title, action in _PLACES.items() if title not in keys)
        for node, binding, _, title in reversed(keys.values()):
            if title and not binding.key_display and "palette" not in binding.action:
                title = title[0].upper() + title[1:]
                yield Target("command", title, key_name(binding, paper), binding.action, owner=node)


class Everything(Provider):
    @cached_property
    def _targets(self) -> list[Target]:
        """Of two that match equally well, the earlier is listed first."""
        app = cast(Shell, self.app)
        return [
            *_calculators(),
            *_lessons(app),
            *self._commands,
            *_drills(),
            *_terms(app),
            *_datasets(),
            *_notes(app),
            *_pages(app),
        ]

    @cached_property
    def _commands(self) -> list[Target]:
        return next(each for each in self.app.screen_stack if isinstance(each, Palette)).commands

    async def discover(self) -> Hits:
        for target in self._commands:
            yield DiscoveryHit(self._row(target), self._opener(target), "")

    async def search(self, query: str) -> Hits:
        found = search(
            query, (Findable(each, each.title, f"{each.kind} {each.text}", each.names) for each in self._targets)
        )
        for rank, target in enumerate(found[:_MOST_HITS]):
            yield Hit(1 / (1 + rank), self._row(target), self._opener(target), "")

    def _opener(self, target: Target) -> Callable[[], object]:
        return partial(self.app.run_action, target.action, target.owner)

    def _row(self, target: Target) -> Content:
        spell = cast(Shell, self.app).spell
        return Content.assemble(
            (pad(target.kind, _KIND_WIDTH), LOOKS["code"]),
            (spell(with_small_indices(target.title)), LOOKS["strong"]),
            (spell(f"  {target.detail}"), LOOKS["faint"]),
        )


def _calculators() -> Iterator[Target]:
    for name, purpose in calculator_purposes().items():
        yield Target("calculator", name, purpose, f"app.calculator({name!r})", purpose, calculator_names(name))


def _lessons(app: Shell) -> Iterator[Target]:
    for each in app.course:
        yield Target("lesson", each.title, each.part_title, f"app.lesson({each.id!r})", each.summary, (each.id,))


def _drills() -> Iterator[Target]:
    for name, skill in SKILLS.items():
        yield Target("drill", f"Drill: {skill.title}", "on model after model", f"app.drill({name!r})")
    for name, entry in catalogue().items():
        yield Target("drill", f"Drill: {name}", entry.story, f"app.choose_drill({name!r})")


def _terms(app: Shell) -> Iterator[Target]:
    for term, lesson, _ in app.course.glossary():
        yield Target("term", term.name, lesson.title, f"app.glossary({term.name!r})", term.meaning)


def _datasets() -> Iterator[Target]:
    for name, info in datasets().items():
        yield Target("data set", name, info.description, f"app.dataset({name!r})", f"{info.description} {info.source}")


def _notes(app: Shell) -> Iterator[Target]:
    for note in app.progress.notebook.notes(app.course):
        yield Target("note", printable(note.gist), note.place, opening(note), note.text)


def _pages(app: Shell) -> Iterator[Target]:
    for lesson in app.course:
        for page in lesson.pages:
            action = f"app.lesson({lesson.id!r}, {page.id!r})"
            yield Target("page", page.title, lesson.title, action, f"{lesson.title} {page.text} {page.after}")
