"""Lowering a whole program, from the methods of its root object."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from playtable.compiler.inference.hints import Reader
from playtable.compiler.ir import Const, Function, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import parameters_of
from playtable.compiler.lowering.core.static_values import NOTHING, Arguments, Closure, Operand
from playtable.compiler.lowering.core.worklist import Mode, Worklist
from playtable.compiler.lowering.syntax import calls, closures, expressions
from playtable.compiler.lowering.values import conversions, merging
from playtable.compiler.prelude import dicts, memory
from playtable.compiler.program import COMPACT
from playtable.compiler.types import BOOL, BUFFERS, FLOAT, INT, NONE, Instance, Type
from playtable.errors import CompileError

_PARAMETER_TYPES = (INT, FLOAT, BOOL, *BUFFERS)
_RESULT_TYPES = (INT, FLOAT, BOOL, NONE)


class SyntaxBuilder(Builder):
    """The builder, with its ways back to the syntax filled in."""

    def evaluate(self, operand: Operand, expected: Type | None = None) -> Value:
        return operand if isinstance(operand, Value) else expressions.lower(self, operand, expected)

    def call(self, callee: Value, arguments: Arguments, expected: Type | None = None) -> Value:
        return calls.call(self, callee, arguments, expected)

    def call_method(
        self, receiver: Value, name: str, *values: Value, otherwise: Callable[[Value], Value] | None = None
    ) -> Value:
        return calls.call_method(self, receiver, name, *values, otherwise=otherwise)

    def store_function(self, closure: Closure) -> Value:
        return closures.store(self, closure)

    def lower_function(self, body: Callable[[], Value], declared: Type | None) -> None:
        merging.finish_function(self, body, declared)


@dataclass
class Lowered:
    worklist: Worklist
    root: Const
    entries: dict[str, Function]
    """Each takes the root object first."""
    indexers: dict[Instance, Function]
    """For each type of dict that has a live one with entries, the function that fills its index in."""


def lower_program(
    root: object, names: Sequence[str], linked: type | None, mode: Mode, *, collects: bool
) -> Lowered:
    worklist = Worklist(SyntaxBuilder, root, linked, mode)
    worklist.classes.digests_text = getattr(root, "digests_text", False)
    own = Instance(type(root), ())
    worklist.classes.admit(root, own)
    entries = {name: _entry(worklist, own, name) for name in names}
    if collects:
        entries[COMPACT] = worklist.function(
            COMPACT, "compact", [own], NONE, lambda cx, _: cx.call_function(memory.compact)
        )
    indexers: dict[Instance, Function] = {}
    while worklist.facts.stale:
        worklist.settle()
        worklist.classes.readmit()
        for of, lives in list(worklist.classes.lives.items()):
            is_dict = issubclass(of.cls, dicts.Dict) and worklist.facts.resolve(of) is of
            if is_dict and any(worklist.classes.attributes(live)["size"] for live in lives):
                indexers[of] = worklist.function(
                    "reindex",
                    "reindex",
                    [of],
                    NONE,
                    lambda cx, given: cx.call_method(given[0], "reindex"),
                )
    return Lowered(worklist, Const(root, own), entries, indexers)


def _entry(worklist: Worklist, own: Instance, name: str) -> Function:
    method = getattr(own.cls, name)
    assert isinstance(method, types.FunctionType)
    routine, reader = worklist.routine(method), Reader.of(method, {})
    parameters: list[Type] = []
    for parameter in parameters_of(routine.node)[1:]:
        parameters.append(reader.type_of(routine.annotations.get(parameter.arg)) or NONE)
    result = reader.type_of(routine.annotations.get("return")) or own
    if result not in _RESULT_TYPES or not all(each in _PARAMETER_TYPES for each in parameters):
        raise CompileError(
            f"`{name}` is an entry point, so it may take and return only int, float and bool.",
            "Annotate it with those.",
            routine.file,
            routine.node.lineno,
        )

    def build(cx: Builder, given: list[Value]) -> Value:
        value = cx.call_method(given[0], name, *given[1:])
        return NOTHING if result is NONE else conversions.coerce(cx, value, result, f"The result of `{name}`")

    return worklist.function(("entry", name), name, [own, *parameters], result, build)
