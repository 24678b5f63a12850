"""Shapes as SVG. Nothing here uses a style attribute, which a strict content security policy forbids."""

from __future__ import annotations

import math
import re
import zlib
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Final

from playtable.errors import RulesError
from playtable.scene.attributes import Controls, attribute, number
from playtable.scene.element import Element
from playtable.scene.paint import INK, Gradient, Paint, checked_colour
from playtable.scene.shapes import (
    Circle,
    Ellipse,
    Group,
    Image,
    Label,
    Path,
    Point,
    Polygon,
    Polyline,
    Rect,
    Shape,
)
from playtable.scene.widgets import Canvas

DEFAULTS: Final = ' fill="none" stroke-linecap="round" stroke-linejoin="round"'
_PATH: Final = re.compile(r"[MmLlHhVvCcSsQqTtAaZz0-9eE.,+\s-]*")
_IMAGE: Final = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=]*")
_FACE_FONT: Final = ' font-family="Fira Sans, system-ui, sans-serif"'
_MEASURED: Final = re.compile(r"[\x00-\u052f\u1e00-\u2027\u20a0-\u20bf\u2212]*")
"""Text whose width in that font is known, and not estimated."""
_NOT_XML: Final = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _points(points: Sequence[Point]) -> str:
    return " ".join([f"{number(x)},{number(y)}" for x, y in points])


def _geometry(shape: Shape) -> str:
    """A tag, left open for more attributes."""
    n = number
    match shape:
        case Rect(x, y, width, height, radius):
            corner = f' rx="{n(radius)}"' if radius else ""
            return f'<rect x="{n(x)}" y="{n(y)}" width="{n(width)}" height="{n(height)}"{corner}'
        case Circle(x, y, radius):
            return f'<circle cx="{n(x)}" cy="{n(y)}" r="{n(radius)}"'
        case Path(data):
            if not _PATH.fullmatch(data):
                raise RulesError(f"{data[:40]!r} is not SVG path data.")
            return f'<path d="{data}"'
        case Polygon(points):
            return f'<polygon points="{_points(points)}"'
        case Polyline(points):
            return f'<polyline points="{_points(points)}"'
        case Ellipse(x, y, radius_x, radius_y):
            return f'<ellipse cx="{n(x)}" cy="{n(y)}" rx="{n(radius_x)}" ry="{n(radius_y)}"'
        case Image(x, y, width, height, address):
            if not _IMAGE.fullmatch(address):
                raise RulesError(f"{address[:40]!r} is not a picture's data. Draw a file with `art`.")
            return f'<image x="{n(x)}" y="{n(y)}" width="{n(width)}" height="{n(height)}" href="{address}"'
    raise _not_a_shape(shape)


def _not_a_shape(thing: object) -> RulesError:
    return RulesError(f"A canvas holds shapes such as `Rect` and `Label`, not a `{type(thing).__name__}`.")


def _transform(group: Group) -> str:
    steps = f"translate({number(group.x)} {number(group.y)})" if group.x or group.y else ""
    if group.rotate:
        steps += f"rotate({number(group.rotate)})"
    if group.scale != 1:
        steps += f"scale({float(group.scale):.4g})"
    return f' transform="{steps}"' if steps else ""


def _outline(shape: Shape | None, mark: str) -> str:
    if isinstance(shape, Group):
        return f"<g{_transform(shape)}>{_outline(next(iter(shape.shapes), None), mark)}</g>"
    if shape is None or isinstance(shape, Label | Image):
        return ""
    return f'{_geometry(shape)} class="pt-outline pt-{mark}"/>'


class SvgWriter:
    """Writes the canvases of one scene, which share their gradients."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._gradients: dict[tuple[tuple[str, ...], float, bool], tuple[str, str]] = {}

    def definitions(self) -> str:
        tags = "".join(tag for _, tag in self._gradients.values())
        return f"<defs>{tags}</defs>" if tags else ""

    def shapes(self, shapes: Iterable[Shape | None], filled: bool = False) -> str:
        """Write shapes. `filled` says whether an enclosing group gives a fill."""
        return "".join([self.once(self._shape, shape, filled) for shape in shapes if shape is not None])

    def once(self, write: Callable[..., str], part: Element, *surroundings: object) -> str:
        """Write a `@reused` part only once, unless it was changed or holds a click."""
        original = getattr(part, "_original", None)
        if original is None or vars(part) != original.fields:
            return write(part, *surroundings)
        setting = (self._controls.scripted, surroundings)
        if (known := original.written.get(setting)) is None:
            clicks, outer, self._gradients = self._controls.seen, self._gradients, {}
            known = write(part, *surroundings), self._gradients
            self._gradients = outer
            if self._controls.seen == clicks:
                original.written[setting] = known
        self._gradients |= known[1]
        return str(known[0])

    def _shape(self, shape: Shape, filled: bool) -> str:
        if not isinstance(shape, Shape):
            raise _not_a_shape(shape)
        controls, before = self._controls, self._controls.written
        paint = self._paint(shape)
        if isinstance(shape, Group):
            inside = self.shapes(shape.shapes, filled or shape.fill is not None)
            drawn = f"<g{_transform(shape)}{paint}>{inside}</g>"
        elif isinstance(shape, Label):
            drawn = self._label(shape, paint if filled or shape.fill else f' fill="{INK}"{paint}')
        else:
            drawn = f"{_geometry(shape)}{paint}/>"
        said = shape.label or shape.tip or shape.about or shape.silent
        if not (said or shape.click or shape.mark or shape.key or shape.twin):
            return drawn
        order = controls.order(shape.click)
        mark = controls.mark(shape, order)
        role = "group" if controls.written > before else "img" if order is None else "button"
        extra = controls.attributes(shape, order, role)
        if shape.tip and not controls.scripted:
            drawn = f"<title>{escape(shape.tip)}</title>{drawn}"
        outline = _outline(shape, mark) if order is not None or mark != "none" or shape.twin else ""
        return f"<g{extra}>{drawn}{outline}</g>"

    def _label(self, label: Label, paint: str) -> str:
        weight = ' font-weight="700"' if label.bold else ""
        weight += ' font-style="italic"' if label.italic else ""
        if label.length is not None:
            weight += _FACE_FONT
            if _MEASURED.fullmatch(label.text):
                weight += f' textLength="{number(label.length)}" lengthAdjust="spacingAndGlyphs"'
        halo = ' paint-order="stroke"' if label.stroke else ' stroke="none"'
        return (
            f'<text x="{number(label.x)}" y="{number(label.y)}" font-size="{number(label.size)}" dy=".35em"'
            f"{attribute('text-anchor', label.align)}{weight}{halo}{paint}>{escape(str(label.text))}</text>"
        )

    def _paint(self, shape: Shape) -> str:
        written = ""
        if shape.fill is not None:
            written += f' fill="{self._fill(shape.fill)}"'
        if shape.stroke is not None:
            written += f' stroke="{checked_colour(shape.stroke)}"'
        if shape.stroke_width is not None:
            written += f' stroke-width="{number(shape.stroke_width)}"'
        if shape.dash:
            written += f' stroke-dasharray="{" ".join(map(number, shape.dash))}"'
        if shape.opacity != 1:
            written += f' opacity="{number(shape.opacity)}"'
        if shape.shadow or shape.pulse:
            written += f' class="{"pt-shadow" * shape.shadow} {"pt-pulse" * shape.pulse}"'
        return written

    def _fill(self, paint: Paint) -> str:
        if not isinstance(paint, Gradient):
            return checked_colour(paint)
        identity = (tuple(paint.colours), paint.angle, paint.radial)
        if identity not in self._gradients:
            # Named by content, so that pictures which share a page cannot take each other's colours.
            name = f"pt{zlib.crc32(repr(identity).encode()):x}"
            self._gradients[identity] = name, _gradient(name, paint)
        return f"url(#{self._gradients[identity][0]})"


def _gradient(name: str, gradient: Gradient) -> str:
    last = max(1, len(gradient.colours) - 1)
    stops = "".join(
        f'<stop offset="{number(place / last)}" stop-color="{checked_colour(colour)}"/>'
        for place, colour in enumerate(gradient.colours)
    )
    if gradient.radial:
        return f'<radialGradient id="{name}">{stops}</radialGradient>'
    x, y = math.cos(math.radians(gradient.angle)) / 2, math.sin(math.radians(gradient.angle)) / 2
    ends = f'x1="{number(0.5 - x)}" y1="{number(0.5 - y)}" x2="{number(0.5 + x)}" y2="{number(0.5 + y)}"'
    return f'<linearGradient id="{name}" {ends}>{stops}</linearGradient>'


def standalone(canvas: Canvas) -> str:
    """Write a canvas as an SVG file that needs no style sheet."""
    writer = SvgWriter(Controls(None, False))
    inside = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", writer.shapes(canvas.shapes))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {number(canvas.across)} {number(canvas.down)}"'
        f' font-family="system-ui, sans-serif"{DEFAULTS}>{writer.definitions()}{inside}</svg>'
    )
