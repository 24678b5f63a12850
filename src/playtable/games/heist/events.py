"""The 26 events. "You" is the active burglar, and "the guard" is that of your floor."""

from __future__ import annotations

from typing import Final

from playtable.games.heist import patrols
from playtable.games.heist.cards import Event
from playtable.games.heist.crew import Burglar
from playtable.games.heist.moving import make_move
from playtable.games.heist.plan import NOWHERE, above_and_below
from playtable.games.heist.rooms import Terminal
from playtable.games.heist.table import Table
from playtable.rules import ABOVE, BELOW


class BriskGuard(Event):
    """The guard takes one more step in this phase."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.this_turn.extra_guard_steps = 1


class DrowsyGuard(Event):
    """The guard takes one step fewer in this phase."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.this_turn.extra_guard_steps = -1


class RotaSwap(Event):
    """The guard skips this phase. Every other awake guard has one instead, lowest floor first."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.this_turn.is_rota_swapped = True


class NewOrders(Event):
    """If your floor has no alarm, the guard draws a new destination."""

    def resolve(self, game: Table, me: Burglar) -> None:
        if not game.building.alarms_on(me.room.z):
            game.guard_of(me).draw_destination(game)


class Clatter(Event):
    """If your floor has no alarm, your room becomes the guard's destination."""

    def resolve(self, game: Table, me: Burglar) -> None:
        guard = game.guard_of(me)
        if not game.building.alarms_on(guard.floor):
            guard.head_for(game, me.room)
            guard.update_destination(game)


class DecoyNoise(Event):
    """If your floor has no alarm, you must shift the guard's destination to one of its open neighbours."""

    def resolve(self, game: Table, me: Burglar) -> None:
        guard = game.guard_of(me)
        if not game.building.alarms_on(guard.floor):
            rooms = game.building.open_neighbours(guard.route[-1])
            guard.head_for(game, game.choose(me.seat, "Shift the guard's destination where?", rooms))
            guard.update_destination(game)


class SuddenArrival(Event):
    """The guard jumps to its destination."""

    def resolve(self, game: Table, me: Burglar) -> None:
        guard = game.guard_of(me)
        patrols.step(game, guard, guard.route[-1])


class AboutTurn(Event):
    """The guard jumps to its destination, and heads for the room that it left unless an alarm remains
    on its floor."""

    @property
    def name(self) -> str:
        return "About-turn"

    def resolve(self, game: Table, me: Burglar) -> None:
        guard = game.guard_of(me)
        left = guard.room
        patrols.land(game, guard, guard.route[-1])
        if game.building.alarms_on(guard.floor):
            guard.update_destination(game)
        else:
            guard.head_for(game, left)


class CreakingFloor(Event):
    """The guard takes one step towards the nearest burglar on its floor, unless it is with one already."""

    def resolve(self, game: Table, me: Burglar) -> None:
        guard = game.guard_of(me)
        rooms = [burglar.room for burglar in game.inside() if burglar.room.z == guard.floor]
        nearest = min(rooms, key=lambda room: game.building.distance(guard.room, room))
        if nearest != guard.room:
            patrols.step(game, guard, game.building.route(guard.room, nearest)[0])


class PowerDip(Event):
    """Remove every alarm in the building. Each guard draws one destination for each alarm removed from
    its floor, and keeps the last."""

    def resolve(self, game: Table, me: Burglar) -> None:
        for guard in game.guards:
            alarms = game.building.alarms_on(guard.floor)
            game.remove_alarms(alarms)
            for _ in range(len(alarms)):
                guard.draw_destination(game)


class StockCheck(Event):
    """Raise an alarm in each Workshop that has given out its tool."""

    def resolve(self, game: Table, me: Burglar) -> None:
        for room in game.building.emptied_workshops:
            game.raise_alarm(room)


class CodesReset(Event):
    """Every Keypad locks again."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.building.unlocked_keypads = NOWHERE


class ServerRestart(Event):
    """Every revealed Terminal is set to exactly 1 token."""

    def resolve(self, game: Table, me: Burglar) -> None:
        for tile in game.building.rooms.values():
            if isinstance(tile, Terminal):
                game.building.hack_tokens[tile.circuit] = 1


class CameraOutage(Event):
    """No Camera trips for one round."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.camera_outage = me.who


class StairLockdown(Event):
    """For one round nobody may Move along a stair link, even to the roof."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.stair_lockdown = me.who


class RopeTrick(Event):
    """For one round each revealed Walkway has a stair link to the room above it, or to the roof."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.rope_trick = me.who


class Lifted(Event):
    """You are placed in the room directly above, if there is one."""

    def resolve(self, game: Table, me: Burglar) -> None:
        above = me.room.step(ABOVE)
        if above is not None:
            game.place(me, above)


class Slip(Event):
    """You are placed in the room directly below, if there is one."""

    def resolve(self, game: Table, me: Burglar) -> None:
        below = me.room.step(BELOW)
        if below is not None:
            game.place(me, below)


class BlindStep(Event):
    """You must make an assisted Move into a hidden open neighbour of your choice."""

    def resolve(self, game: Table, me: Burglar) -> None:
        rooms = game.building.open_neighbours(me.room) & game.building.hidden
        if rooms:
            make_move(game, me, game.choose(me.seat, "Step into which room?", rooms), is_assisted=True)


class Regroup(Event):
    """Choose another burglar in the building. They are placed in your room."""

    def resolve(self, game: Table, me: Burglar) -> None:
        others = [burglar.who for burglar in game.inside() if burglar is not me]
        if others:
            game.place(game.burglar(game.choose(me.seat, f"Who joins {me}?", others)), me.room)


class Glimpse(Event):
    """You may reveal one hidden room: a neighbour, wall or not, or the room directly above or below."""

    def resolve(self, game: Table, me: Burglar) -> None:
        rooms = (me.room.neighbours | above_and_below(me.room)) & game.building.hidden
        room = game.may_choose(me.seat, "Reveal which room?", rooms)
        if room is not None:
            game.reveal(room)


class LuckyFind(Event):
    """Draw a tool."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.gain_tool(me)


class GoodCover(Event):
    """+1 stealth."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.gain_stealth(me)


class HandOff(Event):
    """All your tools and loot go to the closest earlier burglar in crew order who is in the building.
    You keep a Gold Bar if they have the other."""

    @property
    def name(self) -> str:
        return "Hand-off"

    def resolve(self, game: Table, me: Burglar) -> None:
        for back in range(1, len(game.crew)):
            other = game.crew[game.active_index - back]
            if other.is_inside:
                for item in me.items.copy():
                    if game.can_hold(other, item):
                        game.hand_over(item, me, other)
                return


class HeadStart(Event):
    """The next turn played has +1 action."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.has_head_start = True


class MissedCue(Event):
    """The next burglar due loses their whole turn, unless that is you."""

    def resolve(self, game: Table, me: Burglar) -> None:
        game.has_missed_cue = any(other is not me and not other.is_on_roof for other in game.crew)


EVENTS: Final[tuple[Event, ...]] = (
    BriskGuard(),
    DrowsyGuard(),
    RotaSwap(),
    NewOrders(),
    Clatter(),
    DecoyNoise(),
    SuddenArrival(),
    AboutTurn(),
    CreakingFloor(),
    PowerDip(),
    StockCheck(),
    CodesReset(),
    ServerRestart(),
    CameraOutage(),
    StairLockdown(),
    RopeTrick(),
    Lifted(),
    Slip(),
    BlindStep(),
    Regroup(),
    Glimpse(),
    LuckyFind(),
    GoodCover(),
    HandOff(),
    HeadStart(),
    MissedCue(),
)
NEEDING_COMPANY: Final = (HandOff, Lifted, MissedCue, Regroup)
"""The events that a single burglar plays without."""
