"""What makes two runs the same run, as a checkpoint stores it."""

from __future__ import annotations

import dataclasses
import hashlib
import inspect
import pickle
import types
from collections.abc import Iterable, Mapping
from typing import Any, Final

from playtable.bots.finding import Trained, UserBotSpec
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.find_game import stamps_of_file
from playtable.engine.loading.options import as_json, fingerprint
from playtable.engine.loading.rules_version import digest_of, stamps_of
from playtable.games import BUNDLED
from playtable.playtest.running.series import Series

VERSION: Final = "version of Playtable"
IN_MEMORY: Final = "code that has no file"
"""The digests under this name can be compared only within one version of Playtable."""

_BUNDLED_IN_FORMAT_1: Final = {
    "080408d7a612795c": "tictactotem",
    "9201fedf75fc7ed0": "shapes-and-tiles",
    "2f5d0d022ae86755": "heist",
    "bc9844f12b4f1d4d": "tic-tac-toe",
    "30fb7072f2bafd36": "connect-four",
    "3ac4cfcae9ac880e": "reversi",
    "ae5164105a5e6ac7": "checkers",
    "9249c6ba27759449": "hearts",
}
"""Format 1 knew a bundled game by the digest of its files, which changes from release to release."""


def identity_of(series: Series) -> dict[str, Any]:
    """Return all that decides a series' totals, under the words by which a refusal names it."""
    game, lineup = series.game, series.lineup
    reference = build_of(game).source.reference
    own_bots = [spec for spec in lineup.kinds if isinstance(spec, UserBotSpec)]
    return {
        "seed": series.seed,
        "players": game.players,
        **{f"option `{name}`": _option(value) for name, value in game.options.items()},
        "rules": [reference if reference in BUNDLED else digest_of(game)],
        "max_actions": game.max_actions,
        "bots": ",".join(lineup.specs),
        "bots' code": [sorted(map(str, stamps_of_file(bot.file).values())) for bot in own_bots if bot.file]
        + [[hashlib.sha256(bot.content).hexdigest()] for bot in lineup.kinds if isinstance(bot, Trained)],
        IN_MEMORY: [_rules_in_memory(game), *(_bot_in_memory(bot) for bot in own_bots if not bot.file)],
        "rotate": lineup.rotate,
        "measurements": [series.plan and vars(series.plan)],
    }


def upgraded_from_format_1(run: Mapping[str, Any]) -> dict[str, Any]:
    """Return a stored identity as `identity_of` would give it today."""
    upgraded = dict(run)
    for name, value in run.items():
        if name.endswith("rules") and isinstance(value, list):
            upgraded[name] = [_BUNDLED_IN_FORMAT_1.get(str(digest), digest) for digest in value]
        elif name.endswith("bots' code") and isinstance(value, list):
            upgraded[name] = [files for files in value if isinstance(files, list)]
    return upgraded


def _option(value: object) -> object:
    return as_json(value) if fingerprint(value) else [_pickled(value)]


def _pickled(value: object) -> str:
    try:
        return hashlib.sha256(pickle.dumps(value)).hexdigest()
    except (pickle.PicklingError, AttributeError, TypeError):
        return type(value).__name__


def _rules_in_memory(game: LoadedGame) -> str:
    """Return a digest of rules that their files do not settle: a notebook's, or a function's product."""
    cls = build_of(game).source.cls
    return "" if stamps_of(game) and "<locals>" not in cls.__qualname__ else _code_digest(cls, True)


def _bot_in_memory(bot: UserBotSpec) -> str:
    maker = getattr(bot.given, "func", bot.given)
    code = maker if isinstance(maker, type | types.FunctionType) else type(maker)
    return f"{_pickled(bot.given)} {_code_digest(code, False)}"


def _code_digest(root: type | types.FunctionType, all_data: bool) -> str:
    """Return a digest of a class or a function, and of all that it names in its own module.

    Unless `all_data`, data counts only under a name in capitals, since a bot may keep a cache or a count.
    """
    words: list[object] = []
    pending: list[tuple[str, Any, Mapping[str, object]]] = [("", root, {})]
    seen: dict[int, object] = {}
    while pending:
        name, thing, namespace = pending.pop()
        is_code = isinstance(thing, type | types.FunctionType)
        if (data := None if is_code else fingerprint(thing)) is not None:
            words += [name, data] if (all_data or name.isupper()) and not name.startswith("__") else []
        elif id(thing) not in seen and not (is_code and thing.__module__ != root.__module__):
            seen[id(thing)] = thing
            namespace = getattr(thing, "__globals__", namespace) if is_code else namespace
            pending += [(*part, namespace) for part in _parts_of(thing, namespace)]
            if isinstance(thing, types.CodeType):
                words += [thing.co_code, thing.co_names]
    return hashlib.sha256(ascii(words).encode()).hexdigest()


def _parts_of(thing: Any, namespace: Mapping[str, object]) -> Iterable[tuple[str, object]]:
    if isinstance(thing, types.CodeType):
        named = [(name, namespace[name]) for name in thing.co_names if name in namespace]
        return [*named, *(("CONSTANT", constant) for constant in thing.co_consts)]
    if isinstance(thing, type):
        members = [(name, member) for name, member in vars(thing).items() if name != "__annotations__"]
        return [*members, ("", thing.__bases__)]
    if isinstance(thing, types.FunctionType):
        captured = inspect.getclosurevars(thing).nonlocals
        return [
            ("", thing.__code__),
            ("DEFAULTS", thing.__defaults__),
            *captured.items(),
            *vars(thing).items(),
        ]
    if isinstance(thing, property | staticmethod | classmethod):
        return [("", thing.fget if isinstance(thing, property) else thing.__func__)]
    if dataclasses.is_dataclass(thing):  # Such as a phase, or a move's declaration.
        return [(field.name, getattr(thing, field.name)) for field in dataclasses.fields(thing)]
    return [("ITEM", item) for item in thing] if isinstance(thing, list | tuple) else []
