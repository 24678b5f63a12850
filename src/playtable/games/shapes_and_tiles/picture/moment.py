"""What is going on for one viewer: the shape in hand, a Use's choices so far, and what has just moved."""

from __future__ import annotations

import re
from typing import Final

from playtable.games.shapes_and_tiles.board import Mark, Site
from playtable.games.shapes_and_tiles.game import ShapesAndTiles
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.shapes import COLOURS, RED, Kind, Shape
from playtable.rules import Seat
from playtable.scene import Play, Viewer

_KIND: Final = "(?P<kind>circle|square|triangle)"
_ARRIVALS: Final = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<owner>Red|Blue) places a {_KIND} on (?P<to>.+)\.",
        rf"(?P<owner>Red|Blue) trumps a \w+ \w+ on (?P<to>.+) with a {_KIND}\.",
        rf"(?P<source>.+): (?P<owner>red|blue) receives a {_KIND} on (?P<to>.+)\.",
    )
]
_TRUMP: Final = re.compile(r"\w+ trumps a \w+ \w+ on (?P<tile>.+) with a \w+\.")
_USE: Final = re.compile(r"(?P<verb>use|power) (?P<number>\d)")
_ANSWER: Final = re.compile(r"(?:tile|shape) (?P<position>\d)(?: (?P<shape>\S+))?")
_RECENT: Final = 60
"""How many lines of the log can bear on what is moving now."""


def bank_key(shape: Shape) -> str:
    return f"bank {shape}"


def rack_key(title: str) -> str:
    return f"slots of {title}"


def emblem_key(title: str) -> str:
    return f"emblem of {title}"


class Moment:
    """Shapes have no identity in the rules, so where a new one came from is read from the log."""

    def __init__(self, game: ShapesAndTiles, viewer: Viewer) -> None:
        self.game = game
        self.viewer = viewer
        self.near: Seat = RED if viewer.seat is None else viewer.seat
        """The player at the bottom of a phone's screen."""
        self.held = next(
            (kind for kind in Kind if viewer.selection.get("kind") == str(kind) and self.can_hold(kind)), None
        )
        self.in_use: Site | Grave | None = None
        """The tile or power whose Use still has choices open."""
        self.chosen_tiles: list[Site] = []
        self.chosen_shapes: list[Mark] = []
        self._origins: dict[tuple[str, Shape], str] = {}
        self._trumped_on = ""
        self._read_open_use()
        self._read_arrivals()

    def can_hold(self, kind: Kind) -> bool:
        return any(action.startswith((f"place {kind}", f"trump {kind}")) for action in self.viewer.actions)

    def first_legal(self, *actions: str) -> Play | None:
        return next((Play(action) for action in actions if self.viewer.can(action)), None)

    def placing(self, site: Site) -> Play | None:
        return self.first_legal(f"place {self.held} {site.position}")

    def picking(self, site: Site) -> Play | None:
        """What a click on a whole tile does."""
        if self.held is not None:
            return None
        return self.first_legal(f"use {site.position}", f"tile {site.position}")

    def name(self, seat: Seat) -> str:
        """A player's name, with their colour unless that is their name."""
        name = self.viewer.names[seat]
        return name if name.casefold() == COLOURS[seat] else f"{name} ({COLOURS[seat]})"

    def origin(self, site: Site, shape: Shape) -> str:
        return self._origins.get((str(site), shape), "")

    @property
    def burial_origin(self) -> str:
        return self._trumped_on and rack_key(self._trumped_on)

    def _read_open_use(self) -> None:
        """A Use asks all its choices first, so it is open while only answers follow its announcement."""
        log, sites = self.viewer.log, self.game.board.sites
        told = next((at for at in reversed(range(1, len(log))) if "text" in log[at]), None)
        use = None if told is None else _USE.fullmatch(log[told - 1].get("action") or "")
        if told is None or use is None:
            return
        answers = [_ANSWER.fullmatch(entry["action"] or "") for entry in log[told + 1 :]]
        number, side = int(use["number"]), self.game.sides[log[told - 1]["seat"]]
        source = sites[number - 1] if use["verb"] == "use" else side.grave(number)
        # A Use that had nothing to tell has still begun its cooldown.
        if not source.ready or not all(answers):
            return
        self.in_use = source
        for answer in filter(None, answers):
            site = sites[int(answer["position"]) - 1]
            if answer["shape"] is None:
                self.chosen_tiles.append(site)
            alike = [mark for mark in site.marks() if str(mark.shape) == answer["shape"]]
            self.chosen_shapes += [mark for mark in alike if mark not in self.chosen_shapes][:1]

    def _read_arrivals(self) -> None:
        for entry in self.viewer.log[-_RECENT:]:
            text = entry.get("text", "")
            if trump := _TRUMP.fullmatch(text):
                self._trumped_on = trump["tile"]
            for pattern in _ARRIVALS:
                if found := pattern.fullmatch(text):
                    parts = found.groupdict()
                    shape = Shape(COLOURS.index(parts["owner"].lower()), Kind[parts["kind"].upper()])
                    origin = emblem_key(parts["source"]) if "source" in parts else bank_key(shape)
                    self._origins[parts["to"], shape] = origin
