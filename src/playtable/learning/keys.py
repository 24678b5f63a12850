"""The keys from which an action is scored: its move, each argument and, in a small block, the whole."""

from __future__ import annotations

import collections
import inspect
from collections.abc import Callable, Iterator

import numpy as np

from playtable.compiler.live import hints_of
from playtable.learning.network import MOST_VALUES
from playtable.rules.actions.dispatch import STOCK_ANSWERS
from playtable.rules.actions.domains import Domain, Product, notation_of
from playtable.rules.actions.numbering import ActionSpace
from playtable.rules.game import Seat
from playtable.rules.schema.features import seat_labels


class ActionKeys:
    """A game's keys. Their names, such as `buy card=silver`, outlive edits that renumber the actions."""

    def __init__(self, action_space: ActionSpace, players: int, first_row: int) -> None:
        self.names: list[str] = []
        self._players, self._first_row = players, first_row
        self._parts: list[tuple[int, ...]] = []
        self._uses = collections.Counter[str]()
        for move in action_space.moves:
            names, hints = list(inspect.signature(move.method).parameters)[1:], hints_of(move.method)
            arguments = zip(names, move.arguments.parts, move.arguments.strides, strict=True)
            parts = [
                part
                for name, domain, stride in arguments
                for part in _flattened(name, domain, stride, hints.get(name) in (Seat, Seat | None))
            ]
            self._add_block(move.attribute, move.base, move.arguments, parts)
        if action_space.count > action_space.first_answer:
            block = action_space.first_answer, action_space.first_answer + len(STOCK_ANSWERS)
            self._add_part(block, 1, len(STOCK_ANSWERS), lambda digit: f"answer {STOCK_ANSWERS[digit]}")
        for answer in action_space.answers:
            parts = list(_flattened("value", answer.domain, 1, answer.word == "seat"))
            self._add_block(
                f"answer {answer.word or answer.domain.kind.__name__}", answer.base, answer.domain, parts
            )
        self.parts = np.array(self._parts, np.int64).reshape(-1)
        """The table that `Network.find_keys` reads."""
        self.moves = [row for _, _, _, size, row, _ in self._parts if size == 1]
        """The rows of the keys that stand for a whole move."""
        last_parts = {
            base: range(row, row + min(size, MOST_VALUES)) for base, _, _, size, row, _ in self._parts
        }
        self.finest = [row for keys in last_parts.values() for row in keys]
        """The rows of each block's last part, of which every action has exactly one."""

    def _add_block(
        self, title: str, base: int, whole: Domain, parts: list[tuple[str, Domain, int, bool]]
    ) -> None:
        if whole.size == 0:
            return
        block, seats = (base, base + whole.size), seat_labels(self._players)
        self._add_part(block, 1, 1, lambda _: title)
        for name, domain, stride, is_seat in parts:
            labels = [
                seats[digit] if is_seat and digit < len(seats) else notation_of(domain.value(digit))
                for digit in range(min(domain.size, MOST_VALUES))
            ]
            named = [f"{title} {name}={label}" for label in labels]
            self._add_part(block, stride, domain.size, named.__getitem__, is_seat)
        if len(parts) > 1 and whole.size <= MOST_VALUES and not any(part[3] for part in parts):
            self._add_part(block, 1, whole.size, lambda digit: f"{title} {notation_of(whole.value(digit))}")

    def _add_part(
        self,
        block: tuple[int, int],
        stride: int,
        size: int,
        name_of: Callable[[int], str],
        is_seat: bool = False,
    ) -> None:
        self._parts.append((*block, stride, size, self._first_row + len(self.names), is_seat))
        for name in map(name_of, range(min(size, MOST_VALUES))):
            self._uses[name] += 1
            self.names.append(name if self._uses[name] == 1 else f"{name} #{self._uses[name]}")


def _flattened(
    name: str, domain: Domain, stride: int, is_seat: bool
) -> Iterator[tuple[str, Domain, int, bool]]:
    """Yield the name, the domain and the stride of each simple part of an argument, and if it is a seat."""
    if not isinstance(domain, Product):
        yield name, domain, stride, is_seat
        return
    for place, (part, inner) in enumerate(zip(domain.parts, domain.strides, strict=True)):
        yield from _flattened(
            f"{name}.{domain.fields[place] if domain.fields else place}", part, stride * inner, False
        )
