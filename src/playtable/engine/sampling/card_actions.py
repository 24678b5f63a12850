"""Which actions name which cards, so that a secret action can follow a card that a search exchanges."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, Final

from playtable.rules.actions.numbering import ActionSpace
from playtable.rules.secrets import Pack

_LARGEST_BLOCK: Final = 5_000
"""A move or a kind of answer with more actions than this is left out."""

_Form = tuple[int, tuple[Hashable, ...], tuple[int, ...]]
"""An action's block, its arguments that are no cards, and its cards in order of number."""


class CardActions:
    """Cards are numbered as a `SeatObserver` numbers them."""

    def __init__(self, action_space: ActionSpace, packs: Sequence[Pack[Any]]) -> None:
        self._action_space = action_space
        self._cards = {
            card: (pack.serials[0] << 32) + kind for pack in packs for kind, card in enumerate(pack.cards)
        }

    def cards_of(self, number: int) -> tuple[int, ...]:
        """Return the cards that an action names."""
        return self._forms[number][2] if number in self._forms else ()

    def renamed(self, number: int, old: int, new: int) -> int | None:
        """Return the action that is like this one but names another card, or None if there is none."""
        if (form := self._forms.get(number)) is None or old not in form[2]:
            return None
        cards = list(form[2])
        cards[cards.index(old)] = new
        return self._numbers.get((*form[:2], tuple(sorted(cards))))

    @functools.cached_property
    def _forms(self) -> dict[int, _Form]:
        space, forms = self._action_space, {}
        blocks = [(move.base, move.arguments.size) for move in space.moves]
        blocks += [(answer.base, answer.domain.size) for answer in space.answers]
        for base, size in blocks if self._cards else ():
            for number in range(base, base + size) if size <= _LARGEST_BLOCK else ():
                parts = list(self._parts(space.meaning(number)[1]))
                if cards := sorted(self._cards[part] for part in parts if part in self._cards):
                    forms[number] = (
                        base,
                        tuple(part for part in parts if part not in self._cards),
                        tuple(cards),
                    )
        return forms

    @functools.cached_property
    def _numbers(self) -> dict[_Form, int]:
        return {form: number for number, form in self._forms.items()}

    def _parts(self, value: object) -> Iterator[Hashable]:
        try:
            is_card = value in self._cards
        except TypeError:  # It cannot be hashed.
            yield id(value)
            return
        if type(value) is tuple and not is_card:
            for item in value:
                yield from self._parts(item)
        else:
            yield value
