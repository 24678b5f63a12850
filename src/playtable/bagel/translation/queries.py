"""Translating queries and other loops, narrowed so that play looks at few entities."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playtable.bagel import model
from playtable.bagel.translation import cell_filters, conditions, values
from playtable.bagel.translation.code import Code, Type, as_entity
from playtable.bagel.translation.module import identifier, mentioned
from playtable.bagel.translation.scope import Scope

Tests = Sequence[model.Condition]


@dataclass(frozen=True)
class Loop:
    scope: Scope
    """With `item` bound."""
    item: Code
    source: str
    test: str = "True"

    @property
    def heading(self) -> str:
        return f"for {self.item.text} in {self.scope.counted(self.source)}"

    @property
    def clauses(self) -> str:
        return self.heading + ("" if self.test == "True" else f" if {self.test}")

    @property
    def passing(self) -> str:
        """A list of those that pass, which must not be changed or kept."""
        is_list = self.test == "True" and not self.source.startswith("passing(")
        return self.source if is_list else f"[{self.item.text} {self.clauses}]"


def split(tests: Tests, is_fixed: Callable[[str], bool]) -> tuple[dict[str, Any], list[model.Condition]]:
    """What these conditions ask of the subject's rule alone, and the conditions that are left."""
    fixed: dict[str, Any] = {}
    rest: list[model.Condition] = []
    for test in tests:
        if isinstance(test, model.Is) and test.target is None and test.matcher is not None:
            left = {}
            for key, value in test.matcher.fields.items():
                if isinstance(value, model.Constant) and is_fixed(key) and key not in fixed:
                    fixed[key] = value.value
                else:
                    left[key] = value
            test = test.model_copy(update={"matcher": test.matcher.model_copy(update={"fields": left})})
        rest.append(test)
    return fixed, rest


def group_of(scope: Scope, tests: Tests) -> str:
    """A group that has every entity that can pass."""
    return scope.module.group(split(tests, scope.module.survey.is_fixed)[0])


def is_by_place(tests: Tests) -> bool:
    return any(isinstance(test, model.Position) and test.target is None for test in tests)


def search(scope: Scope, tests: Tests, stem: str = "") -> Loop:
    """The entities in play that pass, in creation order."""
    fixed, rest = split(tests, scope.module.survey.is_fixed)
    stem = stem or identifier(str(fixed.get("name", fixed.get("entityType", ""))), "candidate")
    inner, item = scope.looping(stem, Type.ENTITY)
    source, extra = "", []
    for test in tests:
        if not source and isinstance(test, model.Is):
            others = [other for other in tests if other is not test]
            if holders := _holders(inner.having(originalTarget=item), test, item):
                source, rest = f"{'fronts' if is_by_place(tests) else 'inside'}({holders})", others
            elif test.target is None and test.entity is not None:
                entity = inner.value(values.translate(inner.having(originalTarget=item), test.entity))
                if item.text not in mentioned(entity):
                    source, rest, extra = f"entities_in({entity})", list(tests), [f"{item.text}.in_play"]
    passes = inner.test(f"{stem}_fits", [*extra, *conditions.each(inner, rest, item)])
    if source and extra:
        return Loop(inner, item, cell_filters.sifted(inner, source, item, rest)[0], passes)
    source = source or scope.module.group(fixed)
    if passes == "True":
        return Loop(inner, item, source)
    return Loop(inner, item, *cell_filters.sifted(inner, source, item, rest, passes))


def _holders(scope: Scope, test: model.Is, item: Code) -> str:
    """The parents that pass, if the test is about the subject's parent and nothing else of it."""
    if not isinstance(test.target, model.Parent) or test.target.target is not None:
        return ""
    own = test.model_copy(update={"target": None})
    fixed, rest = split([own], scope.module.survey.is_fixed)
    reads_subject = any(
        (isinstance(node, model.ContextPath) and node.path[0] in ("target", "originalTarget"))
        or (
            isinstance(node, model.Parent | model.Coordinates | model.RelativeCoordinates)
            and node.target is None
        )
        for node in own.walk()
    )
    if not fixed or reads_subject:
        return ""
    inner, holder = scope.looping(identifier(str(fixed.get("name", "")), "holder"), Type.ENTITY)
    passing = Loop(inner, holder, scope.module.group(fixed), conditions.every(inner, rest, holder)).passing
    return "" if item.text in mentioned(passing) else passing


def result(scope: Scope, tests: Tests, is_multiple: bool) -> Code:
    loop = search(scope, tests)
    if is_multiple:
        return Code(f"[{loop.item.text} {loop.clauses}]", Type.ENTITIES)
    if loop.test == "True":
        return Code(f"first({loop.source})", Type.MAYBE)
    found = f"first({loop.item.text} {loop.clauses})"
    return Code(scope.call(f"find_{loop.item.text}", "Entity | None", [f"return {found}"]), Type.MAYBE)


def over(scope: Scope, node: model.Value) -> Loop:
    """The items of a list."""
    if isinstance(node, model.Query) and node.match_multiple:
        return search(scope, node.conditions)
    return through(scope, values.translate(scope, node))


def through(scope: Scope, code: Code) -> Loop:
    if code.type is Type.ENTITIES:
        return Loop(*scope.looping("item", Type.ENTITY), code.text)
    if code.type is Type.SEATS:
        return Loop(*scope.looping("seat", Type.SEAT), code.text)
    if code.type in (Type.ENTITY, Type.MAYBE):
        return Loop(*scope.looping("item", Type.ENTITY), f"entities_in({scope.value(as_entity(code))})")
    return Loop(*scope.looping("item", Type.VALUE), f"{scope.value(code)}.each()")
