"""Choosing the part that draws one card or piece, and the words that name it."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Sequence
from typing import Final

from playtable.engine.display.layout.inventory import Face, in_words
from playtable.rules.schema.nodes import titled
from playtable.rules.sheets.roles import COPIES
from playtable.scene import Canvas, Circle, Group, Label, Path, Rect, Widget, mixed, parts, reused, seat_token
from playtable.scene.faces.default import ink_on
from playtable.scene.faces.face import Face as PrintedFace
from playtable.scene.faces.face import face_from, is_file_name
from playtable.scene.faces.icons import ICONS, icon_named
from playtable.scene.faces.templates import has_template
from playtable.scene.paint import named_colour
from playtable.scene.parts.cards import FRENCH
from playtable.scene.parts.lettering import PAPER, PRINT, fitted
from playtable.scene.parts.pieces import ROOM
from playtable.scene.parts.tiles import TILE

_FEW_FIELDS: Final = 3
_COURTS: Final = {11: "J", 12: "Q", 13: "K", 14: "A", 1: "A"}
_FIGURINES: Final = dict(zip(("king", "queen", "rook", "bishop", "knight", "pawn"), "♚♛♜♝♞♟", strict=True))
_HEALTH: Final = ("health", "hp", "life", "lives", "hits")
_often = functools.lru_cache(maxsize=4096)


def printed(face: Face) -> list[str]:
    """Return a face's fields in words. A false or empty one says nothing, and nor does a zero among many."""
    blanks = (None, "", 0) if len(face.fields) > _FEW_FIELDS else (None, "")
    fields = ((key, value) for key, value in face.fields.items() if key not in COPIES or not face.name)
    return [_field(key, value) for key, value in fields if value is not False and value not in blanks]


def _field(key: str, value: object) -> str:
    if value is True:
        return titled(key).removeprefix("Is ").lower()
    is_words = isinstance(value, str) or (isinstance(value, list) and key in ("type", "types", "tags"))
    return in_words(value) if is_words else f"{titled(key).lower()} {in_words(value)}"


@_often
def in_full(face: Face) -> str:
    """Return all that is printed on a card or a unit, for a tooltip."""
    kind = [] if face.kind is None else [", ".join(printed(face.kind)), face.kind.text]
    return "\n".join(filter(None, [face.title, ", ".join(printed(face)), face.text, *kind]))


def spoken(face: Face, names: Sequence[str]) -> str:
    """Return what a screen reader calls a card or a piece."""
    return _spoken(face, "" if face.owner is None else names[face.owner])


@_often
def _spoken(face: Face, owner: str) -> str:
    if suited := rank_and_suit(face):
        return " of ".join(suited)
    title = [face.title] if len(face.title) > 1 or face.owner is None else []
    return ", ".join([*[owner] * bool(owner), *title, *printed(face)])


def short_name(face: Face) -> str:
    return _spoken(face, "") if rank_and_suit(face) else face.title


@_often
def rank_and_suit(face: Face) -> tuple[str, str] | None:
    """Return them if a card has a suit or a colour, and just one thing more."""
    keys = (key for key in ("suit", "colour", "color") if key in face.fields)
    key = next((key for key in keys if key == "suit" or not face.is_named), None)
    if key is None or len(face.fields) != 2 or face.text or face.owner is not None:
        return None
    suit, rank = in_words(face.fields[key]), next(value for name, value in face.fields.items() if name != key)
    is_court = suit.casefold().removesuffix("s") in FRENCH and isinstance(rank, int)
    return _COURTS.get(rank, str(rank)) if is_court else titled(in_words(rank)), suit


@_often
def is_wordy(face: Face) -> bool:
    """Return whether a thing has more to say than a playing card, a tile or a seat's token can."""
    if _is_drawn_from_row(face) or (face.folder is not None and is_file_name(_as_printed(face).art)):
        return True
    if face.edges or rank_and_suit(face) or _is_token(face):
        return False
    return bool(face.fields or face.text) or len(face.title) > 8


def is_word(face: Face) -> bool:
    """Return whether a card is only a name, as a role is."""
    is_bare = not (face.fields or face.text or face.edges) and face.owner is None
    return is_bare and face.title.isalpha() and len(face.title) > 2


def is_role(face: Face) -> bool:
    """Return whether a card is a name that no colour or sign can stand for."""
    return is_word(face) and not named_colour(face.title) and not icon_named(face.title)


def _is_token(face: Face) -> bool:
    return face.owner is not None and not face.text and len(printed(face)) < 2


@_often
def _as_printed(face: Face) -> PrintedFace:
    """Return a face sorted as for print. A card with no name of its own goes by its kind."""
    fields = {**face.fields, "name": face.title, **({"text": face.text} if face.text else {})}
    has_class = face.row is not None and face.is_named
    sorted_out = face_from(
        fields, titled(type(face.row).__name__) if has_class else face.title * is_word(face)
    )
    is_nameless = not face.is_named and sorted_out.kind and not sorted_out.suit
    return dataclasses.replace(sorted_out, name=sorted_out.kind, kind="") if is_nameless else sorted_out


def _is_drawn_from_row(face: Face) -> bool:
    return face.row is not None and (has_template(face.row) or is_file_name(_as_printed(face).art))


def wordy_card(face: Face, width: float | None, count: int | None, is_tall: bool) -> Widget:
    """Return a card with all its words. One with art or a template needs its own row or folder for that."""
    row = face.row if _is_drawn_from_row(face) else _as_printed(face)
    return parts.card(row, width, count=count, is_tall=is_tall, folder=face.folder)


def tag(face: Face, count: int) -> Widget:
    return parts.card_tag(_as_printed(face), count)


@reused
def small_card(
    face: Face, height: float, colours: tuple[str, ...], is_loose: bool, is_dim: bool = False
) -> Widget:
    """Return a thing in a zone, as a card unless it is a tile, a seat's piece or a loose number."""
    opacity = 0.6 if is_dim else 1
    if face.edges:
        laid = Group([tile_of(face)], TILE / 2 + 5, TILE / 2 + 5)
        return Canvas(TILE + 10, TILE + 10, [laid], height=1.2 * height, opacity=opacity)
    if _is_token(face):
        token = Group([piece(face, colours)], 25, 25)
        return Canvas(50, 50, [token], height=height * 0.55, radius=30, opacity=opacity)
    if is_loose and not face.fields and len(face.title) <= 3:
        square = [Rect(0, 0, 44, 44, 8, fill=PAPER), fitted(22, 22, face.title, 24, 38, PRINT)]
        return Canvas(44, 44, square, height=max(30, height * 0.55), radius=8, opacity=opacity)
    if is_wordy(face):
        return wordy_card(face, 118, None, False)
    return parts.playing_card(*(rank_and_suit(face) or ("", face.title)), height, is_dim=is_dim)


def tile_of(face: Face) -> Group:
    flags = (key.removeprefix("is_").removeprefix("has_") for key, on in face.fields.items() if on is True)
    return parts.tile(face.edges, tuple(flags))


@reused
def piece(face: Face, colours: tuple[str, ...], name: str = "") -> Group:
    """Return a thing on a cell, centred on the origin. `name` is a short form of a unit's."""
    if face.edges and face.owner is None:
        return tile_of(face)
    if face.owner is None:
        is_described = printed(face) and not face.is_named
        return parts.plate(
            *([in_words(value) for value in face.fields.values()] if is_described else [face.title])
        )
    colour, is_flagged = colours[face.owner], any(value is True for value in face.fields.values())
    if face.unit_name:
        key, number = next(((key, n) for key, n in face.fields.items() if type(n) is int), ("", None))
        return parts.counter(
            face.owner, name or face.unit_name, number, colour, is_health=key in _HEALTH, is_spent=is_flagged
        )
    words = (in_words(value) for value in face.fields.values() if not isinstance(value, bool | None))
    word = next(words, face.title * face.title.isdecimal())
    if not (is_flagged or word):
        return Group([seat_token(face.owner, 0, 0, ROOM, colour)])
    if figurine := _FIGURINES.get(word.casefold()):
        disc = Circle(0, 0, ROOM, fill=colour, stroke=mixed(colour, "#000000", 0.5), stroke_width=1.5)
        return Group([disc, Label(0, -1, figurine + "\N{VARIATION SELECTOR-15}", 38, fill=ink_on(colour))])
    sign = Path(
        ICONS["crown" if any("king" in each for each in printed(face)) else "star"][1], fill="#ffdf8f"
    )
    return Group(
        [
            seat_token(face.owner, 0, 0, ROOM, colour),
            Circle(0, 0, ROOM * 0.74, fill=mixed(colour, "#000000", 0.72)),
            fitted(0, 0, word, ROOM * 0.9, ROOM * 1.4, "#ffffff") if word else Group([sign], scale=1.2),
            seat_token(face.owner, ROOM * 0.72, ROOM * 0.72, ROOM * 0.38, colour),
        ]
    )


def initials(names: Sequence[str]) -> dict[str, str]:
    """Return three letters for each name, which differ if they can: its first, or its consonants."""
    found: dict[str, str] = {}
    for name in sorted(names):
        consonants = name[:1] + "".join(each for each in name[1:] if each not in "aeiou ")
        ways = [name if len(name) <= 4 else name[:3], consonants[:3], name[:1] + name[-2:]]
        found[name] = next((way for way in ways if way not in found.values()), name)
    return found


def ground_of(face: Face) -> tuple[str, str] | None:
    """Return the kind of land that a thing on a map of tiles is, and the numbers on it."""
    words = [face.title, *(value for value in face.fields.values() if isinstance(value, str))]
    land = next(filter(named_colour, words), face.title if len(face.title) > 2 and not face.fields else None)
    if face.owner is not None or face.edges or land is None:
        return None
    return land, " ".join(str(value) for value in face.fields.values() if type(value) is int and value)
