"""The keys from which an action is scored: its move, each argument and, in a small block, the whole."""

from __future__ import annotations

import collections
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from playtable.compiler.live import hints_of
from playtable.learning.inputs import MOST_VALUES
from playtable.rules.actions.dispatch import STOCK_ANSWERS
from playtable.rules.actions.domains import Domain, Product, notation_of
from playtable.rules.actions.numbering import ActionSpace
from playtable.rules.game import Seat
from playtable.rules.schema.features import Labels, seat_labels

_LARGEST_WHOLE: Final = 256


@dataclass(frozen=True)
class Argument:
    """A simple part of a block's numbers: the digit `(number - base) // stride % size`."""

    name: str
    stride: int
    size: int
    labels: Labels
    """For the first `MOST_VALUES` digits. Seats count from the decider."""
    is_seat: bool = False
    is_number: bool = False


@dataclass(frozen=True)
class Block:
    """The action numbers of one move, or of one kind of answer."""

    title: str
    numbers: range
    arguments: list[Argument]
    keyed: list[tuple[Argument, int]]
    """The parts that have keys, each with its first: the move, the arguments and perhaps the whole."""


class ActionKeys:
    """A game's keys. Their names, such as `buy card=silver`, outlive edits that renumber the actions."""

    def __init__(self, action_space: ActionSpace, players: int) -> None:
        self.names: list[str] = []
        self.blocks: list[Block] = []
        self._players = players
        self._uses = collections.Counter[str]()
        for move in action_space.moves:
            names, hints = list(inspect.signature(move.method).parameters)[1:], hints_of(move.method)
            parts = zip(names, move.arguments.parts, move.arguments.strides, strict=True)
            arguments = [
                argument
                for name, domain, stride in parts
                for argument in self._flattened(name, domain, stride, hints.get(name) in (Seat, Seat | None))
            ]
            self._add_block(move.attribute, move.base, move.arguments, arguments)
        self.first_answer = len(self.names)
        """The keys before this one are those of moves."""
        if action_space.count > action_space.first_answer:
            numbers = range(action_space.first_answer, action_space.first_answer + len(STOCK_ANSWERS))
            stock = Argument("", 1, len(numbers), tuple(map(str, STOCK_ANSWERS)))
            first = self._named(f"answer {label}" for label in stock.labels)
            self.blocks.append(Block("answer", numbers, [], [(stock, first)]))
        for answer in action_space.answers:
            arguments = list(self._flattened("value", answer.domain, 1, answer.word == "seat"))
            title = f"answer {answer.word or answer.domain.kind.__name__}"
            self._add_block(title, answer.base, answer.domain, arguments)
        self.moves = [first for block in self.blocks for part, first in block.keyed if part.size == 1]
        """The keys that stand for a whole move."""
        lasts = [block.keyed[-1] for block in self.blocks]
        self.finest = [first + digit for part, first in lasts for digit in range(len(part.labels))]
        """The keys of each block's last part, of which every action has exactly one."""

    def of(self, number: int, seat: int = 0) -> list[int]:
        """Return the keys of an action that a seat takes."""
        block, keys = next(block for block in self.blocks if number in block.numbers), []
        for part, first in block.keyed:
            digit = (number - block.numbers.start) // part.stride % part.size
            is_turned = part.is_seat and digit < self._players
            keys.append(first + ((digit - seat) % self._players if is_turned else digit % MOST_VALUES))
        return keys

    def _add_block(self, title: str, base: int, whole: Domain, arguments: list[Argument]) -> None:
        if whole.size == 0:
            return
        keyed = [(Argument("", 1, 1, ("",)), self._named([title]))]
        for part in arguments:
            keyed.append((part, self._named(f"{title} {part.name}={label}" for label in part.labels)))
        if (
            len(arguments) > 1
            and whole.size <= _LARGEST_WHOLE
            and not any(each.is_seat for each in arguments)
        ):
            part = Argument("", 1, whole.size, _labels(whole))
            keyed.append((part, self._named(f"{title} {label}" for label in part.labels)))
        self.blocks.append(Block(title, range(base, base + whole.size), arguments, keyed))

    def _named(self, names: Iterable[str]) -> int:
        """Add keys, and return the first."""
        first = len(self.names)
        for name in names:
            self._uses[name] += 1
            self.names.append(name if self._uses[name] == 1 else f"{name} #{self._uses[name]}")
        return first

    def _flattened(self, name: str, domain: Domain, stride: int, is_seat: bool) -> Iterator[Argument]:
        if not isinstance(domain, Product):
            seats = seat_labels(self._players)[: domain.size] if is_seat else ()
            labels = (*seats, *_labels(domain)[len(seats) :])
            yield Argument(name, stride, domain.size, labels, is_seat, domain.kind is int and not is_seat)
            return
        for place, (part, inner) in enumerate(zip(domain.parts, domain.strides, strict=True)):
            field = domain.fields[place] if domain.fields else place
            yield from self._flattened(f"{name}.{field}", part, stride * inner, False)


def _labels(domain: Domain) -> Labels:
    return tuple(notation_of(domain.value(digit)) for digit in range(min(domain.size, MOST_VALUES)))
