"""Each game's sampler: when a sample needs a history, the replayer that finds one, and the seats' beliefs."""

from __future__ import annotations

import functools
import random
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from cachetools import LRUCache

from playtable import compiler
from playtable.compiler.digests import field_code
from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.records.history import Outcomes, Step, moves_of, steps_to
from playtable.engine.running.backends import (
    Deal,
    Event,
    Position,
    Runtime,
    compiled_runtime,
    interpreted_runtime,
)
from playtable.engine.sampling.anchors import Anchor
from playtable.engine.sampling.beliefs import Belief
from playtable.engine.sampling.card_actions import CardActions
from playtable.engine.sampling.digester import Blinds
from playtable.engine.sampling.histories import History
from playtable.engine.sampling.observations import SeatObserver
from playtable.engine.sampling.replayer import ENTRIES, Replayer
from playtable.engine.sampling.trials import Trials, true_tape
from playtable.errors import CompileError, RulesFault
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.nodes import Node
from playtable.rules.schema.shuffles import may_shuffle_a_list
from playtable.rules.secrets import Pack, Secret

if TYPE_CHECKING:
    from playtable.engine.loading.builds import Build
    from playtable.engine.state import State

_KEPT_BELIEFS: Final = 64
_LONG_GAME_EFFORT: Final = 1_500
"""The most moves that are replayed for one history of a long game, where no exact draw can be hoped for."""

_Key = tuple[Step, int, Runtime, bool]
"""The last step of a move, a seat, the replayer, and whether histories may begin at an anchor."""


class Draw(NamedTuple):
    """Histories that a seat cannot tell from a state's own."""

    histories: Iterator[History]
    """They are found as they are asked for. There are none where dealing afresh does as well or better."""
    anchor: Anchor | None = None
    """Where they begin, if not at the set-up."""
    is_unfitted: bool = False
    """Whether no history was found to fit all that the seat has seen, so that these are only the nearest."""


class Sampler:
    """Finds histories for the states of one build. It may be used from several threads."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self._lock = threading.RLock()
        self._runtimes: dict[bool, Runtime] = {}
        self._beliefs = LRUCache[_Key, Belief](_KEPT_BELIEFS)
        self._ready = LRUCache[_Key, Belief](_KEPT_BELIEFS // 4)

    # Whether a history is needed

    @functools.cached_property
    def hides_plain_values(self) -> bool:
        """Whether the rules keep something unseen outside any pile or `Secret`."""
        hidden_states = flow_of(self.build.rules).secrets.hidden_states
        return self._hides_what_no_deal_changes or not all(hidden.has_tokens for hidden in hidden_states)

    @functools.cached_property
    def _hides_what_no_deal_changes(self) -> bool:
        flow = flow_of(self.build.rules)
        policy = flow.concealment.policy
        return (
            bool(policy.secret_attributes)
            or any((policy.adds_by_chance, policy.adds_drawn_cards, policy.keeps_drawn_cards))
            or (may_shuffle_a_list(flow.game) and any(node.is_shuffled for node in self.build.schema.nodes()))
        )

    def needs_history(self, position: Position, seat: int) -> bool:
        """Whether dealing the unseen cards afresh might give away the truth, or forget something seen.

        A game that calls `rule_out` or `tell` is trusted to have declared what plays from a hand prove.
        """
        policy = flow_of(self.build.rules).concealment.policy
        if self.hides_plain_values:
            return True
        is_waiting = position.checkpoint is not None
        if not policy.declares_proofs and (
            policy.words_use_cards or (is_waiting and policy.asks_over_hidden_chance)
        ):
            return True
        runner = position.runtime.runner()
        if runner.enter(position, changing=False).is_inferring(seat, policy.declares_proofs):
            return True
        if not is_waiting or policy.declares_proofs:
            return False
        # A waiting move is run again on a deal that is made before it.
        runner.put(position.checkpoint)
        return runner.simulator.is_inferring(seat, False)

    # Finding histories

    def draw(
        self,
        state: State,
        seat: int,
        seed: int,
        count: int,
        effort: int,
        *,
        is_whole: bool = False,
        is_forced: bool = False,
    ) -> Draw:
        """Draw up to `count` histories, replaying about `effort` moves.

        Args:
            is_whole: Begin them at the set-up, and never at an anchor.
            is_forced: Draw them even where dealing afresh would do as well.
        """
        if not is_forced and not self.needs_history(state._position, seat):
            return Draw(iter(()))
        if state._opening.arrange is not None:
            return Draw(iter(()))
        trials, rng = self.trials(state), random.Random(seed & (1 << 64) - 1)
        belief = self._belief(state, seat, is_whole=is_whole, is_fitted=False)
        if belief is None or not belief.seen:
            return Draw(iter(()), None, belief is None or belief.is_blind)
        if (proposals := belief.proposals(trials, rng, count, effort)) is not None:
            return Draw(proposals, belief.anchor)
        belief = self._belief(state, seat, is_whole=is_whole, is_fitted=True)
        if belief is None or not belief.history.tapes:
            return Draw(iter(()), None, True)
        if not belief.looks_alike and self._can_redeal(state, seat):
            return Draw(iter(()), None, True)
        if belief.is_lost:
            return Draw(iter([belief.history]), belief.anchor, True)
        particles = belief.particles(trials, rng)
        effort = effort if particles.is_short else min(effort, count * _LONG_GAME_EFFORT)
        return Draw(particles.draw(count, effort, belief.pool), belief.anchor, belief.waived > 0)

    def _can_redeal(self, state: State, seat: int) -> bool:
        """Whether only cards are hidden, and can be dealt afresh. Secrets guessed apart may clash."""
        hidden_states = flow_of(self.build.rules).secrets.hidden_states
        if (
            self._hides_what_no_deal_changes
            or not hidden_states
            or any(isinstance(hidden, Secret) for hidden in hidden_states)
        ):
            return False
        try:
            state._redealt(seat, 0)
        except RulesFault:
            return False
        return True

    def _belief(self, state: State, seat: int, *, is_whole: bool, is_fitted: bool) -> Belief | None:
        """Return a seat's belief, or None if the state is no outcome of play: it was arranged, or redealt."""
        if state._opening.arrange is not None:
            return None
        trials, last = self.trials(state), state._last
        can_renew = not self.hides_plain_values
        can_anchor = can_renew and not is_whole
        key = seat, trials.runner.runtime, can_anchor
        with self._lock:
            if (ready := self._ready.get((last, *key))) is not None:
                return ready
            known: Step | None = last
            while known is not None and (known, *key) not in self._beliefs:
                known = known.previous
            belief = None if known is None else self._beliefs[known, *key]
        steps = steps_to(last, known)
        if any(step.resampled and not (can_anchor and isinstance(step.number, Deal)) for step in steps):
            return None
        moves = moves_of(steps)
        if belief is None:
            belief = Belief(trials, state._opening, seat, can_renew=can_renew, can_anchor=can_anchor)
        waiting = [moves.pop()] if last.is_waiting else []
        if moves:
            belief, known = belief.extended(trials, moves), moves[-1][-1]
        belief = belief.fitted(trials) if is_fitted else belief
        if known is not None:
            with self._lock:
                self._beliefs[known, *key] = belief
        belief = belief.extended(trials, waiting) if waiting else belief
        if is_fitted:
            belief = belief.fitted(trials).ready(trials)
            with self._lock:
                self._ready[last, *key] = belief
        return belief

    def another_past(self, state: State, seat: int) -> tuple[Outcomes, list[Event]] | None:
        """Return chance and actions that a seat cannot tell from a state's own, or None if none are found."""
        steps = steps_to(state._last)
        if state._opening.arrange is not None or any(step.resampled for step in steps):
            return None
        if state._has_secrets():
            belief = self._belief(state, seat, is_whole=True, is_fitted=True)
            is_exact = belief is not None and not belief.is_lost and not belief.waived
            return (belief.history.outcomes, belief.history.events) if belief and is_exact else None
        # The seat has seen all that happened, so only the seed is to be left out.
        outcomes: list[int | tuple[int, ...]] = []
        if state._last.chance_hash:
            trials = self._trials_of(self._runtime(is_compiled=False))
            trials.runner.put(trials.opening(state._opening, seat, is_planned=False))
            for move, own in enumerate(moves_of(steps)):
                if (seen := trials.observe(true_tape(move, own))) is None:
                    return None
                outcomes += seen[0].outcomes
        return tuple(outcomes), [step.event for step in steps[1:]]

    # The replayer

    def prepare(self, state: State) -> None:
        """Compile the replayer now, if a sample of this game may come to need it."""
        flow = flow_of(self.build.rules)
        if self.hides_plain_values or (
            flow.secrets.hidden_states and not flow.concealment.policy.declares_proofs
        ):
            self.trials(state)

    @functools.cached_property
    def _card_actions(self) -> CardActions:
        hidden_states = flow_of(self.build.rules).secrets.hidden_states
        packs = [hidden for hidden in hidden_states if isinstance(hidden, Pack)]
        return CardActions(self.build.actions.action_space, packs)

    def trials(self, state: State) -> Trials:
        """Return this thread's replayer for a state's game."""
        return self._trials_of(self._runtime(is_compiled=state.game._runtime.is_compiled))

    def _trials_of(self, runtime: Runtime) -> Trials:
        runner = runtime.runner()
        if Trials not in runner.companions:
            runner.companions[Trials] = Trials(runner, self._card_actions)
        trials: Trials = runner.companions[Trials]
        return trials

    def _runtime(self, *, is_compiled: bool) -> Runtime:
        with self._lock:
            if is_compiled not in self._runtimes:
                self._runtimes[is_compiled] = self._make_runtime(is_compiled)
            return self._runtimes[is_compiled]

    def _make_runtime(self, is_compiled: bool) -> Runtime:
        copier = self.build.copier
        rules = copier.copy(self.build.rules)
        flow = flow_of(rules)
        first_serials = [0] * (flow.secrets.token_count + 1)
        for pack in [hidden for hidden in flow.secrets.hidden_states if isinstance(hidden, Pack)]:
            for serial in pack.serials:
                first_serials[serial] = pack.serials[0]
        observer = flow.secrets.observer = SeatObserver(self._blinds(), first_serials)
        flow.chance = observer.chance
        if not is_compiled:
            return interpreted_runtime(rules, copier, Replayer)
        try:
            return compiled_runtime(compiler.compile_program(Replayer(SnapshotStore(rules, copier)), ENTRIES))
        except CompileError:
            # An attribute or a line of text that play never needs may be any Python.
            return self._runtime(is_compiled=False)

    def _blinds(self) -> Blinds:
        root = self.build.schema.root
        fixed = [
            name for name, node in root.fields.items() if not any(each.can_change for each in node.walk())
        ]
        codes = {
            field_code(cls, name)
            for holder in root.walk()
            for name, node in holder.fields.items()
            if _holds_shuffled_lists(node)
            for base in (type(self.build.rules),) * (holder is root) or holder.classes
            for cls in _with_subclasses(base)
        }
        return Blinds((*sorted(Game.__annotations__), *fixed), tuple(sorted(codes)))


def _holds_shuffled_lists(node: Node) -> bool:
    """Whether a node is a shuffled list, or a list, dict or tuple that holds some."""
    inner = [node.item] if node.item else [part for name, part in node.fields.items() if name.isdigit()]
    return node.is_shuffled or any(map(_holds_shuffled_lists, inner))


def _with_subclasses(cls: type) -> list[type]:
    children: list[type] = type.__subclasses__(cls)
    return [cls, *(each for child in children for each in _with_subclasses(child))]
