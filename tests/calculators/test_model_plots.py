"""The plots that check a fit. Cook's distances and standardised residuals are those of R 4.2."""

import numpy as np
import pytest

from support.models import random_study
from tui_infer import calculate

CARS = {"data": "cars", "formula": "dist ~ speed + I(speed^2)", "weights": "1/speed"}
MOTHS = {"data": "budworm", "formula": "dead ~ sex*log(dose)", "family": "binomial", "trials": "total"}


@pytest.mark.parametrize(
    ("name", "fields", "worst", "ends"),
    [
        ("regression", CARS, "49 (0.21), 23 (0.12) and 1 (0.11)", [-1.7433956129, 3.2365904658]),
        ("glm", MOTHS, "7 (0.13), 4 (0.11) and 9 (0.069)", [-1.6454299753, 1.2590681768]),
    ],
)
def test_residuals_are_standardised_and_the_worst_rows_named(name, fields, worst, ends):
    *_, normal, influence = calculate(name, **fields).plots()
    assert normal.marks[-1].y[[0, -1]] == pytest.approx(ends)
    assert worst in influence.caption
    assert influence.marks[2].label == f"row {worst.split()[0]}"


@pytest.mark.parametrize("name", ["regression", "glm"])
def test_rows_keep_their_numbers_after_others_are_left_out(name):
    data = random_study(11)
    data["normal"][[2, 19]] = np.nan, 50
    plots = calculate(name, data=data, formula="normal ~ x", where="g != 'a'", frequency="f + 1").plots()
    assert all("in row 20" in plot.caption for plot in plots[-3:-1])
    assert plots[-1].caption.startswith("Rows 20 ")


def test_each_group_has_its_own_points_and_curve():
    plot = calculate("glm", **MOTHS).plots()[0]
    assert [(type(mark).__name__, mark.label) for mark in plot.marks] == [
        (kind, sex) for kind in ("Curve", "Points") for sex in ("female", "male")
    ]
    assert plot.marks[-1].y * 20 == pytest.approx([1, 4, 9, 13, 18, 20])


def test_a_balanced_design_is_plotted_by_group_and_by_row():
    first, *_, last = calculate("regression", data="plant_growth", formula="weight ~ group").plots()
    assert list(first.rows) == ["ctrl", "trt1", "trt2"]
    assert first.marks[1].x == pytest.approx([5.032, 4.661, 5.526])
    assert last.x == "row"
