"""What an action space does, read from the branch that a move takes for it."""

from __future__ import annotations

import ast
import enum
import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from playtable.compiler.code import UNKNOWN, Code, last_word
from playtable.engine.display.layout.usage.source import Source, assignments
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import titled

_DEEPEST_CALL: Final = 2
_MINUS: Final = "\N{MINUS SIGN}"
_QUESTIONS: Final = ("choose", "may_choose", "choose_several")


@dataclass
class Effect:
    """What is sure to follow from taking a space. Whatever depends on the position is left out."""

    goods: list[tuple[str, str]] = field(default_factory=list)
    """Each amount with what it is of, as `("+2", "clay")`."""
    heaps: dict[str, str] = field(default_factory=dict)
    """By the attribute that counts what lies on the space, the good that it is."""
    words: list[str] = field(default_factory=list)


def effect_of(source: Source, code: Code, parameter: str, space: object) -> Effect:
    """Return what a move does for one value of a parameter, and not for every value alike."""
    reader = _Reader(source, space)
    reader.read(code, getattr(code.tree, "body", []), {parameter: space}, False, 0)
    return reader.effect


class _Reader:
    def __init__(self, source: Source, space: object) -> None:
        self.effect, self._source, self._space = Effect(), source, space

    def read(
        self, code: Code, body: Sequence[ast.stmt], bound: dict[str, Any], is_own: bool, depth: int
    ) -> bool:
        """Note what some statements do, and return whether they end in a `return`.

        Args:
            bound: The local names whose values follow from the space.
            is_own: Whether the statements are run for some spaces only.
        """
        for statement in body:
            if isinstance(statement, ast.If | ast.Match):
                branch = self._branch(code, statement, bound)
                if branch is None and is_own and "…" not in self.effect.words:
                    self.effect.words.append("…")
                if branch and self.read(code, branch, bound, is_own or _uses(statement, bound), depth):
                    return True
            elif isinstance(statement, ast.For):
                items = self._source.constant(code, statement.iter, bound)
                for item in items if isinstance(items, Iterable) and _uses(statement.iter, bound) else ():
                    self.read(code, statement.body, bound | _unpacked(statement.target, item), True, depth)
            elif isinstance(statement, ast.AugAssign):
                if is_own or _uses(statement, bound):
                    self._change(code, statement, bound)
            else:
                self._assign(code, statement, bound, is_own)
                if isinstance(call := getattr(statement, "value", None), ast.Call):
                    self._call(code, call, bound, is_own, depth)
                if isinstance(statement, ast.Return):
                    return True
        return False

    def _branch(
        self, code: Code, choice: ast.If | ast.Match, bound: Mapping[str, Any]
    ) -> list[ast.stmt] | None:
        """Return the statements that the space leads to, or None if something else decides."""
        subject = self._source.constant(
            code, choice.test if isinstance(choice, ast.If) else choice.subject, bound
        )
        if subject is UNKNOWN:
            return None
        if isinstance(choice, ast.If):
            return choice.body if subject else choice.orelse
        for case in choice.cases:
            options = case.pattern.patterns if isinstance(case.pattern, ast.MatchOr) else [case.pattern]
            values = [
                self._source.constant(code, each.value)
                for each in options
                if isinstance(each, ast.MatchValue)
            ]
            if subject in values or isinstance(case.pattern, ast.MatchAs):
                return None if case.guard else case.body
        return []

    def _assign(self, code: Code, statement: ast.stmt, bound: dict[str, Any], is_own: bool) -> None:
        for target, value in assignments(statement):
            known = self._source.constant(code, value, bound) if _uses(value, bound) else UNKNOWN
            for name, item in _unpacked(target, known).items():
                bound.pop(name, None)
                if item is not UNKNOWN:
                    bound[name] = item
            if is_own and isinstance(target, ast.Attribute) and last_word(value) in ("current", "turn_owner"):
                self.effect.words.append(titled(target.attr))

    def _change(self, code: Code, statement: ast.AugAssign, bound: Mapping[str, Any]) -> None:
        source, target, value = self._source, statement.target, statement.value
        if not isinstance(statement.op, ast.Add | ast.Sub) or isinstance(target, ast.Name):
            return
        key = source.constant(code, target.slice, bound) if isinstance(target, ast.Subscript) else UNKNOWN
        good = notation_of(key) if isinstance(key, str | enum.Enum) else source.holder(code, target)
        good, is_gain = titled(good).lower(), isinstance(statement.op, ast.Add)
        sides = [value.orelse, value.body] if isinstance(value, ast.IfExp) else [value]
        amounts = [source.constant(code, each, bound) for each in sides]
        heaps = [
            source.holder(code, node)
            for node in ast.walk(value)
            if isinstance(node, ast.Subscript) and source.constant(code, node.slice, bound) == self._space
        ]
        if all(type(each) is int for each in amounts):
            sign = "+" if is_gain == (amounts[0] >= 0) else _MINUS
            words = " or ".join(map(str, sorted(set(map(abs, amounts)))))
            self.effect.goods += [(sign + words, good)] * any(amounts)
        elif heaps and is_gain:
            self.effect.heaps[heaps[0]] = good
        elif key != self._space:
            self.effect.words.append(f"{'Gain' if is_gain else 'Pay'} {good}")

    def _call(self, code: Code, call: ast.Call, bound: Mapping[str, Any], is_own: bool, depth: int) -> None:
        source = self._source
        given = [source.constant(code, each, bound) for each in call.args]
        if last_word(call.func) in _QUESTIONS and is_own and len(given) > 1 and isinstance(given[1], str):
            self.effect.words.append(re.sub(r"(?i)\s+(what|which)\W*$", "", given[1]))
        function = source.constant(code, call.func, bound)
        if (called := source.code_of(function)) is None or depth >= _DEEPEST_CALL:
            return
        is_own = is_own or _uses(call.func, bound)
        if is_own and not any(each is not UNKNOWN for each in given) and (doc := inspect.getdoc(function)):
            self.effect.words.append(" ".join(doc.split("\n\n")[0].split()))
            return
        names = [name for name in inspect.signature(function).parameters if name != "self"]
        passed = {
            name: value
            for name, value, node in zip(names, given, call.args, strict=False)
            if value is not UNKNOWN and (is_own or _uses(node, bound))
        }
        if (is_own or passed) and isinstance(called.tree, ast.FunctionDef):
            self.read(called, called.tree.body, passed, is_own, depth + 1)


def _uses(node: ast.AST, bound: Mapping[str, Any]) -> bool:
    node = node.test if isinstance(node, ast.If) else node.subject if isinstance(node, ast.Match) else node
    return any(isinstance(each, ast.Name) and each.id in bound for each in ast.walk(node))


def _unpacked(target: ast.expr, value: Any) -> dict[str, Any]:
    if not isinstance(target, ast.Tuple):
        return {target.id: value} if isinstance(target, ast.Name) else {}
    items = (
        value if isinstance(value, tuple) and len(value) == len(target.elts) else [UNKNOWN] * len(target.elts)
    )
    return {
        name: each for pair in zip(target.elts, items, strict=True) for name, each in _unpacked(*pair).items()
    }


def capacity_of(source: Source, attribute: str, space: object) -> int | None:
    """Return the number that the rules compare a space's count of workers with."""
    for code, node in source.nodes():
        match node:
            case ast.Compare(
                ast.Call(ast.Name("len"), [ast.Subscript(slice=ast.Name(name)) as held]), [op], [most]
            ):
                limit = source.constant(code, most, {name: space})
                if source.holder(code, held) == attribute and type(limit) is int and limit > 0:
                    return limit + isinstance(op, ast.LtE | ast.Gt)
    return None
