"""A pack: all the cards of one sort, and how they are mixed and guessed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final, Generic, TypeVar

from playtable.compiler.primitives import Bits, bit
from playtable.errors import RulesError
from playtable.rules.flow.chance import Chance, Generator
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.observer import Observer
from playtable.rules.secrets.knowledge import UNUSED, Token, mix, settle
from playtable.rules.secrets.ledger import HiddenState, folded_in
from playtable.rules.secrets.sampling import redeal

if TYPE_CHECKING:
    from playtable.rules.game import Game

T = TypeVar("T")

MOST_CARDS: Final = 512


class _Stock(HiddenState):
    """A pack's tokens, whatever its cards are.

    Which token lies where is public. Whatever happens unseen moves the kinds among the tokens instead.
    """

    _every_kind: Bits

    def __init__(self, game: Game, kinds: list[int]) -> None:
        game._flow.require_construction("A `Pack`")
        self._game = game
        self._ledger = game._flow.secrets
        self._kind_count = len(set(kinds))
        self._every_kind = (1 << self._kind_count) - 1
        self._tokens = [Token(self._ledger.next_serial(), kind, self._every_kind) for kind in kinds]
        self._box = self._tokens.copy()
        self._places: list[list[Token]] = []
        self._covered = [self._box]
        """The places that can hold a card that is not public."""
        self._pool_count = 0
        self._hands: list[int] = []
        """Which of the places keep their cards in no order."""
        self._ledger.hidden_states.append(self)

    @property
    def serials(self) -> range:
        """The serial numbers of its tokens."""
        return range(self._tokens[0].serial, self._tokens[-1].serial + 1)

    def _show_to(self, observer: Observer) -> None:
        key = self._tokens[0].serial << 20
        observer.look_at_tokens(key - 1, self._box, False)
        for index, place in enumerate(self._places):
            observer.look_at_tokens(key + index, place, index not in self._hands)

    def _outline(self, digest: int) -> int:
        for place in self._places:
            digest = folded_in(digest, len(place))
        return digest

    def _redraw(self, seat: int, rng: Generator) -> None:
        flow = self._game._flow
        if self._ledger.has_forgotten and flow.concealment.follows_use:
            for pool in self._unseen_pools(seat):
                self._guess(pool, seat, rng)
        else:
            self._guess(self._unseen(seat), seat, rng)

    def _all_tokens(self) -> list[Token]:
        return self._tokens

    def _unseen(self, seat: int) -> list[Token]:
        return [token for place in self._places for token in place if not token.is_seen_by(seat)]

    def _unseen_pools(self, seat: int) -> list[list[Token]]:
        pools: list[list[Token]] = []
        for token in self._unseen(seat):
            for pool in pools:
                if pool[0].pool == token.pool:
                    pool.append(token)
                    break
            else:
                pools.append([token])
        return pools

    def _deal_unseen(self, seat: int, chance: Chance) -> None:
        for pool in self._unseen_pools(seat):
            kinds = sorted(token.kind for token in pool)
            chance.shuffle(kinds)
            for index, token in enumerate(pool):
                token.kind = kinds[index]
            _forget_others_members(pool, seat)
            if len(pool) > 1:
                self._ledger.note_drawn(pool, self._tokens[0].serial)

    def _guess(self, unknown: list[Token], seat: int, rng: Generator) -> None:
        counts = [0] * self._kind_count
        for token in unknown:
            counts[token.kind] += 1
        pool = [kind for kind, count in enumerate(counts) for _ in range(count)]
        if not self._ledger.constraints:
            redeal(unknown, pool, seat, rng)
        else:
            # Constraints are what the seat learns later in the move, so nobody must know them yet.
            allowed = [token.allowed for token in unknown]
            for token in unknown:
                for constraint in self._ledger.constraints_on(token):
                    token.allowed &= (
                        self._every_kind & ~bit(constraint.kind)
                        if constraint.is_denial
                        else bit(constraint.kind)
                    )
            redeal(unknown, pool, seat, rng)
            for index, token in enumerate(unknown):
                token.allowed = allowed[index]
        _forget_others_members(unknown, seat)

    def _mix(self, tokens: list[Token], viewers: int, *, is_shuffle: bool) -> None:
        """Make all but `viewers` forget which of these cards is which."""
        if self._ledger.is_tracking:
            self._ledger.note_mixing(tokens, by_chance=is_shuffle)
            if viewers != EVERYONE:
                self._pool(tokens, viewers, is_shuffle)
                group = mix(tokens, viewers)
                if group.has_split_another:
                    self._ledger.inferring_from_hands |= ~viewers
                    self._ledger.has_forgotten = True
                settle(group, is_whole=is_shuffle and self._is_whole(tokens))
        for token in tokens:
            token.seen = viewers

    def _pool(self, tokens: list[Token], viewers: int, is_shuffle: bool) -> None:
        """Put cards that are being mixed in one pool, and mark those of which somebody knows more."""
        if self._game._flow.concealment.follows_use and len(tokens) > 0:
            pool, clock = tokens[0].pool, self._ledger.clock
            is_one_pool = all(token.pool == pool and token.seen != EVERYONE for token in tokens)
            split = self._count_split_pools(tokens) if is_shuffle or not is_one_pool else 0
            is_fresh = is_shuffle and split == 0
            is_alike = is_one_pool and all(
                token.seen & ~viewers == 0 and token.used_from > clock + 1 for token in tokens
            )
            if is_fresh or not is_alike:
                for token in tokens:
                    token.used_from = UNUSED if is_fresh else 0
            if split > 1:
                # The cards left out of two pools become one pool, though they were never mixed.
                self._join_pools(tokens)
                self._ledger.inferring_from_hands = EVERYONE
                for token in self._tokens:
                    if token.pool == tokens[0].pool:
                        token.used_from = 0
        self._join_pools(tokens)

    def _count_split_pools(self, tokens: list[Token]) -> int:
        """Return how many pools have cards both among these and elsewhere."""
        pools = [token.pool for token in tokens if token.seen != EVERYONE]
        split = 0
        for index, pool in enumerate(pools):
            if pools.index(pool) == index:
                size = sum(token.pool == pool and token.seen != EVERYONE for token in self._tokens)
                split += int(size > pools.count(pool))
        return split

    def _join_pools(self, tokens: list[Token]) -> None:
        pool = 0
        for token in tokens:
            if token.seen != EVERYONE and token.pool != pool:
                joining, pool = token.pool, pool or token.pool
                if joining != pool:
                    for other in self._tokens:
                        if other.pool == joining:
                            other.pool = pool
        if pool == 0:
            pool = self._pool_count = self._pool_count + 1
        for token in tokens:
            token.pool = pool

    def _shuffle(self, tokens: list[Token], viewers: int) -> None:
        dealer = self._ledger.dealer
        self._game._flow.require_play("shuffle")
        is_deferred = dealer is not None and dealer.defers(tokens, viewers)
        kinds = [token.kind for token in tokens]
        if not is_deferred:
            self._game.shuffle(kinds)
        if len(tokens) < 2:
            return
        self._mix(tokens, viewers, is_shuffle=True)
        for index, token in enumerate(tokens):
            token.kind = kinds[index]
        ledger = self._ledger
        ledger.note_drawn(tokens, self._tokens[0].serial)
        if viewers == EVERYONE:
            for token in tokens:
                token.allowed = self._every_kind
        if ledger.decisions.is_guessing:
            self._guess(tokens, ledger.decisions.guess_seat, ledger.guessing_rng())
        if viewers:
            for token in tokens:
                ledger.note_fact(token, token.kind, False, viewers)

    def _is_whole(self, tokens: list[Token]) -> bool:
        """Whether these are all the copies of some kinds, and all in plain sight."""
        counts = [0] * self._kind_count
        for token in tokens:
            if token.seen != EVERYONE:
                return False
            counts[token.kind] += 1
        return sum(counts[token.kind] > 0 for token in self._tokens) == len(tokens)


def _forget_others_members(tokens: list[Token], seat: int) -> None:
    """What other seats knew of a group need not hold in a sample."""
    for token in tokens:
        group = token.shuffle_group
        if group is not None and group.members:
            group.members = [member for member in group.members if member.seats >> seat & 1]


class Pack(_Stock, Generic[T]):
    """All the cards or tiles of one sort, which everybody knows to exist. Make it in `__init__`.

    Cards are any values that can be hashed, and equal ones are copies. A card that is in no pile is in
    plain sight: in the box, or wherever the rules keep it.
    """

    cards: tuple[T, ...]
    """Each kind of card once, in the order given."""
    _numbers: dict[T, int]

    def __init__(self, game: Game, cards: Iterable[T]) -> None:
        listed = list(cards)
        if not 0 < len(listed) <= MOST_CARDS:
            raise RulesError(f"A `Pack` has from 1 to {MOST_CARDS} cards, not {len(listed)}.")
        try:
            self.cards = tuple(dict.fromkeys(listed))
        except TypeError:
            raise RulesError(
                "A pack's cards must be hashable. Use `@dataclass(frozen=True)` or an enum."
            ) from None
        self._numbers = {card: number for number, card in enumerate(self.cards)}
        super().__init__(game, [self._numbers[card] for card in listed])

    @property
    def copies(self) -> dict[T, int]:
        """How many there are of each kind of card, wherever they lie."""
        counts = Counter(token.kind for token in self._tokens)
        return {card: counts[kind] for kind, card in enumerate(self.cards)}

    @property
    def loose(self) -> list[T]:
        """The cards that are in no pile, in the pack's order."""
        return [self.cards[kind] for kind in sorted(token.kind for token in self._box)]

    def _name_cards(self, observer: Observer) -> None:
        for kind, card in enumerate(self.cards):
            observer.card_named(card, self._tokens[0].serial, kind)

    def _kinds_where(self, test: Callable[[T], bool]) -> Bits:
        kinds: Bits = 0
        for kind, card in enumerate(self.cards):
            if test(card):
                kinds |= bit(kind)
        return kinds
