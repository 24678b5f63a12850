"""Telling one step to one seat: which events it gets, and which of them a log should print."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Final

from playtable.engine.actions import ActionTable
from playtable.engine.events.actions import (
    Phrase,
    answer_phrase,
    arguments_of,
)
from playtable.engine.events.sentences import Narrator, is_holding
from playtable.rules.actions.numbering import Move
from playtable.rules.english import definite, noun, third_person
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
from playtable.rules.flow.log import EVERYONE, LogEntry, Trace
from playtable.rules.schema.nodes import Part

if TYPE_CHECKING:
    from playtable.engine.state import State

SECRET_ANSWER: Final = Phrase("choose", "in secret")
_MOST_TOLD: Final = 3
"""If more pieces than this change at once, the board shows it better than words."""


@dataclass
class Chapter:
    """What the positions before and after a step say of it, which is the same for every seat."""

    number: int = -1
    phrase: Phrase | None = None
    secret_phrase: Phrase = SECRET_ANSWER
    changes: Sequence[Event] = ()
    places: Mapping[int, Location] = field(default_factory=dict)
    """The piles and secrets that have public names, by their `trace_key`."""
    question: str = ""
    """What the action answered."""
    is_question_public: bool = False
    hides_dice: bool = True
    """Whether a roll may have gone into a private attribute, or a variable of a move that waits."""
    reached: tuple[State, Part] | None = None
    """Kept for the last two steps only, to go on from."""
    stories: dict[object, tuple[LogEntry | None, list[Event]]] = field(default_factory=dict)
    """One for all of a game's steps. By seat and names, the log that was last told whole, and its events."""


def is_told_alike(chapter: Chapter, lines: list[LogEntry]) -> bool:
    """Return whether every seat gets the same events of a step as a spectator does."""
    is_open = lines[0].seat is not None and (chapter.is_question_public or not chapter.question)
    return is_open and all(line.audience == EVERYONE for line in lines)


class Telling:
    """One step, told to one seat."""

    def __init__(
        self,
        actions: ActionTable,
        seat: int | None,
        narrator: Narrator,
        chapter: Chapter,
        lines: list[LogEntry],
    ) -> None:
        self.actions = actions
        self.seat, self.narrator, self.chapter, self.lines = seat, narrator, chapter, lines
        self.actor = lines[0].seat
        self.phrase = (lines[0].is_for(seat) and chapter.phrase) or chapter.secret_phrase
        self.pieces = [change for change in chapter.changes if isinstance(change, PiecePlaced | PieceMoved)]
        self.placed = [change for change in self.pieces if isinstance(change, PiecePlaced)]
        self.taken = sum(isinstance(change, PieceTaken) for change in chapter.changes)
        traces = [line.trace for line in lines if line.trace]
        self.shuffled = {chapter.places.get(trace.source) for trace in traces if trace.kind is Shuffled}
        self.own = {
            line: self._own(line)
            for line in lines
            if line.number is None and not line.trace and line.is_for(seat)
        }

    def events(self) -> list[Event]:
        events: list[Event] = []
        for is_trace, group in itertools.groupby(
            filter(self._is_noticed, self.lines), lambda line: line.trace is not None
        ):
            if is_trace:
                events += map(self._detail, self._traced(list(group)))
                continue
            for line in group:
                if line.seat is not None and line.number is not None:
                    events.append(self._action(line.seat, line.number, line.is_for(self.seat)))
                else:
                    events.append(self.own[line])
        events += map(self._detail, self.chapter.changes)
        loud = [event for event in events if isinstance(event, Detail) and not event.quiet]
        if len(loud) > 1:
            self.narrator.join_alike(loud)
        # "Ann draws" and "Ann draws 2 cards" are one sentence.
        if loud and isinstance(events[0], Acted) and loud[0].text.startswith(events[0].text[:-1] + " "):
            events[0].text, loud[0].quiet = loud[0].text, True
        return events

    def _is_noticed(self, line: LogEntry) -> bool:
        """Everybody notices an action and a card that moves, even if they do not see which."""
        if line.trace is None:
            return line.number is not None or line in self.own
        return line.trace.kind is CardsMoved or (line.trace.kind is not None and line.is_for(self.seat))

    def _stamped(self, event: Event, text: str, quiet: bool = False) -> Event:
        twin = object.__new__(type(event))
        vars(twin).update(vars(event), step=self.lines[0].step, actor=self.actor, text=text, quiet=quiet)
        return twin

    def _own(self, line: LogEntry) -> Event:
        if line.event is not None and line.event.seat_fields:
            return self._stamped(line.event, line.event.sentence(self.narrator.names.__getitem__))
        return self._stamped(line.event or Said(), self.narrator.line(line.text))

    def _action(self, seat: int, number: int, is_known: bool) -> Event:
        action_space, narrator = self.actions.action_space, self.narrator
        block, value = action_space.meaning(number)
        if not is_known:
            is_answer = self.chapter.secret_phrase is SECRET_ANSWER
            hidden = Answered(seat, None, None) if is_answer else Acted(seat, None, None, {})
            # Unless every move tells itself, whether this one does would say which it is.
            is_told = not is_answer and all(each.declaration.says == "" for each in action_space.moves)
            return self._stamped(hidden, narrator.action(seat, self.chapter.secret_phrase), is_told)
        notation = str(self.actions[number])
        if not isinstance(block, Move):
            answered = Answered(seat, notation, None if block is None else value)
            text, question = (
                narrator.action(seat, answer_phrase(action_space, seat, number)),
                self.chapter.question,
            )
            if question and (seat == self.seat or self.chapter.is_question_public):
                text = f"{narrator.with_names(question)}{'' if question[-1] in '.?!' else ':'} {text}"
            return self._stamped(answered, text)
        # In a sample, a secret move that is still under way may have been replaced by a guess.
        phrase = (self.chapter.number == number and self.chapter.phrase) or Phrase("choose", notation)
        text = narrator.action(seat, phrase)
        is_retold = False
        if self.own:
            verb = rf"\b{re.escape(third_person(phrase.verb))}\b" if phrase.verb else re.escape(text)
            is_retold = any(re.search(verb, event.text) for event in self.own.values())
        acted = Acted(seat, notation, block.attribute, arguments_of(block, value))
        return self._stamped(acted, text, is_retold or block.declaration.says == "")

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
            elif kind is Revealed:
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
        """Where the rules tell a step in their own words, the library adds only that a target is gone."""
        text = self.narrator.sentence(event, self.actor, self.phrase.verb)
        # A place in a plain list is only a number, which the action may mention for another reason.
        is_target = isinstance(event, PieceTaken) and type(event.cell) is not int and self._says(event.cell)
        is_retold = bool(self.own) and not is_target
        return self._stamped(event, text, is_retold or self._is_routine(event))

    def _is_routine(self, event: Event) -> bool:
        """Whether it is part of the set-up, bookkeeping, or what the action's own sentence says."""
        placed = self.placed
        match event:
            case CardsMoved(_, source, target) if target in self.shuffled and target is not None:
                return self.actor is None or (source is not None and source.owner == target.owner)
            case CardsMoved(cards, _, target) if self.actor is None:
                is_own = target is not None and target.owner == self.seat and "discard" not in target.name
                return not is_own or self.seat is None or cards[0] is None
            case CardsMoved(cards, source, target):
                if target is None and (source is None or source.owner is None or cards[0] is None or placed):
                    return True
                if self.phrase is self.chapter.secret_phrase and source and source.owner == self.actor:
                    return cards == (None,)
                return len(cards) == 1 and self._says("a card" if cards[0] is None else cards[0])
            case Shuffled():
                return self.actor is None
            case Changed():
                return not is_holding(event)
            case PiecePlaced(cell=cell) | PieceMoved(target=cell):
                return (
                    len(placed) > _MOST_TOLD
                    # The author's own `says` has told the one piece, in whatever words the game has for it.
                    or (len(self.pieces) == 1 and not self.phrase.verb)
                    or self._says(cell)
                    or any(self._says(each.cell) for each in placed)
                )
            case PieceTaken(owner=owner, cell=cell):
                is_promoted = any(each.owner == owner and each.board == event.board for each in placed)
                return self.taken > _MOST_TOLD or is_promoted or any(cell == each.cell for each in placed)
        return False

    def _says(self, value: object) -> bool:
        name = definite(noun(value)).removeprefix("the ")
        rest = self.phrase.rest
        return name in rest and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rest) is not None


def _trace(line: LogEntry) -> Trace:
    assert line.trace is not None
    return line.trace
