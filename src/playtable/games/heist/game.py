"""The course of a game: its set-up, its turns and its end."""

from __future__ import annotations

from playtable.games.heist import display, hints, options, safes
from playtable.games.heist.actions import ACTIONS, ITEMS, MOST_CHEATS, MOST_TRADES, WAYS, Actions, FloorNumber
from playtable.games.heist.cards import Who
from playtable.games.heist.events import EVENTS, NEEDING_COMPANY
from playtable.games.heist.happenings import Announced, DayBroke, TurnBegan
from playtable.games.heist.hints.estimate import estimate
from playtable.games.heist.loot import CAT, DOG, GOLD_BAR, LOOT
from playtable.games.heist.plan import FLOORS, OUTER_ROOMS, PLAN, put_up_beginner_walls, put_up_random_walls
from playtable.games.heist.roles import PLACES, ROLES
from playtable.games.heist.table import CONSENT, HACKS
from playtable.games.heist.tools import ORDERS, TOOLS
from playtable.rules import Cell, Seat, Turn, counter, tile_name

__all__ = ["ACTIONS", "ITEMS", "MOST_CHEATS", "MOST_TRADES", "WAYS", "FloorNumber", "Heist"]


class Heist(Actions):
    """Open three safes, then get every burglar and all the loot onto the roof.

    All win or lose together. The building has three floors of hidden rooms, and each floor has one Safe,
    one Stairs and one guard. The first burglar picks an outer room of floor 1 as the entrance.

    On your turn you have 4 actions. Move into a neighbouring room or along stairs, Peek into a hidden one
    without entering it, or use the room that you are in. Your ability works once a turn. Tools, trades and
    picking things up are free. End your turn with 2 or more actions left, and you draw an event. An
    **assisted Move**, which some cards give, costs the mover nothing.

    Then the guard of your floor walks towards its destination: as many steps as its speed, plus one for each
    alarm on that floor. Sensors raise **alarms**, and a guard heads for the nearest. A **hack token** from
    the matching Terminal cancels one trip of a Laser, a Motion Sensor or a Print Scanner.

    You are seen when you Move into a guard's room or it steps into yours. Being seen costs a **cover token**
    from your room, or else 1 of your 3 **stealth**, and loses the game if you have neither. It is also lost
    when the turns run out.

    A safe's **combination** is the numbers of the six other rooms in its row and column. In the Safe, add
    dice for 2 actions each and roll them all for 1: each revealed room whose number comes up is marked. With
    all six marked, you draw loot and a tool, and the guards of that floor and those below speed up.

    Once all three safes are open and no loot lies about, leave by the stairs of floor 3.

    The mechanics follow Burgle Bros. by Tim Fowers.
    """

    players = range(1, 5)
    default_players = 2
    lookahead = hints.LOOKAHEAD
    guidance = hints.GUIDANCE
    answers = {  # noqa: RUF012
        "room": PLAN,
        "burglar": Who,
        "die": safes.TURNED_DICE,
        "keep": TOOLS,
        "order": ORDERS,
        "": (*HACKS, *PLACES, *CONSENT),
    }

    def __init__(
        self,
        crew: options.Crew = None,
        walls: options.WallLayout = "beginner",
        cheats: options.Cheats = False,
        turn_limit: options.TurnLimit = 200,
    ) -> None:
        roles = options.checked_crew(crew, len(self.seats))
        is_alone = len(roles) == 1
        loot = [card for card in LOOT if not (is_alone and card is GOLD_BAR)]
        events = [card for card in EVENTS if not (is_alone and isinstance(card, NEEDING_COMPANY))]
        super().__init__([role.who for role in roles], TOOLS, loot, events, turn_limit)
        # Held as numbers until the set-up, the crew can be varied without compiling again.
        self._sides = [ROLES.index(role) for role in roles]
        self._has_random_walls = walls == "random"
        self.allows_cheats = cheats

    def name_of(self, seat: Seat) -> str:
        return " & ".join(str(burglar) for burglar in self.crew if burglar.seat == seat)

    def describe(self, seat: Seat | None) -> str:
        return display.describe(self)

    def estimate(self, seat: Seat) -> float:
        return estimate(self)

    def setup(self) -> None:
        self.lay_out_tiles()
        if self._has_random_walls:
            for floor in FLOORS:
                put_up_random_walls(self, self.building.walls, floor)
        else:
            put_up_beginner_walls(self.building.walls)
        self.tools.shuffle()
        self.loot.shuffle()
        self.events.shuffle()
        for guard in self.guards:
            guard.patrol.shuffle()
        for burglar, side in zip(self.crew, self._sides, strict=True):
            burglar.role = ROLES[side]
            burglar.role.on_setup(self, burglar)

        self.guards[0].take_post(self)
        self.entrance = self.choose(0, "Which outer room is the entrance?", OUTER_ROOMS & PLAN.layer(0))
        self.reveal(self.entrance)
        self.guards[0].draw_destination(self)

    # For the balance report

    @tile_name
    def room_at(self, room: Cell) -> str | None:
        tile = self.building.rooms.get(room)
        return None if tile is None else tile.name

    @counter
    def turns_taken(self) -> int:
        """The turns of all burglars together."""
        return self.turns_played

    @counter
    def safes_cracked(self) -> int:
        return sum(safe.is_open for safe in self.safes)

    @counter
    def rooms_revealed(self) -> int:
        return len(self.building.rooms)

    @counter
    def stealth_left(self) -> dict[str, int]:
        """Each burglar's stealth at the end."""
        return {burglar.role.name: burglar.stealth for burglar in self.crew}

    # A turn

    def start_turn(self) -> None:
        burglar = self.active
        self.this_turn.reset(self.full_actions() + (1 if self.has_head_start else 0))
        self.has_head_start = False
        self.log(TurnBegan(self.turns_played + 1, burglar.who, self.this_turn.actions))
        if not burglar.is_inside and self.entrance is not None:
            self.place(burglar, self.entrance)
        if burglar.carries(DOG):
            DOG.on_turn_start(self, burglar)
        if burglar.carries(CAT):
            CAT.on_turn_start(self, burglar)

    def close_turn(self) -> None:
        self.turns_played += 1
        if all(burglar.is_on_roof for burglar in self.crew):
            self.log(Announced("The crew gets away."))
            self.finish(winners=self.seats, details=self.progress())
        if self.turns_played >= self.turn_limit:
            self.log(DayBroke())
            self.lose(details={"cause": "turn-limit", **self.progress()})
        for burglar in self.crew:
            burglar.has_armed_sensor = False
            burglar.is_behind_guard = False
        self.pass_to_next_burglar()

    def pass_to_next_burglar(self) -> None:
        while True:
            self.active_index = (self.active_index + 1) % len(self.crew)
            self.end_effects_of(self.active.who)
            if self.active.is_on_roof:
                continue
            if not self.has_missed_cue:
                return
            self.has_missed_cue = False
            self.log(Announced(f"{self.active} misses a turn."))

    def end_effects_of(self, who: Who) -> None:
        if self.pulse is who:
            self.pulse = None
            self.log(Announced("The Pulse ends."))
        if self.camera_outage is who:
            self.camera_outage = None
            self.log(Announced("The Camera Outage ends."))
        if self.stair_lockdown is who:
            self.stair_lockdown = None
            self.log(Announced("The Stair Lockdown ends."))
        if self.rope_trick is who:
            self.rope_trick = None
            self.log(Announced("The Rope Trick ends."))

    def active_seat(self) -> Seat:
        return self.active.seat

    turn = Turn(max_moves=None, on_begin=start_turn, on_end=close_turn, next_seat=active_seat)
