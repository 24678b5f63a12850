"""What goes on a canvas. Lengths are in the canvas's units, and y grows downward."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY
from typing import Literal, TypeAlias

from playtable.scene.element import Element, element, present
from playtable.scene.paint import Paint

Point: TypeAlias = tuple[float, float]


@element
class Shape(Element):
    """A figure on a canvas. Paint that is left out comes from the enclosing group, if there is one."""

    _: KW_ONLY
    fill: Paint | None = None
    stroke: str | None = None
    stroke_width: float | None = None
    dash: Sequence[float] = ()
    shadow: bool = False
    pulse: bool = False
    """Fades in and out, to catch the eye."""


@element
class Rect(Shape):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0


@element
class Circle(Shape):
    x: float
    y: float
    radius: float


@element
class Ellipse(Shape):
    x: float
    y: float
    radius_x: float
    radius_y: float


@element
class Polygon(Shape):
    points: Sequence[Point]


@element
class Polyline(Shape):
    points: Sequence[Point]


@element
class Path(Shape):
    data: str
    """As SVG's `d` attribute."""


@element
class Label(Shape):
    """One line of text, whose middle is at height `y`. A `stroke` is drawn behind it, as a halo."""

    x: float
    y: float
    text: str
    size: float = 14
    _: KW_ONLY
    bold: bool = False
    italic: bool = False
    align: Literal["start", "middle", "end"] = "middle"
    length: float | None = None
    """Its width in the font of card faces. If given, it is set in that font, or in another at this width."""


@element
class Image(Shape):
    """A picture, shown whole in the middle of a box. `art` makes one from a file."""

    x: float
    y: float
    width: float
    height: float
    address: str
    """A `data:` address of a PNG or JPEG."""


@element
class Group(Shape):
    """Shapes that move, and are clicked, as one. Its `mark` outlines the first of them."""

    shapes: Iterable[Shape | None]
    x: float = 0
    y: float = 0
    _: KW_ONLY
    scale: float = 1
    rotate: float = 0
    """Degrees clockwise."""

    def __post_init__(self) -> None:
        self.shapes = present(self.shapes)
