"""Building the records that conditions leave, but only the parts of them that some path reads."""

from __future__ import annotations

from collections.abc import Sequence

from playtable.bagel import model
from playtable.bagel.translation import cell_filters, conditions, formulas, values
from playtable.bagel.translation.code import NULL, Code, Type, all_of, bundle, known, listing
from playtable.bagel.translation.scope import Scope
from playtable.bagel.translation.survey import Wanted, under


def of_all(scope: Scope, nodes: Sequence[model.Condition], subject: Code | None, wanted: Wanted) -> Code:
    """The list of the records of conditions that are known to hold."""
    if not wanted:
        return NULL
    return listing([_of(scope, node, subject, under(wanted, place)) for place, node in enumerate(nodes)])


def _of(scope: Scope, node: model.Condition, subject: Code | None, wanted: Wanted) -> Code:
    if not wanted:
        return NULL
    scope = conditions.handed(scope, subject)
    if isinstance(node, model.Some):
        loop, test = conditions.tested_items(scope, node)
        passing = f"{loop.heading} if {all_of([loop.test, test])}"
        return bundle({"result": Code(f"next(({scope.value(loop.item)} {passing}), NULL)", Type.VALUE)})
    if isinstance(node, model.Every):
        loop, _ = conditions.tested_items(scope, node)
        own = of_all(loop.scope.having(loopTarget=loop.item), node.conditions, None, [()])
        return bundle(
            {
                "results": Code(
                    f"list_of([{scope.value(bundle({'results': own}))} {loop.clauses}])", Type.VALUE
                )
            }
        )
    if node.target is not None:
        subject = values.translate(scope, node.target)
    match node:
        case model.Is():
            return bundle({"target": subject or NULL})
        case model.Evaluate():
            return bundle({"result": formulas.translate(scope, node)})
        case model.Would():
            inside = under(wanted, "results")
            return bundle(
                {
                    "results": conditions.tried(
                        scope, lambda inner: of_all(inner, node.conditions, subject, inside)
                    )
                }
            )
        case model.Contains() | model.HasLine() | model.InLine():
            return bundle(
                {
                    "matches": scope.with_entity(
                        subject or NULL, "matches", lambda inner, entity: _matches(inner, node, entity)
                    )
                }
            )
    return known({})


def _matches(scope: Scope, node: model.Contains | model.HasLine | model.InLine, entity: Code) -> Code:
    if isinstance(node, model.Contains):
        return Code(conditions.children(scope, node, entity).passing, Type.ENTITIES)
    return Code(cell_filters.matches_of(scope, entity, node.sequence), Type.LINES)
