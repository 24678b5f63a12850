"""Training and matches for experiments: in memory, by a count of work, alike on any number of workers."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from playtable.engine import LoadedGame
from playtable.learning.bot_file import parse
from playtable.learning.encoding import Encoding, Integers, Reals
from playtable.learning.learner import Diverged, Learner
from playtable.learning.model import Model
from playtable.learning.plans import Push, match_plan
from playtable.learning.rewards import Rewards
from playtable.learning.self_play import RETURN, SCORE, SEED, VERDICT
from playtable.learning.shards import USUAL_STEP_SECONDS, Shard, ShardRunner, Threads

_NAME: Final = "The trained bot"
_STAGES: Final = 9
_MEMBERS: Final = (1, 2, 4, 6, 9)
"""The stages after which a run's selves are handed back."""
_MATCH_SHARDS: Final = 16
_FEWEST_MATCH_GAMES: Final = 8
_FEWEST_ROUNDS: Final = 50


@dataclass(frozen=True)
class Trainee:
    """The result of training. Each bot is the content of a `.bot` file."""

    bot: bytes
    games: int
    work: float
    """In nominal seconds of one core."""
    members: tuple[bytes, ...]
    """Some of the league, oldest first. The last two are the bot at two thirds of the run, and at its end."""


@dataclass(frozen=True)
class Played:
    """The games of a match. `game.start(seed)` and a history replay one."""

    seats: Integers
    """The bot's seat in each game."""
    seeds: Integers
    verdicts: Reals
    """In shape (games, seats), as are the next two."""
    returns: Reals
    scores: Reals
    """NaN where there are none."""
    histories: list[Integers]
    """For each game, the seat and the action of each step."""
    work: float


class Laboratory(contextlib.AbstractContextManager["Laboratory"]):
    """Trains and matches bots for one game. Ctrl-C passes straight through its methods.

    Args:
        game: As `playtable.load` gave it.
        workers: How many threads play.
        step_seconds: What one action costs under the rules, for counting work.
        runner: Runs the shards elsewhere than on this process's threads.
    """

    def __init__(
        self,
        game: LoadedGame,
        workers: int = 1,
        step_seconds: float = USUAL_STEP_SECONDS,
        runner: ShardRunner | None = None,
    ) -> None:
        self._encoding, self._step_seconds = Encoding.of(game), step_seconds
        self._threads = Threads(self._encoding, workers)
        self._run = runner or self._threads.run
        self._random = Model.blank(self._encoding)

    def __enter__(self) -> Laboratory:
        self._threads.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.__exit__(*exception)

    def keys_of(self, number: int, seat: int = 0) -> list[str]:
        """Return the keys of a seat's action, such as `buy` and `buy card=silver`."""
        keys = self._encoding.keys
        return [keys.names[key] for key in keys.of(number, seat)]

    def train(
        self,
        work: float,
        seed: int,
        *,
        start: bytes | None = None,
        pushes: Sequence[Push] = (),
        most_games: float = math.inf,
        progress: Callable[[float], object] | None = None,
    ) -> Trainee:
        """Train until so many nominal seconds of one core, or so many games, are spent.

        With `pushes`, a seat adapts: each game draws one, and `start` plays the other seats without learning,
        unless the push has `others_adapt`.
        `progress` is often told the share that is spent.
        """
        earlier = None if start is None else (parse(start, _NAME), _NAME)
        learner = Learner(self._encoding, seed, self._run, earlier, pushes, self._step_seconds)
        members, good, share = [], learner.average, 0.0
        for stage in range(1, _STAGES + 1):
            try:
                while share < stage / _STAGES:
                    left = min(most_games - learner.begun_games, max(most_games / _FEWEST_ROUNDS, 16))
                    learner.play_round(share, left)
                    share = min(1.0, max(learner.work / work, learner.begun_games / most_games))
                    if progress is not None:
                        progress(share)
                if stage == _STAGES:
                    learner.finish_round()
            except Diverged:
                learner.go_back_to(good)
            learner.league.admit(good := learner.average)
            if stage in _MEMBERS:
                members.append(learner.file_of(good, learner.games).as_bytes())
        return Trainee(members[-1], learner.games, learner.work, tuple(members))

    def play(
        self,
        bot: bytes | None,
        rival: bytes | None,
        games: int,
        seed: int,
        push: Push | None = None,
        rival_barred: Sequence[str] = (),
    ) -> Played:
        """Play policies at their best. None plays at random.

        In a contest the bot, under the push, plays each deal from every seat and the rival takes the others.
        Where all seats share one fate, the bot takes them all.
        """
        files = [None if content is None else parse(content, _NAME) for content in (bot, rival)]
        model, other = (
            self._random if file is None else file.model_for(self._encoding, _NAME) for file in files
        )
        rewards = next((file.rewards for file in files if file is not None), Rewards(is_contested=True))
        plan, script, seats = match_plan(
            self._encoding, rewards.is_contested, games, seed, push, rival_barred
        )
        parts = np.array_split(plan, max(1, min(_MATCH_SHARDS, games // _FEWEST_MATCH_GAMES)))
        done = list(self._run([Shard(model, other, rewards, part, script) for part in parts]))
        results = np.concatenate([shard.results for shard in done])
        return Played(
            seats,
            plan[:, SEED],
            results[..., VERDICT],
            results[..., RETURN],
            results[..., SCORE],
            [history for shard in done for history in shard.histories()],
            sum(shard.work(self._step_seconds) for shard in done),
        )
