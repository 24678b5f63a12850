"""The rooms as the crew knows them, and all that lies in them."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Final

from playtable.games.heist.cards import Item, Loot, Tile
from playtable.games.heist.plan import COMPASS, NOWHERE, PLAN
from playtable.rules import Cell, Cells, Walls

MOST_HACK_TOKENS: Final = 6


class Circuit(enum.Enum):
    """A Terminal, and the sensors that its tokens are for."""

    LASER = enum.auto()
    MOTION = enum.auto()
    PRINT = enum.auto()


@dataclass(frozen=True)
class Lying:
    item: Item
    room: Cell


class Lock:
    """How far a floor's safe has been cracked."""

    def __init__(self) -> None:
        self.room: Cell | None = None
        """None until the Safe is revealed."""
        self.dice = 0
        self.is_open = False


class Building:
    def __init__(self) -> None:
        self.walls = Walls(PLAN)
        self.rooms: dict[Cell, Tile] = {}
        """The revealed rooms only."""
        self.hidden = PLAN.cells
        self.gates = NOWHERE
        """The revealed Bolted Doors and Keypads."""
        self.stairs = NOWHERE
        """The lower end of each permanent stair link that has been shown."""
        self.alarms = NOWHERE
        self.marked = NOWHERE
        self.unlocked_keypads = NOWHERE
        self.emptied_workshops = NOWHERE
        self.disabled = NOWHERE
        """The rooms whose rule a Crowbar has turned off."""
        self.cover: dict[Cell, int] = {}
        self.hack_tokens = dict.fromkeys(Circuit, 0)
        self.lying: list[Lying] = []

    def working_tile(self, room: Cell) -> Tile | None:
        """The tile whose rule applies in a room: none if it is hidden or disabled."""
        return None if room in self.hidden or room in self.disabled else self.rooms[room]

    def open_neighbours(self, room: Cell) -> Cells:
        return self.walls.open_neighbours(room)

    def behind_walls(self, room: Cell) -> Cells:
        return room.neighbours - self.open_neighbours(room)

    def distance(self, start: Cell, goal: Cell) -> int:
        steps = self.walls.distance(start, goal)
        assert steps is not None, "The rooms of a floor are all connected."
        return steps

    def nearest(self, start: Cell, goals: Cells) -> Cell:
        """Ties go by room order."""
        return min(goals, key=lambda goal: self.distance(start, goal))

    def route(self, start: Cell, goal: Cell) -> list[Cell]:
        route = self.walls.route(start, goal, prefer=COMPASS)
        assert route is not None, "The rooms of a floor are all connected."
        return route

    def shut_gates(self) -> Cells:
        return self.gates - self.unlocked_keypads - self.disabled

    def alarms_on(self, floor: int) -> Cells:
        return self.alarms & PLAN.layer(floor)

    def add_cover(self, room: Cell, tokens: int) -> None:
        self.cover[room] = self.cover.get(room, 0) + tokens

    def add_hack_tokens(self, circuit: Circuit, tokens: int) -> None:
        self.hack_tokens[circuit] = min(self.hack_tokens[circuit] + tokens, MOST_HACK_TOKENS)

    def has_loot_lying(self) -> bool:
        return any(isinstance(lying.item, Loot) for lying in self.lying)
