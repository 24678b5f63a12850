"""Shapes as SVG. Nothing here uses a style attribute, which a strict content security policy forbids."""

from __future__ import annotations

import functools
import math
import re
import zlib
from collections.abc import Sequence
from html import escape
from typing import Any, Final

from playtable.errors import RulesError
from playtable.scene.attributes import Controls, Order, attribute, attributes_of, mark_of, number
from playtable.scene.paint import INK, Gradient, checked_colour
from playtable.scene.reuse import Shared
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
from playtable.scene.writing import Inside, Tags, Within, Writer, not_a_shape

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
    raise not_a_shape(type(shape))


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


class SvgWriter(Writer):
    """Writes shapes."""

    def definitions(self) -> str:
        return f"<defs>{''.join(self.gradients)}</defs>" if self.gradients else ""

    def outline(self, group: Any, mark: str) -> str:
        shapes = group.shapes
        if type(shapes) is not Shared:
            return _outline(group, mark)
        if (first := shapes.written.get(mark)) is None:
            first = shapes.written[mark] = _outline(next(iter(shapes), None), mark)
        return f"<g{_transform(group)}>{first}</g>"

    def tags(self, part: Any, order: Order | None, inside: Inside, within: Within) -> Tags:
        paint, gradient = _paint(part)
        is_group = isinstance(part, Group)
        if is_group:
            drawn = f"<g{_transform(part)}{paint}>"
        elif isinstance(part, Label):
            drawn = _label(part, paint if within == "filled" or part.fill else f' fill="{INK}"{paint}')
        else:
            drawn = f"{_geometry(part)}{paint}/>"
        said = part.label or part.tip or part.about or part.silent
        if not (said or order or part.mark or part.key or part.twin or part.spot):
            return Tags(drawn, "</g>" * is_group, gradient=gradient)
        mark, scripted = mark_of(part, order), self.controls.scripted
        role = "group" if inside.responds else "img" if order is None else "button"
        title = f"<title>{escape(part.tip)}</title>" if part.tip and not scripted else ""
        opening = f"<g{attributes_of(part, order, role, scripted)}>{title}{drawn}"
        has_role = bool(part.label or order)
        is_outlined = order is not None or mark != "none" or part.twin or (part.spot and scripted)
        if not is_group:
            return Tags(f"{opening}{_outline(part, mark) if is_outlined else ''}</g>", "", has_role, gradient)
        if is_outlined:
            return Tags(opening, "</g>", has_role, gradient, mark)
        return Tags(opening, "</g></g>", has_role, gradient)


def _label(label: Label, paint: str) -> str:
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


def _paint(shape: Shape) -> tuple[str, str]:
    """Return a shape's attributes of paint, and the definition of its gradient if it has one."""
    written = gradient = ""
    if isinstance(shape.fill, Gradient):
        name, gradient = _gradient(tuple(shape.fill.colours), shape.fill.angle, shape.fill.radial)
        written += f' fill="url(#{name})"'
    elif shape.fill is not None:
        written += f' fill="{checked_colour(shape.fill)}"'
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
    return written, gradient


@functools.lru_cache(maxsize=1024)
def _gradient(colours: tuple[str, ...], angle: float, is_radial: bool) -> tuple[str, str]:
    """Return a gradient's name and definition."""
    # Named by content, so that pictures which share a page cannot take each other's colours.
    name = f"pt{zlib.crc32(repr((colours, angle, is_radial)).encode()):x}"
    last = max(1, len(colours) - 1)
    stops = "".join(
        f'<stop offset="{number(place / last)}" stop-color="{checked_colour(colour)}"/>'
        for place, colour in enumerate(colours)
    )
    if is_radial:
        return name, f'<radialGradient id="{name}">{stops}</radialGradient>'
    x, y = math.cos(math.radians(angle)) / 2, math.sin(math.radians(angle)) / 2
    ends = f'x1="{number(0.5 - x)}" y1="{number(0.5 - y)}" x2="{number(0.5 + x)}" y2="{number(0.5 + y)}"'
    return name, f'<linearGradient id="{name}" {ends}>{stops}</linearGradient>'


def standalone(canvas: Canvas) -> str:
    """Write a canvas as an SVG file that needs no style sheet."""
    writer = SvgWriter(Controls(None, False))
    writer.write(canvas.shapes, "canvas")
    inside = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}", "".join(writer.fragments))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {number(canvas.across)} {number(canvas.down)}"'
        f' font-family="system-ui, sans-serif"{DEFAULTS}>{writer.definitions()}{inside}</svg>'
    )
