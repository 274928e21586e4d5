import pytest

from support.commands import run
from support.lessons import course
from support.screens import tutor
from tui_infer.course.routes import ROUTES, WHOLE
from tui_infer.study.visit import Visit


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_a_route_names_real_lessons_and_each_builds_on_one_of_them(route):
    lessons = route.lessons(course())
    ids = {each.id for each in lessons}
    assert set(route.others.split()) <= ids
    assert [each.id for each in lessons if not ids & set(each.needs)] == ["tour"]


def test_firths_route_is_the_first_forty_eight():
    assert ROUTES["firth"].lessons(course()) == list(course())[:48]
    assert WHOLE.lessons(course()) == list(course())


def test_a_teachers_lessons_are_on_every_route(learner):
    assert all(learner.course.lesson("sums") in route.lessons(learner.course) for route in ROUTES.values())


def test_the_next_lesson_is_the_routes_even_from_one_that_is_off_it(learner):
    progress, off_it = learner.progress, course().lesson("stratified-tables")
    visit = Visit(progress, course(), off_it)
    assert visit.following.id == "matched-pairs"
    progress.follow(ROUTES["theory"])
    assert progress.next_lesson(course()) == off_it
    for index in range(len(off_it.pages)):
        visit.go(index)
    assert visit.following.id == progress.next_lesson(course()).id == "score"


async def test_the_map_lists_the_route_that_is_chosen(learner):
    learner.course = course()
    async with tutor(learner) as screen:
        await screen.press("o", *"theory", "enter")
        await screen.shows("Route A theory exam", f"0 of {len(ROUTES['theory'].lessons(course()))} lessons read")
    assert learner.progress.route.name == "theory"


def test_a_route_is_kept_between_sittings_of_the_plain_tutor(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert "Did you mean 'theory'" in run("--plain", typed="route thery\nroute theory\n").out
    listed = run("--plain", typed="lessons\n").out
    assert ("sufficiency:" in listed, "gee:" in listed) == (True, False)
    assert "gee" not in run("lessons", "--route", "theory").out.split()
