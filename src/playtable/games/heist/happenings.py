"""The typed events that the table animates, each with its sentence. Floors are numbered from 1 here."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from playtable.rules import Cell, Cells, Event

if TYPE_CHECKING:
    from playtable.games.heist.building import Circuit
    from playtable.games.heist.cards import Card, Tile, Who


class Mishap(Event):
    """Bad news, which the table says in red."""


class News(Event):
    """Other news that the table says aloud."""


class Announced(News):
    says = "{what}"
    what: str


class TurnBegan(Event):
    says = "Turn {number}: {who.value}, with {actions} actions."
    number: int
    who: Who
    actions: int


class DayBroke(Mishap):
    says = "Day breaks."


# Burglars


class Placed(Event):
    says = "{who.value} is placed in {room}."
    who: Who
    room: Cell


class Moved(Placed):
    says = "{who.value} moves to {room}."


class Dropped(Moved):
    says = "{who.value} drops to {room}."


class Escaped(News):
    says = "{who.value} reaches the roof."
    who: Who


class Blocked(Mishap):
    says = "{who.value} cannot get into {room}."
    who: Who
    room: Cell


class Fell(Mishap):
    says = "{who.value} falls."
    who: Who


class StealthChanged(Event):
    says = "{who.value} now has {stealth} stealth."
    who: Who
    stealth: int


class StealthPaid(StealthChanged):
    says = "{who.value} pays 1 stealth and has {stealth} left."


class Cursed(StealthChanged, Mishap):
    says = "The curse leaves {who.value} with {stealth} stealth."


class Seen(StealthChanged, Mishap):
    says = "{who.value} is seen in {room} and has {stealth} stealth left."
    room: Cell


class SeenUnderCover(Mishap):
    says = "{who.value} is seen in {room} and uses up a cover token, leaving {cover}."
    who: Who
    room: Cell
    cover: int


class Caught(Mishap):
    says = "{who.value} is caught in {room}."
    who: Who
    room: Cell


# Rooms


class RoomRevealed(Event):
    says = "{room} is revealed: {tile}."
    room: Cell
    tile: Tile


class AboutToTrip(Event):
    says = "The {sensor.name} in {room} is about to trip."
    sensor: Tile
    room: Cell
    circuit: Circuit


class AlarmRaised(Mishap):
    says = "An alarm goes off in {room}."
    room: Cell


class AlarmsStopped(Event):
    says = "The alarm stops in {rooms}."
    rooms: Cells


# Guards


class GuardPosted(News):
    says = "The floor {floor} guard starts in {room}."
    floor: int
    room: Cell


class GuardStepped(Event):
    says = "The floor {floor} guard steps into {room}."
    floor: int
    room: Cell


class GuardStopped(News):
    says = "The floor {floor} guard stops to {reason}."
    floor: int
    reason: str


class GuardTurned(Event):
    says = "The floor {floor} guard heads for {room}."
    floor: int
    room: Cell


class GuardSpedUp(News):
    says = "The floor {floor} guard now has speed {speed}."
    floor: int
    speed: int


# Dice


class DiceThrown(Event):
    who: Who
    faces: tuple[int, ...]
    room: Cell
    """The Safe or the Keypad."""

    def sentence(self, name_of: Callable[[int], str]) -> str:
        return f"{self.who.value} rolls {', '.join(map(str, self.faces))}."


class KeypadTried(DiceThrown):
    pass


class Marked(Event):
    safe: Cell
    faces: tuple[int, ...]
    """As the Stethoscope left them."""
    rooms: Cells
    total: int

    def sentence(self, name_of: Callable[[int], str]) -> str:
        return f"That marks {self.rooms or 'nothing'}: {self.total} of 6."


class PetRolled(Event):
    says = "{who.value} rolls {face} for the {pet.name}, which {outcome}."
    who: Who
    face: int
    pet: Card
    outcome: str


# Cards


class EventDrawn(Event):
    says = "Event: {card.name}. {card.text}"
    card: Card


class ToolDrawn(Event):
    says = "Tool drawn: {card.name}. {card.text}"
    card: Card


class LootDrawn(Event):
    says = "The floor {floor} safe opens. Loot drawn: {card.name}. {card.text}"
    card: Card
    floor: int


class Foreseen(Event):
    says = "The next event is {card.name}. {card.text}"
    card: Card | Cell


class Forecasted(Foreseen):
    says = "Event {place}: {card.name}. {card.text}"
    place: int


class PatrolForeseen(Foreseen):
    says = "The next patrol card is {card}."
