"""Starting a game with options from a visitor, who must not be able to choose a file on the host."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath
from typing import Final

from playtable.engine import LoadedGame, State
from playtable.engine.game import load_source
from playtable.engine.loading.file_tracking import Stamps, intercepting_reads, noting_reads
from playtable.engine.loading.options import Option, options_of, settle
from playtable.engine.records.history import Opening
from playtable.errors import RulesFault, UsageError
from playtable.server.tables.match import Data
from playtable.server.workers import caps
from playtable.server.workers.describing import choices_for, names_a_file
from playtable.server.workers.loading import MOST_ACTIONS, LoadedRules

_ADVICE: Final = 'To offer a choice of files, annotate the option with them, as in Literal["a.txt", "b.txt"].'


def option_in(key: str) -> str:
    """Return the option that a key such as `Turn-Limit` or `numbers.ash.points` sets, in lower case."""
    return key.strip().partition(".")[0].casefold().replace("-", "_")


def start(rules: LoadedRules, players: int | None, options: Data, opening: Opening) -> State:
    """Start a game.

    Raises:
        UsageError: If an option is unsuitable, or is free text that leads to a file.
    """
    game, given = rules.source.cls, set(map(option_in, options))
    declared = options_of(game)
    for option in declared.values():
        if option.name.casefold() in given and option.is_sheet:
            raise _refusal(option)
    typed = {
        text: declared[name]
        for name, value in settle(game, options).items()
        if not declared[name].is_sheet
        for text in _texts_in(value)
        if text.strip() and all(text != choice.value for choice in choices_for(declared[name], game))
    }
    folders = {os.getcwd(), *map(os.path.dirname, rules.files)}
    for text, option in typed.items():
        if names_a_file(option, game) or _is_path(text, folders):
            raise _refusal(option)
    caps.allow()

    def load() -> LoadedGame:
        return load_source(rules.source, players, options, "interpreted", MOST_ACTIONS)

    if not typed:
        return State(load(), opening)
    # The rules may make a file's name from the text, as in `name + ".txt"`.
    usual, blamed = _usual_files(rules, opening), list[Option]()

    def check(file: str) -> None:
        if Path(os.path.abspath(file)) not in usual:
            blamed.extend(option for text, option in typed.items() if _folded(text) in _folded(file))
        if blamed:
            raise _refusal(blamed[0])

    try:
        with intercepting_reads(check):
            return State(load(), opening)
    finally:
        if blamed:  # The rules may have caught the error, or the engine reworded it.
            raise _refusal(blamed[0])


def _refusal(option: Option) -> UsageError:
    advice = "" if option.is_sheet else f" {_ADVICE}"
    return UsageError(f"The option `{option.name}` names a file, so it cannot be set from a browser.{advice}")


def _folded(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold()) or text


def _texts_in(value: object) -> Iterator[str]:
    if type(value) is str or isinstance(value, os.PathLike):
        yield os.fspath(value)
    elif isinstance(value, Mapping):
        yield from _texts_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for item in value:
            yield from _texts_in(item)
    elif hasattr(value, "__dataclass_fields__"):
        yield from _texts_in([getattr(value, name) for name in value.__dataclass_fields__])


def _is_path(text: str, folders: set[str]) -> bool:
    """Whether text leads out of a folder, or to a file in one of these. "3/4" does neither."""
    path = PureWindowsPath(text.strip())
    if path.root or ".." in path.parts or text.lstrip().startswith("~/"):
        return True
    return any(os.path.isfile(os.path.join(folder, text.strip())) for folder in folders)


def _usual_files(rules: LoadedRules, opening: Opening) -> set[Path]:
    """Return the files that the game reads with its default options, as it loads and sets up."""
    read: Stamps = {}
    if rules.usual is not None:
        with noting_reads(read), contextlib.suppress(RulesFault):
            State(rules.usual, opening)
    return {*read, *map(Path, rules.files)}
