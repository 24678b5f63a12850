"""Monte Carlo tree search for any game and any number of seats. The compiler takes this file whole.

The tree is open-loop: a node is a sequence of actions, played again under fresh chance in every iteration,
so an action is judged against the times that it was available (Cowling, Powley and Whitehouse, 2012).
Where no chance lies between the root and the game's end, results are proved rather than sampled
(Winands, Björnsson and Saito, 2008). Actions are picked by a form of UCB1-Tuned (Auer, Cesa-Bianchi and
Fischer, 2002), or in a game with `guidance` by PUCT, with its moves' weights as the prior.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.bots.tree import SEAT_BITS, Node, Tree
from playtable.compiler.primitives import Buffer, refuel
from playtable.engine.running.simulator import Simulator
from playtable.rules.flow.chance import Generator
from playtable.rules.flow.ending import WIN

EXPLORATION: Final = 1.0
"""For returns from -1 to 1."""

_MARGIN_SHARE: Final = 0.6
"""The part of an imagined game's value that comes from its scores, if it has any."""

_HASTE: Final = 0.6
"""Without scores, the most that an imagined game's length adds to its value or takes from it."""

_SHORT: Final = 8
"""Where imagined games are usually shorter than this, it pays to try each new node's replies for a win."""

_LONG: Final = 30
"""Where imagined games are usually shorter than this, their length says nothing that the tree cannot see."""

_EVEN_SHARE: Final = 0.15
"""The part of a guided search's prior that is spread evenly, so that no weight rules an action out."""

_LOST: Final = -1e9
_TABULATED: Final = 4096
_URGES: Final = tuple(EXPLORATION * math.sqrt(math.log(max(count, 1))) for count in range(_TABULATED))


class Search:
    """Searches from the simulator's position."""

    game: Simulator

    def __init__(self, game: Simulator) -> None:
        self.game = game
        self.tree = Tree()
        self.path: list[Node] = []
        self.values: list[float] = []
        self.dice = Generator(0)
        self.seat = 0
        self.course = 0
        self.is_guessing = False
        self.guidance = 0.0
        self.weights: list[float] = []
        self.start = 0
        self.timed = 0
        self.usual_length = 0.0
        """How many actions from the root a win has been, on average, in so many `timed` games."""
        self.scored = 0
        self.spread = 0.0
        """How far from the table's mean a score has been, on average, in so many `scored` games."""

    def begin(self, seat: int, seed: int) -> None:
        self.game.save(0)
        self.tree.clear()
        self.start = self.game.length()
        self.timed = 0
        self.usual_length = 0.0
        self.scored = 0
        self.spread = 0.0
        self.dice.state = seed
        self.seat = seat
        self.course = self.game.course()
        self.is_guessing = self.game.has_secrets()
        self.guidance = self.game.guidance()
        self.values.clear()
        for _ in range(self.game.seat_count()):
            self.values.append(0.0)

    def graft(self, words: Buffer, top: int) -> None:
        """Add what another search learnt about this position, from the packed node at `top`."""
        self.tree.graft(words, top)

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
        """A proved win; or the most visited action that is not a proved loss; or the most hopeful loss."""
        number, best_rank, best_weight = -1, -2, 0.0
        node = self.tree.root.child
        while node is not None:
            rank = node.proved_return(self.seat) if node.proved else 0
            weight = node.visits + node.mean / 4 if rank >= 0 else node.visits * (2 + node.mean)
            if rank > best_rank or (rank == best_rank and weight > best_weight):
                number, best_rank, best_weight = node.number, rank, weight
            node = node.sibling
        return number

    def pack_choices(self, words: Buffer) -> int:
        return self.tree.pack(self.tree.root, False, words)

    def pack_sequel(self, number: int, words: Buffer) -> int:
        """Pack what follows one of the root's actions, and give the size."""
        node = self.tree.root.child
        while node is not None and node.number != number:
            node = node.sibling
        return 0 if node is None else self.tree.pack(node, True, words)

    def _iterate(self) -> None:
        game = self.game
        game.restore(0)
        game.resample(self.seat, self.dice.word())
        self.path.clear()
        node, seat = self.tree.root, self.seat
        informed = -1
        while True:
            if self.guidance > 0:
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
                if self._is_certain():
                    self._prove(node)
                break
            # A node stands for the actions before it, so a seat that missed one must not choose there.
            informed &= game.audience()
            if not informed >> seat & 1:
                break
            if node.visits == 0:
                node = self._try_for_win(node, seat)
                break
        self._evaluate(node)
        self.tree.root.visits += 1
        for visited in self.path:
            visited.learn(self.values[visited.seat])

    def _is_certain(self) -> bool:
        """Whether the actions since the root always lead here."""
        return not self.is_guessing and self.game.course() == self.course

    def _try_for_win(self, leaf: Node, seat: int) -> Node:
        """A proved node for a reply that wins at once, which a playout would mostly miss. Else the leaf."""
        game = self.game
        if not 0 < self.usual_length < _SHORT or not self._is_certain() or self.tree.is_full:
            return leaf
        count = game.list_bot_actions(seat)
        game.save(1)
        for index in range(count):
            number = game.action(index)
            game.apply(seat, number)
            if game.return_to(seat) > 0 and self._is_certain():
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
        urged, urge = 0, 0.0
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
                urged, urge = node.available, _URGES[node.available]
            elif node.available >> 6 != urged >> 6:
                # Counts this large and this close have all but the same logarithm.
                urged, urge = node.available, EXPLORATION * math.sqrt(math.log(node.available))
            score = node.mean + urge * node.doubt
            if node.losers >> seat & 1:
                score = _LOST
            if score > best_score:
                best, best_score = node, score
        parent.untried = untried
        if untried == 0:
            return best
        return self._expand(parent, seat, self.dice.below(untried)) if not self.tree.is_full else None

    def _select_among_all(self, parent: Node, seat: int) -> Node | None:
        """As `_select`, but quicker, where the actions are always the same and each has its node."""
        visits = parent.visits
        urge = _URGES[visits] if visits < _TABULATED else EXPLORATION * math.sqrt(math.log(visits))
        best: Node | None = None
        best_score = -math.inf
        node = parent.child
        while node is not None:
            score = _LOST if node.losers >> seat & 1 else node.mean + urge * node.doubt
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
        untried, passed = 0, 0
        node = parent.child
        for index in range(count):
            key = game.action(index) << SEAT_BITS | seat
            while node is not None and node.key < key:
                node = node.sibling
            share = weights[index] / total if total > 0 else 1 / count
            urge = self.guidance * ((1 - _EVEN_SHARE) * share + _EVEN_SHARE / count)
            if node is None or node.key != key:
                score = returns / max(visits, 1) + urge * math.sqrt(visits + 1)
                if score > best_score:
                    best, best_score, passed = None, score, untried
                untried += 1
                continue
            score = node.mean + urge * math.sqrt(visits + 1) / (node.visits + 1)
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
            value = self.game.return_to(seat)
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
                self.values[seat] = float(leaf.proved_return(seat))
        else:
            self.game.play_out(self.dice.word(), True)
            for seat in range(len(self.values)):
                self.values[seat] = self.game.value_to(seat)
            if self.game.outcome() == WIN:
                length = self.game.length() - self.start
                self.timed += 1
                self.usual_length += (length - self.usual_length) / self.timed
                if self.game.has_scores():
                    self._add_margins()
                elif self.usual_length >= _LONG and self.guidance == 0:
                    self._add_haste(length)

    def _add_haste(self, length: int) -> None:
        """A quick win is surer than a slow one, and a slow loss leaves more hope."""
        factor = 1 + _HASTE * (self.usual_length - length) / (self.usual_length + length)
        for seat in range(len(self.values)):
            self.values[seat] *= factor

    def _add_margins(self) -> None:
        """A wide win says more about a position than a narrow one. The winners show which way is up."""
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


ENTRIES: Final = ("begin", "graft", "has_secrets", "run", "best", "pack_choices", "pack_sequel")
