"""Monte Carlo tree search for any game and any number of seats. The compiler takes this file whole.

The tree is open-loop: a node is a sequence of actions, played again under fresh chance in every iteration,
so an action is judged against the times that it was available (Cowling, Powley and Whitehouse, 2012).
Where no chance lies between the root and the game's end, results are proved rather than sampled
(Winands, Björnsson and Saito, 2008). Actions are picked by a form of UCB1-Tuned (Auer, Cesa-Bianchi and
Fischer, 2002), or in a game with `guidance` by PUCT, with its moves' weights as the prior.

A seat plays to win, unless the ending is *graded*: it has stakes, or a score that all seats share with their
fate. Then the seat maximises the expected payoff, and nothing is proved, since one win may beat another.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.bots.mixing import SealedRound
from playtable.bots.payoffs import PayoffScale
from playtable.bots.tree import SEAT_BITS, Node, Tree
from playtable.compiler.primitives import Buffer, refuel
from playtable.engine.running.simulator import Simulator
from playtable.rules.flow.chance import Generator
from playtable.rules.flow.ending import PLAYING, WIN

EXPLORATION: Final = 1.0
"""For returns from -1 to 1."""

_MARGIN_SHARE: Final = 0.6
"""The part of an imagined game's value that comes from its scores, if it has any."""

_LENGTH_SHARE: Final = 0.6
"""Without scores, the most that an imagined game's length adds to its value or takes from it."""

_SHORT: Final = 8
"""Where imagined games are usually shorter than this, it pays to try each new node's replies for a win."""

_LONG: Final = 30
"""Where imagined games are usually shorter than this, their length says nothing that the tree cannot see."""

_EVEN_SHARE: Final = 0.15
"""The part of a guided search's prior that is spread evenly, so that no weight rules an action out."""

_SEALED_EXPLORATION: Final = 5
"""One sealed choice in so many is made at random, so that every combination is tried."""

_PILOT_GAMES: Final = 8
"""How many playouts from the root set the scale of graded endings."""

_TIE_NOISE: Final = 1e-6
"""The most that is added at random to a value, so that the order of the actions never breaks a tie."""

_UNFINISHED: Final = 2
"""In place of a verdict, for a playout that stopped at the game's `lookahead`."""

_LOST: Final = -1e9
_TABULATED: Final = 4096
_EXPLORATION_BY_COUNT: Final = tuple(
    EXPLORATION * math.sqrt(math.log(max(count, 1))) for count in range(_TABULATED)
)


class Search:
    """Searches from the simulator's position."""

    game: Simulator

    def __init__(self, game: Simulator) -> None:
        self.game = game
        self.tree = Tree()
        self.path: list[Node] = []
        self.values: list[float] = []
        self.rng = Generator(0)
        self.seat = 0
        self.chance_hash = 0
        self.is_guessing = False
        self.has_merged = False
        """Whether this iteration has reached a node that several secret actions lead to."""
        self.round = SealedRound()
        self.sealed_by: list[int] = []
        """The seats that choose again, unseen, before the searching seat does."""
        self.decision = self.tree.root
        """The node at which it then chooses."""
        self.guidance = 0.0
        self.weights: list[float] = []
        self.start = 0
        self.timed = 0
        self.usual_length = 0.0
        """How many actions from the root a win has been, on average, in so many `timed` games."""
        self.scored = 0
        self.spread = 0.0
        """How far from the table's mean a score has been, on average, in so many `scored` games."""
        self.replies: list[int] = []
        self.scale = PayoffScale()
        self.payoffs: list[float] = []
        self.is_calibrated = False
        self.has_stakes = False
        self.is_contested = False
        """Whether an imagined game has had both winners and losers."""
        self.verdicts = 0
        """Until then, a bit for each verdict that the seats have shared."""
        self.sure_number = -1
        self.sure_value = 0.0
        """The best graded ending that the seats can reach together without luck, and the action toward it."""

    def begin(self, seat: int, seed: int) -> None:
        self.game.save(0)
        self.tree.clear()
        self.round.clear()
        self.sealed_by.clear()
        self.decision = self.tree.root
        self.start = self.game.length()
        self.timed = 0
        self.usual_length = 0.0
        self.scored = 0
        self.spread = 0.0
        self.rng.state = seed
        self.seat = seat
        self.chance_hash = self.game.chance_hash()
        self.is_guessing = self.game.has_secrets()
        self.guidance = self.game.guidance()
        self.is_calibrated, self.has_stakes, self.is_contested = False, False, False
        self.verdicts, self.sure_number = 0, -1
        self.values.clear()
        self.payoffs.clear()
        for _ in range(self.game.seat_count()):
            self.values.append(0.0)
            self.payoffs.append(0.0)

    def choose_again(self, seat: int) -> None:
        """After `begin`, say that the position is from before a sealed choice by another seat."""
        self.sealed_by.append(seat)
        self.decision = self.tree.after_unseen(self.decision)
        self.round.is_open = True

    def graft(self, words: Buffer, top: int) -> None:
        """Add what another search learnt about this position, from the packed node at `top`."""
        self.tree.graft(self.decision, words, top)

    def has_secrets(self) -> bool:
        return self.is_guessing

    def run(self, iterations: int) -> int:
        """Search on, and say how many iterations ran: fewer than asked once the root is proved."""
        for done in range(iterations):
            if self.tree.root.proved:
                return done
            refuel()
            self._iterate()
        return iterations

    def best(self) -> int:
        """Return a proved win, or the most visited action that is no proved loss, or the likeliest escape.

        An action that surely leads to a better graded ending than that one's mean takes its place. Against
        rivals who choose unseen, the action is drawn from a mixed strategy.
        """
        if self.round.is_open and (self.is_contested or self.has_stakes):
            mixed = self.round.draw(self.seat, self.rng.fraction())
            if mixed >= 0 and not self.tree.root.proved:
                return mixed
        number, best_rank, best_weight, best_mean = -1, -2, 0.0, 0.0
        node = self.decision.child
        while node is not None:
            rank = node.proved_verdict(self.seat) if node.proved else 0
            weight = node.visits + node.mean / 4 if rank >= 0 else node.visits * (2 + node.mean)
            if rank > best_rank or (rank == best_rank and weight > best_weight):
                number, best_rank, best_weight, best_mean = node.number, rank, weight, node.mean
            node = node.sibling
        is_surer = self.sure_number >= 0 and best_rank <= 0 and self.sure_value > best_mean
        return self.sure_number if is_surer and not self.is_contested else number

    def pack_choices(self, words: Buffer) -> int:
        return self.tree.pack(self.decision, False, words)

    def pack_sequel(self, number: int, words: Buffer) -> int:
        """Pack what follows one of the root's actions, and give the size."""
        if self.is_calibrated and (self.has_stakes or not self.is_contested):
            return 0  # The next search will have another scale.
        node = self.tree.root.child
        while node is not None and node.number != number:
            node = node.sibling
        return 0 if node is None else self.tree.pack(node, True, words)

    def _iterate(self) -> None:
        game = self.game
        game.restore(0)
        game.resample(self.seat, self.rng.word())
        self.path.clear()
        node, seat, sealed = self.decision, self.seat, len(self.sealed_by)
        if sealed > 0 and not self._seal_again():
            return
        informed, is_sure = -1, False
        last_open, self.has_merged = node, sealed > 0
        while True:
            if informed == -1:
                last_open = node
            if self.round.is_open and len(self.path) == sealed:
                chosen = self._select_sealed(node, seat)
            elif self.guidance > 0:
                chosen = self._select_by_weight(node, seat)
            elif node.untried == 0 and self._is_certain():
                chosen = self._select_among_all(node, seat)
            else:
                chosen = self._select(node, seat)
            if chosen is None:
                break
            node = chosen
            self.path.append(node)
            if node.proved:
                # In a grafted tree, this may be the first time that its parent is known to have no other.
                self._prove_upward()
                break
            game.apply(seat, node.number)
            seat = game.seat()
            if seat < 0:
                is_sure = self._is_certain()
                if is_sure and not self._is_graded():
                    self._prove(node)
                break
            informed &= game.audience()
            if not informed >> seat & 1:
                if node.visits == 0 or self.tree.is_full:
                    break
                # A node stands for the actions before it, so a seat that missed one chooses in a node that
                # all of them share, as in decoupled UCT.
                node, informed, self.has_merged = self.tree.after_unseen(last_open), -1, True
                if len(self.path) == sealed + 1:
                    sealed, self.round.is_open = sealed + 1, True
            elif node.visits == 0:
                node = self._try_for_win(node, seat)
                break
        self._evaluate(node)
        noise = _TIE_NOISE * self.rng.fraction()
        if is_sure and not node.proved:
            self._note_sure_ending(self.values[self.seat] + noise)
        if self.round.is_open:
            self.round.note(self.path, min(sealed + 1, len(self.path)), self.values)
        self.tree.root.visits += 1
        for visited in self.path:
            visited.learn(self.values[visited.seat] + noise)

    def _seal_again(self) -> bool:
        """Make the others' sealed choices, and say whether that leads to the searching seat's."""
        node = self.tree.root
        for seat in self.sealed_by:
            chosen = self._select_sealed(node, seat) if self.game.list_bot_actions(seat) > 0 else None
            if chosen is None:
                return False
            self.path.append(chosen)
            self.game.apply(seat, chosen.number)
            node = self.tree.after_unseen(node)
        return self.game.list_bot_actions(self.seat) > 0

    def _select_sealed(self, parent: Node, seat: int) -> Node | None:
        chosen = self._select_by_weight(parent, seat) if self.guidance > 0 else self._select(parent, seat)
        if chosen is None or chosen.visits == 0 or self.rng.below(_SEALED_EXPLORATION) > 0:
            return chosen
        key = self.game.action(self.rng.below(self.game.list_bot_actions(seat))) << SEAT_BITS | seat
        node = parent.child
        while node is not None and node.key != key:
            node = node.sibling
        return chosen if node is None else node

    def _note_sure_ending(self, value: float) -> None:
        has_rivals = self.has_stakes and len(self.values) > 1
        if not has_rivals and (self.sure_number < 0 or value > self.sure_value):
            self.sure_number, self.sure_value = self.path[0].number, value

    def _is_certain(self) -> bool:
        """Whether the actions since the root always lead here."""
        return not (self.is_guessing or self.has_merged) and self.game.chance_hash() == self.chance_hash

    def _try_for_win(self, leaf: Node, seat: int) -> Node:
        """A proved node for a reply that wins at once, which a playout would mostly miss. Else the leaf."""
        game = self.game
        if not 0 < self.usual_length < _SHORT or not self._is_certain() or self.tree.is_full:
            return leaf
        replies = self.replies
        replies.clear()
        for index in range(game.list_bot_actions(seat)):
            replies.append(game.action(index))
        game.save(1)
        for left in range(len(replies), 0, -1):
            # They are tried in a random order, since the first win that is found will be played.
            index = self.rng.below(left)
            number, replies[index] = replies[index], replies[left - 1]
            game.apply(seat, number)
            if game.verdict(seat) > 0 and self._is_certain() and not self._is_graded():
                self.path.append(self.tree.add(leaf, None, number << SEAT_BITS | seat))
                self._prove(self.path[-1])
                return self.path[-1]
            game.restore(1)
        return leaf

    def _select(self, parent: Node, seat: int) -> Node | None:
        """A new node for an untried action, or else the most promising one. None if the tree is full."""
        game = self.game
        best: Node | None = None
        best_score = -math.inf
        untried = 0
        last_count, exploration = 0, 0.0
        node = parent.child
        for index in range(game.list_bot_actions(seat)):
            key = game.action(index) << SEAT_BITS | seat
            while node is not None and node.key < key:
                node = node.sibling
            if node is None or node.key != key:
                untried += 1
                continue
            node.available += 1
            if node.available < _TABULATED:
                last_count, exploration = node.available, _EXPLORATION_BY_COUNT[node.available]
            elif node.available >> 6 != last_count >> 6:
                # Counts this large and this close have all but the same logarithm.
                last_count, exploration = node.available, EXPLORATION * math.sqrt(math.log(node.available))
            score = node.mean + exploration * node.standard_error
            if node.losers >> seat & 1:
                score = _LOST
            if score > best_score:
                best, best_score = node, score
        parent.untried = untried
        if untried == 0:
            return best
        return self._expand(parent, seat, self.rng.below(untried)) if not self.tree.is_full else None

    def _select_among_all(self, parent: Node, seat: int) -> Node | None:
        """As `_select`, but quicker, where the actions are always the same and each has its node."""
        visits = parent.visits
        exploration = (
            _EXPLORATION_BY_COUNT[visits]
            if visits < _TABULATED
            else EXPLORATION * math.sqrt(math.log(visits))
        )
        best: Node | None = None
        best_score = -math.inf
        node = parent.child
        while node is not None:
            score = _LOST if node.losers >> seat & 1 else node.mean + exploration * node.standard_error
            if score > best_score:
                best, best_score = node, score
            node = node.sibling
        return best

    def _select_by_weight(self, parent: Node, seat: int) -> Node | None:
        """As `_select`, but an untried action waits its turn, and is taken to be as good as the average."""
        game, weights = self.game, self.weights
        count = game.list_bot_actions(seat)
        weights.clear()
        total = 0.0
        for index in range(count):
            weights.append(game.weight(index) if count > 1 else 1.0)
            total += weights[index]
        visits, returns = 0, 0.0
        node = parent.child
        while node is not None:
            if node.seat == seat:
                visits += node.visits
                returns += node.visits * node.mean
            node = node.sibling

        best: Node | None = None
        best_score = -math.inf
        untried, passed, ties = 0, 0, 0
        node = parent.child
        for index in range(count):
            key = game.action(index) << SEAT_BITS | seat
            while node is not None and node.key < key:
                node = node.sibling
            share = weights[index] / total if total > 0 else 1 / count
            exploration = self.guidance * ((1 - _EVEN_SHARE) * share + _EVEN_SHARE / count)
            if node is None or node.key != key:
                score = returns / max(visits, 1) + exploration * math.sqrt(visits + 1)
                if score > best_score:
                    best, best_score, passed, ties = None, score, untried, 1
                elif score == best_score and best is None:
                    ties += 1
                    if self.rng.below(ties) == 0:
                        passed = untried
                untried += 1
                continue
            score = node.mean + exploration * math.sqrt(visits + 1) / (node.visits + 1)
            if node.losers >> seat & 1:
                score = _LOST
            if score > best_score:
                best, best_score = node, score
        parent.untried = untried
        if best is not None:
            return best
        return self._expand(parent, seat, passed) if not self.tree.is_full else None

    def _expand(self, parent: Node, seat: int, passed: int) -> Node:
        """Link in a node for the untried action that has so many others before it."""
        parent.untried -= 1
        before: Node | None = None
        after = parent.child
        index = 0
        while True:
            key = self.game.action(index) << SEAT_BITS | seat
            while after is not None and after.key < key:
                before, after = after, after.sibling
            if after is None or after.key != key:
                if passed == 0:
                    break
                passed -= 1
            index += 1
        return self.tree.add(parent, before, key)

    def _prove(self, last: Node) -> None:
        """Note a result that no chance led to."""
        winners, losers = 0, 0
        for seat in range(len(self.values)):
            value = self.game.verdict(seat)
            if value > 0:
                winners |= 1 << seat
            elif value < 0:
                losers |= 1 << seat
        last.prove(winners, losers)
        self._prove_upward()

    def _prove_upward(self) -> None:
        for depth in range(len(self.path) - 2, -1, -1):
            if not self.path[depth].prove_from_replies():
                return
        self.tree.root.prove_from_replies()

    def _evaluate(self, leaf: Node) -> None:
        if leaf.proved:
            for seat in range(len(self.values)):
                self.values[seat] = float(leaf.proved_verdict(seat))
        else:
            self.game.play_out(self.rng.word(), True)
            for seat in range(len(self.values)):
                self.values[seat] = self.game.value_to(seat)
            if self._is_graded():
                self._grade()
            elif self.game.outcome() == WIN:
                length = self.game.length() - self.start
                self.timed += 1
                self.usual_length += (length - self.usual_length) / self.timed
                if self.game.has_scores():
                    self._add_margins()
                elif self.usual_length >= _LONG and self.guidance == 0:
                    self._discount_by_length(length)

    def _is_graded(self) -> bool:
        """Return whether the live position is a graded ending, and note what it shows about the game."""
        game = self.game
        if self.has_stakes or game.has_stakes():
            self.has_stakes = True
            return game.outcome() != PLAYING
        if self.is_contested:
            return False
        verdict = game.verdict(0)
        for seat in range(1, len(self.values)):
            if game.verdict(seat) != verdict:
                self.is_contested = True
                return False
        verdicts = self.verdicts | 1 << 1 + (_UNFINISHED if game.outcome() == PLAYING else verdict)
        if verdicts != self.verdicts:
            self.verdicts, self.sure_number = verdicts, -1
        return game.has_scores()

    def _read_payoffs(self, payoffs: list[float]) -> None:
        """Write each seat's stake, or else the table's mean score."""
        game, seats = self.game, len(payoffs)
        shared = 0.0
        if not self.has_stakes:
            for seat in range(seats):
                shared += game.score(seat) / seats
        for seat in range(seats):
            payoffs[seat] = game.return_to(seat) if self.has_stakes else shared

    def _grade(self) -> None:
        """Turn the values of a graded ending, which are its returns, into standardised ones."""
        values, verdict, had_stakes = self.values, self.game.verdict(0), self.has_stakes
        self._read_payoffs(values)
        if not self.is_calibrated:
            self._calibrate()
        for seat in range(len(values)):
            gain = self.scale.standardised(seat, values[seat])
            if had_stakes:
                values[seat] = gain
            elif self.is_contested:
                values[seat] = float(verdict)
            elif self.verdicts & (self.verdicts - 1) == 0:
                values[seat] = verdict + gain / 2
            else:
                # Where the seats' fate is open, no score may make a loss as good as a win.
                values[seat] = verdict + gain / (1 + abs(gain)) / 2

    def _calibrate(self) -> None:
        game = self.game
        self.is_calibrated = True
        self.scale.clear(len(self.values))
        self.scale.observe(self.values)
        for _ in range(_PILOT_GAMES):
            game.restore(0)
            game.resample(self.seat, self.rng.word())
            game.play_out(self.rng.word(), True)
            if self._is_graded():
                self._read_payoffs(self.payoffs)
                self.scale.observe(self.payoffs)

    def _discount_by_length(self, length: int) -> None:
        """Weigh a playout's values by its length.

        A quick win is surer than a slow one, and a slow loss leaves more hope.
        """
        factor = 1 + _LENGTH_SHARE * (self.usual_length - length) / (self.usual_length + length)
        for seat in range(len(self.values)):
            self.values[seat] *= factor

    def _add_margins(self) -> None:
        """Weigh a playout's values by its scores, since a wide win says more than a narrow one.

        The winners show whether high or low scores are good.
        """
        game, values = self.game, self.values
        mean, won = 0.0, 0.0
        for seat in range(len(values)):
            mean += game.score(seat) / len(values)
            won += values[seat]
        lean, spread = 0.0, 0.0
        for seat in range(len(values)):
            lean += (game.score(seat) - mean) * values[seat]
            spread += abs(game.score(seat) - mean) / len(values)
        if won == len(values) or lean == 0 or not math.isfinite(spread):
            return
        self.scored += 1
        self.spread += (spread - self.spread) / self.scored
        for seat in range(len(values)):
            margin = (game.score(seat) - mean) / math.copysign(self.spread, lean)
            values[seat] += _MARGIN_SHARE * (2 * margin / (1 + abs(margin)) - values[seat])


ENTRIES: Final = (
    "begin",
    "choose_again",
    "graft",
    "has_secrets",
    "run",
    "best",
    "pack_choices",
    "pack_sequel",
)
