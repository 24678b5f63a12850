"""A face-down deck with its discards."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, TypeVar

from playtable.rules import Game, Pack, Pile

T = TypeVar("T")


class Deck(Generic[T]):
    cards: Pile[T]
    discards: Pile[T]

    def __init__(self, game: Game, cards: Iterable[T]) -> None:
        pack = Pack(game, cards)
        self.cards = Pile(pack)
        self.discards = Pile(pack, face_up=True)
        self.cards.add_all()

    def rebuild_if_empty(self) -> None:
        if not self.cards:
            self.discards.give_all(self.cards)
            self.cards.shuffle()
