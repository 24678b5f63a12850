"""How each type is held: in registers as a flat list of leaves, and in memory at offsets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from playtable.compiler import memory_map
from playtable.compiler.backend.bit_sets import words_for
from playtable.compiler.backend.intervals import Interval, Intervals
from playtable.compiler.backend.live_objects import LiveObjects, StaticObject
from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.inference.declarations import surely_initialised
from playtable.compiler.ir import Field
from playtable.compiler.live import is_foreign, is_frozen
from playtable.compiler.prelude import is_prelude
from playtable.compiler.types import (
    BITS,
    BOOL,
    BUFFERS,
    FLOAT,
    INT,
    MIXED,
    MOST_FIELDS_BY_VALUE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Tuple,
    Type,
    Union,
    is_flag,
    present,
)


class Leaf(NamedTuple):
    llvm: str
    size: int
    is_reference: bool = False

    @property
    def alignment(self) -> int:
        return min(self.size, 8)


FLAG = Leaf("i1", 1)
WORD = Leaf("i64", 8)
DOUBLE = Leaf("double", 8)
SMALL = Leaf("i32", 4)
REFERENCE = Leaf("i32", 4, True)
_NARROW = (Leaf("i8", 1), Leaf("i16", 2), SMALL)


class Packing(NamedTuple):
    leaves: Sequence[Leaf]
    held: Sequence[Leaf]
    """The leaves as memory holds them, which may be in fewer bytes."""
    offsets: tuple[int, ...]
    size: int
    alignment: int


def aligned(offset: int, alignment: int = 8) -> int:
    return -(-offset // alignment) * alignment


def _pack(leaves: Sequence[Leaf], held: Sequence[Leaf]) -> Packing:
    offsets, end = [0] * len(held), 0
    for place in sorted(range(len(held)), key=lambda place: -held[place].alignment):
        offsets[place] = end
        end += held[place].size
    alignment = max((leaf.alignment for leaf in held), default=1)
    return Packing(leaves, held, tuple(offsets), aligned(end, alignment), alignment)


def _narrowest(interval: Interval, otherwise: Leaf) -> Leaf:
    low, high = interval or (0, 0)
    fitting = (leaf for leaf in _NARROW if max(~low, high) < 1 << 8 * leaf.size - 1)
    return next(fitting, otherwise)


class Layout:
    def __init__(self, live_objects: LiveObjects) -> None:
        self.live_objects = live_objects
        self.reachability = live_objects.reachability
        self.words = words_for(live_objects.classes.widest_bits)
        self.bits = WORD if self.words == 1 else Leaf(f"<{self.words} x i64>", 8 * self.words)
        self._leaves: dict[Type, tuple[Leaf, ...]] = {}
        self._by_value: dict[Type, bool] = {}
        self._packings: dict[Type, Packing] = {}
        self._intervals = Intervals(live_objects)
        self._item_packings: dict[Type, Packing] = {}
        self._exact_types: dict[Instance, list[Instance]] = {}
        self._symbols: dict[Any, int] = {}
        existing = dict.fromkeys([*self.reachability.made, *live_objects.by_type])
        self.objects = [of for of in existing if isinstance(of, Instance)]
        self._existing = set(self.objects)
        for exact in self.objects:
            self._find_unset_fields(exact)
        in_memory = [of for of in existing if isinstance(of, Array | Instance) and not self.is_by_value(of)]
        self.class_numbers: dict[Type, int] = {
            of: at for at, of in enumerate(sorted(in_memory, key=_order), 1)
        }
        self.offsets: dict[Field, int] = {}
        self.sizes = dict.fromkeys(self.objects, memory_map.HEADER)
        self._place_fields()

    def exact_types(self, of: Instance) -> list[Instance]:
        """Those that really have objects."""
        if of not in self._exact_types:
            possible = self.live_objects.classes.exact_types(of)
            self._exact_types[of] = [exact for exact in possible if exact in self._existing]
        return self._exact_types[of]

    def _find_unset_fields(self, exact: Instance) -> None:
        fields = self.live_objects.fields_of(exact)
        sure = surely_initialised(exact.cls) if exact in self.reachability.made and fields else set()
        for field in fields:
            is_missing = exact in self.reachability.made and field.name not in sure
            if is_missing and class_default(exact.cls, field.name) is MISSING:
                field.may_be_unset = True
            lives = self.live_objects.by_type.get(exact, ())
            if any(self.live_objects.value_of(live.value, field) is MISSING for live in lives):
                field.may_be_unset = True

    # Representations

    def only_object(self, of: Type) -> StaticObject | None:
        """The object, if a type has exactly one. Values of such a type take no room."""
        if not isinstance(of, Instance) or is_prelude(of.cls) or self.is_by_value(of):
            return None
        exacts = self.exact_types(of)
        if len(exacts) != 1 or exacts[0] in self.reachability.made:
            return None
        statics = self.live_objects.by_type[exacts[0]]
        return statics[0] if len(statics) == 1 else None

    def is_by_value(self, of: Type) -> bool:
        """Small frozen dataclasses are, if nothing tells their copies apart."""
        if of not in self._by_value:
            self._by_value[of] = self._could_be_value(of) and not self._holds(of, of, set())
        return self._by_value[of]

    def _could_be_value(self, of: Type) -> bool:
        if not isinstance(of, Instance) or not is_frozen(of.cls) or of in self.reachability.known_by_identity:
            return False
        fields = self.live_objects.fields_of(of)
        return (
            all(is_foreign(base) for base in of.cls.__mro__[1:])
            and self.live_objects.classes.exact_types(of) == [of]
            and of not in self.live_objects.classes.exact_types(MIXED)
            and len(fields) <= MOST_FIELDS_BY_VALUE
            and not any(field.may_be_unset or field in self.reachability.assigned for field in fields)
        )

    def _holds(self, whole: Type, part: Type, seen: set[Type]) -> bool:
        if isinstance(whole, Instance):
            inner = (
                [field.type for field in self.live_objects.fields_of(whole)]
                if self._could_be_value(whole)
                else []
            )
        else:
            inner = list(whole.items) if isinstance(whole, Tuple | Union) else []
        unseen = [each for each in map(present, inner) if each not in seen]
        seen.update(unseen)
        return part in unseen or any(self._holds(each, part, seen) for each in unseen)

    def is_nullable(self, of: Type) -> bool:
        """Whether a type is one address, so that 0 can stand for None."""
        is_address = of is STR or isinstance(of, Array | Instance)
        return is_address and not self.is_by_value(of) and self.only_object(of) is None

    def parts(self, of: Type) -> Sequence[Type]:
        """The types whose leaves, end to end, are those of a tuple or an object held by value."""
        if isinstance(of, Tuple | Union):
            return of.items
        assert isinstance(of, Instance)
        return [field.type for field in self.live_objects.fields_of(of)]

    def leaves(self, of: Type) -> tuple[Leaf, ...]:
        if of not in self._leaves:
            self._leaves[of] = self._flatten(of)
        return self._leaves[of]

    def _flatten(self, of: Type) -> tuple[Leaf, ...]:
        if self.is_nullable(of):
            return (REFERENCE,)
        if isinstance(of, Optional):
            return self.leaves(of.inner) if self.is_nullable(of.inner) else (FLAG, *self.leaves(of.inner))
        if isinstance(of, Tuple | Union) or self.is_by_value(of):
            return tuple(leaf for part in self.parts(of) for leaf in self.leaves(part))
        if isinstance(of, Enumeration | Choice):
            return (SMALL,)
        scalars: dict[Type, tuple[Leaf, ...]] = {
            INT: (WORD,),
            WIDE: (Leaf("i128", 16),),
            FLOAT: (DOUBLE,),
            BOOL: (FLAG,),
            BITS: (self.bits,),
            TEXT: (WORD,) if self.live_objects.classes.digests_text else (),
        }
        return (Leaf("ptr", 8), WORD) if of in BUFFERS else scalars.get(of, ())

    @property
    def symbols(self) -> list[Any]:
        """The functions and classes that are held as values, in the order of their numbers."""
        return list(self._symbols)

    def symbol_number(self, thing: object) -> int:
        return self._symbols.setdefault(thing, len(self._symbols))

    # Memory

    def packing(self, of: Type) -> Packing:
        if of not in self._packings:
            self._packings[of] = _pack(self.leaves(of), self.leaves(of))
        return self._packings[of]

    def item_packing(self, item: Type) -> Packing:
        """In an array, enums and numbers that are known to be small take only the bytes that they need."""
        if item not in self._item_packings:
            held = list(self._held(item, Array(item, True) if isinstance(item, Optional) else None))
            packing = _pack(self.leaves(item), held)
            # Up to a word, a power of two is quicker to index and to search.
            size = 1 << (packing.size - 1).bit_length() if 0 < packing.size < 8 else packing.size
            self._item_packings[item] = packing._replace(size=size)
        return self._item_packings[item]

    def _held(self, of: Type, place: Field | Array | None) -> Iterator[Leaf]:
        """The leaves of a part of an item. `place` is where all of that part's values can be seen."""
        if of is INT and place is not None:
            yield _narrowest(self._intervals.of(place), WORD)
        elif isinstance(of, Enumeration) and not is_flag(of):
            yield _narrowest((0, len(of.cls)), SMALL)
        elif isinstance(of, Optional) and not self.is_nullable(of.inner):
            yield from (FLAG, *self._held(of.inner, place))
        elif isinstance(of, Tuple):
            yield from (leaf for item in of.items for leaf in self._held(item, None))
        elif isinstance(of, Instance) and self.is_by_value(of):
            for field in self.live_objects.fields_of(of):
                yield from self._held(field.type, field)
        else:
            yield from self.leaves(of)

    def flag_offset(self, field: Field) -> int:
        """Where a field that may be unset says whether it is set."""
        return self.offsets[field] + self.packing(field.type).size

    def _place_fields(self) -> None:
        """A field has one offset in every class that has it. Those of more classes come first."""
        holders: dict[Field, list[Instance]] = {field: [] for field in self.reachability.fields}
        for exact in self.objects:
            for field in self.live_objects.fields_of(exact):
                holders[field].append(exact)
        for field in sorted(
            holders, key=lambda field: (-len(holders[field]), -self.packing(field.type).alignment)
        ):
            packing = self.packing(field.type)
            start = max((self.sizes[exact] for exact in holders[field]), default=memory_map.HEADER)
            self.offsets[field] = aligned(start, packing.alignment)
            end = self.offsets[field] + packing.size + field.may_be_unset
            self.sizes.update(dict.fromkeys(holders[field], end))
        self.sizes = {exact: aligned(size) for exact, size in self.sizes.items()}


def _order(of: Type) -> tuple[list[str], str]:
    """Subclasses sort together, so that a test for their base is a test of a range."""
    bases = of.cls.__mro__[::-1] if isinstance(of, Instance) else ()
    return [f"{base.__qualname__}" for base in bases], str(of) + str(getattr(of, "raw", ""))
