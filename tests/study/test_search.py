"""The glossary, searched by the words that people use."""

import pytest

from support.lessons import course
from tui_infer.study.search import Findable, search
from tui_infer.study.synonyms import SYNONYMS


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("CLT", "central limit theorem"),
        ("WLLN", "law of large numbers"),
        ("CRLB", "Cramér–Rao bound"),
        ("NP lemma", "Neyman–Pearson lemma"),
        ("Kolmogorov-Smirnov test", "Kolmogorov's test"),
        ("convergence in distribution", "convergence in law"),
        ("factorization", "factorisation theorem"),
        ("UMVUE", "best unbiased estimator (UMVU)"),
    ],
)
def test_a_term_is_found_by_another_name(typed, term):
    entries = [Findable(each.name, each.name, each.meaning) for each, *_ in course().glossary()]
    assert search(typed, entries)[0] == term


def test_an_abbreviation_still_finds_what_has_it_for_a_name():
    entries = [Findable(title, title) for title in ("A generalised linear model", "glm", "gum")]
    assert search("GLM", entries) == ["glm", "A generalised linear model"]


def test_every_synonym_leads_to_something_in_the_course():
    pages = [page for lesson in course() for page in lesson.pages]
    text = " ".join(
        each for page in pages for each in (page.text, page.after, *(f"{t.name} {t.meaning}" for t in page.terms))
    )
    assert [said for said in SYNONYMS if not search(said, [Findable(said, "", text)])] == []
