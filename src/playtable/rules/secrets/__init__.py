"""Hidden things, declared once. Views, logs, undo and the bots' guesses all follow from these."""

from playtable.rules.secrets.decks import Deck
from playtable.rules.secrets.packs import Pack
from playtable.rules.secrets.piles import Hand, Pile, Slot
from playtable.rules.secrets.values import Secret

__all__ = ["Deck", "Hand", "Pack", "Pile", "Secret", "Slot"]
