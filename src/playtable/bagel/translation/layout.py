"""Laying code out for people: no needless brackets, and lines of a readable length."""

from __future__ import annotations

import ast
import re

_WIDTH = 110
_DEEPEST = 12
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[(\[{]|[)\]}]|, | (?:or|and|for|if|else) """)
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.Eq: ast.NotEq}


class _Plainer(ast.NodeTransformer):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        inner = node.operand
        if not isinstance(node.op, ast.Not):
            return node
        if isinstance(inner, ast.UnaryOp) and isinstance(inner.op, ast.Not):
            return inner.operand
        if isinstance(inner, ast.Compare) and type(inner.ops[0]) in _OPPOSITES:
            return ast.Compare(inner.left, [_OPPOSITES[type(inner.ops[0])]()], inner.comparators)
        if isinstance(inner, ast.Compare) and re.fullmatch(r"len\([\w.]+\) > 0", ast.unparse(inner)):
            return ast.Compare(inner.left, [ast.Eq()], inner.comparators)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        node.values = [
            part
            for value in node.values
            for part in (
                value.values if isinstance(value, ast.BoolOp) and type(value.op) is type(node.op) else [value]
            )
        ]
        return node


def laid_out(lines: list[str], depth: int = 0) -> list[str]:
    """One statement or definition."""
    try:
        tree = ast.parse("\n".join(lines))
    except (SyntaxError, MemoryError) as error:
        if isinstance(error, MemoryError) or "too many" in str(error):
            raise RecursionError("Python's parser cannot take so many levels") from error
        raise
    text = _TOKEN.sub(_double_quoted, ast.unparse(_Plainer().visit(tree)))
    return [part for line in text.split("\n") for part in _statement("    " * depth + _undoubled(line))]


def _double_quoted(token: re.Match[str]) -> str:
    is_plain = token[0].startswith("'") and '"' not in token[0] and "\\" not in token[0]
    return f'"{token[0][1:-1]}"' if is_plain else token[0]


def _undoubled(line: str) -> str:
    """Drop the second pair of brackets round a generator that is a call's only argument."""
    opened: list[int] = []
    generators: set[int] = set()
    for token in _TOKEN.finditer(line):
        if token[0] in ("(", "[", "{"):
            opened.append(token.start())
        elif token[0] == " for " and opened:
            generators.add(opened[-1])
        elif token[0] in (")", "]", "}"):
            start, end = opened.pop(), token.start()
            if (
                start in generators
                and re.search(r"\w\(\($", line[: start + 1])
                and line[end : end + 2] == "))"
            ):
                return _undoubled(line[:start] + line[start + 1 : end] + line[end + 1 :])
    return line


def _statement(line: str) -> list[str]:
    if len(line) <= _WIDTH:
        return [line]
    found = re.fullmatch(r"( *)(return |if |while |\w+ = )(.*?)(:?)", line)
    if found and any(token.strip() in ("or", "and", "if") for _, token in _outermost(found[3])):
        indent, opening, middle, colon = found.groups()
        return [f"{indent}{opening}(", *_parts(middle, indent + "    "), f"{indent}){colon}"]
    text = line.lstrip(" ")
    return _broken(text, line[: len(line) - len(text)])


def _outermost(text: str) -> list[tuple[int, str]]:
    """The separators and brackets that are inside no bracket."""
    found, depth = [], 0
    for token in _TOKEN.finditer(text):
        depth -= token[0] in ")]}"
        if depth == 0 and token[0][0] not in "'\"":
            found.append((token.start(), token[0]))
        depth += token[0] in "([{"
    return found


def _broken(text: str, indent: str) -> list[str]:
    """Open the widest pair of brackets."""
    if len(indent + text) <= _WIDTH or len(indent) > 4 * _DEEPEST:
        return [indent + text]
    brackets = [place for place, token in _outermost(text) if token in "([{)]}"]
    start, end = max(
        zip(brackets[::2], brackets[1::2], strict=True), key=lambda pair: pair[1] - pair[0], default=(0, 0)
    )
    if end - start < 12:
        return [indent + text]
    return [indent + text[: start + 1], *_parts(text[start + 1 : end], indent + "    "), indent + text[end:]]


def _parts(text: str, indent: str) -> list[str]:
    """Lay out what is inside brackets, breaking at the loosest separators."""
    if len(indent + text) <= _WIDTH:
        return [indent + text]
    tokens = _outermost(text)
    for separators in ((" for ",), (", ",), (" if ", " else "), (" or ",), (" and ",)):
        if cuts := [place + 1 for place, token in tokens if token in separators]:
            pieces = [
                text[start:end].strip(" ") for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)
            ]
            inner = _broken if separators == (", ",) else _parts
            return [line for piece in pieces for line in inner(piece, indent)]
    return _broken(text, indent)
