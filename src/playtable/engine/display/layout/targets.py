"""Deciding where each pick is clicked: on a cell, a card or a pile if it is in sight, or else on a button."""

from __future__ import annotations

import collections
import functools
import itertools
import re
from collections.abc import Iterator
from typing import Final, Literal, TypeAlias

from playtable.engine.display.layout.faces import short_name
from playtable.engine.display.layout.inventory import Area, Inventory, TileMap, Zone, point_name
from playtable.engine.display.layout.picking import Picking
from playtable.engine.display.layout.recipes import Pick
from playtable.rules.boards import Cell, Graph, Links, Topology
from playtable.scene import Click

Response: TypeAlias = tuple[Click | None, Literal["legal", "selected", "none"]]
_Place: TypeAlias = Area | Zone | TileMap
_ACQUIRING: Final = re.compile(
    r"(buy|gain|take|acquire|purchase|draft|recruit|hire|reserve|claim)(\b|_)", re.IGNORECASE
)
"""How a verb or a prompt begins when it means a card on the table, and not its like in the hand."""


class Targets:
    def __init__(self, found: Inventory, picking: Picking, seat: int | None, prompt: str = "") -> None:
        self._picking, self._prompt, self._sources = picking, prompt, found.sources
        self._verbs: dict[tuple[int, str], list[str]] = {}
        self._asked = collections.Counter[tuple[int, str]]()
        self.buttons: dict[str, list[Pick]] = {}
        """By verb, the picks that are nowhere on the table."""
        self.verbs_on_table: list[str] = []
        boards: list[_Place] = [*found.areas, *filter(None, [found.tile_map])]
        self._places = [*boards, *sorted(found.zones, key=lambda zone: _rank(zone, seat))]
        self._shared_first = sorted(
            self._places, key=lambda place: isinstance(place, Zone) and place.seat is not None
        )
        self._names: dict[int, set[str]] = {}
        self.nouns: dict[str, str] = {}
        """By verb, what kind of thing is clicked for it."""
        picks = [*picking.picks_made, *(pick for offered in picking.offers.values() for pick in offered)]
        self.points = [pick.point for pick in picks if pick.point is not None]
        """The places on the map that are picked, or may be."""
        for verb, picks in picking.offers.items():
            self._assign(verb, picks)

    def _places_for(self, verb: str, is_first: bool = True) -> list[_Place]:
        """Return where to look for a pick, likeliest first. A card after a place on a map is what pays."""
        if not is_first:
            return self._places
        is_acquiring = _ACQUIRING.match(verb) or _ACQUIRING.match(self._prompt)
        places = self._shared_first if is_acquiring else self._places
        named = () if self._prompt else self._sources.get(verb, ())
        return sorted(places, key=lambda place: place.attribute not in named) if named else places

    def _assign(self, verb: str, picks: list[Pick]) -> None:
        is_first = not any(pick.topology or pick.point for pick in self._picking.picks_made)
        # A card's name is its kind's, so a place that has all the options is taken to be the one meant.
        holding = (
            place
            for place in self._places_for(verb, is_first)
            if all(self._has(place, pick) for pick in picks)
        )
        whole = next(holding, None)
        for pick in picks:
            places = self._places if whole is None else [whole]
            homes = [place for place in places if self._has(place, pick)]
            homes = [place for place in homes if whole or not _is_vague(pick, place)]
            if isinstance(whole, Area) and pick.topology is not None:
                homes = [area for area in self._places if self._has(area, pick)]
            for home in homes:
                self._verbs.setdefault((id(home), pick.spot), []).append(verb)
            # A number or word in a plain list may be there by chance, so it keeps its button too.
            is_taken = (
                any(home.attribute in self._sources.get(verb, ()) for home in homes) and not self._prompt
            )
            if not is_taken and all(
                pick.is_plain and isinstance(home, Zone) and home.is_loose for home in homes
            ):
                self.buttons.setdefault(verb, []).append(pick)
            elif verb not in self.verbs_on_table:
                self.verbs_on_table.append(verb)
                self.nouns[verb] = _noun(homes[0], pick)

    def _has(self, place: _Place, pick: Pick) -> bool:
        if pick.seat is not None or pick.amounts or pick.point is not None:
            return pick.point is not None and isinstance(place, TileMap)
        if pick.topology is not None:
            return isinstance(place, Area) and place.topology is pick.topology
        return pick.spot in self._names_of(place)

    def response(self, place: _Place, spot: str) -> Response:
        """Return what a thing does when clicked, and its mark. Ask once for each copy, in order."""
        picking, verbs = self._picking, self._verbs.get((id(place), spot))
        if not verbs and spot not in picking.made:
            return None, "none"
        copy = self._asked[id(place), spot]
        self._asked[id(place), spot] += 1
        is_picked = (spot, copy) in picking.picked and self._is_home_of_picks(place, spot)
        # A route may come back to a cell, and then going on matters more than going back.
        if is_picked and not (verbs and not isinstance(place, Zone)):
            latest = max(at for at, each in enumerate(picking.picked) if each == (spot, copy))
            return picking.without(latest), "selected"
        return (picking.click(spot, verbs, copy), "legal") if verbs else (None, "none")

    def is_idle(self, zone: _Place) -> bool:
        """Return whether nothing in a zone or on a board responds or is picked."""
        return not self.is_asked(zone) and not (
            self._picking.made and not self._names_of(zone).isdisjoint(self._picking.made)
        )

    def _names_of(self, place: _Place) -> set[str]:
        if id(place) not in self._names:
            self._names[id(place)] = set(_names_in(place))
        return self._names[id(place)]

    def is_asked(self, zone: _Place) -> bool:
        """Return whether anything in a zone or on a map may be clicked now."""
        return any(place == id(zone) for place, _ in self._verbs)

    def response_of_seat(self, seat: int) -> Response:
        """Return what a player's board does when clicked: the same as the button with that name."""
        picking, spot = self._picking, f"seat {seat}"
        if spot in picking.made:
            return picking.without(picking.made.index(spot)), "selected"
        verbs = [verb for verb, picks in self.buttons.items() if any(pick.seat == seat for pick in picks)]
        # A stray click on a board must not make a move, so it counts only if nothing else is asked.
        is_asked = len(verbs) == len(picking.offers) == 1 and not picking.complete
        return (picking.click(spot, verbs), "legal") if is_asked else (None, "none")

    def title_of(self, spot: str) -> str:
        """Return what people call the card or unit that actions name so, or nothing if none is in sight."""
        for place in self._places:
            if isinstance(place, Zone):
                for face, numbered in itertools.zip_longest(place.faces, place.spots):
                    if face is not None and spot in (face.name, numbered):
                        return short_name(face)
            elif isinstance(place, Area):
                for at, faces in place.pieces.items():
                    if faces and faces[0].unit_name and place.prefix + place.topology.cell(at).name == spot:
                        return faces[0].unit_name
        return ""

    def _is_home_of_picks(self, place: _Place, spot: str) -> bool:
        places = self._places_for(self._picking.verb_chosen or "")
        return (
            isinstance(place, TileMap)
            or next((each for each in places if spot in self._names_of(each)), None) is place
        )


def _rank(zone: Zone, seat: int | None) -> tuple[int, bool, bool]:
    """Return its order: own zones, shared, then rivals', with hands and supplies first among each."""
    whose = 1 if zone.seat is None else 0 if zone.seat == seat else 2
    return whose, not (zone.is_hand or zone.style == "supply"), zone.is_discards


@functools.lru_cache(maxsize=64)
def cell_names(topology: Topology, prefix: str) -> dict[str, Cell]:
    """Return a board's cells by what actions call them."""
    return {prefix + cell.name: cell for cell in topology.cells}


def _noun(place: _Place, pick: Pick) -> str:
    if isinstance(place, Zone):
        if place.name == pick.spot:
            return "pile"
        is_tile = any(face and face.edges for face in place.faces)
        return (
            "tile"
            if is_tile
            else {"spaces": "space", "dice": "die", "sheet": "box", "goods": "good"}.get(place.style, "card")
        )
    if isinstance(place, TileMap):
        return "spot"
    if isinstance(place.topology, Graph | Links):
        return "link" if isinstance(place.topology, Links) else "town"
    cell = cell_names(place.topology, place.prefix).get(pick.spot)
    return "piece" if cell is not None and place.pieces.get(cell.index) else "spot"


def _names_in(place: _Place) -> Iterator[str]:
    if isinstance(place, Area):
        yield from cell_names(place.topology, place.prefix)
    elif isinstance(place, TileMap):
        yield from map(point_name, place.tiles)
    elif isinstance(place, Zone):
        yield from (
            name for face in place.faces if face is not None for name in (face.name, face.alias) if name
        )
        yield from place.spots
        if place.name:
            yield place.name


def _is_vague(pick: Pick, place: _Place) -> bool:
    """Whether a number or word may only look like what is there. Games in JSON name things uniquely."""
    return pick.is_plain and isinstance(place, Zone) and not place.name
