"""What the lobby needs to know of a game: its words, its form, and its picture."""

from __future__ import annotations

import contextlib
import inspect
import json
import os
import re
import typing
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any, Final

from playtable.engine.display.pictures import cover_of
from playtable.engine.loading.bundled import listing_of
from playtable.engine.loading.find_game import is_json
from playtable.engine.loading.options import REQUIRED, Option
from playtable.engine.loading.rules_version import addresses_of
from playtable.rules.actions.numbering import declared_moves
from playtable.rules.annotations import COLLECTIONS, MAPPINGS, choices_of, parts_of
from playtable.rules.option_forms import Choice, offer_of
from playtable.rules.sheets import addresses
from playtable.server.tables.match import Data
from playtable.server.workers.loading import load_rules, rules_at_version

_MOST_PICKS: Final = 12
_FILE_NAME: Final = re.compile(r".*\w\.[a-z][a-z0-9]{1,5}")
_ITEM: Final = re.compile(r"^( *)•", re.MULTILINE)


def describe(reference: str) -> Data:
    with addresses.using_copies(addresses.Copies.IF_UNREACHABLE):
        source, version, files, usual = load_rules(reference)
    listing, moves = listing_of(reference), declared_moves(source.cls).values()
    return {
        "name": listing.name,
        "reference": source.reference,
        "title": listing.title,
        "rules": _paragraphs_of(_description_in(reference) or source.cls.__doc__ or ""),
        "players": list(listing.players),
        "default_players": listing.default_players,
        "roles": list(source.cls.seat_names),
        "fields": [
            _field_of(option, source.cls)
            for option in listing.options
            if not names_a_file(option, source.cls)
        ],
        "is_free_play": bool(moves) and not any(move.bots for move in moves),
        "files": files,
        "addresses": {each: addresses.failures.get(each) for each in (addresses_of(usual) if usual else ())},
        "version": version,
    }


def _description_in(reference: str) -> str | None:
    """Return a JSON game's own words for itself."""
    if is_json(reference):
        with contextlib.suppress(OSError, ValueError):
            description = json.loads(Path(reference).read_bytes()).get("description")
            return description if isinstance(description, str) else None
    return None


def _paragraphs_of(docstring: str) -> list[str]:
    """Split text into paragraphs of Markdown."""
    return [part for part in _ITEM.sub(r"\1-", inspect.cleandoc(docstring)).split("\n\n") if part.strip()]


def cover(rules: Data) -> str | None:
    usual = rules_at_version(rules["reference"], rules["version"]).usual
    return None if usual is None else cover_of(usual.start(1))


def _parts_of(option: Option) -> tuple[Any, Any, bool]:
    """Return an option's type and that type's arguments, and whether it may also be None."""
    kind, arguments = parts_of(option.annotation)
    is_optional = kind is typing.Union and len(arguments) == 2 and type(None) in arguments
    if is_optional:
        kind, arguments = parts_of(next(member for member in arguments if member is not type(None)))
    return kind, arguments, is_optional


def choices_for(option: Option, game: type) -> Sequence[Choice]:
    """Return the values that the author lists for an option, if any."""
    kind, arguments, _ = _parts_of(option)
    words = choices_of(*(parts_of(arguments[0]) if kind in COLLECTIONS and arguments else (kind, arguments)))
    listed = offer_of(option.annotation).choices
    offered = listed(game) if callable(listed) else listed
    return offered or [Choice(word, word.replace("-", " ").capitalize()) for word in words or ()]


def names_a_file(option: Option, game: type) -> bool:
    """Whether an option is plainly for any file's name, and so is not offered to visitors."""
    kind = _parts_of(option)[0]
    is_path = isinstance(option.default, os.PathLike) or (
        isinstance(kind, type) and issubclass(kind, PurePath)
    )
    is_name = isinstance(option.default, str) and _FILE_NAME.fullmatch(option.default) is not None
    return option.is_sheet or ((is_path or is_name) and not choices_for(option, game))


def _field_of(option: Option, game: type) -> Data:
    offer, choices = offer_of(option.annotation), choices_for(option, game)
    kind, _, is_optional = _parts_of(option)
    is_several = kind in COLLECTIONS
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
