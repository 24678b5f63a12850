"""Drawing one card or piece from what is known of it."""

from __future__ import annotations

import functools
import re
import zlib
from collections.abc import Sequence
from typing import Final

from playtable.engine.display.layout.inventory import Face, in_words
from playtable.engine.display.layout.tiles import TILE, tile
from playtable.engine.display.layout.tokens import good_icon
from playtable.rules.schema.nodes import titled
from playtable.rules.sheets.bare import COPIES
from playtable.scene import (
    Canvas,
    Circle,
    Column,
    Gradient,
    Group,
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
from playtable.scene.faces.face import Face as PrintedFace
from playtable.scene.faces.face import face_from, is_file_name
from playtable.scene.faces.icons import icon_named
from playtable.scene.faces.templates import card_face, has_template
from playtable.scene.paint import named_colour

CARD_ACROSS: Final = 56
CARD_DOWN: Final = 80
_FEW_FIELDS: Final = 3
_PAPER: Final = Gradient(("#fffdf6", "#ece5d3"))
_PRINT: Final = "#20242e"
_RED: Final = "#c5302e"
_STAR: Final = "M0-10 2.9-3.6 9.8-2.9 4.7 1.8 6.1 8.7 0 5.2-6.1 8.7-4.7 1.8-9.8-2.9-2.9-3.6Z"
_CROWN: Final = "M-9 7-10-5-4.5 0 0-8 4.5 0 10-5 9 7Z"

_SIGNS: Final = {
    "heart": (_RED, "M0 9C-14-1-9-10-4.5-9-2-8.5-.7-7 0-5 .7-7 2-8.5 4.5-9 9-10 14-1 0 9Z"),
    "diamond": (_RED, "M0-10Q3.5-4 8 0 3.5 4 0 10-3.5 4-8 0-3.5-4 0-10Z"),
    "spade": (_PRINT, "M0-10C13 0 9 6 5 6Q2 6 1 3.5 1 8 4 10H-4Q-1 8-1 3.5-2 6-5 6C-9 6-13 0 0-10Z"),
    "club": (
        _PRINT,
        "M-2.5-1.8A4.6 4.6 0 1 1 2.5-1.8 4.6 4.6 0 1 1 1 4Q1 8 4 10H-4Q-1 8-1 4A4.6 4.6 0 1 1-2.5-1.8Z",
    ),
    "star": ("#7a45b8", _STAR),
    "moon": ("#27609e", "M3-9.5A10 10 0 1 0 9.5 4 8 8 0 0 1 3-9.5Z"),
    "sun": (
        "#b85c00",
        "M0-11 2.5-6 7.8-7.8 6-2.5 11 0 6 2.5 "
        "7.8 7.8 2.5 6 0 11-2.5 6-7.8 7.8-6 2.5-11 0-6-2.5-7.8-7.8-2.5-6Z",
    ),
}
"""The colour and outline of suits that many packs have."""
_INKS: Final = (_RED, "#27609e", "#1d7a4f", "#b85c00", "#7a45b8", "#0f7480")
_COURTS: Final = {11: "J", 12: "Q", 13: "K", 14: "A", 1: "A"}
_FRENCH: Final = ("heart", "diamond", "spade", "club")


def _ink_for(word: str) -> str:
    if colour := named_colour(word):
        return mixed(colour, "#000000", 0.55 if _is_light(colour, 200) else 0.25)
    return _INKS[zlib.crc32(word.encode()) % len(_INKS)]


def _is_light(colour: str, least: int = 150) -> bool:
    red, green, blue = bytes.fromhex(colour[1:7])
    return 0.3 * red + 0.59 * green + 0.11 * blue > least


def _printed(face: Face) -> list[str]:
    """A false or empty field says nothing, and nor does a zero among many, as in a sheet's columns."""
    blanks = (None, "", 0) if len(face.fields) > _FEW_FIELDS else (None, "")
    fields = ((key, value) for key, value in face.fields.items() if key not in COPIES or not face.name)
    return [_field(key, value) for key, value in fields if value is not False and value not in blanks]


def _field(key: str, value: object) -> str:
    if value is True:
        return titled(key).removeprefix("Is ").lower()
    is_words = isinstance(value, str) or (isinstance(value, list) and key in ("type", "types", "tags"))
    return in_words(value) if is_words else f"{titled(key).lower()} {in_words(value)}"


def in_full(face: Face) -> str:
    """Return all that is printed on a card or a unit, for a tooltip."""
    kind = [] if face.kind is None else [", ".join(_printed(face.kind)), face.kind.text]
    return "\n".join(filter(None, [face.title, ", ".join(_printed(face)), face.text, *kind]))


def spoken(face: Face, names: Sequence[str]) -> str:
    if _is_suited(face):
        return f"{_rank(face)} of {_suit_word(face)}"
    owner = [] if face.owner is None else [names[face.owner]]
    title = [face.title] if len(face.title) > 1 or face.owner is None else []
    return ", ".join([*owner, *title, *_printed(face)])


def short_name(face: Face) -> str:
    return spoken(face, ()) if _is_suited(face) else face.title


def _sign_of(word: object) -> str:
    return in_words(word).casefold().removesuffix("s")


def _suit(face: Face) -> str | None:
    """Return the field of a card's suit or colour, if it has just one thing more, which is then its rank."""
    keys = (key for key in ("suit", "colour", "color") if key in face.fields)
    is_bare = len(face.fields) == 2 and not face.text
    return next((key for key in keys if key == "suit" or face.title == "Card"), None) if is_bare else None


def _is_suited(face: Face) -> bool:
    return _suit(face) is not None


def _suit_word(face: Face) -> str:
    return in_words(face.fields[_suit(face) or ""])


def _rank(face: Face) -> str:
    rank = next(value for key, value in face.fields.items() if key != _suit(face))
    is_court = _sign_of(_suit_word(face)) in _FRENCH and isinstance(rank, int)
    return _COURTS.get(rank, str(rank)) if is_court else titled(in_words(rank))


def _fitted(x: float, y: float, text: str, size: float, room: float, colour: str) -> Label:
    """A line that is made smaller, and then cut short, to fit a width."""
    size = max(size / 2.6, min(size, room / (0.62 * max(1, len(text)))))
    most = int(room / (0.58 * size))
    return Label(x, y, text if len(text) <= most else text[: most - 1] + "…", size, fill=colour, bold=True)


def _blank(fill: Gradient | str = _PAPER) -> Rect:
    return Rect(0, 0, CARD_ACROSS, CARD_DOWN, 6, fill=fill, stroke="#00000066", stroke_width=1)


def card_back() -> list[Shape]:
    return [
        _blank("#f1ead8"),
        Rect(3.5, 3.5, CARD_ACROSS - 7, CARD_DOWN - 7, 4, fill=Gradient(("#3d6396", "#243c61"), 60)),
        Path("M28 14 46 40 28 66 10 40ZM28 27 37 40 28 53 19 40Z", stroke="#a9c3e8", stroke_width=1.2),
    ]


def card_front(face: Face) -> list[Shape] | None:
    """A card with a suit and rank, or only a short name. None if it has more to say than that."""
    middle = CARD_ACROSS / 2
    if _is_suited(face):
        word, rank = _suit_word(face), _rank(face)
    elif not is_wordy(face):
        word, rank = face.title, ""
    else:
        return None
    ink, outline = _SIGNS.get(_sign_of(word), (_ink_for(word), ""))
    if not outline:
        colour = named_colour(word)
        panel = [Rect(3, 3, CARD_ACROSS - 6, CARD_DOWN - 6, 4, fill=colour)] if colour else []
        ink = ink if colour is None else _PRINT if _is_light(colour) else "#ffffff"
        corner = Label(7, 18, rank, 22, fill=ink, bold=True, align="start")
        lines = [corner if len(rank) < 3 else _fitted(middle, 32, rank, 28, 48, ink)]
        lines.append(_fitted(middle, 62, word, 12, 50, ink))
        return [_blank(), *panel, *(lines if rank else [_fitted(middle, 40, word, 28, 50, ink)])]
    sign = Path(outline, fill=ink)
    if not rank:
        return [_blank(), Group([sign], middle, 32, scale=1.6), _fitted(middle, 65, word, 12, 50, ink)]
    corner = Label(5, 16, rank, 22 if len(rank) < 3 else 12, fill=ink, bold=True, align="start")
    return [_blank(), corner, Group([sign], middle - 5, 53, scale=1.55)]


def is_wordy(face: Face) -> bool:
    """Return whether a thing has more to say than a playing card, a tile or a seat's token can."""
    if face.edges or _is_suited(face) or _is_token(face):
        return False
    return bool(face.fields or face.text) or len(face.title) > 8


def is_word(face: Face) -> bool:
    """Return whether a card is only a name, as a role is, and has no sign of its own."""
    is_bare = not (face.fields or face.text or face.edges) and face.owner is None
    return is_bare and face.title.isalpha() and len(face.title) > 2 and _sign_of(face.title) not in _SIGNS


def _is_token(face: Face) -> bool:
    return face.owner is not None and not face.text and len(_printed(face)) < 2


@reused
def card(face: Face, height: float, colours: tuple[str, ...], is_loose: bool, is_dim: bool = False) -> Widget:
    """Return a thing in a zone, as a card unless it is a tile, a seat's piece or a loose number."""
    opacity = 0.6 if is_dim else 1
    if face.edges:
        laid = Group([tile(face)], TILE / 2 + 5, TILE / 2 + 5)
        return Canvas(TILE + 10, TILE + 10, [laid], height=1.25 * height, opacity=opacity)
    if _is_token(face):
        token = piece(face, 22, 22, 20, colours)
        return Canvas(44, 44, [token], height=height * 0.55, radius=30, opacity=opacity)
    if is_loose and not face.fields and len(face.title) <= 3:
        square = [Rect(0, 0, 44, 44, 8, fill=_PAPER), _fitted(22, 22, face.title, 24, 38, _PRINT)]
        return Canvas(44, 44, square, height=max(30, height * 0.55), radius=8, opacity=opacity)
    if (front := card_front(face)) is not None:
        # Cards that overlap must not show through each other.
        shade = _blank("#18242a66") if is_dim else None
        return Canvas(CARD_ACROSS, CARD_DOWN, [*front, shade], height=height, radius=6)
    return wordy_card(face, 118, None, None if face.owner is None else colours[face.owner])


@functools.lru_cache(maxsize=1024)
def _as_printed(face: Face) -> PrintedFace:
    return face_from({**face.fields, "name": face.title, "text": face.text})


def _with_icons(text: str) -> list[str | Text | Canvas]:
    """Return a card's text with its `{coin}` as icons and its `**words**` in bold."""
    parts: list[str | Text | Canvas] = []
    for part in re.split(r"(\{\w+\}|\*\*.+?\*\*)", text):
        if part[:1] == "{" and icon_named(part[1:-1]):
            parts.append(good_icon(part[1:-1], 13))
        else:
            parts.append(Text(part[2:-2], bold=True) if part[:2] == "**" == part[-2:] else part)
    return parts


def is_illustrated(face: Face) -> bool:
    """Return whether a card has a picture or a template, which only its whole face shows."""
    return face.row is not None and (has_template(face.row) or is_file_name(_as_printed(face).art))


def whole_card(face: Face, width: float, count: int | None) -> Widget:
    """Return a card as it is on paper."""
    drawn = card_face(_as_printed(face) if face.row is None else face.row)
    drawn.width, drawn.radius, drawn.label = width, 6, ""
    if count is None:
        return drawn
    return Column([drawn, Row([_copies(count)], pin="bottom-right")], radius=6)


def _copies(count: int) -> Text:
    words = f"\N{MULTIPLICATION SIGN}{count}"
    return Text(words, 11, bold=True, pad=(0, 5), radius=8, fill="#2b3240", colour="#ffffff")


def _figures(printed: PrintedFace, size: float) -> list[Widget]:
    """Return the numbers and details of a card, but for those that its text has already."""
    text = printed.text.casefold()
    figures: list[Widget] = []
    for heading, words in (*printed.numbers, *printed.details):
        key, value = heading.casefold(), words.casefold()
        is_told = f"+{value} {key.removesuffix('s')}" in text or f"{key} {value}" in text
        is_told = is_told or (
            key in ("amount", "makes") and re.search(rf"\b{re.escape(value)}\b", text) is not None
        )
        if not (is_told or (text and key in ("effect", "power", "ability"))):
            icon: list[str | Canvas] = [good_icon(heading, size + 1), " "] if named_colour(heading) else []
            figures.append(Text([*icon, f"{heading} ", Text(words, size + 1, bold=True)], size, pad=(0, 2)))
    return figures


@reused
def wordy_card(face: Face, width: float, count: int | None, border: str | None) -> Column:
    """Return a card with all its words, as low as they allow, so that a whole market fits a screen."""
    printed = _as_printed(face)
    ink = _PRINT if _is_light(printed.colour, 175) else "#ffffff"
    cost = Text(
        printed.cost, 12, bold=True, pad=(0, 5), radius=9, fill="#f7d775", colour=_PRINT, border="#00000055"
    )
    heading = Row(
        [Text(printed.name, 12.5, bold=True), Row([cost]) if printed.cost else None],
        gap=3,
        pad=(3, 6),
        justify="space-between",
        fill=printed.colour,
        colour=ink,
        radius=5,
    )
    figures = _figures(printed, 11 if printed.text or len(printed.numbers) > 1 else 14)
    body = [
        Row(figures, wrap=True, gap=0) if figures else None,
        Text(_with_icons(printed.text), 11, pad=(0, 2)) if printed.text else None,
    ]
    kind = Text(printed.kind, 10, italic=True, colour=mixed(printed.colour, "#000000", 0.4))
    footer = Row(
        [kind, None if count is None else Row([_copies(count)])], gap=2, pad=(0, 3), justify="space-between"
    )
    return Column(
        [
            Column([heading, Column(body, gap=2, pad=2)], gap=0),
            footer if printed.kind or count is not None else None,
        ],
        gap=0,
        pad=2,
        justify="space-between",
        width=width,
        fill=_PAPER,
        colour=_PRINT,
        radius=7,
        shadow=True,
        border=border,
        border_width=3,
    )


@reused
def card_tag(face: Face, count: int) -> Text:
    """Return only a card's name, in its colour."""
    colour = _as_printed(face).colour
    words = short_name(face) + f" \N{MULTIPLICATION SIGN}{count}" * (count > 1)
    ink = _PRINT if _is_light(colour, 175) else "#ffffff"
    return Text(words, 11, bold=True, pad=(2, 6), radius=5, fill=colour, colour=ink)


@reused
def power(face: Face, is_small: bool) -> Text:
    """Return a player's faction or character, as a line of its name and what it does."""
    words = face.text or ", ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in _printed(face))
    parts: list[str | Text] = [Text(face.title, bold=True, colour="#f3dfae"), f" {words}"]
    return Text(parts, 11 if is_small else 12, pad=(2, 7), radius=6, fill="#f3dfae1c")


def _unit(face: Face, room: float, colour: str) -> list[Shape]:
    """Return a counter with a unit's name and its first number. It is darker once a flag of its is set."""
    is_spent = any(value is True for value in face.fields.values())
    fill = mixed(colour, "#000000", 0.5) if is_spent else colour
    ink = _PRINT if _is_light(fill, 120) else "#ffffff"
    number = next(((key, n) for key, n in face.fields.items() if type(n) is int), None)
    parts: list[Shape] = [
        Rect(-25, -18, 50, 36, 7, fill=fill, stroke=mixed(colour, "#000000", 0.6), stroke_width=1.5),
        _fitted(0, -7, face.title, 13, 45, ink),
        seat_token(face.owner or 0, -13 if number else 0, 8, 6.5, colour),
    ]
    if number is not None:
        is_health = number[0] in ("health", "hp", "life", "lives", "hits")
        parts.append(Rect(-3, 1, 25, 14, 7, fill="#ffffff"))
        parts += [Group([Path(_SIGNS["heart"][1], fill=_RED)], 4, 8, scale=0.45)] * is_health
        parts.append(
            _fitted(15 if is_health else 9.5, 8, str(number[1]), 12, 14 if is_health else 22, _PRINT)
        )
    return [Group(parts, scale=room / 23, shadow=True)]


def piece(face: Face, x: float, y: float, room: float, colours: Sequence[str]) -> Group:
    """A thing on a cell."""
    words = _printed(face)
    if face.owner is None:
        lines = [face.title] if not words else [in_words(value) for value in face.fields.values()][:3]
        lines = [face.title] if face.is_named else lines
        size = room * (1.0 if len(lines) == 1 else 0.5)
        own = next(filter(None, map(named_colour, lines)), None)
        plate = Rect(
            -room, -room, 2 * room, 2 * room, room / 4, fill=own or _PAPER, stroke="#0006", stroke_width=1
        )
        plain = None if own is None else _PRINT if _is_light(own) else "#ffffff"
        rows = [(place - (len(lines) - 1) / 2) * size * 1.15 for place in range(len(lines))]
        labels = [
            _fitted(0, row, line, size, 1.85 * room, plain or _ink_for(line))
            for row, line in zip(rows, lines, strict=True)
        ]
        return Group([plate, *labels], x, y)
    colour = colours[face.owner]
    if face.is_named:
        return Group(_unit(face, room, colour), x, y)
    parts: list[Shape] = [seat_token(face.owner, 0, 0, room, colour)]
    is_flag = any(value is True for value in face.fields.values())
    tag = next((in_words(value) for value in face.fields.values() if not isinstance(value, bool | None)), "")
    if is_flag or tag:
        dark = mixed(colour, "#000000", 0.72)
        parts.append(Circle(0, 0, room * 0.74, fill=dark))
        emblem = Path(_CROWN if any("king" in word for word in words) else _STAR, fill="#ffdf8f")
        parts.append(
            _fitted(0, 0, tag, room * 0.9, room * 1.4, "#ffffff") if tag else Group([emblem], scale=room / 19)
        )
        parts.append(seat_token(face.owner, room * 0.72, room * 0.72, room * 0.38, colour))
    return Group(parts, x, y)
