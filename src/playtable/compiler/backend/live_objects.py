"""The live objects that the reachable code can get at, and the part of memory that each belongs in."""

from __future__ import annotations

import enum
from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from playtable.compiler.backend.reachability import Reachability
from playtable.compiler.inference.classes import MISSING, Classes, class_default
from playtable.compiler.inference.hints import upcast
from playtable.compiler.inference.live_types import parts_of_tuple
from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Const, Field
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.live import Contents, Storage, TupleItems
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.primitives import Constant
from playtable.compiler.records import Record
from playtable.compiler.source import place_of_class
from playtable.compiler.types import STR, Array, Instance, Tuple, Type, Union, present
from playtable.errors import CompileError

_MOST_DERIVED_LETTERS = 4_000_000


class Region(enum.Enum):
    GLOBAL = enum.auto()
    """Named by the code, or held by a `Constant`. Machine code may depend on its contents."""
    FIXED = enum.auto()
    """Held by the state but never changed, such as an option."""
    ROOT = enum.auto()
    STATE = enum.auto()


@dataclass(eq=False)
class StaticObject:
    value: Any
    type: Type
    region: Region
    address: int = 0

    @property
    def items(self) -> Any:
        """Those of an array or a string."""
        return self.value.items if isinstance(self.value, Storage) else self.value


class LiveObjects:
    def __init__(
        self, classes: Classes, reachability: Reachability, root: Const, shared: Iterable[object]
    ) -> None:
        self.classes = classes
        self.reachability = reachability
        self.statics: dict[Hashable, StaticObject] = {}
        self.by_type: dict[Type, list[StaticObject]] = {}
        self._root = root.value
        self._derived_letters = 0
        self._shared = {id(thing) for thing in shared}
        self._fields: dict[Instance, list[Field]] = {}
        self._changing: dict[int, Type] = {}
        self._mutable = {
            exact
            for of in reachability.mutated
            if isinstance(of, Instance)
            for exact in classes.exact_types(of)
        }
        named = [(constant.value, constant.type) for constant in reachability.constants]
        for exact in reachability.made:
            if isinstance(exact, Instance):
                named += [(class_default(exact.cls, each.name), each.type) for each in self.fields_of(exact)]
        self._walk((value, of, Region.GLOBAL) for value, of in named)
        self._walk([(root.value, root.type, Region.ROOT)])
        if any(isinstance(of, Instance) and hasattr(of.cls, "refusal_if_kept") for of in reachability.made):
            self._refuse_kept(root.type)

    def _refuse_kept(self, root: Type) -> None:
        """Refuse a state that may hold a function or an iterator which CPython could not copy with it."""
        kept = [root]
        for of in kept:
            held = list(inner_types(of))
            for exact in self.classes.exact_types(of) if isinstance(of, Instance) else ():
                if (refusal := getattr(exact.cls, "refusal_if_kept", None)) is not None:
                    raise CompileError(*refusal.args)
                held += [field.type for field in self.fields_of(exact)]
            kept += [each for each in dict.fromkeys(held) if each not in kept]

    def fields_of(self, exact: Instance) -> list[Field]:
        """Those that the code uses."""
        if exact not in self._fields:
            if is_prelude(exact.cls):
                self._fields[exact] = [field for field in self.reachability.fields if field.owner is exact]
            else:
                self._fields[exact] = [
                    field
                    for field in self.reachability.fields
                    if upcast(exact, field.owner.cls) is field.owner
                ]
        return self._fields[exact]

    def value_of(self, live: object, field: Field) -> Any:
        value = self.classes.attributes(live).get(field.name, MISSING)
        return (
            class_default(type(live), field.name)
            if value is MISSING and not is_prelude(field.owner.cls)
            else value
        )

    def _key(self, value: object, of: Type, is_global: bool) -> Hashable:
        """A copy of the state shares a global's objects, but has its own containers."""
        if of is STR:
            return str.__str__(value)
        if isinstance(of, Instance) and not is_prelude(of.cls):
            return (id(value), is_global) if issubclass(of.cls, Record) else id(value)
        return id(value), of, is_global

    def static(self, value: object, of: Type, is_global: bool) -> StaticObject:
        return self.statics[self._key(value, of, is_global)]

    def _walk(self, roots: Iterable[tuple[Any, Type, Region]]) -> None:
        pending = deque(roots)
        while pending:
            value, of, holder = pending.popleft()
            of = present(of)
            if value is None or value is MISSING:
                continue
            if isinstance(of, Union):
                of = self.classes.live_types.member_for(value, of)
            if isinstance(of, Tuple):
                pending += ((*pair, holder) for pair in zip(parts_of_tuple(value), of.items, strict=True))
            elif (of is STR or isinstance(of, Array | Instance)) and (new := self._enrol(value, of, holder)):
                if isinstance(new.type, Array):
                    pending += ((item, new.type.item, new.region) for item in new.items)
                elif of is STR:
                    pending += ((part, STR, new.region) for part in self._made_from(new.items))
                elif isinstance(new.type, Instance):
                    fields = self.fields_of(new.type)
                    pending += ((self.value_of(value, field), field.type, new.region) for field in fields)

    def _made_from(self, string: str) -> list[str]:
        derived = [derive(string) for derive in self.classes.derivations.values()]
        self._derived_letters += sum(map(len, derived))
        if self._derived_letters > _MOST_DERIVED_LETTERS:
            raise CompileError(
                "The rules take strings apart, and the game's strings have too many parts to list.",
                "Keep the parts in attributes or tuples, made in `__init__`.",
            )
        return [*derived, *(string if self.reachability.takes_letters else ())]

    def _enrol(self, value: Any, of: Type, holder: Region) -> StaticObject | None:
        key = self._key(value, of, holder is Region.GLOBAL)
        if isinstance(of, Instance):
            of = self.classes.live_types.exact_type(value, of)
        region = self._region(value, of, holder)
        if (known := self.statics.get(key)) is not None:
            if known.region is Region.GLOBAL and region in (Region.STATE, Region.ROOT):
                _refuse(of, "is both part of the state and kept by a local function or a constant")
            return None
        if _is_container(value, of) and region is not Region.GLOBAL:
            other = self._changing.setdefault(id(value), of)
            if other is not of and {other, of} & self._mutable:
                _refuse(
                    Instance(type(self._root), ()), f"holds one container both as a {of} and as a {other}"
                )
        self.statics[key] = static = StaticObject(str.__str__(value) if of is STR else value, of, region)
        self.by_type.setdefault(of, []).append(static)
        return static

    def _region(self, value: object, of: Type, holder: Region) -> Region:
        if holder is Region.GLOBAL or isinstance(value, Constant) or id(value) in self._shared:
            return Region.GLOBAL
        if value is self._root:
            return Region.ROOT
        if isinstance(value, Storage | Contents):
            return holder
        return Region.STATE if of in self._mutable else Region.FIXED


def _is_container(value: object, of: Type) -> bool:
    """Whether a value is laid out as a container that the rules can tell from its copies."""
    is_stand_in = isinstance(of, Instance) and is_prelude(of.cls) and of.cls is not ListOrTuple
    return type(value) is dict or (is_stand_in and not isinstance(value, TupleItems))


def _refuse(of: Type, problem: str) -> None:
    assert isinstance(of, Instance)
    raise CompileError(
        f"`{of}` {problem}.",
        "Keep it in one attribute, and reach it through `self` in a method.",
        *place_of_class(of.cls),
    )
