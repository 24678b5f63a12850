"""What an author imports to draw a game's table."""

import importlib
from typing import TYPE_CHECKING

from playtable.scene.registry import drawing, drawn_in

if TYPE_CHECKING:
    from playtable.scene import parts
    from playtable.scene.clicks import After, Click, Play, Remember, Select, Undo
    from playtable.scene.faces.parts import art, icon, paragraph
    from playtable.scene.faces.templates import card_back, card_face, template
    from playtable.scene.paint import ACCENT, INK, MUTED, PANEL, Gradient, Paint, mixed, seat_colour
    from playtable.scene.reuse import reused
    from playtable.scene.shapes import Circle, Ellipse, Group, Label, Path, Polygon, Polyline, Rect, Shape
    from playtable.scene.tokens import seat_token
    from playtable.scene.viewer import Viewer
    from playtable.scene.widgets import (
        Button,
        Camera,
        Canvas,
        Column,
        Dial,
        Dialog,
        Drawer,
        Row,
        Scene,
        Tab,
        Tabs,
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
    "Drawer",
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
    "Tab",
    "Tabs",
    "Text",
    "Tiles",
    "Undo",
    "Viewer",
    "Widget",
    "art",
    "card_back",
    "card_face",
    "drawing",
    "drawn_in",
    "icon",
    "mixed",
    "paragraph",
    "parts",
    "reused",
    "seat_colour",
    "seat_token",
    "template",
]

if not TYPE_CHECKING:
    # A game that calls `drawn_in` is loaded far more often than drawn, and must not wait for the rest.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'playtable.scene' has no attribute {name!r}")
        if name == "parts":
            return importlib.import_module(f"{__name__}.parts")
        homes = "clicks paint reuse shapes tokens viewer widgets faces.parts faces.templates"
        for part in homes.split():
            home = vars(importlib.import_module(f"{__name__}.{part}"))
            for known in home.keys() & __all__:
                globals().setdefault(known, home[known])  # A later module may import pathlib's `Path`.
            if name in home:
                break
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
