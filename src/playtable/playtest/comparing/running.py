"""Running a comparison, from its arguments to its findings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from playtable.bots import BotSpec
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number
from playtable.engine.loading.find_game import GameSpec
from playtable.errors import UsageError
from playtable.playtest.balance.planning import games_in_a_minute
from playtable.playtest.comparing.comparison import Comparison, comparison_of
from playtable.playtest.comparing.pairs import Pairing, PairTally
from playtable.playtest.running.checkpoints import Checkpoint, FileSpec, rotation_for, seed_for
from playtable.playtest.running.identity import identity_of
from playtable.playtest.running.lineup import lineup_for
from playtable.playtest.running.runner import Interrupted
from playtable.playtest.running.scheduler import MOST_GAMES, ClusterSpec, JobScheduler
from playtable.playtest.running.series import Series


def compare(
    before: LoadedGame | GameSpec,
    after: LoadedGame | GameSpec,
    games: int | None = None,
    bots: BotSpec | Sequence[BotSpec] = "mcts:200",
    *,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> Comparison:
    """Play two versions of a game on the same seeds, and say what changed and by how much.

    Each version plays the games that `playtest` would, and the other arguments are as there.

    Args:
        games: How many of each. By default, as many as fit in about a minute on two cores.
        progress: Called often, on this thread, with the count of finished pairs and of all pairs.
    """
    seed = seed_for(seed, checkpoint)
    old, new = (game if isinstance(game, LoadedGame) else load(game) for game in (before, after))
    if old.players != new.players:
        raise UsageError(
            f"One version has {old.players} seats and the other {new.players}, so they cannot be paired. "
            "Give both the same number of players."
        )
    lineup = lineup_for(old, bots, rotation_for(rotate, checkpoint))
    if games is None:
        games = max(1, min(games_in_a_minute(game, lineup) for game in (old, new)) // 2)
        games += -games % old.players if lineup.rotate else 0
    wanted = checked_number(games, "games", 1, MOST_GAMES)
    pairing = Pairing(Series(old, lineup, seed), Series(new, lineup, seed))
    shown = None if progress is None else lambda finished: progress(finished, wanted)
    with (
        JobScheduler(workers, cluster) as scheduler,
        Checkpoint(checkpoint, "compare", lambda: _identity(pairing)) as kept,
    ):
        tally = kept.gather(scheduler, pairing, "pairs", PairTally(), wanted, shown)
    comparison = comparison_of(pairing, tally, wanted)
    if comparison.interrupted:
        raise Interrupted(comparison)
    return comparison


def _identity(pairing: Pairing) -> dict[str, Any]:
    second = {f"second version's {name}": value for name, value in identity_of(pairing.after).items()}
    return identity_of(pairing.before) | second
