"""The text of an expression, parsed into a tree."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NoReturn

from playtable.bagel import limits
from playtable.bagel.problems import quoted
from playtable.errors import suggest


@dataclass(frozen=True)
class Literal:
    """A whole number is an `int`."""

    value: bool | int | float | str


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Array:
    items: tuple[Tree, ...]


@dataclass(frozen=True)
class Unary:
    """`-`, `+` or `not`."""

    operator: str
    operand: Tree


@dataclass(frozen=True)
class Binary:
    """`or and == != < <= > >= in + - || * / % ^`."""

    operator: str
    left: Tree
    right: Tree


@dataclass(frozen=True)
class Conditional:
    test: Tree
    then: Tree
    otherwise: Tree


@dataclass(frozen=True)
class Call:
    """A function of `FUNCTIONS`. `sqrt x` is a call too, and `x!` is one of `fac`."""

    function: str
    arguments: tuple[Tree, ...]


@dataclass(frozen=True)
class Index:
    subject: Tree
    index: Tree


@dataclass(frozen=True)
class Member:
    subject: Tree
    key: str


Tree = Literal | Name | Array | Unary | Binary | Conditional | Call | Index | Member

PREFIX_FUNCTIONS = (
    *("length", "abs", "sign", "floor", "ceil", "trunc", "round", "sqrt", "cbrt"),
    *("exp", "ln", "log", "lg", "log10", "log2"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"),
)
# The fewest and the most arguments of each function.
FUNCTIONS: dict[str, tuple[int, int | None]] = {
    **dict.fromkeys((*PREFIX_FUNCTIONS, "sum", "fac"), (1, 1)),
    **dict.fromkeys(("min", "max", "hypot"), (1, None)),
    **dict.fromkeys(("indexOf", "join", "pow", "atan2"), (2, 2)),
    "roundTo": (1, 2),
    "if": (3, 3),
}

_CONSTANTS: dict[str, bool | float] = {"true": True, "false": False, "PI": math.pi, "E": math.e}
_LOOSEST_FIRST = (
    ("or",),
    ("and",),
    ("==", "!=", "<", "<=", ">", ">=", "in"),
    ("+", "-", "||"),
    ("*", "/", "%"),
)
_BINDING = {operator: level for level, operators in enumerate(_LOOSEST_FIRST) for operator in operators}
_TOKEN = re.compile(
    r"""\s*+(?:(?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?)
    |(?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')
    |(?P<sign>(?:and|or|not|in)(?![\w$])|[=!]==|[=!<>]=|\|\||&&|[^\w$])
    |(?P<word>[\w$]+))""",
    re.VERBOSE | re.DOTALL,
)
_ADVICE = {
    "=": 'expressions cannot assign. To compare, write "=="',
    ";": 'an expression is one formula, with no ";"',
    "&&": 'write "and" for "&&"',
    "&": 'write "and" for "&"',
    "|": 'write "or" for "|"',
    "===": 'write "==" for "==="',
    "!==": 'write "!=" for "!=="',
    "!": 'write "not" for a "!" in front',
    **dict.fromkeys("\u2013\u2014\u2212", 'write a plain "-" for this dash'),
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "write a straight quote for this curly one"),
    '"': "a quote is never closed",
    "'": "a quote is never closed",
}


class ExpressionError(ValueError):
    """Text that is no expression."""


def parse(text: str) -> Tree:
    """The tree of an expression.

    >>> parse("not a == 1")
    Binary(operator='==', left=Unary(operator='not', operand=Name(name='a')), right=Literal(value=1))
    """
    try:
        tree = _Parser(text).whole()
    except RecursionError:
        raise ExpressionError("the expression is nested too deeply.") from None
    # A long chain such as `a + b + ...` is a deep tree, though the parser reads it in a loop.
    level, depth = [tree], 0
    while level := [part for node in level for part in parts(node)]:
        depth += 1
        if depth > limits.LEVELS:
            raise ExpressionError(f"the expression is more than {limits.LEVELS} levels deep.")
    return tree


def parts(tree: Tree) -> tuple[Tree, ...]:
    """The expressions directly inside this one."""
    match tree:
        case Array(items) | Call(_, items):
            return items
        case Unary(_, operand) | Member(operand, _):
            return (operand,)
        case Binary(_, left, right) | Index(left, right):
            return (left, right)
        case Conditional(test, then, otherwise):
            return (test, then, otherwise)
    return ()


def walk(tree: Tree) -> Iterator[Tree]:
    """An expression and every part inside it."""
    yield tree
    for part in parts(tree):
        yield from walk(part)


def names(tree: Tree) -> Iterator[str]:
    """The arguments that an expression reads."""
    return (part.name for part in walk(tree) if isinstance(part, Name))


class _Parser:
    def __init__(self, text: str) -> None:
        self.source = text
        self.end = 0
        self.depth = 0
        self.kind = self.token = ""
        self.advance()

    def advance(self) -> str:
        passed = self.token
        if found := _TOKEN.match(self.source, self.end):
            self.kind = found.lastgroup or ""
            self.token, self.end = found[self.kind], found.end()
        else:
            self.kind, self.token, self.end = "end", "", len(self.source)
        return passed

    def take(self, sign: str) -> bool:
        return self.token == sign and bool(self.advance())

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            self.unexpected(quoted(sign))

    def unexpected(self, wanted: str) -> NoReturn:
        if self.kind == "end":
            raise ExpressionError(f"the expression ends where {wanted} should come.")
        problem = _ADVICE.get(self.token, f"expected {wanted}, but found {quoted(self.token)}")
        raise ExpressionError(f"{problem} (character {self.end - len(self.token) + 1} of the expression).")

    def inner(self, read: Callable[[], Tree]) -> Tree:
        self.depth += 1
        if self.depth > limits.LEVELS:
            raise ExpressionError(f"the expression is more than {limits.LEVELS} levels deep.")
        tree = read()
        self.depth -= 1
        return tree

    def whole(self) -> Tree:
        tree = self.conditional()
        if self.kind != "end":
            self.unexpected("an operator")
        return tree

    def conditional(self) -> Tree:
        test = self.binary(0)
        if not self.take("?"):
            return test
        then = self.inner(self.conditional)
        self.expect(":")
        return Conditional(test, then, self.inner(self.conditional))

    def binary(self, loosest: int) -> Tree:
        tree = self.prefixed()
        while (level := _BINDING.get(self.token, -1)) >= loosest:
            tree = Binary(self.advance(), tree, self.binary(level + 1))
        return tree

    def prefixed(self) -> Tree:
        if self.token in ("-", "+", "not"):
            return Unary(self.advance(), self.inner(self.prefixed))
        if self.token in PREFIX_FUNCTIONS and self.operand_follows():
            return Call(self.advance(), (self.inner(self.prefixed),))
        tree = self.postfixed()
        return Binary("^", tree, self.inner(self.prefixed)) if self.take("^") else tree

    def operand_follows(self) -> bool:
        found = _TOKEN.match(self.source, self.end)
        return found is not None and found["sign"] in (None, "-", "+", "not", "[")

    def postfixed(self) -> Tree:
        tree = self.atom()
        while True:
            if self.take("!"):
                tree = Call("fac", (tree,))
            elif self.take("["):
                tree = Index(tree, self.inner(self.conditional))
                self.expect("]")
            elif self.take("."):
                if self.kind != "word":
                    self.unexpected("a key")
                tree = Member(tree, self.advance())
            else:
                return tree

    def atom(self) -> Tree:
        if self.kind == "number":
            return _number(self.advance())
        if self.kind == "text":
            return _text(self.advance())
        if self.kind == "word":
            word = self.advance()
            if self.take("("):
                return _call(word, self.listed(")"))
            return Literal(_CONSTANTS[word]) if word in _CONSTANTS else Name(word)
        if self.take("["):
            return Array(self.listed("]"))
        if not self.take("("):
            self.unexpected("a value")
        tree = self.inner(self.conditional)
        self.expect(")")
        return tree

    def listed(self, bracket: str) -> tuple[Tree, ...]:
        items: list[Tree] = []
        while not self.take(bracket):
            if items and not self.take(","):
                self.unexpected(f"a comma or {quoted(bracket)}")
            items.append(self.inner(self.conditional))
        return tuple(items)


def _number(text: str) -> Literal:
    number = float(text)
    if number >= limits.NUMBER:
        raise ExpressionError(f"the number {quoted(text)} is too large. Keep it below {limits.NUMBER:,}.")
    return Literal(int(number) if number.is_integer() else number)


def _text(token: str) -> Literal:
    requoted = {"\\'": "'", '"': '\\"'}
    body = re.sub(r'\\.|"', lambda found: requoted.get(found[0], found[0]), token[1:-1], flags=re.DOTALL)
    try:
        text: str = json.loads(f'"{body}"', strict=False)
        text.encode()
    except ValueError:
        raise ExpressionError(f"the text {quoted(token[1:-1])} has an escape that means nothing.") from None
    return Literal(text)


def _call(function: str, arguments: tuple[Tree, ...]) -> Call:
    if function == "random":
        raise ExpressionError(
            'expressions cannot use "random". For chance, Shuffle a holder and draw from it.'
        )
    if function not in FUNCTIONS:
        raise ExpressionError(f"unknown function {quoted(function)}. {suggest(function, FUNCTIONS)}")
    fewest, most = FUNCTIONS[function]
    if len(arguments) < fewest or (most is not None and len(arguments) > most):
        wanted = f"{fewest}" if most == fewest else f"{fewest} or {most or 'more'}"
        plural = "" if most == 1 else "s"
        raise ExpressionError(f"{quoted(function)} takes {wanted} argument{plural}, not {len(arguments)}.")
    return Call(function, arguments)
