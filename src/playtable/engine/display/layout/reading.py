"""Reading one card, tile or piece out of a projection."""

from __future__ import annotations

import dataclasses
import enum
import inspect
from collections.abc import Mapping, Sequence
from typing import Any, Final

from playtable.compiler.live import attributes_of
from playtable.engine.display.layout.inventory import Face, in_words
from playtable.engine.display.text import Wording
from playtable.engine.display.views import data_of
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import SCALARS, Kind, Part, titled

_UNSEEN: Final = Face("", "?")
_EDGES: Final = ("edges", "sides", "borders")
_SIDES: Final = (("north", "east", "south", "west"), ("top", "right", "bottom", "left"), ("n", "e", "s", "w"))
_TEXTS: Final = ("text", "description", "rules_text")
_LONGEST_FIELD: Final = 8


def seat_face(seat: int) -> Face:
    return Face(f"seat {seat}", "", owner=seat)


class Reader:
    """Makes the faces of one seat's projection, each kind of card once."""

    def __init__(self, names: Sequence[str], seat: int | None) -> None:
        self.wording = Wording(names, seat)
        self._cards: dict[tuple[int, int | None], Face] = {}

    def pieces(self, part: Part) -> list[Face]:
        """Return what lies on one cell."""
        is_stack = part.kind in (Kind.PILE, Kind.HAND, Kind.SECRET, Kind.SET) or (
            part.kind is Kind.LIST and not isinstance(part.value, tuple)
        )
        faces = [
            _UNSEEN if each is None else self.face(each) for each in (part.parts if is_stack else [part])
        ]
        return [face for face in faces if face.owner is not None or face.title.strip(" .")]

    def face(self, card: Part) -> Face:
        if not card.name or card.value is None or card.kind is not Kind.RECORD:
            return self._read(card)
        key = id(card.value), card.owner
        if key not in self._cards:
            self._cards[key] = self._read(card)
        return self._cards[key]

    def _read(self, card: Part) -> Face:
        if card.kind is Kind.SEAT:
            return seat_face(card.value)
        if card.kind is Kind.OPAQUE:
            return Face("", "")
        name = card.name or notation_of(card.value)
        if card.kind in (*SCALARS, Kind.CELL, Kind.REFERENCE):
            return Face(name, title_of(card.value) if card.kind is Kind.ENUM else name)
        if card.keys is None:
            return Face(name, " ".join(self.wording.of(each, outermost=True) for each in card.parts))
        owner_field = card.node.owner_field
        fields = {
            notation_of(key): _data(field)
            for key, field in card.items()
            if (field.kind in SCALARS or card.node.title or _is_words(field)) and key != owner_field
        }
        row = next((field for _, field in card.items() if field.kind is Kind.RECORD and field.name), None)
        kind = None if row is None or "name" in fields else self.face(row)
        own = fields.pop("name", None) or (kind and kind.title)
        title = card.node.title or ("Piece" if card.kind is Kind.MAP else card.label)
        text = next((fields.pop(key) for key in _TEXTS if fields.get(key)), _own_doc(type(card.value)))
        fields.pop("text", None)
        face = Face(name, in_words(own or title), fields, card.owner if owner_field else None, str(text))
        alias = own if isinstance(own, str) and own != name and kind is None else ""
        is_row = bool(card.name) and not card.node.title and card.is_constant
        is_open = is_row and all(name[0] != "_" for name in attributes_of(card.value))
        return dataclasses.replace(
            face,
            row=card.value if is_open else None,
            alias=alias,
            is_named=bool(own),
            kind=kind,
            edges=_edges(fields),
        )


def title_of(key: object) -> str:
    """Return what people call a key or a member of an enum."""
    word = notation_of(key)
    return titled(word.replace("-", " ") if isinstance(key, enum.Enum) and len(word) > 2 else word)


def _is_words(field: Part) -> bool:
    is_short = field.kind in (Kind.LIST, Kind.TUPLE, Kind.SET) and 0 < len(field.parts) <= _LONGEST_FIELD
    return is_short and all(each and each.kind in (Kind.TEXT, Kind.ENUM) for each in field.parts)


def _data(field: Part) -> Any:
    # A suit's own notation may be one letter, and its name says more.
    if isinstance(field.value, enum.Enum):
        return field.value.name.lower().replace("_", " ")
    return [_data(each) for _, each in field.items()] if _is_words(field) else data_of(field, None)


def _edges(fields: Mapping[str, Any]) -> tuple[str, ...]:
    listed = [fields[key] for key in _EDGES if isinstance(fields.get(key), str | list)]
    listed += [[fields[side] for side in sides] for sides in _SIDES if fields.keys() >= set(sides)]
    return next((tuple(map(in_words, edges)) for edges in listed if len(edges) in (4, 6)), ())


def _own_doc(cls: type) -> str:
    """Return the text of a card that is a class of its own, not the account of a class of many cards."""
    is_one_card = cls.__base__ is not object and not issubclass(cls, tuple | Mapping)
    doc = vars(cls).get("__doc__") or ""
    return (
        " ".join(inspect.cleandoc(doc).split())
        if is_one_card and not doc.startswith(cls.__name__ + "(")
        else ""
    )
