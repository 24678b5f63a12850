"""The nine burglars, on both sides. An active ability works once a turn."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.cards import Role, Who
from playtable.games.heist.crew import Burglar
from playtable.games.heist.happenings import Announced, Foreseen, PatrolForeseen, StealthPaid
from playtable.games.heist.moving import make_move, on_foot, one_hop
from playtable.games.heist.plan import NOWHERE, OUTER_ROOMS, PLAN, above_and_below, only
from playtable.games.heist.table import Table
from playtable.games.heist.tools import WALL_CHARGE
from playtable.rules import Cell, Cells

PLACES: Final = ("top", "bottom")


class GymnastA(Role):
    """Free: make an assisted Move, unseen, into an open neighbour that holds a guard. You are seen if you
    are both still there when the guard phase begins."""

    who = Who.GYMNAST

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return game.building.open_neighbours(me.room) & only(game.guard_of(me).room)

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        make_move(game, me, room, is_assisted=True, is_unseen=True)
        me.is_behind_guard = me.room == room


class GymnastB(Role):
    """All your actions, at least 3: from an outer room, make an assisted Move to the room directly above
    or below. Never to the roof."""

    who = Who.GYMNAST
    cost = 3

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return above_and_below(me.room) if me.room in OUTER_ROOMS else NOWHERE

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.this_turn.spend(game.this_turn.actions)
        make_move(game, me, room, is_assisted=True)


class HackerA(Role):
    """Lasers, Motion Sensors and Print Scanners never trip for you, nor for anyone while you are in
    that room."""

    who = Who.HACKER
    jams_sensors = True


class HackerB(Role):
    """1 action: take a hack token, if you hold none. Any burglar may spend it on any hackable room."""

    who = Who.HACKER
    cost = 1

    def can_use(self, game: Table, me: Burglar) -> bool:
        return not game.has_hacker_token

    def use(self, game: Table, me: Burglar) -> None:
        game.has_hacker_token = True
        game.log(f"{me} takes a hack token.")


class ScoutA(Role):
    """Free: reveal a hidden neighbour that is behind a wall."""

    who = Who.SCOUT

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return game.building.behind_walls(me.room) & game.building.hidden

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.reveal(room)


class ScoutB(Role):
    """Free: reveal a hidden room one or two hops away, by open sides or stair links. The middle room
    must be revealed."""

    who = Who.SCOUT

    def rooms(self, game: Table, me: Burglar) -> Cells:
        rooms = one_hop(game, me.room)
        for middle in rooms - game.building.hidden:
            rooms |= one_hop(game, middle)
        return rooms & game.building.hidden

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.reveal(room)


class ElectricianA(Role):
    """Free: raise an alarm in an open neighbour, hidden or not."""

    who = Who.ELECTRICIAN

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return game.building.open_neighbours(me.room).where(game.can_raise_alarm)

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.raise_alarm(room)


class ElectricianB(Role):
    """Free: take the alarm out of your room and hold it, or raise the one that you hold in your room."""

    who = Who.ELECTRICIAN

    def can_use(self, game: Table, me: Burglar) -> bool:
        return game.can_raise_alarm(me.room) if game.has_held_alarm else me.room in game.building.alarms

    def use(self, game: Table, me: Burglar) -> None:
        if game.has_held_alarm:
            game.raise_alarm(me.room)
        else:
            game.remove_alarms(only(me.room))
            game.guard_of(me).update_destination(game)
        game.has_held_alarm = not game.has_held_alarm


class SafecrackerA(Role):
    """You roll one extra die for every safe and Keypad."""

    who = Who.SAFECRACKER
    extra_dice = 1


class SafecrackerB(Role):
    """You may add dice to, and roll for, a revealed safe directly above or below. If it opens that way,
    its loot and tool are left lying in its room."""

    who = Who.SAFECRACKER
    cracks_through_floors = True


class BirdHandlerA(Role):
    """Free: put the bird in a room at most 2 steps away. In a guard phase, a step into its room uses up
    one further step."""

    who = Who.BIRD_HANDLER
    bird_delays = True

    def rooms(self, game: Table, me: Burglar) -> Cells:
        return PLAN.layer(me.room.z).where(lambda room: game.building.distance(me.room, room) <= 2)

    def use_on(self, game: Table, me: Burglar, room: Cell) -> None:
        game.bird = room
        game.log(Announced(f"The bird settles in {room}."))


class BirdHandlerB(Role):
    """Free: put the bird in your room. A guard that begins its phase there, with no alarm on its floor,
    loses the phase, and you take the bird back."""

    who = Who.BIRD_HANDLER
    bird_distracts = True

    def can_use(self, game: Table, me: Burglar) -> bool:
        return True

    def use(self, game: Table, me: Burglar) -> None:
        game.bird = me.room
        game.log(Announced(f"The bird settles in {me.room}."))


class EngineerA(Role):
    """You start with the Wall Charge. Whoever draws a tool draws two, and keeps one."""

    who = Who.ENGINEER

    def on_setup(self, game: Table, me: Burglar) -> None:
        game.tools.cards.play(WALL_CHARGE)
        game.receive(me, WALL_CHARGE)


class EngineerB(Role):
    """Free: pay 1 stealth to draw a tool. Whoever draws a tool draws two, and keeps one."""

    who = Who.ENGINEER

    def can_use(self, game: Table, me: Burglar) -> bool:
        return me.stealth > 0

    def use(self, game: Table, me: Burglar) -> None:
        me.stealth -= 1
        game.log(StealthPaid(me.who, me.stealth))
        game.gain_tool(me)


class PlannerA(Role):
    """1 action: another burglar, if they agree, makes an assisted Move to an open neighbour or across a
    stair link. A revealed Laser counts as paid off."""

    who = Who.PLANNER
    cost = 1

    def rooms_for(self, game: Table, other: Burglar) -> Cells:
        return on_foot(game, other.room)

    def send(self, game: Table, me: Burglar, other: Burglar, room: Cell) -> None:
        if game.agrees(other, f"{me} asks {other} to move to {room}."):
            game.this_turn.spend(self.cost)
            make_move(game, other, room, is_assisted=True)


class PlannerB(Role):
    """1 action, before you spend any other: swap rooms with another burglar. You are both placed."""

    who = Who.PLANNER
    cost = 1

    def can_use_with(self, game: Table, me: Burglar, other: Burglar) -> bool:
        return not game.this_turn.has_spent_actions

    def use_with(self, game: Table, me: Burglar, other: Burglar) -> None:
        mine, theirs = me.room, other.room
        game.place(me, theirs)
        game.place(other, mine)


class LookoutA(Role):
    """1 action: look at your floor's next patrol card, and leave it on top or send it to the bottom."""

    who = Who.LOOKOUT
    cost = 1

    def can_use(self, game: Table, me: Burglar) -> bool:
        return len(game.guard_of(me).patrol.cards) > 0

    def use(self, game: Table, me: Burglar) -> None:
        deck = game.guard_of(me).patrol.cards
        card = deck.show()
        game.log(PatrolForeseen(card))
        if game.choose(me.seat, f"Where does the patrol card {card} go?", PLACES) == "bottom":
            deck.deal(deck)


class LookoutB(Role):
    """1 action: look at the next event, and leave it on top or send it to the bottom."""

    who = Who.LOOKOUT
    cost = 1

    def can_use(self, game: Table, me: Burglar) -> bool:
        return True

    def use(self, game: Table, me: Burglar) -> None:
        deck = game.events.refilled()
        event = deck.show()
        game.log(Foreseen(event))
        if game.choose(me.seat, f"Where does {event.name} go?", PLACES) == "bottom":
            deck.deal(deck)


ROLES: Final[tuple[Role, ...]] = (
    GymnastA(),
    GymnastB(),
    HackerA(),
    HackerB(),
    ScoutA(),
    ScoutB(),
    ElectricianA(),
    ElectricianB(),
    SafecrackerA(),
    SafecrackerB(),
    BirdHandlerA(),
    BirdHandlerB(),
    EngineerA(),
    EngineerB(),
    PlannerA(),
    PlannerB(),
    LookoutA(),
    LookoutB(),
)
