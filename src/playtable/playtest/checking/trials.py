"""Seeded random games, watched for what should not happen and for what never does."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any, Final

from playtable.engine import Action, LoadedGame, State
from playtable.engine.arguments import quoted
from playtable.engine.display.pictures import Look, picture_of
from playtable.engine.internals import build_of, has_secrets, live_rules_of, position_of
from playtable.engine.loading.purity import impurity_at, suspected_changes
from playtable.errors import RulesFault
from playtable.playtest.checking.findings import Finding, Severity
from playtable.playtest.checking.leaks import find_leaks, finding_of, unseen_reads
from playtable.playtest.checking.outlines import Outline
from playtable.scene.registry import drawing_of

# Phases, views and the reason for a draw exist only under CPython, which is slow. So games are followed
# there only up to this many actions for each game that was asked for, and the rest are just played.
_WATCHED_ACTIONS: Final = 20
_DESCRIBED_EVERY: Final = 20
_IMAGINED_EVERY: Final = 13
"""So often a game with secrets is also played on from a bot's guess at them, for this many actions."""
_SUSPECTS_EVERY: Final = 5
"""So often a `legal` or the like that seems to change something is tried."""
_TWIN_STEPS: Final = 10
"""For each game that was asked for, twins of watched games are played for this many steps."""
_TWIN_STEPS_PER_GAME: Final = 60
_ENOUGH_CUT_OFF: Final = 3
# A quick run begins no game after this many actions. Counting them, not seconds, keeps it repeatable.
_QUICK_ACTIONS: Final = {"compiled": 30_000, "interpreted": 3_000}


class Trials:
    def __init__(self, outline: Outline, seed: int, *, is_quick: bool) -> None:
        self.is_quick = is_quick
        self.outline = outline
        self.seed = seed
        self.played = 0
        self.watched = 0
        self.ended = 0
        self.has_overrun = False
        """Whether the rules ran out of time or memory, after which each further game could take seconds."""
        self.phases: set[str | None] = set()
        self.moves: set[str | None] = set()
        self.counts: Counter[tuple[str, str]] = Counter()
        self.examples: dict[tuple[str, str], Finding] = {}
        """The shortest game that shows each problem."""
        self.sampled: dict[tuple[str, str], Finding] = {}
        """The first example of each problem that is looked for only now and then, and so is not counted."""
        self._allowance = self._twin_allowance = 0
        self._offered: set[Action] = set()

    def play(self, game: LoadedGame, games: int, *, only_watched: bool = False) -> None:
        """With `only_watched`, stop as soon as the allowance is spent, even in the middle of a game."""
        reference = LoadedGame(build_of(game), "interpreted") if game.engine == "compiled" else game
        self._allowance, cut_off = games * _WATCHED_ACTIONS, 0
        self._twin_allowance, actions = games * _TWIN_STEPS, 0
        for _ in range(games):
            if self.is_quick and actions > _QUICK_ACTIONS[game.engine]:
                return
            seed = self.seed + self.played
            rng = random.Random(seed)
            self.played += 1
            try:
                state = self._watch(reference, game, seed, rng) if self._allowance > 0 else game.start(seed)
                while state.seat is not None and not only_watched:
                    seat = rng.choice(state.seats)
                    state.apply(self._pick(state, seat, rng), seat)
                cut_off += self._judge(state)
                actions += len(state.history)
            except RulesFault as fault:
                where, message = self.outline.locate(str(fault))
                self._found("fault", "error", where, message, fault.record)
                if isinstance(fault.__cause__, TimeoutError | MemoryError):
                    self.has_overrun = True
                    return
            if cut_off >= _ENOUGH_CUT_OFF or (only_watched and self._allowance <= 0):
                return

    def _watch(self, reference: LoadedGame, game: LoadedGame, seed: int, rng: random.Random) -> State:
        """Play under CPython, in step with the machine code if there is any, and give the faster state."""
        self.watched += 1
        twin = game.start(seed)
        state = twin if game is reference else reference.start(seed)
        step, states = 0, []
        purity_every = _SUSPECTS_EVERY if suspected_changes(game) else _DESCRIBED_EVERY
        while True:
            self.phases.add(live_rules_of(state).phase)
            if step % _DESCRIBED_EVERY == 0 or state.seat is None:
                self._look(state)
            if step % purity_every == 0 or state.seat is None:
                self._check_purity(state)
            if twin is not state and _standing(state) != _standing(twin):
                message = "the compiled rules and CPython disagree at the end of this game's record."
                self._found("disagreement", "error", self.outline.where, message, state.record())
                twin = state
            states.append(state.copy())
            if state.seat is None or self._allowance <= 0:
                self._check_secrecy(states, random.Random(seed))
                return state if state.seat is None else twin
            if step % _IMAGINED_EVERY == _IMAGINED_EVERY // 2 and has_secrets(state):
                self._imagine(twin, seed + step)
            seat = rng.choice(state.seats)
            action = self._pick(state, seat, rng)
            # Machine code goes first, since it notices an endless loop sooner.
            if twin is not state:
                twin.apply(action, seat)
            state.apply(action, seat)
            step += 1
            self._allowance -= 1

    def _imagine(self, state: State, seed: int) -> None:
        """Searching bots play on from guesses, which rules that declare too little let be impossible."""
        rng = random.Random(seed)
        try:
            guess = state.resample(rng.choice(state.seats), seed)
            for _ in range(_IMAGINED_EVERY):
                if guess.seat is not None:
                    guess.apply(rng.choice(guess.legal_actions()))
        except RulesFault as fault:
            where, message = self.outline.locate(str(fault))
            self._found("imagined", "warning", where, message, fault.record)

    def _look(self, state: State) -> None:
        """Showing a position must work, and must read nothing hidden."""
        state.view(state.seat)
        if drawing_of(type(live_rules_of(state))) is not None:
            picture_of(state, Look(seat=state.seat))
        for finding in unseen_reads(state):
            self._keep_first("unseen", finding)

    def _check_purity(self, state: State) -> None:
        if problem := impurity_at(state):
            self._keep_first("impure", Finding("error", *self.outline.locate(problem), state.record()))

    def _check_secrecy(self, states: list[State], rng: random.Random) -> None:
        if self._twin_allowance > 0 and has_secrets(states[-1]):
            self._twin_allowance -= _TWIN_STEPS_PER_GAME
            for leak in find_leaks(states, rng, _TWIN_STEPS_PER_GAME):
                self._keep_first(leak.channel, finding_of(leak, self.outline))

    def _keep_first(self, kind: str, finding: Finding) -> None:
        self.sampled.setdefault((kind, finding.where), finding)

    def _pick(self, state: State, seat: int, rng: random.Random) -> Action:
        legal = state.legal_actions(seat)
        if len(self.moves) < len(self.outline.moves):
            fresh = set(legal) - self._offered
            self._offered |= fresh
            self.moves |= {self.outline.move_of(state.game, action) for action in fresh} - {None}
        action_space = build_of(state.game).actions.action_space
        action = rng.choice(legal)
        # A move that bots never make, such as resigning, would end most games before they had begun.
        if not action_space.is_for_bots(action.number):
            action = rng.choice([other for other in legal if action_space.is_for_bots(other.number)] or legal)
        return action

    def _judge(self, state: State) -> bool:
        """Note how a game ended, and say whether it was cut off."""
        result = state.result
        if result is None:
            return False
        if result.outcome == "cut-off":
            message = f"the game had not ended after {state.game.max_actions:,} actions."
            self._found("endless", "warning", self.outline.ending, message, state.record())
            return True
        if result.outcome == "stuck":
            message = "the game is stuck: no rule has ended it, and nobody has a legal move."
            self._found("stuck", "error", self.outline.ending, message, state.record())
        else:
            self.ended += 1
        return False

    def _found(
        self, kind: str, severity: Severity, where: str, message: str, record: dict[str, Any] | None
    ) -> None:
        key = (kind, where)
        self.counts[key] += 1
        if key not in self.examples or _length(record) < _length(self.examples[key].record):
            self.examples[key] = Finding(severity, where, message, record)

    def findings(self) -> list[Finding]:
        found = list(self.sampled.values())
        for key, example in self.examples.items():
            if key[0] == "imagined":
                # A line that fails in real games too says nothing about the guesses.
                found += [] if ("fault", key[1]) in self.examples else [example]
                continue
            # Random play can wander for long in a sound game, but then some game ends.
            severity = example.severity if self.ended else "error"
            message = f"{example.message} ({self.counts[key]:,} of {self.played:,} games)"
            found.append(Finding(severity, example.where, message, example.record))
        for name, where in self.outline.phases.items():
            if name not in self.phases:
                message = f"the phase {quoted(name)} was never played in the first {self.watched:,} games."
                found.append(Finding("note", where, message))
        for method, (name, where) in self.outline.moves.items():
            if method not in self.moves:
                message = f"the move {quoted(name)} was never legal in {self.played:,} random games."
                found.append(Finding("note", where, message))
        return found


def _standing(state: State) -> object:
    return (
        state.result,
        position_of(state).chance_hash,
        [(seat, state.legal_actions(seat)) for seat in state.seats],
    )


def _length(record: dict[str, Any] | None) -> int:
    return len(record["actions"]) if record else 0
