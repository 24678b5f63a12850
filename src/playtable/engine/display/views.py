"""What a seat may know of a position, built up as plain data."""

from __future__ import annotations

import collections
import enum
import json
import math
from collections.abc import Mapping
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_foreign, is_unchangeable
from playtable.compiler.primitives import Constant
from playtable.engine.actions import ActionTable
from playtable.engine.results import result_of
from playtable.engine.running.backends import Finish
from playtable.rules.actions.domains import hyphenated, notation_of
from playtable.rules.boards import Board, Cells, Line, Topology, Walls
from playtable.rules.flow.chance import Generator
from playtable.rules.flow.log import entries
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.plan import NONE
from playtable.rules.game import Game
from playtable.rules.secrets import Hand, Pack, Pile, Secret
from playtable.rules.viewable import Viewable

_STRUCTURE: Final = frozenset(Game.__annotations__)
_PLAIN: Final = (int, float, str, range, Mapping, list, tuple, set, frozenset, collections.deque)
_DEEPEST_OBJECT: Final = 3
"""Objects that point at each other are only named from this depth on."""


def known_attributes(thing: object) -> dict[str, Any]:
    """The public attributes. Views and text take all from here."""
    return {
        name: value
        for name, value in attributes_of(thing).items()
        if not name.startswith("_")
        and _is_data(value)
        and not (isinstance(thing, Game) and name in _STRUCTURE)
    }


def _is_data(value: object) -> bool:
    if isinstance(value, Game | Flow | Generator | Topology | Pack) or callable(value):
        return False
    return value is None or isinstance(value, _PLAIN) or not is_foreign(type(value))


def as_data(value: Any, seat: int | None) -> Any:
    """A value as a seat knows it, in the types of JSON."""
    return converted(value, Reader(seat))


class Reader:
    """How one seat's knowledge of hidden things is written."""

    def __init__(self, seat: int | None) -> None:
        self.seat = seat

    def cards(self, known: list[Any]) -> Any:
        """`known` has None for each card that the seat does not know."""
        return known

    def secret(self, is_set: bool, is_known: bool, value: Any) -> Any:
        return {"is_set": is_set, "value": value}


def converted(value: Any, reader: Reader, within: tuple[int, ...] = (), depth: int = 0) -> Any:
    """`within` holds the identities of what encloses the value."""
    seat = reader.seat
    if isinstance(value, enum.Enum):
        return notation_of(value)
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if not _is_data(value):
        return None
    if id(value) in within:
        return None if isinstance(value, list | dict) else notation_of(value)
    within = (*within, id(value))
    if isinstance(value, Viewable):
        return value.as_seen_by(seat)
    if isinstance(value, Pile | Hand):
        return reader.cards([converted(card, reader, within, depth) for card in value.known_to(seat)])
    if isinstance(value, Secret):
        is_known = value.is_known(seat)
        shown = converted(value.value, reader, within, depth) if is_known else None
        return reader.secret(value.is_set, is_known, shown)
    if isinstance(value, Board | Mapping):
        return {notation_of(key): converted(item, reader, within, depth) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted((converted(item, reader, within, depth) for item in value), key=_set_order)
    if isinstance(value, Cells | Walls | range | collections.deque | list) or type(value) is tuple:
        return [converted(item, reader, within, depth) for item in value]
    if isinstance(value, Line):
        return {"kind": value.kind, "cells": [cell.name for cell in value.cells]}
    if (
        depth >= _DEEPEST_OBJECT
        or isinstance(value, Constant)
        or (_is_named(value) and is_unchangeable(value))
    ):
        return notation_of(value)
    parts = value._asdict() if hasattr(value, "_asdict") else known_attributes(value)
    shown = {name: converted(part, reader, within, depth + 1) for name, part in parts.items()}
    return {"type": hyphenated(type(value).__name__), **shown}


def _set_order(item: object) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (math.inf, json.dumps(item))


def _is_named(value: object) -> bool:
    writer = next(cls for cls in type(value).__mro__ if "__str__" in vars(cls))
    return writer is not object or isinstance(getattr(value, "name", None), str)


def details_of(rules: Game) -> dict[str, Any]:
    return {str(name): as_data(value, None) for name, value in rules._flow.ending.details.items()}


def view_of(rules: Game, seat: int | None, seats: tuple[int, ...], finish: Finish | None) -> dict[str, Any]:
    flow = rules._flow
    asked = flow.decisions.asking and seat == flow.decisions.seat
    return {
        "seat": seat,
        "step": flow.decisions.count,
        "phase": rules.phase,
        "turn": flow.turn_number,
        "turn_owner": flow.turn_owner,
        "seats": list(seats),
        "eliminated": [other for other in rules.seats if flow.is_eliminated(other)],
        "stage": _stage_of(flow, seat if seat in seats else seats[0]) if seats else None,
        "prompt": str(flow.decisions.prompt) if asked else None,
        "position": {name: as_data(value, seat) for name, value in known_attributes(rules).items()},
        "result": None if finish is None else result_view(rules, finish),
    }


def _stage_of(flow: Flow, seat: int) -> str | None:
    part = flow.active_seat(seat)
    return None if part is None or part.stage == NONE else flow.phase.stages[part.stage].name


def result_view(rules: Game, finish: Finish) -> dict[str, Any]:
    result = result_of(finish)
    return {
        "outcome": result.outcome,
        "winners": list(result.winners),
        "scores": as_data(result.scores, None),
        "returns": list(result.returns),
        "details": details_of(rules),
        "highlight": as_data(rules._flow.ending.highlight, None),
    }


def log_of(rules: Game, seat: int | None, actions: ActionTable) -> list[dict[str, Any]]:
    """The log as a seat knows it. Another's secret action has None in place of its notation."""
    return [
        {"step": entry.step, "text": entry.text}
        if entry.number is None
        else {
            "step": entry.step,
            "seat": entry.seat,
            "action": str(actions[entry.number]) if entry.is_for(seat) else None,
        }
        for entry in entries(rules._flow.decisions.log)
        if entry.number is not None or entry.is_for(seat)
    ]
