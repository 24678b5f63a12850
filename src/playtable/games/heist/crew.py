"""A burglar, and what is kept count of during a turn."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Item, Role, Who
from playtable.rules import Cell, Seat

STARTING_STEALTH: Final = 3


class Burglar:
    role: Role

    def __init__(self, who: Who, seat: Seat) -> None:
        self.who = who
        self.seat = seat
        self.position: Cell | None = None
        """None before the first turn, and on the roof."""
        self.is_on_roof = False
        self.stealth = STARTING_STEALTH
        self.items: list[Item] = []
        self.has_armed_sensor = False
        """Entered this Motion Sensor in this turn."""
        self.is_behind_guard = False
        """Came into this room by Gymnast A's ability in this turn."""

    def __str__(self) -> str:
        return str(self.who.value)

    @property
    def is_inside(self) -> bool:
        return self.position is not None

    @property
    def room(self) -> Cell:
        assert self.position is not None, "Only a burglar in the building has a room."
        return self.position

    def carries(self, item: Item) -> bool:
        return item in self.items


class TurnSoFar:
    def __init__(self) -> None:
        self.reset(0)

    def reset(self, actions: int) -> None:
        self.actions = actions
        self.has_spent_actions = False
        self.has_used_ability = False
        self.is_cloaked = False
        self.trades = 0
        self.cheats = 0
        self.failed_keypads: list[Cell] = []
        self.extra_guard_steps = 0
        self.is_rota_swapped = False

    def spend(self, actions: int) -> None:
        self.actions -= actions
        self.has_spent_actions |= actions > 0
