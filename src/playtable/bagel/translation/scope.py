"""The language's context at one place in the file, as the Python variables that hold it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from playtable.bagel.problems import JsonPath
from playtable.bagel.translation.code import (
    ANNOTATIONS,
    NULL,
    Code,
    Type,
    all_of,
    as_entity,
    as_value,
    concrete,
    negated,
)
from playtable.bagel.translation.module import RESERVED, Module, mentioned


@dataclass(frozen=True)
class Scope:
    module: Module
    topic: str
    """How the names of methods begin."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """Each with its annotation."""
    context: Mapping[str, Code] = field(default_factory=dict)
    earlier_cells: str = ""
    """In a sequence, the arguments that tell `holds_same` which cells the segment has taken."""
    effect: Callable[[Scope], list[str]] | None = None
    """While a move is checked, writes its effect."""
    stage: str = ""
    """The stage whose `initialMoves` these are."""
    is_between_turns: bool = False
    at: JsonPath = ()
    """The move or end rule that a fault should name."""
    loops: int = 0
    """How many loops this place is inside."""

    def bind(self, stem: str, type: Type) -> tuple[Scope, Code]:
        """A scope with one more variable, and the variable."""
        name, number = stem, 1
        while name in self.variables or name in RESERVED:
            number += 1
            name = f"{stem}_{number}"
        return replace(self, variables={**self.variables, name: ANNOTATIONS[type]}), Code(name, type)

    def looping(self, stem: str, type: Type) -> tuple[Scope, Code]:
        """As `bind`, for the body of a loop and its item."""
        return replace(self, loops=self.loops + 1).bind(stem, type)

    def counted(self, source: str) -> str:
        """What the innermost loop runs over. If it is inside another, its steps count towards the limit."""
        return f"self._steps.through({source})" if self.loops > 1 else source

    def assign(self, stem: str, code: Code, lines: list[str]) -> tuple[Scope, Code]:
        code = concrete(self.module, code)
        scope, variable = self.bind(stem, code.type)
        lines.append(f"{variable.text} = {code.text}")
        return scope, variable

    def certain(self, entity: Code) -> tuple[Scope, Code]:
        """After a test for None, the same as an `ENTITY`."""
        variables = {name: "Entity" if name == entity.text else kind for name, kind in self.variables.items()}
        return replace(self, variables=variables), Code(entity.text, Type.ENTITY)

    def having(self, **context: Code) -> Scope:
        return replace(self, context={**self.context, **context})

    def about(self, topic: str) -> Scope:
        return replace(self, topic=topic[:60].strip("_"))

    def value(self, code: Code) -> str:
        return as_value(self.module, code)

    def call(
        self, purpose: str, returns: str, body: Sequence[str], own: Mapping[str, str] | None = None
    ) -> str:
        """Make a method of some lines, and give the call that hands it the variables that they read."""
        used = mentioned("\n".join(body))
        parameters = {**(own or {}), **{name: kind for name, kind in self.variables.items() if name in used}}
        name = self.module.method(f"{self.topic}_{purpose}".strip("_"), parameters, returns, body, at=self.at)
        return f"self.{name}({', '.join(parameters)})"

    def test(self, purpose: str, tests: list[str]) -> str:
        """All of some tests: in place if they are short, or else as a method."""
        tests = [test for test in tests if test != "True"]
        if len(all_of(tests)) < 70 or (len(tests) == 1 and re.fullmatch(r"self\.\w+\([\w, ]*\)", tests[0])):
            return all_of(tests)
        guards = [line for test in tests[:-1] for line in (f"if {negated(test)}:", "    return False")]
        return self.call(purpose, "bool", [*guards, f"return {tests[-1]}"])

    def with_entity(
        self, code: Code, purpose: str, build: Callable[[Scope, Code], Code], otherwise: Code = NULL
    ) -> Code:
        """What `build` makes of an entity, or `otherwise` if the code yields none."""
        entity = as_entity(code)
        if entity.type is Type.ENTITY:
            return build(self, entity)
        if entity.is_null:
            return otherwise
        lines: list[str] = []
        scope = self
        if not re.fullmatch(r"\w+(\.parent)?", entity.text):
            scope, entity = self.assign("target", entity, lines)
        found = concrete(self.module, build(*scope.certain(entity)))
        if found.type is Type.BOOL and otherwise.data is False:
            text = all_of([f"({entity.text} is not None)", found.text])
        elif found.type in (Type.ENTITY, Type.MAYBE):
            text, found = f"(None if {entity.text} is None else {found.text})", Code("", Type.MAYBE)
        else:
            text = f"({self.value(otherwise)} if {entity.text} is None else {self.value(found)})"
            found = Code("", Type.VALUE)
        if lines:
            text = self.call(purpose, ANNOTATIONS[found.type], [*lines, f"return {text}"])
        return Code(text, found.type)
