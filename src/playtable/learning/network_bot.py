"""The search guided by a network of the user's own, in PyTorch, JAX or anything else."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from playtable import compiler
from playtable.bots.base import Bot
from playtable.bots.determinizations import Determinizations, searchable
from playtable.engine import State
from playtable.engine.arguments import checked_number, checked_seed, quoted
from playtable.engine.internals import build_of
from playtable.engine.records.fault_messages import fault_of
from playtable.engine.running.backends import Runner
from playtable.errors import PlaytableError, UsageError
from playtable.learning.batched_search import ENTRIES, BatchedSearch
from playtable.learning.encoding import Encoding, Reals, companion, flat
from playtable.learning.following import Follower
from playtable.rl.observing import CompiledObserver

Evaluate: TypeAlias = Callable[[Reals, NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]

_MOST_STATES: Final = 1_024
_MOST_ITERATIONS: Final = 1 << 30
_SPARE_FEATURES: Final = 4_096


class Searched(NamedTuple):
    """What a search found, with a row for each state."""

    policies: Reals
    """Each action's share of the visits, in shape (states, actions)."""
    values: Reals
    """The mean return to the seat that is to act, in shape (states,)."""


class NetworkBot(Bot):
    """Searches as a trained bot does, and has a function of yours evaluate the leaves in batches.

    Args:
        evaluate: Is given observations, in shape (leaves, size), and masks of the legal actions, in shape
            (leaves, actions). It returns priors in the shape of the masks, and each seat's expected return
            in shape (leaves, players), counting from the seat that observes. In a game for one or two, the
            values may be that seat's alone, in shape (leaves,): a second seat gets their negation.
        iterations: How many each search runs.
        batch: About how many leaves to evaluate at once. Every state that is searched gives at least one.
        seed: Decides its samples and choices. By default, a fresh one.
    """

    def __init__(
        self, evaluate: Evaluate, iterations: int = 200, batch: int = 16, seed: int | None = None
    ) -> None:
        if not callable(evaluate):
            raise UsageError(
                f"Give a function from observations and masks to priors and values, not {quoted(evaluate)}."
            )
        super().__init__("", checked_seed(seed))
        self._evaluate = evaluate
        self._iterations = checked_number(iterations, "iterations", 0, _MOST_ITERATIONS)
        self._batch = checked_number(batch, "batch", 1, 1 << 16)
        self._follower = Follower()

    def search(self, states: Sequence[State]) -> Searched:
        """Search some states of one game side by side, each for its `seat`, so that they share batches.

        Raises:
            UsageError: If a game is over, or `evaluate` returns arrays that do not fit.
        """
        if not isinstance(states, Sequence) or not 0 < len(states) <= _MOST_STATES:
            raise UsageError(f"Give a list of 1 to {_MOST_STATES:,} states.")
        seats = []
        for index, state in enumerate(states):
            if not isinstance(state, State) or state.seat is None:
                raise UsageError(f"`states[{index}]` must be a state of a game that is not over.")
            if build_of(state.game) is not build_of(states[0].game):
                raise UsageError(f"`states[{index}]` is of another game than the first. Load it only once.")
            seats.append(state.seat)
        return self._search(states, seats)

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        if len(offered) == 1:
            return offered[0]
        [shares], _ = self._search([state], [seat])
        if not Encoding.of(state.game).has_secrets:
            return int(shares.argmax())
        # A seat with secrets must mix, or its choices would give them away.
        totals = shares.cumsum(dtype=float)
        return int(totals.searchsorted(self._rng.fraction() * totals[-1], side="right"))

    def _search(self, states: Sequence[State], seats: Sequence[int]) -> Searched:
        game = states[0].game
        size, actions = CompiledObserver.of(build_of(game)).layout.size, game.action_count
        each = max(1, self._batch // len(states))
        observations = np.zeros((each * len(states), size), np.float32)
        masks = np.zeros((len(observations), actions), np.bool_)
        room = 2 * size + _SPARE_FEATURES
        arrays = (*map(flat, (observations, masks, np.zeros(room, np.int64), np.zeros(room, np.float32))),)
        with contextlib.ExitStack() as stack:
            searches = [
                self._begin(state, seat, index, stack)
                for index, (state, seat) in enumerate(zip(states, seats, strict=True))
            ]
            # The first round evaluates the roots.
            for count in (0, *(min(each, left) for left in range(self._iterations, 0, -each))):
                rows = [0]
                with _reporting_faults():
                    for search in searches:
                        rows.append(rows[-1] + search.gather(count, rows[-1], *arrays))
                if rows[-1]:
                    priors, values = self._evaluated(
                        observations[: rows[-1]], masks[: rows[-1]], game.players
                    )
                    for search, row in zip(searches, rows, strict=False):
                        search.absorb(row, flat(masks), flat(priors), flat(values))
        weights = np.zeros((len(states), actions), np.float32)
        means = [search.conclude(row, flat(weights)) for row, search in enumerate(searches)]
        return Searched(weights / weights.sum(1, keepdims=True), np.array(means, np.float32))

    def _begin(self, state: State, seat: int, index: int, stack: contextlib.ExitStack) -> BatchedSearch:
        """Return a search that is begun on a runner of its own, which keeps its samples within `stack`."""
        seed, encoding = self._rng.word(), Encoding.of(state.game)
        state = searchable(state, seat, seed)
        shared, position = self._follower.follow(state, encoding.game)
        runners: list[Runner] = shared.companions.setdefault(NetworkBot, [])
        while len(runners) <= index:
            runners.append(shared.runtime.new_runner())
        runner, drawn = runners[index], Determinizations(state, seat, seed, self._iterations, bool)
        self._count_samples(len(drawn.histories), drawn.is_unfitted)
        search, size = (
            companion(runner, BatchedSearch, ENTRIES),
            CompiledObserver.of(build_of(state.game)).layout.size,
        )
        with _reporting_faults():
            stack.enter_context(drawn.kept_in(runner))
            runner.enter(position)
            search.begin(seat, seed, encoding.has_secrets, size, state.game.action_count)
        return search

    def _evaluated(self, observations: Reals, masks: NDArray[np.bool_], players: int) -> tuple[Reals, Reals]:
        """Return the network's priors, normalised over the legal actions, and its values for every seat."""
        answer: Any = self._evaluate(observations.copy(), masks.copy())
        try:
            priors, values = (np.asarray(part).astype(np.float32, order="C") for part in answer)
        except (TypeError, ValueError, RuntimeError) as error:
            raise UsageError(
                f"`evaluate` must return two arrays, or tensors that are detached and on the CPU: {error}"
            ) from None
        if players <= 2 and values.shape in ((len(masks),), (len(masks), 1)):
            values = values.reshape(-1, 1) * np.array([1, -1][:players], np.float32)
        if priors.shape != masks.shape or values.shape != (len(masks), players):
            raise UsageError(
                f"`evaluate` must return priors in shape {masks.shape} and values in shape "
                f"{(len(masks), players)}, not {priors.shape} and {values.shape}."
            )
        priors = np.where(masks, priors, np.float32(0))
        if not (np.isfinite(values).all() and np.isfinite(priors).all() and priors.min() >= 0):
            raise UsageError(
                "`evaluate` returned NaN, infinity or a negative prior. Give probabilities, not logits."
            )
        priors = np.where(priors.any(1, keepdims=True), priors, masks)
        return priors / priors.sum(1, keepdims=True), values


@contextlib.contextmanager
def _reporting_faults() -> Iterator[None]:
    """A fault of the rules names their line. It has no record, which would take the network to repeat."""
    try:
        yield
    except PlaytableError:
        raise
    except Exception as error:
        cause = error.exception() if isinstance(error, compiler.NativeFault) else error
        raise fault_of(cause) from cause
