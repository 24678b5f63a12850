"""What only the whole file can tell: which properties change, and what is ever read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from playtable.bagel import expressions, model
from playtable.bagel.model import Node
from playtable.bagel.model.moves import AnyMove

Wanted = list[tuple[model.Step, ...]]
"""The paths that are followed into some value. The empty path stands for all of it."""

_CHOSEN_NUMBERS = range(-100, 1001)


def nodes_in(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from node.walk()


def paths_from(root: str, nodes: Iterable[Node]) -> Wanted:
    """What these nodes read under one key of the context."""
    return [
        node.path[1:]
        for node in nodes_in(nodes)
        if isinstance(node, model.ContextPath) and node.path[0] == root
    ]


def under(wanted: Wanted, *keys: str | int) -> Wanted:
    for key in keys:
        wanted = [
            path[1:] if path and isinstance(path[0], str | int) else ()
            for path in wanted
            if not path or not isinstance(path[0], str | int) or str(path[0]) == str(key)
        ]
    return wanted


def has_would(node: Node) -> bool:
    return any(isinstance(part, model.Would) for part in node.walk())


def _is_meta(argument: model.Argument) -> bool:
    return isinstance(argument.value, model.GamePath) and argument.value.path == ("_meta",)


class Survey:
    def __init__(self, game: model.Game) -> None:
        self.game = game
        self.nodes = list(game.walk())
        self.changing: set[str] = set()
        self.may_change_any = False
        for node in self.nodes:
            self._note_changes(node)
        self.has_secrets = any(
            isinstance(node, model.Variant) and node.contents_hidden_from for node in self.nodes
        )
        self.asks_for_moves = any(isinstance(node, model.NoPossibleMoves) for node in self.nodes)
        paths = [node.path for node in self.nodes if isinstance(node, model.GamePath)]
        self.payloads = under([path for path in paths if len(path) > 1], "_meta", "previousPayloads")

    def _note_changes(self, node: Node) -> None:
        if isinstance(node, model.Variant):
            self.changing.update(node.state)
            for options in node.state_groups.values():
                self.changing.update(key for option in options.values() for key in option)
        elif isinstance(node, model.Matcher | model.NewEntity):
            self.changing.update(node.state)
        elif isinstance(node, model.SetState) and not _is_meta(node.arguments.entity):
            name = node.arguments.state.property
            if isinstance(name, model.Constant):
                self.changing.add(str(name.value))
            else:
                self.may_change_any = True

    @property
    def ends_by_table(self) -> bool:
        """Whether there are top-level end rules, and all that they read is entities and meta fields."""
        return bool(self.game.end_if) and not (
            self.has_secrets
            or any(
                isinstance(node, model.CtxPath | model.NoPossibleMoves)
                or (
                    isinstance(node, model.GamePath)
                    and node.path[0] == "_meta"
                    and node.path[1:2] != ("state",)
                )
                for node in nodes_in(self.game.end_if)
            )
        )

    def is_fixed(self, key: str) -> bool:
        """Whether every entity's rule alone settles this attribute."""
        return not self.may_change_any and key not in self.changing

    def may_look_at_secrets(self, move: model.Move) -> bool:
        """Whether a rule that runs after a player's move tests a hidden holder, or computes from one."""
        hidden = {
            variant.name or definition.name
            for definition in self.game.entities
            for variant in (definition, *(definition.variants or ()))
            if variant.contents_hidden_from or definition.contents_hidden_from
        }
        if not hidden:
            return False
        rules: list[Node] = [node for node in self.nodes if isinstance(node, model.EndRule)]
        for node in nodes_in(move.then):
            if isinstance(node, model.SetState):
                rules.append(node)
            elif isinstance(node, AnyMove):
                rules += node.conditions
        return any(
            isinstance(node, model.Constant) and isinstance(node.value, str) and node.value in hidden
            for node in nodes_in(rules)
        )

    @cached_property
    def vocabulary(self) -> list[Any]:
        """What a computed `possibleValues` may offer: seats, small numbers and the file's own values."""
        found: list[Any] = [*map(str, range(self.game.seats[-1])), True, False, None, *_CHOSEN_NUMBERS]
        for node in self.nodes:
            if isinstance(node, model.Constant):
                found.append(node.value)
            elif isinstance(node, model.Variant):
                found.extend(_scalars(node.rule))
            elif isinstance(node, model.Expression):
                found.extend(_literals(node.tree))
        return distinct([*found, *self.game.phases])


def distinct(items: list[Any]) -> list[Any]:
    return list({repr(item): item for item in items}.values())


def _scalars(data: Any) -> Iterator[Any]:
    if not isinstance(data, list | dict):
        yield data
        return
    for item in data.values() if isinstance(data, dict) else data:
        yield from _scalars(item)


def _literals(tree: expressions.Tree) -> Iterator[Any]:
    if isinstance(tree, expressions.Literal):
        yield tree.value
    for part in expressions.parts(tree):
        yield from _literals(part)
