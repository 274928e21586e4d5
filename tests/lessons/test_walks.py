"""A learner goes through every page of every lesson, answers every exercise and moves every experiment."""

import re
from types import SimpleNamespace

import pytest
from textual._compositor import Compositor
from textual.widgets import Input

from support.commands import run
from support.lessons import course
from support.screens import tutor
from tui_infer.course.answers import Blanks, Proof, Prose
from tui_infer.plain.folds import offered
from tui_infer.report.indices import with_small_indices
from tui_infer.report.lines import Paper, line_width, plain_text
from tui_infer.study import practice
from tui_infer.study.progress import Progress
from tui_infer.study.store import Store, default_path
from tui_infer.ui.forms.bench import Bench
from tui_infer.ui.widgets.lines import Lines

SEED = 1_000_011
each_lesson = pytest.mark.parametrize("lesson", list(course()), ids=lambda lesson: lesson.id)


@pytest.fixture(autouse=True)
def known_numbers(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(practice, "fresh_seed", lambda *_: SEED)


def first_asked(lesson, page):
    return lesson.exercise(page.activity).ask(practice.first_seed(None, lesson, page.activity))


def assert_all_solid(lesson):
    standing = Progress(Store(default_path())).standing(lesson)
    assert (standing.seen, standing.solid) == (standing.pages, standing.exercises)


def typed_in(field):
    return field.value if isinstance(field, Input) else field.text


async def answer(screen, question):
    if isinstance(question, Prose):
        await screen.press(*"Mine", "ctrl+o", *"abcdefghijklmnop"[: len(question.points)])
        return
    if isinstance(question, Proof):
        await screen.paste(question.model_answer())
    elif question.listed:
        await screen.press(*question.model_answer().replace(",", " ").split())
    else:
        for index, part in enumerate(question.blanks.values() if isinstance(question, Blanks) else [question]):
            await screen.press(*["tab"] * bool(index))
            await screen.press(*["ctrl+u"] * bool(typed_in(screen.app.focused)))
            await screen.paste(part.model_answer())
    await screen.press("enter")
    await screen.shows("Right")


async def experiment(screen, page, tool):
    await screen.press(*["a"] * bool(page.guess))
    bench = screen.app.screen.query_one(Bench)
    for field in [None, *tool.fields]:
        if field and field.stepped(field.start, 1) is not None:
            await screen.press("up")
        await screen.until(lambda: bench.form.error or (bench.job.result and bench.result is bench.job.result))
        await screen.press(*["tab"] * bool(field))
        assert not bench.form.error, (page.id, field)
        if field is None:
            await screen.until(lambda: re.search(r"[└+][─┬+-]{15}[─┬+-]* ", screen.text), "the plot's axis")
            await screen.until(lambda: in_view(screen, bench.result.report.summary), "the sentence")
            assert not page.guess or re.search("As you guessed|In fact", screen.text)


def in_view(screen, sentence):
    return " ".join(screen.app.spell(sentence).split()) in screen.words


def assert_nothing_is_clipped(screen):
    for block in screen.app.screen.sheet.query(Lines):
        lines = block.ink.lines(block.size.width) if block.size else []
        assert max(map(line_width, lines), default=0) <= block.size.width
        assert "This failed" not in plain_text(lines)
    assert "This failed" not in screen.text


@pytest.mark.parametrize(
    ("lesson", "ascii"),
    [*((each, False) for each in course()), *((each, True) for each in list(course())[::16])],
    ids=lambda value: getattr(value, "id", None) or ("ascii" if value else "unicode"),
)
async def test_on_a_screen_of_80_by_24(lesson, ascii, monkeypatch):
    monkeypatch.setattr(Compositor, "render_update", lambda *_, **__: None)  # only the frames that are read are painted
    learner = SimpleNamespace(course=course(), progress=Progress(Store(default_path())))
    async with tutor(learner, "lesson", lesson.id, ascii=ascii) as screen:
        for count, page in enumerate(lesson.pages, 1):
            await screen.shows(f"page {count} of {len(lesson.pages)}", screen.app.spell(with_small_indices(page.title)))
            if page.kind == "exercise":
                await answer(screen, first_asked(lesson, page))
            elif page.kind == "experiment":
                await experiment(screen, page, lesson.experiment(page.activity))
            assert_nothing_is_clipped(screen)
            assert not ascii or screen.text.isascii()
            await screen.press("ctrl+n")
    learner.progress.store.flush()
    assert_all_solid(lesson)


def lines_for(lesson, page):
    if page.kind == "experiment":
        fields = lesson.experiment(page.activity).fields
        moved = [(field.name, field.stepped(field.start, 1)) for field in fields]
        return [*["a"] * bool(page.guess), next(f"{name} = {text}" for name, text in moved if text is not None)]
    if page.kind != "exercise":
        return []
    question = first_asked(lesson, page)
    if isinstance(question, Prose):
        return ["Mine", ".", "abcdefghijklmnop"[: len(question.points)]]
    return [question.model_answer()]


@each_lesson
def test_line_by_line_in_ascii(lesson):
    typed = "".join(f"{line}\n" for page in lesson.pages for line in [*lines_for(lesson, page), ""])
    said = run("--plain", "--ascii", "learn", lesson.id, typed=typed)
    assert (said.status, said.err) == (0, "")
    assert re.fullmatch("[\n -~]*", said.out)
    assert "This failed" not in said.out
    assert max(map(len, said.out.splitlines())) <= 80
    assert all(plain_text(offered(page.after, page, Paper(80, ascii=True))) in said.out for page in lesson.pages)
    assert_all_solid(lesson)
