"""Monte Carlo tree search for any game and any number of seats. The compiler takes this file whole.

The tree is open-loop: a node is a sequence of actions, played again under fresh chance in every iteration,
so an action is judged against the times that it was available (Cowling, Powley and Whitehouse, 2012).
Where no chance lies between the root and the game's end, results are proved rather than sampled
(Winands, Björnsson and Saito, 2008). A game with `guidance` is searched by PUCT, with its moves' weights
as the prior.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import refuel
from playtable.engine.simulator import Simulator
from playtable.rules.chance import Generator

EXPLORATION: Final = 1.0
"""UCT's constant, for returns from -1 to 1."""

MOST_NODES: Final = 1_000_000
"""A full tree stops growing, and the search goes on refining it."""

_EVEN_SHARE: Final = 0.15
"""The part of a guided search's prior that is spread evenly, so that no weight rules an action out."""

_SEAT_BITS: Final = 6
_SEAT_MASK: Final = (1 << _SEAT_BITS) - 1
_TABULATED: Final = 4096
_URGES: Final = tuple(EXPLORATION * math.sqrt(math.log(max(count, 1))) for count in range(_TABULATED))


class Node:
    """An action by a seat. Its values are that seat's."""

    child: Node | None
    sibling: Node | None
    """Siblings are linked in ascending order of key, which is the order that actions are listed in."""

    def __init__(self) -> None:
        self.key = 0
        self.child = None
        self.sibling = None
        self.available = 0
        self.mean = 0.0
        self.doubt = 0.0
        """1 / sqrt(visits)."""
        self.visits = 0
        self.untried = 0
        """How many of the replies that were legal on the last visit have no node."""
        self.proved = False
        self.winners = 0
        self.losers = 0
        """Once proved, one bit per seat."""

    def reset(self, key: int) -> None:
        self.key = key
        self.child = None
        self.sibling = None
        self.available = 1
        self.mean = 0.0
        self.visits = 0
        self.proved = False

    @property
    def seat(self) -> int:
        return self.key & _SEAT_MASK

    @property
    def number(self) -> int:
        return self.key >> _SEAT_BITS

    def proved_return(self, seat: int) -> int:
        return (self.winners >> seat & 1) - (self.losers >> seat & 1)

    def learn(self, value: float) -> None:
        self.visits += 1
        share = 1.0 / self.visits
        self.mean += (value - self.mean) * share
        self.doubt = math.sqrt(share)

    def prove_from_replies(self) -> bool:
        """Take the result of the best reply, if that one wins or all are proved."""
        best: Node | None = None
        complete = self.untried == 0
        reply = self.child
        while reply is not None:
            if not reply.proved:
                complete = False
            elif best is None or reply.proved_return(reply.seat) > best.proved_return(best.seat):
                best = reply
            reply = reply.sibling
        if best is not None and (complete or best.proved_return(best.seat) > 0):
            self.proved = True
            self.winners = best.winners
            self.losers = best.losers
        return self.proved


class Search:
    """Searches from the simulator's position. Nothing is ever freed, so nodes and lists are used again."""

    game: Simulator

    def __init__(self, game: Simulator) -> None:
        self.game = game
        self.root = Node()
        self.nodes: list[Node] = []
        self.used = 0
        self.path: list[Node] = []
        self.values: list[float] = []
        self.dice = Generator(0)
        self.seat = 0
        self.course = 0
        self.is_guessing = False
        self.guidance = 0.0
        self.weights: list[float] = []

    def begin(self, seat: int, seed: int) -> None:
        self.game.save(0)
        self.root.reset(0)
        self.used = 0
        self.dice.state = seed
        self.seat = seat
        self.course = self.game.course()
        self.is_guessing = self.game.has_secrets()
        self.guidance = self.game.guidance()
        self.values.clear()
        for _ in range(self.game.seat_count()):
            self.values.append(0.0)

    def run(self, iterations: int) -> int:
        """Search on, and say how many iterations ran: fewer than asked once the root is proved."""
        for done in range(iterations):
            if self.root.proved:
                return done
            refuel()
            self._iterate()
        return iterations

    def best(self) -> int:
        """A proved win; otherwise the most visited action that is not a proved loss, if there is one."""
        number, best_rank, best_weight = -1, -2, 0.0
        node = self.root.child
        while node is not None:
            rank = node.proved_return(self.seat) if node.proved else 0
            weight = node.visits + node.mean / 4
            if rank > best_rank or (rank == best_rank and weight > best_weight):
                number, best_rank, best_weight = node.number, rank, weight
            node = node.sibling
        return number

    def _iterate(self) -> None:
        game = self.game
        game.restore(0)
        game.resample(self.seat, self.dice.word())
        self.path.clear()
        node, seat = self.root, self.seat
        informed = -1
        while True:
            chosen = self._select_by_weight(node, seat) if self.guidance > 0 else self._select(node, seat)
            if chosen is None:
                break
            node = chosen
            self.path.append(node)
            if node.proved:
                break
            game.apply(seat, node.number)
            seat = game.seat()
            if seat < 0:
                if game.course() == self.course and not self.is_guessing:
                    self._prove(node)
                break
            if node.visits == 0:
                break
            # A node stands for the actions before it, so a seat that missed one must not choose there.
            informed &= game.audience()
            if not informed >> seat & 1:
                break
        self._evaluate(node)
        for visited in self.path:
            visited.learn(self.values[visited.seat])

    def _select(self, parent: Node, seat: int) -> Node | None:
        """A new node for an untried action, or else the most promising one. None if the tree is full."""
        game = self.game
        best: Node | None = None
        best_score = -math.inf
        untried = 0
        urged, urge = 0, 0.0
        node = parent.child
        for index in range(game.list_bot_actions(seat)):
            key = game.action(index) << _SEAT_BITS | seat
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
            if node.proved and node.losers >> seat & 1:
                score = -2.0
            if score > best_score:
                best, best_score = node, score
        parent.untried = untried
        if untried == 0:
            return best
        return self._expand(parent, seat, self.dice.below(untried)) if self.used < MOST_NODES else None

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
            key = game.action(index) << _SEAT_BITS | seat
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
            if node.proved and node.losers >> seat & 1:
                score = -2.0
            if score > best_score:
                best, best_score = node, score
        parent.untried = untried
        if best is not None:
            return best
        return self._expand(parent, seat, passed) if self.used < MOST_NODES else None

    def _expand(self, parent: Node, seat: int, passed: int) -> Node:
        """Link in a node for the untried action that has so many others before it."""
        parent.untried -= 1
        before: Node | None = None
        after = parent.child
        index = 0
        while True:
            key = self.game.action(index) << _SEAT_BITS | seat
            while after is not None and after.key < key:
                before, after = after, after.sibling
            if after is None or after.key != key:
                if passed == 0:
                    break
                passed -= 1
            index += 1
        if self.used == len(self.nodes):
            self.nodes.append(Node())
        node = self.nodes[self.used]
        self.used += 1
        node.reset(key)
        node.sibling = after
        if before is None:
            parent.child = node
        else:
            before.sibling = node
        return node

    def _prove(self, last: Node) -> None:
        """Note a result that no chance led to, and whatever follows from it further up."""
        last.proved = True
        last.winners = 0
        last.losers = 0
        for seat in range(len(self.values)):
            value = self.game.return_to(seat)
            if value > 0:
                last.winners |= 1 << seat
            elif value < 0:
                last.losers |= 1 << seat
        for depth in range(len(self.path) - 2, -1, -1):
            if not self.path[depth].prove_from_replies():
                return
        self.root.prove_from_replies()

    def _evaluate(self, leaf: Node) -> None:
        if leaf.proved:
            for seat in range(len(self.values)):
                self.values[seat] = float(leaf.proved_return(seat))
        else:
            self.game.play_out(self.dice.word(), True)
            for seat in range(len(self.values)):
                self.values[seat] = self.game.value_to(seat)


ENTRIES: Final = ("begin", "run", "best")
