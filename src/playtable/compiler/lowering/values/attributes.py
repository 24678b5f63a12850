"""Reading and assigning attributes."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from playtable.compiler.inference.classes import MISSING
from playtable.compiler.inference.relations import Fit
from playtable.compiler.ir import Const, Field, Op, Temp, Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.static_values import NOTHING, Bound, Super, symbol
from playtable.compiler.lowering.values import (
    conditions,
    constants,
    conversions,
    enums,
    members,
    merging,
    records,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.members import Groups, Kind, Member
from playtable.compiler.lowering.values.variables import SHARED_BY_ALL_GAMES
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.sets import Set
from playtable.compiler.types import (
    INT,
    LINKED,
    MIXED,
    NONE,
    Choice,
    Enumeration,
    Instance,
    Symbol,
    Tuple,
    Type,
    is_empty,
    present,
)
from playtable.errors import suggest

_OPERATIONS = {
    "__abs__": "given to `abs`",
    "__call__": "called",
    "__delitem__": "indexed",
    "__float__": "given to `float`",
    "__getitem__": "indexed",
    "__int__": "given to `int`",
    "__len__": "given to `len`",
    "__setitem__": "assigned an item",
}
_PLAINER = "Write it in a plainer form, or work it out in `__init__`."


def present_receiver(cx: Builder, value: Value, name: str) -> Value:
    return conversions.unwrap(cx, value, AttributeError, f"'NoneType' object has no attribute '{name}'")


def get(cx: Builder, value: Value, name: str) -> Value:
    value = present_receiver(cx, value, name)
    if unions.is_union(value):
        return unions.split(cx, value, lambda own: get(cx, own, name))
    of = value.type
    if isinstance(value, Super):
        return _get_inherited(cx, value, name)
    if records.is_record(value) and name in records.METHODS:
        return Bound(value, name)
    if isinstance(of, Instance):
        return _get_from_object(cx, value, of, name)
    if isinstance(of, Symbol):
        return _get_from_symbol(cx, of.thing, name)
    if isinstance(of, Enumeration):
        return enums.attribute(cx, value, name)
    if isinstance(of, Choice):
        return members.outlined(
            cx,
            ("attribute of choice", name),
            name,
            [value],
            lambda cx, given: members.over_choices(
                cx, given[0], lambda thing: _get_from_symbol(cx, thing, name)
            ),
        )
    if isinstance(of, Tuple) and of.cls is not tuple:
        if name in (fields := getattr(of.cls, "_fields", ())):
            return tuples.part(cx, value, fields.index(name))
        found = vars(of.cls).get(name)
        if isinstance(found, property):
            return cx.call_function(found.fget, value)
        if isinstance(found, types.FunctionType) and name != "_replace":
            return Bound(value, name, symbol(found))
    cls = conditions.python_class(value)
    if of is not LINKED and not callable(getattr(cls, name, None)):
        refuse_missing(cx, of, name, getattr(cls, "_fields", ()))
    return Bound(value, name)


def _get_from_symbol(cx: Builder, thing: Any, name: str) -> Value:
    if not hasattr(thing, name):
        refuse_missing(cx, Symbol(thing), name, dir(thing))
    cx.worklist.sources.append((thing, name))
    return constants.constant(cx, getattr(thing, name), f"`{getattr(thing, '__name__', '')}.{name}`")


def refuse_missing(cx: Builder, of: Type, name: str, known: Iterable[str]) -> NoReturn:
    if cx.is_in_text and _is_mistyped(of, name):
        cx.fail(cx.site(AttributeError, f"'{of}' object has no attribute '{name}'"))
    if name in _OPERATIONS:
        cx.mismatch(f"A {of} cannot be {_OPERATIONS[name]} in compiled code.", "Use a value of another type.")
    if name == "pop" and isinstance(of, Instance) and of.cls is Set:
        cx.refuse("Which item a set pops differs between runs.", "Take `min(the_set)`, and `remove` that.")
    public = [each for each in known if not each.startswith("__")]
    cx.mismatch(f"A {of} has no `{name}` in compiled code.", suggest(name, public) if public else _PLAINER)


def _is_mistyped(of: Type, name: str) -> bool:
    """Whether CPython would not find the attribute either."""
    if not isinstance(of, Instance) or is_prelude(of.cls) or of is MIXED or name.startswith("__"):
        return False
    return not hasattr(of.cls, name) and not hasattr(of.cls, "__getattr__")


def checked_groups(cx: Builder, value: Value, name: str) -> Groups:
    """What a name means for each class that an object might have. It must mean something for one."""
    of = value.type
    assert isinstance(of, Instance)
    if isinstance(value, Const):
        cx.classes.admit(value.value, of)
        exact = cx.worklist.live_types.exact_type(value.value, of)
        groups = {members.member_of(cx, exact, name): [exact]}
    else:
        groups = members.groups_for(cx, of, name)
    if all(member.kind is Kind.MISSING for member in groups):
        lives = [live for exact in cx.classes.exact_types(of) for live in cx.classes.lives.get(exact, [])[:1]]
        known = [*dir(of.cls), *(name for live in lives for name in cx.classes.attributes(live))]
        refuse_missing(cx, of, name, known)
    return groups


def _get_from_object(cx: Builder, value: Value, of: Instance, name: str) -> Value:
    if isinstance(value, Temp) and value.parts and name in value.parts:
        return value.parts[name]
    groups = checked_groups(cx, value, name)
    if any(member.kind in (Kind.METHOD, Kind.CLASS_METHOD, Kind.GENERATED) for member in groups):
        note_use_of_method(cx, value, name)
        return Bound(value, name)

    def read(cx: Builder, holder: Value, groups: Groups) -> Value:
        return members.dispatch(cx, holder, groups, lambda member, own: read_member(cx, member, own, name))

    def build(cx: Builder, given: list[Value]) -> Value:
        return read(cx, given[0], checked_groups(cx, given[0], name))

    if len(groups) > members.MOST_INLINE_BRANCHES:
        return members.outlined(cx, ("attribute", name), f"{of}.{name}", [value], build)
    return read(cx, value, groups)


def read_member(cx: Builder, member: Member, receiver: Value, name: str) -> Value:
    if member.kind is Kind.FIELD:
        return _read_field(cx, receiver, member.thing)
    if isinstance(member.thing, functools.cached_property):
        value = cx.call_function(member.thing.func, receiver)
        if not members.is_unchangeable(cx, value.type):
            cx.refuse(
                f"`{name}` is a `cached_property` whose value can change.",
                "Make that a tuple, or use `@property`.",
            )
        return value
    if member.kind is Kind.PROPERTY:
        return cx.call_function(member.thing.fget, receiver)
    if member.kind is Kind.METHOD:
        return Bound(receiver, name, symbol(member.thing))
    if member.kind is Kind.MISSING:
        cx.fail(cx.site(AttributeError, f"the object has no attribute '{name}'"))
    return constants.constant(cx, member.thing, f"`{name}`")


def field_type(cx: Builder, field: Field) -> Type:
    of = cx.classes.type_of(field)
    if field.problem:
        cx.refuse(
            f"`{field.owner}.{field.name}` cannot be compiled: {field.problem}.",
            constants.PLAIN_VALUES,
        )
    return of


def _read_field(cx: Builder, receiver: Value, field: Field) -> Value:
    of = field_type(cx, field)
    assert isinstance(receiver.type, Instance)
    if isinstance(receiver, Const):
        live = cx.classes.attributes(receiver.value).get(field.name, MISSING)
    else:
        live = cx.classes.shared_value(receiver.type, field)
    # A dict must stay whole, so that its index is filled in on loading.
    if live is not MISSING and not issubclass(field.owner.cls, Dict):
        return NOTHING if live is None else constants.typed(live, present(of))
    site = cx.site(AttributeError, f"'{field.owner}' object has no attribute '{field.name}'")
    if is_empty(of):
        cx.fail(site)
    result = cx.emit(Op.GET, of, receiver, detail=field, site=site)
    if isinstance(result, Temp):
        result.origin = field
    return result


def _get_inherited(cx: Builder, proxy: Super, name: str) -> Value:
    receiver = proxy.receiver
    if not isinstance(receiver.type, Instance):
        cx.refuse("`super()` is used outside an ordinary method.", "Name the base class instead.")
    groups = members.grouped(cx, receiver.type, lambda exact: members.member_of(cx, exact, name, proxy.after))
    if len(groups) > 1 and all(
        member.kind in (Kind.METHOD, Kind.GENERATED, Kind.MISSING) for member in groups
    ):
        return Bound(proxy, name)
    if len(groups) > 1:
        cx.refuse(
            "`super()` means different classes here, through multiple inheritance.", "Name the base class."
        )
    (member,) = groups
    if member.kind is Kind.MISSING and name != "__init__":
        refuse_missing(cx, receiver.type, name, dir(proxy.after.__mro__[1]))
    if member.kind in (Kind.MISSING, Kind.GENERATED):
        return Bound(receiver, name, symbol(member.thing or object.__init__))
    return read_member(cx, member, receiver, name)


def method_of(cx: Builder, bound: Bound) -> Value | None:
    """The function that a method call would run, as a value."""
    if not isinstance(bound.receiver.type, Instance):
        return None
    groups = members.groups_for(cx, bound.receiver.type, bound.name)
    if any(member.kind is not Kind.METHOD for member in groups):
        return None
    return members.switch(cx, bound.receiver, groups, lambda member: symbol(member.thing))


def expected_type(cx: Builder, receiver: Value, name: str) -> Type | None:
    of = present(receiver.type)
    if isinstance(of, Instance):
        for exact in cx.classes.exact_types(of)[:1]:
            if field := cx.classes.field(exact, name):
                return cx.classes.type_of(field)
    return None


def note_use_of_method(cx: Builder, value: Value, name: str) -> None:
    """A container's method that is passed to the prelude, as in `map(hand.remove, cards)`, may change it."""
    of = value.type
    if isinstance(of, Instance) and is_prelude(of.cls) and hasattr(getattr(of.cls, name, None), "mutates"):
        note_mutation(cx, value, even_in_prelude=True)


def note_mutation(cx: Builder, value: Value, *, even_in_prelude: bool = False) -> None:
    """Say that code outside the prelude changes an object, unless it has only just made it."""
    if (cx.frame.is_prelude and not even_in_prelude) or (isinstance(value, Temp) and value.is_new):
        return
    if isinstance(value, Const):
        cx.refuse(
            f"This changes a {value.type} that is a global, a class attribute or a default.",
            SHARED_BY_ALL_GAMES,
        )
    problem = "this changes an object that is kept in a global or a class attribute; make it in `__init__`"
    cx.emit(Op.MUTATES, NONE, value, site=cx.limit(RuntimeError, problem, is_final=True))


def assign(cx: Builder, receiver: Value, name: str, value: Value, *, even_if_frozen: bool = False) -> None:
    receiver = present_receiver(cx, receiver, name)
    of = receiver.type
    if unions.is_union(receiver):

        def assign_to(own: Value) -> Value:
            if not isinstance(own.type, Instance) or is_prelude(own.type.cls):
                refuse_missing(cx, own.type, name, ())
            assign(cx, own, name, value)
            return NOTHING

        unions.split(cx, receiver, assign_to)
        return
    if not isinstance(of, Instance) or (is_prelude(of.cls) and not cx.frame.is_prelude):
        cx.refuse(f"This assigns `{name}` on {of}, a class or a module.", SHARED_BY_ALL_GAMES)
    if is_frozen(of.cls) and not even_if_frozen:
        cx.refuse(f"`{of}` is frozen, so `{name}` cannot be assigned.", "Make a new one with `replace`.")
    value = conversions.at_run_time(cx, value)
    groups = members.groups_for(cx, of, name)
    if any(member.kind not in (Kind.FIELD, Kind.PROPERTY) for member in groups):
        has_field = any(member.kind is Kind.FIELD for member in groups)
        for member, exacts in groups.items():
            if member.kind not in (Kind.FIELD, Kind.PROPERTY):
                for cls in [exact.cls for exact in exacts] if has_field else [of.cls]:
                    cx.classes.note_stored(cls, name)
        groups = members.groups_for(cx, of, name)

    def assign_member(member: Member, own: Value) -> Value:
        if member.kind is Kind.FIELD:
            note_mutation(cx, own)
            cx.emit(Op.SET, NONE, own, for_field(cx, member.thing, value), detail=member.thing)
        elif member.kind is Kind.PROPERTY and getattr(member.thing, "fset", None):
            cx.call_function(member.thing.fset, own, value)
        elif len(groups) > 1:
            cx.fail(cx.site(AttributeError, f"property '{name}' has no setter"))
        else:
            cx.refuse(f"`{of}.{name}` is a property with no setter.", "Give your attribute another name.")
        return NOTHING

    members.dispatch(cx, receiver, groups, assign_member)


def for_field(cx: Builder, field: Field, value: Value) -> Value:
    """A value converted to a field's type, which is first widened if it must be."""
    is_tested = field.is_annotated and value.type is not NONE
    of = field_type(cx, field)
    if conversions.fits(cx, value, of) < (Fit.CHECKED if is_tested else Fit.SAFE):
        cx.classes.widen(field, value.type)
    elif cx.frame.is_authors:
        cx.classes.widen(field, conversions.allowing_none(of, [value]))
    return conversions.coerce(cx, value, field_type(cx, field), f"The value for `{field.name}`")


def attribute_or(
    cx: Builder, value: Value, name: str, use: Callable[[Value], Value], default: Value
) -> Value:
    """Whether an object has an attribute may be known only on reading it, so the failure is caught."""
    outer, handler, merge = cx.handler, Label(), merging.Merge(cx)
    with cx.path():
        cx.handler = handler
        found = _read_or_fail(cx, value, name, use)
        cx.handler = outer
        merge.add(found)
    with cx.path():
        cx.enter(handler)
        cx.catch(cx.emit(Op.CAUGHT, INT), (AttributeError,))
        merge.add(default)
    return merge.finish()


def _read_or_fail(cx: Builder, value: Value, name: str, use: Callable[[Value], Value]) -> Value:
    value = present_receiver(cx, value, name)
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: _read_or_fail(cx, own, name, use))
    of = value.type
    if isinstance(of, Instance) and not is_prelude(of.cls) and not records.is_record(value):

        def read(member: Member, own: Value) -> Value:
            return use(read_member(cx, member, own, name))

        return members.dispatch(cx, value, members.groups_for(cx, of, name), read)
    if isinstance(of, Choice):
        return members.over_choices(cx, value, lambda thing: _read_or_fail(cx, symbol(thing), name, use))
    cls = dict if records.is_record(value) else conditions.python_class(value)
    holders: list[object] = [getattr(cls, "stands_for", cls)]
    if isinstance(of, Enumeration):
        holders = list(of.cls)
    elif isinstance(of, Symbol):
        holders = [of.thing]
        cx.worklist.sources.append((of.thing, name))
    if not any(hasattr(holder, name) for holder in holders):
        conditions.refuse_if_widened(cx, value)
        cx.fail(cx.site(AttributeError, name))
    return use(get(cx, value, name))
