"""The classes that have objects, their fields, and the live objects that must fit those."""

from __future__ import annotations

import enum
import types
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.inference.facts import Facts
from playtable.compiler.inference.hints import Reader, upcast, variables_of
from playtable.compiler.inference.live_types import LiveTypes, Untypable, parts_of_tuple
from playtable.compiler.inference.relations import differs_in_width, join, join_or_mix
from playtable.compiler.ir import Field
from playtable.compiler.live import attributes_of, is_foreign, parts_of
from playtable.compiler.prelude import STAND_INS, is_prelude
from playtable.compiler.prelude.live import Storage, fields_of_container
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.primitives import Constant
from playtable.compiler.records import Record, field_for, fields_of_record
from playtable.compiler.types import (
    BITS,
    FLOAT,
    INT,
    MIXED,
    NEVER,
    STR,
    Array,
    Choice,
    Instance,
    Scalar,
    Tuple,
    Type,
    Union,
    present,
)

MISSING: Any = object()
INTS_AS_FLOATS = "ints are held as floats"
"""The fact that somewhere a float stands for what is an int under CPython."""
HAS_STRING_ENUMS = "some enum member is a string"
MEMBERS_HELD_AS = "enum members are held as"
LOOKALIKES = "values that read otherwise are held as"
_CHANGEABLE = (list, dict, set, deque)


def class_default(cls: type, name: str) -> Any:
    """What an object without an attribute of its own gives for it."""
    for base in cls.__mro__:
        if name in vars(base):
            value = vars(base)[name]
            return MISSING if isinstance(value, types.MemberDescriptorType | property) else value
    return MISSING


class Classes:
    """Nothing is looked at until compiled code reaches it, so other attributes may hold anything."""

    def __init__(self, facts: Facts, linked: type | None) -> None:
        self.facts = facts
        self.linked = linked
        self.live_types = LiveTypes(facts)
        self.widest_bits = 1
        self.digests_text = False
        """Whether text made during play is held as a digest, in place of nothing."""
        self.builds_strings = False
        """Whether it is built instead, where it can be."""
        self.lives: dict[Instance, list[object]] = {}
        """The live objects of each exact type."""
        self._attributes: dict[int, dict[str, Any]] = {}
        self._admitted: dict[tuple[int, Type], object] = {}
        self._fields: dict[type, dict[tuple[Instance, str], Field]] = {}
        self._pending: list[tuple[object, Type]] = []
        self._first_seen_as: dict[int, Instance] = {}
        self._aliases: dict[int, dict[Field, None]] = {}
        """The fields that hold each changeable container."""
        self.derivations: dict[Hashable, Callable[[str], str]] = {}
        """The ways in which the code makes one string from another."""

    # Classes

    def exact_types(self, of: Instance) -> list[Instance]:
        """The classes that a value of this type can really have."""
        if is_prelude(of.cls):
            return [of]
        known: list[Instance] = self.facts.members(("subclasses", of.cls))
        return [exact for exact in known if upcast(exact, of.cls) is of] if of.arguments else known

    def is_always_empty(self, of: Type) -> bool:
        """Whether this is a container of objects of which there are none, such as a feature left unused."""
        if not isinstance(of, Instance) or not is_prelude(of.cls) or not of.arguments:
            return False
        item = of.arguments[0]
        if not isinstance(item, Instance):
            return False
        # A live container's items are admitted only once they are read, which asking this may forestall.
        if self.facts.get(("filled", of)):
            return False
        self.facts.rely_on(("objects", item))
        return item not in self.lives if is_prelude(item.cls) else not self.exact_types(item)

    def note_mixed(self, exact: Instance) -> None:
        self.facts.add(("subclasses", object), exact)

    def note_made(self, exact: Instance) -> None:
        self.register(exact)
        self.facts.set(("made", exact), True)

    def shared_value(self, of: Instance, field: Field) -> Any:
        """What a field holds in every object of a `Constant` class, or MISSING if they may differ."""
        if not issubclass(of.cls, Constant):
            return MISSING
        values = []
        for exact in self.exact_types(of):
            self.facts.rely_on(("objects", exact))
            values += [self.attributes(live).get(field.name, MISSING) for live in self.lives[exact]]
            if self.facts.get(("made", exact)):
                return MISSING
        first = values[0] if values else MISSING
        is_shared = all(
            each is first or (type(each) is int is type(first) and each == first) for each in values
        )
        return first if is_shared else MISSING

    def register(self, exact: Instance) -> None:
        if exact not in self.lives:
            self.lives[exact] = []
            self.facts.changed(("objects", exact))
            if not is_prelude(exact.cls):
                for base in exact.cls.__mro__[:-1]:
                    self.facts.add(("subclasses", base), exact)
                for field in self._fields_of(exact):
                    self._fit_in(field, class_default(exact.cls, field.name))
                self._drain()

    # Fields

    def field(self, exact: Instance, name: str) -> Field | None:
        """The field that holds this attribute, if objects of the class have their own."""
        order = exact.cls.__mro__
        if is_prelude(exact.cls):
            declarer = next((base for base in order if name in declarations_of(base).annotations), None)
            return None if declarer is None else self._field(exact, declarer, name)
        stored = self.facts.members(("stored", name))
        if not any(base in stored or name in declarations_of(base).assigned for base in order):
            return None
        for base in reversed(order):
            declared = declarations_of(base)
            mentioned = name in declared.assigned or name in declared.annotations or name in vars(base)
            if (mentioned or base in stored) and not is_foreign(base) and (owner := upcast(exact, base)):
                return self._field(owner, base, name)
        return None

    def note_stored(self, cls: type, name: str) -> None:
        """Learn that objects of a class are given an attribute that its methods never assign."""
        self.facts.add(("stored on", cls), name)
        self.facts.add(("stored", name), cls)

    def _field(self, owner: Instance, declarer: type, name: str) -> Field:
        fields = self._fields.setdefault(owner.cls, {})
        if (owner, name) not in fields:
            fields[owner, name] = field = Field(owner, name)
            self._read_annotation(field, declarer)
            self._refit(field)
        return fields[owner, name]

    def _read_annotation(self, field: Field, declarer: type) -> None:
        declared = declarations_of(declarer)
        annotation = declared.annotations.get(field.name) or declared.from_parameters.get(field.name)
        seen = upcast(field.owner, declarer)
        if annotation is None or seen is None:
            return
        reader = Reader.of(declarer, variables_of(seen), self.linked)
        values = self._live_values(field)
        stated = reader.type_of(annotation)
        if stated is not None and field.name in declared.annotations:
            field.type, field.is_annotated = stated, True
        elif stated is not None or values:
            guess = stated or replace(reader, settles=True).type_of(annotation)
            if guess is not None and all(self.live_types.conforms(value, guess) for value in values):
                field.type = guess

    def type_of(self, field: Field) -> Type:
        resolved = self.facts.resolve(field.type)
        if resolved is not field.type:
            self._retype(field, resolved)
        self.facts.rely_on(field)
        return field.type

    def widen(self, field: Field, to: Type) -> bool:
        """Make a field hold values of another type too, and say whether it now does."""
        joined = join_or_mix(self.facts.resolve(field.type), to)
        if joined is None or joined is field.type:
            return False
        self._retype(field, joined)
        return True

    def _retype(self, field: Field, to: Type) -> None:
        field.type = to
        self.facts.changed(field)
        self._refit(field)

    def _holders(self, field: Field) -> list[Instance]:
        if is_prelude(field.owner.cls):
            return [field.owner] if field.owner in self.lives else []
        cls = field.owner.cls
        return [
            exact for exact in self.lives if cls in exact.cls.__mro__ and upcast(exact, cls) is field.owner
        ]

    def _fields_of(self, exact: Instance) -> list[Field]:
        bases = [exact.cls] if is_prelude(exact.cls) else exact.cls.__mro__
        fields = [field for base in bases for field in self._fields.get(base, {}).values()]
        return [field for field in fields if upcast(exact, field.owner.cls) is field.owner]

    def _live_values(self, field: Field) -> list[Any]:
        values = []
        for exact in self._holders(field):
            values.append(class_default(exact.cls, field.name))
            values += [self.attributes(live).get(field.name, MISSING) for live in self.lives[exact]]
        return [value for value in values if value is not MISSING]

    def _refit(self, field: Field) -> None:
        for value in self._live_values(field):
            self._fit_in(field, value)
        self._drain()

    def _fit_in(self, field: Field, value: Any) -> None:
        """Make sure that a field's type describes a live value."""
        if value is MISSING or field.problem:
            return
        if self.live_types.conforms(value, field.type):
            self._pending.append((value, field.type))
            if isinstance(value, _CHANGEABLE) and not is_prelude(field.owner.cls):
                self._agree_with_aliases(field, value)
            return
        values = self._live_values(field)
        try:
            found = self.live_types.infer(values, field)
        except Untypable as what:
            field.problem = f"it holds {what}"
        else:
            for candidate in (join(self.facts.resolve(field.type), found), found):
                if candidate is None or (
                    candidate is found
                    and field.type is not NEVER
                    and field.is_annotated
                    and not differs_in_width(field.type, found)
                ):
                    continue
                if all(self.live_types.conforms(each, candidate) for each in values):
                    self._retype(field, candidate)
                    return
            unfit = "a value that is too large or of a refused kind"
            field.problem = (
                f"it is a {field.type} but holds a {found}" if field.is_annotated else f"it holds {unfit}"
            )
        self.facts.changed(field)

    def _agree_with_aliases(self, field: Field, container: Any) -> None:
        """One container has one layout, so an unannotated attribute follows the others that hold it."""
        aliases = self._aliases.setdefault(id(container), {})
        aliases[field] = None
        for one, other in [pair for alias in aliases for pair in ((field, alias), (alias, field))]:
            if one is not other and not self.live_types.identify(present(one.type), present(other.type)):
                is_of_numbers = any(isinstance(item, int | float) for item in parts_of(container))
                if not one.is_annotated and not is_of_numbers:
                    self.widen(one, self.facts.resolve(present(other.type)))

    # Live objects

    def attributes(self, live: object) -> dict[str, Any]:
        if id(live) not in self._attributes:
            self._attributes[id(live)] = fields_of_container(live) or attributes_of(live)
        return self._attributes[id(live)]

    def admit(self, value: object, of: Type) -> None:
        """Note that compiled code can reach a live value, which conforms to this type."""
        self._pending.append((value, of))
        self._drain()

    def note_string(self, string: str) -> None:
        """Learn that a string can occur in play, and so may be the name of an attribute."""
        self.facts.set(("string", str.__str__(string)), True)
        if isinstance(string, enum.Enum):
            self.facts.set(HAS_STRING_ENUMS, True)

    def note_lookalike(self, cls: type, held_as: Type) -> None:
        """Learn that a bool or an enum member is held as an int or a string, which may not read the same."""
        if issubclass(cls, enum.Enum):
            self.facts.set((MEMBERS_HELD_AS, held_as), True)
        if not issubclass(cls, enum.ReprEnum) or cls.__str__ not in (int.__repr__, str.__str__):
            self.facts.set((LOOKALIKES, held_as), True)

    def readmit(self) -> None:
        """Register again the generic objects whose type arguments have been learned since."""
        for exact, lives in list(self.lives.items()):
            resolved = self.facts.resolve(exact)
            if resolved is not exact and not is_prelude(exact.cls):
                self._pending += [(live, resolved) for live in lives]
        self._drain()

    def _drain(self) -> None:
        while self._pending:
            value, of = self._pending.pop()
            of = present(of)
            if isinstance(of, Union) and value is not None:
                of = self.live_types.member_for(value, of)
            if of in (INT, STR) and value is not None and type(value) not in (int, str):
                self.note_lookalike(type(value), of)
            if isinstance(value, tuple) and type(value) is not getattr(of, "cls", tuple):
                self.facts.set((LOOKALIKES, tuple), True)
            if isinstance(value, str):
                self.note_string(value)
            if of is FLOAT and isinstance(value, int):
                self.facts.set(INTS_AS_FLOATS, True)
            elif of is BITS and isinstance(value, int):
                self.widest_bits = max(self.widest_bits, value.bit_length())
            elif value is not None and not isinstance(of, Scalar) and (id(value), of) not in self._admitted:
                self._admitted[id(value), of] = value
                self._look_into(value, of)

    def _look_into(self, value: Any, of: Type) -> None:
        if isinstance(of, Choice):
            self.facts.add(of, value)
        elif isinstance(of, Tuple):
            self._pending += reversed(list(zip(parts_of_tuple(value), of.items, strict=True)))
        elif isinstance(of, Array):
            items = value.items if isinstance(value, Storage) else value
            self._pending += [(item, of.item) for item in reversed(items)]
        elif isinstance(of, Instance):
            exact = self.live_types.exact_type(value, of)
            if exact is of or (id(value), exact) not in self._admitted:
                self._admitted[id(value), exact] = value
                self._add_live(value, exact)
            if of is MIXED:
                self.note_mixed(exact)

    def _add_live(self, live: object, exact: Instance) -> None:
        if issubclass(exact.cls, Record):
            assert isinstance(live, dict)
            self.attributes(live).update(fields_of_record(live))
            for key in live:
                self.note_stored(exact.cls, field_for(key))
        self.register(exact)
        self.lives[exact].append(live)
        if type(live) in STAND_INS and isinstance(live, _CHANGEABLE) and exact.cls is not ListOrTuple:
            self.live_types.identify(exact, self._first_seen_as.setdefault(id(live), exact))
        if isinstance(live, Constant):
            self.facts.changed(("objects", exact))
        attributes = self.attributes(live)
        if is_prelude(exact.cls) and live:
            self.facts.set(("filled", exact), True)
        if not is_prelude(exact.cls) and not issubclass(exact.cls, Record):
            for name in attributes:
                if not any(name in declarations_of(base).assigned for base in exact.cls.__mro__):
                    self.note_stored(exact.cls, name)
        for field in self._fields_of(exact):
            self._fit_in(field, attributes.get(field.name, MISSING))
