"""A game as a tree in which chance has nodes of its own, so that no search can foresee it."""

from __future__ import annotations

import copy
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from playtable import compiler
from playtable.engine import LoadedGame, State
from playtable.engine.display.text import describe_position
from playtable.engine.display.views import log_of, view_of
from playtable.engine.internals import build_of, last_step_of, leave_machine_code, opening_of, runtime_of
from playtable.engine.records.fault_messages import CompiledOnlyFault, fault_of, summary_of
from playtable.engine.records.history import Opening, steps_to
from playtable.engine.running.backends import Event, Position, Runtime
from playtable.engine.sampling.samples import history_sample_of, state_after
from playtable.errors import UsageError
from playtable.rl.observing import CompiledObserver
from playtable.rules.flow.journal import RESAMPLED, resampled_for
from playtable.rules.game import Game, flow_of

T = TypeVar("T")

CHANCE: Final = -1
"""In an event, in place of a seat: the number is the outcome of a draw."""

Past: TypeAlias = tuple[Opening, tuple[Event, ...]]
"""The opening and the events of a state that a tree is grown from."""


class Node:
    """A point in a game, which never changes.

    At a chance node, `position` is from before the action that is being carried out.
    """

    __slots__ = (
        "_children",
        "_recalled",
        "_room",
        "_shadow",
        "_state",
        "action",
        "event",
        "game",
        "outcomes",
        "parent",
        "past",
        "position",
        "runtime",
        "strings",
        "wanted",
    )

    def __init__(self, game: LoadedGame, runtime: Runtime, parent: Node | None, event: Event | None) -> None:
        self.game = game
        self.runtime = runtime
        self.parent = parent
        self.event = event
        self.past: Past | None = None
        self.position: Position | None = None
        self.action: Event | None = None
        """What is being carried out at a chance node. It is None for the set-up."""
        self.outcomes: tuple[int, ...] = ()
        """Those that have been decided for it."""
        self.wanted = 0
        """As `ExplicitChance.undecided`. It is 0 except at a chance node."""
        self._shadow: Node | None = None
        self._state: State | None = None
        self._recalled: dict[int | None, str] = {}
        self.strings: dict[int | None, str] = {}
        """By seat, its information state, once somebody has asked."""
        self._children: dict[Event, Node] = {}
        self._room: Iterator[int] | None = None
        """If this node is kept by its parent, what counts down the others that its tree may still keep."""

    def __deepcopy__(self, memo: object) -> Node:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        line = self.line()
        return _regrown, (self.game, line[0].past, [node.event for node in line[1:]])

    def line(self) -> list[Node]:
        """Return the nodes from the root to here."""
        nodes = [self]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    # Growing

    @staticmethod
    def root(game: LoadedGame, past: Past | None = None, runtime: Runtime | None = None) -> Node:
        flow = flow_of(build_of(game).rules)
        if runtime is None and past is None and flow.concealment.policy.words_use_cards:
            # A line of the log may be the first to read a card, which compiled rules would not notice.
            runtime = CompiledObserver.of(build_of(game)).interpreted
        node = Node(game, runtime or runtime_of(game), None, None)
        node.past = past
        node._settle()
        return node

    @staticmethod
    def at(game: LoadedGame, state: State) -> Node:
        """A root at a state's position."""
        if opening_of(state).arrange is not None:
            raise UsageError("A game that was started with `arrange` cannot be handed to OpenSpiel.")
        events = tuple(step.event for step in steps_to(last_step_of(state))[1:])
        root = Node.root(game, (opening_of(state), events))
        root._state = state.copy()
        return root

    def keep_descendants(self, count: int) -> None:
        """Keep the first so many nodes that grow from this one, for solvers that walk the tree many times."""
        self._room = iter(range(count, 0, -1))

    def child(self, event: Event) -> Node:
        if (node := self._children.get(event)) is None:
            node = self._grown(event)
            if self._room is not None and event[0] >= CHANCE and next(self._room, 0):
                self._children[event], node._room = node, self._room
        return node

    def _grown(self, event: Event) -> Node:
        node = Node(self.game, self.runtime, self, event)
        node.position = self.position
        if event[0] != CHANCE:
            node.action = event
        else:
            node.action, node.outcomes = self.action, (*self.outcomes, event[1])
            if self.wanted < -2:
                # A shuffle's next draw is among one fewer, which takes no run to find out.
                node.wanted = self.wanted + 1
                return node
        node._settle()
        return node

    def resampled(self, seat: int, seed: int) -> Node:
        """Return a node that a seat cannot tell from this one, as `State.resample` does."""
        assert self.position is not None
        line = self.line()
        past = line[0].past
        events = [*(past[1] if past else ()), *(node.event for node in line if node.event is not None)]
        is_played = self._state is not None or all(actor > RESAMPLED for actor, _ in events)
        if is_played and build_of(self.game).sampler.needs_history(self.position, seat):
            if self._state is None:
                rules: Any = self._rules()
                opening = Opening(0, getattr(flow_of(rules).chance, "outcomes", ()))
                self._state = state_after(self.game, opening, [event for event in events if event[0] >= 0])
            if (sample := history_sample_of(self._state, seat, seed)) is not None:
                return Node.at(self.game, sample)
        return self.child((resampled_for(seat), seed))

    def _settle(self) -> None:
        """Carry the action out, and arrive unless it needs an outcome that has not been decided."""
        try:
            reached = self._resumed(self.past) if self.past else self._attempt()
        except Exception as error:
            self._leave_machine_code(error)
            return
        if CompiledObserver.of(build_of(self.game)).has_chance:
            self.wanted = _stepper(reached, False).undecided()
        if self.wanted == 0:
            self.position, self.action, self.outcomes = reached, None, ()

    def _leave_machine_code(self, error: Exception, look: Callable[[Position], object] | None = None) -> None:
        """After a fault of machine code, become the same node under CPython. Raise any other fault.

        Args:
            look: What failed, if it was not arriving here. If CPython fails at it too, that is the fault.
        """
        if not isinstance(error, compiler.NativeFault):
            raise fault_of(error) from error
        cause = error.exception()
        if error.is_final:
            raise fault_of(cause) from cause
        shadow = self.shadow()
        if look is not None:
            shadow._look(look)
        fault = CompiledOnlyFault(summary_of(cause))
        fault.__cause__ = cause
        leave_machine_code(self.game, fault)
        self.runtime, self.position, self.wanted = shadow.runtime, shadow.position, shadow.wanted
        self.action, self.outcomes = shadow.action, shadow.outcomes

    def _attempt(self) -> Position:
        runner = self.runtime.runner()
        if self.position is not None and self.action is not None:
            return runner.step(_amended(self.position, None, self.outcomes), *self.action)
        stepper: Any = runner.enter(None)
        stepper.prepare(0)
        stepper.open_chance(0)
        for outcome in self.outcomes:
            stepper.decide(outcome)
        # Going on from a game that has not been set up sets it up.
        return runner.resume(runner.take())

    def _resumed(self, past: Past) -> Position:
        runner = self.runtime.runner()
        position = past[0].start(runner)
        for event in past[1]:
            position = runner.step(position, *event)
        return _amended(position, _stepper(position, False).drawn(), ())

    # Looking

    def offered(self, seat: int) -> list[int]:
        position = self.position
        if self.wanted or position is None or position.seat < 0:
            return []
        if seat == position.seat or not position.shared:
            return position.offered if seat == position.seat else []
        return self._look(lambda position: position.runtime.runner().offered_to(position, seat))

    def observe(self, seat: int, out: NDArray[np.float32]) -> None:
        """Write a seat's observation. Before the set-up is done, there is nothing to see."""

        def write(position: Position) -> None:
            if position.runtime.is_compiled:
                out[:] = CompiledObserver.of(build_of(self.game)).look(position, seat)
            else:
                out.fill(0)
                _stepper(position, position.shared).observe(seat, out.data)

        if self.position is None:
            out.fill(0)
        else:
            self._look(write)

    def _look(self, look: Callable[[Position], T]) -> T:
        """Ask the rules about this node's position, under CPython if only machine code fails at it."""
        assert self.position is not None
        try:
            return look(self.position)
        except Exception as error:
            self._leave_machine_code(error, look)
        return look(self.position)

    def shadow(self) -> Node:
        """The same node under CPython, which alone has the words."""
        if not self.runtime.is_compiled:
            return self
        missing, node = [], self
        while node._shadow is None and node.parent is not None:
            missing.append(node)
            node = node.parent
        if node._shadow is None:
            node._shadow = Node.root(
                self.game, node.past, CompiledObserver.of(build_of(self.game)).interpreted
            )
        shadow = node._shadow
        for node in reversed(missing):
            assert node.event is not None
            shadow = shadow.child(node.event)
            while shadow.wanted and not node.wanted:
                # Only the `details` of a result can have read a card that was never dealt.
                shadow = shadow.child((CHANCE, 0))
            node._shadow = shadow
        return shadow

    def _rules(self) -> Game | None:
        position = self.shadow().position
        return None if position is None else position.snapshot

    def describe(self, seat: int | None) -> str:
        rules = self._rules()
        build = build_of(self.game)
        return "setting up" if rules is None else describe_position(build, rules, seat)

    def transcript(self) -> str:
        """Return every outcome and action so far, secrets and all, which tells any two states apart."""
        line, actions = self.line(), build_of(self.game).actions
        past = line[0].past
        events = [*(past[1] if past else ()), *(node.event for node in line if node.event is not None)]
        facts, words = CompiledObserver.of(build_of(self.game)), []
        if past and facts.has_chance:
            words.append(f"from {hashlib.sha256(repr(past[0]).encode()).hexdigest()[:12]}")
        for seat, number in events:
            if seat >= CHANCE:
                words.append(f"chance {number}" if seat == CHANCE else f"{seat}: {actions[number]}")
            elif facts.has_chance or facts.has_secrets:
                words.append(f"sample {number}")
        return ", ".join(words)

    def _before_root(self) -> list[Node]:
        """Return a node, only for looking, at each moment of a root's `past` up to the root itself."""
        assert self.past is not None
        runner = self.runtime.runner()
        nodes = [Node(self.game, self.runtime, None, event) for event in (None, *self.past[1])]
        position = self.past[0].start(runner)
        for count, node in enumerate(nodes):
            node.past = self.past[0], self.past[1][:count]
            position = node.position = position if node.event is None else runner.step(position, *node.event)
        return nodes

    def witnessed(self, seat: int) -> list[tuple[Node, int | None]]:
        """Return each position that a seat has been in, with the action that led there if it saw that."""
        line = self.line()
        seen: list[tuple[Node, int | None]] = []
        number = None
        for node in [*line[0]._before_root(), *line[1:]] if line[0].past else line:
            actor = CHANCE if node.event is None else node.event[0]
            number = node.event[1] if node.event and actor >= 0 else number
            if actor <= RESAMPLED:
                # A sample has no past for the other seats: theirs would be the true one.
                seen = seen if actor == RESAMPLED - seat else [(node, None)]
            elif node.wanted == 0 and node.position is not None:
                seen.append((node, number if _stepper(node.position, False).audience() >> seat & 1 else None))
        return seen

    def recall(self, seat: int | None) -> str:
        """Return a digest of every view and log that a seat or a spectator has had.

        Two are equal only if it knows the same.
        """
        missing, node = [], self
        while seat not in node._recalled:
            missing.append(node)
            if node.parent is None:
                break
            node = node.parent
        digest = node._recalled.get(seat, "")
        for node in reversed(missing):
            for moment in node.shadow()._before_root() if node.past else [node]:
                if moment.event is not None and moment.event[0] <= RESAMPLED:
                    # A sample has no past for the other seats: theirs would be the true one.
                    is_known = seat is None or moment.event[0] == RESAMPLED - seat
                    digest = digest if is_known else moment._folded("", seat)
                elif moment.wanted == 0:
                    digest = moment._folded(digest, seat)
            node._recalled[seat] = digest
        return digest

    def view(self, seat: int | None) -> dict[str, Any]:
        """Return a seat's or a spectator's view, which is empty before the set-up is done."""
        rules, acting = self._rules(), tuple(filter(self.offered, range(self.game.players)))
        if rules is None or self.position is None:
            return {}
        return view_of(build_of(self.game).schema, rules, seat, acting, self.position.finish)

    def _folded(self, digest: str, seat: int | None) -> str:
        rules = self._rules()
        assert rules is not None
        log = log_of(rules, seat, build_of(self.game).actions)
        known = [digest, self.view(seat), log, seat is not None and self.offered(seat)]
        return hashlib.sha256(json.dumps(known, default=str).encode()).hexdigest()[:24]


def _regrown(game: LoadedGame, past: Past | None, events: Sequence[Event]) -> Node:
    node = Node.root(game, past)
    for event in events:
        node = node.child(event)
    return node


def _stepper(position: Position, changing: bool) -> Any:
    return position.runtime.runner().enter(position, changing)


def _amended(position: Position, open_after: int | None, outcomes: Sequence[int]) -> Position:
    """The position with its dice told something, in the snapshot from which its next step will run."""
    if open_after is None and not outcomes:
        return position
    origin = copy.copy(position)
    if position.checkpoint is not None:
        origin.snapshot, origin.checkpoint = position.checkpoint, None
    stepper = _stepper(origin, True)
    if open_after is not None:
        stepper.open_chance(open_after)
    for outcome in outcomes:
        stepper.decide(outcome)
    amended = copy.copy(position)
    setattr(
        amended,
        "snapshot" if position.checkpoint is None else "checkpoint",
        position.runtime.runner().take(),
    )
    return amended
