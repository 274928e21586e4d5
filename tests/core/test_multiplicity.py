import numpy as np
import pytest

from tui_infer.core.significance import AdjustedPValues

RULES = ["bonferroni", "holm", "bh", "by"]


def test_holm_stops_at_its_first_failure_and_bh_does_not():
    adjusted = AdjustedPValues([0.005, 0.01, 0.025, 0.028, 0.04, 0.2, 0.7])
    assert [(getattr(adjusted, rule) <= 0.05).sum() for rule in ("holm", "bh")] == [1, 4]


def rejected(rule, p, level):
    """By the rules as their authors state them."""
    m, ordered = len(p), sorted(p)
    if rule == "bonferroni":
        return p <= level / m
    if rule == "holm":
        return p < next((x for i, x in enumerate(ordered) if x > level / (m - i)), 2)
    level /= sum(1 / i for i in range(1, m + 1)) if rule == "by" else 1
    return p <= max((x for i, x in enumerate(ordered, 1) if x <= level * i / m), default=-1)


@pytest.mark.parametrize("rule", RULES)
def test_many_families_with_ties_and_gaps_agree_with_the_rules_as_stated(rule):
    rng = np.random.default_rng(1)
    p = (rng.random((60, 12)) ** 4).round(3)
    p[rng.random(p.shape) < 0.1] = np.nan
    adjusted = getattr(AdjustedPValues(p), rule)
    assert (np.isnan(adjusted) == np.isnan(p)).all()
    for family, found in zip(p, adjusted, strict=True):
        made = ~np.isnan(family)
        for level in rng.random(5) ** 2:
            assert ((found[made] <= level) == rejected(rule, family[made], level)).all()


@pytest.mark.parametrize("rule", RULES)
def test_one_test_is_left_as_it_is_and_so_are_zero_and_one(rule):
    assert getattr(AdjustedPValues([0.03]), rule) == pytest.approx([0.03], rel=1e-15)
    assert list(getattr(AdjustedPValues([1, 0]), rule)) == [1, 0]
