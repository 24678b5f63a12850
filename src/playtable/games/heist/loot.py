"""The thirteen loot cards."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from playtable.games.heist.cards import Loot, Tile
from playtable.games.heist.happenings import Cursed, PetRolled
from playtable.games.heist.plan import PLAN
from playtable.games.heist.rooms import HeatSensor, Laser
from playtable.rules import Cell, Cells

if TYPE_CHECKING:
    from playtable.games.heist.building import Lock
    from playtable.games.heist.crew import Burglar
    from playtable.games.heist.table import Table


class Statue(Loot):
    """You cannot use tools, though you may carry and trade them."""

    allows_tools = False


class Dog(Loot):
    """At the start of your turn, roll a die. On a 6, raise an alarm in your room."""

    def on_turn_start(self, game: Table, holder: Burglar) -> None:
        face = game.roll()
        game.log(PetRolled(holder.who, face, self, "barks" if face == 6 else "keeps quiet"))
        if face == 6:
            game.raise_alarm(holder.room)


class Cat(Loot):
    """At the start of your turn, roll a die. On a 1 or 2 it runs one step towards the nearest other
    revealed sensor room on your floor, if there is one, and lies there until it is picked up."""

    def on_turn_start(self, game: Table, holder: Burglar) -> None:
        building, here = game.building, holder.room
        face = game.roll()
        others = (PLAN.layer(here.z) - building.hidden).minus(here)
        sensors = others.where(lambda room: building.rooms[room].is_sensor)
        runs = face <= 2 and bool(sensors)
        game.log(PetRolled(holder.who, face, self, "runs off" if runs else "stays"))
        if runs:
            holder.items.remove(self)
            game.lay(self, building.route(here, building.nearest(here, sensors))[0])


class CursedCup(Loot):
    """The first burglar to hold it loses 1 stealth, if they have any."""

    def on_receipt(self, game: Table, holder: Burglar) -> None:
        if not game.is_curse_spent:
            game.is_curse_spent = True
            holder.stealth = max(holder.stealth - 1, 0)
            game.log(Cursed(holder.who, holder.stealth))


class HugeGem(Loot):
    """A Move into a room that holds another burglar costs you 1 more action."""

    def extra_price(self, game: Table, room: Cell) -> int:
        return 1 if game.has_burglar(room) else 0


class GoldBar(Loot):
    """When one is drawn, the other is laid in the Safe room. Nobody may hold both."""

    def on_draw(self, game: Table, room: Cell) -> None:
        game.loot.play(self)
        game.lay(self, room)

    def can_be_held_by(self, burglar: Burglar) -> bool:
        return not burglar.carries(self)


class HotSample(Loot):
    """Heat Sensors also trip when you enter them."""

    def trips(self, tile: Tile) -> bool:
        return isinstance(tile, HeatSensor)


class VaultPass(Loot):
    """A safe can be rolled only if you are in its room, or are Safecracker B and do the rolling. While
    this lies in a room, no safe can be rolled."""

    def allows_roll(self, holder: Burglar | None, roller: Burglar, safe: Lock) -> bool:
        if holder is None:
            return False
        return holder.position == safe.room or (holder is roller and roller.role.cracks_through_floors)


class Mirror(Loot):
    """You start each turn with one action fewer. Lasers never trip for you."""

    extra_actions = -1

    def foils(self, tile: Tile) -> bool:
        return isinstance(tile, Laser)


class LargeCanvas(Loot):
    """You cannot travel between Ducts, or through a Wall Hatch's wall."""

    is_bulky = True


class RareStamp(Loot):
    """You draw an event when you end your turn with 1 or more actions left."""

    def brings_event(self, actions_left: int) -> bool:
        return actions_left >= 1


class Crown(Loot):
    """Your Moves are also seen by a guard in an open neighbour."""

    def exposed_to(self, game: Table, room: Cell) -> Cells:
        return game.building.open_neighbours(room)


DOG: Final = Dog()
CAT: Final = Cat()
GOLD_BAR: Final = GoldBar()
VAULT_PASS: Final = VaultPass()

LOOT: Final[tuple[Loot, ...]] = (
    Statue(),
    DOG,
    CAT,
    CursedCup(),
    HugeGem(),
    GOLD_BAR,
    GOLD_BAR,
    HotSample(),
    VAULT_PASS,
    Mirror(),
    LargeCanvas(),
    RareStamp(),
    Crown(),
)
