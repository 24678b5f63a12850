"""What a scene is laid out with. Lengths are CSS pixels, text wraps, and a `None` child is left out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

from playtable.scene.clicks import After, Click
from playtable.scene.element import Element, element, present
from playtable.scene.paint import Paint
from playtable.scene.shapes import Point, Shape

Pin: TypeAlias = Literal[
    "top-left", "top", "top-right", "left", "right", "bottom-left", "bottom", "bottom-right"
]


@element
class Widget(Element):
    _: KW_ONLY
    grow: float = 0
    """Its share of the room in its row or column. With 0 it takes what its content needs."""
    width: float | None = None
    height: float | None = None
    pin: Pin | None = None
    """Floats it over that edge or corner of the box that holds it."""
    fill: Paint | None = None
    border: str | None = None
    border_width: float = 1
    radius: float | None = None
    pad: float | tuple[float, float] | None = None
    """All round, or above and below then at the sides."""
    shadow: bool = False
    colour: str | None = None
    """Of the text within."""


@element
class Box(Widget):
    children: Iterable[Widget | None]
    _: KW_ONLY
    gap: float = 8
    align: Literal["start", "center", "end", "stretch"] | None = None
    """Across the box. By default a row centres its children, and the other boxes stretch them."""
    justify: Literal["start", "center", "end", "space-between"] | None = None
    """Along the box."""
    scroll: bool = False

    def __post_init__(self) -> None:
        self.children = present(self.children)


@element
class Column(Box):
    """Children from top to bottom."""


@element
class Row(Box):
    """Children from left to right."""

    _: KW_ONLY
    wrap: bool = False


@element
class Tiles(Box):
    """Children in columns of equal width."""

    columns: int = 3


@element
class Drawer(Box):
    """A column that its title opens and shuts, with no word to the server."""

    _: KW_ONLY
    title: str = ""
    open: bool = False
    """At first."""
    dot: bool = False
    """Puts a dot by the title, to say that something inside awaits a click."""


@element
class Tab(Drawer):
    """One page of `Tabs`. It scrolls if it must."""


@element
class Tabs(Box):
    """`Tab`s, of which the page shows the one whose title was clicked last."""

    _: KW_ONLY
    cue: str | int = ""
    """Whenever this changes, the tab that is `open` comes to the front again."""


@element
class Text(Widget):
    content: str | Sequence[str | Text | Canvas]
    """A sequence runs on in one paragraph, so a small canvas can be an icon. A newline breaks the line."""
    size: float | None = None
    _: KW_ONLY
    bold: bool = False
    italic: bool = False
    serif: bool = False
    align: Literal["start", "center", "end"] | None = None
    describes: bool = False
    """Shows the `about` of whatever is hovered or focused, and otherwise its own content."""


@dataclass(init=False)
class Button(Widget):
    """A button, which is disabled while it has no click, or one that cannot be made."""

    content: str | Sequence[str | Text | Canvas] = ""
    kind: Literal["plain", "primary", "small"] = "plain"

    def __init__(
        self,
        content: str | Sequence[str | Text | Canvas],
        click: Click | None = None,
        *,
        kind: Literal["plain", "primary", "small"] = "plain",
        selected: bool = False,
        label: str = "",
        tip: str = "",
        about: str = "",
        key: str = "",
        grow: float = 0,
        width: float | None = None,
    ) -> None:
        super().__init__(click=click, mark="selected" if selected else "none", label=label, tip=tip)
        vars(self).update(about=about, key=key, grow=grow, width=width, content=content, kind=kind)


@dataclass(frozen=True)
class Camera:
    """Lets a canvas be panned (drag, W A S D, the window's edges) and zoomed (wheel, pinch)."""

    focus: Point | None = None
    cue: str | int = ""
    """Whenever this changes, the view glides until `focus` is well within it."""
    zoom: float = 1
    """At first. At 1 the whole canvas fits."""


@dataclass(frozen=True)
class Dial:
    """A drag across a canvas that changes the number `viewer.memory[name]`, by one for every `pixels`."""

    name: str
    pixels: float = 20


@element
class Canvas(Widget):
    """A picture of `across` by `down` units. It takes its `width` or `height`, or else the room there is."""

    across: float
    down: float
    shapes: Iterable[Shape | None]
    _: KW_ONLY
    camera: Camera | None = None
    dial: Dial | None = None

    def __post_init__(self) -> None:
        self.shapes = present(self.shapes)


@dataclass
class Dialog:
    """A box in the centre. The board stays in reach around it."""

    title: str
    children: Iterable[Widget | None]
    _: KW_ONLY
    close: Click | None = None
    """What its close button and the Escape key do. Without it, it has no such button."""
    width: float = 380

    def __post_init__(self) -> None:
        self.children = present(self.children)


@dataclass
class Scene:
    """A whole table: a board, and what is docked along its edges.

    A board that is a canvas, or that grows, fits the room that is left. Any other scrolls if it must.
    """

    board: Widget
    _: KW_ONLY
    top: Widget | None = None
    left: Widget | None = None
    right: Widget | None = None
    bottom: Widget | None = None
    dialog: Dialog | None = None
    background: Paint | None = None
    menu: Sequence[Button] = ()
    """Added to the page's menu."""
    keys: Mapping[str, Click | None] = field(default_factory=dict)
    """By the browser's name for the key, such as `q`, `1` or `F1`. With None, the key does nothing."""
    after: After | None = None
    seat_colours: Sequence[str] = ()
    """For the page's list of players and its log, if they are not those of `seat_colour`."""
    log_open: bool = True
    """Whether a wide page begins with the log beside the scene."""
    narrates: bool = False
    """Whether the scene itself tells what just happened. Otherwise the page does, in a strip above it."""
    is_behind: bool = False
    """Whether it is still showing how the position came about, so that the page keeps the result back."""
    fit_width: float | None = None
    """Scales the scene, from 76% to 200%, to the largest size at which it has this width and no scrolling."""
