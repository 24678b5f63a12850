"""A state's events as one seat saw them.

The log gives the actions, the rules' own lines and events, and each card and die. The rest comes from
comparing the position before a step with the one after it, which is done once for each step, when somebody
first asks.
"""

from __future__ import annotations

import bisect
import itertools
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from cachetools import LRUCache, cached

from playtable.engine.display.projections import projection_of
from playtable.engine.events.actions import phrase_of, refined, secret_phrase
from playtable.engine.events.changes import Comparison
from playtable.engine.events.sentences import Narrator
from playtable.engine.events.telling import SECRET_ANSWER, Chapter, Telling, is_told_alike
from playtable.errors import UsageError
from playtable.rules.events import Event
from playtable.rules.flow.log import LogEntry, entries, last_shared_step
from playtable.rules.game import Game, flow_of
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Audience, Kind, Part
from playtable.rules.secrets.dataflow import dataflow_of
from playtable.rules.source.reach import whole_source

if TYPE_CHECKING:
    from playtable.engine.state import State

_PLAIN: Final = (Kind.NUMBER, Kind.SEAT, Kind.FLAG, Kind.TEXT, Kind.ENUM, Kind.CELL, Kind.OPAQUE)
_TOLD: Final[weakref.WeakKeyDictionary[LogEntry, dict[object, list[Event]]]] = weakref.WeakKeyDictionary()
"""A step's events for each seat and set of names, under its last entry. A changed log has new entries."""


class _Secrecy(NamedTuple):
    has_holdings: bool
    """Whether one seat can hold something that the others do not see."""
    may_hide_rolls: bool
    """Whether the rules change private attributes or log private lines."""
    texts: frozenset[str]
    """The constants in the rules' code. A question that is one has no hidden value filled into it."""


@cached(LRUCache[object, _Secrecy](16))
def _secrecy_of(schema: Schema, cls: type[Game]) -> _Secrecy:
    nodes = [node for node in schema.nodes() if node.can_change]
    is_private = any(node.seen_by is Audience.NOBODY and node.kind in _PLAIN for node in nodes)
    has_holdings = is_private or any(
        node.is_owned and node.seen_by is not Audience.EVERYONE for node in nodes
    )
    has_holdings |= any(node.kind in (Kind.HAND, Kind.SECRET) for node in nodes)
    has_private_lines = any(call.keyword("to") for call in dataflow_of(cls).calls.get("log", ()))
    source = whole_source(cls)
    texts = {value for _, value in source.shared.values() if isinstance(value, str)}
    return _Secrecy(has_holdings, is_private or has_private_lines, frozenset(texts | source.names))


def narrator_for(state: State, names: Sequence[str] | None) -> Narrator:
    roles = state.game.seat_names
    if names and (isinstance(names, str) or len(names) != len(roles)):
        raise UsageError(f"`names` must be a list of {len(roles)} names, one for each seat.")
    return Narrator(tuple(names or (role[:1].upper() + role[1:] for role in roles)), roles)


def sentence_of(state: State, seat: int, number: int, narrator: Narrator) -> str:
    """Word an action that a seat could make now."""
    action_space = state._game._build.actions.action_space
    return narrator.action(seat, phrase_of(_position(state), action_space, seat, number))


def _position(state: State) -> Part:
    return projection_of(state, None)


def events_of(state: State, seat: int | None, narrator: Narrator, since: int) -> list[Event]:
    """Return the events after a step. Asked for them all, it goes on from when it was last asked."""
    if state._last.chapter is None:
        _write_chapters(state)
    if since >= 0:
        return _events_since(state, seat, narrator, since)
    log, stories = flow_of(state._shown()).decisions.log, state._last.chapter.stories
    told_log, told = stories.get((seat, narrator.names), (None, []))
    shared = -1 if told_log is None else last_shared_step(log, told_log)
    story: list[Event] = told[: bisect.bisect_right(told, shared, key=lambda event: event.step)]
    story += _events_since(state, seat, narrator, shared)
    if len(stories) > 2 * len(narrator.names):
        stories.clear()  # Players have changed their names.
    stories[seat, narrator.names] = log, story
    return story.copy()


def _events_since(state: State, seat: int | None, narrator: Narrator, since: int) -> list[Event]:
    decisions = flow_of(state._shown()).decisions
    chapters, step = dict[int, Chapter](), state._last
    while (count := decisions.count - len(chapters)) > max(since, -1):
        if not step.resampled:
            chapters[count] = step.chapter
        step = step.previous or step
    events: list[Event] = []
    log = entries(decisions.log, since=since, with_traces=True)
    for count, group in itertools.groupby(log, lambda entry: entry.step):
        lines = list(group)
        told, chapter = _TOLD.setdefault(lines[-1], {}), chapters[count]
        reader = None if is_told_alike(chapter, lines) else seat
        if (key := (reader, narrator.names)) not in told:
            told[key] = Telling(state._game._build.actions, reader, narrator, chapter, lines).events()
        events += told[key]
    return events


def _write_chapters(state: State) -> None:
    """Play on from the last step that kept its position, and give each step on the way its chapter."""
    from playtable.engine.state import State

    actions, steps = state._game._build.actions, [state._last]
    secrecy = _secrecy_of(state._game._build.schema, type(state._shown()))
    policy = flow_of(state._shown()).concealment.policy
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
            reached = reached._redealt(step.seat, step.number)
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
                refined(phrase_of(before, actions.action_space, step.seat, step.number), comparison.changes),
                SECRET_ANSWER if was_asked else secret_phrase(before.value, step.seat),
                comparison.changes,
                places if comparison.places == places else comparison.places,
                question,
                not secrecy.has_holdings and question in secrecy.texts,
                secrecy.may_hide_rolls or policy.adds_by_chance or reached.prompt is not None,
            )
        step.chapter.reached, step.chapter.stories = (reached, position), previous.chapter.stories
        if previous.previous is not None:
            previous.previous.chapter.reached = None
