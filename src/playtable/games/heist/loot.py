"""The thirteen loot cards. One with no code here is named by the rule that it changes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from playtable.games.heist.cards import Loot
from playtable.games.heist.plan import PLAN

if TYPE_CHECKING:
    from playtable.games.heist.crew import Burglar
    from playtable.games.heist.table import Table


class Statue(Loot):
    """You cannot use tools, though you may carry and trade them."""


class Dog(Loot):
    """At the start of your turn, roll a die. On a 6, raise an alarm in your room."""

    def on_turn_start(self, game: Table, holder: Burglar) -> None:
        face = game.roll()
        game.log(f"{holder} rolls {face} for the Dog, which {'barks' if face == 6 else 'keeps quiet'}.")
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
        game.log(f"{holder} rolls {face} for the Cat, which {'runs off' if runs else 'stays'}.")
        if runs:
            holder.items.remove(self)
            game.lay(self, building.route(here, building.nearest(here, sensors))[0])


class CursedCup(Loot):
    """The first burglar to hold it loses 1 stealth, if they have any."""

    def on_receipt(self, game: Table, holder: Burglar) -> None:
        if not game.is_curse_spent:
            game.is_curse_spent = True
            holder.stealth = max(holder.stealth - 1, 0)
            game.log(f"The curse leaves {holder} with {holder.stealth} stealth.")


class HugeGem(Loot):
    """A Move into a room that holds another burglar costs you 1 more action."""


class GoldBar(Loot):
    """When one is drawn, the other is laid in the Safe room. Nobody may hold both."""


class HotSample(Loot):
    """Heat Sensors also trip when you enter them."""


class VaultPass(Loot):
    """A safe can be rolled only if you are in its room, or are Safecracker B and do the rolling. While
    this lies in a room, no safe can be rolled."""


class Mirror(Loot):
    """You start each turn with one action fewer. Lasers never trip for you."""


class LargeCanvas(Loot):
    """You cannot travel between Ducts, or through a Wall Hatch's wall."""


class RareStamp(Loot):
    """You draw an event when you end your turn with 1 or more actions left."""


class Crown(Loot):
    """Your Moves are also seen by a guard in an open neighbour."""


STATUE: Final = Statue()
DOG: Final = Dog()
CAT: Final = Cat()
HUGE_GEM: Final = HugeGem()
GOLD_BAR: Final = GoldBar()
HOT_SAMPLE: Final = HotSample()
VAULT_PASS: Final = VaultPass()
MIRROR: Final = Mirror()
LARGE_CANVAS: Final = LargeCanvas()
RARE_STAMP: Final = RareStamp()
CROWN: Final = Crown()

LOOT: Final[tuple[Loot, ...]] = (
    STATUE,
    DOG,
    CAT,
    CursedCup(),
    HUGE_GEM,
    GOLD_BAR,
    GOLD_BAR,
    HOT_SAMPLE,
    VAULT_PASS,
    MIRROR,
    LARGE_CANVAS,
    RARE_STAMP,
    CROWN,
)
