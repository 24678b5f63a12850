"""The hooks through which a replay notes what one seat observes. Ordinary play has no observer."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playtable.rules.flow.loop import Flow
    from playtable.rules.secrets.knowledge import Token


class Identified:
    """An object of the library that an observer knows by a number, and not by its attributes."""

    def identity(self) -> int:
        raise NotImplementedError


class Observer(ABC):
    """Collects one seat's observations as pairs of numbers: a key that says what was observed, and a value.

    Two histories are in the same information set of the seat if they give it the same observations.
    """

    @abstractmethod
    def sees(self, audience: int) -> bool:
        """Whether the seat is in a set of seats."""

    @abstractmethod
    def announce(self, key: int, value: int, audience: int) -> None:
        """Note something that these seats are told once."""

    @abstractmethod
    def line_logged(self, text: int, audience: int) -> None:
        """Note the digest of a line of the log."""

    @abstractmethod
    def question_asked(self, flow: Flow, seat: int, prompt: int) -> None:
        """Note a question whose options are listed, and put any answer to it in the journal."""

    @abstractmethod
    def token_shown(self, token: Token, audience: int) -> None:
        """Note that these seats have just seen a card or a secret value."""

    @abstractmethod
    def tokens_drawn(self, tokens: list[Token], first_serial: int) -> None:
        """Note that the last draw of chance gave these tokens their kinds. Their pack starts at a serial."""

    @abstractmethod
    def token_used(self, token: Token) -> None:
        """Note that the rules have read a token in making a move."""

    @abstractmethod
    def token_sealed(self, token: Token) -> None:
        """Note that the last action gave a token its kind: it sealed a value, or chose a card unseen."""

    @abstractmethod
    def kinds_reordered(self, tokens: list[Token], order: list[int]) -> None:
        """Note that each of these tokens takes the kind of the one at its place in `order`."""

    @abstractmethod
    def card_named(self, card: Any, first_serial: int, kind: int) -> None:
        """Note a kind of card of a pack, so that it is recognised in a plain list that is shuffled."""

    @abstractmethod
    def look(self, key: int, value: int) -> None:
        """Note a part of the position that the seat can see now."""

    @abstractmethod
    def look_at_tokens(self, key: int, tokens: list[Token], is_ordered: bool) -> None:
        """Note how many tokens lie in a place, and those of them that the seat has seen."""
