"""A state's events as one seat saw them.

The log gives the actions, the rules' own lines and events, and each card and die. The rest comes from
comparing the position before a step with the one after it, which is done once for each step, when somebody
first asks.
"""

from __future__ import annotations

import copy
import functools
import itertools
import linecache
import re
import sys
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from playtable.engine.events.actions import (
    Phrase,
    answer_phrase,
    arguments_of,
    phrase_of,
    refined,
    secret_phrase,
)
from playtable.engine.events.changes import Comparison
from playtable.engine.events.sentences import Narrator, is_holding
from playtable.errors import UsageError
from playtable.rules.actions.numbering import Move
from playtable.rules.events import (
    Acted,
    Answered,
    CardsMoved,
    Changed,
    Detail,
    Event,
    Location,
    PieceMoved,
    PiecePlaced,
    PieceTaken,
    Revealed,
    Rolled,
    Said,
    Shuffled,
)
from playtable.rules.events.english import noun, third_person
from playtable.rules.flow.log import LogEntry, Trace, entries
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Audience, Kind, Part
from playtable.rules.schema.project import project

if TYPE_CHECKING:
    from playtable.engine.state import State

_PLAIN: Final = (Kind.NUMBER, Kind.SEAT, Kind.FLAG, Kind.TEXT, Kind.ENUM, Kind.CELL, Kind.OPAQUE)
_SECRET_ANSWER: Final = Phrase("choose", "in secret")
_MOST_TOLD: Final = 3
"""If more pieces than this change at once, the board shows it better than words."""
_TOLD: Final[weakref.WeakKeyDictionary[LogEntry, dict[object, list[Event]]]] = weakref.WeakKeyDictionary()
"""A step's events for each seat and set of names, under its last entry. A changed log has new entries."""


@dataclass
class Chapter:
    """What the positions before and after a step say of it, which is the same for every seat."""

    number: int = -1
    phrase: Phrase | None = None
    secret_phrase: Phrase = _SECRET_ANSWER
    changes: Sequence[Event] = ()
    places: Mapping[int, Location] = field(default_factory=dict)
    """The piles and secrets that have public names, by their `serial`."""
    question: str = ""
    """What the action answered."""
    is_question_public: bool = False
    hides_dice: bool = True
    """Whether a roll may have gone into a private attribute, or a variable of a move that waits."""
    reached: tuple[State, Part] | None = None
    """Kept for the last two steps only, to go on from."""


class _Secrecy(NamedTuple):
    has_holdings: bool
    """Whether one seat can hold something that the others do not see."""
    has_private_values: bool
    source: str
    """The rules' code. A question that is spelled out there has no hidden value filled into it."""


@functools.lru_cache(16)
def _secrecy_of(schema: Schema, module: str) -> _Secrecy:
    nodes = [node for node in schema.nodes() if node.can_change]
    is_private = any(node.seen_by is Audience.NOBODY and node.kind in _PLAIN for node in nodes)
    has_holdings = is_private or any(
        node.is_owned and node.seen_by is not Audience.EVERYONE for node in nodes
    )
    has_holdings |= any(node.kind in (Kind.HAND, Kind.SECRET) for node in nodes)
    return _Secrecy(
        has_holdings,
        is_private,
        "".join(linecache.getlines(getattr(sys.modules.get(module), "__file__", ""))),
    )


def narrator_for(state: State, names: Sequence[str] | None) -> Narrator:
    roles = state.game.seat_names
    if names and (isinstance(names, str) or len(names) != len(roles)):
        raise UsageError(f"`names` must be a list of {len(roles)} names, one for each seat.")
    return Narrator(tuple(names or (role[:1].upper() + role[1:] for role in roles)), roles)


def sentence_of(state: State, seat: int, number: int, narrator: Narrator) -> str:
    """Word an action that a seat could make now."""
    catalogue = state._game._build.actions.catalogue
    return narrator.action(seat, phrase_of(_position(state), catalogue, seat, number))


def _position(state: State) -> Part:
    return project(state._game._build.schema, state._shown(), None)


def events_of(state: State, seat: int | None, narrator: Narrator, since: int) -> list[Event]:
    decisions = state._shown()._flow.decisions
    if state._last.chapter is None:
        _write_chapters(state)
    chapters, step = dict[int, Chapter](), state._last
    while (count := decisions.count - len(chapters)) > max(since, -1):
        if not step.resampled:
            chapters[count] = step.chapter
        step = step.previous or step
    events: list[Event] = []
    log = entries(decisions.log, since=since, with_traces=True)
    for count, group in itertools.groupby(log, lambda entry: entry.step):
        lines = list(group)
        told, key = _TOLD.setdefault(lines[-1], {}), (seat, narrator.names)
        if key not in told:
            told[key] = _Telling(state, seat, narrator, chapters[count], lines).events()
        events += told[key]
    return events


def _write_chapters(state: State) -> None:
    """Play on from the last step that kept its position, and give each step on the way its chapter."""
    from playtable.engine.state import State

    actions, steps = state._game._build.actions, [state._last]
    secrecy = _secrecy_of(state._game._build.schema, type(state._shown()).__module__)
    while steps[-1].previous is not None and not (steps[-1].chapter and steps[-1].chapter.reached):
        steps.append(steps[-1].previous)
    if not (steps[-1].chapter and steps[-1].chapter.reached):
        reached = State.copy(state) if len(steps) == 1 else State(state._game, state._opening)
        position = _position(reached)
        steps[-1].chapter = Chapter(places=Comparison(position, position).places, reached=(reached, position))
    reached, position = steps[-1].chapter.reached
    for previous, step in itertools.pairwise(reversed(steps)):
        before, question, was_asked = position, reached.prompt or "", reached.prompt is not None
        if step is state._last:
            reached = State.copy(state)
        elif step.resampled:
            reached = reached.resample(step.seat, step.number)
        else:
            reached = reached.copy()
            reached.apply(actions[step.number], step.seat)
        position = _position(reached)
        if step.resampled:
            step.chapter = Chapter(places=previous.chapter.places)
        elif step.chapter is None:
            comparison, places = Comparison(before, position), previous.chapter.places
            step.chapter = Chapter(
                step.number,
                refined(phrase_of(before, actions.catalogue, step.seat, step.number), comparison.changes),
                _SECRET_ANSWER if was_asked else secret_phrase(before.value, step.seat),
                comparison.changes,
                places if comparison.places == places else comparison.places,
                question,
                not secrecy.has_holdings and f'"{question}"' in secrecy.source,
                secrecy.has_private_values or reached.prompt is not None,
            )
        step.chapter.reached = reached, position
        if previous.previous is not None:
            previous.previous.chapter.reached = None


class _Telling:
    """One step, told to one seat."""

    def __init__(
        self, state: State, seat: int | None, narrator: Narrator, chapter: Chapter, lines: list[LogEntry]
    ) -> None:
        self.actions = state._game._build.actions
        self.seat, self.narrator, self.chapter, self.lines = seat, narrator, chapter, lines
        self.actor = lines[0].seat
        self.own = {
            line: self._own(line)
            for line in lines
            if line.number is None and not line.trace and line.is_for(seat)
        }

    def events(self) -> list[Event]:
        events: list[Event] = []
        for is_trace, group in itertools.groupby(self.lines, lambda line: line.trace is not None):
            if is_trace:
                events += map(self._detail, self._traced(list(group)))
                continue
            for line in group:
                if line.seat is not None and line.number is not None:
                    events.append(self._action(line.seat, line.number, line.is_for(self.seat)))
                elif line in self.own:
                    events.append(self.own[line])
        events += map(self._detail, self.chapter.changes)
        self.narrator.join_alike([event for event in events if isinstance(event, Detail) and not event.quiet])
        return events

    def _stamped(self, event: Event, text: str, quiet: bool = False) -> Event:
        event = copy.copy(event)
        vars(event).update(step=self.lines[0].step, actor=self.actor, text=text, quiet=quiet)
        return event

    def _own(self, line: LogEntry) -> Event:
        if line.event is not None and line.event.seat_fields:
            return self._stamped(line.event, line.event.sentence(self.narrator.names.__getitem__))
        return self._stamped(line.event or Said(), self.narrator.with_names(line.text))

    def _action(self, seat: int, number: int, is_known: bool) -> Event:
        catalogue, narrator = self.actions.catalogue, self.narrator
        block, value = catalogue.meaning(number)
        if not is_known:
            hidden = Acted(seat, None, None, {}) if isinstance(block, Move) else Answered(seat, None, None)
            return self._stamped(hidden, narrator.action(seat, self.chapter.secret_phrase))
        notation = str(self.actions[number])
        if not isinstance(block, Move):
            answered = Answered(seat, notation, None if block is None else value)
            text, question = narrator.action(seat, answer_phrase(catalogue, number)), self.chapter.question
            if question and (seat == self.seat or self.chapter.is_question_public):
                text = f"{narrator.with_names(question)}{'' if question[-1] in '.?!' else ':'} {text}"
            return self._stamped(answered, text)
        # In a sample, a secret move that is still under way may have been replaced by a guess.
        phrase = (self.chapter.number == number and self.chapter.phrase) or Phrase("choose", notation)
        text = narrator.action(seat, phrase)
        verb = rf"\b{re.escape(third_person(phrase.verb))}\b" if phrase.verb else re.escape(text)
        is_retold = any(re.search(verb, event.text) for event in self.own.values())
        acted = Acted(seat, notation, block.attribute, arguments_of(block, value))
        return self._stamped(acted, text, is_retold)

    def _traced(self, lines: list[LogEntry]) -> Iterator[Event]:
        """Like traces in a row make one event: five cards drawn, three dice rolled."""
        places = self.chapter.places
        for (kind, source, target), group in itertools.groupby(lines, lambda line: _trace(line)[:3]):
            run = list(group)
            seen: tuple[Any, ...] = tuple(_trace(line).value for line in run if line.is_for(self.seat))
            if kind is CardsMoved and (source in places or target in places):
                yield CardsMoved(
                    seen + (None,) * (len(run) - len(seen)), places.get(source), places.get(target)
                )
            elif kind is Revealed and seen:
                yield Revealed(seen, places.get(source))
            elif kind is Shuffled and source in places:
                yield Shuffled(places[source])
            elif kind is Rolled and not self._hides_dice():
                yield Rolled(seen, source)

    def _hides_dice(self) -> bool:
        """A roll is told only if it cannot have decided anything hidden."""
        return self.chapter.hides_dice or any(
            line.trace.is_secret if line.trace is not None else not line.is_for(None) for line in self.lines
        )

    def _detail(self, event: Event) -> Event:
        """Where the rules tell a step in their own words, the library's account of it is quiet."""
        text = self.narrator.sentence(event, self.actor)
        return self._stamped(event, text, bool(self.own) or self._is_routine(event))

    def _is_routine(self, event: Event) -> bool:
        """Whether it is part of the set-up, bookkeeping, or what the action's own sentence says."""
        placed = [change for change in self.chapter.changes if isinstance(change, PiecePlaced)]
        shuffled = [
            self.chapter.places.get(line.trace.source)
            for line in self.lines
            if line.trace and line.trace.kind is Shuffled
        ]
        match event:
            case CardsMoved(_, source, target) if target in shuffled and target is not None:
                return self.actor is None or (source is not None and source.owner == target.owner)
            case CardsMoved(cards, _, target) if self.actor is None:
                return target is None or target.owner is None or target.owner != self.seat or cards[0] is None
            case CardsMoved(cards, source, target):
                is_tidying = target is None and (source is None or source.owner is None)
                return is_tidying or (len(cards) == 1 and cards[0] is not None and self._says(cards[0]))
            case Shuffled():
                return self.actor is None
            case Changed():
                return not is_holding(event)
            case PiecePlaced(cell=cell) | PieceMoved(target=cell):
                return (
                    self._says(cell)
                    or len(placed) > _MOST_TOLD
                    or any(self._says(each.cell) for each in placed)
                )
            case PieceTaken(cell=cell):
                taken = sum(isinstance(change, PieceTaken) for change in self.chapter.changes)
                return taken > _MOST_TOLD or any(cell == each.cell for each in placed)
        return False

    def _says(self, value: object) -> bool:
        phrase = self.chapter.phrase
        words = phrase.rest if phrase and self.lines[0].is_for(self.seat) else ""
        return re.search(rf"(?<!\w){re.escape(noun(value))}(?!\w)", words) is not None


def _trace(line: LogEntry) -> Trace:
    assert line.trace is not None
    return line.trace
