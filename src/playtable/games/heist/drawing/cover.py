"""The lobby's picture: a crew on a roof at night."""

from __future__ import annotations

from playtable.games.heist.cards import Who
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.art.items import ITEMS
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.kit import NIGHT, PAPER, face, stamp
from playtable.scene import Canvas, Circle, Gradient, Path, Rect, Shape

_WINDOWS = (
    (("Stairs", "#a3d5e8"), None, ("Safe", "#f3c94f")),
    (("Laser", "#f2b0a4"), ("Keypad", "#c3c9d9"), None),
    (None, ("Camera", "#f2b0a4"), ("Print Terminal", "#a5dfb8")),
)
_STARS = ((18, 22), (48, 60), (72, 16), (120, 12), (205, 20), (232, 70), (300, 86), (26, 92))


def cover() -> Canvas:
    shapes: list[Shape] = [
        Rect(0, 0, 320, 200, fill=Gradient((NIGHT, "#31428a"))),
        *(Circle(x, y, 1.1, fill="#dfe6ff") for x, y in _STARS),
        Circle(270, 42, 30, fill=PAPER),
        stamp(signs.GETAWAY, 268, 41, 42),
        Path("M0 200v-72h22v-18h26v40h16v-26h30v76zM226 200v-58h24v-30h28v42h14v-22h28v68z", fill="#121a3a"),
        face(Who.SAFECRACKER, 112, 35, 32),
        face(Who.HACKER, 146, 35, 32),
        stamp(ITEMS["Huge Gem"], 182, 38, 28),
        stamp(signs.SACK, 210, 37, 30),
        Rect(86, 54, 148, 150, fill="#1c2851", stroke=PAPER, stroke_width=3),
        Rect(80, 50, 160, 6, 2, fill=PAPER),
    ]
    for row, windows in enumerate(_WINDOWS):
        for column, window in enumerate(windows):
            x, y = 93 + 46 * column, 62 + 46 * row
            shapes.append(Rect(x, y, 42, 41, 3, fill="#2a3b72" if window is None else window[1]))
            if window is not None:
                shapes.append(stamp(ROOMS[window[0]], x + 21, y + 20.5, 32))
    return Canvas(320, 200, [*shapes, face(None, 206, 128, 33)])
