"""Bar and line charts with intervals, as plain SVG that the page styles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from markupsafe import Markup

from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.wording import amount, percent

_WIDTH, _HEIGHT = 400, 220
"""About a phone's width, so that text is never scaled down by much."""
_TOP, _RIGHT, _BOTTOM = 10, 394, 180
_CHARACTER_WIDTH: Final = 6.6


def bars(
    title: str, labels: Sequence[str], shares: Sequence[Estimate | None], across: str, upward: str
) -> Markup:
    """Draw shares as bars. A label such as "10 to 19" is cut to its first number if room is short."""
    plot = _Plot(labels, shares, is_share=True)
    short = [label.replace(" to ", "\N{EN DASH}").replace(" or more", "+") for label in labels]
    if plot.label_step(short) > 1 or any(" " in label for label in short):
        short = [label.split(" ")[0] for label in labels]
    bar = Markup('<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="1.5"/>')
    width = min(0.84 * plot.column, 56)
    marks = [
        plot.mark(place, share, bar.format(plot.x(place) - width / 2, top, width, _BOTTOM - top))
        for place, share in enumerate(shares)
        if share
        for top in [plot.y(share.value)]
    ]
    caption = Markup('<text x="0" y="-6">{}</text>').format(upward)
    return plot.svg(title, short, across, [caption, *marks])


def lines(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[Estimate | None]],
    across: str,
    *,
    is_share: bool = True,
    even: float | None = None,
) -> Markup:
    """Draw each series as a line with its own colour and dashes, and `even` as a level dashed line."""
    plot = _Plot(labels, [Estimate(1, 1, 1)] if is_share else itertools.chain(*series.values()), is_share)
    marks = [] if even is None else [plot.level(even, "even")]
    for number, values in enumerate(series.values()):
        known = [(place, estimate) for place, estimate in enumerate(values) if estimate]
        points = [(plot.x(place), plot.y(estimate.value)) for place, estimate in known]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dots = Markup().join(
            plot.mark(*entry, Markup('<circle cx="{:.1f}" cy="{:.1f}" r="3.5"/>').format(*point))
            for entry, point in zip(known, points, strict=True)
        )
        marks.append(Markup('<g class="series-{}"><polyline points="{}"/>{}</g>').format(number, path, dots))
    return plot.svg(title, labels, across, marks)


class _Plot:
    """A column for each label, and a vertical axis with round ticks that spans zero and every estimate."""

    def __init__(self, labels: Sequence[str], estimates: Iterable[Estimate | None], is_share: bool) -> None:
        ends = [0.0, *(end or 0.0 for each in estimates if each for end in (each.value, each.low, each.high))]
        low, high = min(ends), max(ends)
        unit = 10 ** math.floor(math.log10((high - low) / 5 or 1))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times * 5 >= high - low)
        ticks = [step * n for n in range(math.floor(low / step), max(1, math.ceil(high / step - 1e-9)) + 1)]
        self._ticks = {tick: f"{100 * tick:.4g} %" if is_share else f"{tick:,g}" for tick in ticks}
        self._low, self._high = float(ticks[0]), float(ticks[-1])
        self._labels, self._word = labels, percent if is_share else amount
        self._left = 8 + _CHARACTER_WIDTH * max(map(len, self._ticks.values()))
        self.column = (_RIGHT - self._left) / len(labels)

    def x(self, place: int) -> float:
        return self._left + (place + 0.5) * self.column

    def y(self, value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (value - self._low) / (self._high - self._low)

    def label_step(self, labels: Sequence[str]) -> int:
        """Return how many columns a label needs."""
        return math.ceil(_CHARACTER_WIDTH * (1 + max(map(len, labels))) / self.column)

    def level(self, value: float, kind: str) -> Markup:
        return Markup('<path class="{}" d="M{:.1f} {:.1f}H{}"/>').format(
            kind, self._left, self.y(value), _RIGHT
        )

    def mark(self, place: int, estimate: Estimate, shape: Markup) -> Markup:
        """Return a bar or a dot with its whisker, and its figure as a tip."""
        if estimate.low is not None and estimate.high is not None:
            whisker = Markup('<path class="whisker" d="M{:.1f} {:.1f}m-3 0h6m-3 0V{:.1f}m-3 0h6"/>')
            shape += whisker.format(self.x(place), self.y(estimate.high), self.y(estimate.low))
        return Markup("<g><title>{}: {}</title>{}</g>").format(
            self._labels[place], self._word(estimate), shape
        )

    def svg(self, title: str, labels: Sequence[str], across: str, marks: Iterable[Markup]) -> Markup:
        root = Markup('<svg class="chart" viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>')
        return root.format(_WIDTH, _HEIGHT, title, Markup().join([*self._axes(labels, across), *marks]))

    def _axes(self, labels: Sequence[str], across: str) -> Iterator[Markup]:
        text = Markup('<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>')
        for tick, words in self._ticks.items():
            yield self.level(tick, "guide") + text.format(self._left - 6, self.y(tick) + 4, "end", words)
        for place in range(0, len(labels), self.label_step(labels)):
            yield text.format(self.x(place), _BOTTOM + 16, "middle", labels[place])
        yield text.format((self._left + _RIGHT) / 2, _HEIGHT - 5, "middle", across)
