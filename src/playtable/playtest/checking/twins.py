"""Pairs of games that differ only in what some seats have neither seen nor been told.

A twin replays a game with one outcome of chance, or one secret action, changed. It does not use the bots'
samples, so it can test those too.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from playtable.engine import State
from playtable.engine.display.views import data_of
from playtable.engine.internals import build_of, live_rules_of, opening_of
from playtable.engine.running.backends import interpreted_runtime
from playtable.errors import PlaytableError
from playtable.rules.events import CardsMoved, Revealed
from playtable.rules.flow.chance import Chance
from playtable.rules.flow.log import LogEntry, entries
from playtable.rules.game import flow_of
from playtable.rules.schema.nodes import Part
from playtable.rules.schema.project import project
from playtable.rules.secrets import Hand, Secret
from playtable.rules.secrets.piles import Place
from playtable.rules.secrets.visibility import direct_knowledge, sees_into

T = TypeVar("T")
Viewer: TypeAlias = int | None
"""A seat, or None for a spectator."""

_STANDING: Final = ("phase_index", "turn_number", "turn_owner", "eliminated")


class _Draw(NamedTuple):
    step: int
    outcome: int | tuple[int, ...]
    """A number, or a shuffle's order."""
    possible: range


class _NotedChance(Chance):
    def __init__(self) -> None:
        super().__init__()
        self.noted: list[tuple[int | tuple[int, ...], range]] = []

    def number(self, low: int, high: int) -> int:
        outcome = super().number(low, high)
        self.noted.append((outcome, range(low, high + 1)))
        return outcome

    def shuffle(self, items: list[T]) -> None:
        order = list(range(len(items)))
        super().shuffle(order)
        items[:] = [items[place] for place in order]
        if len(order) > 1:
            self.noted.append((tuple(order), range(len(order))))


class Knowledge(NamedTuple):
    """What a viewer has learned from one step, read from the rules' objects and not from what it is sent."""

    told: list[object]
    """The lines that the rules wrote for it, and the cards that it saw shown or moved, in order."""
    position: dict[str, object]
    """The public attributes, and the places that it can look into, by path."""
    standing: object
    """The phase, the turn, the result, and any question that it is being asked."""


class Moment:
    """A game after some steps."""

    def __init__(self, state: State, step: int) -> None:
        self.state = state
        self.step = step
        self._knowledge: dict[Viewer, Knowledge] = {}

    @property
    def asked(self) -> int | None:
        """The seat that a question waits on."""
        return None if self.state.prompt is None else self.state.seat

    @cached_property
    def lines(self) -> list[LogEntry]:
        """The log of this step alone."""
        return entries(
            flow_of(live_rules_of(self.state)).decisions.log, since=self.step - 1, with_traces=True
        )

    @cached_property
    def _parts(self) -> tuple[dict[str, object], dict[str, Place[Any] | Secret[Any]]]:
        """The plain public values, and the piles and secrets, each by path."""
        public: dict[str, object] = {}
        holders: dict[str, Place[Any] | Secret[Any]] = {}
        pending: list[tuple[str, Part]] = [
            ("", project(build_of(self.state.game).schema, live_rules_of(self.state), None))
        ]
        for path, part in pending:
            if isinstance(part.value, Place | Secret):
                holders[path] = part.value
            elif any(part.parts) and not part.name:
                pending += [(f"{path}/{key}", inner) for key, inner in part.items()]
            else:
                public[path] = data_of(part, None)
        return public, holders

    def knowledge(self, viewer: Viewer) -> Knowledge:
        if viewer not in self._knowledge:
            self._knowledge[viewer] = self._find_knowledge(viewer)
        return self._knowledge[viewer]

    def _find_knowledge(self, viewer: Viewer) -> Knowledge:
        state, (public, holders) = self.state, self._parts
        position = public | {path: direct_knowledge(holder, viewer) for path, holder in holders.items()}
        if build_of(state.game).schema.supplied is not None:
            position = state.view(viewer)["position"]
        # A card is not seen merely by going from one face-down place to another, or from none to one.
        blind = {each.trace_key for each in holders.values() if not sees_into(each, viewer)}
        hands = {each.trace_key for each in holders.values() if isinstance(each, Hand)}
        told: list[object] = []
        for line in self.lines:
            trace = line.trace
            if line.number is not None or not line.is_for(viewer):
                continue
            if trace is None:
                told.append(line.text)
            elif trace.kind is Revealed or (
                trace.kind is CardsMoved and (trace.target not in blind or trace.source in hands)
            ):
                told.append(trace)
        flow = flow_of(live_rules_of(state))
        question = (
            (state.prompt, state.legal_actions()) if viewer is not None and viewer == self.asked else None
        )
        return Knowledge(
            told, position, ([getattr(flow, name) for name in _STANDING], state.result, question)
        )


@dataclass(frozen=True)
class Pair:
    """A game and its twin, after the same number of steps."""

    first: Moment
    second: Moment
    viewers: list[Viewer]
    """Those who have seen and been told nothing that tells the two apart."""
    bystanders: list[Viewer]
    """Those who could not tell the two apart until `first` alone asked another seat a question."""


class Twins:
    """Makes twins of one game.

    Args:
        states: The game under CPython, from its start and after each action.
    """

    def __init__(self, states: Sequence[State], rng: random.Random) -> None:
        self._moments = [Moment(state, step) for step, state in enumerate(states)]
        self._history = states[-1].history
        self._rng = rng
        self._draws = [draw for draw in self._note_draws(states[0]) if len(draw.possible) > 1]
        self._secret_steps = [moment.step for moment in self._moments[1:] if not moment.lines[0].is_for(None)]

    def _note_draws(self, start: State) -> list[_Draw]:
        build, draws = build_of(start.game), list[_Draw]()
        rules = build.copier.copy(build.rules)
        flow_of(rules).chance = _NotedChance()
        runner = interpreted_runtime(rules, build.copier).runner()
        position = opening_of(start).start(runner)
        for step, (seat, action) in enumerate([(0, None), *self._history]):
            position = position if action is None else runner.step(position, seat, action.number)
            chance = flow_of(position.snapshot).chance
            assert isinstance(chance, _NotedChance)
            draws += [_Draw(step, *noted) for noted in chance.noted[len(draws) :]]
        return draws

    def pairs(self) -> Iterator[Pair]:
        """Make one twin, and yield each step from the change on, for as long as some viewer cannot tell.

        The caller may take a viewer out of a pair's list, to hear no more of it.
        """
        rng, chance = self._rng, [draw.outcome for draw in self._draws]
        if self._draws and (not self._secret_steps or rng.random() < 0.7):
            # The first draws deal what stays hidden longest.
            place = int(len(chance) * rng.random() ** 3)
            chance[place] = _another(self._draws[place], rng)
            changed, different = self._draws[place].step, []
        elif self._secret_steps:
            changed = rng.choice(self._secret_steps)
            different = [changed]
        else:
            return
        start = self._moments[0].state
        viewers: list[Viewer] = [None, *range(start.game.players)]
        # A twin that goes another way may leave the script of chance.
        with contextlib.suppress(PlaytableError):
            twin = start.game.start(opening_of(start).seed, chance=chance)
            for first in self._moments:
                if not viewers or (first.step > 0 and not self._follow(twin, first, different)):
                    return
                if first.step >= changed:
                    second = Moment(twin.copy(), first.step)
                    viewers = [each for each in viewers if not _sees_any(each, different, first, second)]
                    before = self._moments[first.step - 1] if first.step > changed else None
                    pair = _compare(first, second, viewers, before)
                    yield pair
                    viewers = pair.viewers

    def _follow(self, twin: State, first: Moment, different: list[int]) -> bool:
        """Play the game's next action in the twin or, if that is secret, another. Say whether there was one.

        Args:
            different: The steps whose actions differ. This one is added if it does.
        """
        seat, action = self._history[first.step - 1]
        legal = twin.legal_actions(seat)
        if action not in legal or first.step in different:
            others = [other for other in legal if other != action]
            if not others or first.step not in self._secret_steps:
                return False
            action = self._rng.choice(others)
            different.append(first.step)
        twin.apply(action, seat)
        return True


def _sees_any(viewer: Viewer, steps: list[int], *moments: Moment) -> bool:
    """Whether a viewer has by now seen any of the actions of these steps."""
    return any(
        line.number is not None and line.step in steps and line.is_for(viewer)
        for moment in (moments if steps else ())
        for line in entries(flow_of(live_rules_of(moment.state)).decisions.log, since=steps[0] - 1)
    )


def _another(draw: _Draw, rng: random.Random) -> int | tuple[int, ...]:
    if isinstance(draw.outcome, int):
        other = rng.choice(draw.possible[1:])
        return draw.possible[0] if other == draw.outcome else other
    order = list(draw.outcome)
    places = rng.sample(draw.possible, rng.choice([2, max(2, len(order) // 2)]))
    for place, source in zip(places, places[1:] + places[:1], strict=True):
        order[place] = draw.outcome[source]
    return tuple(order)


def _compare(first: Moment, second: Moment, viewers: list[Viewer], before: Moment | None) -> Pair:
    if first.asked == second.asked:
        alike = [viewer for viewer in viewers if first.knowledge(viewer) == second.knowledge(viewer)]
        return Pair(first, second, alike, [])
    if first.asked is None:
        first, second = second, first
    watching = [viewer for viewer in viewers if viewer is None or viewer not in (first.asked, second.asked)]
    return Pair(first, second, [], [each for each in watching if _agree_so_far(first, second, before, each)])


def _agree_so_far(waiting: Moment, other: Moment, before: Moment | None, viewer: Viewer) -> bool:
    """Whether all that a viewer learned up to the question happened in the other game too."""
    if before is None:
        return False
    asked, unasked, earlier = (moment.knowledge(viewer) for moment in (waiting, other, before))
    return asked.told == unasked.told[: len(asked.told)] and all(
        value in (earlier.position.get(path), unasked.position.get(path))
        for path, value in asked.position.items()
    )
