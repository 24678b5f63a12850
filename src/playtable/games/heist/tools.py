"""The thirteen tools."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations
from typing import Final

from playtable.games.heist.building import MOST_HACK_TOKENS
from playtable.games.heist.cards import Tool
from playtable.games.heist.crew import Burglar
from playtable.games.heist.guards import Guard
from playtable.games.heist.happenings import Forecasted
from playtable.games.heist.moving import one_hop
from playtable.games.heist.plan import NOWHERE
from playtable.games.heist.rooms import Terminal
from playtable.games.heist.table import Table
from playtable.rules import BELOW, Cell, Cells


class FloorPlans(Tool):
    """Reveal any hidden room in the building."""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return game.building.hidden

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.reveal(room)


class Crowbar(Tool):
    """Turn off, for good, a revealed sensor room, Bolted Door or Keypad that is an open neighbour or
    across a stair link."""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        tiles = game.building.rooms
        revealed = one_hop(game, me.room) - game.building.hidden
        return revealed.where(lambda room: tiles[room].is_sensor or room in game.building.gates)

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.building.disabled = game.building.disabled.plus(room)
        game.log(f"The {game.building.rooms[room].name} in {room} is off for good.")


@dataclass(frozen=True)
class Order:
    """The old places of the top cards, from 0, in their new order."""

    places: tuple[int, ...]

    def __str__(self) -> str:
        return " ".join(str(place + 1) for place in self.places)

    @property
    def says(self) -> str:
        order = ", then the ".join(("first", "second", "third")[place] for place in self.places)
        return f"{{player}} puts the events back: on top the {order}"


ORDERS: Final = tuple(Order(places) for count in (1, 2, 3) for places in permutations(range(count)))


class Forecast(Tool):
    """Look at the next three events and reorder them."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        deck = game.events.refilled()
        count = min(len(deck), 3)
        for place in range(count):
            event = deck.show(place)
            game.log(Forecasted(event, place + 1))
        orders = [order for order in ORDERS if len(order.places) == count]
        deck.reorder(game.choose(me.seat, "Put the events in which order, from the top?", orders).places)


class Snack(Tool):
    """Give it to any awake guard that has none. That guard loses its next guard phase."""

    def can_feed(self, guard: Guard) -> bool:
        return guard.is_awake and not guard.has_snack

    def feed(self, game: Table, guard: Guard) -> None:
        guard.has_snack = True
        game.log(f"{guard} will lose its next phase.")


class WallCharge(Tool):
    """Remove one inner wall of your room, for burglars and guards alike. Raise an alarm in your room."""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return game.building.behind_walls(me.room)

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.building.walls.remove(me.room, room)
        game.log(f"The wall between {me.room} and {room} is gone.")
        game.raise_alarm(me.room)
        game.guard_of(me).update_destination(game)


class FloorCutter(Tool):
    """Make a permanent stair link up or down from your room; up from floor 3 it reaches the roof. Raise
    an alarm in your room."""

    def lower_end(self, me: Burglar, way: str) -> Cell | None:
        return me.room if way == "up" else me.room.step(BELOW)

    def can_cut(self, game: Table, me: Burglar, way: str) -> bool:
        end = self.lower_end(me, way)
        return end is not None and end not in game.building.stairs

    def cut(self, game: Table, me: Burglar, way: str) -> None:
        end = self.lower_end(me, way)
        assert end is not None
        game.building.stairs = game.building.stairs.plus(end)
        game.log(f"A stair link now leads {way} from {me.room}.")
        game.raise_alarm(me.room)


class Pulse(Tool):
    """Remove every alarm in the building. None can be raised for one round."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        game.pulse = me.who
        game.remove_alarms(game.building.alarms)
        for guard in game.guards:
            guard.update_destination(game)


class Cloak(Tool):
    """+1 action. For the rest of this turn your Moves are not seen and trip no Camera. Guard steps still
    find you."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        game.this_turn.actions += 1
        game.this_turn.is_cloaked = True


class DisguiseKit(Tool):
    """+1 stealth for each burglar in your room, you included."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        for burglar in game.crew:
            if burglar.position == me.room:
                game.gain_stealth(burglar)


class Skates(Tool):
    """+2 actions."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        game.this_turn.actions += 2


class Smoke(Tool):
    """Add 3 cover tokens to your room. They stay there until used."""

    needs_no_target = True

    def use(self, game: Table, me: Burglar) -> None:
        game.building.add_cover(me.room, 3)


class Stethoscope(Tool):
    """After one of your own safe Rolls, before marking, turn one die to another face."""


class Malware(Tool):
    """Add 3 hack tokens to any revealed Terminal that is not full, up to 6."""

    def rooms(self, game: Table, me: Burglar) -> Cells:
        rooms = NOWHERE
        for room, tile in game.building.rooms.items():
            if isinstance(tile, Terminal) and game.building.hack_tokens[tile.circuit] < MOST_HACK_TOKENS:
                rooms = rooms.plus(room)
        return rooms

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        tile = game.building.rooms[room]
        assert isinstance(tile, Terminal)
        game.building.add_hack_tokens(tile.circuit, 3)
        game.log(f"The {tile.name} now has {game.building.hack_tokens[tile.circuit]} tokens.")


SNACK: Final = Snack()
WALL_CHARGE: Final = WallCharge()
FLOOR_CUTTER: Final = FloorCutter()
STETHOSCOPE: Final = Stethoscope()

TOOLS: Final[tuple[Tool, ...]] = (
    FloorPlans(),
    Crowbar(),
    Forecast(),
    SNACK,
    WALL_CHARGE,
    FLOOR_CUTTER,
    Pulse(),
    Cloak(),
    DisguiseKit(),
    Skates(),
    Smoke(),
    STETHOSCOPE,
    Malware(),
)
