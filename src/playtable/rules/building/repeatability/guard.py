"""Noticing at run time that rules have changed something which all games share, and putting it back.

This catches what the source does not show, such as a global list that is changed inside a helper function.
Compiled rules have a check of their own.
"""

from __future__ import annotations

import ast
import collections
import contextlib
import copy
import enum
import functools
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Final, ParamSpec

from playtable.compiler.code import changes_in, last_word
from playtable.compiler.live import attributes_of, reachable, slots_of
from playtable.errors import RulesError
from playtable.rules.building.repeatability.shared_state import CONTAINERS, is_piece, sharing_problem
from playtable.rules.source.reach import Reach

P = ParamSpec("P")

_MOST_ITEMS: Final = 20_000
"""Only so many items are watched, nearest first, to bound the cost of each action."""
_ABSENT: Final = object()


@dataclass(frozen=True, eq=False)
class Watched:
    """A container, an object, a class or a module's namespace, and how the rules write it."""

    written: str
    thing: Any
    names: frozenset[str] | None = None
    """For a namespace, the globals that the rules use. A script may change its others."""

    def contents(self) -> Any:
        """Return what it holds now, which may be a live view."""
        if self.names is not None:
            return {name: self.thing[name] for name in self.names if name in self.thing}
        if isinstance(self.thing, CONTAINERS):
            return self.thing
        if isinstance(self.thing, random.Random):
            return self.thing.getstate()
        return attributes_of(self.thing) if slots_of(type(self.thing)) else vars(self.thing)

    def differences(self, before: Any) -> list[str]:
        """Return how the rules write each part that has changed. Looking a value up is no change."""
        now = self.contents()
        if isinstance(self.thing, collections.defaultdict) and self.thing.default_factory is not None:
            default = self.thing.default_factory()
            now = {key: value for key, value in now.items() if key in before or value != default}
        if isinstance(self.thing, (*CONTAINERS, random.Random)) and self.names is None:
            return [] if _is_equal(now, before) else [self.written]
        return [
            name if self.names is not None else f"{self.written}.{name}"
            for name in self._changed_names(before)
        ]

    def _changed_names(self, before: dict[str, Any]) -> list[str]:
        now = self.contents()
        return [
            name
            for name in {**before, **now}
            if not _is_equal([now.get(name, _ABSENT)], [before.get(name, _ABSENT)])
            if not name.startswith("__")
            if not isinstance(getattr(type(self.thing), name, None), functools.cached_property)
        ]

    def restore(self, before: Any) -> None:
        """Put back what it held."""
        thing = self.thing
        if isinstance(thing, random.Random):
            thing.setstate(before)
        elif isinstance(thing, CONTAINERS) and self.names is None:
            thing.clear()
            (thing.update if isinstance(thing, dict | set) else thing.extend)(before)
        else:
            for name in self._changed_names(before):
                if self.names is not None and name in before:
                    thing[name] = before[name]
                elif self.names is not None:
                    del thing[name]
                elif name in before:
                    (setattr if isinstance(thing, type) else object.__setattr__)(thing, name, before[name])
                else:
                    delattr(thing, name)


def _is_equal(first: object, second: object) -> bool:
    with contextlib.suppress(Exception):  # An array has no single answer, and so was replaced.
        return bool(first == second)
    return False


def _saved(contents: Any) -> Any:
    return contents.copy() if hasattr(contents, "copy") else copy.copy(contents)


class Guard:
    """Watches some `constants`, and the shared values that code can reach but for those in `ignoring`."""

    def __init__(self, reach: Reach, constants: Iterable[object] = (), *, ignoring: set[str]) -> None:
        self._reach = reach
        self.watched = list(
            {id(each.thing): each for each in _watchable(reach, constants, ignoring)}.values()
        )
        self._before = self._save()

    def _save(self) -> list[Any]:
        return [_saved(each.contents()) for each in self.watched]

    def changes(self, before: list[Any] | None = None) -> list[tuple[Watched, list[str]]]:
        """Return what has changed since the guard was made, with how the rules write each changed part."""
        pairs = zip(self.watched, before or self._before, strict=True)
        return [(each, parts) for each, saved in pairs if (parts := each.differences(saved))]

    def restore(self, before: list[Any] | None = None) -> None:
        """Undo every change."""
        for each, saved in zip(self.watched, before or self._before, strict=True):
            if each.differences(saved):
                each.restore(saved)

    def refusal(self, written: str) -> RulesError:
        """Word the refusal of a change, at the line that most likely made it."""
        words = written.split(".")
        changes = [change for code in self._reach.code for change in changes_in(code)]
        places = [c.code.place(c.node) for c in changes if words[-1] in (c.attribute, last_word(c.target))]
        places += [
            code.place(node)
            for code in self._reach.code
            for node in code.nodes
            if isinstance(node, ast.Name | ast.Attribute) and last_word(node) in words
        ]
        return RulesError(f"{places[0] + ': ' if places else ''}{sharing_problem(written)}")

    def around(self, run: Callable[P, None]) -> Callable[P, None]:
        """Wrap a function so that, if it changes something shared, that is undone and is a `RulesError`."""
        views = [each.contents() for each in self.watched]
        fleeting = [place for place, each in enumerate(self.watched) if not _is_live(each)]

        def is_unchanged(before: list[Any]) -> bool:
            for place in fleeting:
                views[place] = self.watched[place].contents()
            try:
                return views == before
            except Exception:
                return False

        @functools.wraps(run)
        def guarded(*arguments: P.args, **named: P.kwargs) -> None:
            # A caller may change a global between two actions, and that is no fault of the rules.
            if not is_unchanged(before := self._before):
                before = self._before = self._save()
            try:
                run(*arguments, **named)
            finally:
                if not is_unchanged(before) and (changes := self.changes(before)):
                    self.restore(before)
                    raise self.refusal(changes[0][1][0])

        return guarded


def _is_live(watched: Watched) -> bool:
    return not (
        watched.names is not None or isinstance(watched.thing, random.Random) or slots_of(type(watched.thing))
    )


def _watchable(reach: Reach, constants: Iterable[object], ignoring: set[str]) -> Iterator[Watched]:
    for namespace, names in reach.globals.values():
        yield Watched("", namespace, frozenset(names - ignoring))
    for holder in reach.holders:
        if isinstance(holder, type):
            yield Watched(holder.__name__, holder)
            if issubclass(holder, enum.Enum) and not issubclass(holder, enum.Flag):
                yield from (Watched(f"{holder.__name__}.{member.name}", member) for member in holder)
    room, seen = _MOST_ITEMS, set[int]()
    for written, value in [*((type(each).__name__, each) for each in constants), *reach.shared.values()]:
        if written in ignoring or id(value) in seen or (isinstance(value, CONTAINERS) and len(value) > room):
            continue
        for thing in reachable(value):
            seen.add(id(thing))
            is_seeded = type(thing) is random.Random
            if (
                is_seeded
                or isinstance(thing, CONTAINERS)
                or (is_piece(thing, reach) and attributes_of(thing))
            ):
                watched = Watched(written, thing)
                if (size := len(watched.contents()) + 1) <= room:
                    room -= size
                    yield watched
