"""`match`."""

from __future__ import annotations

import ast

from playtable.compiler.inference.hints import SCALARS
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.bindings import Variable
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.static_values import NOTHING, boolean, integer, shared
from playtable.compiler.lowering.syntax import branching, expressions, statements
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    conditions,
    constants,
    conversions,
    iteration,
    ordering,
    subscripts,
    unions,
    variables,
)
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.ranges import Range
from playtable.compiler.types import NONE, Array, Optional, Tuple, Type, present


def lower_match(cx: Builder, node: ast.Match) -> None:
    subject = shared(conversions.at_run_time(cx, expressions.lower(cx, node.subject)))
    variable, after = branching.subject_variable(cx, node.subject), Label()
    sources = variable and cx.environment[variable].sources
    with cx.path():
        for case in node.cases:
            if variable and cx.environment[variable].sources != sources:
                variable = None
            following = Label()
            with cx.path():
                _match(cx, case.pattern, subject, following, variable)
                if case.guard is not None:
                    allowed = Label()
                    branching.branch_on(cx, case.guard, allowed, following)
                    cx.enter(allowed)
                statements.lower_all(cx, case.body)
                cx.jump(after)
            cx.enter(following)
            if isinstance(case.pattern, ast.MatchSingleton) and case.pattern.value is None and not case.guard:
                subject = conversions.reinterpret(cx, subject, present(subject.type))
        cx.jump(after)
    cx.enter(after)


def _go_on_if(
    cx: Builder, holds: Value, failed: Label, variable: Variable | None = None, narrowed: Type | None = None
) -> None:
    passed = Label()
    branching.branch_narrowing(cx, holds, variable, [narrowed, None], (passed, failed))
    cx.enter(passed)


def _match(
    cx: Builder, pattern: ast.pattern, subject: Value, failed: Label, variable: Variable | None = None
) -> Value:
    """Go on if the subject matches, and return it as the type that it has then been shown to have."""
    cx.frame.node = pattern
    match pattern:
        case ast.MatchValue():
            _go_on_if(cx, comparisons.equal(cx, subject, expressions.lower(cx, pattern.value)), failed)
        case ast.MatchSingleton():
            _go_on_if(cx, comparisons.identical(cx, subject, constants.constant(cx, pattern.value)), failed)
        case ast.MatchAs():
            if pattern.pattern is not None:
                subject = _match(cx, pattern.pattern, subject, failed, variable)
            if pattern.name is not None:
                cx.frame.node = pattern
                variables.assign(cx, pattern.name, subject)
        case ast.MatchOr():
            _match_any(cx, pattern, subject, failed)
        case ast.MatchClass():
            return _match_class(cx, pattern, subject, failed, variable)
        case ast.MatchSequence():
            _match_sequence(cx, pattern, _present(cx, subject, failed), failed)
        case ast.MatchMapping():
            _match_mapping(cx, pattern, _present(cx, subject, failed), failed)
    return subject


def _present(cx: Builder, subject: Value, failed: Label) -> Value:
    if subject.type is NONE or isinstance(subject.type, Optional):
        _go_on_if(cx, conditions.negated(cx, conditions.is_none(cx, subject)), failed)
    return conversions.reinterpret(cx, subject, present(subject.type))


def _match_any(cx: Builder, pattern: ast.MatchOr, subject: Value, failed: Label) -> None:
    matched = Label()
    with cx.path():
        for option in pattern.patterns:
            following = Label()
            with cx.path():
                _match(cx, option, subject, following)
                cx.jump(matched)
            cx.enter(following)
        cx.jump(failed)
    cx.enter(matched)


def _match_class(
    cx: Builder, pattern: ast.MatchClass, subject: Value, failed: Label, variable: Variable | None
) -> Value:
    named = expressions.lower(cx, pattern.cls)
    holds, narrowed, _ = conditions.is_instance(cx, subject, conditions.classes_in(cx, named))
    _go_on_if(cx, holds, failed, variable, narrowed)
    subject = conversions.reinterpret(cx, subject, narrowed or subject.type)
    cls = named.value if isinstance(named, Const) else None
    if cls in (*SCALARS, list, tuple, dict, set, frozenset) and len(pattern.patterns) == 1:
        return _match(cx, pattern.patterns[0], subject, failed)
    names = getattr(cls, "__match_args__", ())
    if len(pattern.patterns) > len(names):
        cx.refuse("This pattern has more parts than its class has `__match_args__`.", "Name the attributes.")
    parts = [
        *zip(names, pattern.patterns, strict=False),
        *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True),
    ]
    for name, part in parts:
        _match(cx, part, attributes.get(cx, subject, name), failed)
    return subject


def _match_sequence(cx: Builder, pattern: ast.MatchSequence, subject: Value, failed: Label) -> None:
    if unions.is_union(subject):

        def match_kind(own: Value) -> Value:
            _match_sequence(cx, pattern, own, failed)
            return NOTHING

        unions.branches(cx, subject, match_kind)
        return
    of, parts = subject.type, pattern.patterns
    _go_on_if(
        cx,
        boolean(isinstance(of, Tuple | Array) or iteration.is_a(of, List) or iteration.is_a(of, Range)),
        failed,
    )
    star = next((place for place, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
    length = cx.call_function(len, subject)
    if star is None:
        _go_on_if(cx, comparisons.equal(cx, length, integer(len(parts))), failed)
    else:
        _go_on_if(cx, ordering.ordered(cx, "ge", length, integer(len(parts) - 1)), failed)
    for part, item in zip(parts, subscripts.unpacked(cx, subject, len(parts), star), strict=True):
        if not isinstance(part, ast.MatchStar):
            _match(cx, part, item, failed)
        elif part.name is not None:
            cx.frame.node = part
            variables.assign(cx, part.name, item)


def _match_mapping(cx: Builder, pattern: ast.MatchMapping, subject: Value, failed: Label) -> None:
    if pattern.rest is not None:
        cx.refuse("`**` in a pattern cannot be compiled.", "Match the keys that you need.")
    is_dict, narrowed, _ = conditions.is_instance(cx, subject, (dict,))
    _go_on_if(cx, is_dict, failed)
    subject = conversions.reinterpret(cx, subject, narrowed or subject.type)
    for written, part in zip(pattern.keys, pattern.patterns, strict=True):
        key = expressions.lower(cx, written)
        _go_on_if(cx, comparisons.contains(cx, subject, key), failed)
        _match(cx, part, subscripts.get_item(cx, subject, key), failed)
