"""Writing the attributes that the page acts on, alike for HTML and SVG."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable
from html import escape
from typing import Any, TypeAlias

from playtable.errors import RulesError, quoted
from playtable.scene.clicks import LONGEST_NOTE, MOST_NOTES, Click, Notes, Play, Remember, Select, Undo
from playtable.scene.element import Element

Order: TypeAlias = dict[str, Any]
"""A click as the page reads it."""

_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


@functools.lru_cache(maxsize=1 << 14)
def number(value: float) -> str:
    if type(value) is int:
        return str(value)
    if not math.isfinite(value):
        raise RulesError(f"A drawing was given the number {value}. Lengths and places must be finite.")
    return f"{value:.2f}".rstrip("0").rstrip(".")


def attribute(name: str, value: object) -> str:
    return f' {name}="{escape(str(value))}"'


def json_attribute(name: str, value: object) -> str:
    text = escape(_as_json(value), quote=False).replace("'", "&#39;")
    return f" {name}='{text}'"


def _notes(notes: Notes) -> dict[str, str | int]:
    """Check a click's notes. The server would refuse others when the page sent them back."""
    if len(notes) > MOST_NOTES:
        raise RulesError(f"A click notes {len(notes)} names, and the limit is {MOST_NOTES}.")
    for name, value in notes.items():
        is_number = isinstance(value, int) and not isinstance(value, bool) and abs(value) <= 2**53
        if not _is_word(name) or not (is_number or _is_word(value)):
            raise RulesError(
                f"A click cannot note {quoted(value)} under {quoted(name)}. A name is text, and its value "
                f"is a whole number or up to {LONGEST_NOTE} characters. Use `str` or `int` on it."
            )
    return dict(notes)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and len(value) <= LONGEST_NOTE


class Controls:
    """Says which clicks respond."""

    def __init__(self, can_play: Callable[[str], bool] | None, can_undo: bool) -> None:
        """Make controls. Without `can_play` the picture is for a page with no script, and none responds."""
        self._can_play = can_play
        self._can_undo = can_undo
        self.scripted = can_play is not None
        self.asked: list[str | None] = []
        """Each action whose legality has been looked up, with None for an undo."""

    def allows(self, action: str | None) -> bool:
        """Return whether an action can be made, or with None an undo."""
        self.asked.append(action)
        return self._can_undo if action is None else self._can_play is not None and self._can_play(action)

    def answers(self, actions: tuple[Any, ...]) -> tuple[bool, ...]:
        """Return what `allows` would of each of these."""
        if self._can_play is None or None in actions:
            return tuple(map(self.allows, actions))
        self.asked += actions
        return tuple(map(self._can_play, actions))

    def key(self, click: Click) -> object:
        """Return a value that is the same for clicks with the same `order`, and is quicker to make."""
        if not self.scripted:
            return None
        if isinstance(click, Play):
            if not self.allows(click.action):
                return None
            return click.action, click.warning, *click.select.items(), None, *click.remember.items()
        if isinstance(click, Select):
            following = [(spot, self.key(each)) for spot, each in click.then.items()]
            return Select, *click.values.items(), None, *click.remember.items(), None, *following
        if isinstance(click, Remember):
            return Remember, *click.values.items()
        return None if self.order(click) is None else "undo"

    def order(self, click: Click | None) -> Order | None:
        """Return a click as the page reads it, or None if it must not respond."""
        if click is None or not self.scripted:
            return None
        order: Order
        match click:
            case Play(action):
                if not self.allows(action):
                    return None
                order = {"play": action, "select": _notes(click.select), "remember": _notes(click.remember)}
                order["warning"] = click.warning
                return {name: value for name, value in order.items() if value}
            case Select(values):
                order = {"select": _notes(values), "remember": _notes(click.remember)}
                then = {spot: found for spot, each in click.then.items() if (found := self.order(each))}
                return order | {"then": then} if then else order
            case Remember(values):
                return {"remember": _notes(values)}
            case Undo():
                return {"undo": True} if self.allows(None) else None
        raise RulesError(f"{click!r} is not a click. Use `Play`, `Select`, `Remember` or `Undo`.")


def mark_of(element: Element, order: Order | None) -> str:
    if element.mark is None:
        return "legal" if order is not None and "play" in order else "none"
    return element.mark if element.mark in ("selected", "legal") else "none"


def attributes_of(element: Element, order: Order | None, role: str, scripted: bool) -> str:
    """Write an element's attributes. It gets `role` if it has a label or responds."""
    written = ""
    if order is not None:
        written += json_attribute("data-click", order)
        if "play" in order:
            written += attribute("data-play", order["play"])
    label = element.label or (order.get("play", "") if order and role == "button" else "")
    if role and (label or order is not None):
        written += f' role="{role}"'
    if label:
        written += attribute("aria-label", label)
    if element.mark == "selected" and order is not None and role != "group":
        written += ' aria-pressed="true"'
    if element.silent:
        written += ' aria-hidden="true"'
    if not scripted:
        return written
    if order is not None or element.tip or element.about:
        written += ' tabindex="0"'
    if element.tip:
        written += attribute("data-tip", element.tip)
    if element.about:
        written += attribute("data-about", element.about)
    if element.tip or element.about:
        written += attribute("aria-description", element.tip or element.about)
    if element.key:
        written += attribute("data-key", element.key)
        written += attribute("data-origin", element.origin) if element.origin else ""
        written += attribute("data-kin", element.kin) if element.kin else ""
        written += attribute("data-entrance", element.entrance) if element.entrance != "pop" else ""
    if element.twin:
        written += attribute("data-twin", element.twin)
    if element.spot:
        written += attribute("data-spot", element.spot)
    return written
