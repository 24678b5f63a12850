"""Putting a game's values and names into English, for sentences that its author did not write."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from playtable.rules.actions.domains import hyphenated, notation_of, writes_itself
from playtable.rules.boards import Cell

_SUITS: Final = ("clubs", "diamonds", "hearts", "spades")
_RANKS: Final = "- ace two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_RANK_LETTERS: Final = {"a": 1, "t": 10, "j": 11, "q": 12, "k": 13}
_NO_ARTICLE: Final = re.compile(
    r"(north|south)? ?(east|west)?|(up|down)? ?(left|right)?|above|below|.*clockwise|.*ward"
    r"|red|blue|green|yellow|black|white|purple|orange|high|low|odd|even|yes|no|.*[^su]s"
)
_OWNERS: Final = ("owner", "player", "seat", "side")
_MOST_LISTED: Final = 6


@dataclasses.dataclass(frozen=True)
class Mention:
    """How a sentence refers to one argument of a move: as a thing, a cell, or a thing on a cell."""

    thing: str = ""
    cell: str = ""


@functools.lru_cache(maxsize=4096)
def spaced(name: str) -> str:
    """`placeDisc`, `place_disc` or `place-disc` as "place disc"."""
    return hyphenated(name).replace("-", " ")


@functools.lru_cache(maxsize=4096)
def third_person(verb: str) -> str:
    """`march` as "marches"."""
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "z", "o")) else "s")


def is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith(("ss", "us", "is"))


def singular(name: str) -> str:
    return name[:-1] if is_plural(name) and not name.endswith("ies") else name


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(values: Iterable[object]) -> str:
    """Such as "3 Coppers, a Silver and 2 cards". None is a card that cannot be seen."""
    counts = collections.Counter(map(_card, values))
    sorts = {re.sub(r"-?\d+$", "", name) for name in counts}
    if len(counts) > 1 and len(sorts) == 1 and (found := re.fullmatch(r"an? (.+)( with \w+ )", min(sorts))):
        figures = [name.rpartition(" ")[2] for name in counts.elements()]
        if len(figures) <= _MOST_LISTED:
            return several(found[1], len(figures)) + found[2] + listed(figures)
    if len(counts) > _MOST_LISTED:
        return f"{counts.total()} cards"
    return listed([name if count == 1 else several(name, count) for name, count in counts.items()])


def _card(value: object) -> str:
    if type(value) is int:
        return f"{'an' if value in (8, 11, 18) else 'a'} {value}"
    name = "a card" if value is None else noun(value)
    is_common = re.fullmatch("[A-Za-z][a-z]{2,}", name) and not is_plural(name)
    return _with_article(name) if is_common else name


def several(name: str, count: int) -> str:
    name = re.sub(r"^(an?|the) ", "", name)
    if not name.replace(" ", "").isalpha() or " of " in name:
        return f"{count} \N{MULTIPLICATION SIGN} {name}"
    return f"{count} {name if count == 1 or is_plural(name) else third_person(name).replace('oes', 'os')}"


def amount(count: object, label: str) -> str:
    """`coins=3` as "3 coins", and `pile=3` as "pile 3"."""
    return f"{count} {singular(label) if count == 1 else label}" if is_plural(label) else f"{label} {count}"


@functools.lru_cache(maxsize=4096)
def definite(name: str) -> str:
    """`a pawn` or `Archers` as "the pawn" or "the Archers"."""
    return "the " + re.sub(r"^(an?|the) ", "", name, flags=re.IGNORECASE)


@functools.lru_cache(maxsize=4096)
def indefinite(name: str) -> str:
    if not name[:1].islower() or name.startswith(("a ", "an ", "the ")) or _NO_ARTICLE.fullmatch(name):
        return name
    return _with_article(name)


def _with_article(name: str) -> str:
    is_vowel = re.match(r"(?!u[nst][aeiou]|eu|one)[aeiou]|hour|hono", name.lower())
    return f"{'an' if is_vowel else 'a'} {name}"


def noun(value: object) -> str:
    """What a sentence calls a value: "the ten of hearts", "Silver", "a circle", "c4"."""
    if value is None:
        return "nothing"
    if isinstance(value, enum.Enum):
        is_word = writes_itself(value) and len(str(value)) > 2
        return indefinite(str(value) if is_word else spaced(str(value.name)))
    if isinstance(value, str | int | float | type):
        return notation_of(value)
    if card := playing_card(getattr(value, "rank", None), getattr(value, "suit", None)):
        return card
    if isinstance(name := getattr(value, "name", None), str):
        return indefinite(name) if re.fullmatch(r"[a-z ]{3,}", name) else name
    # One letter stands for a piece on a text board, and its fields say more.
    if writes_itself(value) and not (dataclasses.is_dataclass(value) and len(str(value)) == 1):
        return str(value)
    if isinstance(value, tuple | frozenset) and not hasattr(value, "_asdict"):
        if all(isinstance(part, int) and not isinstance(part, enum.Enum) for part in value):
            return f"({', '.join(map(str, value))})"
        return counted(value if isinstance(value, tuple) else sorted(value, key=notation_of))
    if (kind := getattr(value, "kind", getattr(value, "type", None))) is not None:
        return noun(kind)
    if dataclasses.is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    else:
        parts = value._asdict() if hasattr(value, "_asdict") else {}
    return component(type(value).__name__, parts)


def component(name: str, traits: Mapping[str, object]) -> str:
    """A card or piece by its sort and what tells it from others: "a red circle", "a ware with worth 4"."""
    if card := playing_card(traits.get("rank", traits.get("value")), traits.get("suit")):
        return card
    if traits.get("name") == name:
        return name
    traits = {key: value for key, value in traits.items() if key not in _OWNERS and key[:1] != "_"}
    words = [
        noun(value).removeprefix("an ").removeprefix("a ") for value in traits.values() if _is_word(value)
    ]
    words += [spaced(key).removeprefix("is ") for key, value in traits.items() if value is True]
    figures = [amount(value, spaced(key)) for key, value in traits.items() if type(value) in (int, float)]
    others = [
        value for value in traits.values() if not isinstance(value, str | enum.Enum | int | float | None)
    ]
    things = [noun(value) for value in others if not isinstance(value, Cell)]
    if things and not words and not figures:
        # It only ties other things together, such as a piece and its cell.
        return " on ".join([listed(things), *(str(value) for value in others if isinstance(value, Cell))])
    if len(words) > 1 and words[0].istitle() and words[1].istitle():
        words[:2] = ["the", f"{words[0]}\N{EN DASH}{words[1]}"]
    return indefinite(" ".join([*words, spaced(name)])) + (f" with {listed(figures)}" if figures else "")


def _is_word(value: object) -> bool:
    return isinstance(value, str | enum.Enum)


def playing_card(rank: object, suit: object) -> str:
    """The usual name of a card of the French pack, or "" if this is none."""
    suit_word, rank_word = (str(getattr(part, "name", part)).lower() for part in (suit, rank))
    suits = [name for name in _SUITS if suit_word in (name, name[:-1], name[0])]
    number = int(rank_word) if rank_word.isdecimal() else _RANK_LETTERS.get(rank_word, 0)
    rank_word = _RANKS[number] if 0 < number < len(_RANKS) else rank_word
    return f"the {rank_word} of {suits[0]}" if suits and rank_word in _RANKS[1:] else ""
