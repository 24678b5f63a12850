"""Lowering a whole program, from the methods of its root object."""

from __future__ import annotations

import types
from collections.abc import Sequence
from dataclasses import dataclass

from playtable.compiler.inference.hints import Reader
from playtable.compiler.ir import Const, Function, Value
from playtable.compiler.lowering import calls, conversions
from playtable.compiler.lowering.builder import Builder
from playtable.compiler.lowering.routines import parameters_of
from playtable.compiler.lowering.values import NOTHING
from playtable.compiler.lowering.worklist import World
from playtable.compiler.prelude import dicts, memory
from playtable.compiler.program import COMPACT
from playtable.compiler.types import BOOL, BUFFERS, FLOAT, INT, NONE, Instance, Type
from playtable.errors import CompileError

_PARAMETER_TYPES = (INT, FLOAT, BOOL, *BUFFERS)
_RESULT_TYPES = (INT, FLOAT, BOOL, NONE)


@dataclass
class Lowered:
    world: World
    root: Const
    entries: dict[str, Function]
    """Each takes the root object first."""
    indexers: dict[Instance, Function]
    """For each type of dict that has a live one with a hash index, the function that fills that in."""


def lower_program(
    root: object, names: Sequence[str], linked: type | None, *, collects: bool, derives_strings: bool
) -> Lowered:
    world = World(linked, derives_strings)
    own = Instance(type(root), ())
    world.classes.admit(root, own)
    entries = {name: _entry(world, own, name) for name in names}
    if collects:
        entries[COMPACT] = world.function(
            COMPACT, "compact", [own], NONE, lambda cx, _: calls.call_function(cx, memory.compact)
        )
    indexers: dict[Instance, Function] = {}
    while world.facts.stale:
        world.settle()
        world.classes.readmit()
        for of, lives in list(world.classes.lives.items()):
            is_dict = issubclass(of.cls, dicts.Dict) and world.facts.resolve(of) is of
            if is_dict and any(world.classes.attributes(live)["buckets"].items for live in lives):
                indexers[of] = world.function(
                    "reindex",
                    "reindex",
                    [of],
                    NONE,
                    lambda cx, given: calls.call_method(cx, given[0], "reindex"),
                )
    return Lowered(world, Const(root, own), entries, indexers)


def _entry(world: World, own: Instance, name: str) -> Function:
    method = getattr(own.cls, name)
    assert isinstance(method, types.FunctionType)
    routine, reader = world.routine(method), Reader.of(method, {})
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
        value = calls.call_method(cx, given[0], name, *given[1:])
        return NOTHING if result is NONE else conversions.coerce(cx, value, result, f"The result of `{name}`")

    return world.function(("entry", name), name, [own, *parameters], result, build)
