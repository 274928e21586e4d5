"""Plots as a PNG, SVG or PDF file. Only this module calls matplotlib, which is given nothing outside a safe range."""

import io
import math
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import font_manager, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from tui_infer.core.arrays import Array, Integers
from tui_infer.errors import UserError, printable, quoted
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Plot, Points, Shade, Spikes, VLine
from tui_infer.report.saving.layout import Layer, Panel, panel, strays, tally

_WIDTH, _HEIGHT, _SMALL_HEIGHT, _ROW_HEIGHT = 6.3, 3.9, 2.9, 0.17  # inches: the width of a page's text
_DOTS_AN_INCH = 300
_LEGEND_ROW = 88  # characters, across the page
_SHORT = 12  # characters in a row's name, which leave room for two panels abreast
_MOST_ENTRIES = 24
_FEW, _CROWD, _MULTITUDE = 30, 200, 5000  # marks: few are bold, a crowd is small, and a multitude is no longer vectors
_ON_THE_FRAME = 1e-9  # of an axis: rounding may put an end that is on the frame this far outside it
_LARGEST_AREA = 120  # square points
_FINEST = 1000  # places along an axis at which strokes can be told apart
_COLOURS = ("#08467f", "#c8500a", "#00805e", "#a0448c", "#222222", "#8a7400")  # all dark enough to print as a line
_DASHES: Sequence[Any] = ("-", (0, (5, 2)), (0, (1, 1.4)), (0, (6, 1.6, 1, 1.6)), (0, (6, 1.6, 1, 1.6, 1, 1.6)))
_RULES: Sequence[Any] = ((0, (6, 4)), (0, (1, 2.5)), (0, (9, 3, 1.5, 3)), "-")
_MARKERS = "ox^sDv+"
_FILLS = (("#d3dce6", ""), ("#7f93aa", ""), ("none", "////"), ("none", "\\\\\\\\"), ("none", "...."))
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a label's $ is a dollar
    "axes.spines.top": False,
    "axes.spines.right": False,
    "hatch.linewidth": 0.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "tui-infer",  # the same plot gives the same file
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "agg.path.chunksize": 10_000,
}
_OVER_THE_FRAME: dict[str, Any] = {"clip_on": False, "in_layout": False}
_drawing = threading.Lock()  # matplotlib's settings are global


def picture(plots: Sequence[Plot], kind: str) -> bytes:
    """`kind` is png, svg or pdf. Several plots are lettered panels. The captions are the file's description."""
    description = " ".join(printable(plot.caption) for plot in plots)
    metadata = {
        "png": {"Description": description},
        "svg": {"Description": description, "Date": None},
        "pdf": {"Subject": description, "CreationDate": None},
    }
    content = io.BytesIO()
    with _drawing, style.context(["default", _STYLE]), np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of a glyph that an SVG's viewer will supply, or an empty contour
        figure = _figure([panel(plot) for plot in plots])
        if (missing := _choose_fonts(figure.findobj(Text))) and kind != "svg":
            raise UserError(f"no font on this computer has {quoted(missing)}. Save as .svg, whose viewer finds one.")
        figure.savefig(content, format=kind, dpi=_DOTS_AN_INCH, metadata=metadata[kind])
    return content.getvalue()


def _figure(panels: Sequence[Panel]) -> Figure:
    """Panels with long names for their rows go in a band of their own, so that their margin narrows no others."""
    usual, bands = _HEIGHT if len(panels) == 1 else _SMALL_HEIGHT, []
    for wide, group in groupby(panels, lambda each: any(len(name) > _SHORT for name in each.plot.rows)):
        band = list(group)
        across = 1 if wide or len(panels) < 3 or len(band) == 1 else 2
        own = [_height(each, usual, across) for each in band]
        bands.append((band, across, [max(own[at : at + across]) for at in range(0, len(band), across)]))
    totals = [sum(heights) for _, _, heights in bands]
    figure = Figure((_WIDTH, sum(totals)), layout="constrained")
    places = figure.add_gridspec(len(bands), height_ratios=totals)
    for place, (band, across, heights) in enumerate(bands):
        part = figure.add_subfigure(places[place])
        grid = part.add_gridspec(len(heights), across, height_ratios=heights)
        for index, each in enumerate(band):
            letter = chr(ord("a") + len(figure.axes)) * (len(panels) > 1)
            _panel(part.add_subplot(grid[index]), each, across, letter)
    return figure


def _height(panel: Panel, usual: float, across: int) -> float:
    """A deep legend adds to it, so as not to squeeze the frame."""
    labels = [*dict.fromkeys(layer.label for layer in panel.layers if layer.label)][:_MOST_ENTRIES]
    frame = 1.3 + _ROW_HEIGHT * min(len(panel.plot.rows) + 3, 50) if panel.plot.rows else usual
    return frame + _ROW_HEIGHT * max(_legend_rows(labels, _legend_room(panel, across)) - 2, 0)


def _panel(axes: Axes, panel: Panel, across: int, letter: str) -> None:
    _frame(axes, panel, 1 / across)
    handles: dict[str, tuple[Artist, ...]] = {}
    drawn = set()
    for layer in panel.layers:
        handle = _draw(axes, layer, panel)
        if layer.label and (type(layer.mark), layer.label) not in drawn:
            handles[layer.label] = (*handles.get(layer.label, ()), handle)
            drawn.add((type(layer.mark), layer.label))
    _legend(axes, handles, _legend_room(panel, across))
    if letter:
        corner: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points", "weight": "bold"}
        axes.annotate(f"({letter})", (0, 1), (-24, 7), **corner)


def _frame(axes: Axes, panel: Panel, share: float) -> None:
    axes.set(xlim=(0, 1), ylim=(0, 1), autoscale_on=False)
    x_ticks, y_ticks = panel.x_ticks(share * (0.7 if panel.plot.rows else 1)), panel.y_ticks()
    axes.set_xticks([*x_ticks], [*x_ticks.values()])
    axes.set_yticks([*y_ticks], [*y_ticks.values()])
    axes.set_xlabel(fill(printable(panel.plot.x), int(80 * share), max_lines=3))
    axes.set_ylabel(fill(printable(panel.plot.y), 36, max_lines=3))
    axes.spines["left"].set_visible(bool(y_ticks))


def _legend_room(panel: Panel, across: int) -> int:
    return int(_LEGEND_ROW * ((0.75 if panel.plot.rows else 1) / across - 0.09 * (across - 1)))


def _legend_rows(labels: Sequence[str], room: int) -> int:
    def fits(rows: int) -> bool:
        return sum(max(map(len, labels[at : at + rows])) + 8 for at in range(0, len(labels), rows)) <= room

    return next(filter(fits, range(1, len(labels))), len(labels))


def _legend(axes: Axes, handles: dict[str, tuple[Artist, ...]], room: int) -> None:
    """Above the frame, where it hides nothing."""
    shown = dict([*handles.items()][:_MOST_ENTRIES])
    if len(shown) < len(handles):
        shown[f"and {len(handles) - len(shown):,} more"] = (Line2D([], [], linestyle=""),)
    if not (labels := [fill(label, room - 8, max_lines=2) for label in shown]):
        return
    place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0.1, "frameon": False}
    columns = math.ceil(len(labels) / _legend_rows(labels, room))
    legend = axes.legend([*shown.values()], ["?"] * len(shown), ncols=columns, handlelength=2.6, **place)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)  # only now, since one that starts with _ would have been left out


def _choose_fonts(texts: Sequence[Text]) -> str:
    """Adds installed fonts for the characters that matplotlib's own lacks, and returns those that none has."""
    missing = {ord(char) for text in texts for char in text.get_text() if not char.isspace()}
    families = []
    upright = [font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400]
    for font in sorted(upright, key=lambda font: (font.name != "DejaVu Sans", font.name)):
        if missing and not font.name.startswith(("Last Resort", "cm")):  # these have other shapes at the codes
            with suppress(OSError, RuntimeError):  # it has been removed since it was listed
                if found := missing & font_manager.get_font(font.fname).get_charmap().keys():
                    families.append(font.name)
                    missing -= found
    for text in texts:
        text.set_fontfamily([*families, "sans-serif"])
    return "".join(map(chr, sorted(missing)))


def _draw(axes: Axes, layer: Layer, panel: Panel) -> Artist:
    """Returns what stands for the mark in the legend."""
    mark, (x0, y0, x1, y1) = layer.mark, layer.segments
    colour, dashes = _COLOURS[layer.colour % len(_COLOURS)], _DASHES[layer.turn % len(_DASHES)]
    match mark:
        case Curve():
            x, y = np.append(x0, x1[-1:]), np.append(y0, y1[-1:])
            return axes.plot(x, y, color=colour, linestyle=dashes, linewidth=1.4, zorder=4)[0]
        case Contours():
            x, y = panel.x.place(np.asarray(mark.x, dtype=float)), panel.y.place(np.asarray(mark.y, dtype=float))
            z = np.clip(np.asarray(mark.z, dtype=float), -1e300, 1e300)
            axes.contour(x, y, z, sorted(set(mark.levels)), colors=colour, linestyles=[dashes], linewidths=1.2)
            return Line2D([], [], color=colour, linestyle=dashes, linewidth=1.2)
        case Histogram() | Shade():
            return _area(axes, mark, layer.turn, panel)
        case HLine() | VLine():
            look: dict[str, Any] = {"color": "0.3", "linewidth": 0.7, "linestyle": _RULES[layer.turn % len(_RULES)]}
            return axes.plot(*_joined(layer.segments.clip(-1, 2)), zorder=2, **look)[0]
        case Spikes() | Intervals():
            return _strokes(axes, layer, colour)
        case Points():
            return _points(axes, layer, colour, mark.small)


def _joined(segments: Array) -> tuple[Array, Array]:
    """As one line, with a gap after each."""
    gaps = np.full(segments.shape[1], np.nan)
    return np.ravel([segments[0], segments[2], gaps], "F"), np.ravel([segments[1], segments[3], gaps], "F")


def _area(axes: Axes, mark: Histogram | Shade, turn: int, panel: Panel) -> Artist:
    face, hatch = _FILLS[turn % len(_FILLS)]
    pieces = [np.array([panel.x.place(x), panel.y.place(y)]).clip(-1, 2) for x, y in mark.outlines()]
    x, y = np.hstack([np.empty((2, 0)), *(np.pad(each, [(0, 0), (0, 1)], constant_values=np.nan) for each in pieces)])
    floor = panel.y.place(np.array(0.0)).clip(-1, 2)
    return axes.fill_between(x, y, floor, facecolor=face, hatch=hatch or None, edgecolor="0.35", linewidth=0.5)


def _strokes(axes: Axes, layer: Layer, colour: str) -> Artist:
    """Spikes or intervals."""
    segments = layer.segments[:, ~np.isnan(layer.segments).any(axis=0)].clip(-0.01, 1.01)
    count = segments.shape[1]
    if count > _MULTITUDE:
        segments = np.unique((segments * _FINEST).round(), axis=1) / _FINEST
    thin = 1.6 if count <= _FEW else 1.0 if count <= _CROWD else 0.5
    look: dict[str, Any] = {"color": colour, "solid_capstyle": "butt", "zorder": 3, "rasterized": count > _MULTITUDE}
    weight, dashes = (1, 2.4, 1)[layer.turn % 3], _DASHES[2 * (layer.turn % 3 == 2)]
    line = axes.plot(*_joined(segments), linewidth=thin * weight, linestyle=dashes, **look)[0]
    axis = int(isinstance(layer.mark, Spikes) or (isinstance(layer.mark, Intervals) and layer.mark.vertical))
    if isinstance(layer.mark, Intervals):
        _ends(axes, segments, axis, look | {"linestyle": "", "markersize": 4 * thin, "markeredgewidth": thin / 2})
        if count <= _FEW:
            _infinities(axes, layer.mark, layer.segments, axis)
    if axis:  # upright in the legend too, or it would be taken for a curve
        return Line2D([], [], color=colour, linestyle="", marker="|", markersize=9, markeredgewidth=thin * weight)
    return line


def _ends(axes: Axes, segments: Array, axis: int, look: dict[str, Any]) -> None:
    """A cap, without which a short interval would vanish, or an arrow where it goes on beyond the frame."""
    segments = segments[:, abs(segments[1 - axis] - 0.5) <= 0.5]
    for ends, edge, arrows in ((segments[:2], 0, "<v"), (segments[2:], 1, ">^")):
        if ends.shape[1] <= _FEW:
            axes.plot(*ends, marker="|_"[axis], **look)
        tips = ends[:, ends[axis] > 1 if edge else ends[axis] < 0]
        tips[axis] = edge
        axes.plot(*tips, marker=arrows[axis], **_OVER_THE_FRAME, **look)


def _infinities(axes: Axes, mark: Intervals, placed: Array, axis: int) -> None:
    """Beside its arrow, to tell it from a limit that is only out of sight."""
    for edge, limits in enumerate(mark.segments()[axis::2]):
        for at in placed[1 - axis, limits == (-np.inf, np.inf)[edge]]:
            inward = 1 - 2 * edge
            place, offset = ((at, edge), (9, 6 * inward)) if axis else ((edge, at), (9 * inward, 7))
            axes.annotate(("−∞", "∞")[edge], place, offset, textcoords="offset points", ha="center", va="center")


def _points(axes: Axes, layer: Layer, colour: str, small: bool) -> Artist:
    """Points that coincide are counted. A multitude is shaded by its density, and only its strays are marked."""
    x, y = layer.segments[:2, (abs(layer.segments[:2] - 0.5) <= 0.5 + _ON_THE_FRAME).all(axis=0)]
    size = 2.2 if small or x.size > _CROWD else 4.5 if x.size <= _FEW else 3.5
    look: dict[str, Any] = {"linestyle": "", "marker": _MARKERS[layer.turn % len(_MARKERS)], "color": colour}
    look |= {"markeredgewidth": size / 5, "markerfacecolor": "none" if layer.turn else colour}
    if x.size <= _MULTITUDE:
        _, first, counts = np.unique((x + 1j * y).round(9), return_index=True, return_counts=True)
    else:
        counts, first = tally(x, y)
        marked = counts > 0
        if marked.sum() > _MULTITUDE / 2:
            _shade(axes, counts, colour)
            marked, size = strays(counts), 1.2
        first, counts = first[marked], counts[marked]
    ties = counts > 1 if first.size <= _CROWD and counts.sum() == x.size else np.zeros(first.size, dtype=bool)
    if ties.sum() > _FEW:  # too many to number, so each has an area that grows with its count
        areas = size**2 / 2 + _LARGEST_AREA * counts / counts.max()
        axes.scatter(x[first], y[first], areas, colour, marker=look["marker"], alpha=0.7, zorder=3.5, **_OVER_THE_FRAME)
    else:
        axes.plot(x[first], y[first], markersize=size, zorder=3.5, **_OVER_THE_FRAME, **look)
        for at, count in zip(first[ties], counts[ties], strict=True):
            offset = (-4, 4) if np.ptp(y) == 0 else (4, -2)  # above a row of points, and otherwise beside
            axes.annotate(f"×{count:,}", (x[at], y[at]), offset, textcoords="offset points", size=6)
    return Line2D([], [], markersize=max(size, 3), **look)


def _shade(axes: Axes, counts: Integers, colour: str) -> None:
    depth = np.log(counts.clip(1)) / np.log(max(counts.max(), 2))
    image = np.dstack([*(np.full(counts.shape, part) for part in to_rgb(colour)), (counts > 0) * (0.35 + 0.65 * depth)])
    axes.imshow(image, extent=(0, 1, 0, 1), origin="lower", aspect="auto", interpolation="none", zorder=1)
