"""The value that stands for any JSON, for what has no one type until the game is played."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Final

from playtable.bagel import limits
from playtable.bagel.runtime.faults import Excess
from playtable.bagel.runtime.numerals import NAN, digits_of, number_in
from playtable.compiler.primitives import rare, wrapping_add, wrapping_multiply

if TYPE_CHECKING:
    from playtable.bagel.runtime.entities import Entity

ABSENT: Final = 0
NOTHING: Final = 1
TRUTH: Final = 2
NUMBER: Final = 3
TEXT: Final = 4
LIST: Final = 5
OBJECT: Final = 6
ENTITY: Final = 7


@dataclass(frozen=True, eq=False)
class Value:
    """Null, a boolean, a number, text, a list, an object or an entity.

    Text is kept as UTF-16 `codes`, since compiled rules cannot look into a `str` made during play.
    """

    tag: int
    number: float = 0.0
    """What arithmetic converts it to."""
    digest: int = 0
    codes: tuple[int, ...] = ()
    items: tuple[Value, ...] = ()
    keys: tuple[Value, ...] = ()
    entity: Entity | None = None
    size: int = 1
    """Its items and letters at any depth. A part that is there twice counts twice, as it does to a reader."""
    levels: int = 0

    @property
    def is_null(self) -> bool:
        return self.tag <= NOTHING

    @property
    def is_true(self) -> bool:
        if self.tag == TEXT:
            return len(self.codes) > 0
        return self.tag > TEXT or is_nonzero(self.number)

    def equals(self, other: Value) -> bool:
        """Equality that never converts. Lists, objects and entities are equal only to themselves."""
        if self.tag != other.tag:
            return self.is_null and other.is_null
        if self.tag == TEXT:
            return self.is_text(other)
        if self.tag == ENTITY:
            return self.entity is other.entity
        return self is other if self.tag > TEXT else self.number == other.number

    def is_text(self, other: Value) -> bool:
        return self is other or (self.digest == other.digest and self._has_codes_of(other))

    @rare
    def _has_codes_of(self, other: Value) -> bool:
        return self.tag == TEXT and other.tag == TEXT and self.codes == other.codes

    def fits(self, wanted: Value) -> bool:
        """Whether this attribute is what a matcher asks for. A list or object need only be contained."""
        if wanted.tag == TEXT:
            return self.is_text(wanted)
        return self._fits_other(wanted)

    @rare
    def _fits_other(self, wanted: Value) -> bool:
        if wanted.tag != LIST and wanted.tag != OBJECT:
            return self.tag != ABSENT and self.equals(wanted)
        if wanted.tag == LIST:
            return self.tag == LIST and all(
                any(item.fits(part) for item in self.items) for part in wanted.items
            )
        return self.tag >= OBJECT and all(
            self.at(key).fits(wanted.items[place]) for place, key in enumerate(wanted.keys)
        )

    def matches(self, matcher: Value) -> bool:
        if matcher.tag != OBJECT:
            return False
        for place, key in enumerate(matcher.keys):
            if not (
                key.is_text(STATE) or key.is_text(STATE_GROUPS) or self.get(key).fits(matcher.items[place])
            ):
                return False
        return True

    def lookup(self, key: Value) -> Value:
        """A key of an object."""
        for place, known in enumerate(self.keys):
            if known.is_text(key):
                return self.items[place]
        return MISSING

    def get(self, key: Value) -> Value:
        """An attribute of an entity, or a key of an object."""
        return self.lookup(key) if self.entity is None else self.entity.get(key)

    def item(self, index: int) -> Value:
        if self.tag == LIST and 0 <= index < len(self.items):
            return self.items[index]
        return self._item_of_other(index)

    @rare
    def _item_of_other(self, index: int) -> Value:
        if self.tag == TEXT and 0 <= index < len(self.codes):
            return from_codes([self.codes[index]])
        return self.lookup(number(index).as_text()) if self.tag == OBJECT else MISSING

    def at(self, step: Value) -> Value:
        """One step of a path."""
        if self.entity is not None:
            return self.entity.field(step)
        if self.tag == OBJECT:
            return self.lookup(step.as_text())
        if step.is_text(LENGTH):
            return self.length()
        return self.item(int(step.number)) if step.tag >= NUMBER and is_whole(step.number) else MISSING

    def relative(self, step: Value) -> Value:
        """The first step of a `relativePath`: an attribute, or else a field."""
        found = self.get(step)
        return self.at(step) if found.tag == ABSENT else found

    def length(self) -> Value:
        if self.tag == TEXT:
            return number(len(self.codes))
        return number(len(self.items)) if self.tag == LIST else MISSING

    def listed(self) -> tuple[Value, ...]:
        """The items of a list. Anything else has none."""
        return self.items if self.tag == LIST else NULL.items

    def each(self) -> list[Value]:
        """The items of a list, or else the value alone. Null has none."""
        return list(self.listed()) if self.tag == LIST or self.is_null else [self]

    def flattened(self) -> Value:
        if self.tag != LIST:
            return NULL
        flat: list[Value] = []
        for item in self.items:
            if item.tag == LIST:
                flat.extend(item.items)
            else:
                flat.append(item)
        return list_of(flat)

    def picked(self, keys: Value) -> Value:
        found = [key for key in keys.items if self.get(key).tag != ABSENT]
        return _whole(OBJECT, NAN, tuple(found), tuple([self.get(key) for key in found]))

    def with_key(self, key: Value, value: Value) -> Value:
        """This object with one key set."""
        items = list(self.items)
        stored = NULL if value.is_null else value
        for place, known in enumerate(self.keys):
            if known.is_text(key):
                items[place] = stored
                return _whole(OBJECT, NAN, self.keys, tuple(items))
        keys = list(self.keys)
        keys.append(key)
        items.append(stored)
        return _whole(OBJECT, NAN, tuple(keys), tuple(items))

    def restored(self, key: Value, before: Value) -> Value:
        """This object with a key as `lookup` once found it, which may be absent."""
        if before.tag != ABSENT:
            return self.with_key(key, before)
        return self.picked(list_of([known for known in self.keys if not known.is_text(key)]))

    def under(self, other: Value) -> Value:
        """This object with another laid over it."""
        merged = self
        for place, key in enumerate(other.keys):
            merged = merged.with_key(key, other.items[place])
        return merged

    def as_text(self) -> Value:
        if self.tag == TEXT:
            return self
        if self.tag == NUMBER:
            return from_codes(digits_of(self.number))
        if self.tag == TRUTH:
            return _TRUE_TEXT if self.number else _FALSE_TEXT
        if self.tag == LIST:
            return joined(_COMMA, self)
        return _NULL_TEXT if self.is_null else _OBJECT_TEXT

    def __str__(self) -> str:
        units = b"".join(code.to_bytes(2, "little") for code in self.as_text().codes)
        return units.decode("utf-16-le", "surrogatepass")


def is_nonzero(amount: float) -> bool:
    return amount < 0 or amount > 0


def is_whole(amount: float) -> bool:
    return abs(amount) < 1e15 and amount == math.floor(amount)


def number(amount: float) -> Value:
    return Value(NUMBER, float(amount))


def truth(holds: bool) -> Value:
    return TRUE if holds else FALSE


def _require_room(size: int) -> None:
    if size > limits.VALUE_SIZE:
        raise Excess(
            f"this makes a value of more than {limits.VALUE_SIZE:,} items and letters. "
            "Look for a list or text that is joined to itself."
        )


def _whole(tag: int, amount: float, keys: tuple[Value, ...], items: tuple[Value, ...]) -> Value:
    """A list or an object."""
    size, levels = 1, 0
    for item in items:
        size += item.size
        levels = max(levels, item.levels)
    _require_room(size)
    if levels >= limits.VALUE_LEVELS:
        raise Excess(
            f"this makes a value that is more than {limits.VALUE_LEVELS} levels deep. "
            'To add to a list, join another to it with "||".'
        )
    return Value(tag, amount, items=items, keys=keys, size=size, levels=levels + 1)


def from_codes(codes: list[int]) -> Value:
    _require_room(len(codes))
    digest = 1
    for code in codes:
        digest = wrapping_add(wrapping_multiply(digest, 0x100000001B3), code + 1)
    return Value(TEXT, number_in(codes), digest, tuple(codes), size=max(1, len(codes)))


def list_of(items: Iterable[Value]) -> Value:
    kept = list(items)
    amount = NAN if len(kept) > 1 else kept[0].number if kept else 0.0
    return _whole(LIST, amount, NULL.keys, tuple(kept))


def object_of(keys: Value, items: list[Value]) -> Value:
    """An object, from a list of its keys and a list of their values."""
    return _whole(OBJECT, NAN, keys.items, tuple(items))


def reference(entity: Entity | None) -> Value:
    return NULL if entity is None else Value(ENTITY, NAN, entity=entity)


def references(entities: list[Entity]) -> Value:
    return list_of([reference(entity) for entity in entities])


def seat_text(seat: int) -> Value:
    return _SEATS[seat]


def joined(separator: Value, parts: Value) -> Value:
    if parts.tag != LIST:
        return NULL
    codes: list[int] = []
    for place, part in enumerate(parts.items):
        if place:
            codes.extend(separator.as_text().codes)
        if not part.is_null:
            codes.extend(part.as_text().codes)
        _require_room(len(codes))
    return from_codes(codes)


@functools.lru_cache(maxsize=1 << 16)
def _text(text: str) -> Value:
    units = text.encode("utf-16-le", "surrogatepass")
    return from_codes([units[place] | units[place + 1] << 8 for place in range(0, len(units), 2)])


def constant(data: Any) -> Value:
    """The value of some JSON. Call it before play."""
    if data is None:
        return NULL
    if isinstance(data, bool):
        return truth(data)
    if isinstance(data, str):
        return _text(data)
    if isinstance(data, dict):
        return object_of(constant(list(data)), [constant(item) for item in data.values()])
    return list_of(map(constant, data)) if isinstance(data, list | tuple) else number(data)


MISSING: Final = Value(ABSENT)
NULL: Final = Value(NOTHING)
TRUE: Final = Value(TRUTH, 1.0)
FALSE: Final = Value(TRUTH, 0.0)
EMPTY: Final = Value(OBJECT, NAN)
LENGTH: Final = constant("length")
STATE: Final = constant("state")
STATE_GROUPS: Final = constant("stateGroups")
_SEATS: Final = tuple(constant(str(seat)) for seat in range(62))
_COMMA: Final = constant(",")
_TRUE_TEXT: Final = constant("true")
_FALSE_TEXT: Final = constant("false")
_NULL_TEXT: Final = constant("null")
_OBJECT_TEXT: Final = constant("[object Object]")
