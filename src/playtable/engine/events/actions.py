"""An action as a sentence: "Red marches the Archers from c4 to e3", from the move's names and its arguments.

Only the position before the action is read, and only its public part. So a hint can be worded before it is
played, and foretells nothing.
"""

from __future__ import annotations

import enum
import inspect
import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import hints_of
from playtable.engine.events.changes import piece_on
from playtable.rules import Cell, Game, Seat
from playtable.rules.actions.domains import writes_itself
from playtable.rules.actions.numbering import Answer, Catalogue, Move
from playtable.rules.events import Event, PieceMoved, PiecePlaced
from playtable.rules.events.english import Mention, definite, indefinite, listed, noun, several, spaced
from playtable.rules.events.kinds import filled_in
from playtable.rules.schema.nodes import Part


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GOING: Final = _words("go step jump hop leap walk run travel retreat return swim climb")
_MOVING: Final = _GOING | _words("move march slide send sail fly ride drive advance push shift")
_PLACING: Final = _words("place put drop lay set")
_STRIKING: Final = _words("attack shoot hit strike fight capture charge bombard raid heal")
_VERBS: Final = _words("take keep give pay buy sell play discard draw bid pick trash place")
_NOT_VERBS: Final = _words(
    "ability action power special option yes no next nothing none left right up down north south east west "
    "higher lower high low all heads tails rock paper scissors"
)
_IDIOMS: Final = {
    "done": ("be", "done"),
    "ready": ("be", "ready"),
    "end": ("end", "the turn"),
    "end turn": ("end", "the turn"),
    "all in": ("go", "all in"),
}
_PREPOSITIONS: Final = {
    **dict.fromkeys(_words("source start origin src from old"), "from"),
    **dict.fromkeys(_words("to goal destination dest end new recipient promotion"), "to"),
    **dict.fromkeys(_words("want wanted price cost"), "for"),
    **{word: word for word in _words("at on in into onto with for against by over under via")},
}
_AXES: Final = (("x", "y", "z"), ("x", "y"), ("q", "r"), ("row", "col"), ("row", "column"))
_HEADINGS: Final = _words("dx dy direction way heading")
_AMOUNTS: Final = _words("n count amount number value quantity how_many")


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


def phrase_of(position: Part, catalogue: Catalogue, seat: int, number: int) -> Phrase:
    """Word an action that a seat is about to make, given a spectator's projection of the position."""
    rules = position.value
    block, value = catalogue.meaning(number)
    if not isinstance(block, Move):
        return answer_phrase(catalogue, number)
    arguments, says, hints = arguments_of(block, value), block.declaration.says, hints_of(block.method)
    seats = {
        name: f"seat {arguments[name]}" for name in arguments if _is_seat(hints.get(name), arguments[name])
    }
    if callable(says):
        return Phrase("", str(says(rules, *value)).replace("{player}", f"seat {seat}"))
    if says is not None:
        known = {"player": f"seat {seat}", "game": rules, **arguments, **seats}
        return Phrase("", filled_in(says, known, f"`{block.attribute}`", _Nouns()))
    verb, rest = _verb_of(block.declaration.name)
    mentions = dict(_mentions(position, block, number, arguments | seats, verb))
    return Phrase(verb, " ".join(filter(None, _complement(verb, rest, mentions, set(seats)))))


def _verb_of(move_name: str) -> tuple[str, str]:
    """A move's name as a verb and the words after it."""
    name = spaced(move_name)
    verb, _, rest = name.partition(" ")
    return _IDIOMS.get(name, ("choose", name) if verb in _NOT_VERBS or not verb.isalpha() else (verb, rest))


def secret_phrase(rules: Game, seat: int) -> Phrase:
    """Word a move for those who do not see it. They know its name if the phase or stage has no other."""
    menu = rules._flow.plan.move_names[rules._flow.menu_of(seat)]
    return Phrase(_verb_of(menu[0])[0], "in secret") if len(menu) == 1 else Phrase("make", "a secret move")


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


def answer_phrase(catalogue: Catalogue, number: int) -> Phrase:
    block, value = catalogue.meaning(number)
    if not isinstance(block, Answer):
        return Phrase("decline") if value == "skip" else Phrase("choose", "no more")
    if isinstance(value, bool):
        return Phrase("say", noun(value))
    if block.word in _VERBS:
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
        elif type(value) is int and (name in _PREPOSITIONS or name == "target") and len(arguments) > 1:
            yield name, Mention(piece_on(position, value, domain.size), str(value))
        elif value is not None:
            yield name, Mention(_thing(move, name, value, verb))


def _thing(move: Move, name: str, value: object, verb: str) -> str:
    label = spaced(name)
    if isinstance(value, bool):
        return noun(value) if verb in ("vote", "answer", "say") else f"({label}: {noun(value)})"
    if type(value) is int:
        return str(value) if name in _AMOUNTS else _amount(value, label)
    if (
        type(value) is tuple
        and all(type(part) is int for part in value)
        and (goods := _goods(move, len(value)))
    ):
        return listed([f"{count} {good}" for count, good in zip(value, goods, strict=True) if count])
    return noun(value)


def _amount(count: int, label: str) -> str:
    """`coins=3` as "3 coins", and `pile=3` as "pile 3"."""
    if not label.endswith("s") or label.endswith("ss"):
        return f"{label} {count}"
    return several(label[:-1] if count == 1 else label, count)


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


def _complement(verb: str, rest: str, mentions: Mapping[str, Mention], seats: set[str]) -> Iterator[str]:
    """What follows the verb: its object, then where, then the other arguments."""
    cells = [each for each in mentions.values() if each.cell]
    things = {name: each.thing for name, each in mentions.items() if not each.cell}
    direct = _direct_object(verb, things, seats, has_cells=bool(cells))
    subject = things.pop(direct) if direct else ""
    piece = cells[0].thing and definite(cells[0].thing) if cells else ""
    if (
        rest.isalpha()
        and verb not in ("be", "choose")
        and rest not in _PREPOSITIONS
        and rest not in _NOT_VERBS
    ):
        # The rest of a name such as `play_card` is the object, unless an argument says which.
        rest = "" if subject or (piece and len(cells) > 1) else indefinite(rest)
    elif cells and " " in rest:
        rest = indefinite(rest)
    yield from (rest, subject)
    has_object = bool(rest or subject)
    if len(cells) > 1 and verb in _STRIKING:
        yield from (_at(cells[1], "at"), "with" if piece else "from", _at(cells[0], ""))
    elif len(cells) > 1:
        yield "" if has_object or verb in _GOING else piece
        yield f"from {cells[0].cell} to {listed([each.cell for each in cells[1:]])}"
        yield f"with {piece}" if piece and verb in _GOING else ""
    elif cells and piece and not has_object and verb not in _MOVING | _PLACING:
        yield _at(cells[0], "")
    elif cells:
        yield "a piece" if verb in _PLACING and not has_object else ""
        if verb in _MOVING:
            yield "from" if things.keys() & _HEADINGS else "to"
        else:
            yield "on" if has_object or verb in _PLACING or verb in ("play", "land", "build") else "at"
        yield cells[0].cell
    for place, (name, thing) in enumerate(sorted(things.items(), key=lambda item: item[0] in seats)):
        word = _preposition(verb, name, name in seats, is_only=len(mentions) == 1)
        if word == "to" and len(mentions) == 1 and name not in seats:
            thing = definite(thing) if thing[:1].islower() and not thing[-1].isdigit() else thing
        is_another = place > 0 and word == "with" and list(things)[place - 1] not in _PREPOSITIONS
        yield "a piece" if verb == "send" and len(mentions) == 1 and not has_object else ""
        yield thing if thing.startswith("(") and ":" in thing else f"{'and' if is_another else word} {thing}"


def _direct_object(verb: str, things: Mapping[str, str], seats: set[str], has_cells: bool) -> str:
    """The name of the argument that comes straight after the verb, if any does."""
    for name, thing in things.items():
        is_figure = thing.startswith(spaced(name) + " ")
        if name in seats:
            if len(things) == 1 and name not in _PREPOSITIONS:
                return name
        elif name == "old" or not (
            name in _PREPOSITIONS
            or (is_figure and (has_cells or verb in _PLACING))
            or (
                verb in _MOVING
                and len(things) == 1
                and not has_cells
                and name not in _HEADINGS | _AMOUNTS
                and not thing[:1].isdigit()
            )
        ):
            return name
    return ""


def _preposition(verb: str, name: str, is_seat: bool, is_only: bool) -> str:
    if word := _PREPOSITIONS.get(name.rstrip("_").partition("_")[0]):
        return word
    if is_seat:
        return "from" if verb in ("take", "steal", "buy", "draw") else "on" if verb == "play" else "to"
    if is_only:
        return "to" if verb in _MOVING else "in"
    return "with"


def _at(mention: Mention, preposition: str) -> str:
    if mention.thing:
        return f"{definite(mention.thing)} on {mention.cell}"
    return f"{preposition} {mention.cell}".lstrip()
