"""Where the author's code gets a set in order. The loader rewrites those places, and lowering follows."""

from __future__ import annotations

import ast
import functools
from typing import Final

from playtable.compiler.code import last_word

ORDER_HELPERS: Final = "__playtable_order__"
"""The global that a module has if its code was rewritten to take sets in a fixed order."""

_TAKING_IN_ORDER: Final = frozenset(
    name
    for names in (
        "list tuple iter enumerate zip map filter sorted min max sum join extend update fromkeys dict",
        "deque extendleft Counter OrderedDict reduce nlargest nsmallest chain from_iterable",
        "product permutations combinations combinations_with_replacement groupby zip_longest pairwise",
        "islice cycle accumulate Pack Secret Graph add_all pick choose may_choose choose_several",
    )
    for name in names.split()
)
_NEVER_SETS: Final = (
    *(ast.List, ast.Tuple, ast.Dict, ast.ListComp, ast.DictComp, ast.GeneratorExp),
    *(ast.Constant, ast.JoinedStr, ast.Lambda, ast.Starred),
)
_NEVER_GIVING_SETS: Final = frozenset(
    {"range", "len", "sorted", "list", "enumerate", "zip", "items", "values"}
)


def may_be_set(node: ast.expr) -> bool:
    called = last_word(node.func) if isinstance(node, ast.Call) else ""
    return not isinstance(node, _NEVER_SETS) and called not in _NEVER_GIVING_SETS


class OrderedPlaces:
    """What the rewriting of one file depends on."""

    def __init__(self, tree: ast.AST) -> None:
        nodes = list(ast.walk(tree))
        self.own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        self.nests_sets = any(map(_nests_sets, nodes))
        """Whether what a loop's target takes apart is put in order too."""

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def of(text: str) -> OrderedPlaces:
        return OrderedPlaces(ast.parse(text))

    def orders_arguments(self, call: ast.Call) -> bool:
        name = last_word(call.func)
        is_taker = name in _TAKING_IN_ORDER and name not in self.own
        return is_taker and (name not in ("min", "max") or len(call.args) == 1)


def _nests_sets(node: ast.AST) -> bool:
    """Whether it may put a set in a container, as for the two ends of a road."""
    is_container = isinstance(node, ast.List | ast.Tuple | ast.ListComp | ast.Dict)
    parts = ast.iter_child_nodes(node) if is_container else ()
    return last_word(node) == "frozenset" or any(isinstance(part, ast.Set) for part in parts)
