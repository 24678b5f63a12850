"""Translating expressions."""

from __future__ import annotations

import re
from collections.abc import Mapping

from playtable.bagel import expressions as trees
from playtable.bagel import model
from playtable.bagel.translation import paths, values
from playtable.bagel.translation.code import (
    ANNOTATIONS,
    NUMERIC,
    Code,
    Type,
    all_of,
    any_of,
    as_float,
    as_number,
    as_truth,
    concrete,
    known,
    listing,
    natural,
    negated,
)
from playtable.bagel.translation.module import identifier
from playtable.bagel.translation.scope import Scope

_NUMBER_FUNCTIONS = {
    **{name: f"calc.{name}" for name in (*trees.PREFIX_FUNCTIONS, "atan2") if name != "length"},
    "abs": "abs",
    "round": "calc.nearest",
    "roundTo": "calc.round_to",
    "ln": "calc.log",
    "lg": "calc.log10",
    "fac": "calc.factorial",
    "pow": "calc.power",
    "^": "calc.power",
    "/": "calc.divide",
    "%": "calc.remainder",
}
_VALUE_FUNCTIONS = {
    "sum": ("total", Type.VALUE),
    "min": ("least", Type.VALUE),
    "max": ("greatest", Type.VALUE),
    "hypot": ("hypot", Type.FLOAT),
    "length": ("length", Type.VALUE),
    "indexOf": ("index_of", Type.FLOAT),
    "join": ("join", Type.VALUE),
    "in": ("is_in", Type.BOOL),
    "||": ("concatenate", Type.VALUE),
}
_OF_SEVERAL = ("min", "max", "hypot")
_ORDERINGS = ("<", "<=", ">", ">=")
_SUMS = ("+", "-")


def translate(scope: Scope, node: model.Expression | model.Evaluate) -> Code:
    """Arguments that take any work are computed once, in a method of the expression's own."""
    lines: list[str] = []
    inner, arguments = scope, {}
    for name in dict.fromkeys(trees.names(node.tree)):
        code = values.translate(inner, node.arguments[name])
        if code.type in (Type.ENTITIES, Type.SEATS, Type.BUNDLE):
            code = Code(scope.value(code), Type.VALUE)
        if code.type is Type.KNOWN and isinstance(code.data, list | dict):
            code = concrete(scope.module, code)
        if code.type is not Type.KNOWN and not re.fullmatch(r"[\w.]+", code.text):
            inner, code = inner.assign(identifier(name, "argument"), code, lines)
        arguments[name] = code
    result = _Formula(inner, arguments).code(node.tree)
    if not lines or result.type is Type.KNOWN:
        return result
    result = concrete(scope.module, result)
    purpose = "formula" if isinstance(node, model.Expression) else "holds"
    return Code(scope.call(purpose, ANNOTATIONS[result.type], [*lines, f"return {result.text}"]), result.type)


def equal(scope: Scope, left: Code, right: Code) -> str:
    if left.type is Type.KNOWN and right.type is not Type.KNOWN:
        left, right = right, left
    if left.type is Type.SEAT and right.type is Type.KNOWN:
        seats = [str(seat) for seat in range(100)]
        return f"({left.text} == {seats.index(right.data)})" if right.data in seats else "False"
    first, second = natural(left), natural(right)
    if (first.type in NUMERIC and second.type in NUMERIC) or (
        first.type is second.type and first.type in (Type.SEAT, Type.BOOL)
    ):
        return f"({first.text} == {second.text})"
    if {left.type, right.type} <= {Type.ENTITY, Type.MAYBE}:
        return f"({left.text} is {right.text})"
    return f"{scope.value(left)}.equals({scope.value(right)})"


class _Formula:
    def __init__(self, scope: Scope, arguments: Mapping[str, Code]) -> None:
        self.scope = scope
        self.module = scope.module
        self.arguments = arguments

    def code(self, tree: trees.Tree) -> Code:
        match tree:
            case trees.Literal(value):
                return known(value)
            case trees.Name(name):
                return self.arguments[name]
            case trees.Array(items):
                return listing([self.code(item) for item in items])
            case trees.Unary("not", operand):
                return Code(negated(self.truth(operand)), Type.BOOL)
            case trees.Unary(sign, operand):
                amount = as_number(self.module, self.code(operand))
                return Code(f"(-{amount.text})", amount.type) if sign == "-" else amount
            case trees.Binary("and" | "or" as sign, left, right):
                return Code(
                    (all_of if sign == "and" else any_of)([self.truth(left), self.truth(right)]), Type.BOOL
                )
            case trees.Binary(sign, left, right):
                return self.binary(sign, self.code(left), self.code(right))
            case trees.Conditional(test, then, otherwise) | trees.Call("if", (test, then, otherwise)):
                return self.either(self.truth(test), self.code(then), self.code(otherwise))
            case trees.Call(function, arguments):
                return self.call(function, [self.code(argument) for argument in arguments])
            case trees.Index(subject, index):
                return paths.at(self.scope, self.code(subject), self.code(index))
            case trees.Member(subject, key):
                return paths.at(self.scope, self.code(subject), known(key))

    def truth(self, tree: trees.Tree) -> str:
        return as_truth(self.module, self.code(tree))

    def either(self, test: str, then: Code, otherwise: Code) -> Code:
        first, second = natural(then), natural(otherwise)
        if first.type is second.type and first.type in ANNOTATIONS:
            return Code(f"({first.text} if {test} else {second.text})", first.type)
        if first.type in NUMERIC and second.type in NUMERIC:
            return Code(
                f"({as_float(self.module, then)} if {test} else {as_float(self.module, otherwise)})",
                Type.FLOAT,
            )
        return Code(f"({self.scope.value(then)} if {test} else {self.scope.value(otherwise)})", Type.VALUE)

    def binary(self, sign: str, left: Code, right: Code) -> Code:
        if sign in ("==", "!="):
            test = equal(self.scope, left, right)
            return Code(test if sign == "==" else negated(test), Type.BOOL)
        if sign == "*":
            return Code(f"({as_float(self.module, left)} * {as_float(self.module, right)})", Type.FLOAT)
        if sign not in _ORDERINGS and sign not in _SUMS:
            return self.call(sign, [left, right])
        if sign in _ORDERINGS and _may_be_text(left) and _may_be_text(right):
            order = f"calc.order({self.scope.value(left)}, {self.scope.value(right)})"
            return Code(f"({order} {sign} 0)", Type.BOOL)
        first, second = as_number(self.module, left), as_number(self.module, right)
        if sign in _ORDERINGS:
            return Code(f"({first.text} {sign} {second.text})", Type.BOOL)
        return Code(
            f"({first.text} {sign} {second.text})",
            Type.INT if first.type is second.type is Type.INT else Type.FLOAT,
        )

    def call(self, function: str, arguments: list[Code]) -> Code:
        if function == "roundTo" and len(arguments) == 1:
            function = "round"
        if function in _NUMBER_FUNCTIONS:
            amounts = ", ".join(as_float(self.module, argument) for argument in arguments)
            return Code(f"{_NUMBER_FUNCTIONS[function]}({amounts})", Type.FLOAT)
        if function in _OF_SEVERAL and len(arguments) > 1:
            arguments = [listing(arguments)]
        name, returns = _VALUE_FUNCTIONS[function]
        return Code(f"calc.{name}({', '.join(map(self.scope.value, arguments))})", returns)


def _may_be_text(code: Code) -> bool:
    return code.type in (Type.VALUE, Type.SEAT) or (code.type is Type.KNOWN and isinstance(code.data, str))
