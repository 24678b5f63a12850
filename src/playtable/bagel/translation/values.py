"""Translating values."""

from __future__ import annotations

from playtable.bagel import model
from playtable.bagel.translation import formulas, paths, queries
from playtable.bagel.translation.code import (
    ANNOTATIONS,
    NULL,
    Code,
    Type,
    as_float,
    bundle,
    known,
    listing,
    natural,
)
from playtable.bagel.translation.scope import Scope


def translate(scope: Scope, node: model.Value) -> Code:
    scope.module.spend(node.at)
    match node:
        case model.Constant():
            return known(node.value)
        case model.ListOf():
            return listing([translate(scope, item) for item in node.items])
        case model.ObjectOf():
            return bundle({key: translate(scope, item) for key, item in node.fields.items()})
        case model.Query():
            return queries.result(scope, node.conditions, node.match_multiple)
        case model.CtxPath() | model.GamePath() | model.ContextPath():
            return paths.rooted(scope, node)
        case model.RelativePath():
            return paths.relative(scope, translate(scope, node.target), node.path)
        case model.Parent():
            return scope.with_entity(
                _target(scope, node.target),
                "parent",
                lambda _, entity: Code(f"{entity.text}.parent", Type.MAYBE),
            )
        case model.Coordinates():
            return scope.with_entity(
                _target(scope, node.target),
                "coordinates",
                lambda _, cell: Code(f"{cell.text}.coordinates", Type.VALUE),
            )
        case model.RelativeCoordinates():
            location = node.location
            return scope.with_entity(
                _target(scope, node.target), "neighbour", lambda inner, cell: _away(inner, cell, location)
            )
        case model.Pick():
            return Code(
                f"{scope.value(translate(scope, node.target))}.picked({scope.module.keys(node.properties)})",
                Type.VALUE,
            )
        case model.Count():
            loop = queries.search(scope, node.conditions)
            return Code(f"len({loop.source})" if loop.test == "True" else f"sum(1 {loop.clauses})", Type.INT)
        case model.Map():
            loop = queries.over(scope, node.targets)
            mapping = translate(loop.scope.having(loopTarget=loop.item), node.mapping)
            if mapping.type is Type.ENTITY and mapping.text.isidentifier():
                return Code(f"[{mapping.text} {loop.clauses}]", Type.ENTITIES)
            return Code(f"list_of([{scope.value(mapping)} {loop.clauses}])", Type.VALUE)
        case model.MapMax():
            return _greatest(scope, node)
        case model.Expression():
            return formulas.translate(scope, node)


def _target(scope: Scope, node: model.Value | None) -> Code:
    return scope.context.get("originalTarget", NULL) if node is None else translate(scope, node)


def _away(scope: Scope, cell: Code, node: model.Value) -> Code:
    location = translate(scope, node)
    if location.type is Type.KNOWN and isinstance(location.data, list) and len(location.data) == 2:
        across, down = (natural(known(part)) for part in location.data)
        if across.type is down.type is Type.INT:
            return Code(f"{cell.text}.beside({across.text}, {down.text})", Type.MAYBE)
    return Code(f"{cell.text}.away({scope.value(location)})", Type.MAYBE)


def _greatest(scope: Scope, node: model.MapMax) -> Code:
    loop = queries.over(scope, node.targets)
    inner, items = loop.scope.bind("items", Type.VALUE)
    inner, amounts = inner.bind("amounts", Type.VALUE)
    amount = as_float(scope.module, translate(loop.scope.having(loopTarget=loop.item), node.mapping))
    best = f"[{items.text}[each] for each in calc.best_places({amounts.text})]"
    sort = {Type.ENTITY: Type.ENTITIES, Type.SEAT: Type.SEATS}.get(loop.item.type, Type.VALUE)
    lines = [
        f"{items.text} = [{loop.item.text} {loop.clauses}]",
        f"{amounts.text} = [{amount} for {loop.item.text} in {items.text}]",
        f"return list_of({best})" if sort is Type.VALUE else f"return {best}",
    ]
    return Code(scope.call("greatest", ANNOTATIONS[sort], lines), sort)
