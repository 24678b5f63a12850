"""Every action that a game can ever have, with its number and its notation."""

from __future__ import annotations

import bisect
import enum
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from playtable.compiler.live import hints_of
from playtable.errors import RulesError, suggest
from playtable.rules.actions.dispatch import STOCK_ANSWERS
from playtable.rules.actions.domain_finder import MOST_LISTED, DomainFinder, Unbounded, is_annotation
from playtable.rules.actions.domains import (
    Domain,
    Product,
    Truths,
    hyphenated,
    notation_of,
)
from playtable.rules.actions.pieces import AttributeUse
from playtable.rules.actions.sightings import Sighted, settled
from playtable.rules.boards import Topology
from playtable.rules.building.hooks import as_overridden, unfit
from playtable.rules.game import Game, Seat
from playtable.rules.moves import MoveDeclaration, declaration_of

MOST_ACTIONS = 1 << 40

_MOST_COMPARED = 2_000
"""Notations are compared at load only in blocks up to this size, to keep loading quick."""

_SOURCES = (Iterable, Topology, property)


@dataclass(frozen=True, eq=False)
class Move:
    """A declared move, and its block of action numbers from `base`."""

    attribute: str
    method: Callable[..., None]
    declaration: MoveDeclaration
    arguments: Product
    base: int


@dataclass(frozen=True, eq=False)
class Answer:
    """One kind of answer to questions, and its block of action numbers from `base`."""

    word: str
    domain: Domain
    base: int


def place_in_source(thing: Any) -> str:
    """Return `file:line` of a function or class, to begin an error with."""
    try:
        return f"{inspect.getsourcefile(thing)}:{inspect.getsourcelines(thing)[1]}"
    except (OSError, TypeError):
        return str(getattr(thing, "__qualname__", thing))


class ActionSpace:
    """All of a game's actions, numbered in blocks: each move in the order written, and then the answers."""

    def __init__(self, game: Game, use: AttributeUse, sampled: ActionSpace | None = None) -> None:
        """`sampled` is the same game's, after sample games have filled its `sighted` arguments in."""
        self._sampled = sampled
        self.sighted: list[Sighted] = []
        """The arguments whose values only `legal` knows. With any, it is for sample games alone."""
        self.count = 0
        self.moves: list[Move] = []
        self.answers: list[Answer] = []
        finder = DomainFinder(game, use)
        for attribute, declaration in declared_moves(type(game)).items():
            declaration = _checked(type(game), attribute, declaration)
            if declaration.when is None or declaration.when(game):
                self._add_move(finder, attribute, declaration)
        self.first_answer = self.count
        if game.answers:
            self._add_answers(finder)
        if self.count > MOST_ACTIONS and not self.sighted:
            raise RulesError(
                f"{place_in_source(type(game))}: this game has {self.count:,} different actions, and the "
                f"limit is {MOST_ACTIONS:,}. Split its largest move into a move and a `choose`."
            )
        self._blocks: list[Move | Answer] = [*self.moves, *self.answers]
        self._bases = [block.base for block in self._blocks]

    def _block_of(self, number: int) -> Move | Answer:
        return self._blocks[bisect.bisect_right(self._bases, number) - 1]

    def is_for_bots(self, number: int) -> bool:
        """Return whether bots and playouts may make this action."""
        block = self._block_of(number) if number < self.first_answer else None
        return not isinstance(block, Move) or block.declaration.bots

    def meaning(self, number: int) -> tuple[Move | Answer | None, Any]:
        """Return a move with its arguments, an answer with its value, or None with a stock answer's word."""
        if 0 <= number - self.first_answer < len(STOCK_ANSWERS):
            return None, STOCK_ANSWERS[number - self.first_answer]
        block = self._block_of(number)
        domain = block.domain if isinstance(block, Answer) else block.arguments
        return block, domain.value(number - block.base)

    def suffix(self, number: int) -> str:
        """Return what tells an action from others of its notation: nothing for the first, then ` #2`."""
        if 0 <= number - self.first_answer < len(STOCK_ANSWERS):
            return ""
        block = self._block_of(number)
        domain = block.domain if isinstance(block, Answer) else block.arguments
        if not domain.has_namesakes:
            return ""
        if isinstance(block, Move) and block.declaration.notation is not None and not domain.has_copies:
            return ""
        ordinals = domain.ordinals(number - block.base)
        return " #" + ".".join(map(str, ordinals)) if max(ordinals) > 1 else ""

    def notation(self, number: int) -> str:
        """Return an action as players write it, without its `suffix`."""
        block, value = self.meaning(number)
        if block is None:
            return str(value)
        if isinstance(block, Answer):
            return " ".join(filter(None, [block.word, notation_of(value)]))
        write = block.declaration.notation
        words = [block.declaration.name, notation_of(value) if write is None else write(*value)]
        return block.declaration.separator.join(filter(None, words))

    def check_apart(self, menu: Iterable[Move]) -> None:
        """Refuse two actions with one notation, among those that are always offered together."""
        seen = set()
        for move in menu:
            if move.declaration.legal is None and move.arguments.size <= _MOST_COMPARED:
                for number in range(move.base, move.base + move.arguments.size):
                    if (text := self.notation(number) + self.suffix(number)) in seen:
                        raise RulesError(
                            f"{place_in_source(move.method)}: two legal actions would both be written "
                            f'"{text}". Tell them apart with `name=`, `notation=` or a `__str__`.'
                        )
                    seen.add(text)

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
        parts: list[Domain] = []
        reasons: dict[str, Unbounded] = {}

        def refuse(name: str, reason: Unbounded) -> NoReturn:
            raise RulesError(
                f"{place_in_source(method)}: the values of `{name}` cannot be numbered: {reason}.\n"
                f'    List them: `@move(over={{"{name}": range(1, 4)}})`, or give a function of the game.'
            ) from None

        for place, name in enumerate(parameters):
            try:
                if name not in declaration.over and name not in hints:
                    raise Unbounded("it has no annotation")
                parts.append(finder.find(declaration.over.get(name, hints.get(name))))
            except Unbounded as reason:
                if declaration.legal is None or name in declaration.over:
                    refuse(name, reason)
                reasons[name] = reason
                if self._sampled is None:
                    self.sighted.append(Sighted(len(parameters)))
                parts.append(
                    self.sighted[-1]
                    if self._sampled is None
                    else self._sampled.moves[len(self.moves)].arguments.parts[place]
                )
        if reasons and self._sampled is not None:
            try:
                parts = settled(finder, parts)
            except Unbounded as further:
                name = next(iter(reasons))
                refuse(name, Unbounded(f"{reasons[name]}, and {further}"))
        self.moves.append(Move(attribute, method, declaration, Product(parts), self.count))
        size = self.moves[-1].arguments.size
        if declaration.legal is None and size > MOST_LISTED:
            raise RulesError(
                f"{place_in_source(method)}: `{attribute}` would offer {size:,} actions at once, and the "
                f"limit is {MOST_LISTED:,}. Narrow them with `legal=`, or ask for an argument with `choose`."
            )
        self.count += size

    def _add_answers(self, finder: DomainFinder) -> None:
        game = finder.game
        declared = game.answers
        self.count += len(STOCK_ANSWERS)
        entries: list[tuple[str | None, object]] = []
        if not isinstance(declared, Mapping):
            entries += [(None, source) for source in _kinds_in(declared)]
        else:
            for word, source in declared.items():
                if not isinstance(word, str):
                    raise RulesError(
                        f"{place_in_source(type(game))}: the keys of `answers` are the words that answers "
                        f'begin with, as in `{{"card": Card}}`, and {word!r} is not a string.'
                    )
                several = word == "" and isinstance(source, tuple)
                entries += [(word, kind) for kind in (_kinds_in(source) if several else [source])]
        for given, source in entries:
            try:
                domain = finder.find(source)
            except Unbounded as reason:
                raise RulesError(
                    f"{place_in_source(type(game))}: an entry of `answers` cannot be numbered: {reason}.\n"
                    "    Give a class, a range, a list of values, or a function of the game that returns one."
                ) from None
            self._add_answer(game, _default_word(source, domain) if given is None else given, domain)

    def _add_answer(self, game: Game, word: str, domain: Domain) -> None:
        if any(known.domain.kind is domain.kind for known in self.answers):
            raise RulesError(
                f"{place_in_source(type(game))}: `answers` has `{domain.kind.__name__}` twice, so a value "
                "would not say which it is. Merge the two, or wrap one in a frozen dataclass."
            )
        self.answers.append(Answer(word, domain, self.count))
        self.count += domain.size


def _kinds_in(declared: Any) -> list[object]:
    """The entries of `answers`, with the single values among them gathered into a list for each class."""
    if not isinstance(declared, tuple | list):
        return [declared]
    kinds: list[object] = []
    singles: dict[type, list[object]] = {}
    for entry in declared:
        is_value = isinstance(entry, str | enum.Enum) or hasattr(type(entry), "_fields")
        if not is_value and (is_annotation(entry) or callable(entry) or isinstance(entry, _SOURCES)):
            kinds.append(entry)
        elif type(entry) in singles:
            singles[type(entry)].append(entry)
        else:
            kinds.append(singles.setdefault(type(entry), [entry]))
    return kinds


def _default_word(source: object, domain: Domain) -> str:
    if source is Seat:
        return "seat"
    if isinstance(domain, Truths) or domain.kind in (str, tuple):
        return ""
    return "number" if domain.kind is int else hyphenated(domain.kind.__name__)


def _checked(cls: type, attribute: str, declaration: MoveDeclaration) -> MoveDeclaration:
    """The declaration with each function as this class has it, once all are known to fit the move."""
    method = getattr(cls, attribute)

    def fail(problem: str) -> NoReturn:
        raise RulesError(f"{place_in_source(method)}: {problem}")

    def function(setting: str, count: int, wanted: str) -> Any:
        found = as_overridden(cls, getattr(declaration, setting))
        if found is not None and (reason := unfit(found, count)):
            fail(f"`{setting}` of `{attribute}` must be {wanted}, but {reason}.")
        return found

    parameters = inspect.signature(method).parameters.values()
    if not parameters or any(parameter.kind > parameter.POSITIONAL_OR_KEYWORD for parameter in parameters):
        fail(f"the move `{attribute}` must take `self` and then plain parameters, with no `*` or `**`.")
    if inspect.isgeneratorfunction(method) or inspect.iscoroutinefunction(method):
        fail(f"the move `{attribute}` must be a plain method. To wait for a player, call `self.choose`.")
    if not isinstance(declaration.over, Mapping):
        fail(f'`over` of `{attribute}` must name its parameters: `over={{"count": range(1, 4)}}`.')
    if not isinstance(declaration.name, str):
        fail(f"`name` of `{attribute}` must be a string.")
    count = len(parameters) - 1
    returning = "the legal arguments" if count else "a bool"
    legal = function("legal", 1, f"a function of the game alone that returns {returning}")
    if count and hints_of(legal).get("return") is bool:
        fail(f"`legal` of `{attribute}` returns a bool. Return the arguments that are allowed, or none.")
    says = declaration.says
    if not isinstance(says, str):
        says = function("says", count + 1, "a sentence, or a function with the move's parameters")
    weight = declaration.weight
    if not isinstance(weight, int | float) or not 0 <= weight < float("inf"):
        weight = function("weight", count + 1, "a number from 0, or a function with the move's parameters")
    return replace(
        declaration,
        legal=legal,
        says=says,
        weight=1.0 if weight is None else weight,
        when=function("when", 1, "a function of the game alone"),
        notation=function("notation", count, "a function of the move's arguments, without the game"),
    )


def declared_moves(cls: type) -> dict[str, MoveDeclaration]:
    """Return a class's moves by attribute. An override of a move is that move, unless declared anew."""
    found: dict[str, MoveDeclaration] = {}
    for base in reversed(cls.__mro__):
        for attribute, value in vars(base).items():
            if (declaration := declaration_of(value)) is not None:
                found[attribute] = declaration
            elif not callable(value):
                found.pop(attribute, None)
    return found
