"""What a game's box holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from playtable.rules.boards import Topology
from playtable.rules.sheets.addresses import Address


@dataclass(frozen=True)
class Card:
    """One kind of card or tile."""

    value: Any
    """What its face is drawn from."""
    copies: int
    sheet: Path | Address | None = None
    row: str = ""
    """Where a bare sheet has it, such as `row 4`."""
    cells: Mapping[str, object] = field(default_factory=dict)
    """That row's cells, by what messages call their columns."""


class CardSet(NamedTuple):
    """Cards that share a back."""

    title: str
    cards: list[Card]


class Token(NamedTuple):
    """A kind of small piece: a seat's, or a good."""

    seat: int | None
    label: str


@dataclass
class BoardPlan:
    """A board, with what lies on its cells at the start of every game, by their indexes."""

    title: str
    topology: Topology
    terrain: dict[int, str] = field(default_factory=dict)
    starts: dict[int, Token] = field(default_factory=dict)


class Track(NamedTuple):
    """Squares from 0 to `last`, of which some have a name or lead to another."""

    title: str
    last: int
    notes: Mapping[int, str | int]
    is_loop: bool


@dataclass
class Components:
    """All that is printed for a game or a bare sheet."""

    title: str
    folder: Path | None
    """Where its pictures are."""
    decks: list[CardSet] = field(default_factory=list)
    tokens: Counter[Token] = field(default_factory=Counter)
    boards: list[BoardPlan] = field(default_factory=list)
    spaces: dict[str, dict[str, str]] = field(default_factory=dict)
    """Places that seats occupy, which lie on no board, each with what it does."""
    tracks: list[Track] = field(default_factory=list)
    score_sheets: dict[str, list[str]] = field(default_factory=dict)
    """The names of the boxes that are filled in."""
    seat_names: Sequence[str] = ()
    rules: str = ""
    extras: list[str] = field(default_factory=list)
    """What play needs that is not printed, such as dice."""
