"""What a worker does for a table: open it, play an action, draw it, choose for a bot."""

from __future__ import annotations

import collections
import contextlib
import gc
import hashlib
import time
from collections.abc import Callable, Sequence
from typing import Any, Final

from playtable.bots import make_bot
from playtable.engine import State
from playtable.engine.display.pictures import MOST_LISTED, Look, picture_of
from playtable.engine.display.views import _stage_of, result_view
from playtable.engine.internals import (
    build_of,
    has_secrets,
    last_step_of,
    live_rules_of,
    position_of,
    reporting_faults,
)
from playtable.engine.loading.options import options_of
from playtable.engine.records.fault_messages import format_fault
from playtable.engine.records.format import opening_of
from playtable.engine.records.history import Opening, objection_to_undo
from playtable.errors import IllegalAction, RulesFault, UsageError
from playtable.rules.events import Acted, Answered
from playtable.rules.game import flow_of
from playtable.server.json_text import picture_json
from playtable.server.tables.match import Data
from playtable.server.tables.seating import seat_to_follow
from playtable.server.workers import caps
from playtable.server.workers.describing import cover, describe
from playtable.server.workers.loading import game_of, rules_at_version
from playtable.server.workers.patches import patch_for
from playtable.server.workers.state_cache import last_step, mark, reach
from playtable.server.workers.training import learn
from playtable.server.workers.visitor_options import option_in, start

_TRIAL_GAMES: Final = 16
_TRIAL_SECONDS: Final = 1
_LINES_BEFORE_A_NOTE: Final = 4
_LONGEST_POSITION: Final = 8000


class BotFailed(Exception):
    """A user's own bot could not be made, or did not give a legal action."""


def _standing(state: State) -> Data:
    """Return what the server stores of a position: who is to decide what, or the result."""
    standing: Data = {"turns": []}
    if (digests := state.digests()) is not None:
        standing["position"] = digests
    if (result := state.result) is not None:
        parts = ("outcome", "winners", "scores", "returns")
        return standing | {"result": {part: getattr(result, part) for part in parts}}
    rules = live_rules_of(state)
    place = (rules.turn_number, rules.phase, state.prompt is None)
    for seat in state.seats:
        decision = repr((place, _stage_of(flow_of(rules), seat)))
        standing["turns"].append((seat, hashlib.sha256(decision.encode()).hexdigest()[:8]))
    return standing


def _opening_record(rules: Data, state: State) -> Data:
    record = state.record(position=False)
    return record | {"game": rules["name_in_records"] or record["game"]}


def begin(rules: Data, players: int | None, options: Data, seed: int | str) -> Data:
    state = start(rules_at_version(rules["reference"], rules["version"]), players, options, Opening(seed))
    changed = {name.casefold() for name in build_of(state.game).settled}
    return {
        "opening": _opening_record(rules, state),
        "standing": _standing(state),
        "roles": state.game.seat_names,
        "options": {key: value for key, value in options.items() if option_in(key) in changed},
    }


def play(table: Data, seat: int, action: str | None, seed: int = 0, drawings: Sequence[Data] = ()) -> Data:
    """Play an action, or with None a random one, and then do these `draw` jobs until one fails.

    A job's seat gives way to one that is to act, among those that it is `following`.
    """
    cache, state, _ = reach(table)
    state.apply(make_bot("random", seed).choose(state, seat) if action is None else action, seat)
    played = str(build_of(state.game).actions[last_step_of(state).number])
    move = {"seat": seat, "action": played, "mark": mark(state), **_standing(state)}
    after, drawn = cache.extend(table, seat, played, state), []
    # The page will ask again, and then be told what is wrong.
    with contextlib.suppress(Exception, caps.Overtime):
        for job in drawings if state.result is None else ():
            look = job["look"]
            look["seat"] = seat_to_follow(look["seat"], job["following"] or [look["seat"]], state.seats)
            drawn.append({"seat": look["seat"], **draw(after, job["step"], look, job["has"])})
    return move | {"drawings": drawn}


def _objection_to_undo(state: State, count: int) -> str | None:
    """Say why the last so many actions cannot fairly be taken back."""
    if count > 1 and has_secrets(state):
        return "It is too late to take that back: even a bot's reply says something of its hand."
    step = last_step_of(state)
    for _ in range(count):
        if objection := objection_to_undo(step, None):
            return objection
        step = step.previous or step
    return None


def go_back(table: Data, step: int, if_fair: bool) -> Data:
    if if_fair and (objection := _objection_to_undo(reach(table).state, last_step(table) - step)):
        raise IllegalAction(objection)
    return {"step": step, **_standing(reach(table, step).state)}


def draw(table: Data, step: int, look: Data, has: Data) -> Data:
    """Draw a step for one viewer. The log and the result are the latest, whichever step is drawn.

    `has` says what the viewer's page has already: the state's digest and the seat of its `log`, with that
    log's `wording`, and the key of its `picture`. It also says whether the page takes `patches` and
    `sentences`.
    """
    cache, latest, digest = reach(table)
    seat, finish = look["seat"], position_of(latest).finish
    wording = [table["rules"]["version"], has["sentences"] and look["names"]]
    since = -1
    earlier = cache.cached(has["log"][0]) if has["log"] and has["wording"] == wording else None
    # Where nothing is secret, every seat has the same log.
    if earlier and (has["log"][1] == seat or not (has_secrets(latest) or has_secrets(earlier))):
        since = latest.last_step_shared_with(earlier)
    if has["sentences"]:
        log = _sentences(latest, seat, look["names"], since)
    else:
        log = latest.log(seat, since=since)
    state = latest if step == last_step(table) else reach(table, step).state
    undone = look.pop("undone")
    look["can_undo"] = undone > 0 and _objection_to_undo(state, undone) is None
    look["room"] = tuple(look["room"]) if look.get("room") else None
    with reporting_faults(latest, "describing"):
        result = None if finish is None else result_view(live_rules_of(latest), finish)
    picture, key = picture_of(state, Look(**look), in_fragments=has["patches"]), None
    if has["patches"]:
        picture["patch"], key = patch_for(picture.pop("html"), has["picture"], trim=seat is None)
    return {
        "picture": picture_json(picture),
        "picture_key": key,
        "acting": state.seats,
        "prompt": state.prompt if seat is not None and seat == state.seat else None,
        "can_undo": look["can_undo"],
        "result": result,
        "log": {"since": since, "entries": log, "digest": digest, "wording": wording},
    }


def _sentences(state: State, seat: int | None, names: list[str], since: int) -> list[Data]:
    return [
        {"step": event.step, "seat": event.actor, "text": event.text, "is_action": is_action}
        for event in state.events(seat, names=names, since=since)
        for is_action in [isinstance(event, Acted | Answered)]
        if not event.quiet
    ]


def word(table: Data, seat: int, action: str, names: list[str]) -> str:
    """Return a legal action as a sentence."""
    return reach(table).state.sentence(action, seat, names=names)


def word_all(table: Data, seat: int, names: list[str]) -> list[tuple[str, str]]:
    """Return a seat's legal actions with their sentences. Those that read alike get their notation too."""
    state = reach(table).state
    moves = [
        (str(each), state.sentence(each, seat, names=names))
        for each in state.legal_actions(seat)[:MOST_LISTED]
    ]
    uses = collections.Counter(sentence for _, sentence in moves)
    return [(action, text if uses[text] == 1 else f"{text[:-1]} ({action}).") for action, text in moves]


def situation(table: Data, seat: int, step: int) -> Data:
    """Return a position in words, as a seat saw it, for a note that must outlast these rules."""
    state = reach(table, step).state
    lines = [event.text for event in state.events(seat, since=step - _LINES_BEFORE_A_NOTE) if not event.quiet]
    return {
        "position": state.describe(seat)[:_LONGEST_POSITION],
        "before": lines[-_LINES_BEFORE_A_NOTE:],
        "prompt": state.prompt if seat == state.seat else None,
    }


def is_cooperative(table: Data) -> bool:
    """Whether the seats win or lose only together, as far as a second of random games shows."""
    game, deadline = reach(table).state.game, time.process_time() + _TRIAL_SECONDS
    is_decided = False
    for seed in range(_TRIAL_GAMES):
        [returns] = game.playouts(1, seed).returns.tolist()
        if len(set(returns)) > 1:
            return False
        is_decided |= any(returns)
        if time.process_time() > deadline:
            break
    return is_decided


def prepare(table: Data, spec: str) -> str | None:
    """Compile the rules and a bot's search into the cache. Return why they run under CPython, if they do."""
    caps.renew_memory()
    game = game_of(table["rules"], table["opening"], table["options"], "auto")
    if game.fallback_reason is not None:
        return str(game.fallback_reason)
    state = game.start(0)
    build_of(game).sampler.prepare(state)
    while state.result is None and len(state.legal_actions()) == 1:
        state.apply(state.legal_actions()[0])
    if state.result is None:
        make_bot(spec, 0).choose(state)
        build_of(game).sampler.prepare(state)
    return None


def choose(table: Data, seat: int, spec: str, seed: int, seconds: float | None, compiled: bool) -> str:
    """Return a bot's action. A search is cut short after `seconds`, which a user's own bot never has."""
    caps.renew_memory()
    cache, state, _ = reach(table, engine="auto" if compiled else "interpreted")
    if seconds is not None:
        deadline = time.monotonic() + seconds
        return str(make_bot(spec, seed, lambda: time.monotonic() > deadline).choose(state, seat))
    try:
        if (seat, spec) not in cache.bots:
            cache.bots[seat, spec] = make_bot(spec, seed)
        return str(cache.bots[seat, spec].choose(state, seat))
    except (Exception, caps.Overtime) as error:
        raise BotFailed from error


def reload(rules: Data, opening: Data, options: Data, actions: list[tuple[int, str]]) -> Data:
    """Play actions under edited rules, with their new defaults, for as long as those allow.

    `stopped` is None, or says that the next action is `illegal`, or that the game is `over`, or is a trace.
    """
    loaded = rules_at_version(rules["reference"], rules["version"])
    known = {name.casefold() for name in options_of(loaded.source.cls)}
    options = {key: value for key, value in options.items() if option_in(key) in known}
    state = start(loaded, opening["players"], options, opening_of(opening))
    opening, marks, stopped = _opening_record(rules, state), [], None
    for seat, action in actions:
        caps.allow()
        try:
            state.apply(action, seat)
        except (IllegalAction, UsageError):
            stopped = "illegal" if state.result is None else "over"
            break
        except RulesFault as fault:
            stopped = format_fault(fault)
            break
        marks.append(mark(state))
    return {"opening": opening, "marks": marks, "stopped": stopped, **_standing(state)}


def collect_garbage() -> None:
    """Free the states that are no longer kept."""
    gc.collect()


JOBS: Final[dict[str, Callable[..., Any]]] = {
    job.__name__: job
    for job in (
        *(describe, cover, begin, play, go_back, draw, word, word_all, situation, is_cooperative),
        *(prepare, choose, learn, reload, collect_garbage),
    )
}
