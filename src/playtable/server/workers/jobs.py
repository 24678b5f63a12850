"""What a worker does for a table: open it, play an action, draw it, think."""

from __future__ import annotations

import gc
import hashlib
import time
from collections.abc import Callable
from typing import Any, Final

from playtable.bots import make_bot
from playtable.engine import State
from playtable.engine.display.pictures import Look, picture_of
from playtable.engine.display.views import _stage_of, result_view
from playtable.engine.game import load_source
from playtable.engine.loading.options import options_of
from playtable.engine.records.history import objection_to_undo, steps_to
from playtable.errors import IllegalAction, RulesFault, UsageError
from playtable.server.tables.match import Data
from playtable.server.workers import caps
from playtable.server.workers.describing import cover, describe
from playtable.server.workers.state_cache import MOST_ACTIONS, game_of, mark, reach, rules_at_version


class BotFailed(Exception):
    """A user's own bot could not be made, or did not give a legal action."""


def _standing(state: State) -> Data:
    if (result := state.result) is not None:
        parts = ("outcome", "winners", "scores", "returns")
        return {"turns": [], "result": {part: getattr(result, part) for part in parts}}
    rules = state._shown()
    place = (rules.turn_number, rules.phase, state.prompt is None)
    keys = {seat: repr((place, _stage_of(rules._flow, seat))) for seat in state.seats}
    return {"turns": [(seat, hashlib.sha256(key.encode()).hexdigest()[:8]) for seat, key in keys.items()]}


def _start(rules: Data, players: int | None, options: Data, seed: int) -> State:
    source = rules_at_version(rules["reference"], rules["version"]).source
    sheets = {name.casefold() for name, option in options_of(source.cls).items() if option.is_sheet}
    if named := sorted(sheets & set(map(_option_in, options))):
        raise UsageError(f"The option `{named[0]}` names a file, so it cannot be set from a browser.")
    caps.allow()
    return load_source(source, players, options, "interpreted", MOST_ACTIONS).start(seed)


def _option_in(key: str) -> str:
    """The option that a key such as `Turn-Limit` or `numbers.ash.points` sets, in lower case."""
    return key.strip().partition(".")[0].casefold().replace("-", "_")


def begin(rules: Data, players: int | None, options: Data, seed: int) -> Data:
    state = _start(rules, players, options, seed)
    changed = {name.casefold() for name in state.game._build.settled}
    return {
        "opening": state.record() | {"game": rules["name_in_records"] or state.record()["game"]},
        "standing": _standing(state),
        "roles": state.game.seat_names,
        "options": {key: value for key, value in options.items() if _option_in(key) in changed},
    }


def play(table: Data, seat: int, action: str | None, seed: int = 0) -> Data:
    """With no action, a random one."""
    cache, state = reach(table)
    state.apply(make_bot("random", seed).choose(state, seat) if action is None else action, seat)
    played = str(state.game._build.actions[state._last.number])
    cache.extend(seat, played, state)
    return {"seat": seat, "action": played, "mark": mark(state), **_standing(state)}


def _objection_to_undo(state: State, count: int) -> str | None:
    """Why the last so many actions cannot fairly be taken back."""
    if count > 1 and state._has_secrets():
        return "It is too late to take that back: even a bot's reply says something of its hand."
    objections = (objection_to_undo(step, None) for step in steps_to(state._last)[-count:])
    return next(filter(None, objections), None)


def go_back(table: Data, step: int, if_fair: bool) -> Data:
    count = len(table["record"]["actions"]) - step
    if if_fair and (objection := _objection_to_undo(reach(table)[1], count)):
        raise IllegalAction(objection)
    return {"step": step, **_standing(reach(table, step)[1])}


def draw(table: Data, step: int | None, look: Data) -> Data:
    """The log and the result are the latest, whichever step is drawn."""
    state, latest = reach(table, step)[1], reach(table)[1]
    seat, finish = look["seat"], latest._position.finish
    undone = look.pop("undone")
    look["can_undo"] = undone > 0 and _objection_to_undo(state, undone) is None
    look["room"] = tuple(look["room"]) if look.get("room") else None
    with latest._watching("describing"):
        result = None if finish is None else result_view(latest._shown(), finish)
    return {
        "picture": picture_of(state, Look(**look)),
        "acting": state.seats,
        "prompt": state.prompt if seat is not None and seat == state.seat else None,
        "can_undo": look["can_undo"],
        "result": result,
        "log": latest.log(seat),
    }


def prepare(table: Data) -> str | None:
    """Compile the rules and the search into the cache. Why they run under CPython, if they do."""
    caps.renew_memory()
    game = game_of(table["rules"], table["record"], table["options"], "auto")
    if game.fallback_reason is not None:
        return str(game.fallback_reason)
    state = game.start(0)
    while state.result is None and len(state.legal_actions()) == 1:
        state.apply(state.legal_actions()[0])
    if state.result is None:
        make_bot("mcts:1", 0).choose(state)
    return None


def think(table: Data, seat: int, spec: str, seed: int, seconds: float | None, compiled: bool) -> str:
    """A search is cut short after `seconds`. A user's own bot has none, and lasts from move to move."""
    caps.renew_memory()
    cache, state = reach(table, engine="auto" if compiled else "interpreted")
    if seconds is not None:
        deadline = time.monotonic() + seconds
        return str(make_bot(spec, seed, lambda: time.monotonic() > deadline).choose(state, seat))
    try:
        if (seat, spec) not in cache.bots:
            cache.bots[seat, spec] = make_bot(spec, seed)
        return str(cache.bots[seat, spec].choose(state, seat))
    except (Exception, caps.Overtime) as error:
        raise BotFailed from error


def reload(rules: Data, record: Data, options: Data, actions: list[tuple[int, str]]) -> Data:
    """Play the actions under edited rules, as far as they are legal, and with their new defaults."""
    source = rules_at_version(rules["reference"], rules["version"]).source
    known = {name.casefold() for name in options_of(source.cls)}
    options = {key: value for key, value in options.items() if _option_in(key) in known}
    state = _start(rules, record["players"], options, record["seed"])
    opening, marks, blocker = state.record(), [], None
    for seat, action in actions:
        caps.allow()
        try:
            state.apply(action, seat)
        except (IllegalAction, RulesFault, UsageError) as error:
            blocker = str(error)
            break
        marks.append(mark(state))
    return {"opening": opening, "marks": marks, "blocker": blocker, **_standing(state)}


def collect_garbage() -> None:
    """Free the states that are no longer kept."""
    gc.collect()


JOBS: Final[dict[str, Callable[..., Any]]] = {
    job.__name__: job
    for job in (describe, cover, begin, play, go_back, draw, prepare, think, reload, collect_garbage)
}
