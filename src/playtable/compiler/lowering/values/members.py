"""What a name means on each class that an object might have, and switching between those classes."""

from __future__ import annotations

import dataclasses
import enum
import functools
import types
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from playtable.compiler.faults import Consequence
from playtable.compiler.inference.declarations import has_generated
from playtable.compiler.inference.hints import upcast
from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Op, Value
from playtable.compiler.live import MEMOISED, is_foreign, is_frozen
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.values import conversions, merging
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.primitives import Constant
from playtable.compiler.records import Record
from playtable.compiler.types import MOST_FIELDS_BY_VALUE, NEVER, NONE, STATIC, Choice, Instance, Type

Key = TypeVar("Key", bound=Hashable)

MOST_INLINE_BRANCHES = 3


class Kind(enum.Enum):
    FIELD = enum.auto()
    PROPERTY = enum.auto()
    METHOD = enum.auto()
    GENERATED = enum.auto()
    """A method written by `dataclass`."""
    CLASS_METHOD = enum.auto()
    VALUE = enum.auto()
    MISSING = enum.auto()


@dataclass(frozen=True)
class Member:
    kind: Kind
    identity: Hashable = None
    thing: Any = field(default=None, compare=False)
    owner: Instance | None = None

    def __hash__(self) -> int:
        return hash(self.identity)


Groups: TypeAlias = dict[Member, list[Instance]]


def member_of(cx: Builder, exact: Instance, name: str, after: type | None = None) -> Member:
    """With `after`, as `super()` finds it."""
    key = exact, name, after, len(cx.facts.get(("stored", name)) or ())
    if (member := cx.worklist.members.get(key)) is None:
        member = _find_member(cx, exact, name, after)
        if not isinstance(member.thing, functools.cached_property):
            cx.worklist.members[key] = member
    found: Member = member
    return found


def _find_member(cx: Builder, exact: Instance, name: str, after: type | None) -> Member:
    order = exact.cls.__mro__
    if name == "__class__":
        return Member(Kind.VALUE, exact.cls, exact.cls)
    bases = order if after is None else order[order.index(after) + 1 :]
    definer = next((base for base in bases if name in vars(base) and not is_foreign(base)), None)
    found = None if definer is None else vars(definer)[name]
    if isinstance(found, functools.cached_property) and is_unchangeable(cx, exact):
        return Member(Kind.PROPERTY, found, found, exact)
    if isinstance(found, functools.cached_property):
        cx.refuse(
            f"`{name}` is a `cached_property` of an object that can change.",
            "Use `@property`, or work it out in `__init__`.",
        )
    if isinstance(found, MEMOISED):
        cx.refuse(f"The method `{name}` is cached.", "Remove the cache, or make it a module-level function.")
    if not isinstance(found, property) and after is None and (stored := cx.classes.field(exact, name)):
        return Member(Kind.FIELD, stored, stored, stored.owner)
    if definer is None:
        return Member(Kind.MISSING)
    owner = exact if is_prelude(exact.cls) or definer is Record else upcast(exact, definer) or exact
    if isinstance(found, property):
        return Member(Kind.PROPERTY, found, found, owner)
    if isinstance(found, types.FunctionType):
        return Member(Kind.GENERATED if has_generated(definer, name) else Kind.METHOD, found, found, owner)
    if isinstance(found, classmethod):
        return Member(Kind.CLASS_METHOD, exact.cls, getattr(exact.cls, name))
    found = found.__func__ if isinstance(found, staticmethod) else found
    return Member(Kind.VALUE, id(found), found)


def grouped(cx: Builder, of: Type, by: Callable[[Instance], Key]) -> dict[Key, list[Instance]]:
    assert isinstance(of, Instance)
    groups: dict[Key, list[Instance]] = {}
    for exact in cx.classes.exact_types(of):
        groups.setdefault(by(exact), []).append(exact)
    if not groups:
        cx.unreachable()
    return groups


def groups_for(cx: Builder, of: Type, name: str) -> Groups:
    return grouped(cx, of, lambda exact: member_of(cx, exact, name))


def has_member(cx: Builder, of: Type, name: str) -> bool:
    return isinstance(of, Instance) and any(
        each.kind is not Kind.MISSING for each in groups_for(cx, of, name)
    )


def switch(
    cx: Builder, receiver: Value, groups: dict[Key, list[Instance]], branch: Callable[[Key], Value]
) -> Value:
    """Lower `branch` for each group of classes, and take the one that the object is in."""
    keys = sorted(groups, key=lambda key: len(groups[key]))
    if len(keys) == 1:
        return branch(keys[0])
    labels = [Label() for _ in keys]
    cx.terminate(Op.CLASS_SWITCH, receiver, to=labels, detail=[groups[key] for key in keys[:-1]])
    return merging.from_branches(cx, labels, [functools.partial(branch, key) for key in keys])


def dispatch(cx: Builder, receiver: Value, groups: Groups, use: Callable[[Member, Value], Value]) -> Value:
    """As `switch`, giving each branch the object as the class that has its member."""

    def branch(member: Member) -> Value:
        owner = member.owner
        return use(member, receiver if owner is None else conversions.reinterpret(cx, receiver, owner))

    return switch(cx, receiver, groups, branch)


def over_choices(cx: Builder, value: Value, use: Callable[[Any], Value]) -> Value:
    """Lower `use` for each function or class that a value might be."""
    assert isinstance(value.type, Choice)
    choices = cx.facts.members(value.type)
    if not choices:
        cx.unreachable()
    labels = [Label() for _ in choices]
    cx.terminate(Op.SWITCH, value, to=labels, detail=choices[:-1])
    return merging.from_branches(cx, labels, [functools.partial(use, choice) for choice in choices])


def outlined(
    cx: Builder,
    key: Hashable,
    name: str,
    operands: Sequence[Value],
    build: Callable[[Builder, list[Value]], Value],
    declared: Type | None = None,
    inline: Callable[[], Value] | None = None,
) -> Value:
    """Lower some code once as a function of its own, and call it.

    If it gives a generator, it is lowered here instead: by `inline` if that is given, and else by `build`.
    """
    function = cx.worklist.function(key, name, [operand.type for operand in operands], declared, build)
    if function.gives_generator:
        return build(cx, list(operands)) if inline is None else inline()
    if function in cx.worklist.refused and function.returns is NEVER and cx.frame.is_authors:
        cx.emit(Op.CALL, NONE, *operands, detail=function, site=cx.site())
        raise Consequence
    return cx.emit(Op.CALL, function.returns, *operands, detail=function, site=cx.site())


def is_unchangeable(cx: Builder, of: Type, within: frozenset[Type] = frozenset()) -> bool:
    parts = list(inner_types(of))
    if isinstance(of, Instance) and not issubclass(of.cls, Constant) and of.cls is not FrozenSet:
        for exact in cx.classes.exact_types(of):
            cls: Any = exact.cls
            if not is_frozen(cls):
                return False
            fields = [cx.classes.field(exact, each.name) for each in dataclasses.fields(cls)]
            parts += [cx.classes.type_of(field) for field in fields if field is not None]
    return of is not STATIC and all(
        part in within or is_unchangeable(cx, part, within | {of}) for part in parts
    )


def are_all_unlike(cx: Builder, of: Instance) -> bool:
    """Whether a large frozen dataclass has no two equal objects, so that identity is as good as equality.

    The cards of a sheet are such a class. A small one is better held by value.
    """
    cls: Any = of.cls
    if (
        not is_frozen(cls)
        or len(dataclasses.fields(cls)) <= MOST_FIELDS_BY_VALUE
        or not is_unchangeable(cx, of)
    ):
        return False
    lives: dict[int, object] = {}
    for exact in cx.classes.exact_types(of):
        cx.facts.rely_on(("objects", exact))
        kinds = [member_of(cx, exact, name).kind for name in ("__eq__", "__hash__")]
        if cx.facts.get(("made", exact)) or kinds != [Kind.GENERATED] * 2:
            return False
        lives |= {id(live): live for live in cx.classes.lives[exact]}
    return len(set(lives.values())) == len(lives)
