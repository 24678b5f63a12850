"""Widening a container so that an item of another type can enter it.

A container that came straight from a variable or a field is widened there. One that came as an argument or
out of another container cannot be, so the need is kept as a fact, and met wherever the author passes one.
"""

from __future__ import annotations

import ast

from playtable.compiler.inference.relations import Fit, fit, join, join_or_mix
from playtable.compiler.ir import Field, Temp, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.values import conversions, narrowing, variables
from playtable.compiler.prelude import is_prelude
from playtable.compiler.types import NONE, Instance, Optional, Type, present


def _is_annotated(container: Value) -> bool:
    return (
        isinstance(container, Temp) and isinstance(container.origin, Field) and container.origin.is_annotated
    )


def _was_tested_for_a_declared_container(cx: Builder) -> bool:
    match cx.frame.node:
        case ast.Call(ast.Attribute(ast.Name(name)), [item]):
            return variables.expected_type(cx, name) is not None and narrowing.is_believed_present(cx, item)
    return False


def make_for(cx: Builder, container: Value, held: Type, item: Value) -> Value:
    """`item` as the type `held`, which is one of the container's type arguments."""
    of = container.type
    assert isinstance(of, Instance)
    if _was_tested_for_a_declared_container(cx) and not isinstance(held, Optional):
        item = conversions.assume_present(cx, item, "this has become None since it was tested")
    fitting = conversions.fits(cx, item, held)
    if fitting is not Fit.SAFE:
        holding = join_or_mix(held, item.type) or held
        wider = Instance(of.cls, tuple(holding if each is held else each for each in of.arguments))
        is_misfit = fitting is Fit.NO or item.type is NONE
        # An item that only might not fit is tested instead, where an annotation says that it does.
        if is_misfit or (cx.frame.is_authors and not _is_annotated(container)):
            conversions.widen_origin(cx, container, wider)
        is_only_optional = isinstance(item.type, Optional) and fit(present(item.type), held) is Fit.SAFE
        if cx.frame.is_prelude or (
            cx.frame.is_authors and not _is_annotated(container) and not is_only_optional
        ):
            cx.facts.add(("must hold", of), wider)
    return conversions.coerce(cx, item, held, f"This item for a {of}")


def make_in_advance(cx: Builder, argument: Value) -> None:
    if cx.frame.is_authors and not _is_annotated(argument):
        wanted = _as_wanted(cx, argument.type)
        if wanted is not argument.type:
            conversions.widen_origin(cx, argument, wanted)


def _as_wanted(cx: Builder, of: Type) -> Type:
    if not isinstance(of, Instance) or not is_prelude(of.cls):
        return of
    wanted: Type = Instance(of.cls, tuple(_as_wanted(cx, each) for each in of.arguments))
    for wider in cx.facts.members(("must hold", of)):
        wanted = join(wanted, wider) or wanted
    return wanted
