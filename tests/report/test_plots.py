import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_infer.report.describe import describe
from tui_infer.report.draw import draw
from tui_infer.report.lines import Paper, line_width, plain_text
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Plot, Points, Shade, Spikes, VLine

ASCII = Paper(60, ascii=True)


def rows(*marks, **settings):
    return plain_text(draw(Plot(marks, x="x", y="y", caption="", **settings), ASCII, 15)).splitlines()


def test_a_point_falls_on_its_ticks():
    drawn = rows(Points(4, 6), x_range=(0, 10), y_range=(0, 10))
    row = next(row for row in drawn if "@" in row)
    assert row.split("+")[0].strip() == "6"
    assert drawn[-2][row.index("@")] == "4"


def test_ticks_are_round_and_evenly_spaced():
    drawn = rows(Curve([0.13, 9.7], [0.02, 0.87]))
    ticks = [(index, float(row.split("+")[0])) for index, row in enumerate(drawn[:-3]) if row.strip()[0].isdigit()]
    assert len(set(np.diff([index for index, _ in ticks]))) == 1
    assert [value for _, value in ticks][::-1] == pytest.approx(0.2 * np.arange(len(ticks)))
    assert drawn[-2].split() == ["2", "4", "6", "8"]


def test_whole_numbers_get_whole_ticks():
    assert rows(Spikes([10, 11, 12], [1, 2, 1]))[-2].split() == ["10", "11", "12"]


def test_curves_differ_by_marker_as_well_as_colour():
    drawn = rows(Curve([0, 1], [0, 1], "up"), Curve([0, 1], [1, 0], "down"))
    assert "* up" in drawn[0]
    assert ". down" in drawn[0]


def test_an_endless_interval_ends_in_an_arrow():
    drawn = rows(Intervals([-np.inf, 1], [2, np.inf]), rows=["left", "right"])
    assert "<=" in next(row for row in drawn if "left" in row)
    assert next(row for row in drawn if "right" in row).endswith("=>")


def test_a_far_off_point_changes_nothing_within_the_limits():
    limits = {"x_range": (0, 1), "y_range": (0, 1)}
    assert rows(Points([0.5, 1e300], [0.5, -1e300]), **limits) == rows(Points(0.5, 0.5), **limits)


def test_a_contour_of_a_bowl_is_a_circle():
    grid = np.linspace(-2, 2, 81)
    x0, y0, _, _ = Contours(grid, grid, grid**2 + grid[:, None] ** 2, [1]).segments()
    assert np.hypot(x0, y0) == pytest.approx(1, abs=1e-3)


def test_a_histogram_is_a_density_of_all_the_values():
    assert set(Histogram([0.5, 0.5, 1.5, 9], bins=[0, 1, 2]).segments()[3]) == {0.5, 0.25}


def test_a_plot_is_told_as_a_short_table():
    x = np.linspace(0, 3, 301)
    told = plain_text(describe(Plot([Curve(x, x**2, "square"), VLine(2, "mark")], x="x", caption=""), ASCII))
    assert ["1.5", "2.25"] in [row.split() for row in told.splitlines()]
    assert "mark: a line at x = 2." in told


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), st.integers(20, 160), st.booleans(), st.booleans())
def test_any_values_can_be_drawn_and_told(pairs, columns, log, ascii):
    x, y = np.reshape(pairs, (-1, 2)).T
    marks = [Curve(x, y), Points(x, y), Spikes(x, y), Shade(x, y), Intervals(x, y), Histogram(x)]
    plot = Plot([*marks, *map(HLine, y[:1]), *map(VLine, x[:1])], x="x", y="y", caption="", x_log=log)
    lines = draw(plot, Paper(columns + 20, ascii), 12)
    assert len(lines) == 12
    assert max(map(line_width, lines)) <= columns + 20
    assert "nan" not in plain_text([*lines, *describe(plot, Paper())])


@pytest.mark.parametrize("x", [0.5, 0.52])
def test_an_upright_dotted_curve_is_drawn_in_either_column(x):
    drawn = rows(Curve([0, 1], [0, 0]), Curve([x, x], [0, 1], "upright"), x_range=(0, 1))
    assert sum("." in row[6:] for row in drawn[1:-3]) >= 4


def test_the_legend_gives_the_height_of_a_line():
    assert rows(Curve([0, 1], [0, 1]), HLine(0.98, "promised"))[0].endswith("- promised (0.98)")
