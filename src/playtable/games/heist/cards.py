"""The five sorts of card, and the moments at which each can have a say."""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from playtable.games.heist.plan import NOWHERE
from playtable.rules import Cell, Cells

if TYPE_CHECKING:
    from playtable.games.heist.building import Lock
    from playtable.games.heist.crew import Burglar
    from playtable.games.heist.table import Table


@dataclass(frozen=True, eq=False)
class Card:
    """A piece of the rules, which never changes. A subclass's docstring is the text that players see."""

    @property
    def name(self) -> str:
        """Such as "Gold Bar"."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(self).__name__)

    @property
    def text(self) -> str:
        return " ".join((type(self).__doc__ or "").split())


@dataclass(frozen=True)
class Entry:
    """A burglar's Move into a room."""

    burglar: Burglar
    room: Cell
    was_hidden: bool
    is_assisted: bool


@dataclass(frozen=True, eq=False)
class Tile(Card):
    """What a room is. Alarms, tokens and marks belong to its place in the building."""

    number: int
    """What the room adds to a safe's combination."""

    is_sensor: ClassVar[bool] = False

    def __str__(self) -> str:
        return f"{self.name} {self.number}" if self.number else self.name

    def on_reveal(self, game: Table, room: Cell) -> None:
        """The room has just been turned over."""

    def price(self, game: Table, room: Cell) -> int:
        """The actions that a Move into the room costs. Only a `Gate` may ask for more than 1."""
        return 1

    def admits(self, game: Table, entry: Entry) -> bool:
        """Whether the mover gets past the gate."""
        return True

    def on_entry(self, game: Table, entry: Entry) -> None:
        """The entry effect."""

    def on_exit(self, game: Table, burglar: Burglar, room: Cell) -> None:
        """A burglar Moves out."""

    def on_actions_end(self, game: Table, room: Cell) -> None:
        """The active burglar has chosen End Turn here."""

    def exposed_to(self, game: Table, room: Cell) -> Cells:
        """The other rooms from which a guard sees into this one."""
        return NOWHERE


class Who(enum.Enum):
    """A burglar, on either side."""

    GYMNAST = "Gymnast"
    HACKER = "Hacker"
    SCOUT = "Scout"
    ELECTRICIAN = "Electrician"
    SAFECRACKER = "Safecracker"
    BIRD_HANDLER = "Bird Handler"
    ENGINEER = "Engineer"
    PLANNER = "Planner"
    LOOKOUT = "Lookout"


class Role(Card):
    """One side of a burglar. An active ability overrides one of the four pairs of methods."""

    who: ClassVar[Who]
    cost: ClassVar[int] = 0
    """The actions that the active ability needs."""

    jams_sensors: ClassVar[bool] = False
    extra_dice: ClassVar[int] = 0
    cracks_through_floors: ClassVar[bool] = False
    bird_delays: ClassVar[bool] = False
    bird_distracts: ClassVar[bool] = False

    def on_setup(self, game: Table, me: Burglar) -> None:
        """The decks have been shuffled."""

    def can_use(self, game: Table, me: Burglar) -> bool:
        return False

    def use(self, game: Table, me: Burglar) -> None:
        """`ability`"""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return NOWHERE

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        """`ability ROOM`"""

    def can_use_with(self, game: Table, me: Burglar, other: Burglar) -> bool:
        return False

    def use_with(self, game: Table, me: Burglar, other: Burglar) -> None:
        """`ability WHO`"""

    def rooms_for(self, game: Table, other: Burglar) -> Cells:
        return NOWHERE

    def send(self, game: Table, me: Burglar, other: Burglar, room: Cell) -> None:
        """`ability WHO ROOM`"""


class Item(Card):
    """Something to carry: a tool or a piece of loot. By default, carrying it changes nothing."""

    allows_tools: ClassVar[bool] = True
    extra_actions: ClassVar[int] = 0
    is_bulky: ClassVar[bool] = False
    """Whether it keeps its holder out of Ducts and Wall Hatches."""

    def can_be_held_by(self, burglar: Burglar) -> bool:
        return True

    def extra_price(self, game: Table, room: Cell) -> int:
        """The actions that it adds to its holder's Move into a room."""
        return 0

    def foils(self, tile: Tile) -> bool:
        """Whether its holder is spared a tile's entry effect."""
        return False

    def trips(self, tile: Tile) -> bool:
        """Whether an alarm goes off when its holder Moves into such a room."""
        return False

    def exposed_to(self, game: Table, room: Cell) -> Cells:
        """The further rooms from which a guard sees its holder Move into this one."""
        return NOWHERE

    def allows_roll(self, holder: Burglar | None, roller: Burglar, safe: Lock) -> bool:
        """Whether anybody may roll for a safe. With no holder, the item lies in a room."""
        return True

    def brings_event(self, actions_left: int) -> bool:
        """Whether its holder draws an event for ending a turn with fewer actions than usually bring one."""
        return False

    def on_receipt(self, game: Table, holder: Burglar) -> None:
        """A burglar has just got it, by any means."""


class Tool(Item):
    """Used once, for free. It has already been discarded when it takes effect."""

    needs_no_target: ClassVar[bool] = False

    def use(self, game: Table, me: Burglar) -> None:
        """`use TOOL`"""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return NOWHERE

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        """`use TOOL ROOM`"""


class Loot(Item):
    """What a safe holds. Its effect applies to whoever carries it."""

    def on_draw(self, game: Table, room: Cell) -> None:
        """It has just come out of the safe in this room."""

    def on_turn_start(self, game: Table, holder: Burglar) -> None:
        """The holder has just taken their actions."""


class Event(Card):
    """Drawn by a burglar who ends a turn with actions to spare."""

    def resolve(self, game: Table, me: Burglar) -> None:
        """An event that cannot apply does nothing."""
