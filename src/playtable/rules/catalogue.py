"""Every action that a game can ever have, with its number and its notation."""

from __future__ import annotations

import bisect
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from playtable.compiler.live import hints_of
from playtable.errors import RulesError, suggest
from playtable.rules.domain_finder import DomainFinder, Unbounded
from playtable.rules.domains import Domain, Product, Truths, hyphenated, notation_of
from playtable.rules.game import Game
from playtable.rules.menus import STOCK_ANSWERS
from playtable.rules.moves import MoveDeclaration, declaration_of

MOST_ACTIONS = 1 << 40


@dataclass(frozen=True, eq=False)
class Move:
    attribute: str
    method: Callable[..., None]
    declaration: MoveDeclaration
    arguments: Product
    base: int


@dataclass(frozen=True, eq=False)
class Answer:
    word: str
    domain: Domain
    base: int


def place_in_source(thing: Any) -> str:
    """`file:line` of a function or class, to begin an error with."""
    try:
        return f"{inspect.getsourcefile(thing)}:{inspect.getsourcelines(thing)[1]}"
    except (OSError, TypeError):
        return str(getattr(thing, "__qualname__", thing))


class Catalogue:
    """Moves come first, in the order written, and then answers. Each has a block of numbers."""

    def __init__(self, game: Game) -> None:
        self.count = 0
        self.moves: list[Move] = []
        self.answers: list[Answer] = []
        finder = DomainFinder(game)
        for attribute, declaration in _declared_moves(type(game)).items():
            if declaration.when is None or declaration.when(game):
                self._add_move(finder, attribute, declaration)
        self.first_answer = self.count
        if game.answers:
            self._add_answers(finder)
        if self.count > MOST_ACTIONS:
            raise RulesError(
                f"{place_in_source(type(game))}: this game has {self.count:,} different actions, and the "
                f"limit is {MOST_ACTIONS:,}. Split its largest move into a move and a `choose`."
            )
        self._blocks: list[Move | Answer] = [*self.moves, *self.answers]
        self._bases = [block.base for block in self._blocks]

    def notation(self, number: int) -> str:
        if 0 <= number - self.first_answer < len(STOCK_ANSWERS):
            return STOCK_ANSWERS[number - self.first_answer]
        block = self._blocks[bisect.bisect_right(self._bases, number) - 1]
        if isinstance(block, Answer):
            words = [block.word, notation_of(block.domain.value(number - block.base))]
        else:
            arguments = block.arguments.value(number - block.base)
            write = block.declaration.notation
            words = [block.declaration.name, notation_of(arguments) if write is None else write(*arguments)]
        return " ".join(word for word in words if word)

    def _add_move(self, finder: DomainFinder, attribute: str, declaration: MoveDeclaration) -> None:
        method = getattr(type(finder.game), attribute)
        parameters = list(inspect.signature(method).parameters)[1:]
        for name in declaration.over:
            if name not in parameters:
                raise RulesError(
                    f'{place_in_source(method)}: `over` names "{name}", which is no parameter of '
                    f"`{attribute}`. {suggest(name, parameters)}"
                )
        hints = hints_of(method)
        parts = []
        for name in parameters:
            try:
                if name not in declaration.over and name not in hints:
                    raise Unbounded("it has no annotation")
                parts.append(finder.find(declaration.over.get(name, hints.get(name))))
            except Unbounded as reason:
                raise RulesError(
                    f"{place_in_source(method)}: the values of `{name}` cannot be numbered: {reason}.\n"
                    f'    List them: `@move(over={{"{name}": range(1, 4)}})`, or give a function of the game.'
                ) from None
        self.moves.append(Move(attribute, method, declaration, Product(parts), self.count))
        self.count += self.moves[-1].arguments.size

    def _add_answers(self, finder: DomainFinder) -> None:
        game = finder.game
        declared = game.answers
        self.count += len(STOCK_ANSWERS)
        entries = declared.items() if isinstance(declared, Mapping) else [(None, kind) for kind in declared]
        for word, source in entries:
            for kind in source if word == "" and isinstance(source, tuple) else [source]:
                try:
                    domain = finder.find(kind)
                except Unbounded as reason:
                    raise RulesError(
                        f"{place_in_source(type(game))}: an entry of `answers` cannot be numbered: "
                        f"{reason}.\n    Give a class, a range, a list, or a function of the game."
                    ) from None
                self._add_answer(game, _default_word(domain) if word is None else word, domain)

    def _add_answer(self, game: Game, word: str, domain: Domain) -> None:
        if any(known.domain.kind is domain.kind for known in self.answers):
            raise RulesError(
                f"{place_in_source(type(game))}: `answers` has `{domain.kind.__name__}` twice, so a value "
                "would not say which it is. Merge the two, or wrap one in a frozen dataclass."
            )
        self.answers.append(Answer(word, domain, self.count))
        self.count += domain.size


def _default_word(domain: Domain) -> str:
    if isinstance(domain, Truths) or domain.kind in (str, tuple):
        return ""
    return "number" if domain.kind is int else hyphenated(domain.kind.__name__)


def _declared_moves(cls: type) -> dict[str, MoveDeclaration]:
    """By attribute. A method that overrides a move is that move, unless it is declared anew."""
    found: dict[str, MoveDeclaration] = {}
    for base in reversed(cls.__mro__):
        for attribute, value in vars(base).items():
            if (declaration := declaration_of(value)) is not None:
                found[attribute] = declaration
            elif not callable(value):
                found.pop(attribute, None)
    return found
