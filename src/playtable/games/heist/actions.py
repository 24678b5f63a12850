"""What the active burglar can do in a turn."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Final, TypeAlias

from playtable.games.heist import moving, patrols, safes
from playtable.games.heist.building import MOST_HACK_TOKENS, Circuit, Lying
from playtable.games.heist.cards import Item, Tool, Who
from playtable.games.heist.crew import Burglar
from playtable.games.heist.happenings import Announced, Escaped, EventDrawn
from playtable.games.heist.hints import weights
from playtable.games.heist.loot import LOOT
from playtable.games.heist.plan import FLOORS, NOWHERE, PLAN
from playtable.games.heist.rooms import Terminal
from playtable.games.heist.table import Table
from playtable.games.heist.tools import FLOOR_CUTTER, SNACK, TOOLS
from playtable.rules import Cell, Cells, move

FloorNumber: TypeAlias = Annotated[int, range(1, 4)]

ACTIONS: Final = 4
MOST_TRADES: Final = 8
MOST_CHEATS: Final = 20
ITEMS: Final[tuple[Item, ...]] = (*TOOLS, *LOOT)
WAYS: Final = ("up", "down")
ABILITY: Final = "{player} uses the {game.active}'s ability"


class Actions(Table):
    allows_cheats: bool

    def full_actions(self) -> int:
        return ACTIONS + sum(item.extra_actions for item in self.active.items)

    # Moving and peeking

    def affordable_moves(self) -> Cells:
        burglar, actions = self.active, self.this_turn.actions
        if actions == 0:
            return NOWHERE
        ways = moving.ways_out(self, burglar, burglar.room)
        # Only a gate or an item makes a Move cost more than 1.
        dear = ways if burglar.items else ways & self.building.gates
        return ways - dear.where(lambda room: moving.price(self, burglar, room) > actions)

    @move(name="move", legal=affordable_moves, over={"room": PLAN.cells}, weight=weights.move)
    def move_to(self, room: Cell) -> None:
        moving.make_move(self, self.active, room)

    def can_escape(self) -> bool:
        return self.this_turn.actions > 0 and moving.can_reach_roof(self, self.active)

    @move(
        name="move",
        notation=lambda: "roof",
        legal=can_escape,
        ends_turn=True,
        weight=weights.escape,
        says="{player} climbs out",
    )
    def escape(self) -> None:
        self.this_turn.spend(1)
        self.active.position = None
        self.active.is_on_roof = True
        self.log(Escaped(self.active.who))

    def peekable_rooms(self) -> Cells:
        return moving.within_peek(self, self.active.room) if self.this_turn.actions > 0 else NOWHERE

    @move(legal=peekable_rooms, over={"room": PLAN.cells}, weight=weights.peek)
    def peek(self, room: Cell) -> None:
        self.this_turn.spend(1)
        self.reveal(room)

    # Using a room

    def can_hack(self) -> bool:
        tile = self.building.rooms[self.active.room]
        return (
            self.this_turn.actions > 0
            and isinstance(tile, Terminal)
            and self.building.hack_tokens[tile.circuit] < MOST_HACK_TOKENS
        )

    @move(legal=can_hack, weight=weights.hack)
    def hack(self) -> None:
        tile = self.building.rooms[self.active.room]
        assert isinstance(tile, Terminal)
        self.this_turn.spend(1)
        self.building.add_hack_tokens(tile.circuit, 1)
        self.log(f"Tokens on the {tile.name}: {self.building.hack_tokens[tile.circuit]}.")

    def safes_to_add_to(self) -> Iterator[int]:
        if self.this_turn.actions >= safes.DIE_PRICE:
            for floor in FLOORS:
                if safes.can_work_on(self, self.active, floor) and self.safes[floor].dice < safes.MOST_DICE:
                    yield floor + 1

    @move(legal=safes_to_add_to, weight=weights.add_die, says="{player} adds a die on floor {floor}")
    def add_die(self, floor: FloorNumber) -> None:
        self.this_turn.spend(safes.DIE_PRICE)
        self.safes[floor - 1].dice += 1
        self.log(f"Dice on the floor {floor} safe: {self.safes[floor - 1].dice}.")

    def safes_to_roll(self) -> Iterator[int]:
        for floor in FLOORS:
            if (
                self.this_turn.actions > 0
                and self.safes[floor].dice > 0
                and safes.can_work_on(self, self.active, floor)
                and safes.has_clearance(self, self.active, floor)
            ):
                yield floor + 1

    @move(legal=safes_to_roll, weight=weights.roll, says="{player} rolls for the floor {floor} safe")
    def roll_(self, floor: FloorNumber) -> None:
        self.this_turn.spend(1)
        safes.roll_for(self, self.active, floor - 1)

    # Abilities

    def is_ability_ready(self) -> bool:
        return not self.this_turn.has_used_ability and self.this_turn.actions >= self.active.role.cost

    def start_ability(self) -> Burglar:
        self.this_turn.has_used_ability = True
        self.this_turn.spend(self.active.role.cost)
        return self.active

    def can_use_ability(self) -> bool:
        return self.is_ability_ready() and self.active.role.can_use(self, self.active)

    @move(legal=can_use_ability, weight=weights.ability, says=ABILITY)
    def ability(self) -> None:
        me = self.start_ability()
        me.role.use(self, me)

    def ability_rooms(self) -> Cells:
        return self.active.role.rooms(self, self.active) if self.is_ability_ready() else NOWHERE

    @move(
        name="ability",
        legal=ability_rooms,
        over={"room": PLAN.cells},
        weight=weights.ability_on,
        says=ABILITY + " on {room}",
    )
    def ability_on(self, room: Cell) -> None:
        me = self.start_ability()
        me.role.use_on(self, me, room)

    def ability_partners(self) -> Iterator[Who]:
        me = self.active
        for other in self.inside():
            if other is not me and self.is_ability_ready() and me.role.can_use_with(self, me, other):
                yield other.who

    @move(
        name="ability",
        legal=ability_partners,
        weight=weights.ability_with,
        says=ABILITY + " with the {who.value}",
    )
    def ability_with(self, who: Who) -> None:
        me = self.start_ability()
        me.role.use_with(self, me, self.burglar(who))

    def ability_errands(self) -> Iterator[tuple[Who, Cell]]:
        for other in self.inside():
            if other is not self.active and self.is_ability_ready():
                for room in self.active.role.rooms_for(self, other):
                    yield other.who, room

    @move(
        name="ability",
        legal=ability_errands,
        over={"room": PLAN.cells},
        weight=weights.ability_to_send,
        says="{player} directs the {who.value} to {room}",
    )
    def ability_to_send(self, who: Who, room: Cell) -> None:
        # The role takes its cost itself, since a refusal costs no action.
        self.this_turn.has_used_ability = True
        self.active.role.send(self, self.active, self.burglar(who), room)

    # Tools

    def usable_tools(self) -> Iterator[Tool]:
        for item in self.active.items:
            if isinstance(item, Tool) and self.can_use(self.active, item):
                yield item

    def simple_tools(self) -> Iterator[Tool]:
        for tool in self.usable_tools():
            if tool.needs_no_target:
                yield tool

    @move(legal=simple_tools, over={"tool": TOOLS}, weight=weights.use)
    def use(self, tool: Tool) -> None:
        self.use_up(self.active, tool)
        tool.use(self, self.active)

    def tool_targets(self) -> Iterator[tuple[Tool, Cell]]:
        for tool in self.usable_tools():
            for room in tool.rooms(self, self.active):
                yield tool, room

    @move(name="use", legal=tool_targets, over={"tool": TOOLS, "room": PLAN.cells}, weight=weights.use_on)
    def use_on(self, tool: Tool, room: Cell) -> None:
        self.use_up(self.active, tool)
        tool.use_on(self, self.active, room)

    def hungry_guards(self) -> Iterator[int]:
        if self.can_use(self.active, SNACK):
            for guard in self.guards:
                if SNACK.can_feed(guard):
                    yield guard.floor + 1

    @move(
        name="use",
        notation=lambda floor: f"snack {floor}",
        legal=hungry_guards,
        weight=weights.use_snack,
        says="{player} feeds the floor {floor} guard",
    )
    def use_snack(self, floor: FloorNumber) -> None:
        self.use_up(self.active, SNACK)
        SNACK.feed(self, self.guards[floor - 1])

    def ways_to_cut(self) -> Iterator[str]:
        if self.can_use(self.active, FLOOR_CUTTER):
            for way in WAYS:
                if FLOOR_CUTTER.can_cut(self, self.active, way):
                    yield way

    @move(
        name="use",
        notation=lambda way: f"floor-cutter {way}",
        legal=ways_to_cut,
        over={"way": WAYS},
        weight=weights.use_floor_cutter,
        says="{player} cuts a way {way}",
    )
    def use_floor_cutter(self, way: str) -> None:
        self.use_up(self.active, FLOOR_CUTTER)
        FLOOR_CUTTER.cut(self, self.active, way)

    # Trading and picking up

    def trading_partners(self) -> Iterator[Burglar]:
        if self.this_turn.trades < MOST_TRADES:
            for other in self.crew:
                if other is not self.active and other.position == self.active.room:
                    yield other

    def gifts(self) -> Iterator[tuple[Item, Who]]:
        for other in self.trading_partners():
            for item in self.active.items:
                if self.can_hold(other, item):
                    yield item, other.who

    @move(
        legal=gifts,
        over={"item": ITEMS},
        weight=weights.trade,
        says="{player} offers the {item} to the {who.value}",
    )
    def give(self, item: Item, who: Who) -> None:
        other = self.burglar(who)
        self.this_turn.trades += 1
        if self.agrees(other, f"{self.active} offers {other} the {item.name}."):
            self.hand_over(item, self.active, other)

    def requests(self) -> Iterator[tuple[Item, Who]]:
        for other in self.trading_partners():
            for item in other.items:
                if self.can_hold(self.active, item):
                    yield item, other.who

    @move(
        legal=requests,
        over={"item": ITEMS},
        weight=weights.trade,
        says="{player} asks the {who.value} for the {item}",
    )
    def take(self, item: Item, who: Who) -> None:
        other = self.burglar(who)
        self.this_turn.trades += 1
        if self.agrees(other, f"{self.active} asks {other} for the {item.name}."):
            self.hand_over(item, other, self.active)

    def items_within_reach(self) -> Iterator[Item]:
        for lying in self.building.lying:
            if lying.room == self.active.room and self.can_hold(self.active, lying.item):
                yield lying.item

    @move(legal=items_within_reach, over={"item": ITEMS}, weight=weights.pick_up)
    def pick_up(self, item: Item) -> None:
        self.building.lying.remove(Lying(item, self.active.room))
        self.receive(self.active, item)

    # Ending the turn

    @move(ends_turn=True, weight=weights.end)
    def end(self) -> None:
        burglar = self.active
        tile = self.building.working_tile(burglar.room)
        if tile is not None:
            tile.on_actions_end(self, burglar.room)
        if self.is_event_due():
            event = self.events.draw(self.events.discards)
            self.log(EventDrawn(event))
            event.resolve(self, burglar)
        patrols.move_guards(self)

    # Cheats

    def cheat_keys(self) -> range:
        return range(1, 5 if self.this_turn.cheats < MOST_CHEATS else 1)

    @move(legal=cheat_keys, over={"key": range(1, 5)}, when=lambda game: game.allows_cheats, bots=False)
    def cheat(self, key: int) -> None:
        self.this_turn.cheats += 1
        if key == 1:
            self.log(Announced("Cheat: every room is revealed."))
            for room in self.building.hidden:
                self.reveal(room)
        elif key == 2:
            self.log(Announced("Cheat: each Terminal gains a hack token."))
            for circuit in Circuit:
                self.building.add_hack_tokens(circuit, 1)
        elif key == 3:
            self.this_turn.actions = self.full_actions()
            self.log(Announced(f"Cheat: {self.active} has {self.this_turn.actions} actions again."))
        else:
            self.log(Announced("Cheat: +1 stealth."))
            self.gain_stealth(self.active)
