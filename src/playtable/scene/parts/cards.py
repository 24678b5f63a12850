"""Cards at the size of a screen: playing cards, and cards whose words are set as text that wraps."""

from __future__ import annotations

import pathlib
import re
from typing import Final

from playtable.scene.faces.default import ink_on
from playtable.scene.faces.face import Face, face_of, is_file_name
from playtable.scene.faces.icons import ICONS, draw_icon, icon_named
from playtable.scene.faces.parts import art
from playtable.scene.faces.setting import Setting
from playtable.scene.faces.templates import card_face, folder_of, has_template, spoken_face
from playtable.scene.paint import Gradient, Paint, mixed, named_colour
from playtable.scene.parts.lettering import PAPER, PRINT, colour_of, fitted, on_paper
from playtable.scene.parts.tokens import badge, goods_icon
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Label, Path, Rect, Shape
from playtable.scene.widgets import Canvas, Column, Row, Text, Widget

CARD_ACROSS: Final = 56
CARD_DOWN: Final = 80
"""A playing card's canvas."""
FRENCH: Final = ("heart", "diamond", "spade", "club")
_TIMES: Final = "\N{MULTIPLICATION SIGN}"
_SMALL: Final = 48
_LONG_TEXT: Final = 56
"""A longer text takes the room of the emblem."""


def blank(fill: Paint = PAPER) -> Rect:
    """Return the outline of a playing card."""
    return Rect(0, 0, CARD_ACROSS, CARD_DOWN, 6, fill=fill, stroke="#00000066", stroke_width=1)


def back() -> list[Shape]:
    """Return the back of a playing card."""
    return [
        blank("#f1ead8"),
        Rect(3.5, 3.5, CARD_ACROSS - 7, CARD_DOWN - 7, 4, fill=Gradient(("#3d6396", "#243c61"), 60)),
        Path("M28 14 46 40 28 66 10 40ZM28 27 37 40 28 53 19 40Z", stroke="#a9c3e8", stroke_width=1.2),
    ]


@reused
def playing_card(rank: str, suit: str, height: float = 88, *, is_dim: bool = False) -> Canvas:
    """Return a card with a rank and a suit. The suit may be a colour or any word, and the rank empty."""
    middle, icon, colour = CARD_ACROSS / 2, icon_named(suit), named_colour(suit)
    shapes: list[Shape | None] = [blank()]
    if icon in FRENCH and suit.casefold().startswith(icon):
        ink, outline, _ = ICONS[icon]
        shapes.append(Group([Path(outline, fill=ink)], middle - 5, 53, scale=1.55))
    elif not rank and not colour and not icon:
        ink = on_paper(colour_of(suit))
        shapes.append(fitted(middle, 40, suit, 28, 50, ink))
    else:
        colour = colour or (mixed(ICONS[icon][0], "#20242e", 0.3) if icon else colour_of(suit))
        ink = ink_on(colour)
        shapes.append(Rect(3, 3, CARD_ACROSS - 6, CARD_DOWN - 6, 4, fill=colour))
        if len(rank) < 3 or rank[0] == _TIMES:
            shapes.append(Circle(middle, 43 if rank else 33, 13 if rank else 19, fill="#ffffff55"))
            shapes.append(draw_icon(icon, middle, 43 if rank else 33, 19 if rank else 27) if icon else None)
        # On a small card the whole word could not be read.
        is_small = height < _SMALL
        word = suit[:3] if is_small and len(suit) > 4 else suit
        shapes.append(fitted(middle, 66, word, 19 if is_small else 14, 47, ink))
    if len(rank) > 2 and rank[0] != _TIMES:
        shapes.append(fitted(middle, 24, rank, 22, 46, ink))
    elif rank:
        shapes.append(Label(6, 17, rank, 22, fill=ink, bold=True, align="start"))
    # Cards that overlap must not show through each other, so a dim one is shaded and not faded.
    shapes.append(blank("#18242a66") if is_dim else None)
    return Canvas(CARD_ACROSS, CARD_DOWN, shapes, height=height, radius=6)


def card(
    row: object,
    width: float | None = 132,
    *,
    count: int | None = None,
    is_tall: bool = False,
    folder: pathlib.Path | None = None,
) -> Widget:
    """Return a card with all its words in type that can be read, and as low as they allow.

    It has the content and colours of its printed face. One that has a `@template` is drawn by that.

    Args:
        row: A sheet's row, a dataclass, an enum's member, a mapping of fields or a plain value.
        width: With None it fills its place, as in a `market`.
        count: How many lie here.
        is_tall: Gives it an emblem, as suits a card in the hand.
        folder: Where its pictures are. By default, beside the file that defines its class.
    """
    face = face_of(row)
    if has_template(row):
        drawn = card_face(row, folder=folder)
        drawn.width, drawn.radius, drawn.label = width, 6, ""
        copies = None if count is None else Row([_copies(count)], pin="bottom-right")
        return Column([drawn, copies], radius=6, tip=spoken_face(face))
    if not is_file_name(face.art):
        return _plain_card(face, width, count, is_tall)
    with Setting(folder or folder_of(type(row))).applied():
        down = 72 if is_tall else 48
        return _framed(face, width, count, Canvas(128, down, [art(face.art, 0, 0, 128, down)]))


@reused
def _plain_card(face: Face, width: float | None, count: int | None, is_tall: bool) -> Column:
    return _framed(face, width, count, _emblem(face) if is_tall and len(face.text) < _LONG_TEXT else None)


def _emblem(face: Face) -> Row:
    words = re.findall(r"\w+", f"{face.name} {' '.join(reversed(face.kind.split()))} {face.family}")
    icon = next((name for name in map(icon_named, words) if name and name != "card"), None)
    letter = Label(20, 20, face.name[:1].upper(), 22, fill=on_paper(face.colour), bold=True, silent=True)
    disc = Circle(20, 20, 18.5, fill="#fffcf3", stroke=face.colour, stroke_width=1.6)
    sign = Canvas(40, 40, [disc, draw_icon(icon, 20, 20, 25) if icon else letter], width=40)
    glow = Gradient((mixed(face.colour, "#ffffff", 0.85), mixed(face.colour, "#ffffff", 0.55)), radial=True)
    return Row([sign], justify="center", pad=3, radius=3, fill=glow)


def _framed(face: Face, width: float | None, count: int | None, picture: Widget | None) -> Column:
    is_short = len(face.cost) <= 3
    cost = badge(face.cost, 12, "#f7d774", PRINT) if face.cost and is_short else None
    if cost:
        cost.width, cost.pad, cost.align = 11 + 7.5 * len(face.cost), (1, 0), "center"
    details = [*([] if is_short else [("Cost", face.cost)]), *face.details]
    lines = [
        Text([f"{heading} ", Text(words, bold=True)] if words else heading, 11, align="center")
        for heading, words in details
        if not _is_told(face, heading, words)
    ]
    text = Text(_with_icons(face.text), 11.5, align="center") if face.text else None
    flavour = Text(face.flavour, 11, italic=True, align="center") if face.flavour and picture else None
    body = Column([_numbers(face), *lines, text, flavour], gap=1, pad=(2, 3), grow=1, justify="center")
    copies = None if count is None else _copies(count)
    footer = Row([Text(face.kind, 10.5), copies], gap=2, pad=(1, 3), justify="space-between")
    return Column(
        [
            Row([cost, Text(face.name, 12.5, bold=True)], gap=4, pad=(2, 3)),
            Column(
                [picture, body if list(body.children) or not picture else None],
                gap=0,
                grow=1,
                radius=4,
                fill=PAPER,
                colour=PRINT,
            ),
            footer if face.kind or copies else None,
        ],
        gap=0,
        pad=2.5,
        width=width,
        fill=face.colour,
        colour=ink_on(face.colour),
        radius=7,
        shadow=True,
    )


def _copies(count: int) -> Text:
    copies = badge(f"{_TIMES}{count}", 11, "#151a24cc")
    copies.width, copies.pad, copies.align = 18 + 7 * len(str(count)), (1, 0), "center"
    return copies


def _is_told(face: Face, heading: str, words: str) -> bool:
    """Return whether a card's text says what one of its fields does."""
    text, key, value = face.text.casefold(), heading.casefold(), words.casefold()
    if key in ("amount", "makes"):
        return re.search(rf"\b{re.escape(value)}\b", text) is not None
    is_key_to_it = bool(text) and key in ("effect", "power", "ability") and " " not in value
    return is_key_to_it or f"+{value} {key.removesuffix('s')}" in text or f"{key} {value}" in text


def _numbers(face: Face) -> Row | None:
    numbers = [each for each in face.numbers if not _is_told(face, *each)]
    numbers = [each for each in numbers if each[1] != "0"] or numbers * (not face.text)
    size = 14 if face.text or len(numbers) > 2 else 18
    columns = []
    for heading, number in numbers:
        icon = next(filter(icon_named, reversed(heading.split())), heading if named_colour(heading) else None)
        value = Text([number, goods_icon(icon, size)] if icon else number, size, bold=True)
        columns.append(
            Column(
                [value, Text(heading, 10, colour="#55524b")],
                gap=0,
                pad=(0, 2 if len(numbers) > 2 else 5),
                align="center",
            )
        )
    return Row(columns, wrap=True, gap=0, justify="center") if columns else None


def _with_icons(text: str) -> list[str | Text | Canvas]:
    """Return a card's text with its `{coin}` as icons and its `**words**` in bold."""
    parts: list[str | Text | Canvas] = []
    for part in re.split(r"(\{\w+\}|\*\*.+?\*\*)", text):
        if part[:1] == "{" and icon_named(part[1:-1]):
            parts.append(goods_icon(part[1:-1], 13))
        else:
            parts.append(Text(part[2:-2], bold=True) if part[:2] == "**" == part[-2:] else part)
    return parts


def card_tag(row: object, count: int = 1) -> Text:
    """Return only a card's name, in its colour, with the rest in a tooltip."""
    return _tag(face_of(row), count)


@reused
def _tag(face: Face, count: int) -> Text:
    words = face.name + f" {_TIMES}{count}" * (count > 1)
    ink, tip = ink_on(face.colour), spoken_face(face)
    return Text(words, 11, bold=True, pad=(2, 6), radius=5, fill=face.colour, colour=ink, tip=tip)
