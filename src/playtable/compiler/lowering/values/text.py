"""Text that only people see. Compiled code never builds it, but keeps its effects and faults."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Hashable, Sequence
from typing import NoReturn

from playtable.compiler.inference.facts import Retry
from playtable.compiler.ir import Const, Instruction, Op, Text, Value
from playtable.compiler.lowering.core.bindings import Environment, reaching
from playtable.compiler.lowering.core.builder import Builder, Label, Position
from playtable.compiler.lowering.core.static_values import (
    SOME_TEXT,
    Operand,
    Stream,
    integer,
)
from playtable.compiler.lowering.values import constants, conversions, digests, iteration
from playtable.compiler.types import INT, STR, TEXT, Array, Scalar, Type, plain

INSPECTED = (
    "This looks at text that compiled code cannot build, such as that of a float, a dict or the library."
)
DERIVES = "strings are made from others"

_TRANSPARENT = (ast.JoinedStr, ast.FormattedValue, ast.Dict, ast.List, ast.Tuple)
_CONDITIONAL = (ast.IfExp, ast.BoolOp, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def is_string(of: Type) -> bool:
    return plain(of) in (STR, TEXT)


def refuse_inspection(cx: Builder) -> NoReturn:
    cx.refuse(
        INSPECTED, "Look at the values themselves, or make the text from strings, ints and enum members."
    )


def derivation(cx: Builder, key: Hashable, derive: Callable[[str], str]) -> Value:
    """The number of a function that is worked out, when compiling, for every string of the program."""
    known = cx.classes.derivations
    cx.facts.set(DERIVES, True)
    known.setdefault(key, derive)
    return integer(list(known).index(key))


def derived(cx: Builder, string: Value, name: str, operands: Sequence[Value]) -> Value | None:
    """A slice or a method of a string as a string, not as text, if the program needs that and can have it."""
    known = tuple(each.value for each in operands if isinstance(each, Const) and constants.is_simple(each))
    if plain(string.type) is not STR or len(known) < len(operands):
        return None
    cx.worklist.mode.could_derive = True
    if not cx.worklist.mode.derives_strings:
        return None

    def derive(whole: str) -> str:
        return whole[slice(*known)] if name == "slice" else str(getattr(whole, name)(*known))

    if constants.folded(cx, derive, Const("", STR)) is None:
        return None
    return cx.raw("derived", STR, conversions.coerce(cx, string, STR), derivation(cx, (name, known), derive))


@functools.lru_cache(maxsize=8192)
def _has_call(node: ast.AST) -> bool:
    return any(isinstance(inner, ast.Call | ast.NamedExpr) for inner in ast.walk(node))


def _could_matter(cx: Builder, node: ast.expr) -> bool:
    """Any of the author's expressions might fail. The library's text is trusted not to."""
    return not isinstance(node, ast.Constant) if cx.frame.is_authors else _has_call(node)


def made_from(cx: Builder, *operands: Operand) -> Value:
    """Text that mentions these values."""
    if cx.classes.digests_text:
        return digests.text_from(cx, operands, skim)
    for operand in operands:
        skim(cx, operand)
    return SOME_TEXT


def skim(cx: Builder, operand: Operand) -> None:
    """Lower the parts of an expression whose value is not wanted. They run only if they matter."""
    if isinstance(operand, Value):
        _refuse_changing_str(cx, operand.type)
        if isinstance(operand, Stream):
            _probe(cx, operand)
    elif isinstance(operand, ast.NamedExpr):
        skim(cx, cx.evaluate(operand))
    elif _could_matter(cx, operand) and (isinstance(operand, _TRANSPARENT) or not _probe(cx, operand)):
        for child in () if isinstance(operand, _CONDITIONAL) else ast.iter_child_nodes(operand):
            inner = child.value if isinstance(child, ast.keyword) else child
            if isinstance(inner, ast.expr):
                skim(cx, inner)


def _refuse_changing_str(cx: Builder, shown: Type) -> None:
    """Compiled code calls no `__str__`, of a value or of anything that it holds."""
    if not isinstance(shown, Scalar) and (refusal := cx.worklist.text_changes.in_showing):
        raise refusal


def _assigns_variables(before: Environment, after: Environment) -> bool:
    return any(
        set(reaching(after[variable].sources).assignments) != set(reaching(binding.sources).assignments)
        for variable, binding in before.items()
        if after.get(variable, binding) is not binding
    )


def _probe(cx: Builder, operand: Operand) -> bool:
    """Say whether the expression could be lowered."""
    before, inside, after = Position(cx), Label(), Label()
    first = len(cx.emitted)
    shown: Type = TEXT
    cx.block = inside.block
    cx.age()
    was_in_text, cx.is_in_text = cx.is_in_text, True
    try:
        with cx.path():
            value = cx.evaluate(operand)
            shown = value.type
            if isinstance(value, Stream):
                iteration.iterate(cx, value, lambda item: None, unordered=True)
            cx.jump(after)
    except Retry:
        raise
    except Exception:
        # Text that changes nothing may be any Python, so neither a refusal nor a compiler's fault matters.
        before.resume()
        is_skimmed = isinstance(operand, ast.expr) and not isinstance(operand, _CONDITIONAL)
        if refusal := cx.lost_change(operand, with_operands=not is_skimmed)():
            raise refusal from None
        return False
    finally:
        cx.is_in_text = was_in_text
    region: list[Instruction] = cx.emitted[first:]
    before.resume()
    _refuse_changing_str(cx, shown)
    if any(_assigns_variables(cx.environment, end) for end in after.incoming):
        cx.jump(inside)
    else:
        cx.terminate(Op.PROBE, to=[inside, after], detail=Text(region, cx.lost_change(operand)))
    cx.enter(after)
    return True


def characters(cx: Builder, string: Value) -> Value:
    return cx.emit(Op.CONVERT, Array(INT, True), conversions.coerce(cx, string, STR))
