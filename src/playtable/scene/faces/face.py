"""Deciding from a card's fields what is its name, its cost, its text and so on."""

from __future__ import annotations

import dataclasses
import enum
import inspect
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import attributes_of
from playtable.rules.actions.domains import writes_itself
from playtable.rules.boards import Cell
from playtable.rules.schema.nodes import titled
from playtable.rules.sheets.roles import COPIES, ROLES, heading_key
from playtable.scene.paint import COLOURS, mixed, seat_colour

_UNPRINTED: Final = (*COPIES, "id", "notes", "note", "comment", "comments", "remarks", "designernotes")
_SEATS: Final = ("side", "owner", "seat", "player")
_FEW_NUMBERS: Final = 3
_NUMBER: Final = re.compile(r"[-+\u2212$€£]?\d[\d.,/d+-]{0,5}[%+]?|[X*?]")
_FILE: Final = re.compile(r".*(\.[A-Za-z]\w{1,4}|://.*)", re.DOTALL)
_HEX: Final = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6})", re.IGNORECASE)

_USUAL_COLOURS: Final = {
    "attack": "red",
    "reaction": "teal",
    "curse": "purple",
    "victory": "green",
    "treasure": "gold",
    "action": "blue",
}
_PALETTE: Final = ("#2f62a8", "#a8452f", "#2f7d4f", "#6f449e", "#1d7a80", "#a86a1c", "#a03a68", "#4d5d78")


@dataclass(frozen=True)
class Face:
    """What the default template prints on a card. All of it is text."""

    name: str = ""
    cost: str = ""
    kind: str = ""
    text: str = ""
    flavour: str = ""
    numbers: tuple[tuple[str, str], ...] = ()
    """Each heading with its number."""
    details: tuple[tuple[str, str], ...] = ()
    """Every other heading with its words."""
    art: str = ""
    """A picture's file, or else words that stand in for one."""
    colour: str = _PALETTE[0]
    """As `#rrggbb`."""
    suit: str = ""
    rank: str = ""
    """Set only for a card that has nothing but a rank, and perhaps a suit."""
    edges: tuple[str, ...] = ()
    """What lies along a tile's four or six sides, clockwise from the top."""
    back: str = ""
    """A picture's file, or a word for the back."""
    family: str = ""
    """What such cards are called, such as `Building`."""
    is_picture: bool = False
    """Whether its art is the whole face."""


def is_file_name(text: str) -> bool:
    """Return whether a cell names a file, where it might instead describe a picture."""
    return _FILE.fullmatch(text) is not None


def in_words(value: object) -> str:
    """Return a field's value as it is printed."""
    if isinstance(value, enum.Enum):
        return titled((value.name or "").lower())
    if isinstance(value, Mapping):
        return ", ".join(f"{in_words(item)} {in_words(key)}" for key, item in value.items())
    if isinstance(value, list | tuple | set | frozenset):
        words = map(in_words, value)
        return ", ".join(sorted(words) if isinstance(value, set | frozenset) else words)
    if isinstance(value, float):
        return f"{value:.10g}"
    if value is None or callable(value):
        return ""
    if isinstance(value, str | int) or writes_itself(value):
        return str(value)
    return in_words(getattr(value, "name", None)) or titled(type(value).__name__)


def fields_of_card(card: object) -> dict[str, Any]:
    """Return a card's public fields, or the mapping that is its `face`. An enum's member has its value's."""
    if isinstance(card, Mapping):
        return {str(key): value for key, value in card.items()}
    if isinstance(chosen := getattr(card, "face", None), Mapping):
        return fields_of_card(chosen)
    if isinstance(card, enum.Enum):
        own = fields_of_card(card.value) if dataclasses.is_dataclass(card.value) else {}
        added = {key: value for key, value in vars(card).items() if key[0] != "_"}
        return {"name": in_words(card)} | own | added
    if isinstance(card, tuple) and hasattr(card, "_fields"):
        return dict(zip(card._fields, card, strict=True))
    if isinstance(card, str | int | float | tuple | frozenset | Cell):
        return {"name": in_words(card)}
    found = {key: value for key, value in attributes_of(card).items() if key[0] != "_"}
    kind = type(card)
    # A class may give these for all its cards, or work them out.
    for key in ("name", "text"):
        if key not in found and isinstance(value := getattr(card, key, None), str):
            found[key] = value
    doc = vars(kind).get("__doc__") or ""
    # A card that is a class of its own has its text there. A class of many cards has an account of them.
    if kind.__base__ is not object and doc and not doc.startswith(f"{kind.__name__}("):
        found.setdefault("text", " ".join(inspect.cleandoc(doc).split()))
    return found


def face_from(fields: Mapping[str, Any], family: str = "") -> Face:
    """Sort a row's fields into the parts of a face.

    Args:
        fields: The values, by field or heading.
        family: What such cards are called. It names a card that has no name.

    >>> face = face_from({"Name": "Forge", "Cost": 4, "Type": "Action", "Cards": 3, "Qty": 10})
    >>> face.name, face.cost, face.kind, face.numbers
    ('Forge', '4', 'Action', (('Cards', '3'),))
    """
    rest = {key: value for key, value in fields.items() if heading_key(key) not in _UNPRINTED}
    keys = {heading_key(key): key for key in reversed(rest)}
    parts: dict[str, str] = {}
    for role, names in ROLES.items():
        key = next((keys[name] for name in names if name in keys and in_words(rest[keys[name]])), None)
        parts[role] = "" if key is None else in_words(rest.pop(key))
    if (front := parts.pop("front")) and is_file_name(front):
        return Face(parts["name"], art=front, is_picture=True, back=parts["back"], family=family)
    if front and parts["text"]:
        rest["Front"] = front
    parts["text"] = parts["text"] or front
    seat = next((keys[key] for key in _SEATS if key in keys and type(rest[keys[key]]) is int), None)
    seat = seat if seat and 0 <= rest[seat] < 8 else None
    named_colour = _colour(parts["colour"])
    colour = named_colour or (seat and mixed(seat_colour(rest[seat]), "#000000", 0.3))
    if seat:
        parts["kind"] = " · ".join(filter(None, [parts["kind"], f"Player {rest.pop(seat) + 1}"]))
    sides = next((keys[key] for key in ("edges", "sides") if key in keys), "")
    if isinstance(rest.get(sides), str) and not rest[sides].isupper():
        rest[sides] = re.findall(r"[^\s,;|/]+", rest[sides])
    is_tile = isinstance(rest.get(sides), str | tuple | list) and len(rest[sides]) in (4, 6)
    edges = tuple(map(in_words, rest.pop(sides))) if is_tile else ()
    numbers, details = _sorted(rest, parts["name"])
    has_no_words = not any(parts[role] for role in ("name", "cost", "text", "flavour", "suit", "colour"))
    if has_no_words and not numbers and len(details) == 1 and " " in details[0][1] and not family:
        parts["text"] = details.pop()[1]
    is_picture = (
        has_no_words
        and is_file_name(parts["art"])
        and not (parts["kind"] or parts["text"] or numbers or details)
    )
    # Colour alone would say nothing in grey print, or to those who cannot tell it.
    word = "" if _HEX.fullmatch(parts["colour"]) else titled(parts["colour"])
    suit, others = titled(parts.pop("suit")) or word, [*numbers, *details]
    is_bare = not any(parts[role] for role in ("cost", "kind", "text", "flavour", "art"))
    is_unnamed = heading_key(parts["name"]) in ("", "card", heading_key(family))
    rank = ""
    if (
        is_bare
        and is_unnamed
        and len(others) == 1
        and others[0][1]
        and (suit or numbers or not (family or parts["name"]))
    ):
        rank, numbers, details = titled(others[0][1]), [], []
    else:
        parts["kind"] = " · ".join(filter(None, dict.fromkeys([suit, word, titled(parts["kind"])])))
    parts["colour"] = colour or _colour_for(suit or parts["kind"], parts["name"], family)
    is_blank = not (rank or numbers or details or parts["text"] or parts["art"])
    parts["name"] = parts["name"] or family or (parts["kind"] if is_blank else "")
    return Face(
        numbers=tuple(numbers),
        details=tuple(details),
        suit=suit,
        rank=rank,
        edges=edges,
        family=family,
        is_picture=is_picture,
        **parts,
    )


def _sorted(fields: Mapping[str, Any], name: str) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Return the numbers and the other details that are worth printing."""
    numbers, details = [], []
    for key, value in fields.items():
        heading, words = "VP" if key == "vp" else titled(key), in_words(value)
        if value is True:
            details.append((titled(heading.removeprefix("Is ")), ""))
        elif _NUMBER.fullmatch(words) and heading_key(key) != "answer":
            numbers.append((heading, words))
        # A field that repeats the name is the rules' key to the card's effect.
        elif words and value is not False and heading_key(words) != heading_key(name):
            details.append((heading, words))
    if len(numbers) > _FEW_NUMBERS:
        numbers = [(heading, words) for heading, words in numbers if words != "0"]
    return numbers, details


def _colour(text: str) -> str | None:
    if found := _HEX.fullmatch(text):
        return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1].lower())
    return next((COLOURS[word] for word in re.findall(r"\w+", text.casefold()) if word in COLOURS), None)


def _colour_for(kind: str, name: str, family: str) -> str:
    """Return the colour that a card is named for, or else one that all of its kind share."""
    words = re.findall(r"\w+", kind.casefold())
    usual = next((COLOURS[colour] for word, colour in _USUAL_COLOURS.items() if word in words), None)
    group = words[0] if words else family
    return (
        _colour(kind)
        or COLOURS.get(name.casefold())
        or usual
        or (None if kind else _colour(name))
        or _PALETTE[zlib.crc32(group.encode()) % len(_PALETTE)]
    )


def face_of(card: object) -> Face:
    """Return the face of a sheet's row, a dataclass, an enum's member, a mapping or a plain value."""
    if isinstance(card, Face):
        return card
    is_plain = type(card).__module__ == "builtins"
    return face_from(fields_of_card(card), "" if is_plain else titled(type(card).__name__))
