"""Playing a guessing game, such as Mastermind: one that the seat could win at once, if only it knew how.

A tree search is of little use there. Its playouts never guess right, and it does not see what a wrong guess
teaches. So each sample gives its winning guess, and of those the bot makes the one whose answer should leave
the fewest samples possible. A guess may take several actions, as when it is made peg by peg.
"""

from __future__ import annotations

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Final

from playtable.bots.determinizations import Determinizations
from playtable.bots.linking import linked_to
from playtable.bots.winning_plans import ENTRIES, LONGEST_PLAN, WinFinder
from playtable.engine.internals import build_of, last_step_of, offered_to, position_of
from playtable.engine.records.history import steps_to
from playtable.engine.running.backends import Runner
from playtable.engine.sampling.replayer import NOT_WON, OTHERS_TO_ACT, TO_ACT
from playtable.engine.state import State
from playtable.rules.flow.chance import derive_seed
from playtable.rules.game import flow_of
from playtable.rules.secrets import Pack

Plan = tuple[int, ...]
Outlook = tuple[int, int, int]

_FEWEST_PLANS: Final = 20
"""Among fewer possible guesses than this, the tree search finds its own way."""
_STEPS_PER_ITERATION: Final = 40
_FIRST_STEPS_PER_ITERATION: Final = 10
"""What a game that is no guessing game may spend on finding that out."""
_MOST_GUESSES: Final = 100
_COST_OF_LOSING: Final = 10.0
"""In guesses."""
_LONGEST_PAUSE: Final = 32


def _finder_of(runner: Runner) -> WinFinder:
    if WinFinder not in runner.companions:
        runner.companions[WinFinder] = linked_to(runner, WinFinder, ENTRIES)
    finder: WinFinder = runner.companions[WinFinder]
    return finder


class Guesser:
    """One bot's guesses. It looks for them less and less often in a game that seems to have none."""

    def __init__(self) -> None:
        self._plan: Plan = ()
        self._past: list[tuple[int, int]] = []
        """The events after which the rest of the plan is due."""
        self._pause = self._next_pause = 0

    def go_on(self, state: State, seat: int) -> int | None:
        """Return the next action of a guess that is under way."""
        if not self._plan:
            return None
        (number, *rest), past = self._plan, _events_of(state)
        self._plan = tuple(rest) if past == self._past else ()
        if past != self._past:
            return None
        self._past = [*past, (seat, number)]
        return number

    def guess(
        self, drawn: Determinizations, seat: int, seed: int, iterations: int, is_late: Callable[[], bool]
    ) -> int | None:
        """Return the first action of the best guess, or None if this is no position for guessing."""
        state = drawn.state
        flow = flow_of(build_of(state.game).rules)
        has_packs = any(isinstance(hidden, Pack) for hidden in flow.secrets.hidden_states)
        longest = 1 if has_packs else LONGEST_PLAN
        if (
            not (drawn.histories or flow.secrets.hidden_states)
            or flow.plan.guidance
            or flow.plan.lookahead
            or (has_packs and len(offered_to(state, seat)) < _FEWEST_PLANS)
        ):
            return None
        if self._pause:
            self._pause -= 1
            return None
        guesses, plan_count = _winning_plans(drawn, seat, seed, iterations, longest, is_late)
        # One sure win among few plans is left to the search, which may know of a better score.
        is_worth_it = len(guesses) > 1 or 4 * plan_count > iterations
        if guesses and is_worth_it:
            if not drawn.histories:
                drawn = Determinizations(state, seat, seed, iterations, is_late, is_forced=True)
            self._plan = _most_telling(drawn, guesses, offered_to(state, seat))
        self._pause, self._next_pause = (
            (0, 0) if guesses else (self._next_pause, min(2 * self._next_pause + 1, _LONGEST_PAUSE))
        )
        self._past = _events_of(state) if self._plan else []
        return self.go_on(state, seat)


def _events_of(state: State) -> list[tuple[int, int]]:
    return [step.event for step in steps_to(last_step_of(state))[1:] if not step.resampled]


def _winning_plans(
    drawn: Determinizations, seat: int, seed: int, iterations: int, longest: int, is_late: Callable[[], bool]
) -> tuple[list[Plan], float]:
    """Return the different plans that win in some samples, and among how many each was found."""
    position = position_of(drawn.state)
    runner, plan = position.runtime.runner(), array("q", bytes(8 * LONGEST_PLAN))
    finder, plans = _finder_of(runner), dict[Plan, None]()
    try:
        runner.enter(position)
        with drawn.kept_in(runner):
            finder.begin(seat, _FIRST_STEPS_PER_ITERATION * iterations)
            length = finder.find(seed, longest, plan)
            plan_count = finder.plans_alike()
            if length <= 0 or plan_count < _FEWEST_PLANS:
                return [], 0
            plans[tuple(plan[:length])] = None
            runner.enter(position)
            finder.begin(seat, _STEPS_PER_ITERATION * iterations)
            for attempt in range(_MOST_GUESSES):
                found = -1 if is_late() else finder.find(derive_seed(seed, attempt), length, plan)
                if found < 0:
                    break
                if found != length:
                    return [], 0
                plans[tuple(plan[:length])] = None
    except Exception:
        return [], 0  # The search will meet the same fault, and can explain it.
    return list(plans), plan_count


def _most_telling(drawn: Determinizations, guesses: list[Plan], offered: Sequence[int]) -> Plan:
    """Return the plan after which the fewest guesses should be needed, or none if guessing is not all."""
    if not drawn.histories:
        return ()
    build = build_of(drawn.state.game)
    trials, meaning = build.sampler.trials(drawn.state), build.actions.action_space.meaning
    is_single = len(guesses[0]) == 1
    if is_single:
        # A move of another kind, such as a question, may teach more than any guess.
        kinds = {meaning(number)[0] for (number,) in guesses}
        others = [(number,) for number in offered if meaning(number)[0] not in kinds]
        guesses = guesses + others[:: 1 + len(others) // _MOST_GUESSES]
    weights = Counter(bytes(history.script) for history in drawn.histories)
    worlds: Counter[tuple[Outlook, ...]] = Counter()
    for script, history in {bytes(history.script): history for history in drawn.histories}.items():
        worlds[tuple(trials.outlooks(history, guesses))] += weights[script]
    costs = []
    for index in range(len(guesses)):
        answers: defaultdict[Outlook, list[int]] = defaultdict(list)
        for outlooks, weight in worlds.items():
            answers[outlooks[index]].append(weight)
        learns_on_the_way = len({earlier for earlier, _, _ in answers}) > 1
        if learns_on_the_way or any(standing == OTHERS_TO_ACT for _, _, standing in answers):
            return ()
        costs.append(sum(sum(alike) * _guesses_left(key[2], len(alike)) for key, alike in answers.items()))
    best = costs.index(min(costs))
    may_lose = any(outlooks[best][2] == NOT_WON for outlooks in worlds)
    return () if may_lose and not is_single else guesses[best]


def _guesses_left(standing: int, worlds: int) -> float:
    """Estimate how many more guesses it takes to tell so many worlds apart, and name the right one."""
    if standing == TO_ACT:
        return 1 + math.log(worlds) / 2
    return _COST_OF_LOSING if standing == NOT_WON else 0.0
