import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from support.lessons import course
from tui_infer.course.routes import ROUTES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_calculators_page_is_current():
    maker = runpy.run_path(ROOT / "docs" / "make_calculators.py")
    assert maker["PAGE"].read_text("utf-8") == maker["page"](), "run docs/make_calculators.py"


async def test_the_pictures_come_from_the_tutor():
    maker = runpy.run_path(ROOT / "docs" / "make_pictures.py")
    assert "Wald" in await maker["picture"](*maker["SCENES"]["lesson"])


def test_the_map_of_the_sources_names_every_lesson_of_firths_course():
    named = set(re.findall("`([a-z-]+)`", (ROOT / "docs" / "sources.md").read_text("utf-8")))
    assert {lesson.id for lesson in ROUTES["firth"].lessons(course())} <= named <= set(course().by_id)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w/-]+\.(?:md|svg))[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_model_in_the_architecture_has_the_limits_that_it_should():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    example = {}
    exec(re.search(r"### Adding a model.*?```python\n(.*?)```", text, re.DOTALL)[1], example)
    ratios = 14 / 6 / np.ravel(example["limits"])
    assert 6 * (ratios - 1 - np.log(ratios)) == pytest.approx([stats.chi2.ppf(0.95, 1)] * 2)
