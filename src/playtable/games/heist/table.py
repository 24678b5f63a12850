"""The position, and the effects that many rules share: revealing, placing, alarms, sight and items."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final

from playtable.games.heist.building import Building, Circuit, Lock, Lying
from playtable.games.heist.cards import Event, Item, Loot, Tile, Tool, Who
from playtable.games.heist.crew import Burglar, TurnSoFar
from playtable.games.heist.guards import Guard
from playtable.games.heist.happenings import (
    AboutToTrip,
    AlarmRaised,
    AlarmsStopped,
    Caught,
    Placed,
    RoomRevealed,
    Seen,
    SeenUnderCover,
    StealthChanged,
    ToolDrawn,
)
from playtable.games.heist.plan import FLOORS, NOWHERE, ROOMS_PER_FLOOR, only
from playtable.games.heist.rooms import OTHER_TILES, SAFES, STAIRS, TILES, Stairs
from playtable.rules import BELOW, Cell, Cells, Deck, Game, Pack, Pile

HACKS: Final = ("pay", "token", "hacker-token", "alarm")
CONSENT: Final = ("agree", "refuse")


class Table(Game):
    tools: Deck[Tool]
    loot: Pile[Loot]
    events: Deck[Event]
    _tiles: list[Pile[Tile]]
    """Each floor's tiles in room order. Only `reveal` looks at them."""
    _stack: Pile[Tile]

    def __init__(
        self,
        crew: Sequence[Who],
        tools: Sequence[Tool],
        loot: Sequence[Loot],
        events: Sequence[Event],
        turn_limit: int,
    ) -> None:
        self.crew = [Burglar(who, place % len(self.seats)) for place, who in enumerate(crew)]
        self.active_index = 0
        self.this_turn = TurnSoFar()
        self.turns_played = 0
        self.turn_limit = turn_limit
        self.entrance: Cell | None = None
        self.building = Building()
        self.guards = [Guard(self, floor) for floor in FLOORS]
        self.safes = [Lock() for _ in FLOORS]

        tiles = Pack(self, TILES)
        self._stack = Pile(tiles)
        self._tiles = [Pile(tiles) for _ in FLOORS]
        self.tools = Deck(Pack(self, tools))
        self.loot = Pile(Pack(self, loot))
        self.loot.add_all()
        self.events = Deck(Pack(self, events))

        self.bird: Cell | None = None
        self.has_hacker_token = False
        self.has_held_alarm = False
        self.is_curse_spent = False
        self.has_head_start = False
        self.has_missed_cue = False

        # An effect that lasts one round is held as the burglar in whose turn it began.
        self.pulse: Who | None = None
        self.camera_outage: Who | None = None
        self.stair_lockdown: Who | None = None
        self.rope_trick: Who | None = None

    # Who is where

    @property
    def active(self) -> Burglar:
        return self.crew[self.active_index]

    def burglar(self, who: Who) -> Burglar:
        return next(burglar for burglar in self.crew if burglar.who is who)

    def inside(self) -> Iterator[Burglar]:
        for burglar in self.crew:
            if burglar.is_inside:
                yield burglar

    def has_burglar(self, room: Cell) -> bool:
        return any(burglar.position == room for burglar in self.crew)

    def has_guard(self, room: Cell) -> bool:
        return self.guards[room.z].position == room

    def guard_of(self, burglar: Burglar) -> Guard:
        return self.guards[burglar.room.z]

    def is_cloaked(self, burglar: Burglar) -> bool:
        return self.this_turn.is_cloaked and burglar is self.active

    def is_event_due(self) -> bool:
        left = self.this_turn.actions
        return left >= 2 or any(item.brings_event(left) for item in self.active.items)

    # Rooms

    def lay_out_tiles(self) -> None:
        self._deal_to_floors(STAIRS, 1)
        self._deal_to_floors(OTHER_TILES, ROOMS_PER_FLOOR - 2)
        for floor in FLOORS:
            self._tiles[floor].add(SAFES[floor], on_top=True)
            self._tiles[floor].shuffle()

    def _deal_to_floors(self, tiles: Sequence[Tile], count: int) -> None:
        self._stack.add_all(tiles)
        self._stack.shuffle()
        for floor in FLOORS:
            self._stack.deal(self._tiles[floor], count)

    def reveal(self, room: Cell) -> None:
        building = self.building
        if room not in building.hidden:
            return
        place = room.index % ROOMS_PER_FLOOR
        tile = self._tiles[room.z].show(place)
        building.hidden = building.hidden.minus(room)
        building.rooms[room] = tile
        self.log(RoomRevealed(room, tile))
        tile.on_reveal(self, room)
        below = room.step(BELOW)
        if below is not None and below in building.hidden and self._tiles[below.z].tell(place, _is_stairs):
            building.stairs = building.stairs.plus(below)
            self.log(f"Stairs lead up to it from {below}.")

    def place(self, burglar: Burglar, room: Cell) -> None:
        """Put a burglar in a room with no price, no room effect and no sight check."""
        self.reveal(room)
        self.log(Placed(burglar.who, room))
        self.arrive(burglar, room)

    def arrive(self, burglar: Burglar, room: Cell) -> None:
        burglar.position = room
        burglar.has_armed_sensor = False
        burglar.is_behind_guard = False
        self.guards[room.z].wake(self)

    # Alarms

    def can_raise_alarm(self, room: Cell) -> bool:
        return room not in self.building.alarms and not self.has_guard(room) and self.pulse is None

    def raise_alarm(self, room: Cell) -> None:
        if self.can_raise_alarm(room):
            self.building.alarms = self.building.alarms.plus(room)
            self.log(AlarmRaised(room))
            self.guards[room.z].update_destination(self)

    def remove_alarms(self, rooms: Cells) -> None:
        """The guards' destinations are left to the caller."""
        if rooms & self.building.alarms:
            self.log(AlarmsStopped(rooms & self.building.alarms))
            self.building.alarms -= rooms

    def is_jammed(self, mover: Burglar, room: Cell) -> bool:
        return any(each.role.jams_sensors and (each is mover or each.position == room) for each in self.crew)

    def trip_hackable(self, mover: Burglar, room: Cell, circuit: Circuit, may_pay: bool) -> None:
        if self.is_jammed(mover, room) or not self.can_raise_alarm(room):
            return
        ways: list[str] = []
        if may_pay:
            ways.append("pay")
        if self.building.hack_tokens[circuit] > 0:
            ways.append("token")
        if self.has_hacker_token:
            ways.append("hacker-token")
        way = "alarm"
        if ways:
            sensor = self.building.rooms[room]
            self.log(AboutToTrip(sensor, room, circuit))
            prompt = f"The {sensor.name} in {room} is about to trip."
            way = self.choose(mover.seat, prompt, [*ways, "alarm"])
        if way == "pay":
            self.this_turn.spend(1)
        elif way == "token":
            self.building.hack_tokens[circuit] -= 1
        elif way == "hacker-token":
            self.has_hacker_token = False
        else:
            self.raise_alarm(room)

    # Being seen

    def sight_lines(self, room: Cell) -> Cells:
        """The rooms from which a guard sees whoever is in this one."""
        tile = self.building.working_tile(room)
        return only(room) | (NOWHERE if tile is None else tile.exposed_to(self, room))

    def spot(self, burglar: Burglar) -> None:
        cover, room = self.building.cover, burglar.room
        if cover.get(room, 0) > 0:
            cover[room] -= 1
            self.log(SeenUnderCover(burglar.who, room, cover[room]))
        elif burglar.stealth > 0:
            burglar.stealth -= 1
            self.log(Seen(burglar.who, burglar.stealth, room))
        else:
            self.log(Caught(burglar.who, room))
            self.lose(details={"cause": "caught", "burglar": burglar.who, "room": room, **self.progress()})

    def progress(self) -> dict[str, int]:
        return {"safes_open": sum(safe.is_open for safe in self.safes), "turns": self.turns_played}

    def gain_stealth(self, burglar: Burglar) -> None:
        burglar.stealth += 1
        self.log(StealthChanged(burglar.who, burglar.stealth))

    # Dice and items

    def throw(self, roller: Burglar, dice: int) -> list[int]:
        """Roll for a safe or a Keypad."""
        return [self.roll() for _ in range(dice + roller.role.extra_dice)]

    def agrees(self, other: Burglar, request: str) -> bool:
        """Only a burglar whom another seat runs is asked."""
        return other.seat == self.active.seat or self.choose(other.seat, request, CONSENT) == "agree"

    def can_hold(self, burglar: Burglar, item: Item) -> bool:
        return item.can_be_held_by(burglar)

    def can_use(self, burglar: Burglar, tool: Tool) -> bool:
        return burglar.carries(tool) and all(item.allows_tools for item in burglar.items)

    def receive(self, burglar: Burglar, item: Item) -> None:
        burglar.items.append(item)
        self.log(f"{burglar} now carries the {item.name}.")
        item.on_receipt(self, burglar)

    def hand_over(self, item: Item, giver: Burglar, taker: Burglar) -> None:
        giver.items.remove(item)
        self.receive(taker, item)

    def lay(self, item: Item, room: Cell) -> None:
        self.building.lying.append(Lying(item, room))
        self.log(f"The {item.name} lies in {room}.")

    def use_up(self, burglar: Burglar, tool: Tool) -> None:
        burglar.items.remove(tool)
        self.tools.discards.add(tool)
        self.log(f"{burglar} uses the {tool.name}.")

    def gain_tool(self, burglar: Burglar) -> None:
        tool = self.draw_tool(burglar)
        if tool is not None:
            self.receive(burglar, tool)

    def draw_tool(self, drawer: Burglar) -> Tool | None:
        """With an Engineer in the crew, one of two."""
        first = self._turn_over_tool()
        has_engineer = any(burglar.who is Who.ENGINEER for burglar in self.crew)
        second = self._turn_over_tool() if has_engineer else None
        if first is None or second is None:
            return first
        kept = self.choose(drawer.seat, f"{drawer} keeps which tool?", [first, second])
        self.tools.discards.add(second if kept is first else first)
        return kept

    def _turn_over_tool(self) -> Tool | None:
        if not self.tools:
            return None
        tool = self.tools.draw()
        self.log(ToolDrawn(tool))
        return tool


def _is_stairs(tile: Tile) -> bool:
    return isinstance(tile, Stairs)
