"""Reading one card, tile or piece out of a projection."""

from __future__ import annotations

import dataclasses
import enum
import functools
import inspect
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Final

from playtable.compiler.live import attributes_of
from playtable.engine.display.layout.inventory import Face, in_words
from playtable.engine.display.layout.usage import Usage
from playtable.engine.display.text import Wording
from playtable.engine.display.views import data_of
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import SCALARS, Kind, Part, titled

_UNSEEN: Final = Face("", "?")
_EDGES: Final = ("edges", "sides", "borders")
_SIDES: Final = (("north", "east", "south", "west"), ("top", "right", "bottom", "left"), ("n", "e", "s", "w"))
_TEXTS: Final = ("text", "description", "rules_text")
_NAMES: Final = ("name", "title")
_LEAVES: Final = (*SCALARS, Kind.CELL)
_MOST_KEPT: Final = 4096
_OWNERS: Final = ("owner", "seat", "player", "side")
_LONGEST_FIELD: Final = 8


def seat_face(seat: int) -> Face:
    return Face(f"seat {seat}", "", owner=seat)


class Reader:
    """Makes the faces of one seat's projection. Things that look alike are read once a game."""

    def __init__(self, names: Sequence[str], seat: int | None, usage: Usage) -> None:
        self.wording = Wording(names, seat)
        self._usage = usage

    def pieces(self, part: Part) -> list[Face]:
        """Return what lies on one cell."""
        is_stack = part.kind in (Kind.PILE, Kind.HAND, Kind.SECRET, Kind.SET) or (
            part.kind is Kind.LIST and not isinstance(part.value, tuple)
        )
        faces = [
            _UNSEEN if each is None else self.face(each) for each in (part.parts if is_stack else [part])
        ]
        faces = [face if face.owner is not None else _owned(face, len(self.wording.names)) for face in faces]
        return [face for face in faces if face.owner is not None or face.title.strip(" .")]

    def face(self, card: Part, without: tuple[str, ...] = ()) -> Face:
        """Return a thing's face. For a unit, `without` are the fields that say where it is."""
        if card.kind is not Kind.RECORD and card.parts:
            return self._read(card)
        known = self._usage.faces
        try:
            key = (card.node, card.owner, without, _identity(card))
            face = known.get(key)
        except TypeError:  # A frozen card that holds a dict, say.
            key, face = None, None
        if face is None:
            face = self._read(card)
            if without:
                fields = {name: value for name, value in face.fields.items() if name not in without}
                face = dataclasses.replace(face, fields=fields, owner=card.owner)
            if len(known) > _MOST_KEPT:
                known.clear()
            if key is not None:
                known[key] = face
        return face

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
            if (field.kind in SCALARS or card.node.title or _is_short(field)) and key != owner_field
        }
        rows = {str(key): field for key, field in card.items() if field.kind is Kind.RECORD and field.name}
        own = next((fields.pop(key) for key in _NAMES if fields.get(key)), None)
        kind = self.face(next(iter(rows.values()))) if len(rows) == 1 and not own else None
        if kind is None:
            fields |= {key: self.face(row).title for key, row in rows.items()}
        fields |= {key: field.value.name for key, field in card.items() if field.kind is Kind.CELL}
        fields.pop("name", None)
        own = own or (kind and kind.title)
        title = card.node.title or ("Piece" if card.kind is Kind.MAP else card.label)
        text = next((fields.pop(key) for key in _TEXTS if fields.get(key)), _own_doc(type(card.value)))
        fields.pop("text", None)
        face = Face(name, in_words(own or title), fields, card.owner if owner_field else None, str(text))
        alias = own if isinstance(own, str) and own != name and kind is None else ""
        is_row = card.kind is Kind.RECORD and not card.node.title and card.is_constant
        is_open = is_row and all(name[0] != "_" for name in attributes_of(card.value))
        return dataclasses.replace(
            face,
            row=card.value if is_open else None,
            folder=self._usage.json_folder,
            alias=alias,
            is_named=bool(own),
            kind=kind,
            places=tuple(value for value in fields.values() if isinstance(value, str)),
            edges=_edges(fields),
        )


@functools.lru_cache(maxsize=1024)
def _owned(piece: Face, players: int) -> Face:
    """Return a piece as a seat's, if it has a field such as `side` that the schema could not be sure of."""
    key = next(
        (key for key in _OWNERS if type(piece.fields.get(key)) is int and 0 <= piece.fields[key] < players),
        None,
    )
    fields = {name: value for name, value in piece.fields.items() if name != key}
    return piece if key is None else dataclasses.replace(piece, fields=fields, owner=piece.fields[key])


def _identity(part: Part | None) -> tuple[Any, ...] | None:
    """Return what a face depends on: a value that cannot change, or else all that is seen of it."""
    if part is None:
        return None
    cls = type(part.value)
    if (not part.parts and part.kind in _LEAVES) or (
        part.name and part.kind is Kind.RECORD and isinstance(part.value, Hashable)
    ):
        return part.kind, cls, part.value, part.name
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    return (
        cls,
        part.name,
        part.value if is_frozen else None,
        tuple(part.keys or ()),
        *map(_identity, part.parts),
    )


@functools.lru_cache(maxsize=1024, typed=True)
def title_of(key: Hashable) -> str:
    """Return what people call a key or a member of an enum."""
    word = notation_of(key)
    return titled(word.replace("-", " ") if isinstance(key, enum.Enum) and len(word) > 2 else word)


def _is_short(field: Part) -> bool:
    """Return whether a collection is few enough words and numbers to be printed, as a cost in goods is."""
    is_few = (
        field.kind in (Kind.LIST, Kind.TUPLE, Kind.SET, Kind.MAP) and 0 < len(field.parts) <= _LONGEST_FIELD
    )
    return is_few and all(
        each and (each.kind in (Kind.TEXT, Kind.ENUM, Kind.NUMBER) or _is_pair(each)) for each in field.parts
    )


def _is_pair(part: Part) -> bool:
    return isinstance(part.value, tuple) and len(part.parts) == 2 and _is_short(part) and not part.name


def _data(field: Part) -> Any:
    # A suit's own notation may be one letter, and its name says more.
    if isinstance(field.value, enum.Enum):
        return field.value.name.lower().replace("_", " ")
    if not _is_short(field):
        return data_of(field, None)
    if field.kind is Kind.MAP:
        return {title_of(key).lower(): _data(each) for key, each in field.items()}
    items = [_data(each) for _, each in field.items()]
    is_amounts = all(isinstance(each, list) and [type(n) for n in each] == [str, int] for each in items)
    return dict(items) if is_amounts and len(dict(items)) == len(items) else items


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
