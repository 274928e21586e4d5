"""Which problems a new paper has."""

import random
from itertools import combinations

import pytest

from support.exams import bank
from support.lessons import course
from support.study import MINUTE, Learner
from tui_infer.course.routes import ROUTES
from tui_infer.study.exams.papers import new_paper, on_route
from tui_infer.study.exams.sitting import sit


@pytest.fixture
def learner(tmp_path):
    random.seed(0)
    return Learner(tmp_path)


@pytest.mark.parametrize(("route", "parts"), [("firth", range(8)), ("all", range(11))])
def test_papers_go_through_all_the_problems_of_the_route_and_no_others(learner, route, parts):
    learner.progress.follow(ROUTES[route])
    suited = {
        file.id for file in bank() if all(course().lesson(each).number[0] in parts for each in file.pose(0).lessons)
    }
    were_set = set()
    for _ in range(len(suited) // 4 + 1):
        sitting = sit(learner.progress, course(), afresh=True)
        sitting.go(0)
        learner.clock.now += MINUTE
        were_set.update(sitting.paper.problems)
    assert were_set == suited


def test_a_problem_off_the_route_can_be_asked_for_by_name(learner):
    learner.progress.follow(ROUTES["firth"])
    assert sit(learner.progress, course(), "aphids").paper.problems == ["aphids"]


def test_a_route_with_too_few_problems_gets_the_nearest():
    offered = {"a": "x", "b": "xy", "c": "xp", "d": "q", "e": "pq", "f": "pqr"}
    assert list(on_route(offered, {"x", "y"})) == ["a", "b", "c", "d"]


def test_a_first_paper_has_no_two_problems_on_one_lesson(learner):
    offered = {file.id: file.pose(0).lessons for file in bank()}
    for _ in range(50):
        chosen = new_paper(learner.progress, offered).problems
        assert len(chosen) == 4
        assert not any(set(offered[a]) & set(offered[b]) for a, b in combinations(chosen, 2))
