"""Writing, for each type, the Python function that unpacks a value of it from memory."""

from __future__ import annotations

import collections
import functools
import struct
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, Protocol

from playtable.compiler.backend.image import Image
from playtable.compiler.backend.layout import Leaf, Packing
from playtable.compiler.backend.live_objects import Region
from playtable.compiler.ir import Field
from playtable.compiler.program_key import is_library
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    TEXT,
    WIDE,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    Union,
    is_empty,
    is_flag,
)

_FORMATS: Final = {"i1": "?", "i8": "b", "i16": "h", "i32": "i", "i64": "q", "double": "d"}


class Undecodable(Exception):
    """Compiled code does not keep all that CPython would, such as text that is only shown."""


class Objects(Protocol):
    """The objects of one state, by address."""

    def __getitem__(self, address: int, /) -> Any: ...


ReadFields = Callable[[Objects, bytes, int], dict[str, Any]]
"""Takes the objects, the memory and an object's address."""
ReadItems = Callable[[Objects, bytes, int], list[Any]]
"""Takes the objects, the bytes of an array's items, and their count."""


class Readers:
    """Makes the readers of one program. Their source holds names and numbers, never the author's text."""

    def __init__(self, image: Image) -> None:
        self._image = image
        self._layout = image.layout
        self._globals: dict[str, Any] = {}
        self.of_fields: Callable[[Instance, frozenset[str]], ReadFields] = functools.cache(self._of_fields)
        self.of_items: Callable[[Type], ReadItems] = functools.cache(self._of_items)

    def _of_fields(self, exact: Instance, unread: frozenset[str]) -> ReadFields:
        """Return a reader of an object's fields. Those named in `unread` are given as their addresses."""
        layout, entries, optional = self._layout, [], []
        places: list[tuple[int, Leaf]] = []
        for field in self._stored_fields(exact):
            names = self._place(layout.packing(field.type), layout.offsets[field], places)
            value = next(names) if field.name in unread else self._value(field.type, names)
            if field.may_be_unset:
                flag = next(self._place(layout.packing(BOOL), layout.flag_offset(field), places))
                optional.append(f"    if {flag}: fields[{field.name!r}] = {value}")
            else:
                entries.append(f"{field.name!r}: {value}")
        unpacker, targets = _unpacker(places, 0)
        reader: ReadFields = self._define(
            "def read(objects, memory, at):",
            f"    {targets} = {self._name(unpacker.unpack_from)}(memory, at)",
            f"    fields = {{{', '.join(entries)}}}",
            *optional,
            "    return fields",
        )
        return reader

    def _of_items(self, item: Type) -> ReadItems:
        places: list[tuple[int, Leaf]] = []
        packing = self._layout.item_packing(item)
        value = self._value(item, self._place(packing, 0, places))
        unpacker, targets = _unpacker(places, packing.size)
        loop = f"{targets} in {self._name(unpacker.iter_unpack)}(memory)" if places else "_ in range(count)"
        reader: ReadItems = self._define(f"def read(objects, memory, count): return [{value} for {loop}]")
        return reader

    def _stored_fields(self, exact: Instance) -> Iterator[Field]:
        """The library's own text is only for showing, so it stays as it began."""
        for field in self._layout.live_objects.fields_of(exact):
            if not (field.type is TEXT and is_library(field.owner.cls)):
                yield field

    def _place(self, packing: Packing, start: int, places: list[tuple[int, Leaf]]) -> Iterator[str]:
        """Add a value's leaves to `places`, and return the names of the variables that will hold them."""
        first = len(places)
        places += [(start + offset, leaf) for offset, leaf in zip(packing.offsets, packing.held, strict=True)]
        return iter([f"leaf{number}" for number in range(first, len(places))])

    def _value(self, of: Type, leaves: Iterator[str]) -> str:
        """Return the expression for a value whose leaves are in the next of these variables."""
        layout = self._layout
        if of is NONE or is_empty(of):
            return "None"
        if layout.is_nullable(of) or (isinstance(of, Optional) and layout.is_nullable(of.inner)):
            return f"objects[{next(leaves)}]"
        if isinstance(of, Optional):
            flag = next(leaves)
            return f"({self._value(of.inner, leaves)} if {flag} else None)"
        if (only := layout.only_object(of)) is not None:
            return f"objects[{only.address}]"
        if isinstance(of, Union):
            parts = "".join(f"{self._value(part, leaves)}, " for part in of.items)
            return f"next(part for part in ({parts}) if part is not None)"
        if isinstance(of, Tuple):
            parts = "".join(f"{self._value(part, leaves)}, " for part in of.items)
            return f"({parts})" if of.cls is tuple else f"{self._name(_tuple_maker(of.cls))}(({parts}))"
        if isinstance(of, Instance):
            return self._by_value(of, leaves)
        if isinstance(of, Symbol):
            return self._name(of.thing)
        if isinstance(of, Enumeration) and is_flag(of):
            return f"{self._name(of.cls)}({next(leaves)})"
        if isinstance(of, Enumeration | Choice):
            members = list(of.cls) if isinstance(of, Enumeration) else layout.symbols
            return f"{self._name(members)}[{next(leaves)}]"
        if of is BITS and layout.words == 1:
            return f"({next(leaves)} & {(1 << 64) - 1})"
        if of in (BITS, WIDE):
            return f"int.from_bytes({next(leaves)}, 'little', signed={of is WIDE})"
        if of in (INT, BOOL, FLOAT):
            return next(leaves)
        raise Undecodable(f"compiled code does not keep {of}")

    def _by_value(self, of: Instance, leaves: Iterator[str]) -> str:
        """A small frozen object has only the fields in use, so it is looked up among the live ones."""
        live_objects, names = self._layout.live_objects, [next(leaves) for _ in self._layout.leaves(of)]
        parts = iter(names)
        fields = ", ".join(
            f"{field.name!r}: {self._value(field.type, parts)}" for field in live_objects.fields_of(of)
        )
        if of in live_objects.reachability.made:
            return f"{self._name(functools.partial(_made, of.cls))}({{{fields}}})"
        known = collections.defaultdict[tuple[Any, ...], list[Any]](list)
        for static in live_objects.by_type.get(of, ()):
            literals = self._image.literal(static.value, of, static.region is Region.GLOBAL)
            known[tuple(map(_as_unpacked, literals, self._layout.leaves(of)))].append(static.value)
        if any(each != alike[0] for alike in known.values() for each in alike):
            raise Undecodable(f"compiled code does not tell every {of} from the others")
        first = {key: alike[0] for key, alike in known.items()}
        return f"{self._name(first)}[({''.join(f'{name}, ' for name in names)})]"

    def _name(self, thing: object) -> str:
        name = f"known{len(self._globals)}"
        self._globals[name] = thing
        return name

    def _define(self, *lines: str) -> Any:
        defined: dict[str, Any] = {}
        exec(compile("\n".join(lines), "<playtable decoder>", "exec"), self._globals, defined)
        return defined["read"]


def give_attributes(thing: object, attributes: dict[str, Any]) -> None:
    """Give a blank object its attributes, even if it is frozen. It may keep the dict."""
    if hasattr(thing, "__slots__"):
        for name, value in attributes.items():
            object.__setattr__(thing, name, value)
    else:
        object.__setattr__(thing, "__dict__", attributes)


def _made(cls: type, attributes: dict[str, Any]) -> object:
    thing: object = object.__new__(cls)
    give_attributes(thing, attributes)
    return thing


def _tuple_maker(cls: type) -> Callable[[tuple[Any, ...]], Any]:
    if cls is types.MethodType:
        return lambda parts: types.MethodType(*parts)
    return functools.partial(tuple.__new__, cls)


def _format(leaf: Leaf) -> str:
    return _FORMATS.get(leaf.llvm, f"{leaf.size}s")


def _as_unpacked(literal: float, leaf: Leaf) -> object:
    if leaf.llvm == "double":
        return literal
    return struct.unpack(
        "<" + _format(leaf), (int(literal) % (1 << 8 * leaf.size)).to_bytes(leaf.size, "little")
    )[0]


def _unpacker(places: Sequence[tuple[int, Leaf]], size: int) -> tuple[struct.Struct, str]:
    """Return what unpacks the leaves at these offsets, padded to a size, and the variables to assign."""
    order = sorted(range(len(places)), key=lambda number: places[number][0])
    formats, end = ["<"], 0
    for offset, leaf in map(places.__getitem__, order):
        formats.append(f"{offset - end}x{_format(leaf)}")
        end = offset + leaf.size
    formats.append(f"{max(0, size - end)}x")
    return struct.Struct("".join(formats)), f"[{', '.join(f'leaf{number}' for number in order)}]"
