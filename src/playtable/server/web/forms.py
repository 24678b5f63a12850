"""A game's form: what it starts with, and the request that a filled one makes."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any, Final

from starlette.datastructures import FormData

from playtable.engine.arguments import quoted
from playtable.server.refusals import Refusal
from playtable.server.socket.messages import TableRequest
from playtable.server.tables.bot_levels import USUAL
from playtable.server.tables.match import Data
from playtable.server.user_text import LONGEST_NAME

TIMERS: Final = {
    "": "None",
    "15": "15 seconds",
    "30": "30 seconds",
    "60": "1 minute",
    "120": "2 minutes",
    "300": "5 minutes",
    "3600": "1 hour",
    "28800": "8 hours",
    "86400": "1 day",
    "259200": "3 days",
    "604800": "1 week",
}

_BOT: Final = f"bot:{USUAL}"


@dataclass
class Form:
    """A form's fields as they were typed, so that a mistake can be shown in place."""

    name: str
    players: str
    seats: list[str]
    """One for each seat that the game can have."""
    timer: str
    options: dict[str, list[str]]


def blank_form(about: Data, name: str = "", *, inviting: bool = False, is_alone: bool = False) -> Form:
    counts, players = about["players"], about["default_players"]
    seats = ["person", *["invited" if about["is_free_play"] else _BOT] * (counts[-1] - 1)]
    if players == 1 and len(counts) > 1 and inviting:
        players = counts[1]
    if about["is_free_play"] and is_alone:
        players = counts[0]
    if inviting and players > 1:
        seats[1] = "invited"
    options = {field["name"]: _start_of(field) for field in about["fields"]}
    return Form(name, str(players), seats, "", options)


def _start_of(field: Data) -> list[str]:
    return [
        part
        for part in (field["start"].split(",") if field["control"] == "several" else [field["start"]])
        if part
    ]


def filled_form(about: Data, posted: FormData) -> Form:
    def texts(name: str) -> list[str]:
        return [value.strip() for value in posted.getlist(name) if isinstance(value, str) and value.strip()]

    def text(name: str, otherwise: str = "") -> str:
        return next(iter(texts(name)), otherwise)

    blank = blank_form(about, inviting=text("quick") == "friend", is_alone=text("quick") == "bot")
    if text("quick"):
        return blank
    options = {}
    for field in about["fields"]:
        name = field["name"]
        options[name] = texts(f"option.{name}") or (["off"] if field["control"] == "flag" else [])
    seats = [text(f"seat.{place}", kind) for place, kind in enumerate(blank.seats)]
    return Form(text("name"), text("players", blank.players), seats, text("timer"), options)


def table_request_from(key: str, about: Data, form: Form) -> TableRequest:
    if not re.fullmatch("[0-9]{1,4}", form.players):
        raise Refusal("invalid", f"The number of players cannot be {quoted(form.players)}.", "players")
    try:
        timer = float(form.timer or 0)
    except ValueError:
        timer = math.nan
    if math.isnan(timer):
        raise Refusal("invalid", f"A timer is a number of seconds, not {quoted(form.timer)}.", "timer")
    options: dict[str, Any] = {}
    for field in about["fields"]:
        typed = form.options[field["name"]]
        # What is left as it was is the rules' own default, which its text may only roughly stand for.
        if typed and (typed != _start_of(field) or field["is_preset"]):
            options[field["name"]] = typed if field["control"] == "several" else typed[0]
    players = int(form.players)
    seats = [kind[:200] for kind in form.seats[:players]]
    return TableRequest(
        game=key,
        players=players,
        options=options,
        seats=seats,
        timer=timer,
        name=form.name[: 2 * LONGEST_NAME],
    )


def field_at_fault(about: Data, refusal: Refusal) -> str:
    """Return the option that a message names first, or else the part of the form that it is about."""
    if refusal.field != "options":
        return refusal.field
    places = {
        found.start(): field["name"]
        for field in about["fields"]
        if (found := re.search(rf"\b{re.escape(field['name'])}\b", str(refusal)))
    }
    return f"option.{places[min(places)]}" if places else ""
