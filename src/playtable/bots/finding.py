"""Finding a user's bot from `my_bot.py:MyBot`, a class or an object, and naming a trained one."""

from __future__ import annotations

import copy
import functools
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Final

from playtable.engine import format_fault
from playtable.engine.arguments import quoted
from playtable.engine.loading import find_game
from playtable.errors import BotFault, RulesFault, UsageError, suggest
from playtable.games import bundled_bot
from playtable.rules.game import Game

_IN_FILE: Final = re.compile(r"(.+\.py)(?:\s*:\s*([^:/\\]*))?", re.IGNORECASE | re.DOTALL)
TRAINED: Final = re.compile(r"(.+\.bot)(?:\s*:\s*([^:/\\]*))?", re.IGNORECASE | re.DOTALL)


class UserBotSpec(str):
    """The name of a user's bot, which also knows how to make one. So it goes wherever `mcts:200` does."""

    file: Path | None
    _member: str
    given: Any
    _copied: bool

    def __new__(
        cls, name: str, file: Path | None = None, member: str = "", given: Any = None, copied: bool = False
    ) -> UserBotSpec:
        spec = super().__new__(cls, name)
        spec.file, spec._member, spec.given, spec._copied = file, member, given, copied
        return spec

    def __reduce__(self) -> tuple[Any, ...]:
        return UserBotSpec, (str(self), self.file, self._member, self.given, self._copied)

    @property
    def identity(self) -> object:
        return (self.file, self._member) if self.file else id(self.given)

    def renamed(self, name: str) -> UserBotSpec:
        return UserBotSpec(name, self.file, self._member, self.given, self._copied)

    def relocated(self, file: Path) -> UserBotSpec:
        return UserBotSpec(str(self), file, self._member, None, self._copied)

    @functools.cached_property
    def maker(self) -> Callable[..., Any]:
        """It is found once, so that editing the file does not change a run that has begun."""
        found = self.given if self.file is None else _member_of(self.file, self._member, self)[1]
        if not _is_player(found):
            maker: Callable[..., Any] = found
            return maker
        return (lambda: copy.deepcopy(found)) if self._copied or self.file else (lambda: found)


class Trained(str):
    """The name of a trained bot, such as `guilds.bot:50ms`, with its file's content and its budget.

    So it reaches other machines whole, and training on does not change a run that has begun.
    """

    file: str
    content: bytes
    iterations: int | None
    """None for the usual budget."""
    seconds: float | None

    def __new__(
        cls, name: str, file: str, content: bytes, iterations: int | None, seconds: float | None
    ) -> Trained:
        trained = super().__new__(cls, name)
        trained.file, trained.content, trained.iterations, trained.seconds = (
            file,
            content,
            iterations,
            seconds,
        )
        return trained

    def __reduce__(self) -> tuple[Any, ...]:
        return Trained, (str(self), self.file, self.content, self.iterations, self.seconds)


def is_trained(spec: object) -> bool:
    """Whether this is the name of a `.bot` file, with or without a budget."""
    text = os.fspath(spec) if isinstance(spec, os.PathLike) else spec
    return isinstance(spec, Trained) or (
        isinstance(text, str)
        and not isinstance(text, UserBotSpec)
        and TRAINED.fullmatch(text.strip()) is not None
    )


def path_of_bot(file: str) -> Path:
    """Return the file that a trained bot's name stands for: the user's own, or else a bundled game's."""
    path = Path(os.path.expanduser(file))
    return path if os.path.exists(path) else bundled_bot(file.casefold().removesuffix(".bot")) or path


def runs_code(spec: str) -> bool:
    """Whether making this bot would run a user's Python. Never make such a one on a stranger's word."""
    return isinstance(spec, UserBotSpec) or _IN_FILE.fullmatch(spec.strip()) is not None


def find_user_bot(spec: object, copied: bool = False) -> UserBotSpec:
    """With `copied`, each bot that is made from an object gets a copy of it."""
    if isinstance(spec, UserBotSpec):
        return spec
    text = os.fspath(spec) if isinstance(spec, os.PathLike) else spec
    if isinstance(text, str) and (named := _IN_FILE.fullmatch(text.strip())):
        file = find_game.resolved_path(named[1])
        member, _ = _member_of(file, named[2] or "", text)
        return UserBotSpec(f"{named[1]}:{member}", file, member)
    if not callable(spec) and not _is_player(spec):
        raise UsageError(
            f'A bot is text such as "mcts:1000", or has a method `choose(state, seat)`, not {quoted(spec)}.'
        )
    name = getattr(getattr(spec, "func", spec), "__name__", type(spec).__name__)
    _require_choose(spec, name)
    return UserBotSpec(name, given=spec, copied=copied)


def _is_player(thing: object) -> bool:
    return not isinstance(thing, type) and callable(getattr(thing, "choose", None))


def _require_choose(thing: object, name: str) -> None:
    is_fit = hasattr(thing, "choose") if isinstance(thing, type) else callable(thing) or _is_player(thing)
    if not is_fit:
        raise UsageError(f"{name} is not a bot. Give it a method `choose(self, state, seat)`.")


def _member_of(file: Path, wanted: str, spec: str) -> tuple[str, Any]:
    try:
        module = find_game.module_of(file, find_game.read_source(file))
    except RulesFault as fault:
        failure = BotFault(f"The bot {quoted(spec)} could not be loaded. {fault}", str(spec))
        vars(failure)["_traceback"] = format_fault(fault)
        raise failure from fault.__cause__
    members = vars(module)
    bots = [
        name
        for name, value in members.items()
        if isinstance(value, type) and value.__module__ == module.__name__ and hasattr(value, "choose")
        if not issubclass(value, Game)
    ]
    if not wanted:
        if not bots:
            raise UsageError(f"{file} has no bot. Define a class with `choose(self, state, seat)` in it.")
        if len(bots) > 1:
            raise UsageError(f"{file} has several bots: {', '.join(bots)}. Name one: {file.name}:{bots[0]}")
        wanted = bots[0]
    if wanted not in members:
        raise UsageError(f"{file} has no bot {quoted(wanted)}. {suggest(wanted, bots)}")
    _require_choose(members[wanted], f"{file}:{wanted}")
    return wanted, members[wanted]
