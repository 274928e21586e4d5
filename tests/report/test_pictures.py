"""Plots drawn for print. What is drawn is read back from the SVG, whose text is text, or from the pixels."""

import io
import typing
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread

from tui_infer.errors import UserError
from tui_infer.report.plot import (
    Contours,
    Curve,
    Histogram,
    HLine,
    Intervals,
    Mark,
    Plot,
    Points,
    Shade,
    Spikes,
    VLine,
)
from tui_infer.report.saving import picture as drawing
from tui_infer.report.saving.picture import picture

SVG = "{http://www.w3.org/2000/svg}"
X = np.linspace(0, 1, 21)
MARKS = [
    Curve(X, X**2),
    Points(X, X),
    Spikes(X, X),
    Shade(X, X, outside=(0.2, 0.7)),
    Histogram(X**2),
    Intervals([0.1, 0.2], [0.5, 0.6], at=[0.3, 0.6]),
    Contours(X, X, X * X[:, None], [0.3]),
    HLine(0.5),
    VLine(0.5),
]


@pytest.fixture(autouse=True)
def coarse(monkeypatch):
    monkeypatch.setattr(drawing, "_DOTS_AN_INCH", 50)


def square(*marks):
    return Plot(marks, x="x", y="y", caption="", x_range=(0, 1), y_range=(0, 1))


def texts(*plots):
    return [each.text for each in ElementTree.fromstring(picture(plots, "svg")).iter(f"{SVG}text")]


def grey(plot):
    return imread(io.BytesIO(picture([plot], "png")))[..., :3].mean(axis=2)


def test_every_kind_of_mark_leaves_ink():
    assert {type(mark) for mark in MARKS} == set(typing.get_args(Mark))
    empty = grey(square())
    for mark in MARKS:
        assert (grey(square(mark)) < empty - 0.1).sum() > 20, mark


def test_labels_are_text_whatever_the_users_own_settings():
    labels = ["_hidden", r"$\frac$", "<b>&amp;", "θ̂₁ ≤ χ²"]
    plot = Plot([Curve(X, X, label) for label in labels], x="$1 to $2\x1b[31m", y="a_b^c", caption="\0<")
    with matplotlib.rc_context({"text.usetex": True}):
        assert {*labels, "$1 to $2?[31m", "a_b^c"} <= set(texts(plot))


def test_a_character_that_no_font_has_is_never_a_box():
    plot = Plot([Curve(X, X)], x="\U00018b00", caption="")
    assert "\U00018b00" in texts(plot)
    with pytest.raises(UserError, match=r"no font.*\.svg"):
        picture([plot], "png")


def test_an_infinite_limit_ends_in_an_arrow():
    finite, endless = (grey(square(Intervals(0.5, upper, at=0.5))) for upper in (1, np.inf))
    rows, columns = np.nonzero(endless < finite - 0.2)
    assert np.ptp(rows) >= 2 and columns.min() > 0.9 * finite.shape[1]
    assert "∞" in texts(square(Intervals(0.5, np.inf, at=0.5))) and "∞" not in texts(square(Intervals(0.5, 9, at=0.5)))


def test_missing_and_far_off_values_are_drawn_round():
    odd = np.array([np.nan, -np.inf, 1e308, 1, np.inf, -1e308, 2])
    marks = [
        Curve(odd, odd),
        Points(odd, odd),
        Spikes(odd, odd),
        Intervals(odd, odd[::-1]),
        Histogram([]),
        Shade([], []),
    ]
    assert "x" in texts(Plot([*marks, HLine(np.inf), VLine(np.nan), Curve([], [])], x="x", y="y", caption=""))


def test_panels_are_lettered_ties_counted_and_ticks_in_powers_of_ten():
    ties = Plot([Points([1e-9, 1e-9, 1e-9, 1e-3], 0)], x="x", caption="", x_log=True)
    assert {"(a)", "(b)", "×3", "10⁻⁶", "0.0", "0.2"} <= set(texts(ties, square()))


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_million_points_make_a_small_file(kind):
    x, y = np.random.default_rng(1).normal(size=(2, 10**6))
    assert len(picture([Plot([Points(x, y)], x="x", y="y", caption="")], kind)) < 500_000


def test_one_stray_shows_among_a_multitude():
    x, y = np.random.default_rng(1).uniform(0, 0.5, size=(2, 20_000))
    without, stray = grey(square(Points(x, y))), grey(square(Points([*x, 0.9], [*y, 0.9])))
    assert (without - stray).max() > 0.4


def test_one_panels_long_names_push_no_other_panels_legend_off_the_page():
    named = Plot([Points([1, 2], [0, 1])], x="x", caption="", rows=["80-119g/day against 0-39g/day", "b"])
    groups = Plot([Points(X, X + k, f"alcohol {k}-39g") for k in range(4)], x="x", y="y", caption="")
    pixels = imread(io.BytesIO(picture([named, *[groups] * 4], "png")))
    assert (pixels[:, -1] == 1).all()
    assert len(pixels) < 2 * pixels.shape[1]
