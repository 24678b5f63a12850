"""Bar and line charts with intervals, drawn by pygal as plain SVG and styled by the page."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, Final

import pygal
from markupsafe import Markup
from pygal.etree import etree
from pygal.style import Style

from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.wording import amount, percent

_WIDTH: Final = 400
"""About a phone's, so that text is never scaled down by much."""
_HEIGHT: Final = 220
_ROOM_FOR_LABELS: Final = 54
"""In characters."""
_NOT_IN_XML: Final = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STYLE: Final = Style(label_font_size=12, major_label_font_size=12, title_font_size=12, legend_font_size=12)


def bars(title: str, labels: Sequence[str], shares: Sequence[Estimate | None], across: str) -> Markup:
    """Shares as bars. A label such as "10 to 19" is cut to its first number if room is short."""
    chart = pygal.Bar(**_settings(across, shares, is_share=True), rounded_bars=1.5)
    chart.add("", _points(labels, shares, is_share=True))
    short = [label.replace(" to ", "\N{EN DASH}").replace(" or more", "+") for label in labels]
    if len(labels) * (1 + max(map(len, short))) > _ROOM_FOR_LABELS or any(" " in label for label in short):
        short = [label.split(" ")[0] for label in labels]
    step = math.ceil(len(labels) * (1 + max(map(len, short))) / _ROOM_FOR_LABELS)
    chart.x_labels = [label if place % step == 0 else "" for place, label in enumerate(short)]
    return _svg(chart, title)


def lines(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[Estimate | None]],
    across: str,
    *,
    is_share: bool = True,
    even: float | None = None,
) -> Markup:
    """`even` is drawn as a dashed line. Series differ in their dashes as well as their colours."""
    everything = [estimate for values in series.values() for estimate in values]
    settings = _settings(across, [*everything, *([Estimate(1, 1, 1)] if is_share else [])], is_share)
    chart = pygal.Line(**settings, dots_size=3.5)
    for name, values in series.items():
        chart.add(_clean(name), _points(labels, values, is_share))
    if even is not None:
        chart.add("even", [even] * len(labels), show_dots=False)
    chart.x_labels = [_clean(label) for label in labels]
    return _svg(chart, title, "with-even" if even is not None else "")


def _clean(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _points(labels: Sequence[str], estimates: Sequence[Estimate | None], is_share: bool) -> list[Any]:
    points: list[Any] = []
    for label, estimate in zip(labels, estimates, strict=True):
        point: dict[str, Any] = {"value": estimate and estimate.value}
        if estimate is not None:
            point["label"] = _clean(f"{label}: {percent(estimate) if is_share else amount(estimate)}")
            if estimate.low is not None:
                point["ci"] = {"low": estimate.low, "high": estimate.high}
        points.append(point)
    return points


def _settings(across: str, estimates: Sequence[Estimate | None], is_share: bool) -> dict[str, Any]:
    ends = [end for each in estimates if each for end in (each.value, each.low, each.high) if end is not None]
    low, high = min([0.0, *ends]), max([0.0, *ends])
    unit = 10 ** math.floor(math.log10((high - low) / 5 or 1))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times * 5 >= high - low)
    ticks = [
        step * place for place in range(math.floor(low / step), max(1, math.ceil(high / step - 1e-9)) + 1)
    ]
    return {
        "width": _WIDTH,
        "height": _HEIGHT,
        "margin": 8,
        "margin_right": 22,
        "spacing": 6,
        "style": _STYLE,
        "css": [],
        "js": [],
        "no_prefix": True,
        "show_legend": False,
        "x_title": across,
        "truncate_label": -1,
        "range": (ticks[0], ticks[-1]),
        "y_labels": [
            {"value": tick, "label": f"{100 * tick:.4g} %" if is_share else f"{tick:g}"} for tick in ticks
        ],
    }


def _narrowed(whisker: str) -> str:
    """Pygal's caps are wider than a histogram's bars."""
    x, *rest = re.findall(r"-?[\d.]+", whisker)
    heights = [float(y) for y in rest[::2]]
    return f"M{x} {min(heights)}m-3 0h6m-3 0V{max(heights)}m-3 0h6"


def _svg(chart: Any, title: str, classes: str = "") -> Markup:
    """The drawing alone, without the scripts, styles and date that pygal adds."""
    root = chart.render_tree()
    for parent in list(root.iter()):
        for child in list(parent):
            is_tip = parent is not root and "guides" not in parent.get("class", "")
            if not isinstance(child.tag, str) or child.tag in ("defs", "desc", "" if is_tip else "title"):
                parent.remove(child)
        if parent.get("class") == "ci":
            parent[0].set("d", _narrowed(parent[0].get("d")))
        for name, value in list(parent.attrib.items()):
            parent.set(name, re.sub(r"(\.\d)\d+", r"\1", value))
    root.attrib.pop("id", None)
    root.attrib.update({"class": f"chart {classes}".strip(), "role": "img", "aria-label": _clean(title)})
    return Markup(etree.tostring(root, encoding="unicode"))
