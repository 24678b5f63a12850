"""Making objects."""

from __future__ import annotations

import ast
import dataclasses
import enum
import inspect
import types
from collections.abc import Mapping
from typing import Any

from playtable.compiler.inference.declarations import declarations_of, has_generated
from playtable.compiler.inference.hints import Reader, parameters_of, upcast
from playtable.compiler.ir import Field, Op, Temp, Value
from playtable.compiler.live import hints_of, is_foreign, is_frozen, raw_annotations
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, SPREAD_NAMES, Arguments, Operand, shared
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    conversions,
    enums,
    members,
    records,
    tuples,
    unions,
)
from playtable.compiler.prelude import STAND_INS
from playtable.compiler.types import INT, NONE, Array, Instance, Tuple, Type, present
from playtable.errors import suggest


def construct(cx: Builder, kind: type | Type, arguments: Arguments, expected: Type | None) -> Value:
    """Call a class, or a class with its type arguments."""
    if isinstance(kind, Array):
        return tuples.new_array(cx, kind, conversions.coerce(cx, cx.evaluate(arguments.positional[0]), INT))
    if isinstance(kind, type):
        if issubclass(kind, enum.Enum):
            given = _by_name(cx, kind, ["value"], 1, arguments)
            if not given:
                cx.refuse(f"`{kind.__name__}` needs an argument.", "Pass the member's value.")
            return enums.by_value(cx, kind, cx.evaluate(given["value"]))
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return _named_tuple(cx, kind, arguments)
        if (
            kind is types.SimpleNamespace
            and not arguments.positional
            and SPREAD_NAMES not in arguments.keywords
        ):
            return with_attributes(
                cx, kind, {name: cx.evaluate(it) for name, it in arguments.keywords.items()}
            )
        _check_bases(cx, kind)
        kind, arguments = _with_type_arguments(cx, kind, arguments, expected)
    if not isinstance(kind, Instance):
        cx.refuse(f"`{kind}` cannot be called.", "Call the class without its type arguments.")
    if inspect.isabstract(kind.cls):
        cx.fail(cx.site(TypeError, f"Can't instantiate abstract class {kind}"))
    cx.classes.note_made(kind)
    definer = next(base for base in kind.cls.__mro__ if "__init__" in vars(base))
    if has_generated(definer, "__init__"):
        values = _dataclass_values(cx, kind, definer, arguments)
        return _finished(cx, new(cx, kind, values), definer)
    made = new(cx, kind, {})
    if not is_foreign(definer):
        cx.call(constants.constant(cx, vars(definer)["__init__"]), arguments.after(made))
    return made


def _check_bases(cx: Builder, cls: type) -> None:
    if issubclass(cls, (*STAND_INS, int, float, str, tuple)) or (
        issubclass(cls, BaseException) and not isinstance(cx.frame.node, ast.Raise)
    ):
        cx.refuse(
            f"`{cls.__name__}` extends a built-in type.", "Keep the built-in value in an attribute instead."
        )
    for base in cls.__mro__:
        for name in ("__new__", "__getattr__", "__getattribute__", "__setattr__"):
            if name in vars(base) and not is_foreign(base) and not has_generated(base, name):
                cx.refuse(f"`{base.__name__}` defines `{name}`.", "Use `__init__` and properties instead.")


def new(cx: Builder, of: Instance, values: Mapping[Field, Value]) -> Value:
    site = cx.limit(MemoryError, "the rules have used up their memory")
    made = cx.emit(Op.NEW, of, *values.values(), detail=tuple(values), site=site)
    assert isinstance(made, Temp)
    made.is_new = made.is_unshared = True
    if is_frozen(of.cls) and not hasattr(of.cls, "__post_init__"):
        made.parts = {field.name: shared(value) for field, value in values.items()}
    return made


def with_attributes(cx: Builder, cls: type, values: Mapping[str, Value]) -> Value:
    """A new object of a class that declares none of its attributes."""
    exact, fields = Instance(cls, ()), {}
    cx.classes.note_made(exact)
    for name, value in values.items():
        cx.classes.note_stored(cls, name)
        field = cx.classes.field(exact, name)
        assert field is not None
        fields[field] = attributes.for_field(cx, field, conversions.at_run_time(cx, value))
    return new(cx, exact, fields)


def _with_type_arguments(
    cx: Builder, cls: type, arguments: Arguments, expected: Type | None
) -> tuple[Instance, Arguments]:
    variables = parameters_of(cls)
    wanted = None if expected is None else present(expected)
    if not variables:
        return Instance(cls, ()), arguments
    if isinstance(wanted, Instance) and len(wanted.arguments) == len(variables):
        guess = Instance(cls, wanted.arguments)
        if upcast(guess, wanted.cls) is wanted:
            return guess, arguments
    site = cx.here()
    positional = [cx.evaluate(operand) for operand in arguments.positional]
    keywords = {name: cx.evaluate(operand) for name, operand in arguments.keywords.items()}
    definer = next(base for base in cls.__mro__ if "__init__" in vars(base))
    found: dict[Any, Type] = {}
    if not is_foreign(definer):
        init = vars(definer)["__init__"]
        annotations = (
            declarations_of(definer).annotations
            if has_generated(definer, "__init__")
            else raw_annotations(init)
        )
        names = init.__code__.co_varnames[1 : init.__code__.co_argcount]
        for name, value in [*zip(names, positional, strict=False), *keywords.items()]:
            Reader.of(definer, {}).match(annotations.get(name), value.type, found)
    own = tuple(found.get(each) or cx.facts.hole((site, each)) for each in variables)
    return Instance(cls, own), Arguments(list(positional), dict(keywords))


def _by_name(
    cx: Builder, cls: type, names: list[str], positional: int, arguments: Arguments
) -> dict[str, Operand]:
    if len(arguments.positional) > positional:
        cx.refuse(f"`{cls.__name__}` is given too many arguments.", f"It takes ({', '.join(names)}).")
    for keyword in arguments.keywords:
        if keyword not in names[len(arguments.positional) :]:
            cx.refuse(f"`{cls.__name__}` cannot take `{keyword}` here.", suggest(keyword, names))
    return dict(zip(names, arguments.positional, strict=False)) | arguments.keywords


def _spread_into(cx: Builder, fields: list[dataclasses.Field[Any]], arguments: Arguments) -> Arguments:
    positional: list[Operand] = [cx.evaluate(operand) for operand in arguments.positional]
    named = {name: cx.evaluate(operand) for name, operand in arguments.keywords.items()}
    left = {each.name: each for each in fields[len(positional) :] if each.name not in named}

    def default_for(name: str) -> Value | None:
        if left[name].default_factory is not dataclasses.MISSING:
            return cx.call(constants.constant(cx, left[name].default_factory), Arguments())
        return (
            None if left[name].default is dataclasses.MISSING else constants.constant(cx, left[name].default)
        )

    spread = records.spread(cx, named.pop(SPREAD_NAMES), list(left), default_for)
    return Arguments(positional, {**named, **spread})


def _dataclass_values(cx: Builder, of: Instance, definer: type, arguments: Arguments) -> dict[Field, Value]:
    if hasattr(definer, "__post_init__") and any(
        isinstance(hint, dataclasses.InitVar) for hint in hints_of(definer).values()
    ):
        cx.refuse(
            f"`{definer.__name__}` has an `InitVar`.", "Make it an ordinary field, or write `__init__`."
        )
    declared = sorted(dataclasses.fields(definer), key=lambda each: each.kw_only is True)
    names = [each.name for each in declared if each.init]
    if SPREAD_NAMES in arguments.keywords:
        arguments = _spread_into(cx, [each for each in declared if each.init], arguments)
    given = _by_name(
        cx, of.cls, names, sum(each.init and each.kw_only is not True for each in declared), arguments
    )
    values: dict[Field, Value] = {}
    by_name = {each.name: each for each in declared}
    for name in dict.fromkeys([*given, *by_name]):
        field, spec = cx.classes.field(of, name), by_name[name]
        assert field is not None
        wanted = attributes.field_type(cx, field)
        if name in given:
            value = cx.evaluate(given[name], wanted)
        elif spec.default_factory is not dataclasses.MISSING:
            value = cx.call(constants.constant(cx, spec.default_factory), Arguments(), wanted)
        elif spec.default is not dataclasses.MISSING:
            value = constants.constant(cx, spec.default, f"`{name}`", wanted)
        elif spec.init:
            cx.refuse(f"`{of}` needs an argument for `{name}`.", "Pass it, or give it a default.")
        else:
            continue
        values[field] = attributes.for_field(cx, field, conversions.at_run_time(cx, value))
    return values


def _finished(cx: Builder, made: Value, definer: type) -> Value:
    if hasattr(definer, "__post_init__"):
        cx.call_method(made, "__post_init__")
    return made


def generated_init_owner(cx: Builder, function: types.FunctionType, arguments: Arguments) -> type | None:
    """The dataclass whose own `__init__` this is, if it is being called on an object."""
    first = next(iter(arguments.positional), None)
    if function.__name__ == "__init__" and isinstance(first, Value) and isinstance(first.type, Instance):
        for base in first.type.cls.__mro__:
            if vars(base).get("__init__") is function and has_generated(base, "__init__"):
                return base
    return None


def initialise(cx: Builder, definer: type, arguments: Arguments) -> Value:
    """Run a dataclass's `__init__` on an object that exists."""
    made = arguments.positional[0]
    assert isinstance(made, Value) and isinstance(made.type, Instance)
    attributes.note_mutation(cx, made)
    rest = Arguments(arguments.positional[1:], arguments.keywords)
    for field, value in _dataclass_values(cx, made.type, definer, rest).items():
        cx.emit(Op.SET, NONE, conversions.reinterpret(cx, made, field.owner), value, detail=field)
    _finished(cx, made, definer)
    return NOTHING


def replace(cx: Builder, original: Value, changes: Mapping[str, Operand]) -> Value:
    """`dataclasses.replace`, and a named tuple's `_replace`."""
    original = attributes.present_receiver(cx, original, "replace")
    if unions.is_union(original):
        return unions.split(cx, original, lambda own: replace(cx, own, changes))
    of = original.type
    if SPREAD_NAMES in changes:
        cx.refuse("`replace` cannot take `**` in compiled code.", "Pass the changes by name.")
    values: dict[str, Operand] = {name: cx.evaluate(operand) for name, operand in changes.items()}

    def remade(own: Value, kind: type | Type, names: list[str]) -> Value:
        kept = {name: attributes.get(cx, own, name) for name in names if name not in values}
        return construct(cx, kind, Arguments([], {**kept, **values}), None)

    if isinstance(of, Tuple):
        return remade(original, of.cls, list(getattr(of.cls, "_fields", ())))
    if not isinstance(of, Instance) or not dataclasses.is_dataclass(of.cls):
        cx.mismatch(f"`replace` is given a {of}.", "It takes a dataclass.")

    def of_class(exact: Instance) -> Value:
        names = [each.name for each in dataclasses.fields(exact.cls) if each.init]
        return remade(conversions.reinterpret(cx, original, exact), exact, names)

    return members.switch(cx, original, members.grouped(cx, of, lambda exact: exact), of_class)


def _named_tuple(cx: Builder, cls: Any, arguments: Arguments) -> Value:
    names = list(cls._fields)
    given = _by_name(cx, cls, names, len(names), arguments)
    declared = Reader.of(cls, {}).type_of(cls)
    values = {}
    for name in dict.fromkeys([*given, *names]):
        wanted = tuples.expected_item(declared, names.index(name), len(names))
        if name not in given and name not in cls._field_defaults:
            cx.refuse(f"`{cls.__name__}` needs an argument for `{name}`.", "Pass it, or give it a default.")
        operand = given[name] if name in given else constants.constant(cx, cls._field_defaults[name])
        value = conversions.at_run_time(cx, cx.evaluate(operand, wanted))
        values[name] = (
            conversions.coerce(cx, value, wanted) if wanted and conversions.fits(cx, value, wanted) else value
        )
    return tuples.pack(cx, [values[name] for name in names], cls)
