"""Lowering the primitives of `compiler.digests`, and text as a digest of the values that it mentions."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterable
from typing import Final

from playtable.compiler.digests import field_code, is_record_class, name_code
from playtable.compiler.inference.declarations import declarations_of
from playtable.compiler.inference.facts import Retry
from playtable.compiler.ir import Const, Op, Slot, Text, Value
from playtable.compiler.live import is_foreign
from playtable.compiler.lowering.core.builder import Builder, Label, Position
from playtable.compiler.lowering.core.static_values import Operand, Static, Stream, boolean, integer
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    conversions,
    hashing,
    iteration,
    members,
    merging,
    records,
    tuples,
    unions,
)
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.sets import FrozenSet
from playtable.compiler.primitives import Constant, wrap
from playtable.compiler.types import (
    BITS,
    INT,
    NONE,
    STR,
    TEXT,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Symbol,
    Tuple,
    is_number,
    plain,
)

_DEEPEST_MENTION: Final = 4
_MULTIPLIER: Final = wrap(0x9E3779B97F4A7C15)
_NONE: Final = integer(name_code("None") << 20)


def combine(cx: Builder, first: Value, second: Value) -> Value:
    def stirred(word: Value) -> Value:
        word = cx.raw("mul", INT, word, integer(_MULTIPLIER))
        return cx.raw("xor", INT, word, cx.raw("lshr", INT, word, integer(29)))

    first, second = (conversions.coerce(cx, each, INT) for each in (first, second))
    return stirred(cx.raw("add", INT, stirred(cx.raw("add", INT, first, integer(1))), second))


def atom_digest(cx: Builder, value: Value) -> Value:
    of = value.type
    if of is TEXT:
        return (
            integer(name_code(value.value)) if isinstance(value, Const) else cx.emit(Op.CONVERT, INT, value)
        )
    if is_number(of) or of is BITS:
        return hashing.hash_of(cx, value)
    if plain(of) is STR or isinstance(of, Enumeration | Choice | Symbol):
        return combine(cx, integer(name_code(str(plain(of)))), hashing.hash_of(cx, value))
    if iteration.is_a(of, Constant):
        return combine(cx, integer(0), cx.emit(Op.NUMBER, INT, value))
    return integer(0)


def has_fields(cx: Builder, value: Value) -> Value:
    of = value.type
    return boolean(
        isinstance(of, Instance) and not is_prelude(of.cls) and (of.cls is object or is_record_class(of.cls))
    )


def visit_fields(cx: Builder, value: Value, visitor: Value, key: Value, ignored: Value) -> Value:
    assert isinstance(ignored, Const)

    def visit(cls: type, name: str, held: Value) -> Value:
        codes = integer(name_code(name)), integer(field_code(cls, name))
        return cx.call_method(visitor, "visit_field", held, key, *codes)

    return _fold_fields(cx, value, ignored.value, visit)


def _fold_fields(
    cx: Builder, value: Value, ignored: Collection[str], visit: Callable[[type, str, Value], Value]
) -> Value:
    def of_class(exact: Instance) -> Value:
        own = conversions.reinterpret(cx, value, exact)
        digest: Value = integer(name_code(exact.cls.__qualname__))
        for name in _public_fields(cx, exact, ignored):

            def read(held: Value, name: str = name) -> Value:
                return combine(cx, integer(name_code(name)), visit(exact.cls, name, held))

            digest = cx.raw("xor", INT, digest, attributes.attribute_or(cx, own, name, read, integer(0)))
        return digest

    return members.switch(cx, value, members.grouped(cx, value.type, lambda exact: exact), of_class)


def _public_fields(cx: Builder, exact: Instance, ignored: Collection[str]) -> list[str]:
    names: set[str] = set()
    for base in exact.cls.__mro__:
        if not is_foreign(base) and is_record_class(exact.cls):
            names |= declarations_of(base).assigned | set(cx.facts.members(("stored on", base)))
    found = []
    for name in sorted(name for name in names if not name.startswith("_") and name not in ignored):
        if (field := cx.classes.field(exact, name)) is not None:
            cx.classes.type_of(field)
            if not field.problem:
                found.append(name)
    return found


# Text


def text_from(cx: Builder, operands: Iterable[Operand], skim: Callable[[Builder, Operand], None]) -> Value:
    """Text that mentions these values. One that cannot be compiled counts for nothing, and is skimmed."""
    digest: Value = integer(0)
    for operand in operands:
        if isinstance(operand, ast.JoinedStr):
            parts = [each.value if isinstance(each, ast.FormattedValue) else each for each in operand.values]
            part = atom_digest(cx, text_from(cx, parts, skim))
        elif isinstance(operand, ast.Constant):
            part = integer(name_code(str(operand.value)))
        else:
            part = _attempt(cx, operand, skim)
        digest = combine(cx, digest, part)
    return cx.emit(Op.CONVERT, TEXT, digest)


def _attempt(cx: Builder, operand: Operand, skim: Callable[[Builder, Operand], None]) -> Value:
    slot = Slot(INT)
    cx.store(slot, integer(0))
    before, inside, after = Position(cx), Label(), Label()
    first = len(cx.emitted)
    cx.block = inside.block
    try:
        with cx.path():
            cx.store(slot, _mention(cx, cx.evaluate(operand), 0))
            cx.jump(after)
    except Retry:
        raise
    except Exception:
        # Text may be any Python, so neither a refusal nor a fault in the compiler matters here.
        before.resume()
        skim(cx, operand)
        return integer(0)
    region = cx.emitted[first:]
    before.resume()
    cx.terminate(Op.ATTEMPT, to=[inside, after], detail=Text(region, cx.lost_change(operand)))
    cx.enter(after)
    return cx.load(slot)


def _mention(cx: Builder, value: Value, depth: int) -> Value:
    """A digest of what `str` would say of a value."""
    if isinstance(value, Stream):
        return _mention_items(cx, value, depth)
    if isinstance(value, Static):
        value = conversions.at_run_time(cx, value)
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: _mention(cx, own, depth))
    of = value.type
    if of is NONE:
        return _NONE
    if isinstance(of, Optional):
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: _NONE,
            lambda: _mention(cx, conversions.reinterpret(cx, value, of.inner), depth),
        )
    if not isinstance(of, Tuple | Array | Instance) or iteration.is_a(of, Constant):
        return atom_digest(cx, value)
    if depth >= _DEEPEST_MENTION:
        return integer(0)
    return members.outlined(
        cx,
        ("mention", depth),
        f"{of}.mention",
        [value],
        lambda cx, given: _mention_whole(cx, given[0], depth),
        INT,
    )


def _mention_whole(cx: Builder, value: Value, depth: int) -> Value:
    of = value.type
    if isinstance(of, Tuple):
        digest: Value = integer(0)
        for item in tuples.items_of(cx, value) or ():
            digest = combine(cx, digest, _mention(cx, item, depth + 1))
        return digest
    if records.is_record(value):
        return _mention_items(cx, cx.call_method(value, "items"), depth)
    if isinstance(of, Array) or (isinstance(of, Instance) and is_prelude(of.cls)):
        items = cx.call_method(value, "items") if iteration.is_a(of, Dict) else value
        return _mention_items(cx, items, depth)

    def by_fields(own: Value) -> Value:
        digest = _fold_fields(cx, own, (), lambda cls, name, held: _mention(cx, held, depth + 1))
        return cx.emit(Op.CONVERT, TEXT, digest)

    return atom_digest(cx, cx.call_method(value, "__str__", otherwise=by_fields))


def _mention_items(cx: Builder, items: Value, depth: int) -> Value:
    is_set = iteration.is_a(items.type, FrozenSet)
    slot = Slot(INT)
    cx.store(slot, integer(0))

    def add(item: Value) -> None:
        digest = _mention(cx, item, depth + 1)
        if is_set:
            cx.store(slot, cx.raw("add", INT, cx.load(slot), combine(cx, integer(0), digest)))
        else:
            cx.store(slot, combine(cx, cx.load(slot), digest))

    iteration.iterate(cx, items, add, unordered=is_set)
    return cx.load(slot)
