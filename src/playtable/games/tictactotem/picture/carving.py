"""The totem's woodwork, which has no part in the game: its plinth, pole, rims and owl."""

from __future__ import annotations

import math

from playtable.games.tictactotem.picture import art
from playtable.games.tictactotem.picture.geometry import Disc, polyline
from playtable.scene import Circle, Ellipse, Gradient, Group, Label, Path, Shape, reused


def _drum(top: float, bottom: float, radius: float, squash: float) -> str:
    """The outline of an upright cylinder's near side."""
    arc = f"A{radius:.1f} {radius * squash:.1f} 0 0"
    left, right = f"{-radius:.1f}", f"{radius:.1f}"
    return f"M{left} {top:.1f}V{bottom:.1f}{arc} 0 {right} {bottom:.1f}V{top:.1f}{arc} 1 {left} {top:.1f}z"


@reused
def plinth(y: float) -> Group:
    stone = Gradient(("#26243a", "#5a5470", "#4a4560", "#201e31"), angle=0)
    parts = [
        Ellipse(0, 12, 150, 24, fill="#00000040"),
        Path(_drum(-6, 8, 92, 0.24), fill=stone),
        Ellipse(0, -6, 92, 22, fill="#736c8a"),
    ]
    return Group(parts, y=y)


@reused
def pole(top: float, bottom: float, radius: float, squash: float) -> Group:
    parts = [Path(_drum(top, bottom, radius, squash), fill=art.BARK, stroke="#38200d", stroke_width=1)]
    if bottom - top > 60:
        for rise, colour in ((20, art.TEAL), (29, art.RUST)):
            parts.append(Path(_drum(bottom - rise, bottom - rise + 6, radius, squash), fill=colour))
    return Group(parts)


@reused
def rim(disc: Disc, thickness: float, depth: int) -> Group:
    """A disc's edge, with teeth that turn with it and the number of each segment that faces the front."""
    parts: list[Shape] = [
        Path(_drum(0, thickness, disc.radius, disc.squash), fill=art.BARK, stroke="#38200d")
    ]
    segments, teeth = disc.cylinder.segments, ""
    per_segment = max(1, 44 // segments) | 1
    for tooth in range(segments * per_segment):
        left, tip, right = (disc.angle((tooth + part) / per_segment) for part in (0.1, 0.5, 0.9))
        if max(math.cos(left), math.cos(right)) > 0:
            continue
        x, y = disc.polar(disc.radius, tip)
        if tooth % per_segment != per_segment // 2:
            corners = [
                disc.polar(disc.radius, left),
                (x, y + thickness * 0.8),
                disc.polar(disc.radius, right),
            ]
            teeth += polyline(corners) + "z"
        elif math.cos(tip) < -0.35:
            number = str(tooth // per_segment)
            parts.append(Label(x, y + thickness / 2, number, thickness * 0.85, bold=True, fill=art.CREAM))
    parts.append(Path(teeth, fill=art.RUST if depth % 2 else art.TEAL))
    return Group(parts)


@reused
def owl(y: float, turn: float) -> Group:
    """Its wings turn with the totem, but its eyes stay on the players."""
    glance = -3.5 * math.sin(math.radians(turn - 20))
    reach = 0.55 + 0.45 * abs(math.cos(math.radians(turn - 20)))
    parts: list[Shape] = []
    for side in (-1, 1):
        for drop, length, colour in ((26, 62, art.RUST), (13, 84, art.CREAM), (0, 104, art.TEAL)):
            tip = side * (30 + length * reach)
            feather = f"M0 {drop + 6}Q{tip * 0.6:.1f} {drop + 2} {tip:.1f} {drop * 1.3 - 26:.1f}"
            parts.append(Path(f"{feather}Q{tip * 0.85:.1f} {drop + 20} 0 {drop + 22}z", fill=colour))
    parts.append(Path("M-34-44L-18-31Q0-37 18-31L34-44Q42 0 33 34Q0 52-33 34Q-42 0-34-44z", fill=art.BARK))
    for side in (-1, 1):
        parts += [
            Circle(side * 16, -8, 16, fill=art.CREAM),
            Circle(side * 16 + glance, -8, 9.5, fill=art.GOLD),
            Circle(side * 16 + glance * 1.4, -8, 4.5, fill="#1d1408"),
        ]
    parts += [
        Path("M-34-31L0-15 34-31 0-24z", fill=art.TEAL),
        Path("M0-4L7 5 0 20-7 5z", fill=art.RUST),
        Path("M-24 22l6 6 6-6M12 22l6 6 6-6M-6 30l6 6 6-6", stroke=art.CREAM, stroke_width=2),
    ]
    return Group(parts, y=y, stroke="#38200d", stroke_width=1.5)
