"""A guard: waking, and where it is going."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from playtable.games.heist.happenings import GuardPosted, GuardSpedUp, GuardTurned
from playtable.games.heist.plan import PLAN
from playtable.rules import Cell, Deck, Game, Pack

if TYPE_CHECKING:
    from playtable.games.heist.table import Table

STARTING_SPEEDS: Final = (2, 3, 4)
TOP_SPEED: Final = 6


class Guard:
    patrol: Deck[Cell]

    def __init__(self, game: Game, floor: int) -> None:
        self._floor = floor
        self.speed = STARTING_SPEEDS[floor]
        self.position: Cell | None = None
        """None while it sleeps."""
        self.destination: Cell | None = None
        self.route: list[Cell] = []
        self.is_chasing_alarm = False
        self.has_snack = False
        self.patrol = Deck(Pack(game, PLAN.layer(floor)))

    def __str__(self) -> str:
        return f"The floor {self.floor + 1} guard"

    @property
    def floor(self) -> int:
        return self._floor

    @property
    def is_awake(self) -> bool:
        return self.position is not None

    @property
    def room(self) -> Cell:
        assert self.position is not None, "A sleeping guard has no room."
        return self.position

    def speed_up(self, game: Table) -> None:
        if self.speed < TOP_SPEED:
            self.speed += 1
            game.log(GuardSpedUp(self.floor + 1, self.speed))

    def take_post(self, game: Table) -> None:
        self.position = self.draw_card(game)
        game.log(GuardPosted(self.floor + 1, self.room))

    def wake(self, game: Table) -> None:
        if not self.is_awake:
            self.take_post(game)
            self.draw_destination(game)

    def draw_card(self, game: Table) -> Cell:
        if not self.patrol.cards:
            game.log(f"{self} has run out of patrol cards, which are shuffled.")
            self.speed_up(game)
        return self.patrol.draw(self.patrol.discards)

    def draw_destination(self, game: Table) -> None:
        card = self.draw_card(game)
        while card == self.room:
            game.log(f"{self} discards {card}, where it stands.")
            card = self.draw_card(game)
        self.head_for(game, card)

    def head_for(self, game: Table, destination: Cell) -> None:
        if destination != self.destination:
            game.log(GuardTurned(self.floor + 1, destination))
        self.destination = destination
        self.route = game.building.route(self.room, destination)
        self.is_chasing_alarm = destination in game.building.alarms

    def update_destination(self, game: Table) -> None:
        """Due after every change to the guard's room, its destination, or its floor's alarms or walls."""
        if self.position is None or self.destination is None:
            return
        alarms = game.building.alarms_on(self.floor)
        if alarms:
            self.head_for(game, game.building.nearest(self.room, alarms))
        elif self.is_chasing_alarm or self.position == self.destination:
            self.draw_destination(game)
        else:
            self.head_for(game, self.destination)
