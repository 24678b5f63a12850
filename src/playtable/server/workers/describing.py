"""What the lobby needs to know of a game: its words, its form, and its picture."""

from __future__ import annotations

import contextlib
import inspect
import json
import re
import typing
from pathlib import Path
from typing import Any, Final

from playtable.engine.display.pictures import cover_of
from playtable.engine.loading.bundled import listing_of
from playtable.engine.loading.find_game import is_json
from playtable.engine.loading.options import REQUIRED, Option
from playtable.rules.annotations import COLLECTIONS, MAPPINGS, choices_of, parts_of
from playtable.rules.option_forms import Choice, offer_of
from playtable.server.tables.match import Data
from playtable.server.workers.state_cache import load_rules, rules_at_version

_MOST_PICKS: Final = 12
_BEFORE_ITEM: Final = re.compile(r"\n(?= *(?:[-*•]|\d+[.)]) )")


def describe(reference: str) -> Data:
    source, version, files, _ = load_rules(reference)
    listing = listing_of(reference)
    return {
        "name": listing.name,
        "title": listing.title,
        "rules": _paragraphs_of(_description_in(reference) or source.cls.__doc__ or ""),
        "players": list(listing.players),
        "default_players": listing.default_players,
        "roles": list(source.cls.seat_names),
        "fields": [_field_of(option, source.cls) for option in listing.options if not option.is_sheet],
        "files": files,
        "version": version,
    }


def _description_in(reference: str) -> str | None:
    """A JSON game's own words for itself."""
    if is_json(reference):
        with contextlib.suppress(OSError, ValueError):
            description = json.loads(Path(reference).read_bytes()).get("description")
            return description if isinstance(description, str) else None
    return None


def _paragraphs_of(docstring: str) -> list[str]:
    """Wrapped lines are joined, and each item of a list keeps a line of its own."""
    paragraphs = (part for part in inspect.cleandoc(docstring).split("\n\n") if part.strip())
    return [
        "\n".join(" ".join(line.split()) for line in _BEFORE_ITEM.split(part.strip())) for part in paragraphs
    ]


def cover(rules: Data) -> str | None:
    usual = rules_at_version(rules["reference"], rules["version"]).usual
    return None if usual is None else cover_of(usual.start(1))


def _field_of(option: Option, game: type) -> Data:
    offer = offer_of(option.annotation)
    kind, arguments = parts_of(option.annotation)
    is_optional = kind is typing.Union and len(arguments) == 2 and type(None) in arguments
    if is_optional:
        kind, arguments = parts_of(next(member for member in arguments if member is not type(None)))
    is_several = kind in COLLECTIONS
    words = choices_of(*(parts_of(arguments[0]) if is_several and arguments else (kind, arguments))) or ()
    offered = offer.choices(game) if callable(offer.choices) else offer.choices
    choices = offered or [Choice(word, word.replace("-", " ").capitalize()) for word in words]
    start = option.default if offer.preset is None else offer.preset
    control = "number" if kind is int else "text"
    if choices:
        control = "several" if is_several else "choice"
    elif kind is bool and not is_optional:
        control = "flag"
    expects = option.expects.removesuffix(", or none").capitalize() + "."
    if is_several:
        expects = "Put commas between them."
    elif kind in MAPPINGS:
        expects = 'In JSON, such as {"name": 3}.'
    return {
        "name": option.name,
        "label": option.name.replace("_", " ").capitalize(),
        "control": control,
        "help": offer.help,
        "expects": expects,
        "start": "" if start is None or start is REQUIRED else Option("", Any, start).default_text,
        "is_preset": offer.preset is not None,
        "is_required": option.default is REQUIRED,
        "choices": [vars(choice) for choice in choices],
        "most": offer.most or min(len(choices), _MOST_PICKS),
    }
