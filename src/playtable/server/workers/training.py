"""A worker's job of training a table's hard bot, and trying it against the search that it would replace."""

from __future__ import annotations

import contextlib
import itertools
import statistics
import time
from pathlib import Path
from typing import Final

from playtable.bots import make_bot
from playtable.engine import LoadedGame
from playtable.engine.game import load_source
from playtable.errors import UsageError
from playtable.files import write_atomically
from playtable.server.tables.match import Data
from playtable.server.workers import caps
from playtable.server.workers.loading import COMPILING_SECONDS, MOST_ACTIONS, rules_at_version

_TRIAL_SHARE: Final = 0.25
_TRIAL_BUDGET: Final = "5ms"
_FEWEST_TRIALS: Final = 4
_MOST_TRIALS: Final = 200


def learn(rules: Data, players: int, file: str, best: str, seconds: float) -> Data:
    """Train on from `file`, and copy it to `best` if it then beats the search, all in about `seconds`."""
    from playtable.learning import train

    source = rules_at_version(rules["reference"], rules["version"]).source
    caps.allow(2 * (COMPILING_SECONDS + seconds))
    game, run = load_source(source, players, None, "compiled", MOST_ACTIONS), None
    caps.renew_memory()
    learning = seconds * (1 - _TRIAL_SHARE)
    with contextlib.suppress(UsageError):  # There is no such file yet, or the rules have changed too much.
        run = train(game, file, seconds=learning, start=file)
    run = run or train(game, file, seconds=learning)
    is_contested = not run.checkpoints or run.checkpoints[-1].is_contested
    if is_better := _beats_search(game, file, is_contested, time.monotonic() + seconds * _TRIAL_SHARE):
        write_atomically(Path(best), Path(file).read_bytes())
    return {"is_better": is_better, "is_improving": run.is_improving}


def _beats_search(game: LoadedGame, file: str, is_contested: bool, deadline: float) -> bool:
    """Return whether a trained bot is ahead of plain search at equal time, by over a standard error."""
    trained, search, seats = f"{file}:{_TRIAL_BUDGET}", f"mcts:{_TRIAL_BUDGET}", range(game.players)
    edges: list[float] = []
    for seed in itertools.count():
        if len(edges) >= (_MOST_TRIALS if time.monotonic() < deadline else _FEWEST_TRIALS):
            break
        if is_contested:
            own = seed % game.players
            payoffs = _payoffs(
                game, seed // game.players, [trained if seat == own else search for seat in seats]
            )
            edges.append(payoffs[own] - statistics.fmean(payoffs))
        else:
            first, second = (
                _payoffs(game, seed, [spec] * game.players, by_score=True) for spec in (trained, search)
            )
            edges.append(first[0] - second[0])
    return statistics.fmean(edges) > statistics.stdev(edges) / float(len(edges) ** 0.5)


def _payoffs(game: LoadedGame, seed: int, specs: list[str], *, by_score: bool = False) -> list[float]:
    state, bots = game.start(seed), [make_bot(spec, seed) for spec in specs]
    while (seat := state.seat) is not None:
        state.apply(bots[seat].choose(state, seat), seat)
    assert state.result is not None
    return list((by_score and state.result.scores) or state.result.returns)
