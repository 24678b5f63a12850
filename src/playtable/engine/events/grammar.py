"""Word order and prepositions: what follows a move's verb, guessed from the names that its author chose."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from playtable.rules.english import Mention, definite, indefinite, listed, singular, spaced


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GOING: Final = _words("go step jump hop leap walk run travel retreat return swim climb")
_MOVING: Final = _GOING | _words("move march slide send sail fly ride drive advance push shift")
_PLACING: Final = _words("place put drop lay set hide store")
_STRIKING: Final = _words("attack shoot hit strike fight capture charge bombard raid heal")
_PARTICLES: Final = _words("up down out off back away all left right north south east west")
_ADVERBS: Final = _words("blind again twice early late fast free home randomly") | {"face up", "face down"}
_NOT_VERBS: Final = _words(
    "ability action power special option yes no next nothing none left right up down north south east west "
    "higher lower high low all heads tails rock paper scissors"
)
_IDIOMS: Final = {
    "done": ("be", "done"),
    "ready": ("be", "ready"),
    "end": ("end", "the turn"),
    "all in": ("go", "all in"),
}
_PREPOSITIONS: Final = {
    **dict.fromkeys(_words("source start origin src from old"), "from"),
    **dict.fromkeys(_words("to goal destination dest end new recipient promotion"), "to"),
    **dict.fromkeys(_words("want wanted price cost"), "for"),
    **{word: word for word in _words("at on in into onto with for against by over under via")},
}
_AREAS: Final = _words("town city room region area space zone district column row lane pile slot")
_HEADINGS: Final = _words("dx dy direction way heading")
AMOUNTS: Final = _words("n count amount number value quantity how_many")
ENDS: Final = _words("source start origin src from from_ to target goal destination dest end")
"""Names of parameters that are one end of a way."""
ANSWERING: Final = _words("take keep give pay buy sell play discard draw bid pick trash place")
"""Words of `answers` that serve as the verb."""


def verb_of(move_name: str) -> tuple[str, str]:
    """Split a move's name into its verb and the words after it."""
    name = spaced(move_name)
    verb, _, rest = name.partition(" ")
    if verb in _NOT_VERBS or not verb.isalpha():
        verb, rest = "choose", name
    return _IDIOMS.get(name, (verb, f"the {rest}" if verb in ("end", "start", "finish") else rest))


def complement(verb: str, rest: str, mentions: Mapping[str, Mention], seats: set[str]) -> str:
    """Return what follows the verb: its object, then the cells, then the other arguments.

    Args:
        rest: The words after the verb in the move's name.
        mentions: The arguments, by their parameters' names.
        seats: Those of the names whose arguments are seats.
    """
    cells = [each for each in mentions.values() if each.cell]
    things = {name: each.thing for name, each in mentions.items() if not each.cell}
    if _PREPOSITIONS.get(rest) == rest and len(mentions) == 1:
        return f"{rest} {cells[0].cell if cells else ''.join(things.values())}"
    adverb, rest = (
        (rest, "") if rest in _ADVERBS or (_PREPOSITIONS.get(rest) == rest and not mentions) else ("", rest)
    )
    is_noun = (
        bool(rest)
        and verb not in ("be", "choose")
        and rest.split()[0] not in _PARTICLES | _PREPOSITIONS.keys()
    )
    name = _direct_object(verb, things, seats, has_cells=bool(cells))
    # The noun of a name such as `play_card` is the object, unless an argument says which card.
    if (
        is_noun
        and name
        and not (
            singular(name) in (singular(rest), "entity", "state", *AMOUNTS)
            or singular(rest) in things[name].lower()
        )
    ):
        name = ""
    if is_noun:
        rest = "" if name or (len(cells) > 1 and cells[0].thing) else indefinite(rest)
    direct = " ".join(filter(None, [rest, things.pop(name, "")]))
    parts = [direct, adverb, *_whereabouts(verb, cells, bool(direct), bool(things.keys() & _HEADINGS))]
    parts += _adjuncts(verb, things, seats, direct, is_only=len(mentions) == 1)
    return " ".join(filter(None, parts))


def _direct_object(verb: str, things: Mapping[str, str], seats: set[str], has_cells: bool) -> str:
    """The name of the argument that comes straight after the verb, if any does."""
    for name, thing in things.items():
        if name in _PREPOSITIONS and name != "old":
            continue
        is_setting = thing.startswith(spaced(name) + " ") and (has_cells or verb in _PLACING)
        is_distance = name in _HEADINGS | AMOUNTS or thing[:1].isdigit()
        is_goal = verb in _MOVING and len(things) == 1 and not has_cells and not is_distance
        if len(things) == 1 if name in seats else not (is_setting or is_goal):
            return name
    return ""


def _whereabouts(verb: str, cells: Sequence[Mention], has_object: bool, has_heading: bool) -> Iterator[str]:
    piece = definite(cells[0].thing) if cells and cells[0].thing else ""
    if len(cells) > 1 and verb in _STRIKING:
        yield f"{definite(cells[1].thing)} on" if cells[1].thing else "at"
        yield from (cells[1].cell, f"with {piece} on" if piece else "from", cells[0].cell)
    elif len(cells) > 1:
        yield "" if has_object or verb in _GOING else piece
        yield f"from {cells[0].cell} to {listed([each.cell for each in cells[1:]])}"
        yield f"with {piece}" if piece and verb in _GOING else ""
    elif cells:
        if verb in _MOVING:
            yield f"{piece} from".lstrip() if has_heading else "to"
        elif has_object:
            yield "on"
        elif verb in _PLACING:
            yield "a piece on"
        else:
            yield f"{piece} on" if piece else "on" if verb in ("play", "land", "build") else "at"
        yield cells[0].cell


def _adjuncts(
    verb: str, things: Mapping[str, str], seats: set[str], direct: str, is_only: bool
) -> Iterator[str]:
    """The remaining arguments, each after a preposition. Seats come last."""
    previous = "with" if " with " in direct else ""
    for name, thing in sorted(things.items(), key=lambda item: item[0] in seats):
        word = _preposition(verb, name, name in seats, is_only)
        if thing.startswith("(") and ":" in thing:
            yield thing
        elif is_only and word == "to" and name not in seats:
            yield "a piece" if verb == "send" and not direct else ""
            yield f"to {definite(thing) if thing[:1].islower() and not thing[-1].isdigit() else thing}"
        else:
            yield f"{'and' if word == previous == 'with' else word} {thing}"
        previous = word


def _preposition(verb: str, name: str, is_seat: bool, is_only: bool) -> str:
    if word := _PREPOSITIONS.get(name.partition("_")[0]):
        return "in" if word == "to" and verb in _PLACING and not is_seat else word
    if is_seat:
        return "from" if verb in ("take", "steal", "buy", "draw") else "on" if verb == "play" else "to"
    if verb in _MOVING and (is_only or name in _AREAS):
        return "to"
    return "in" if name in _AREAS else "on" if is_only else "with"
