"""The board as the pictures need it: who owns what, what a click does, and what is picked out."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from playtable.games.tictactotem.game import Place, TicTacTotem
from playtable.rules import Cylinder, PiecePlaced, Seat
from playtable.scene import Play, Viewer

DEGREES_PER_NOTCH: Final = 5


@dataclass(frozen=True)
class ShownLine:
    kind: str
    places: Sequence[Place]


@dataclass
class Position:
    cylinder: Cylinder
    owners: Mapping[Place, Seat]
    turn: float = 0
    """How far the totem is turned, in degrees clockwise."""
    lines: Sequence[ShownLine] = ()
    """The winning lines, or an example of a kind."""
    latest: Sequence[Place] = ()
    """The last move of each player, the newest first."""
    gravity: bool = False
    may_play: bool = False
    still: bool = True
    """Whether the totem has not been turned since the last move."""
    lit: frozenset[Place] = field(init=False)

    def __post_init__(self) -> None:
        self.lit = frozenset(place for line in self.lines for place in line.places)

    @functools.cached_property
    def _by_depth(self) -> dict[int, list[tuple[Place, Seat]]]:
        found: dict[int, list[tuple[Place, Seat]]] = {}
        for place, owner in self.owners.items():
            found.setdefault(place[2], []).append((place, owner))
        return found

    def facts_of(self, place: Place) -> object:
        """Return all that a cell shows, as a key for `@reused` parts."""
        marks = (
            place in self.lit,
            place in self.latest[:1],
            self.is_open(place),
            self.gravity,
            self.may_play,
        )
        return place, self.owners.get(place), marks

    def facts_at(self, depth: int) -> object:
        """Return all that the cells of one depth show, likewise."""
        latest = [place for place in self.latest[:1] if place[2] == depth]
        below = self._by_depth.get(depth + 1, ()) if self.gravity else ()
        return depth, self.lit, self.gravity, self.may_play, *self._by_depth.get(depth, ()), *latest, *below

    def click(self, place: Place) -> Play | None:
        if not self.may_play or place in self.owners:
            return None
        ring, segment, depth = place
        return Play(f"drop {ring} {segment}" if self.gravity else f"place {ring} {segment} {depth}")

    def twin(self, place: Place) -> str:
        """What lights up together: a cell in both views, or under gravity its whole column."""
        return str(place[:2] if self.gravity else place)

    def is_open(self, place: Place) -> bool:
        """Whether the next piece could come to rest here."""
        ring, segment, depth = place
        held_up = depth + 1 == self.cylinder.depth or (ring, segment, depth + 1) in self.owners
        return place not in self.owners and (held_up or not self.gravity)

    def label(self, place: Place) -> str:
        owner = self.owners.get(place)
        notes = ["empty" if owner is None else TicTacTotem.seat_names[owner]]
        notes += ["a piece would land here"] * (self.gravity and self.is_open(place))
        notes += ["last move"] * (place in self.latest[:1])
        notes += ["on the line"] * (place in self.lit)
        return f"{named(place).capitalize()}: {', '.join(notes)}"


def named(place: Place) -> str:
    return "ring {}, segment {}, depth {}".format(*place)


def notches(viewer: Viewer) -> int:
    """How far this person has turned the totem."""
    turn = viewer.memory.get("turn", 0)
    return turn if isinstance(turn, int) else 0


def position_of(game: TicTacTotem, viewer: Viewer) -> Position:
    owners = {cell.coordinates: seat for cell, seat in game.board.items()}
    # A drag to the right carries the front to the right, which from above is anticlockwise.
    turn = (20 - notches(viewer) * DEGREES_PER_NOTCH) % 360
    lines = winning(viewer) or example(game.cylinder, viewer)
    return Position(
        game.cylinder,
        owners,
        turn,
        lines,
        _latest(viewer),
        gravity=game.gravity,
        may_play=bool(viewer.actions),
        still=viewer.memory.get("turned at") != viewer.step,
    )


def winning(viewer: Viewer) -> list[ShownLine]:
    details = {} if viewer.result is None else viewer.result["details"]
    return [
        ShownLine(line["kind"], [(ring, segment, depth) for ring, segment, depth in line["cells"]])
        for line in details.get("lines", ())
    ]


def example(cylinder: Cylinder, viewer: Viewer) -> list[ShownLine]:
    """A line of the kind that this person has asked to see. The last one is in the outer ring."""
    kind = viewer.selection.get("example")
    of_kind = [line for line in cylinder.lines if line.kind == kind] if kind else []
    return [ShownLine(line.kind, [cell.coordinates for cell in line]) for line in of_kind[-1:]]


def _latest(viewer: Viewer) -> list[Place]:
    """The last two pieces, the newer first."""
    placed = (event for event in reversed(viewer.events) if isinstance(event, PiecePlaced))
    return [event.cell.coordinates for event in itertools.islice(placed, 2)]
