"""Picking a report's players: a search, or a bot that is trained for it if that plays better."""

from __future__ import annotations

import base64
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from playtable.bots.finding import Trained
from playtable.learning.laboratory import Laboratory
from playtable.playtest.balance.costs import USUAL_ITERATIONS, Costs, iterations_of
from playtable.playtest.balance.figures import Audition
from playtable.playtest.balance.planning import ladder_to
from playtable.playtest.experiments.duels import Duel, DuelTally
from playtable.playtest.experiments.market import has_cards
from playtable.playtest.experiments.results import difference, payoff_in, results_of
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import playout_match
from playtable.playtest.running.scheduler import JobScheduler
from playtable.playtest.statistics.estimates import Moments, low_of
from playtable.playtest.statistics.measures import Measures
from playtable.rules.flow.chance import derive_seed

TRAINED: Final = "trained"
NOVICE: Final = "novice"
"""The same bot after its first few seconds of training."""

_SEARCHED_GAMES: Final = 0.4
_FIRST_TRAINING: Final = 0.035
_DUEL: Final = 0.035
_TRAINING: Final = 0.42
_TRAINING_WITHOUT_CARDS: Final = 0.65
"""These are parts of the report's work."""
_BUDGETS: Final = (USUAL_ITERATIONS, 100, 50, 32, 16)
_FEWEST_SEARCHED: Final = 60
_DEALS: Final = (4, 150)
_GAMES_PER_SECOND: Final = 1_500
"""A game so small that more fit into a second of training has been learnt by then."""
_ROUT: Final = 0.8
_STILL_IMPROVING: Final = 0.1
"""Players are, if their last third of training surely gained this part of their result."""
_CASTING_STREAM: Final = -8


@dataclass(frozen=True)
class Cast:
    """Who is to play a report's games, and how that was settled. Checkpoints store its fields by name."""

    search: str
    reason: str
    """Why these players and no others, as a sentence."""
    is_trained: bool = False
    can_experiment: bool = False
    """Whether the trained bot is good enough to test cards, even if the search plays the games."""
    work: float = 0.0
    """The seconds of one core that picking them took, by the model."""
    novice: str = ""
    members: tuple[str, ...] = ()
    """The league after full training, each a bot's file in Base64. The last is the best."""
    audition: Audition | None = None
    length: float = 0.0
    """The mean number of actions in the trained bot's games."""

    @property
    def league(self) -> list[bytes]:
        return [base64.b64decode(member) for member in self.members]

    def players(self) -> str:
        return _policy(TRAINED, self.league[-1]) if self.is_trained else self.search

    def rungs(self) -> tuple[str, ...]:
        """Return the ladder that leads up to the players."""
        if not self.is_trained:
            return ladder_to(iterations_of(self.search))
        return "random", _policy(NOVICE, base64.b64decode(self.novice)), self.players()


def _policy(name: str, bot: bytes) -> Trained:
    return Trained(name, name, bot, 0, None)


def search_for(costs: Costs, work: float) -> str:
    """Return the strongest of the usual searches with which a report can still play enough games."""
    length = costs.searched_length()
    specs = [f"mcts:{iterations}" for iterations in _BUDGETS]
    affordable = (s for s in specs if _FEWEST_SEARCHED * length * costs.decision(s) <= work * _SEARCHED_GAMES)
    return next(affordable, specs[-1])


class Casting:
    """Trains a bot briefly, matches it against the search, and trains it on if it shows promise.

    Args:
        work: The seconds of one core that the whole report may take.
        stage: Called often with what is being done, and the share of that which is finished.
    """

    def __init__(
        self,
        costs: Costs,
        seed: int,
        work: float,
        scheduler: JobScheduler,
        stage: Callable[[str, float], object],
    ) -> None:
        self._costs, self._game, self._work = costs, costs.game, work
        self._seed, self._scheduler, self._stage = derive_seed(seed, _CASTING_STREAM), scheduler, stage
        self._search, self._spent, self._together = search_for(costs, work), 0.0, costs.together

    def pick(self) -> Cast:
        cast = self._pick()
        return replace(cast, work=self._spent)

    def _pick(self) -> Cast:
        game, search = self._game, self._search
        if game.engine != "compiled":
            return Cast(search, "No bot was trained, since the rules are not compiled.")
        has_any = has_cards(game, [playout_match(game, derive_seed(0, number)) for number in range(3)])
        is_full = iterations_of(search) == USUAL_ITERATIONS
        if not (self._costs.has_chance or has_any) and is_full and self._routs_random():
            return Cast(search, "No bot was trained, since search does well in a game like this.")
        # However short the report, a bot is not judged before it has had a second or two.
        share = max(_FIRST_TRAINING, min(2 / self._work, _TRAINING / 2))
        novice, games = self._train(share, None, "Trying a trained bot")
        duel = self._duel(_policy(TRAINED, novice[-1]))
        audition, lead = self._judged(duel, games)
        if has_any:  # Only a trained bot can test cards, so there it gets the benefit of the doubt.
            is_hopeless = lead > 2 and duel.rival_wins_under(1 / 3)
        else:
            is_hopeless = lead > (-1 if is_full and not duel.shuts_a_seat_out else 2)
        if is_hopeless:
            return Cast(search, "A bot that was trained briefly played no better.", audition=audition)
        share = _TRAINING if has_any else _TRAINING_WITHOUT_CARDS
        members, more = self._train(share, novice[-1], "Training the players")
        duel = self._duel(_policy(TRAINED, members[-1]))
        audition, lead = self._judged(duel, games + more)
        audition, length, is_varied = self._examined(audition, members)
        is_worse = lead > 2 or (lead > 0 and duel.rival_wins_under(1 / 2))
        reason = f"Training played {'better than' if lead <= -2 else 'about as well as'} search."
        if is_worse or not is_varied:
            reason = "A trained bot played worse." if is_worse else "A trained bot kept repeating one game."
        first, *league = (base64.b64encode(bot).decode() for bot in [novice[-1], *members])
        return Cast(
            search=search,
            reason=reason,
            is_trained=is_varied and not is_worse,
            can_experiment=is_varied and not duel.rival_wins_under(1 / 2),
            novice=first,
            members=tuple(league),
            audition=audition,
            length=length,
        )

    def _laboratory(self) -> Laboratory:
        return Laboratory(self._game, self._scheduler.threads, step_seconds=self._costs.rules)

    def _train(self, share: float, start: bytes | None, doing: str) -> tuple[tuple[bytes, ...], int]:
        self._stage(doing, 0)
        with self._laboratory() as lab:
            trainee = lab.train(
                work := share * self._work,
                self._seed + (start is not None),
                start=start,
                most_games=math.ceil(work * _GAMES_PER_SECOND),
                progress=lambda done: self._stage(doing, done),
            )
            # Random players may all lose a game that better ones contest.
            verdicts = lab.play(trainee.bot, trainee.bot, 10 * self._game.players, self._seed).verdicts
        self._together &= bool((verdicts == verdicts[:, :1]).all())
        self._spent += trainee.work
        return trainee.members, trainee.games

    def _duel(self, rival: str, most: int = _DEALS[1]) -> DuelTally:
        costs, seats = self._costs, self._game.players
        deal = costs.searched_length() * (costs.decision(self._search) + seats * costs.decision(rival))
        deals = min(max(int(self._work * _DUEL / deal), _DEALS[0]), most)
        duel = Duel(self._game, Lineup((self._search, rival), False), self._seed, self._together)
        tally = self._scheduler.gather(
            duel,
            DuelTally(Measures()),
            deals,
            lambda so_far: self._stage("Matching bots", so_far.games / deals),
        )
        if tally.games < deals:
            raise KeyboardInterrupt
        self._spent += deals * deal
        return tally

    def _routs_random(self) -> bool:
        wins = self._duel("random", 20).figure("own wins")
        return wins.total >= _ROUT * wins.count

    def _judged(self, tally: DuelTally, games: int) -> tuple[Audition, float]:
        """Return a trained bot's duel in figures, and by how many standard errors the search leads."""
        wins, payoff = tally.figure("wins"), tally.figure("payoff")
        # Stakes are all that counts in a contest. At one table, a win comes before the score.
        by_payoff = payoff.count > 0 and (not self._together or abs(_errors(wins)) < 2)
        audition = Audition(
            search=self._search,
            training_games=games,
            games=tally.games * (2 if self._together else self._game.players),
            search_wins=tally.figure("own wins").share(),
            trained_wins=tally.figure("rival's wins").share(),
            search_lead=payoff.mean(),
        )
        return audition, _errors(payoff if by_payoff else wins)

    def _examined(self, audition: Audition, members: tuple[bytes, ...]) -> tuple[Audition, float, bool]:
        """Add whether a bot is still improving, and return its games' length and whether they vary."""
        bot, earlier, together = members[-1], members[max(0, len(members) - 2)], self._together
        with self._laboratory() as lab:
            trial = lab.play(bot, bot, 10 * self._game.players, self._seed)
            games = min(max(int(self._work * _DUEL / 6 / trial.work * len(trial.seeds)), 40), 2_000)
            games += -games % self._game.players
            now, then, random = (lab.play(each, bot, games, self._seed) for each in (bot, earlier, None))
        self._spent += now.work + then.work + random.work
        payoff = payoff_in(now, together)
        own = results_of(now, payoff, together)
        gain = difference(own, results_of(then, payoff, together)).mean()
        scale = own.mean() - (0 if payoff == "wins" else results_of(random, payoff, together).mean())
        is_improving = low_of(gain) > max(0.0, _STILL_IMPROVING * float(scale))
        distinct = len({history.tobytes() for history in now.histories[:100]})
        is_varied = self._costs.has_chance or 2 * distinct * self._game.players >= min(100, games)
        length = sum(map(len, now.histories)) / len(now.histories)
        return replace(audition, payoff=payoff, late_gain=gain, is_improving=is_improving), length, is_varied


def _errors(lead: Moments) -> float:
    """Return how many standard errors a lead is from none, as a sign test would."""
    return float(lead.total) / math.sqrt(lead.squares) if lead.squares else 0.0
