"""Translating conditions into tests."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.translation import cell_filters, formulas, queries, sequences, values
from playtable.bagel.translation.code import (
    ANNOTATIONS,
    NULL,
    Code,
    Type,
    all_of,
    any_of,
    as_entity,
    as_truth,
    concrete,
    known,
    negated,
)
from playtable.bagel.translation.module import identifier, literal
from playtable.bagel.translation.scope import Scope

_FALSE = known(False)


def each(scope: Scope, nodes: Sequence[model.Condition], subject: Code | None) -> list[str]:
    return [translate(scope, node, subject) for node in nodes]


def every(scope: Scope, nodes: Sequence[model.Condition], subject: Code | None) -> str:
    return all_of(each(scope, nodes, subject))


def handed(scope: Scope, subject: Code | None) -> Scope:
    return scope if subject is None else scope.having(originalTarget=subject)


def translate(scope: Scope, node: model.Condition, subject: Code | None) -> str:
    scope.module.spend(node.at)
    scope = handed(scope, subject)
    if isinstance(node, model.Some | model.Every):
        return _quantified(scope, node)
    if node.target is None:
        return _on(scope, node, subject)
    target = values.translate(scope, node.target)
    purpose = "target_" + identifier(node.condition_type)
    if target.type is Type.MAYBE:
        found = scope.with_entity(
            target, purpose, lambda inner, entity: Code(_on(inner, node, entity), Type.BOOL), _FALSE
        )
        return as_truth(scope.module, found)
    if target.type is not Type.VALUE:
        return "False" if target.is_null else _on(scope, node, target)
    lines: list[str] = []
    inner, target = (
        (scope, target) if re.fullmatch(r"\w+", target.text) else scope.assign("target", target, lines)
    )
    test = all_of([f"(not {target.text}.is_null)", _on(inner, node, target)])
    return scope.call(purpose, "bool", [*lines, f"return {test}"]) if lines else test


def _on(scope: Scope, node: model.Condition, subject: Code | None) -> str:
    """The test, once `target` has had its say."""
    match node:
        case model.Always():
            return "True"
        case model.Is():
            return _is(scope, node, subject or NULL)
        case model.Not():
            return negated(every(scope, node.conditions, subject))
        case model.Or():
            return any_of(each(scope, node.conditions, subject))
        case model.Evaluate():
            return as_truth(scope.module, formulas.translate(scope, node))
        case model.Would():
            return tried(scope, lambda inner: Code(every(inner, node.conditions, subject), Type.BOOL)).text
        case model.NoPossibleMoves():
            return f"self.no_possible_moves({literal(scope.stage) if scope.stage else ''})"
    purpose = identifier(node.condition_type)
    found = scope.with_entity(
        subject or NULL,
        purpose,
        lambda inner, entity: Code(_on_entity(inner, node, entity), Type.BOOL),
        _FALSE,
    )
    return as_truth(scope.module, found)


def _on_entity(scope: Scope, node: model.Condition, entity: Code) -> str:
    match node:
        case model.Contains():
            loop = children(scope, node, entity)
            if loop.test == "True":
                return f"(len({loop.source}) > 0)"
            return f"any({loop.test} {loop.heading})"
        case model.Position():
            return f"{entity.text}.is_first"
        case model.IsFull():
            return f"{entity.text}.is_full"
        case model.HasLine():
            return sequences.has_line(scope, entity, node.sequence)
        case model.InLine():
            return f"in_line({entity.text}, {sequences.search(scope, node.sequence)})"
    assert isinstance(node, model.ContainsSame)
    if not scope.earlier_cells:
        return f"(len({entity.text}.children) > 0)"
    return f"holds_same({entity.text}, {scope.module.keys(node.properties)}, {scope.earlier_cells})"


def children(scope: Scope, node: model.Contains, holder: Code) -> queries.Loop:
    inner, child = scope.looping("child", Type.ENTITY)
    return queries.Loop(inner, child, f"{holder.text}.children", every(inner, node.conditions, child))


def _is(scope: Scope, node: model.Is, subject: Code) -> str:
    tests = []
    if node.entity is not None:
        wanted, entity = as_entity(values.translate(scope, node.entity)), as_entity(subject)
        if wanted.is_null or entity.is_null:
            return "False"
        if Type.ENTITY not in (wanted.type, entity.type):
            tests.append(f"({entity.text} is not None)")
        tests.append("True" if entity == wanted else f"({entity.text} is {wanted.text})")
    if node.matcher is not None:
        tests.append(matches(scope, node.matcher, subject))
    return all_of(tests)


def matches(scope: Scope, matcher: model.Matcher, subject: Code) -> str:
    if matcher.source is not None:
        return f"{scope.value(subject)}.matches({scope.value(values.translate(scope, matcher.source))})"
    if not matcher.fields:
        return "True"
    holder = subject.text if subject.type is Type.ENTITY else scope.value(subject)
    return all_of(
        [
            _has(scope, holder, subject, key, values.translate(scope, value))
            for key, value in matcher.fields.items()
        ]
    )


def _has(scope: Scope, holder: str, subject: Code, key: str, wanted: Code) -> str:
    is_about_owner = key == "player" and subject.type is Type.ENTITY and wanted.type is Type.SEAT
    if is_about_owner and scope.module.survey.is_fixed(key):
        return f"({holder}.kind.player == {wanted.text})"
    return f"{holder}.get({scope.value(known(key))}).fits({scope.value(wanted)})"


def tested_items(scope: Scope, node: model.Some | model.Every) -> tuple[queries.Loop, str]:
    """The loop over the list, and the test of one item."""
    loop = queries.over(scope, node.target)
    inner = loop.scope.having(loopTarget=loop.item)
    if isinstance(node, model.Some) and re.fullmatch(r"self\._all_\w+", loop.source):
        own = [
            test.model_copy(update={"target": None})
            for test in node.conditions
            if isinstance(test, model.InLine | model.Contains)
            and isinstance(test.target, model.ContextPath)
            and test.target.path == ("loopTarget",)
        ]
        loop = replace(loop, source=cell_filters.sifted(inner, loop.source, loop.item, own)[0])
    return loop, inner.test(f"{loop.item.text}_passes", each(inner, node.conditions, None))


def _quantified(scope: Scope, node: model.Some | model.Every) -> str:
    loop, test = tested_items(scope, node)
    if isinstance(node, model.Some):
        return all_of([*sequences.forecasts(scope, node), f"any({test} {loop.clauses})"])
    holds = f"all({test} {loop.clauses})"
    if isinstance(node.target, model.Query) and node.target.match_multiple:
        return holds
    target = values.translate(scope, node.target)
    if target.type in (Type.VALUE, Type.MAYBE) or target.is_null:
        return all_of([f"(not {scope.value(target)}.is_null)", holds])
    return holds


def tried(scope: Scope, build: Callable[[Scope], Code]) -> Code:
    """What `build` yields after the effect of the move being checked. With no such move, as things are."""
    if scope.effect is None:
        return concrete(scope.module, build(scope))
    inner, trial = replace(scope, effect=None).bind("trial", Type.VALUE)
    lines = [f"{trial.text} = self.begin_trial()", *scope.effect(inner)]
    inner, outcome = inner.assign("outcome", build(inner), lines)
    lines += [f"self.end_trial({trial.text})", f"return {outcome.text}"]
    return Code(scope.call("would", ANNOTATIONS[outcome.type], lines), outcome.type)
