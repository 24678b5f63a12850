"""Writing the attributes that the page acts on, alike for HTML and SVG."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable
from html import escape
from typing import Any

from playtable.errors import RulesError, quoted
from playtable.scene.clicks import LONGEST_NOTE, MOST_NOTES, Click, Notes, Play, Remember, Select, Undo
from playtable.scene.element import Element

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
    """Says which clicks respond, and counts those that have been written."""

    def __init__(self, can_play: Callable[[str], bool] | None, can_undo: bool) -> None:
        """Make controls. Without `can_play` the picture is for a page with no script, and none responds."""
        self._can_play = can_play
        self._can_undo = can_undo
        self.written = 0
        self.seen = 0
        """Clicks, whether or not they respond."""

    @property
    def scripted(self) -> bool:
        return self._can_play is not None

    def order(self, click: Click | None) -> dict[str, Any] | None:
        """A click as the page reads it, or None if it must not respond."""
        if click is None or self._can_play is None:
            return None
        self.seen += 1
        order: dict[str, Any]
        match click:
            case Play(action):
                if not self._can_play(action):
                    return None
                order = {"play": action, "select": _notes(click.select), "remember": _notes(click.remember)}
                order["warning"] = click.warning
                return {name: value for name, value in order.items() if value}
            case Select(values):
                return {"select": _notes(values), "remember": _notes(click.remember)}
            case Remember(values):
                return {"remember": _notes(values)}
            case Undo():
                return {"undo": True} if self._can_undo else None
        raise RulesError(f"{click!r} is not a click. Use `Play`, `Select`, `Remember` or `Undo`.")

    def mark(self, element: Element, order: dict[str, Any] | None) -> str:
        if element.mark is None:
            return "legal" if order is not None and "play" in order else "none"
        return element.mark if element.mark in ("selected", "legal") else "none"

    def attributes(self, element: Element, order: dict[str, Any] | None, role: str) -> str:
        """Write an element's attributes, after its children. It gets `role` if it has a label or responds."""
        written = ""
        if order is not None:
            self.written += 1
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
        if not self.scripted:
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
        return written
