"""What an author imports to draw a game's table."""

from playtable.scene.clicks import After, Click, Play, Remember, Select, Undo
from playtable.scene.paint import ACCENT, INK, MUTED, PANEL, Gradient, Paint, mixed, seat_colour
from playtable.scene.registry import Viewer, drawing, drawn_in
from playtable.scene.shapes import Circle, Ellipse, Group, Label, Path, Polygon, Polyline, Rect, Shape
from playtable.scene.tokens import seat_token
from playtable.scene.widgets import (
    Button,
    Camera,
    Canvas,
    Column,
    Dial,
    Dialog,
    Row,
    Scene,
    Text,
    Tiles,
    Widget,
)

__all__ = [
    "ACCENT",
    "INK",
    "MUTED",
    "PANEL",
    "After",
    "Button",
    "Camera",
    "Canvas",
    "Circle",
    "Click",
    "Column",
    "Dial",
    "Dialog",
    "Ellipse",
    "Gradient",
    "Group",
    "Label",
    "Paint",
    "Path",
    "Play",
    "Polygon",
    "Polyline",
    "Rect",
    "Remember",
    "Row",
    "Scene",
    "Select",
    "Shape",
    "Text",
    "Tiles",
    "Undo",
    "Viewer",
    "Widget",
    "drawing",
    "drawn_in",
    "mixed",
    "seat_colour",
    "seat_token",
]
