"""Drawing small things: goods, dice, action spaces, tracks, and a line of fact."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Final

from playtable.engine.display.layout.inventory import Face, Fact, in_words
from playtable.rules.schema.nodes import titled
from playtable.scene import (
    ACCENT,
    MUTED,
    Canvas,
    Circle,
    Column,
    Gradient,
    Label,
    Path,
    Rect,
    Row,
    Shape,
    Text,
    Widget,
    mixed,
    reused,
    seat_token,
)
from playtable.scene.faces.icons import draw_icon, icon_named
from playtable.scene.paint import named_colour

_SPARE_COLOURS: Final = ("#7fb0e0", "#e08f7f", "#8fcf9f", "#c5a0e8", "#e0c070", "#70c8c8", "#e090b8")
_PIPS: Final = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}
"""By face, the places of its pips in a square of three by three."""
_LONGEST_TRACK: Final = 16
_CHIP: Final = "#ffffff14"


def colour_of(name: str) -> str:
    """Return the colour that a thing is named for, or else one that it always has."""
    return named_colour(name) or _SPARE_COLOURS[zlib.crc32(name.casefold().encode()) % len(_SPARE_COLOURS)]


@reused
def good_icon(name: str, size: float) -> Canvas:
    """Return the icon that a good is named for, or else a cube of its colour."""
    if icon := icon_named(name):
        return Canvas(20, 20, [draw_icon(icon, 10, 10, 20)], width=size)
    colour = colour_of(name)
    dark, light = mixed(colour, "#000000", 0.3), mixed(colour, "#ffffff", 0.35)
    shapes: list[Shape] = [
        Path(
            "M10 1 18 5V15L10 19 2 15V5Z", fill=colour, stroke=mixed(colour, "#000000", 0.55), stroke_width=1
        ),
        Path("M10 1 18 5 10 9 2 5Z", fill=light),
        Path("M10 9 18 5V15L10 19Z", fill=dark),
    ]
    return Canvas(20, 20, shapes, width=size)


@reused
def good(name: str, count: str, is_small: bool) -> Text:
    """Return a heap of one good, with its number."""
    parts: list[str | Text | Canvas] = [
        good_icon(name, 14 if is_small else 18),
        Text(f" {count} ", 13 if is_small else 15, bold=True),
        name.lower(),
    ]
    return Text(parts, 12, pad=(1, 6) if is_small else (2, 8), radius=12, fill=_CHIP)


@reused
def die(face: int, size: float) -> Canvas:
    body = Rect(1, 1, 42, 42, 9, fill=Gradient(("#ffffff", "#ddd8cb")), stroke="#00000066", stroke_width=1)
    pips = [
        Circle(11 + 11 * (int(at) % 3), 11 + 11 * (int(at) // 3), 4, fill="#20242e")
        for at in _PIPS.get(face, "")
    ]
    number = None if pips else Label(22, 22, str(face), 22, fill="#20242e", bold=True)
    return Canvas(44, 44, [body, *pips, number], height=size, radius=size / 5)


@reused
def seat_icon(seat: int, colour: str, size: float) -> Canvas:
    return Canvas(20, 20, [seat_token(seat, 10, 10, 10, colour)], width=size)


@reused
def action_space(face: Face, colours: tuple[str, ...], is_small: bool) -> Column:
    """Return a place for workers, with what lies there and who holds it."""
    colour, size = colour_of(face.title), 20 if is_small else 28
    held: list[Widget] = [seat_icon(seat, colours[seat], size) for seat in face.holders]
    free = Canvas(20, 20, [Circle(10, 10, 9, stroke="#ffffff66", stroke_width=1, dash=(2, 2.7))], width=size)
    notes = [
        Text(
            [Text(f"{titled(key)} ", colour=MUTED), Text(in_words(value), 13, bold=True)], 11, align="center"
        )
        for key, value in face.fields.items()
    ]
    return Column(
        [
            Text(face.title, 12 if is_small else 13, bold=True, align="center"),
            Row(held or [free], gap=2, wrap=True, justify="center"),
            *notes,
            Text(face.text, 11, align="center") if face.text else None,
        ],
        gap=1 if is_small else 3,
        pad=(3, 1) if is_small else (6, 2),
        width=120 if face.text else 66 if is_small else 86,
        radius=10,
        fill=Gradient((mixed(colour, "#18202b", 0.5), mixed(colour, "#18202b", 0.82))),
        border=mixed(colour, "#18202b", 0.35),
    )


@reused
def fact_chip(fact: Fact, names: tuple[str, ...], colours: tuple[str, ...], size: float) -> Text:
    """Return a labelled value: players by their tokens and names, a count to a limit as a track."""
    is_small = size < 13
    parts: list[str | Text | Canvas] = [Text(f"{fact.label} ", colour=MUTED)]
    if fact.seats:
        for place, seat in enumerate(fact.seats):
            parts += [
                ", " * bool(place),
                seat_icon(seat, colours[seat], size + 1),
                Text(f" {names[seat]}", bold=True),
            ]
    elif fact.outcomes:
        parts += [_outcome(each, size + 4) for each in fact.outcomes]
    else:
        is_number = fact.text.lstrip("-").isdecimal()
        if is_number and named_colour(fact.label):
            parts[:0] = [good_icon(fact.label, size + 1), " "]
        elif not is_number and " " not in fact.text and named_colour(fact.text):
            parts += [good_icon(fact.text, size + 1), " "]
        large = size + 2 * is_number * (not is_small)
        parts.append(Text(fact.text, large, bold=True, colour=ACCENT if fact.is_score else None))
        if fact.limit is not None:
            parts += [Text(f" of {fact.limit} ", colour=MUTED), _track(int(fact.text), fact.limit, size)]
    return Text(
        parts,
        size,
        pad=(1, 6) if is_small else (2, 8) if size < 16 else (9, 12),
        radius=12,
        fill="#f5c45126" if fact.is_score else _CHIP,
        label=f"{fact.label}: {fact.text}" if fact.outcomes else "",
    )


def _outcome(is_good: bool, size: float) -> Canvas:
    sign = Path("M6 10 9 13.5 14 7" if is_good else "M7 7 13 13M13 7 7 13", stroke="#ffffff", stroke_width=2)
    return Canvas(22, 20, [Circle(10, 10, 9.5, fill="#2f9159" if is_good else "#c2453b"), sign], height=size)


def _track(value: int, limit: int, size: float) -> Canvas:
    if limit <= _LONGEST_TRACK:
        steps: Sequence[Shape] = [
            Circle(6 + 12 * step, 7, 4.5, fill=ACCENT if step < value else "#ffffff30")
            for step in range(limit)
        ]
        return Canvas(12 * limit, 14, steps, height=size)
    done = Rect(0, 3, 70 * min(1, max(0, value / limit)), 8, 4, fill=ACCENT)
    return Canvas(70, 14, [Rect(0, 3, 70, 8, 4, fill="#ffffff30"), done], height=size)
