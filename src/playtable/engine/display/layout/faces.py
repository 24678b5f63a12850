"""Drawing one card or piece from what is known of it."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import Final

from playtable.engine.display.layout.inventory import Face, in_words
from playtable.rules.schema.nodes import titled
from playtable.scene import (
    Canvas,
    Circle,
    Column,
    Gradient,
    Group,
    Label,
    Path,
    Rect,
    Shape,
    Text,
    Widget,
    mixed,
    seat_token,
)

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
    return _INKS[zlib.crc32(word.encode()) % len(_INKS)]


def _printed(face: Face) -> list[str]:
    """A false or empty field says nothing, and nor does a zero among many, as in a sheet's columns."""
    blanks = (None, "", 0) if len(face.fields) > _FEW_FIELDS else (None, "")
    return [
        _field(key, value) for key, value in face.fields.items() if value is not False and value not in blanks
    ]


def _field(key: str, value: object) -> str:
    if value is True:
        return titled(key).removeprefix("Is ").lower()
    return value if isinstance(value, str) else f"{titled(key).lower()} {in_words(value)}"


def spoken(face: Face, names: Sequence[str]) -> str:
    if _is_suited(face):
        return f"{_rank(face)} of {in_words(face.fields['suit'])}"
    owner = [] if face.owner is None else [names[face.owner]]
    title = [face.title] if len(face.title) > 1 or face.owner is None else []
    return ", ".join([*owner, *title, *_printed(face)])


def short_name(face: Face) -> str:
    return spoken(face, ()) if _is_suited(face) else face.title


def _sign_of(word: object) -> str:
    return in_words(word).casefold().removesuffix("s")


def _is_suited(face: Face) -> bool:
    """Whether it has a suit and one thing more, which is taken for its rank."""
    return "suit" in face.fields and len(face.fields) == 2


def _rank(face: Face) -> str:
    rank = next(value for key, value in face.fields.items() if key != "suit")
    is_court = _sign_of(face.fields["suit"]) in _FRENCH and isinstance(rank, int)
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
    if _is_suited(face) and not face.text:
        word, rank = in_words(face.fields["suit"]), _rank(face)
    elif not face.fields and not face.text and len(face.title) <= 8:
        word, rank = face.title, ""
    else:
        return None
    ink, outline = _SIGNS.get(_sign_of(word), (_ink_for(word), ""))
    if not outline:
        lines = [_fitted(middle, 32, rank, 28, 48, ink), _fitted(middle, 62, word, 12, 50, ink)]
        return [_blank(), *(lines if rank else [_fitted(middle, 40, word, 28, 48, ink)])]
    sign = Path(outline, fill=ink)
    if not rank:
        return [_blank(), Group([sign], middle, 32, scale=1.6), _fitted(middle, 65, word, 12, 50, ink)]
    corner = Label(6, 16, rank, 22 if len(rank) < 3 else 12, fill=ink, bold=True, align="start")
    return [_blank(), corner, Group([sign], middle + 3, 53, scale=1.65)]


def card(face: Face, height: float, colours: Sequence[str], is_loose: bool) -> Widget:
    """A thing in a zone, as a card unless it is a seat's piece or a loose number."""
    if face.owner is not None and not face.text and len(_printed(face)) < 2:
        return Canvas(44, 44, [piece(face, 22, 22, 20, colours)], height=height * 0.55, radius=30)
    if is_loose and not face.fields and len(face.title) <= 3:
        tile = [Rect(0, 0, 44, 44, 8, fill=_PAPER), _fitted(22, 22, face.title, 24, 38, _PRINT)]
        return Canvas(44, 44, tile, height=max(30, height * 0.55), radius=8)
    if (front := card_front(face)) is not None:
        return Canvas(CARD_ACROSS, CARD_DOWN, front, height=height, radius=6)
    is_wordy = bool(face.text) or len(face.fields) > _FEW_FIELDS
    return Column(
        [
            Text(face.title, 13, bold=True, colour=_ink_for(face.title)),
            Text("\n".join(_printed(face)), 12) if face.fields else None,
            Text(face.text, 11, italic=True) if face.text else None,
        ],
        gap=2,
        pad=(6, 7),
        width=118 if is_wordy else 84,
        fill=_PAPER,
        colour=_PRINT,
        radius=7,
        border=None if face.owner is None else colours[face.owner],
        border_width=3,
    )


def piece(face: Face, x: float, y: float, room: float, colours: Sequence[str]) -> Group:
    """A thing on a cell."""
    words = _printed(face)
    if face.owner is None:
        lines = [face.title] if not words else [in_words(value) for value in face.fields.values()][:3]
        size = room * (1.0 if len(lines) == 1 else 0.5)
        tile = Rect(-room, -room, 2 * room, 2 * room, room / 4, fill=_PAPER, stroke="#0006", stroke_width=1)
        rows = [(place - (len(lines) - 1) / 2) * size * 1.15 for place in range(len(lines))]
        labels = [
            _fitted(0, row, line, size, 1.85 * room, _ink_for(line))
            for row, line in zip(rows, lines, strict=True)
        ]
        return Group([tile, *labels], x, y)
    colour = colours[face.owner]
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
