"""A state's events as one seat saw them.

The log gives the actions, the rules' own lines and events, and each card and die. The rest comes from
comparing the position before a step with the one after it, which is done once for each step, when somebody
first asks.
"""

from __future__ import annotations

import copy
import itertools
import re
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from playtable.engine.events.actions import Phrase, answer_phrase, arguments_of, phrase_of
from playtable.engine.events.changes import Outline
from playtable.engine.events.sentences import Narrator
from playtable.errors import UsageError
from playtable.rules.actions.numbering import Move
from playtable.rules.events import (
    Acted,
    Answered,
    CardsMoved,
    Event,
    Location,
    Revealed,
    Rolled,
    Said,
    Shuffled,
)
from playtable.rules.events.english import third_person
from playtable.rules.flow.log import LogEntry, Trace, entries

if TYPE_CHECKING:
    from playtable.engine.state import State

_TOLD: Final[weakref.WeakKeyDictionary[LogEntry, dict[object, list[Event]]]] = weakref.WeakKeyDictionary()
"""A step's events for each seat and set of names, under its last entry. A changed log has new entries."""


@dataclass
class Chapter:
    """What the positions before and after a step say of it, which is the same for every seat."""

    number: int = -1
    phrase: Phrase | None = None
    changes: Sequence[Event] = ()
    places: Mapping[int, Location] = field(default_factory=dict)
    """The piles and secrets that have public names, by their `serial`."""
    hides_dice: bool = False
    """Whether a roll may have gone into a private attribute or a question."""
    reached: tuple[State, Outline] | None = None
    """Kept for the last two steps only, to go on from."""


def narrator_for(state: State, names: Sequence[str] | None) -> Narrator:
    roles = state.game.seat_names
    if names and (isinstance(names, str) or len(names) != len(roles)):
        raise UsageError(f"`names` must be a list of {len(roles)} names, one for each seat.")
    return Narrator(tuple(names or (role[:1].upper() + role[1:] for role in roles)), roles)


def sentence_of(state: State, seat: int, number: int, names: Sequence[str] | None) -> str:
    """Word an action that a seat could make now."""
    catalogue = state._game._build.actions.catalogue
    return narrator_for(state, names).action(seat, phrase_of(state._shown(), catalogue, seat, number))


def events_of(state: State, seat: int | None, names: Sequence[str] | None, since: int) -> list[Event]:
    decisions, narrator = state._shown()._flow.decisions, narrator_for(state, names)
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
    while steps[-1].previous is not None and not (steps[-1].chapter and steps[-1].chapter.reached):
        steps.append(steps[-1].previous)
    if not (steps[-1].chapter and steps[-1].chapter.reached):
        reached = State.copy(state) if len(steps) == 1 else State(state._game, state._opening)
        outline = Outline(reached._shown())
        steps[-1].chapter = Chapter(places=outline.places, hides_dice=True, reached=(reached, outline))
    reached, outline = steps[-1].chapter.reached
    for previous, step in itertools.pairwise(reversed(steps)):
        before, earlier = reached._shown(), outline
        if step is state._last:
            reached = State.copy(state)
        elif step.resampled:
            reached = reached.resample(step.seat, step.number)
        else:
            reached = reached.copy()
            reached.apply(actions[step.number], step.seat)
        outline = Outline(reached._shown())
        if step.resampled:
            step.chapter = Chapter()
        elif step.chapter is None:
            step.chapter = Chapter(
                step.number,
                phrase_of(before, actions.catalogue, step.seat, step.number),
                outline.changes_since(earlier),
                earlier.places if outline.places == earlier.places else outline.places,
                outline.has_private_values or reached.prompt is not None,
            )
        step.chapter.reached = reached, outline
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
        self.own_lines = [
            line.text for line in lines if line.number is None and line.trace is None and line.is_for(seat)
        ]

    def events(self) -> list[Event]:
        events: list[Event] = []
        for is_trace, group in itertools.groupby(self.lines, lambda line: line.trace is not None):
            if is_trace:
                events += map(self._detail, self._traced(list(group)))
            else:
                events += (
                    self._line(line) for line in group if line.number is not None or line.is_for(self.seat)
                )
        return events + [self._detail(change) for change in self.chapter.changes]

    def _stamped(self, event: Event, text: str, quiet: bool = False) -> Event:
        event = copy.copy(event)
        vars(event).update(step=self.lines[0].step, actor=self.actor, text=text, quiet=quiet)
        return event

    def _line(self, line: LogEntry) -> Event:
        if line.seat is not None and line.number is not None:
            return self._action(line.seat, line.number, line.is_for(self.seat))
        if line.event is not None and line.event.seat_fields:
            return self._stamped(line.event, line.event.sentence(self.narrator.names.__getitem__))
        return self._stamped(line.event or Said(), self.narrator.with_names(line.text))

    def _action(self, seat: int, number: int, is_known: bool) -> Event:
        catalogue, narrator = self.actions.catalogue, self.narrator
        block, value = catalogue.meaning(number)
        if not is_known:
            hidden = Acted(seat, None, None, {}) if isinstance(block, Move) else Answered(seat, None, None)
            return self._stamped(hidden, narrator.action(seat, Phrase("choose", "in secret")))
        notation = str(self.actions[number])
        if not isinstance(block, Move):
            answered = Answered(seat, notation, None if block is None else value)
            return self._stamped(answered, narrator.action(seat, answer_phrase(catalogue, number)))
        # In a sample, a secret move that is still under way may have been replaced by a guess.
        phrase = (self.chapter.number == number and self.chapter.phrase) or Phrase("choose", notation)
        text = narrator.action(seat, phrase)
        verb = re.compile(rf"\b{re.escape(third_person(phrase.verb))}\b" if phrase.verb else re.escape(text))
        is_retold = any(verb.search(narrator.with_names(line)) for line in self.own_lines)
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
        return self._stamped(event, text, event.quiet or bool(self.own_lines) or self._is_routine(event))

    def _is_routine(self, event: Event) -> bool:
        number = self.lines[0].number
        if not isinstance(event, CardsMoved):
            return number is None and not isinstance(event, Revealed)
        is_to_hand = (
            event.target is not None and event.target.owner == self.seat and event.cards[0] is not None
        )
        if number is None:
            return not is_to_hand
        value = self.actions.catalogue.meaning(number)[1]
        return (
            self.lines[0].is_for(self.seat)
            and len(event.cards) == 1
            and isinstance(value, tuple)
            and event.cards[0] in value
        )


def _trace(line: LogEntry) -> Trace:
    assert line.trace is not None
    return line.trace
