"""A drawing in the form that is typeset: its figures as SVG, and over them its lines of real text."""

from __future__ import annotations

import copy
import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PIL import ImageColor

from playtable.errors import RulesError
from playtable.scene import INK, Canvas, Gradient, Group, Label, Paint, Rect, Shape
from playtable.scene.faces.fonts import foreign_letters
from playtable.scene.shapes import Image
from playtable.scene.svg import standalone


class Line(NamedTuple):
    """A line of text. `pages.typ` reads these fields by their places."""

    text: str
    x: float
    y: float
    """Of a point on its baseline."""
    size: float
    turn: float
    align: str
    colour: str
    bold: bool
    italic: bool
    room: float
    """The width that it must not exceed, or 0 if it is known to fit."""


@dataclass(frozen=True, eq=False)
class Picture:
    """Something to place on pages, any number of times. Lengths are in hundredths of an inch."""

    width: float
    height: float
    svg: str
    lines: list[Line]

    @property
    def digest(self) -> str:
        """A short name for what it looks like."""
        return hashlib.sha256(repr((self.svg, self.lines)).encode()).hexdigest()[:12]


class Placed(NamedTuple):
    """A picture with its middle at a point, turned clockwise by some degrees."""

    picture: Picture
    x: float
    y: float
    turn: float = 0
    scale: float = 1


@dataclass
class Page:
    width: float
    height: float
    placed: list[Placed] = field(default_factory=list)


class _Frame(NamedTuple):
    """Where a group's own coordinates lie on the picture, and what its parts inherit."""

    x: float = 0
    y: float = 0
    scale: float = 1
    turn: float = 0
    fill: Paint = INK
    opacity: float = 1

    def point(self, x: float, y: float) -> tuple[float, float]:
        cos, sin = math.cos(math.radians(self.turn)), math.sin(math.radians(self.turn))
        return self.x + self.scale * (x * cos - y * sin), self.y + self.scale * (x * sin + y * cos)


def picture_of(shapes: Iterable[Shape | None], width: float, height: float) -> Picture:
    """Separate a drawing's text from its figures. Text whose place is well outside it is dropped."""
    lines: list[Line] = []
    figures = _figures(shapes, _Frame(), lines)
    within = [line for line in lines if -60 < line.x < width + 60 and -60 < line.y < height + 60]
    return Picture(width, height, standalone(Canvas(width, height, figures)), within)


def with_bleed(shapes: list[Shape], width: float, height: float, across: float, down: float) -> Picture:
    """Return a face in the middle of a larger rectangle, which is filled as its first shape is.

    A picture that covers the whole face is also enlarged over the bleed, beneath it.
    """
    first: Shape | None = shapes[0] if shapes else None
    while isinstance(first, Group) and first.fill is None:
        first = next(iter(first.shapes), None)
    ground = Rect(0, 0, across, down, fill=first.fill if first and first.fill else "#ffffff")
    face = Group(shapes, (across - width) / 2, (down - height) / 2)
    covers = _covers(shapes, width, height) if across > width else ()
    scale = max(across / width, down / height)
    box = ((across - width * scale) / 2, (down - height * scale) / 2, width * scale, height * scale)
    return picture_of([ground, *(Image(*box, each.address) for each in covers), face], across, down)


def _covers(shapes: Iterable[Shape | None], width: float, height: float) -> Iterator[Image]:
    for shape in shapes:
        if isinstance(shape, Group) and shape.scale > 0:
            yield from _covers(shape.shapes, width / shape.scale, height / shape.scale)
        elif isinstance(shape, Image) and min(shape.width - width, shape.height - height) > -1:
            yield shape


def _figures(shapes: Iterable[Shape | None], frame: _Frame, lines: list[Line]) -> list[Shape]:
    kept: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Label):
            lines.append(_line(shape, frame))
        elif isinstance(shape, Group):
            inner = _Frame(
                *frame.point(shape.x, shape.y),
                frame.scale * shape.scale,
                frame.turn + shape.rotate,
                shape.fill or frame.fill,
                frame.opacity * shape.opacity,
            )
            if inside := _figures(shape.shapes, inner, lines):
                group = copy.copy(shape)
                group.shapes = inside
                kept.append(group)
        elif shape is not None:
            kept.append(shape)
    return kept


def _line(label: Label, frame: _Frame) -> Line:
    paint, text = label.fill or frame.fill, str(label.text)
    colour = paint.colours[0] if isinstance(paint, Gradient) else paint
    try:
        *parts, alpha = (*ImageColor.getrgb(colour), 255)[:4]
    except ValueError:
        raise RulesError(f'{colour!r} is not a colour. Write it as "#3366cc" or "teal".') from None
    written = "#" + bytes([*parts, round(alpha * frame.opacity * label.opacity)]).hex()
    x, y = frame.point(label.x, label.y + 0.35 * label.size)
    room = (label.length or 0) * frame.scale if foreign_letters(text) else 0
    size = round(label.size * frame.scale, 2)
    return Line(
        text, round(x, 2), round(y, 2), size, frame.turn, label.align, written, label.bold, label.italic, room
    )
