"""Playing games with the network and learning from them by PPO. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, refuel
from playtable.learning.network import Network, draw, sharpen
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import Generator, derive_seed

# The columns of the plan, which has a row for each game.
SEED: Final = 0
RIVAL_SEATS: Final = 1
"""A bit for each seat that the rival's weights play."""
OPENING_START: Final = 2
OPENING_END: Final = 3
"""The range of `openings` that is played first."""
OUTCOME: Final = 4
LENGTH: Final = 5
"""These two are filled in by play."""
PUSHED_SEAT: Final = 6
FAVOURED_KEY: Final = 7
FAVOURS: Final = 8
"""At how many of its first chances the pushed seat must take an action with the favoured key."""
BARRED_SEATS: Final = 9
BARRED_KEYS: Final = 10
"""From here on, the keys that those seats shun while they have any other action, and then zeros."""
MOST_BARRED: Final = 6
PLAN_COLUMNS: Final = BARRED_KEYS + MOST_BARRED

# The columns of the results, which have a row for each seat of each game.
VERDICT: Final = 0
STAKE: Final = 1
SCORE: Final = 2
"""The final score, or else the running score. Like the stake, it is NaN if there is none."""
IS_FINAL_SCORE: Final = 3
RESULT_COLUMNS: Final = 4

_MOST_KEPT: Final = 1 << 21
"""Decisions are no longer kept once their features or their actions number this many."""
_FLOOR: Final = -6.0
"""A trial pushes no log probability below this, so that an action can come back when it begins to pay."""
_CLIP: Final = 0.2
_LEAST_DEVIATION: Final = 0.2
"""Advantages are standardised, but not so far that noise in a settled game looks like news."""
_BATCH: Final = 256


class SelfPlay:
    """Plays planned games, keeps the learner's decisions, and then improves the weights on them.

    Every public method is an entry point. Decisions with one legal action are neither observed nor kept.
    """

    def __init__(self, game: Stepper) -> None:
        self.game: Stepper = game
        self.network = Network()
        self.rng = Generator(0)
        self.running_score = -1
        self.has_secrets = False
        self.seed = 0
        self.history: list[int] = []
        """The seat and the action of every step of every game."""
        self.game_start = 0
        self.favours = 0
        self.offers: list[int] = []
        self.takes: list[int] = []
        """For each key, at how many decisions it was offered, and at how many it was chosen."""

        # For each decision that is kept:
        self.feature_ends = [0]
        self.action_ends = [0]
        self.games: list[int] = []
        self.seats: list[int] = []
        self.choices: list[int] = []
        self.is_trial: list[bool] = []
        """Whether the choice was a random one, and not the policy's."""
        self.log_chances: list[float] = []
        self.advantages: list[float] = []
        self.targets: list[float] = []
        """A value for each seat from the decider on: first the network's, and then what it should be."""
        self.order: list[int] = []

        self.logit_errors: list[float] = []
        self.value_errors: list[float] = []
        self.following: list[float] = []

    def begin(
        self,
        height: int,
        parts: Buffer,
        levelled: Buffer,
        row_of: Buffer,
        centres: Floats,
        scales: Floats,
        running_score: int,
        has_secrets: bool,
    ) -> None:
        """Forget all games, and take a model's tables. `running_score` is its first feature, or -1."""
        self.network.configure(self.game.seat_count(), height, parts, levelled, row_of, centres, scales)
        self.running_score, self.has_secrets = running_score, has_secrets
        for numbers in (
            self.history,
            self.offers,
            self.takes,
            self.games,
            self.seats,
            self.choices,
            self.order,
        ):
            numbers.clear()
        for reals in (self.log_chances, self.advantages, self.targets):
            reals.clear()
        self.is_trial.clear()
        del self.feature_ends[1:]
        del self.action_ends[1:]
        for _ in range(height):
            self.offers.append(0)
            self.takes.append(0)

    # Playing

    def play(
        self,
        first: int,
        count: int,
        is_learning: bool,
        trial_rate: float,
        plan: Buffer,
        openings: Buffer,
        results: Floats,
        weights: Floats,
        rival: Floats,
        indexes: Buffer,
        scratch: Floats,
    ) -> None:
        """Play some rows of the plan. Unless `is_learning`, all seats play their best and nothing is kept.

        At `trial_rate`, the learner tries an action at random, and learns from it as from a choice of its
        own. A policy gradient alone never brings back an action that it has all but ruled out.
        """
        game, network = self.game, self.network
        for number in range(first, first + count):
            row = number * PLAN_COLUMNS
            self.seed, self.favours = plan[row + SEED], plan[row + FAVOURS]
            self.rng.state = derive_seed(self.seed, plan[row + OPENING_END] + number)
            self.game_start = len(self.history)
            game.prepare(self.seed)
            game.begin()
            for place in range(plan[row + OPENING_START], plan[row + OPENING_END]):
                self._advance(game.seat(), openings[place])
            while (seat := game.seat()) >= 0:
                refuel()
                features, actions = len(network.rows), len(network.actions)
                network.list_actions(game, seat)
                self._push(seat, actions, plan, row)
                choice, is_kept = 0, False
                if len(network.actions) > actions + 1:
                    is_rival = plan[row + RIVAL_SEATS] >> seat & 1 == 1
                    is_kept = is_learning and not is_rival and max(features, actions) < _MOST_KEPT
                    network.observe(game, seat, indexes, scratch)
                    if is_rival:
                        choice = self._choose(rival, scratch, seat, features, actions, is_learning)
                    else:
                        choice = self._choose(weights, scratch, seat, features, actions, is_learning)
                if is_kept:
                    self.is_trial.append(self.rng.fraction() < trial_rate)
                    if self.is_trial[-1]:
                        choice = self.rng.below(len(network.chances))
                action = network.actions[actions + choice]
                if is_kept:
                    self._keep(number, seat, choice, weights, scratch)
                else:
                    network.forget(features, actions)
                self._advance(seat, action)
            plan[row + OUTCOME] = game.outcome()
            plan[row + LENGTH] = (len(self.history) - self.game_start) // 2
            self._write_results(number, results, indexes, scratch)

    def _advance(self, seat: int, action: int) -> None:
        self.history.append(seat)
        self.history.append(action)
        self.game.advance(seat, action)

    def _push(self, seat: int, first: int, plan: Buffer, row: int) -> None:
        is_due = self.favours > 0 and seat == plan[row + PUSHED_SEAT]
        if is_due and self._narrow(seat, first, plan, row + FAVOURED_KEY, 1, True):
            self.favours -= 1
        if plan[row + BARRED_SEATS] >> seat & 1:
            self._narrow(seat, first, plan, row + BARRED_KEYS, MOST_BARRED, False)

    def _narrow(self, seat: int, first: int, plan: Buffer, at: int, count: int, is_wanted: bool) -> bool:
        """Keep the actions with, or without, one of some keys in the plan. Return whether that left fewer.

        If it would leave none, all are kept.
        """
        network, kept, start = self.network, first, 0
        network.find_keys(seat, first, len(network.actions))
        for index, end in enumerate(network.key_ends):
            has_key = False
            for place in range(start, end):
                for column in range(at, at + count):
                    has_key = has_key or network.keys[place] == plan[column]
            if has_key == is_wanted:
                network.actions[kept] = network.actions[first + index]
                kept += 1
            start = end
        if not first < kept < len(network.actions):
            return False
        del network.actions[kept:]
        return True

    def _choose(
        self, weights: Floats, scratch: Floats, seat: int, features: int, actions: int, explores: bool
    ) -> int:
        network = self.network
        network.forward(weights, scratch, features, len(network.rows))
        network.policy(weights, scratch, seat, actions, len(network.actions))
        if not explores:
            sharpen(network.chances, self.has_secrets)
        return draw(network.chances, self.rng.fraction())

    def _keep(self, number: int, seat: int, choice: int, weights: Floats, scratch: Floats) -> None:
        network = self.network
        self.feature_ends.append(len(network.rows))
        self.action_ends.append(len(network.actions))
        self.order.append(len(self.games))
        self.games.append(number)
        self.seats.append(seat)
        self.choices.append(choice)
        self.log_chances.append(network.log_chances[choice])
        self.advantages.append(0.0)
        for distance in range(network.players):
            self.targets.append(network.value(weights, scratch, distance))
        for key in network.distinct_keys:
            self.offers[key] += 1
        for place in range(network.key_ends[choice - 1] if choice > 0 else 0, network.key_ends[choice]):
            self.takes[network.keys[place]] += 1

    def _write_results(self, number: int, results: Floats, indexes: Buffer, scratch: Floats) -> None:
        game, players = self.game, self.network.players
        start = number * players * RESULT_COLUMNS
        for seat in range(players):
            at = start + seat * RESULT_COLUMNS
            results[at + VERDICT] = float(game.verdict(seat))
            results[at + STAKE] = game.return_to(seat) if game.has_stakes() else math.nan
            results[at + IS_FINAL_SCORE] = float(game.has_scores())
            unscored = math.nan if self.running_score < 0 else 0.0
            results[at + SCORE] = game.score(seat) if game.has_scores() else unscored
        if self.running_score >= 0 and not game.has_scores():
            for place in range(min(game.list_features(0, indexes, scratch), len(indexes))):
                if 0 <= (seat := indexes[place] - self.running_score) < players:
                    results[start + seat * RESULT_COLUMNS + SCORE] += scratch[place]

    # Learning

    def estimate_advantages(self, rewards: Floats, trace: float, seed: int) -> int:
        """Work out GAE along each seat's own decisions, shuffle them, and return how many there are.

        Another seat's values are no use here, since they leave out what this one knows.
        """
        players, following, count = self.network.players, self.following, len(self.games)
        total = squares = 0.0
        for index in range(count - 1, -1, -1):
            refuel()
            number, seat = self.games[index], self.seats[index]
            if index == count - 1 or number != self.games[index + 1]:
                following.clear()
                for observer in range(players):
                    for distance in range(players):
                        following.append(rewards[number * players + (observer + distance) % players])
            advantage = self.advantages[index] = following[seat * players] - self.targets[index * players]
            total, squares = total + advantage, squares + advantage * advantage
            # Earlier decisions are not to answer for a trial.
            kept = 0.0 if self.is_trial[index] else trace
            for distance in range(players):
                estimate = self.targets[index * players + distance]
                target = self.targets[index * players + distance] = following[seat * players + distance]
                following[seat * players + distance] = kept * target + (1 - kept) * estimate
        mean = total / max(count, 1)
        deviation = max(math.sqrt(max(0.0, squares / max(count, 1) - mean * mean)), _LEAST_DEVIATION)
        self.rng.state = seed
        for index in range(count):
            self.advantages[index] = (self.advantages[index] - mean) / deviation
            other = self.rng.below(index + 1)
            self.order[index], self.order[other] = self.order[other], self.order[index]
        return count

    def learn(
        self,
        first: int,
        count: int,
        rate: float,
        entropy_bonus: float,
        value_weight: float,
        weights: Floats,
        gradient: Floats,
        moments: Floats,
        scratch: Floats,
    ) -> None:
        """Go through a range of the shuffled decisions, again and again, with a step after each batch."""
        network, players = self.network, self.network.players
        for place in range(first, first + count):
            index = self.order[place % len(self.order)]
            start, end = self.feature_ends[index], self.feature_ends[index + 1]
            network.forward(weights, scratch, start, end)
            actions = self.action_ends[index]
            network.policy(weights, scratch, self.seats[index], actions, self.action_ends[index + 1])
            self._policy_errors(index, entropy_bonus)
            self.value_errors.clear()
            for distance in range(players):
                error = network.value(weights, scratch, distance) - self.targets[index * players + distance]
                self.value_errors.append(value_weight * error / (1 if distance == 0 else players))
            network.backward(weights, gradient, scratch, start, end, self.logit_errors, self.value_errors)
            if place % _BATCH == _BATCH - 1:
                network.descend(weights, gradient, moments, rate)

    def finish_batch(self, rate: float, weights: Floats, gradient: Floats, moments: Floats) -> None:
        self.network.descend(weights, gradient, moments, rate)

    def _policy_errors(self, index: int, entropy_bonus: float) -> None:
        """Fill in the slope at each logit of PPO's clipped loss, less the entropy bonus."""
        chances, logs = self.network.chances, self.network.log_chances
        choice, advantage = self.choices[index], self.advantages[index]
        ratio = math.exp(min(logs[choice] - self.log_chances[index], 1.0))
        is_clipped = ratio > 1 + _CLIP if advantage > 0 else ratio < 1 - _CLIP
        is_sunk = self.is_trial[index] and advantage < 0 and logs[choice] < _FLOOR
        pull = 0.0 if is_clipped or is_sunk else advantage * ratio
        entropy = 0.0
        for place in range(len(chances)):
            entropy -= chances[place] * logs[place]
        self.logit_errors.clear()
        for place in range(len(chances)):
            self.logit_errors.append(chances[place] * (pull + entropy_bonus * (logs[place] + entropy)))
        self.logit_errors[choice] -= pull

    # Reporting

    def last_seed(self) -> int:
        return self.seed

    def last_game_start(self) -> int:
        """Where in the history the game that was last begun starts."""
        return self.game_start

    def copy_history(self, out: Buffer) -> int:
        """Copy as much of the history as fits, and return its length."""
        for place in range(min(len(out), len(self.history))):
            out[place] = self.history[place]
        return len(self.history)

    def copy_counts(self, unknown: Floats, offers: Buffer, takes: Buffer) -> None:
        for place in range(len(unknown)):
            unknown[place] = self.network.unknown[place]
        for place in range(len(offers)):
            offers[place], takes[place] = self.offers[place], self.takes[place]


ENTRIES: Final = tuple(
    name for name, member in vars(SelfPlay).items() if callable(member) and not name.startswith("_")
)
