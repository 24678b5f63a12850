"""The position as text, in 80 columns."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Final

from playtable.games.heist import moving
from playtable.games.heist.cards import Tile, Who
from playtable.games.heist.crew import Burglar
from playtable.games.heist.guards import Guard
from playtable.games.heist.plan import FLOORS, PLAN, row_and_column
from playtable.games.heist.rooms import Keypad
from playtable.games.heist.table import Table
from playtable.rules import DOWN, RIGHT, Cell

WIDTH: Final = 80
_ROOM_WIDTH: Final = 5
FEW_TURNS: Final = 20

LABELS: Final = {
    "Safe": "SAFE",
    "Stairs": "Sta",
    "Walkway": "Wlk",
    "Duct": "Duc",
    "Wall Hatch": "Hat",
    "Bolted Door": "Blt",
    "Keypad": "Key",
    "Laser": "Las",
    "Motion Sensor": "Mot",
    "Print Scanner": "Prn",
    "Metal Detector": "Met",
    "Heat Sensor": "Hea",
    "Camera": "Cam",
    "Laser Terminal": "TLa",
    "Motion Terminal": "TMo",
    "Print Terminal": "TPr",
    "Workshop": "Wor",
    "Washroom": "Was",
    "Lobby": "Lob",
    "Atrium": "Atr",
}
_KEY: Final = "1-4 crew  G guard  . route  x destination  ! alarm  ^v stairs  * marked  $ item"


def describe(game: Table) -> str:
    floors = [list(_floor(game, floor)) for floor in FLOORS]
    margin = [" ", " ", *(label for row in "4321" for label in (row, " ", " ")), " "]
    plan = [f"{margin[line]} {' '.join(parts)}" for line, parts in enumerate(zip(*floors, strict=True))]
    notes = [
        *(_guard(game, guard) for guard in game.guards),
        *_safes(game),
        *_fittings(game),
        "",
        *(_burglar(game, number, burglar) for number, burglar in enumerate(game.crew, 1)),
        *_turn(game),
    ]
    wrapped = [
        line for note in notes for line in textwrap.wrap(note, WIDTH, subsequent_indent="    ") or [""]
    ]
    return "\n".join(line.rstrip() for line in (*plan, _KEY, "", *wrapped))


def _floor(game: Table, floor: int) -> Iterator[str]:
    width = 4 * (_ROOM_WIDTH + 1) + 1
    yield f"Floor {floor + 1}".center(width)
    yield "+" + ("-" * _ROOM_WIDTH + "+") * 4
    for y in reversed(range(4)):
        rooms = [PLAN.at(x, y, floor) for x in range(4)]
        sides = [" " if room.step(RIGHT) in game.building.open_neighbours(room) else "|" for room in rooms]
        for text in (_label, _contents):
            yield "|" + "".join(
                text(game, room).ljust(_ROOM_WIDTH)[:_ROOM_WIDTH] + side
                for room, side in zip(rooms, sides, strict=True)
            )
        below = [" " if room.step(DOWN) in game.building.open_neighbours(room) else "-" for room in rooms]
        yield "+" + "".join(edge * _ROOM_WIDTH + "+" for edge in below)
    yield "".join(f" {letter:^{_ROOM_WIDTH}}" for letter in "ABCD") + " "


def _label(game: Table, room: Cell) -> str:
    tile = game.building.rooms.get(room)
    if tile is None:
        return "  ?"
    return f"{LABELS[tile.name]}{tile.number or ''}{'*' if room in game.building.marked else ''}"


def _contents(game: Table, room: Cell) -> str:
    """The most pressing first, since a crowded room has no space for all."""
    guard, ends = game.guards[room.z], moving.lower_ends(game)
    signs = {
        "G": guard.position == room,
        **{str(number): burglar.position == room for number, burglar in enumerate(game.crew, 1)},
        "!": room in game.building.alarms,
        "x": guard.destination == room,
        ".": room in guard.route[:-1],
        "^": room in ends,
        "v": room.z > 0 and PLAN.at(room.x, room.y, room.z - 1) in ends,
        "$": any(lying.room == room for lying in game.building.lying),
    }
    return "".join(sign for sign, is_shown in signs.items() if is_shown).center(_ROOM_WIDTH)


def short(room: Cell) -> str:
    return room.name.partition(":")[2]


def _guard(game: Table, guard: Guard) -> str:
    heading = f"Guard {guard.floor + 1}: speed {guard.speed}"
    if not guard.is_awake:
        return f"{heading}, asleep."
    alarms = game.building.alarms_on(guard.floor)
    parts = [heading + (f" +{len(alarms)} for alarms in {' '.join(map(short, alarms))}" if alarms else "")]
    parts.append(" > ".join(short(room) for room in dict.fromkeys((guard.room, *guard.route))))
    deck = guard.patrol.cards
    parts.append(f"{len(deck)} patrol cards")
    if deck and deck.is_known(0):
        parts.append(f"next {short(deck[0])}")
    if guard.has_snack:
        parts.append("has a Snack")
    return ", ".join(parts) + "."


def _safes(game: Table) -> Iterator[str]:
    building = game.building
    for number, safe in enumerate(game.safes, 1):
        if safe.is_open:
            yield f"Safe {number}: open."
        elif safe.room is not None:
            rooms = row_and_column(safe.room) - building.marked
            wanted = sorted(str(building.rooms[room].number) for room in rooms - building.hidden)
            wanted += "?" * len(rooms & building.hidden)
            dice = "1 die" if safe.dice == 1 else f"{safe.dice} dice"
            yield f"Safe {number}: in {short(safe.room)}, {dice}, needs {' '.join(wanted)}."


def rounds_in_force(game: Table) -> list[tuple[str, Who]]:
    """The effects that last a round, each with the burglar whose next turn ends it."""
    rounds = {
        "Pulse": game.pulse,
        "Camera Outage": game.camera_outage,
        "Stair Lockdown": game.stair_lockdown,
        "Rope Trick": game.rope_trick,
    }
    return [(name, who) for name, who in rounds.items() if who]


def _fittings(game: Table) -> Iterator[str]:
    building = game.building
    tokens = [f"{circuit.name.lower()} {count}" for circuit, count in building.hack_tokens.items() if count]
    known_events = []
    for event in game.events.cards.known_to(None):
        if event is None:
            break
        known_events.append(event.name)
    lists = {
        "Hack tokens": tokens + ["the Hacker's"] * game.has_hacker_token,
        "Cover": [f"{count} in {room}" for room, count in building.cover.items() if count],
        "Unlocked": [str(room) for room in building.unlocked_keypads],
        "Turned off": [str(room) for room in building.disabled],
        "Emptied": [str(room) for room in building.emptied_workshops],
        "Lying": [f"{lying.item.name} in {lying.room}" for lying in building.lying],
        "Bird": [] if game.bird is None else [str(game.bird)],
        "Next events": known_events,
        "In force": [f"{name} until the {who.value} is due" for name, who in rounds_in_force(game)]
        + ["the Electrician holds an alarm"] * game.has_held_alarm
        + ["Cloak"] * game.this_turn.is_cloaked,
    }
    for heading, entries in lists.items():
        if entries:
            yield f"{heading}: {', '.join(entries)}."


def _burglar(game: Table, number: int, burglar: Burglar) -> str:
    place = burglar.position or ("on the roof" if burglar.is_on_roof else "outside")
    items = ", ".join(item.name for item in burglar.items)
    pointer = ">" if burglar is game.active else " "
    return f"{pointer} {number} {burglar.role.name}: {place}, {burglar.stealth} stealth" + (
        f", with {items}." if items else "."
    )


def _turn(game: Table) -> Iterator[str]:
    burglar = game.active
    if not burglar.is_inside:
        return
    left = game.turn_limit - game.turns_played
    yield (
        f"Actions left: {game.this_turn.actions}."
        + (" Ending now draws an event." if game.is_event_due() else "")
        + (f" Turns until daybreak: {left}." if left <= FEW_TURNS else "")
    )
    tile = game.building.rooms[burglar.room]
    yield f"{tile.name}: {_rule(game, burglar.room, tile)}"
    for card in (burglar.role, *burglar.items):
        yield f"{card.name}: {card.text}"


def _rule(game: Table, room: Cell, tile: Tile) -> str:
    if room in game.building.disabled:
        return "Turned off."
    return "Unlocked." if isinstance(tile, Keypad) and room in game.building.unlocked_keypads else tile.text
