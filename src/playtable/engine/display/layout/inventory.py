"""What one seat can see on the table, in terms that no longer depend on how the rules hold it."""

from __future__ import annotations

import collections
import functools
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

from playtable.engine.display.layout.usage.conventions import Step
from playtable.engine.display.layout.usage.races import Race
from playtable.engine.display.layout.usage.routes import Routes
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Cell, Topology
from playtable.rules.boards.topology import MAX_CELLS

_LONGEST_FACT: Final = 140
_DISCARDS: Final = re.compile(r"discard|trash|grave|waste|removed|used|spent", re.IGNORECASE)
_MOST_CELLS: Final = 2 * MAX_CELLS
_MOST_AREAS: Final = 64
_MOST_NEAR: Final = 120
"""Of the shared zones, of one's own, and likewise of facts."""
_MOST_FAR: Final = 24
"""Of another seat's."""


@dataclass(frozen=True, eq=False)
class Face:
    """A card or piece."""

    name: str
    """What an action calls it. That may tell of private attributes, so it is never drawn."""
    title: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Data to print on it."""
    owner: int | None = None
    text: str = ""
    alias: str = ""
    """Another word by which an action may mean it, such as its key in a dict."""
    is_named: bool = False
    """Whether the title is a name of its own or its kind's, and not that of its class."""
    kind: Face | None = None
    """For a unit, the row that it has in common with others of its kind."""
    edges: tuple[str, ...] = ()
    """For a tile, what lies along each side."""
    count: int | None = None
    """How many it stands for in a supply or a heap of goods, or how many workers a space takes."""
    holders: tuple[int, ...] = ()
    """For an action space, the seats that are on it."""
    goods: tuple[tuple[str, str], ...] = ()
    """For an action space, each amount that it gives or takes, and of what."""
    places: tuple[str, ...] = ()
    """The names among its fields, which may be those of towns."""
    is_held: bool = False
    """For a die, whether it is set aside."""
    row: object = field(default=None, repr=False)
    """The card itself, if it is frozen and has nothing private, for its author's template and art."""
    folder: Path | None = None
    """Where its art is, if it has no `row`."""

    @functools.cached_property
    def unit_name(self) -> str:
        """What a seat's piece is called on its counter, or nothing if a token will do for it."""
        words = [value for value in self.fields.values() if isinstance(value, str) and len(value) > 2]
        has_number = any(type(value) is int for value in self.fields.values())
        if self.owner is None or not (self.is_named or (words and has_number)):
            return ""
        return self.title if self.is_named else words[0].capitalize()

    @functools.cached_property
    def _identity(self) -> str:
        # Equal values such as True and 1 are drawn differently, so they are compared as written.
        return f"{self!r} {id(type(self.row))}"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Face) and self._identity == other._identity)

    def __hash__(self) -> int:
        return hash(self._identity)


@dataclass(eq=False)
class Zone:
    """A pile, hand or list."""

    title: str
    faces: Sequence[Face | None]
    """None for each that is face down."""
    seat: int | None = None
    name: str = ""
    """What an action calls it, if one can."""
    is_counted: bool = True
    is_loose: bool = False
    """Whether it is a plain list, whose numbers and words are not cards."""
    remembered: Sequence[Face] = ()
    """Those of another seat's face-down cards that this seat alone knows of, such as ones that it passed."""
    style: Literal["cards", "supply", "goods", "dice", "spaces", "power", "roster", "sheet"] = "cards"
    is_hand: bool = False
    attribute: str = ""
    """The name that the rules keep it under."""
    spots: Sequence[str] = ()
    """For each face, what a move that gives it by number calls it."""

    @property
    def is_discards(self) -> bool:
        """Whether its title says that its cards are out of play."""
        return _DISCARDS.search(self.title) is not None


@dataclass(eq=False)
class Area:
    """A board. Its cells go by their index."""

    title: str
    topology: Topology
    pieces: dict[int, list[Face]] = field(default_factory=dict)
    walls: list[tuple[Cell, Cell]] = field(default_factory=list)
    notes: dict[int, str] = field(default_factory=dict)
    prefix: str = ""
    """What actions write before a cell's name."""
    seat: int | None = None
    is_rows: bool = False
    """Whether it is a list of lists, whose cells an action gives by row and column."""
    ground: dict[int, str] = field(default_factory=dict)
    """The terrain under the pieces."""
    attribute: str = ""

    def called(self, names: Sequence[str]) -> str:
        return self.title if self.seat is None else f"{self.title}: {names[self.seat]}"


@dataclass
class TileMap:
    """All the dicts that are keyed by coordinates, as layers of one map."""

    title: str
    axes: str
    directions: tuple[Step, ...]
    tiles: dict[Step, list[Face]] = field(default_factory=dict)
    markers: dict[Step, list[tuple[int, Face]]] = field(default_factory=dict)
    """What stands on one side of a tile, after the number of that side."""
    attribute: str = ""
    seat: int | None = None


def point_name(at: Step) -> str:
    return f"{at[0]},{at[1]}"


@dataclass(frozen=True)
class Fact:
    label: str
    text: str
    seat: int | None = None
    seats: tuple[int, ...] = ()
    """The players that it names."""
    outcomes: tuple[bool, ...] = ()
    """A run of successes and failures."""
    limit: int | None = None
    """What a number counts up to."""
    is_score: bool = False
    is_flag: bool = False
    attribute: str = ""


@dataclass
class Course:
    """A race, with each pawn's seat and how far it has come."""

    title: str
    race: Race
    pawns: list[tuple[int, int]]
    attribute: str


Held = TypeVar("Held", Zone, Fact)


@dataclass
class Inventory:
    seat: int | None = None
    """Whose table it is."""
    areas: list[Area] = field(default_factory=list)
    zones: list[Zone] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    tile_map: TileMap | None = None
    far_maps: dict[int, TileMap] = field(default_factory=dict)
    """By seat, the maps that the others grow on their own."""
    courses: dict[str, Course] = field(default_factory=dict)
    routes: Routes | None = None
    sources: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By verb, the attributes of the zones that the rules take its card from."""
    is_x_first: bool = False
    """Whether the rules index their rows by x and then y."""
    listed: dict[tuple[str, int | None], dict[str, str]] = field(default_factory=dict)
    """By a collection's attribute and owner, the spot of each thing in it under its number or key."""
    has_loose_dice: bool = False
    """Whether the rules roll dice and keep none."""

    def note(self, label: str, text: str, seat: int | None = None, **details: Any) -> None:
        """Add a fact. `details` are its other fields."""
        short = text[:_LONGEST_FACT] + "…" * (len(text) > _LONGEST_FACT)
        self.facts.append(Fact(label, short, seat, **details))

    @property
    def only_rows(self) -> Area | None:
        """The list of lists that a row and a column must be of."""
        areas = [area for area in self.areas if area.is_rows]
        areas = [area for area in areas if area.seat == self.seat is not None] or areas
        return areas[0] if len(areas) == 1 else None

    def cell_at(self, first: int, second: int, is_by_rows: bool) -> Cell | None:
        """Return the cell of `only_rows` at a row and a column, or else at an x and a y."""
        if (rows := self.only_rows) is None:
            return None
        return rows.topology.find(*((second, first) if is_by_rows or self.is_x_first else (first, second)))

    def trim(self) -> bool:
        """Keep what a page can hold, and return whether another seat's inventory may differ."""
        count, cells = len(self.areas) + len(self.zones) + len(self.facts), 0
        self.areas = [
            area for area in self.areas[:_MOST_AREAS] if (cells := cells + area.topology.size) <= _MOST_CELLS
        ]
        self.zones, self.facts = _firsts(self.zones, self.seat), _firsts(self.facts, self.seat)
        if left_out := count - len(self.areas) - len(self.zones) - len(self.facts):
            self.note("Not shown", f"{left_out:,} more")
        return count > _MOST_FAR or bool(self.far_maps) or any(area.seat is not None for area in self.areas)


def _firsts(things: list[Held], seat: int | None) -> list[Held]:
    counts = collections.Counter[int | None]()
    kept = []
    for thing in things:
        counts[thing.seat] += 1
        if counts[thing.seat] <= (_MOST_NEAR if thing.seat in (None, seat) else _MOST_FAR):
            kept.append(thing)
    return kept


def in_words(data: Any) -> str:
    if isinstance(data, dict):
        parts = (f"{key.replace('_', ' ')} {in_words(item)}" for key, item in data.items() if key != "type")
        return ", ".join(parts) or str(data.get("type", "none"))
    if isinstance(data, list):
        parts = (f"({in_words(item)})" if isinstance(item, list | dict) else in_words(item) for item in data)
        return ", ".join(parts) or "none"
    return f"{data:g}" if isinstance(data, float) else notation_of(data)
