"""An action as a sentence: "Red marches the Archers from c4 to e3", from the move's names and its arguments.

Only the position before the action is read, and only its public part. So a hint can be worded before it is
played, and foretells nothing.
"""

from __future__ import annotations

import enum
import functools
import inspect
import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import hints_of
from playtable.engine.events.changes import piece_on
from playtable.engine.events.grammar import AMOUNTS, ANSWERING, ENDS, complement, verb_of
from playtable.rules import Cell, Game, Seat
from playtable.rules.actions.domains import writes_itself
from playtable.rules.actions.numbering import ActionSpace, Answer, Move
from playtable.rules.english import (
    Mention,
    amount,
    listed,
    noun,
    spaced,
)
from playtable.rules.events import Event, PieceMoved, PiecePlaced, filled_in
from playtable.rules.game import flow_of
from playtable.rules.schema.nodes import Part

_AXES: Final = (("x", "y", "z"), ("x", "y"), ("q", "r"), ("row", "col"), ("row", "column"))

_hints_of = functools.lru_cache(maxsize=256)(hints_of)


@dataclass(frozen=True)
class Phrase:
    """What a seat does, in two parts so that the verb can agree with its name.

    With no verb, `rest` is the whole sentence. Seats are written "seat 0", for the reader's names to replace.
    """

    verb: str
    rest: str = ""


def arguments_of(move: Move, values: Sequence[object]) -> dict[str, Any]:
    code = inspect.unwrap(move.method).__code__
    return dict(zip(code.co_varnames[1:], values, strict=False))


def phrase_of(position: Part, action_space: ActionSpace, seat: int, number: int) -> Phrase:
    """Word an action that a seat is about to make, given a spectator's projection of the position."""
    rules = position.value
    block, value = action_space.meaning(number)
    if not isinstance(block, Move):
        return answer_phrase(action_space, seat, number)
    arguments, says, hints = arguments_of(block, value), block.declaration.says, _hints_of(block.method)
    seats = {
        name: f"seat {arguments[name]}" for name in arguments if _is_seat(hints.get(name), arguments[name])
    }
    if callable(says):
        return Phrase("", str(says(rules, *value)).replace("{player}", f"seat {seat}"))
    if says:
        known = {"player": f"seat {seat}", "game": rules, **arguments, **seats}
        return Phrase("", filled_in(says, known, f"`{block.attribute}`", _Nouns()))
    verb, rest = verb_of(block.declaration.name)
    mentions = dict(_mentions(position, block, number, arguments | seats, verb))
    return Phrase(verb, complement(verb, rest, mentions, set(seats)))


def secret_phrase(rules: Game, seat: int) -> Phrase:
    """Word a move for those who do not see it. They know its name if the phase or stage has no other."""
    menu = flow_of(rules).plan.move_names[flow_of(rules).menu_of(seat)]
    return Phrase(verb_of(menu[0])[0], "in secret") if len(menu) == 1 else Phrase("make", "a secret move")


def refined(phrase: Phrase, changes: Sequence[Event]) -> Phrase:
    """Once an action has been made, name the piece or the way that bare coordinates left open."""
    match [change for change in changes if isinstance(change, PiecePlaced | PieceMoved)]:
        case [PiecePlaced(piece, None, _, cell), *_] if f"a piece on {noun(cell)}" in phrase.rest:
            return Phrase(phrase.verb, phrase.rest.replace("a piece", noun(piece), 1))
        case [PieceMoved(source=source, target=target)] if phrase.rest.startswith(
            f"from {noun(source)} with "
        ):
            return Phrase(phrase.verb, f"from {noun(source)} to {noun(target)}")
    return phrase


def answer_phrase(action_space: ActionSpace, seat: int, number: int) -> Phrase:
    block, value = action_space.meaning(number)
    if not isinstance(block, Answer):
        return Phrase("decline") if value == "skip" else Phrase("choose", "no more")
    if isinstance(value, bool):
        return Phrase("say", noun(value))
    if isinstance(says := getattr(value, "says", None), str) and says.startswith("{player} "):
        return Phrase("", says.replace("{player}", f"seat {seat}"))
    if block.word in ANSWERING:
        return Phrase(block.word, noun(value))
    is_labelled = block.word not in ("", "number") and noun(value).isdecimal()
    return Phrase("choose", f"{block.word} {noun(value)}" if is_labelled else noun(value))


class _Nouns(string.Formatter):
    """Writes a value of a `says` by its own `str` if it has one, and else as a noun."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec or (writes_itself(value) and not isinstance(value, enum.Enum)):
            return format(value, format_spec)
        return re.sub(r"^an? ", "", noun(value))


def _is_seat(hint: object, value: object) -> bool:
    return value is not None and hint in (Seat, Seat | None)


def _mentions(
    position: Part, move: Move, number: int, arguments: dict[str, Any], verb: str
) -> Iterator[tuple[str, Mention]]:
    """Each argument in words, under its parameter's name. Coordinates become one cell."""
    axes = next((axes for axes in _AXES if all(type(arguments.get(axis)) is int for axis in axes)), ())
    product = move.arguments
    for (name, value), domain, stride in zip(arguments.items(), product.parts, product.strides, strict=True):
        if (own := domain.mention(position.value, (number - move.base) // stride % domain.size)) is not None:
            yield name, own
        elif name in axes:
            yield "cell", Mention(cell=noun(tuple(arguments[axis] for axis in axes)))
        elif isinstance(value, Cell):
            yield name, Mention(piece_on(position, value), value.name)
        elif isinstance(value, tuple) and len(value) > 1 and all(isinstance(part, Cell) for part in value):
            way = f"{value[0]} by way of {listed([cell.name for cell in value[1:-1]])}"
            yield "from", Mention(piece_on(position, value[0]), way if len(value) > 2 else value[0].name)
            yield "to", Mention(cell=value[-1].name)
        elif type(value) is int and name in ENDS and len(arguments) > 1:
            yield name, Mention(piece_on(position, value, domain.size), str(value))
        elif value is not None:
            yield name, Mention(_thing(move, name, value, verb))


def _thing(move: Move, name: str, value: object, verb: str) -> str:
    label = spaced(name)
    if isinstance(value, bool):
        return noun(value) if verb in ("vote", "answer", "say") else f"({label}: {noun(value)})"
    if type(value) is int:
        return str(value) if name in AMOUNTS else amount(value, label)
    if (
        type(value) is tuple
        and all(type(part) is int for part in value)
        and (goods := _goods(move, len(value)))
    ):
        return listed([f"{count} {good}" for count, good in zip(value, goods, strict=True) if count])
    return noun(value)


def _goods(move: Move, count: int) -> list[str]:
    """The names for a tuple of counts: the one list of as many words that the move's code refers to."""
    method = inspect.unwrap(move.method)
    tables = [method.__globals__.get(name) for name in method.__code__.co_names]
    fitting = [
        table
        for table in tables
        if isinstance(table, list | tuple | enum.EnumType)
        and len(table) == count
        and all(isinstance(word, str | enum.Enum) for word in table)
    ]
    return [re.sub(r"^an? ", "", noun(word)) for word in fitting[0]] if len(fitting) == 1 else []
