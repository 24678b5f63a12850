"""PUCT search, guided by the network's policy and with its value in place of playouts.

Each iteration starts from a fresh determinization. A node is an information set of the seat that decides
there, so no seat acts on what it could not know. The compiler takes this whole.
"""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, refuel, wrapping_add
from playtable.learning.inputs import Decision
from playtable.learning.network import Network, draw, first_decision, sharpen
from playtable.learning.payout import Payout
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import Generator, derive_seed

_EXPLORATION: Final = 3.0
_FIRST_PLAY_PENALTY: Final = 0.5
"""An untried action is taken to be this much worse than its node. Both are in deviations of its values."""
_SOFTENING: Final = 0.5
_LEAST_LOG_PRIOR: Final = -8.0
_USUAL_SPREAD: Final = 0.15
_PRIOR_VISITS: Final = 3
"""The deviation of a node's values starts as if it had so many visits of the usual spread."""
_MOST_EDGES: Final = 1 << 20
_BUCKETS: Final = 1 << 16
_ROOT: Final = 0


class GuidedSearch:
    """Searches from the linked game's live position. Every public method is an entry point."""

    def __init__(self, game: Stepper) -> None:
        self.game: Stepper = game
        self.network = Network()
        self.decision = Decision()
        self.payout = Payout()
        self.rng = Generator(0)
        self.seat = 0
        self.has_secrets = False

        self.buckets: list[int] = []
        """The first node of each chain, or -1."""
        # For each node:
        self.digests: list[int] = []
        self.next_nodes: list[int] = []
        self.edge_ends = [0]
        self.node_visits: list[int] = []
        self.node_totals: list[float] = []
        self.node_squares: list[float] = []
        # For each edge. Totals are of the rewards of the seat that decides.
        self.actions: list[int] = []
        self.priors: list[float] = []
        self.visits: list[int] = []
        self.totals: list[float] = []

        self.policy: list[float] = []
        """The network's, at the root."""
        self.path: list[int] = []
        """The node, the edge and the seat of each decision of this iteration."""
        self.values: list[float] = []

    def configure(self, words: Buffer, reals: Floats) -> None:
        self.network.configure(words, reals)
        while len(self.values) < self.game.seat_count():
            self.values.append(0.0)
        while len(self.buckets) < _BUCKETS:
            self.buckets.append(-1)

    def set_rewards(
        self, running_score: int, has_secrets: bool, is_contested: bool, mean: float, deviation: float
    ) -> None:
        """Take the scale on which the network was trained."""
        self.has_secrets = has_secrets
        self.payout.set_scale(running_score, is_contested, mean, deviation)

    def begin(self, seat: int, seed: int, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        """Forget the tree, and evaluate a seat's decision."""
        for digest in self.digests:
            self.buckets[digest & (_BUCKETS - 1)] = -1
        for numbers in (self.digests, self.next_nodes, self.node_visits, self.actions, self.visits):
            numbers.clear()
        for reals in (self.node_totals, self.node_squares, self.priors, self.totals):
            reals.clear()
        del self.edge_ends[1:]
        self.seat, self.rng.state = seat, seed
        self.game.save(0)
        self.network.reader.list_actions(self.game, seat, self.decision)
        self.network.reader.forget()
        self.network.reader.observe(self.game, seat, indexes, tape)
        self._expand(seat, 0, weights, tape)
        self.policy.clear()
        self.policy.extend(self.decision.chances)
        # Without this noise, a game with no chance would be played the same way every time.
        for edge in range(len(self.priors)):
            self.priors[edge] *= 0.5 + self.rng.fraction()

    def run(self, iterations: int, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        for _ in range(iterations):
            refuel()
            self.game.restore(0)
            self.game.resample(self.seat, self.rng.word())
            self.path.clear()
            self._descend(weights, indexes, tape)
            for place in range(0, len(self.path), 3):
                node, edge, value = self.path[place], self.path[place + 1], self.values[self.path[place + 2]]
                self.node_visits[node] += 1
                self.node_totals[node] += value
                self.node_squares[node] += value * value
                self.visits[edge] += 1
                self.totals[edge] += value

    def best(self) -> int:
        """Draw the action to play."""
        return self.actions[draw(self._weights(), self.rng.fraction())]

    def copy_policy(self, actions: Buffer, chances: Floats) -> int:
        """Copy the actions that `best` draws from and their probabilities, and return how many there are."""
        weights = self._weights()
        total = sum(weights)
        for edge, weight in enumerate(weights):
            actions[edge], chances[edge] = self.actions[edge], weight / total
        return len(weights)

    def _weights(self) -> list[float]:
        """Return a weight for each action: from the root's visits or, before any, from the policy."""
        weights = self.decision.chances
        weights.clear()
        for edge in range(self.edge_ends[1]):
            weights.append(self.visits[edge] + self.policy[edge])
        sharpen(weights, self.payout.is_contested and (self.has_secrets or self.node_visits[_ROOT] == 1))
        return weights

    def _descend(self, weights: Floats, indexes: Buffer, tape: Floats) -> None:
        """Go down to a new node or to the end of the game, and leave each seat's reward in `values`."""
        game, reader, decision, node, seat = self.game, self.network.reader, self.decision, _ROOT, self.seat
        reader.list_actions(game, seat, decision)
        while True:
            edge = self._select(node)
            if self.actions[edge] not in decision.actions:
                return  # Where no sample fits all that the seat saw, the nearest may not offer this.
            for number in (node, edge, seat):
                self.path.append(number)
            game.advance(seat, self.actions[edge])
            seat = self._next_choice()
            if seat < 0:
                self.payout.settle(game, indexes, tape)
                for other, reward in enumerate(self.payout.rewards):
                    self.values[other] = reward
                return
            digest = derive_seed(edge, seat)
            if self.has_secrets:
                reader.observe(game, seat, indexes, tape)
                digest = wrapping_add(digest, self._digest_of_decision())
            else:
                digest = derive_seed(digest, game.chance_hash())
            node = self.buckets[digest & (_BUCKETS - 1)]
            while node >= 0 and self.digests[node] != digest:
                node = self.next_nodes[node]
            if node < 0:
                if not self.has_secrets:
                    reader.observe(game, seat, indexes, tape)
                self._expand(seat, digest, weights, tape)
                return

    def _next_choice(self) -> int:
        """Play on until a seat has a choice, list its actions and return it, or -1 if the game ends."""
        while (seat := self.game.seat()) >= 0:
            if self.network.reader.list_actions(self.game, seat, self.decision) > 1:
                break
            self.game.advance(seat, self.decision.actions[0])
        return seat

    def _digest_of_decision(self) -> int:
        digest = self.network.reader.digest()
        for action in self.decision.actions:
            digest = derive_seed(digest, action)
        return digest

    def _select(self, node: int) -> int:
        count = self.node_visits[node]
        average = self.node_totals[node] / count
        squares = max(0.0, self.node_squares[node] - count * average * average)
        spread = math.sqrt((squares + _PRIOR_VISITS * _USUAL_SPREAD**2) / (count + _PRIOR_VISITS))
        untried, exploration = (
            average - _FIRST_PLAY_PENALTY * spread,
            _EXPLORATION * spread * math.sqrt(count),
        )
        best, highest = self.edge_ends[node], -math.inf
        for edge in range(self.edge_ends[node], self.edge_ends[node + 1]):
            visits = self.visits[edge]
            mean = self.totals[edge] / visits if visits > 0 else untried
            bound = mean + exploration * self.priors[edge] / (1 + visits)
            if bound > highest:
                best, highest = edge, bound
        return best

    def _expand(self, seat: int, digest: int, weights: Floats, tape: Floats) -> None:
        """Evaluate the decision that the network has read, and make it a node unless the tree is full."""
        decision, players = self.decision, len(self.values)
        self.network.reader.find_keys(decision)
        self.network.evaluate(decision, weights, tape, first_decision(players, len(self.network.kind_of)))
        for distance in range(players):
            self.values[(seat + distance) % players] = decision.values[distance]
        if len(self.actions) >= _MOST_EDGES:
            return
        total = 0.0
        for log_chance in decision.log_chances:
            total += _softened(log_chance)
        for index, action in enumerate(decision.actions):
            self.actions.append(action)
            self.priors.append(_softened(decision.log_chances[index]) / total)
            self.visits.append(0)
            self.totals.append(0.0)
        self.next_nodes.append(self.buckets[digest & (_BUCKETS - 1)])
        self.buckets[digest & (_BUCKETS - 1)] = len(self.digests)
        self.digests.append(digest)
        self.edge_ends.append(len(self.actions))
        self.node_visits.append(1)
        self.node_totals.append(self.values[seat])
        self.node_squares.append(self.values[seat] * self.values[seat])


def _softened(log_chance: float) -> float:
    """Return an action's weight in a search. A policy gradient is surer of itself than it should be."""
    return math.exp(_SOFTENING * max(log_chance, _LEAST_LOG_PRIOR))


ENTRIES: Final = tuple(
    name for name, member in vars(GuidedSearch).items() if callable(member) and not name.startswith("_")
)
