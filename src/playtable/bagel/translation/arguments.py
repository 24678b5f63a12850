"""Working out a move's arguments, and checking that the move is valid."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from playtable.bagel import model
from playtable.bagel.translation import conditions, queries, records, values
from playtable.bagel.translation.code import (
    NULL,
    Code,
    Type,
    all_of,
    as_count,
    as_entity,
    bundle,
    listing,
    negated,
)
from playtable.bagel.translation.scope import Scope
from playtable.bagel.translation.survey import Wanted, distinct, has_would, paths_from, under

Argument = model.Argument | model.StateChange
_CHOOSING = (model.PlaceNew, model.MoveEntity, model.RemoveEntity, model.TakeFrom, model.SetState)


def bank_search(scope: Scope, tests: Sequence[model.Condition], is_multiple: bool) -> queries.Loop:
    """The kinds whose rule passes."""
    fixed, rest = queries.split(tests, lambda key: True)
    inner, kind = scope.looping("kind", Type.ENTITY)
    test = inner.test("kind_fits", conditions.each(inner, rest, kind))
    having = [
        key
        for each in rest
        if isinstance(each, model.Is) and each.target is None and each.matcher
        for key in each.matcher.fields
    ]
    return queries.Loop(
        inner, kind, scope.module.kinds(fixed, having, test == "True" and not is_multiple), test
    )


class Binding:
    """The opening lines of a method, which put a move's arguments in variables.

    `leave` is the statement for when the move turns out not to be valid.
    """

    def __init__(self, scope: Scope, move: model.Move, is_chosen: bool, leave: str) -> None:
        context = {key: code for key, code in scope.context.items() if key != "moveArguments"}
        self.scope = replace(scope, context=context, effect=None, at=move.at)
        self.move = move
        self.leave = leave
        self.lines: list[str] = []
        self.depth = 0
        self.is_impossible = False
        given = getattr(move, "arguments", ())
        self.nodes: dict[str, Argument] = {name: node for name, node in given if name != "at"}
        can_choose = is_chosen and isinstance(move, _CHOOSING)
        self.choices = [name for name, node in self.nodes.items() if can_choose and node.player_choice]
        self.given: dict[str, Code] = {}
        """Each argument as paths see it."""
        self.entities: dict[str, Code] = {}
        """Each argument as the effect takes it, and what else the effect needs."""

    def add(self, *lines: str) -> None:
        self.lines += ["    " * self.depth + line for line in lines]

    def require(self, test: str, leave: str = "") -> None:
        if test != "True":
            self.add(f"if {negated(test)}:", f"    {leave or self.leave}")

    def keep(self, stem: str, code: Code) -> Code:
        if code.type is Type.KNOWN or code.text in self.scope.variables:
            return code
        lines: list[str] = []
        self.scope, variable = self.scope.assign(stem, code, lines)
        self.add(*lines)
        return variable

    def keep_parts(self, stem: str, code: Code) -> Code:
        """Keep each part of a bundle in a variable of its own, so that no object is built round them."""
        if code.parts is None:
            is_borrowed = code.type in (Type.ENTITIES, Type.SEATS)
            return self.keep(stem, Code(self.scope.value(code), Type.VALUE) if is_borrowed else code)
        parts = {name: self.keep_parts(stem, part()) for name, part in code.parts.items()}
        return (
            listing(list(parts.values()))
            if code.is_list
            else bundle({str(name): parts[name] for name in parts})
        )

    def keep_entity(self, stem: str, code: Code) -> Code:
        entity = as_entity(code)
        if entity.is_null:
            self.is_impossible = True
            entity = Code("self.table.meta", Type.ENTITY)
        entity = self.keep(stem, entity)
        if entity.type is Type.MAYBE:
            self.add(f"if {entity.text} is None:", f"    {self.leave}")
            self.scope, entity = self.scope.certain(entity)
        return entity

    @property
    def arguments(self) -> Code:
        return bundle({name: self.given[name] for name in self.nodes if name in self.given})

    @property
    def checking(self) -> Scope:
        return self.scope.having(moveArguments=self.arguments)

    def compute(self) -> None:
        """Bind the arguments that nobody chooses."""
        for name, node in self.nodes.items():
            if isinstance(node, model.StateChange):
                self._compute_state(node)
            elif name not in self.choices and node.value is None:
                self._accept(name, queries.result(self.scope, node.conditions, False))
            elif name not in self.choices and node.value is not None:
                self._accept(name, values.translate(self.scope, node.value))

    def _accept(self, name: str, code: Code) -> None:
        may_be_list = code.type in (Type.ENTITIES, Type.SEATS, Type.VALUE, Type.KNOWN) or code.is_list
        if name == "targets" or (name == "entity" and may_be_list):
            if code.type in (Type.ENTITIES, Type.SEATS) and not code.text.startswith("["):
                code = Code(f"list({code.text})", code.type)
            self.given[name] = items = self.keep(name, code)
            if items.type is not Type.ENTITIES and name == "entity":
                items = self.keep("entities", Code(f"entities_in({self.scope.value(items)})", Type.ENTITIES))
            self.entities[name] = items
            if items.type is Type.KNOWN:
                self.is_impossible |= items.data in (None, [])
            else:
                self.require(f"(len({queries.through(self.scope, items).source}) > 0)")
        else:
            self.given[name] = self.entities[name] = self.keep_entity(name, code)

    def _compute_state(self, node: model.StateChange) -> None:
        if node.source is not None:
            change = self.keep(
                "change", Code(self.scope.value(values.translate(self.scope, node.source)), Type.VALUE)
            )
            key, value = (
                Code(f"{change.text}.lookup({self.scope.module.value(part)})", Type.VALUE)
                for part in ("property", "value")
            )
        else:
            assert node.property is not None
            key = self.keep("key", values.translate(self.scope, node.property))
            value = (
                NULL if node.value is None else self.keep("value", values.translate(self.scope, node.value))
            )
            self.is_impossible |= node.player_choice and node.value is None and "state" not in self.choices
        if key.type in (Type.VALUE, Type.MAYBE):
            self.require(f"(not {self.scope.value(key)}.is_null)")
        self.entities["key"], self.entities["value"] = key, value
        if "state" not in self.choices:
            self.given["state"] = bundle({"property": key, "value": value})

    def options(self) -> tuple[str, str]:
        """The values that `state` may be given now, and all that it ever may."""
        node, module = self.nodes["state"], self.scope.module
        assert isinstance(node, model.StateChange)
        assert node.possible_values is not None
        code = values.translate(self.scope, node.possible_values)
        if code.type is Type.KNOWN and isinstance(code.data, list):
            options = module.values(distinct(code.data), f"{self.scope.topic}_values")
            return options, options
        return self.scope.value(code), module.values(module.survey.vocabulary, "possible_values")

    def chosen(self, name: str, variable: Code) -> None:
        if name == "state":
            self.entities["value"] = variable
            self.given[name] = bundle({"property": self.entities["key"], "value": variable})
        else:
            self.given[name] = self.entities[name] = variable

    def supply(self) -> None:
        """Bind what the bank gives, and leave unless it or the source can."""
        move = self.move
        if isinstance(move, model.TakeFrom):
            self.require(f"({self.entities['source'].text}.content(0) is not None)")
        if not isinstance(move, model.PlaceNew):
            return
        loop = bank_search(self.checking, move.entity.conditions, move.match_multiple)
        if not move.match_multiple:
            found = loop.source if loop.test == "True" else f"{loop.item.text} {loop.clauses}"
            kind = self.entities["kind"] = self.keep_entity("kind", Code(f"first({found})", Type.MAYBE))
            self.require(f"self.table.can_draw({kind.text})")
            return
        kinds = self.entities["kinds"] = self.keep("kinds", Code(loop.passing, Type.ENTITIES))
        if move.all_copies:
            self.require(f"any(self.table.can_draw(each) for each in {kinds.text})")
            return
        amount = (
            "1"
            if move.count is None
            else as_count(self.scope.module, values.translate(self.scope, move.count))
        )
        count = self.entities["count"] = self.keep("count", Code(amount, Type.INT))
        is_enough = f"all(self.table.can_draw(each, {count.text}) for each in {kinds.text})"
        self.require(f"(len({kinds.text}) > 0 and {is_enough})")

    def passes(self, scope: Scope, name: str, tests: Sequence[model.Condition]) -> str:
        """Whether an argument, or each item of a list, passes."""
        code = self.entities[name] if name != "state" else self.given[name]
        if not tests:
            return "True"
        if name == "state" or code.type is Type.ENTITY:
            return scope.test(f"{name}_fits", conditions.each(scope, tests, code))
        loop = queries.through(scope, code)
        return f"all({conditions.every(loop.scope, tests, loop.item)} {loop.clauses})"

    def rechecks(self, scope: Scope) -> str:
        """The conditions of the computed arguments, but for those that a query has already settled."""
        tests = []
        for name, node in self.nodes.items():
            is_query = isinstance(node, model.Argument) and isinstance(node.value, model.Query | None)
            if name not in self.choices and not (
                isinstance(node, model.Argument) and isinstance(node.value, model.Count)
            ):
                open_ = [test for test in node.conditions if not is_query or needs_whole_move(test)]
                tests.append(self.passes(scope, name, open_))
        return all_of(tests)

    def report(self, scope: Scope, wanted: Wanted) -> Code:
        wanted = under(wanted, "conditionResults")
        arguments = {}
        for name, node in self.nodes.items():
            if inside := under(wanted, "argumentResults", name, "results"):
                code = self.entities[name] if name != "state" else self.given[name]
                if name == "state" or code.type is Type.ENTITY:
                    own = records.of_all(scope, node.conditions, code, under(inside, 0, "results"))
                    items = listing([bundle({"results": own})])
                else:
                    loop = queries.through(scope, code)
                    own = bundle({"results": records.of_all(loop.scope, node.conditions, loop.item, [()])})
                    items = Code(f"list_of([{scope.value(own)} {loop.clauses}])", Type.VALUE)
                arguments[name] = bundle({"results": items})
        own = records.of_all(scope, self.move.conditions, None, under(wanted, "moveResults", "results"))
        return bundle(
            {
                "conditionResults": bundle(
                    {"argumentResults": bundle(arguments), "moveResults": bundle({"results": own})}
                )
            }
        )


def needs_whole_move(node: model.Node) -> bool:
    return has_would(node) or bool(paths_from("moveArguments", [node]))
