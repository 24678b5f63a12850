"""Giving the author's sets the same order in every process.

A set of strings, enum members or objects is ordered by hashes that differ from run to run. So wherever the
author's code takes things from what may be a set, its syntax tree is given a call that sorts such a set
first. The order of a set of numbers depends on how it was filled and copied, so in play it is sorted too. The
compiler reads the text as it was written, and takes a set only where its order cannot show, or is sorted.
"""

from __future__ import annotations

import ast
import enum
import functools
import hashlib
import itertools
import linecache
import numbers
import sys
import traceback
import types
import warnings
from collections.abc import Iterable
from typing import Any, Final

from playtable.compiler.code import Code, codes_in, last_word
from playtable.compiler.live import attributes_of, is_frozen, parts_of
from playtable.compiler.set_order import ORDER_HELPERS, OrderedPlaces, may_be_set
from playtable.compiler.source import ORIGINAL_CODE
from playtable.errors import RulesError
from playtable.rules.boards import Cell
from playtable.rules.flow.loop import SORTED_NUMBERS_FORMAT, Flow
from playtable.rules.game import Game, flow_of
from playtable.rules.source.reach import GENERATED

_RAN_ORDERED: Final = "__playtable_ran_ordered__"
_SETS: Final = (set, frozenset)
_ONLY_INT: Final = frozenset({int})


def _is_of_ints(value: object) -> bool:
    return type(value) is int or (type(value) is tuple and _ONLY_INT.issuperset(map(type, value)))


def has_stable_hash(value: object) -> bool:
    """Return whether a value hashes alike in every process."""
    if _is_of_ints(value):
        return True
    if isinstance(value, tuple | frozenset) or (
        is_frozen(type(value)) and type(value).__eq__ is not object.__eq__
    ):
        return type(value) is not Cell and all(map(has_stable_hash, parts_of(value)))
    return isinstance(value, numbers.Number) and hash(value) != hash(getattr(value, "_name_", "?"))


def order_key(value: object, depth: int = 0) -> tuple[Any, ...]:
    """What to sort by: a value itself, or as much of an object as lies near its surface."""
    if isinstance(value, enum.Enum):
        names, name = list(type(value).__members__), str(value.name)
        return 0, type(value).__name__, names.index(name) if name in names else -1, name
    if isinstance(value, str):
        return 1, value
    if isinstance(value, numbers.Real):
        return 2, value
    if isinstance(value, Cell):
        return 3, value.index
    if isinstance(value, tuple):
        return 4, [order_key(part, depth) for part in value]
    if isinstance(value, frozenset):
        return 5, sorted(order_key(part, depth) for part in value)
    if isinstance(value, type | types.FunctionType | bytes):
        return 6, getattr(value, "__qualname__", None) or repr(value)
    depth += not is_frozen(type(value))
    parts = attributes_of(value).values() if depth <= 2 else ()
    return 7, type(value).__name__, [order_key(part, depth) for part in parts]


def _places_in_game() -> dict[int, int]:
    """Number the objects of the game whose rules are running, to tell apart those that look alike."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    games = (each for frame in frames for each in frame.f_locals.values() if isinstance(each, Game))
    found: list[object] = [next(games, None)]
    places: dict[int, int] = {}
    for thing in found:
        if not isinstance(thing, set | frozenset) and id(thing) not in places:
            places[id(thing)] = len(places)
            found.extend(parts_of(thing))
    return places


def _sorts_numbers() -> bool:
    """Whether the caller is part of a game in play, whose record format sorts sets of numbers."""
    frame: types.FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code.co_varnames[:1] == ("self",):
            own = frame.f_locals.get("self")
            flow = flow_of(own) if isinstance(own, Game) else own
            if isinstance(flow, Flow):
                return flow.is_assembled and flow.record_format >= SORTED_NUMBERS_FORMAT
        frame = frame.f_back
    return False


def ordered(items: Any) -> Any:
    """Return a set as a sorted list, unless it keeps Python's order, and anything else as it is."""
    if not isinstance(items, _SETS) or (all(map(has_stable_hash, items)) and not _sorts_numbers()):
        return items
    if len(kinds := set(map(type, items))) == 1 and (str in kinds or all(map(_is_of_ints, items))):
        return sorted(items)
    keyed = sorted(((order_key(item), item) for item in items), key=lambda pair: pair[0])
    if any(first[0] == second[0] for first, second in itertools.pairwise(keyed)):
        places = _places_in_game()
        keyed.sort(key=lambda pair: (pair[0], places.get(id(pair[1]), -1)))
    return [item for _, item in keyed]


class _Helpers:
    """What rewritten code calls."""

    ordered = staticmethod(ordered)

    @staticmethod
    def unpacking(items: Any, shape: tuple[Any, ...]) -> Any:
        """Each item, with whatever a loop's target of this shape takes apart put in order."""
        return map(_unpacked, items, itertools.repeat(shape))

    @staticmethod
    def pop(items: Any) -> Any:
        if isinstance(items, set) and items and (listed := ordered(items)) is not items:
            items.remove(listed[0])
            return listed[0]
        return items.pop()

    @staticmethod
    def hash(value: Any) -> int:
        usual = hash(value)
        if has_stable_hash(value):
            return usual
        return int.from_bytes(hashlib.sha256(ascii(order_key(value)).encode()).digest()[:7])


def _unpacked(item: Any, shape: tuple[Any, ...]) -> Any:
    item = ordered(item)
    if any(shape) and type(item) in (tuple, list) and len(item) == len(shape):
        return [_unpacked(part, inner) if inner else part for part, inner in zip(item, shape, strict=True)]
    return item


def _shape_of(target: ast.expr) -> tuple[Any, ...]:
    return tuple(map(_shape_of, target.elts)) if isinstance(target, ast.Tuple | ast.List) else ()


class _Rewriter(ast.NodeTransformer):
    def __init__(self, tree: ast.AST) -> None:
        self._places = OrderedPlaces(tree)

    def _helper(self, name: str, like: ast.expr) -> ast.expr:
        helper = ast.Attribute(ast.Name(ORDER_HELPERS, ast.Load()), name, ast.Load())
        return ast.fix_missing_locations(ast.copy_location(helper, like))

    def _ordered(self, node: ast.expr) -> ast.expr:
        if not may_be_set(node):
            return node
        return ast.copy_location(ast.Call(self._helper("ordered", node), [node], []), node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if node.name == "__hash__" else self.generic_visit(node)

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        match node:
            case ast.For() | ast.comprehension():
                node.iter = self._ordered(node.iter)
                if self._places.nests_sets and (shape := _shape_of(node.target)):
                    arguments = [node.iter, ast.Constant(shape)]  # type: ignore[arg-type]
                    call = ast.Call(self._helper("unpacking", node.iter), arguments, [])
                    node.iter = ast.fix_missing_locations(ast.copy_location(call, node.iter))
            case ast.YieldFrom() | ast.Starred(ctx=ast.Load()) | ast.AugAssign(op=ast.Add()):
                node.value = self._ordered(node.value)
            case ast.Assign(targets=[ast.Tuple() | ast.List()]):
                node.value = self._ordered(node.value)
            case ast.Call(func=ast.Name(id="hash"), args=[_]) if "hash" not in self._places.own:
                node.func = self._helper("hash", node.func)
            case ast.keyword(arg="among" | "options"):
                node.value = self._ordered(node.value)
            case ast.keyword(arg="key", value=ast.Name(id="hash")):
                node.value = self._helper("hash", node.value)
            case ast.Call(func=ast.Attribute(attr="pop") as method, args=[], keywords=[]):
                node.func, node.args = self._helper("pop", method), [method.value]
            case ast.Call() if self._places.orders_arguments(node):
                node.args = [self._ordered(argument) for argument in node.args]
        return node


def _may_meet_sets(tree: ast.AST) -> bool:
    """Whether a file makes a set, or imports from one that might."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Set | ast.SetComp) or last_word(node) in ("set", "frozenset", "keys", "hash"):
            return True
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or ""]
            )
            if any(name.partition(".")[0] not in ("playtable", *sys.stdlib_module_names) for name in names):
                return True
    return False


@functools.lru_cache(maxsize=64)
def _compiled(text: str, file: str) -> tuple[types.CodeType, dict[types.CodeType, types.CodeType]]:
    """A file's rewritten code, and each of its functions' by the code that it replaces."""
    tree = ast.parse(text, file)
    plain = compile(tree, file, "exec", dont_inherit=True)
    if not _may_meet_sets(tree):
        return plain, {}
    with warnings.catch_warnings(action="ignore"):
        rewritten = compile(_Rewriter(tree).visit(tree), file, "exec", dont_inherit=True)
    pairs = dict(zip(codes_in(plain), codes_in(rewritten), strict=True))
    ORIGINAL_CODE.update({new: old for old, new in pairs.items() if new != old})
    return rewritten, pairs


def run_with_ordered_sets(text: str, file: str, namespace: dict[str, Any]) -> None:
    """Run a file's text as a module."""
    namespace[ORDER_HELPERS] = _Helpers
    namespace[_RAN_ORDERED] = True
    code = (
        compile(text, file, "exec", dont_inherit=True) if GENERATED in namespace else _compiled(text, file)[0]
    )
    exec(code, namespace)


def refuse_unordered(top: Iterable[Code]) -> None:
    """Raise `RulesError` if a module that Python imported in the usual way has made a list from a set."""
    for code in (code for code in top if _RAN_ORDERED not in code.namespace):
        if "sorted" in map(last_word, code.nodes):
            continue
        stored = [code.resolve(node) for node in code.nodes if isinstance(getattr(node, "ctx", 0), ast.Store)]
        made = [each for each in stored if isinstance(each, list | tuple | dict)]
        for node in code.nodes:
            match node:
                case (
                    ast.Call(ast.Name("list" | "tuple" | "enumerate"), [source])
                    | ast.ListComp(generators=[ast.comprehension(iter=source), *_])
                    | ast.DictComp(generators=[ast.comprehension(iter=source), *_])
                ):
                    items = code.resolve(source)
                    if (
                        isinstance(source, ast.Set | ast.SetComp)
                        or last_word(getattr(source, "func", node)) == "set"
                    ):
                        items = {None} if any(not all(map(has_stable_hash, each)) for each in made) else set()
                    if isinstance(items, set | frozenset) and not all(map(has_stable_hash, items)):
                        raise RulesError(
                            f"{code.place(node)}: this takes things from a set, whose order differs between "
                            f"runs, so a saved game would not replay. Write `sorted({ast.unparse(source)})`."
                        )


def order_sets_in(functions: Iterable[types.FunctionType]) -> None:
    """Rewrite functions that Python has imported in the usual way, if their files still hold their source."""
    for function in functions:
        code, namespace = function.__code__, function.__globals__
        try:
            with warnings.catch_warnings(action="ignore"):
                _, rewritten = _compiled(
                    "".join(linecache.getlines(code.co_filename, namespace)), code.co_filename
                )
        except (SyntaxError, ValueError):
            continue
        if rewritten.get(code, code) != code:
            namespace[ORDER_HELPERS] = _Helpers
            function.__code__ = rewritten[code]
