"""What is going on for one viewer: the shape in hand, a Use's choices so far, and what has just moved."""

from __future__ import annotations

import itertools
from typing import Final

from playtable.games.shapes_and_tiles.board import Mark, Site
from playtable.games.shapes_and_tiles.display import ruling_of
from playtable.games.shapes_and_tiles.game import ShapesAndTiles
from playtable.games.shapes_and_tiles.happenings import Placed, Received, Trumped, Used
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.shapes import COLOURS, RED, Kind, Shape
from playtable.games.shapes_and_tiles.table import ShapeAt
from playtable.rules import Acted, Answered, Cell, Detail, Seat
from playtable.scene import Play, Select, Viewer

_LOW: Final = 450
_TALL: Final = 650
_RECENT: Final = 60
"""How many events can bear on what is moving now."""


def bank_key(shape: Shape) -> str:
    return f"bank {shape}"


def rack_key(title: str) -> str:
    return f"slots of {title}"


def emblem_key(title: str) -> str:
    return f"emblem of {title}"


class Moment:
    """Shapes have no identity in the rules, so where a new one came from is read from the events."""

    def __init__(self, game: ShapesAndTiles, viewer: Viewer) -> None:
        self.game = game
        self.viewer = viewer
        self.near: Seat = RED if viewer.seat is None else viewer.seat
        """The player at the bottom of a phone's screen."""
        self.is_sideways = viewer.height < _LOW and viewer.width > viewer.height
        self.is_small = viewer.compact or self.is_sideways
        self.is_tight = self.is_small and viewer.height < _TALL
        verb, _, rest = str(viewer.selection.get("hint")).partition(" ")
        picked = rest.partition(" ")[0] if verb in ("place", "trump") else viewer.selection.get("kind")
        self.placings = tuple(action for action in viewer.actions if action.startswith(("place ", "trump ")))
        self._holdable = {action.split()[1] for action in self.placings}
        self.held = next((kind for kind in Kind if picked == str(kind) and self.can_hold(kind)), None)
        self.in_use: Site | Grave | None = None
        """The tile or power whose Use still has choices open."""
        self.chosen_tiles: list[Site] = []
        self.chosen_shapes: list[Mark] = []
        self.cause: Mark | None = None
        """The new shape that set off the reaction which is being asked about."""
        self._origins: dict[str, dict[Shape, str]] = {}
        self._trumped_on = ""
        latest = (event for event in reversed(viewer.events) if not isinstance(event, Detail))
        self._recent = list(itertools.islice(latest, _RECENT))[::-1]
        self._read_open_use()
        self._read_arrivals()
        self._read_reaction()
        marks = [
            (str(mark.site), mark.slot, mark.shape) if mark else None
            for mark in (self.cause, *self.chosen_shapes)
        ]
        actions = viewer.actions if self.held is not None or viewer.prompt is not None else ()
        self._doing = (
            self.held,
            viewer.prompt,
            str(self.in_use),
            *map(str, self.chosen_tiles),
            *marks,
            *actions,
        )

    def can_hold(self, kind: Kind) -> bool:
        return str(kind) in self._holdable

    def facts_of(self, site: Site, *, animated: bool = True) -> object:
        """Return all that a tile's card shows, as a key for `@reused` parts."""
        tile, viewer = site.tile, self.viewer
        standing = (
            site.position.index,
            site.ready,
            site.ruler,
            viewer.can(f"use {site.position}"),
            *site.slots,
        )
        origins = tuple(self._origins.get(str(tile), {}).items())
        return type(tile), tile.text, ruling_of(tile), standing, origins, self._doing, self.is_small, animated

    def picking_up(self, kind: Kind) -> Select:
        """Return the click that picks up a shape, with the tiles and the shapes that it can then go on."""
        start = (f"place {kind} ", f"trump {kind} ")
        then = {action.split(" ", 2)[2]: Play(action) for action in self.placings if action.startswith(start)}
        return Select({"kind": str(kind)}, then=then)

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
        return self._origins.get(str(site), {}).get(shape, "")

    @property
    def burial_origin(self) -> str:
        return self._trumped_on and rack_key(self._trumped_on)

    def _read_open_use(self) -> None:
        """A Use asks all its choices first, so it is open while only answers follow its announcement."""
        events = self._recent.copy()
        answers: list[object] = []
        while events and isinstance(last := events[-1], Answered):
            answers.insert(0, last.value)
            events.pop()
        if not events or not isinstance(used := events[-1], Used):
            return
        graves, board = self.game.sides[used.seat].graveyard, self.game.board
        sources: list[Site | Grave] = [site for site in board.sites if str(site) == str(used.card)]
        sources += [grave for grave in graves if str(grave.power) == str(used.card)]
        # A Use that had nothing to tell has still begun its cooldown.
        if not sources[0].ready:
            return
        self.in_use = sources[0]
        for answer in answers:
            if isinstance(answer, ShapeAt):
                alike = board[answer.position].marks(answer.shape.owner, answer.shape.kind)
                self.chosen_shapes += [mark for mark in alike if mark not in self.chosen_shapes][:1]
            elif isinstance(answer, Cell):
                self.chosen_tiles.append(board[answer])

    def _read_reaction(self) -> None:
        prompt, sites = self.viewer.prompt, self.game.board.sites
        if prompt is None or self.in_use is not None:
            return
        self.chosen_tiles += [site for site in sites if prompt.startswith(f"{site}:")]
        for event in reversed(self._recent):
            if isinstance(event, Acted):
                return
            if isinstance(event, Placed):
                site = next(site for site in sites if str(site) == str(event.tile))
                self.cause = next(reversed(list(site.marks(event.shape.owner, event.shape.kind))), None)
                return

    def _read_arrivals(self) -> None:
        for event in self._recent:
            if isinstance(event, Trumped):
                self._trumped_on = str(event.tile)
            if isinstance(event, Placed):
                origin = (
                    emblem_key(str(event.source)) if isinstance(event, Received) else bank_key(event.shape)
                )
                self._origins.setdefault(str(event.tile), {})[event.shape] = origin
