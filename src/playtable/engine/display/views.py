"""What a seat may know of a position, built up as plain data."""

from __future__ import annotations

import functools
import json
import math
import numbers
import threading
from typing import Any

import cachetools

from playtable.engine.actions import ActionTable
from playtable.engine.results import result_of
from playtable.engine.running.backends import Finish
from playtable.rules.actions.domains import hyphenated, notation_of
from playtable.rules.boards import Line, Walls
from playtable.rules.flow.log import entries
from playtable.rules.flow.loop import Flow
from playtable.rules.flow.plan import NONE
from playtable.rules.game import Game
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Kind, Part
from playtable.rules.schema.project import project, project_value
from playtable.rules.viewable import Viewable

_type_name = functools.lru_cache(maxsize=1024)(hyphenated)


def as_data(value: Any, seat: int | None) -> Any:
    """Return a value as a seat knows it, in the types of JSON."""
    return data_of(project_value(None, value, seat), seat)


def data_of(part: Part | None, seat: int | None) -> Any:
    """Return a part of a seat's projection in the types of JSON, with None for whatever is unseen."""
    if part is None:
        return None
    value = part.value
    if type(value) in (int, bool, str) and not part.name:
        return value
    if part.name and type(value) is not Line:
        return part.name
    if value is None and not part.parts:
        return [] if part.kind is Kind.LIST else None
    match part.kind:
        case Kind.RECORD:
            if isinstance(value, Viewable):
                return value.as_seen_by(seat)
            if isinstance(value, Line):
                return {"kind": value.kind, "cells": [cell.name for cell in value.cells]}
            return {"type": _type_name(type(value).__name__)} | {
                name: data_of(each, seat) for name, each in part.items()
            }
        case Kind.CELL:
            return value.name
        case Kind.ENUM | Kind.TEXT:
            return notation_of(value)
        case Kind.FLAG:
            return bool(value)
        case Kind.NUMBER | Kind.SEAT:
            if isinstance(value, numbers.Integral):
                return int(value)
            return float(value) if math.isfinite(value) else str(value)
        case Kind.CELLS:
            return [cell.name for cell in value]
        case Kind.WALLS:
            return list(map(list, _wall_names(value)))
        case Kind.SECRET:
            return {"is_set": bool(part.parts), "value": data_of(part.parts[0], seat) if part.parts else None}
    if part.keys is not None:
        return {notation_of(key): data_of(item, seat) for key, item in part.items()}
    listed = [data_of(item, seat) for item in part.parts]
    return sorted(listed, key=_set_order) if part.kind is Kind.SET else listed


@cachetools.cached(cachetools.FIFOCache(256), key=lambda walls: walls.arrangement, lock=threading.Lock())
def _wall_names(walls: Walls) -> list[tuple[str, str]]:
    return [(first.name, second.name) for first, second in walls]


def _set_order(item: object) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (math.inf, json.dumps(item))


def details_of(rules: Game) -> dict[str, Any]:
    """Return the game's own account of its ending, as data for JSON."""
    return {str(name): as_data(value, None) for name, value in rules._flow.ending.details.items()}


def view_of(
    schema: Schema, rules: Game, seat: int | None, seats: tuple[int, ...], finish: Finish | None
) -> dict[str, Any]:
    """Return a seat's view of a position. `seats` are those that may act."""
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
        "position": {name: data_of(part, seat) for name, part in project(schema, rules, seat).items()},
        "result": None if finish is None else result_view(rules, finish),
    }


def _stage_of(flow: Flow, seat: int) -> str | None:
    part = flow.active_seat(seat)
    return None if part is None or part.stage == NONE else flow.phase.stages[part.stage].name


def result_view(rules: Game, finish: Finish) -> dict[str, Any]:
    """Return the `result` of a view."""
    result = result_of(finish)
    return {
        "outcome": result.outcome,
        "winners": list(result.winners),
        "scores": as_data(result.scores, None),
        "returns": list(result.returns),
        "details": details_of(rules),
        "highlight": as_data(rules._flow.ending.highlight, None),
    }


def log_of(rules: Game, seat: int | None, actions: ActionTable, since: int = -1) -> list[dict[str, Any]]:
    """Return the log as a seat knows it. Another's secret action has None in place of its notation."""
    return [
        {"step": entry.step, "text": entry.text}
        if entry.number is None
        else {
            "step": entry.step,
            "seat": entry.seat,
            "action": str(actions[entry.number]) if entry.is_for(seat) else None,
        }
        for entry in entries(rules._flow.decisions.log, since=since)
        if entry.number is not None or entry.is_for(seat)
    ]
