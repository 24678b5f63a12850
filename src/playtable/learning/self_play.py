"""Playing planned games with the network, and the policy gradient of each. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats, refuel
from playtable.learning.inputs import Decision, fill
from playtable.learning.network import Network, draw, first_decision, longest_decision, sharpen
from playtable.learning.payout import Payout
from playtable.rl.stepper import Stepper
from playtable.rules.flow.chance import Generator, derive_seed

# The columns of the plan, which has a row for each game.
SEED: Final = 0
RIVAL_SEATS: Final = 1
"""A bit for each seat that the rival plays."""
OPENING_START: Final = 2
OPENING_END: Final = 3
"""The run of the script that holds the actions which are played first."""
WANDERING: Final = 4
"""How many actions are then chosen at random."""
PUSHED_SEATS: Final = 5
PUSH: Final = 6
"""Where the script holds the push for those seats."""
OTHER_PUSH: Final = 7
"""And for the other seats."""
OUTCOME: Final = 8
LENGTH: Final = 9
"""These two are filled in by play."""
PLAN_COLUMNS: Final = 10

# A push in the script. The one at 0 does nothing.
FAVOURED_KEY: Final = 0
FAVOURS: Final = 1
"""At how many of its first chances the seat must take an action with the favoured key."""
DECLINES: Final = 2
"""If 1, it must make another move at those chances instead, where it has one."""
BARRED_COUNT: Final = 3
BARRED_KEYS: Final = 4
"""From here on, the keys that the seat shuns while it has any other action."""

# The columns of the results, which have a row for each seat of each game.
VERDICT: Final = 0
RETURN: Final = 1
STAKE: Final = 2
SCORE: Final = 3
"""The final score. Like the stake, it is NaN if there is none."""
FIGURE: Final = 4
REWARD: Final = 5
RESULT_COLUMNS: Final = 6

# What `copy_totals` gives.
KEPT: Final = 0
"""How many decisions were learnt from."""
SQUARES: Final = 1
"""The sum of their squared advantages."""
ROWS: Final = 2
"""How many wide rows the evaluations took, or their worth in other work."""
COUNTED: Final = 3
"""How many observations are in the census."""
TOTALS: Final = 4

_MOST_KEPT: Final = 1 << 19
"""A game is learnt from in parts if its decisions have more actions and differences than this."""
_DECISION_SIZE: Final = 256
"""What a decision counts for besides those."""
_FLOOR: Final = -6.0
"""A trial pushes no log probability below this, so that an action can come back when it begins to pay."""
_LARGEST_ADVANTAGE: Final = 6.0


class SelfPlay:
    """Plays planned games, and after each adds the gradient of the learner's decisions in it.

    Every public method is an entry point. Decisions with one legal action are neither observed nor kept.
    """

    def __init__(self, game: Stepper) -> None:
        self.game: Stepper = game
        self.network = Network()
        self.rival = Network()
        self.payout = Payout()
        self.rng = Generator(0)

        self.is_learning = False
        self.trial_rate = self.trial_weight = 0.0
        self.temperature = 0.0
        self.magnet: list[float] = []
        self.novelties: list[float] = []
        self.subsidies: list[float] = []
        self.trace = 0.0
        self.census_interval = 1
        self.deviation = 1.0
        self.value_weight = 1.0

        self.seed = 0
        self.history: list[int] = []
        """The seat and the action of every step of every game."""
        self.game_start = 0
        self.favours: list[int] = []
        """For each seat, how often it has taken its favoured key."""
        self.offers: list[int] = []
        self.takes: list[int] = []
        """For each key, at how many decisions it was offered, and at how many it was chosen."""
        self.met_in: list[int] = []
        """For each seat and feature, the last game in which the one met the other, from 1."""
        self.meetings: list[int] = []
        """For each feature, how many seats have met it in all. Then, how many still had it at the end."""
        self.games = 0
        self.totals = [0.0] * TOTALS

        self.decisions = [Decision()]
        """Those that are kept, then the one in hand, and then spare ones."""
        self.kept = self.kept_size = 0
        self.following: list[float] = []
        """For each seat, the target of each of its values, or NaN while it has none."""
        self.logit_errors: list[float] = []
        self.value_errors: list[float] = []

    def configure(self, is_rival: bool, words: Buffer, reals: Floats) -> None:
        (self.rival if is_rival else self.network).configure(words, reals)

    def begin(self, running_score: int, is_contested: bool, mean: float, deviation: float) -> None:
        """Forget all games, and take the scale of the rewards. Until `teach`, all seats play their best."""
        self.payout.set_scale(running_score, is_contested, mean, deviation)
        self.is_learning, self.kept, self.kept_size = False, 0, 0
        self.network.links = self.rival.links = 0
        self.history.clear()
        self.novelties.clear()
        self.subsidies.clear()
        fill(self.offers, len(self.network.reader.key_stamps), 0)
        fill(self.takes, len(self.offers), 0)
        for column in range(TOTALS):
            self.totals[column] = 0.0

    def teach(
        self,
        trial_rate: float,
        trial_weight: float,
        temperature: float,
        trace: float,
        deviation: float,
        value_weight: float,
        lenience: float,
        greed: float,
        census_interval: int,
        magnet: Floats,
        novelties: Floats,
        subsidies: Floats,
    ) -> None:
        """Learn from the games to come. Advantages are in units of `deviation`, and `trace` is GAE's lambda.

        The policy is drawn towards a magnet, which has a logit for each key, with the strength `temperature`.
        At `trial_rate`, the learner tries an action at random, and its policy learns from that with
        `trial_weight`. A policy gradient alone never brings back an action that it has all but ruled out.
        Unless `novelties` is empty, it has a seat's reward for first meeting each feature in a game.
        Unless `subsidies` is, it has the reward for each key, which the other seats pay.
        """
        self.is_learning, self.trial_rate, self.temperature = True, trial_rate, temperature
        self.trace, self.deviation, self.value_weight = trace, deviation, value_weight
        self.trial_weight, self.payout.greed = trial_weight, greed
        self.payout.lenience, self.census_interval = lenience, census_interval
        self.magnet.clear()
        for key in range(len(magnet)):
            self.magnet.append(magnet[key])
        for feature in range(len(novelties)):
            self.novelties.append(novelties[feature])
        for key in range(len(subsidies)):
            self.subsidies.append(subsidies[key])
        fill(self.meetings, 2 * len(novelties), 0)
        fill(self.met_in, self.game.seat_count() * len(novelties), 0)

    # Playing

    def play(
        self,
        first: int,
        count: int,
        plan: Buffer,
        script: Buffer,
        results: Floats,
        weights: Floats,
        rival: Floats,
        gradient: Floats,
        census: Floats,
        indexes: Buffer,
        tape: Floats,
    ) -> None:
        """Play some rows of the plan."""
        game, entities = self.game, len(self.network.kind_of)
        start = first_decision(game.seat_count(), entities)
        for number in range(first, first + count):
            row = number * PLAN_COLUMNS
            self._open(plan, row, script)
            while (seat := game.seat()) >= 0:
                refuel()
                at = self.decisions[self.kept - 1].end if self.kept > 0 else start
                if self.kept_size > _MOST_KEPT or at + longest_decision(entities) > len(tape):
                    self._learn(False, weights, gradient, tape)
                    continue
                is_rival, decision = plan[row + RIVAL_SEATS] >> seat & 1 == 1, self.decisions[self.kept]
                network = self.rival if is_rival else self.network
                push = plan[row + (PUSH if plan[row + PUSHED_SEATS] >> seat & 1 else OTHER_PUSH)]
                decision.choice = 0
                if network.reader.list_actions(game, seat, decision) > 1:
                    network.reader.find_keys(decision)
                    self._bar(network, decision, script, push)
                if len(decision.actions) > 1:
                    network.reader.observe(game, seat, indexes, tape)
                    self.payout.note_running_score(network.reader.totals)
                    decision.novelty = self._meet(seat, network.reader.present) if self.novelties else 0.0
                    if self.is_learning and not is_rival and self.rng.below(self.census_interval) == 0:
                        network.reader.count_strangers(census)
                        self.totals[COUNTED] += 1
                    if is_rival:
                        network.evaluate(decision, rival, tape, at)
                    else:
                        network.evaluate(decision, weights, tape, at)
                    self._choose(decision, self.is_learning and not is_rival, script, push)
                self._advance(seat, decision.actions[decision.choice])
            self.payout.settle(game, indexes, tape)
            if self.novelties:
                self._count_lasting()
            self._learn(True, weights, gradient, tape)
            plan[row + OUTCOME] = game.outcome()
            plan[row + LENGTH] = (len(self.history) - self.game_start) // 2
            self._write_results(number, results)

    def _open(self, plan: Buffer, row: int, script: Buffer) -> None:
        game, decision = self.game, self.decisions[0]
        self.seed, self.game_start = plan[row + SEED], len(self.history)
        self.rng.state = derive_seed(derive_seed(self.seed, plan[row + OPENING_END]), plan[row + RIVAL_SEATS])
        self.games += 1
        fill(self.favours, game.seat_count(), 0)
        self.network.reader.forget()
        self.rival.reader.forget()
        self.payout.peak = -math.inf
        game.prepare(self.seed)
        game.begin()
        for place in range(plan[row + OPENING_START], plan[row + OPENING_END]):
            self._advance(game.seat(), script[place])
        for _ in range(plan[row + WANDERING]):
            if (seat := game.seat()) >= 0:
                count = self.network.reader.list_actions(game, seat, decision)
                self._advance(seat, decision.actions[self.rng.below(count)])

    def _advance(self, seat: int, action: int) -> None:
        self.history.append(seat)
        self.history.append(action)
        self.game.advance(seat, action)

    def _meet(self, seat: int, features: list[int]) -> float:
        """Return the reward for those features that are new to a seat in this game."""
        reward, first = 0.0, seat * len(self.novelties)
        for feature in features:
            if self.met_in[first + feature] != self.games:
                self.met_in[first + feature] = self.games
                self.meetings[feature] += 1
                reward += self.novelties[feature]
        return reward

    def _count_lasting(self) -> None:
        """Count the features of each seat's last observation."""
        for memory in self.network.reader.memories:
            for feature in memory.present:
                self.meetings[len(self.novelties) + feature] += 1

    def _bar(self, network: Network, decision: Decision, script: Buffer, push: int) -> None:
        """Drop the actions that have a barred key, unless that would leave none."""
        first, count, kept = push + BARRED_KEYS, script[push + BARRED_COUNT], 0
        for index in range(len(decision.actions) if count > 0 else 0):
            if not any(decision.has_key(index, script[place]) for place in range(first, first + count)):
                decision.actions[kept] = decision.actions[index]
                kept += 1
        if 0 < kept < len(decision.actions):
            del decision.actions[kept:]
            network.reader.find_keys(decision)

    def _choose(self, decision: Decision, is_kept: bool, script: Buffer, push: int) -> None:
        chances = decision.chances
        self.totals[ROWS] += len(decision.rows) + len(decision.live) + 4 * len(chances)
        decision.is_trial = self._impose_favour(decision, script, push)
        decision.weight = 1.0
        if not decision.is_trial:
            decision.is_trial = is_kept and self.rng.fraction() < self.trial_rate
            decision.weight = self.trial_weight if decision.is_trial else 1.0
            if not is_kept:
                sharpen(chances, self.payout.is_contested)
            decision.choice = (
                self.rng.below(len(chances)) if decision.is_trial else draw(chances, self.rng.fraction())
            )
        if is_kept:
            self.kept += 1
            self.kept_size += _DECISION_SIZE + len(chances) + len(decision.rows) + len(decision.entities)
            if self.kept == len(self.decisions):
                self.decisions.append(Decision())
            for key in decision.distinct_keys:
                self.offers[key] += 1
            for place in range(decision.first_key(decision.choice), decision.key_ends[decision.choice]):
                self.takes[decision.keys[place]] += 1

    def _impose_favour(self, decision: Decision, script: Buffer, push: int) -> bool:
        """Choose the likeliest action with the favoured key, if one is due, and return whether it was."""
        if self.favours[decision.seat] >= script[push + FAVOURS]:
            return False
        highest = -math.inf
        for index, log_chance in enumerate(decision.log_chances):
            if log_chance > highest and decision.has_key(index, script[push + FAVOURED_KEY]):
                decision.choice, highest = index, log_chance
        if highest == -math.inf:
            return False
        self.favours[decision.seat] += 1
        if script[push + DECLINES]:
            move, highest = decision.keys[decision.first_key(decision.choice)], -math.inf
            for index, log_chance in enumerate(decision.log_chances):
                if log_chance > highest and not decision.has_key(index, move):
                    decision.choice, highest = index, log_chance
        return True

    def _write_results(self, number: int, results: Floats) -> None:
        game, payout, players = self.game, self.payout, self.game.seat_count()
        for seat in range(players):
            at = (number * players + seat) * RESULT_COLUMNS
            results[at + VERDICT], results[at + RETURN] = float(game.verdict(seat)), game.return_to(seat)
            results[at + STAKE] = payout.figures[seat] if game.has_stakes() else math.nan
            results[at + SCORE] = payout.scores[seat] if game.has_scores() else math.nan
            results[at + FIGURE], results[at + REWARD] = payout.figures[seat], payout.rewards[seat]

    # Learning

    def _learn(self, has_ended: bool, weights: Floats, gradient: Floats, tape: Floats) -> None:
        """Add the gradient of the kept decisions, by GAE along each seat's own, and forget them.

        Another seat's values are no use here, since they leave out what this one knows.
        """
        players, following = self.game.seat_count(), self.following
        following.clear()
        for observer in range(players):
            for distance in range(players):
                following.append(
                    self.payout.rewards[(observer + distance) % players] if has_ended else math.nan
                )
        for index in range(self.kept - 1, -1, -1):
            decision = self.decisions[index]
            at, values = decision.seat * players, decision.values
            if math.isnan(following[at]):
                for distance in range(players):
                    following[at + distance] = values[distance]
            if self.subsidies:
                self._subsidise(decision)
            advantage = following[at] - values[0]
            self.totals[KEPT] += 1
            self.totals[SQUARES] += advantage * advantage
            self._find_logit_errors(decision, advantage / self.deviation)
            self.value_errors.clear()
            # Earlier decisions are not to answer for a trial.
            trace = 0.0 if decision.is_trial else self.trace
            weight = self.value_weight / self.deviation
            for distance in range(players):
                error = values[distance] - following[at + distance]
                self.value_errors.append(weight * error / (1 if distance == 0 else players))
                following[at + distance] = values[distance] - trace * error + decision.novelty
            self.network.backward(decision, self.logit_errors, self.value_errors, weights, gradient, tape)
        self.kept = self.kept_size = 0
        self.network.reader.forget()

    def _subsidise(self, decision: Decision) -> None:
        """Add a choice's subsidy to every seat's targets. It sums to nothing, or all would stall for more."""
        players, subsidy = self.game.seat_count(), 0.0
        for place in range(decision.first_key(decision.choice), decision.key_ends[decision.choice]):
            subsidy += self.subsidies[decision.keys[place]]
        for observer in range(players):
            for distance in range(players):
                is_paid = (observer + distance) % players == decision.seat
                self.following[observer * players + distance] += (
                    subsidy if is_paid else subsidy / (1 - players)
                )

    def _find_logit_errors(self, decision: Decision, advantage: float) -> None:
        """Fill in each logit's slope of the policy gradient's loss and the divergence from the magnet."""
        chances, logs = decision.chances, decision.log_chances
        is_sunk = decision.is_trial and advantage < 0 and logs[decision.choice] < _FLOOR
        pull = 0.0 if is_sunk else max(-_LARGEST_ADVANTAGE, min(_LARGEST_ADVANTAGE, advantage))
        pull *= decision.weight
        errors, divergence, start = self.logit_errors, 0.0, 0
        errors.clear()
        for index, end in enumerate(decision.key_ends):
            excess = logs[index]
            for place in range(start, end):
                excess -= self.magnet[decision.keys[place]]
            errors.append(excess)
            divergence, start = divergence + chances[index] * excess, end
        for index, chance in enumerate(chances):
            errors[index] = chance * (pull + self.temperature * (errors[index] - divergence))
        errors[decision.choice] -= pull

    # Reporting

    def last_seed(self) -> int:
        return self.seed

    def last_game_start(self) -> int:
        """Return where in the history the game that was last begun starts."""
        return self.game_start

    def copy_history(self, out: Buffer) -> int:
        """Copy as much of the history as fits, and return its length."""
        for place in range(min(len(out), len(self.history))):
            out[place] = self.history[place]
        return len(self.history)

    def copy_totals(self, totals: Floats, offers: Buffer, takes: Buffer, meetings: Buffer) -> None:
        for column in range(TOTALS):
            totals[column] = self.totals[column]
        totals[ROWS] += (self.network.links + self.rival.links) / 3
        for key in range(len(offers)):
            offers[key], takes[key] = self.offers[key], self.takes[key]
        for feature in range(len(meetings)):
            meetings[feature] = self.meetings[feature]


ENTRIES: Final = tuple(
    name for name, member in vars(SelfPlay).items() if callable(member) and not name.startswith("_")
)
