"""A deck that is made anew from its discards when it runs out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, TypeVar

from playtable.rules.secrets.packs import Pack
from playtable.rules.secrets.piles import Pile, Place

T = TypeVar("T")


class Deck(Generic[T]):
    """A face-down pile, `cards`, and a face-up one, `discards`. Make it in `__init__`.

    Shuffle it in `setup`. Whenever a card is wanted and there is none, the discards become the new pile.

    Args:
        cards: What it starts with. By default, every card of the pack that is in no pile.
    """

    cards: Pile[T]
    discards: Pile[T]

    def __init__(self, pack: Pack[T], cards: Iterable[T] | None = None) -> None:
        self.cards = Pile(pack)
        self.discards = Pile(pack, face_up=True)
        self.cards.add_all(cards)

    def __len__(self) -> int:
        """How many cards can still be drawn, the discards included."""
        return len(self.cards) + len(self.discards)

    def shuffle(self) -> None:
        """Put the discards back, and shuffle all the cards."""
        self.discards.give_all(self.cards)
        self.cards.shuffle()

    def refilled(self) -> Pile[T]:
        """Return `cards`, after shuffling the discards into it if it is empty. Use it to look ahead."""
        if not self.cards:
            self.shuffle()
        return self.cards

    def draw(self, to: Place[T] | None = None) -> T:
        """Draw the top card, as `Pile.draw` does. With both piles empty that is an error: test `if deck:`."""
        return self.refilled().draw(to)

    def deal(self, to: Place[T], count: int = 1) -> None:
        """Deal cards face down, one by one. If both piles run out, it deals fewer."""
        for _ in range(min(count, len(self))):
            self.refilled().deal(to)
