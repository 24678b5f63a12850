"""Refusing rules whose chance does not come from the game's seed: `random`, the clock and their like."""

from __future__ import annotations

import ast
import datetime
import os
import random
import sys
import time
import types
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, NoReturn

from playtable.compiler.code import UNKNOWN, Code, captured_by, changes_in, last_word
from playtable.compiler.live import attributes_of, reachable
from playtable.errors import RulesError
from playtable.rules.game import Game
from playtable.rules.source.reach import Reach

_CLOCKS: Final = (
    *(getattr(time, name + unit) for name in ("time", "monotonic", "perf_counter") for unit in ("", "_ns")),
    *(time.process_time, time.localtime, time.gmtime, time.ctime, time.strftime),
    *(datetime.datetime.now, datetime.datetime.utcnow, datetime.datetime.today, datetime.date.today),
)
_SHOWING: Final = frozenset({"print", "log", "debug", "info", "warning"})
_MAKERS: Final = frozenset({"Random", "default_rng", "RandomState", "SeedSequence", "PCG64", "MT19937"})
_REWRITES: Final = {
    "shuffle": "`self.shuffle(items)`",
    "permutation": "`self.shuffle(items)`",
    "choice": "`self.pick(options)`",
    "choices": "`self.pick(options)`, with each option repeated by its weight",
    "sample": "`self.shuffle(items)` on a copy, and take the first few",
    "randint": "`self.roll(6)` for 1 to 6, or `self.pick(range(low, high + 1))`",
    "randrange": "`self.pick(range(start, stop))`",
    "random": "`self.roll(100) <= 30` for a chance of 30 %",
}


def refuse_outside_chance(
    game: Game, options: Mapping[str, object], top: list[Code], built: Reach, played: Reach
) -> None:
    """Raise `RulesError` at the first line that would make the same seed give another game.

    `__init__` and the top of a file may use a generator that they seed themselves, since that is repeatable.
    """
    named = [code.resolve(node) for code in top for node in code.nodes if isinstance(node, ast.Name)]
    helpers = Reach(type(game)).add(*(each for each in named if isinstance(each, types.FunctionType)))
    values = {name: value for function in built.functions for name, value in captured_by(function).items()}
    values |= attributes_of(game) | dict(options)
    assigned = {change.attribute for code in played.code for change in changes_in(code)}
    unset = {name for name, value in values.items() if value is None and name not in assigned}
    generators = _generators_in(game, played) - assigned
    for code in played.code:
        _check([code], unset, generators, in_play=True)
    _check(built.code, unset, set(), in_play=False)
    _check([*top, *helpers.code], set(), set(), in_play=False)


def _generators_in(game: Game, played: Reach) -> set[str]:
    """The attributes in which `__init__` left a generator, which would roll alike whatever the seed."""
    return {
        name
        for thing in reachable(game)
        if type(thing) in played.holders
        for name, value in attributes_of(thing).items()
        if _is_generator(value)
    }


def _is_generator(value: object) -> bool:
    return isinstance(value, random.Random) or type(value).__module__.startswith("numpy.random")


def _check(codes: Sequence[Code], unset: set[str], generators: set[str], *, in_play: bool) -> None:
    calls = [(code, node) for code in codes for node in code.nodes if isinstance(node, ast.Call)]
    is_seeded = any(last_word(call.func) == "seed" and _has_seed(call, unset) for _, call in calls)
    for code, call in calls:
        if last_word(call.func) in _MAKERS and _is_random(code.resolve(call.func)):
            if not _has_seed(call, unset):
                _refuse(code, call.func, in_play)
        elif last_word(getattr(call.func, "value", call)) in generators and not is_seeded:
            _refuse(code, call.func, in_play)
    for code in codes:
        for node in code.nodes:
            if isinstance(node, ast.keyword) and node.arg == "key" and last_word(node.value) == "id":
                raise RulesError(
                    f"{code.place(node)}: `key=id` sorts by addresses, which differ between runs. "
                    "Sort by an attribute, such as a name."
                )
            if not isinstance(node, ast.Name | ast.Attribute) or not callable(value := code.resolve(node)):
                continue
            if _is_entropy(value) or (_is_draw(value, in_play) and not is_seeded):
                _refuse(code, node, in_play)
            if any(value == clock for clock in _CLOCKS) and not _is_only_shown(node, code, set()):
                raise RulesError(
                    f"{code.place(node)}: `{ast.unparse(node)}` reads the clock, so a saved game would "
                    "not replay. Count turns with `self.turn_number`, and use `self.roll` for chance."
                )


def _has_seed(call: ast.Call, unset: set[str]) -> bool:
    seeds = [*call.args, *(keyword.value for keyword in call.keywords)]
    return bool(seeds) and ast.unparse(seeds[0]) != "None" and last_word(seeds[0]) not in unset


def _is_random(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith(("random", "numpy.random"))


def _is_entropy(value: Any) -> bool:
    if value is random.SystemRandom or isinstance(getattr(value, "__self__", None), random.SystemRandom):
        return True
    uuid = sys.modules.get("uuid")
    unique = (uuid.uuid1, uuid.uuid4) if uuid else ()
    return any(value is each for each in (os.urandom, os.getpid, *unique)) or (
        isinstance(value, types.FunctionType) and value.__module__ == "secrets"
    )


def _is_draw(value: Any, in_play: bool) -> bool:
    """Whether it draws from the process's own generator or, during play, from any that games share."""
    generator = getattr(value, "__self__", None)
    if not _is_generator(generator) or value.__name__ in ("seed", "getstate", "setstate"):
        return False
    numpy = sys.modules.get("numpy.random")
    owners: Iterable[Any] = (random.random, numpy.rand) if numpy else (random.random,)
    return in_play or any(generator is each.__self__ for each in owners)


def _is_only_shown(node: ast.AST, code: Code, followed: set[str]) -> bool:
    """Whether a value goes nowhere but into printed text, directly or through local variables."""
    for outer in code.nodes:
        is_shown = isinstance(outer, ast.Call) and last_word(outer.func) in _SHOWING
        if (is_shown or isinstance(outer, ast.Assign)) and node in ast.walk(outer):
            if is_shown:
                return True
            target = outer.targets[0]  # type: ignore[attr-defined]
            if isinstance(target, ast.Name) and code.variables.get(target.id) is UNKNOWN:
                uses = [each for each in code.nodes if isinstance(each, ast.Name) and each.id == target.id]
                return target.id in followed or all(
                    _is_only_shown(use, code, followed | {target.id}) for use in uses
                )
    return False


def _refuse(code: Code, node: ast.expr, in_play: bool) -> NoReturn:
    rewrite = _REWRITES.get(last_word(node), "`self.roll`, `self.pick` or `self.shuffle`")
    remedy = f"Use {rewrite}."
    if not in_play:
        remedy = (
            f"Do it in `setup`, which runs for each game, with {rewrite}. "
            "For what is the same in every game, make a `random.Random(1)` here."
        )
    raise RulesError(
        f"{code.place(node)}: `{ast.unparse(node)}` is chance that does not come from the game's seed, so a "
        f"saved game would not replay.\n    {remedy}"
    )
