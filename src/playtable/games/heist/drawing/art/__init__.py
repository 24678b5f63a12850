"""The vector art: every emblem is a few layers of paths on a square of 48 units."""

from playtable.games.heist.cards import Card, Event, Loot
from playtable.games.heist.drawing.art import signs
from playtable.games.heist.drawing.art.events import EVENTS
from playtable.games.heist.drawing.art.items import ITEMS
from playtable.games.heist.drawing.art.pens import Emblem
from playtable.games.heist.drawing.art.rooms import ROOMS


def card_emblem(card: Card) -> Emblem:
    """A tool, loot or event that an author has added gets the sign of its sort."""
    if isinstance(card, Event):
        return EVENTS.get(card.name, signs.EVENT)
    return ITEMS.get(card.name, signs.SACK if isinstance(card, Loot) else ROOMS["Workshop"])
