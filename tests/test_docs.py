import re
import runpy
from pathlib import Path

import pytest

from support.lessons import course

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_calculators_page_is_current():
    maker = runpy.run_path(ROOT / "docs" / "make_calculators.py")
    assert maker["PAGE"].read_text("utf-8") == maker["page"](), "run docs/make_calculators.py"


def test_the_map_of_the_sources_names_every_lesson_and_no_other():
    assert set(re.findall("`([a-z-]+)`", (ROOT / "docs" / "sources.md").read_text("utf-8"))) == set(course().by_id)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w/-]+\.md)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
