"""Making a value of one type into another, and learning from the places where that is needed."""

from __future__ import annotations

import types
from collections.abc import Iterable
from typing import NoReturn

from playtable.compiler.inference.classes import INTS_AS_FLOATS
from playtable.compiler.inference.facts import Retry
from playtable.compiler.inference.relations import Fit, changes_a_number, fit, holes_between, join, mentions
from playtable.compiler.ir import Const, Field, Op, Temp, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import (
    NOTHING,
    Bound,
    Bundle,
    Closure,
    Spread,
    Static,
    Stream,
    integer,
)
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    constants,
    containers,
    enums,
    merging,
    mixtures,
    text,
    tuples,
    unions,
    variables,
    wide_ints,
)
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.types import (
    BITS,
    BOOL,
    EXACT,
    FLOAT,
    INT,
    MIXED,
    NONE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Enumeration,
    Hole,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    Union,
    fits_word,
    members_of,
    optional,
    plain,
    present,
)


def fits(cx: Builder, value: Value, target: Type) -> Fit:
    """As `could_fit`, but where numbers are kept apart, the author's fit only their own kind."""
    is_strict = cx.worklist.mode.keeps_numbers_apart and (cx.frame.is_authors or cx.frame.is_prelude)
    if is_strict and not cx.is_calculating and changes_a_number(value.type, target):
        return Fit.NO
    return could_fit(cx, value, target)


def could_fit(cx: Builder, value: Value, target: Type) -> Fit:
    if value.type is target:
        return Fit.SAFE
    if (
        isinstance(value, Const)
        and value.type is not TEXT
        and cx.worklist.live_types.conforms(value.value, target)
    ):
        return Fit.SAFE
    wanted = present(target)
    if isinstance(value, Temp) and value.parts and isinstance(value.type, Tuple):
        parts = list(value.parts.values())
        if isinstance(wanted, Array) and not wanted.raw:
            return min(could_fit(cx, part, wanted.item) for part in parts)
        if (
            isinstance(wanted, Tuple)
            and len(parts) == len(wanted.items)
            and wanted.cls in (tuple, value.type.cls)
        ):
            return min(could_fit(cx, *pair) for pair in zip(parts, wanted.items, strict=True))
    return fit(value.type, target, unshared=isinstance(value, Temp) and value.is_unshared)


def allowing_none(declared: Type, values: Iterable[Value]) -> Type:
    """An author's annotation, with the None that it forgot. CPython would not mind."""
    may_be_none = any(value.type is NONE or isinstance(value.type, Optional) for value in values)
    return optional(declared) if may_be_none else declared


def coerce(cx: Builder, value: Value, target: Type, what: str = "This") -> Value:
    value = at_run_time(cx, value)
    source = value.type
    if source is target:
        return value
    if present(target) is FLOAT and plain(source) in (INT, BOOL) and _is_kept(cx):
        cx.facts.set(INTS_AS_FLOATS, True)
    if source is BOOL or isinstance(source, Enumeration):
        _note_lookalike(cx, source, target)
    if (
        isinstance(value, Const)
        and source is not TEXT
        and cx.worklist.live_types.conforms(value.value, target)
    ):
        return constants.admitted(cx, constants.typed(value.value, target))
    if source is WIDE and present(target) in (INT, FLOAT, BITS):
        return coerce(cx, wide_ints.narrowed(cx, value), target)
    if isinstance(target, Hole):
        _learn(cx, [(target, optional(Hole((target.site, None))) if source is NONE else source)])
    if not could_fit(cx, value, target):
        widen_origin(cx, value, target)
        _refuse_misfit(cx, what, source, target)
    if isinstance(target, Optional):
        return _to_optional(cx, value, target)
    if target is NONE:
        cx.assume(conditions.is_none(cx, value), TypeError, "this must be None")
        return NOTHING
    if source is NONE or isinstance(source, Optional):
        problem = f"this is None, not {target}; if it may be, annotate it as `{target} | None`"
        return coerce(cx, assume_present(cx, value, problem), target)
    return _convert(cx, value, target)


def _is_kept(cx: Builder) -> bool:
    """Whether a number that is converted here could be asked about later."""
    return cx.frame.is_authors or (
        cx.frame.is_prelude and cx.worklist.mode.keeps_numbers_apart and not cx.is_calculating
    )


def _note_lookalike(cx: Builder, source: Type, target: Type) -> None:
    kinds = members_of(target)
    if (cx.frame.is_authors or cx.frame.is_prelude) and source not in kinds and not cx.is_calculating:
        cls = source.cls if isinstance(source, Enumeration) else bool
        for held_as in {INT, STR}.intersection(kinds):
            cx.classes.note_lookalike(cls, held_as)


def as_operand(cx: Builder, value: Value, target: Type, what: str = "This") -> Value:
    """As `coerce`, for a value that is used up at once, so that nothing can ask what it was."""
    before, cx.is_calculating = cx.is_calculating, True
    try:
        return coerce(cx, value, target, what)
    finally:
        cx.is_calculating = before


def _refuse_misfit(cx: Builder, what: str, source: Type, target: Type) -> NoReturn:
    remedy = "Give both the same type. If a container is meant to hold more, say so in its annotation."
    if present(source) is TEXT and present(target) is STR:
        text.refuse_inspection(cx)
    if present(source) is FLOAT and present(target) is INT:
        cx.worklist.mode.could_keep_apart = True
        remedy = "Convert it with `int(...)`. What holds both ints and floats is a float in compiled code."
    cx.mismatch(f"{what} is a {source}, where a {target} is needed.", remedy)


def _to_optional(cx: Builder, value: Value, target: Optional) -> Value:
    if not isinstance(value.type, Optional):
        return reinterpret(cx, coerce(cx, value, target.inner), target)
    return merging.either(
        cx,
        conditions.is_none(cx, value),
        lambda: Const(None, target),
        lambda: coerce(cx, reinterpret(cx, value, present(value.type)), target),
        target,
    )


def _convert(cx: Builder, value: Value, target: Type) -> Value:
    source = value.type
    if isinstance(source, Union):
        return unions.narrowed(cx, value, target)
    if isinstance(target, Union):
        return unions.widened(cx, value, target)
    if isinstance(target, Tuple | Array):
        return tuples.convert(cx, value, target)
    if isinstance(target, Instance) and target.cls is ListOrTuple and not mixtures.is_mixture(value):
        return mixtures.convert(cx, value, target)
    if isinstance(source, Instance) and isinstance(target, Instance):
        return _convert_object(cx, value, source, target)
    if isinstance(target, Choice):
        for member in [source.thing] if isinstance(source, Symbol) else cx.facts.members(source):
            cx.facts.add(target, member)
        return reinterpret(cx, value, target)
    if isinstance(source, Enumeration):
        return coerce(cx, enums.value_of(cx, value), target)
    if target is TEXT:
        return text.made_from(cx, value)
    if source is BOOL:
        return coerce(cx, cx.raw("zext", INT, value), target)
    if target is WIDE:
        return cx.raw("wide.from_int", WIDE, value)
    if target is BITS:
        return cx.raw("bits.from_int", BITS, value)
    if cx.frame.is_authors:
        is_exact = cx.raw("ult", BOOL, cx.raw("add", INT, value, integer(EXACT)), integer(2 * EXACT + 1))
        cx.assume(is_exact, OverflowError, "an int that is held as a float does not fit in 53 bits")
    return cx.raw("sitofp", FLOAT, value)


def as_number(cx: Builder, value: Value, target: Type) -> Value:
    """An operand as an int or a float. Unlike `coerce`, it rounds, as CPython's own conversion does."""
    if target is not FLOAT or plain(value.type) not in (INT, WIDE, BOOL):
        return as_operand(cx, value, target)
    whole = as_operand(cx, value, INT)
    if isinstance(whole, Const) and fits_word(whole.value):
        return Const(float(whole.value), FLOAT)
    return cx.raw("sitofp", FLOAT, whole)


def _convert_object(cx: Builder, value: Value, source: Instance, target: Instance) -> Value:
    if source.cls is target.cls and (holes := holes_between(source, target)):
        _learn(cx, holes)
    if is_prelude(target.cls):
        return containers.copy_as(cx, value, target)
    if target is MIXED:
        for exact in cx.classes.exact_types(source):
            cx.classes.note_mixed(exact)
    elif target.cls not in source.cls.__mro__:
        holds, _, _ = conditions.is_instance(cx, value, (target.cls,))
        cx.assume(holds, TypeError, f"this is no {target}; if it need not be, annotate it with a base class")
    return reinterpret(cx, value, target)


def _learn(cx: Builder, holes: list[tuple[Hole, Type]]) -> NoReturn:
    for hole, content in holes:
        content = cx.facts.resolve(content)
        if cx.facts.resolve(hole) is hole and content is not hole:
            if mentions(content, hole):
                cx.refuse("This container would hold its own type.", "Wrap the inner one in a class.")
            cx.facts.set(hole, content)
    raise Retry


def widen_origin(cx: Builder, container: Value, to: Type) -> None:
    """If a container came from a variable or field that could have a wider type, start again with that."""
    origin = container.origin if isinstance(container, Temp) else None
    to, own = present(to), present(container.type)
    if isinstance(to, Instance) and to.cls is ListOrTuple and isinstance(own, Instance):
        to = Instance(own.cls, to.arguments)
    if isinstance(to, Union) and not isinstance(own, Union):
        to = next((member for member in to.members if join(own, member)), to)
    wider = join(container.type, to)
    if wider is None or wider is container.type:
        return
    if isinstance(origin, Field) and cx.classes.widen(origin, wider):
        raise Retry
    if callable(origin):
        origin(wider)
    if isinstance(origin, list) and origin:
        stored = join(origin[0].value.type, wider)
        if stored is not None and variables.widen(cx, origin, stored):
            raise Retry


def as_item_of(cx: Builder, container: Value, item: Value) -> Value:
    """An item that was read from a container, noted so that widening the item widens the container."""
    of = container.type
    if isinstance(item, Temp) and item.origin is None and isinstance(of, Instance) and is_prelude(of.cls):

        def widen(to: Type) -> None:
            if of.arguments and (wider := join(of.arguments[-1], to)):
                widen_origin(cx, container, Instance(of.cls, (*of.arguments[:-1], wider)))

        item.origin = widen
    return item


def reinterpret(cx: Builder, value: Value, target: Type) -> Value:
    """A value that is known to be of the target type as well."""
    if value.type is target:
        return value
    if unions.is_union(value) and present(value.type) is not present(target):
        return coerce(cx, value, target)
    if isinstance(value, Const):
        return Const(value.value, target)
    result = cx.emit(Op.CONVERT, target, value)
    if isinstance(result, Temp) and isinstance(value, Temp):
        result.is_new, result.is_unshared, result.origin = value.is_new, value.is_unshared, value.origin
    return result


def unwrap(cx: Builder, value: Value, exception: type[Exception], message: str) -> Value:
    """A value that must not be None."""
    if value.type is not NONE and not isinstance(value.type, Optional):
        return value
    cx.require(conditions.negated(cx, conditions.is_none(cx, value)), exception, message)
    return reinterpret(cx, value, present(value.type))


def assume_present(cx: Builder, value: Value, message: str) -> Value:
    """A value that only an annotation or an earlier test says is not None."""
    if value.type is not NONE and not isinstance(value.type, Optional):
        return value
    cx.assume(conditions.negated(cx, conditions.is_none(cx, value)), TypeError, message)
    return reinterpret(cx, value, present(value.type))


def at_run_time(cx: Builder, value: Value) -> Value:
    """A value that can be stored or passed."""
    if not isinstance(value, Static):
        return value
    if isinstance(value, Stream):
        cx.refuse(
            "A generator cannot be stored or passed here, because a state must be copied.",
            "Make it a list: `list(...)`.",
        )
    if isinstance(value, Spread):
        refuse_spread(cx)
    if isinstance(value, Bundle):
        return tuples.pack(cx, [at_run_time(cx, item) for item in value.items])
    if isinstance(value, Bound) and (function := value.function or attributes.method_of(cx, value)):
        return tuples.pack(cx, [function, value.receiver], types.MethodType)
    if isinstance(value, Closure):
        return cx.store_function(value)
    cx.refuse("This function cannot be stored or returned in compiled code.", "Wrap its call in a lambda.")


def refuse_spread(cx: Builder) -> NoReturn:
    cx.refuse(
        "This `*` has no fixed length, so it cannot be spread into this call.",
        "Pass the items whole, or unpack them into variables first.",
    )
