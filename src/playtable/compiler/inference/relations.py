"""How two types relate: what holds both, and whether one can become the other."""

from __future__ import annotations

import contextvars
import enum
import itertools
import types
from collections.abc import Iterable, Iterator

from playtable.compiler.captured import Captured
from playtable.compiler.inference import hints
from playtable.compiler.live import is_foreign
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.primitives import Constant
from playtable.compiler.records import Record
from playtable.compiler.types import (
    BITS,
    BOOL,
    BUFFERS,
    FLOAT,
    INT,
    LINKED,
    MIXED,
    NEVER,
    NONE,
    STATIC,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Hole,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    Union,
    is_empty,
    is_number,
    members_of,
    optional,
    plain,
    present,
)

_LADDERS: tuple[tuple[Type, ...], ...] = ((BOOL, INT, WIDE, FLOAT), (STR, TEXT))
_SHORT_LADDERS: tuple[tuple[Type, ...], ...] = ((INT, WIDE), (STR, TEXT))
_MOST_MEMBERS = 12
_DEEPEST_MIX = 8
"""Containers that hold their own kind would otherwise mix without end."""

NUMBERS_APART = contextvars.ContextVar("numbers_apart", default=False)
"""Whether bools, ints and floats that meet make a union, in place of the widest of them."""


def join(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds the values of both, if there is one."""
    if first is second or second is NEVER:
        return first
    if first is NEVER:
        return second
    if any(side is NONE or isinstance(side, Optional) for side in (first, second)):
        inner = join(present(first), present(second))
        return None if inner is None else optional(inner)
    if is_empty(second):
        return first
    if is_empty(first):
        return second
    if isinstance(first, Union) or isinstance(second, Union):
        return mix(first, second)
    if isinstance(first, Tuple | Array) and isinstance(second, Tuple | Array):
        return _join_tuples(first, second)
    if _is_sequence(first) and _is_sequence(second) and not (_is(first, List) and _is(second, List)):
        item = join_all([*inner_types(first), *inner_types(second)])
        return None if item is None or item is NEVER else Instance(ListOrTuple, (item,))
    if isinstance(first, Instance) and isinstance(second, Instance):
        return _join_instances(first, second)
    if isinstance(first, Symbol | Choice) and isinstance(second, Symbol | Choice):
        return _join_symbols(first, second)
    first, second = plain(first), plain(second)
    for ladder in _SHORT_LADDERS if NUMBERS_APART.get() else _LADDERS:
        if first in ladder and second in ladder:
            return max(first, second, key=ladder.index)
    return BITS if {first, second} == {BITS, INT} else None


def _is(of: Type, cls: type) -> bool:
    return isinstance(of, Instance) and of.cls is cls


def _is_sequence(of: Type) -> bool:
    is_tuple = (isinstance(of, Tuple) and of.cls is tuple) or (isinstance(of, Array) and not of.raw)
    return is_tuple or _is(of, List) or _is(of, ListOrTuple)


def join_all(parts: Iterable[Type]) -> Type | None:
    joined: Type | None = NEVER
    for part in parts:
        joined = None if joined is None else join(joined, part)
    return joined


def join_or_mix(*parts: Type) -> Type | None:
    """The type that holds all of these, which is a mixture only if no one kind does."""
    return join_all(parts) or mix(*parts)


def mix(*parts: Type) -> Type | None:
    """Join the kinds among these that can be joined, and make a union of what is left."""
    members: list[Type] = []
    for kind in (kind for part in parts for kind in members_of(part) if not is_empty(kind)):
        while found := next(_joins(members, kind), None):
            members.remove(found[0])
            kind = found[1]
        members.append(kind)
    if len(members) == 1:
        whole = members[0]
    else:
        whole = Union(tuple(sorted(members, key=str)))
        if any(map(_is_unmixable, members)) or len(members) > _MOST_MEMBERS or depth_of(whole) > _DEEPEST_MIX:
            return None
    return whole if all(present(part) is part for part in parts) else optional(whole)


def _joins(members: list[Type], kind: Type) -> Iterator[tuple[Type, Type]]:
    """Each member that is of one kind with `kind`, and the type that holds both."""
    for member in members:
        if joined := join(member, kind) or join_all([MIXED, member, kind]) or _mix_items(member, kind):
            yield member, joined


def _mix_items(first: Type, second: Type) -> Type | None:
    """Plain tuples of one length stay one tuple, whose items are mixed."""
    if not (isinstance(first, Tuple) and isinstance(second, Tuple) and first.cls is second.cls):
        return None
    if len(first.items) != len(second.items) or first.cls is types.MethodType:
        return None
    items = [join_or_mix(*pair) for pair in zip(first.items, second.items, strict=True)]
    return None if None in items else Tuple(tuple(filter(None, items)), first.cls)


def _is_unmixable(of: Type) -> bool:
    return of in (STATIC, LINKED, *BUFFERS) or (isinstance(of, Array) and of.raw)


def _join_each(first: tuple[Type, ...], second: tuple[Type, ...]) -> tuple[Type, ...] | None:
    joined = [join(*pair) for pair in zip(first, second, strict=True)]
    return None if None in joined else tuple(filter(None, joined))


def items_of(of: Tuple | Array) -> tuple[Type, ...]:
    return of.items if isinstance(of, Tuple) else (of.item,)


def _join_tuples(first: Tuple | Array, second: Tuple | Array) -> Type | None:
    if isinstance(first, Tuple) and isinstance(second, Tuple) and len(first.items) == len(second.items):
        if first.cls is not second.cls and types.MethodType in (first.cls, second.cls):
            return None
        items = _join_each(first.items, second.items)
        return None if items is None else Tuple(items, first.cls if first.cls is second.cls else tuple)
    item = join_all([*items_of(first), *items_of(second)])
    return None if item is None else Array(item, False)


def common_bases(first: type, second: type) -> Iterator[type]:
    return (
        base
        for base in first.__mro__
        if base in second.__mro__ and not is_foreign(base) and base is not Constant
    )


def _are_akin(first: Instance, second: Instance) -> bool:
    """The objects that stand for dicts and for functions mix only with their own kind."""
    return all(issubclass(first.cls, base) == issubclass(second.cls, base) for base in (Record, Captured))


def _join_instances(first: Instance, second: Instance) -> Type | None:
    if first.cls is not second.cls and (is_prelude(first.cls) or is_prelude(second.cls)):
        return None
    if not _are_akin(first, second):
        return None
    if MIXED in (first, second):
        return MIXED
    for base in common_bases(first.cls, second.cls):
        left, right = hints.upcast(first, base), hints.upcast(second, base)
        if left and right and (arguments := _join_each(left.arguments, right.arguments)) is not None:
            return Instance(base, arguments)
    return None


def _join_symbols(first: Symbol | Choice, second: Symbol | Choice) -> Type:
    keys = [side.thing if isinstance(side, Symbol) else side.key for side in (first, second)]
    if isinstance(keys[0], type) and isinstance(keys[1], type):
        return Choice(next(common_bases(keys[0], keys[1]), object))
    return next((side for side in (first, second) if isinstance(side, Choice)), Choice(tuple(keys)))


class Fit(enum.IntEnum):
    NO = 0
    CHECKED = 1
    """Only some values fit, so the conversion tests each."""
    SAFE = 2


def fit(source: Type, target: Type, *, unshared: bool = False) -> Fit:
    """Whether values of `source` can become `target`. An `unshared` container may be copied to do so."""
    if source is target or is_empty(source) or isinstance(target, Hole):
        return Fit.SAFE
    if isinstance(target, Optional):
        return fit(present(source), target.inner, unshared=unshared)
    if source is NONE or isinstance(source, Optional):
        return Fit.NO if target is NEVER else min(Fit.CHECKED, _fit_present(source, target, unshared))
    if isinstance(source, Union):
        fits = [fit(member, target) for member in source.members]
        return max(min(fits), min(max(fits), Fit.CHECKED))
    if isinstance(target, Union):
        return max(fit(source, member, unshared=unshared) for member in target.members)
    if isinstance(source, Tuple | Array) and isinstance(target, Tuple | Array):
        return _fit_tuples(source, target, unshared)
    if isinstance(target, Instance) and target.cls is ListOrTuple and _is_sequence(source):
        if isinstance(source, Instance):
            seen = Instance(source.cls, target.arguments)
            return _fit_instances(source, seen, unshared and source.cls is List)
        return min((fit(item, target.arguments[0]) for item in inner_types(source)), default=Fit.SAFE)
    if isinstance(source, Instance) and isinstance(target, Instance):
        return _fit_instances(source, target, unshared)
    if isinstance(target, Choice):
        return Fit.SAFE if isinstance(source, Symbol | Choice) else Fit.NO
    for ladder in _LADDERS:
        if plain(source) in ladder and target in ladder[ladder.index(plain(source)) :]:
            return Fit.SAFE
    return Fit.SAFE if source is INT and target is BITS else Fit.NO


def _fit_present(source: Type, target: Type, unshared: bool) -> Fit:
    return Fit.CHECKED if target is NONE else fit(present(source), target, unshared=unshared)


def _fit_tuples(source: Tuple | Array, target: Tuple | Array, unshared: bool) -> Fit:
    if any(isinstance(side, Array) and side.raw for side in (source, target)):
        return Fit.NO
    if isinstance(target, Array):
        return min((fit(item, target.item) for item in items_of(source)), default=Fit.SAFE)
    if isinstance(source, Array):
        return min([Fit.CHECKED, *(fit(source.item, item) for item in target.items)])
    if len(source.items) != len(target.items) or target.cls not in (tuple, source.cls):
        return Fit.NO
    return min((fit(*pair) for pair in zip(source.items, target.items, strict=True)), default=Fit.SAFE)


def _fit_instances(source: Instance, target: Instance, unshared: bool) -> Fit:
    if is_prelude(source.cls) or is_prelude(target.cls):
        if source.cls is not target.cls:
            return Fit.NO
        if holes_between(source, target) is not None:
            return Fit.SAFE
        pairs = zip(source.arguments, target.arguments, strict=True)
        return min(fit(*pair) for pair in pairs) if unshared else Fit.NO
    if not _are_akin(source, target):
        return Fit.NO
    seen = hints.upcast(source, target.cls)
    if seen is not None:
        return Fit.NO if holes_between(seen, target) is None else Fit.SAFE
    return Fit.CHECKED if hints.upcast(target, source.cls) is source else Fit.NO


def changes_a_number(source: Type, target: Type) -> bool:
    """Whether a conversion that fits would turn a bool into an int, or either into a float."""
    if isinstance(target := present(target), Union):
        return join(present(source), target) is not target
    if isinstance(source := present(source), Union):
        return any(changes_a_number(member, target) for member in source.members)
    if is_number(source) and is_number(target):
        return join(source, target) is None
    firsts, seconds = inner_types(source), inner_types(target)
    pairs = (
        zip(firsts, seconds, strict=True)
        if len(firsts) == len(seconds)
        else itertools.product(firsts, seconds)
    )
    return any(changes_a_number(*pair) for pair in pairs)


def holes_between(source: Type, target: Type) -> list[tuple[Hole, Type]] | None:
    """What holes must be for two types to be the same one, or None if nothing would do."""
    if source is target:
        return []
    if isinstance(source, Hole):
        return [(source, target)]
    if isinstance(target, Hole):
        return [(target, source)]
    pairs: Iterable[tuple[Type, Type]]
    if isinstance(source, Optional) and isinstance(target, Optional):
        pairs = [(source.inner, target.inner)]
    elif isinstance(source, Instance) and isinstance(target, Instance) and source.cls is target.cls:
        pairs = zip(source.arguments, target.arguments, strict=True)
    elif isinstance(source, Tuple) and isinstance(target, Tuple) and len(source.items) == len(target.items):
        if source.cls is not target.cls:
            return None
        pairs = zip(source.items, target.items, strict=True)
    elif isinstance(source, Union) and isinstance(target, Union) and len(source.items) == len(target.items):
        pairs = zip(source.members, target.members, strict=True)
    elif isinstance(source, Array) and isinstance(target, Array):
        pairs = [(source.item, target.item)]
    else:
        return None
    found: list[tuple[Hole, Type]] = []
    for pair in pairs:
        more = holes_between(*pair)
        if more is None:
            return None
        found += more
    return found


def inner_types(whole: Type) -> tuple[Type, ...]:
    if isinstance(whole, Instance):
        return whole.arguments
    if isinstance(whole, Union):
        return whole.members
    if isinstance(whole, Tuple | Array):
        return items_of(whole)
    return (whole.inner,) if isinstance(whole, Optional) else ()


def mentions(whole: Type, part: Type) -> bool:
    return whole is part or any(mentions(inner, part) for inner in inner_types(whole))


def depth_of(whole: Type) -> int:
    return 1 + max(map(depth_of, set(inner_types(present(whole)))), default=0)


def differs_in_width(annotated: Type, found: Type) -> bool:
    """Whether two types are the same but for ints of 128 bits, which an annotation cannot ask for."""
    pairs = list(zip(inner_types(annotated), inner_types(found), strict=False))
    return (annotated is INT and found is WIDE) or (
        join(annotated, found) is found and any(differs_in_width(*pair) for pair in pairs)
    )
