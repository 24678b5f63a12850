"""Deciding where each pick is clicked: on a cell, a card or a pile if it is in sight, or else on a button."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import Literal, TypeAlias

from playtable.engine.display.layout.faces import short_name
from playtable.engine.display.layout.inventory import Area, Inventory, Zone
from playtable.engine.display.layout.picking import Pick, Picking
from playtable.scene import Click

Response: TypeAlias = tuple[Click | None, Literal["legal", "selected", "none"]]
_Place: TypeAlias = Area | Zone


class Targets:
    def __init__(self, found: Inventory, picking: Picking, seat: int | None) -> None:
        self._picking = picking
        self._verbs: dict[tuple[int, str], list[str]] = {}
        self._asked = collections.Counter[tuple[int, str]]()
        self.buttons: dict[str, list[Pick]] = {}
        """By verb, the picks that are nowhere on the table."""
        self.verbs_on_table: list[str] = []
        self._places: list[_Place] = [*found.areas, *sorted(found.zones, key=lambda zone: _rank(zone, seat))]
        self._names = {id(place): set(_names_in(place)) for place in self._places}
        for verb, picks in picking.offers.items():
            self._assign(verb, picks)

    def _assign(self, verb: str, picks: list[Pick]) -> None:
        # A card's name is its kind's, so a place that has all the options is taken to be the one meant.
        whole = next((place for place in self._places if all(self._has(place, pick) for pick in picks)), None)
        for pick in picks:
            places = self._places if whole is None else [whole]
            homes = [place for place in places if self._has(place, pick)]
            homes = [place for place in homes if whole or not _is_vague(pick, place)]
            if isinstance(whole, Area) and pick.topology is not None:
                homes = [area for area in self._places if self._has(area, pick)]
            for home in homes:
                self._verbs.setdefault((id(home), pick.spot), []).append(verb)
            # A number or word in a plain list may be there by chance, so it keeps its button too.
            if all(pick.is_plain and isinstance(home, Zone) and home.is_loose for home in homes):
                self.buttons.setdefault(verb, []).append(pick)
            elif verb not in self.verbs_on_table:
                self.verbs_on_table.append(verb)

    def _has(self, place: _Place, pick: Pick) -> bool:
        if pick.topology is not None:
            return isinstance(place, Area) and place.topology is pick.topology
        return pick.spot in self._names[id(place)]

    def response(self, place: _Place, spot: str) -> Response:
        """Return what a thing does when clicked, and its mark. Ask once for each copy, in order."""
        picking, verbs = self._picking, self._verbs.get((id(place), spot))
        copy = self._asked[id(place), spot]
        self._asked[id(place), spot] += 1
        is_picked = (spot, copy) in picking.picked and self._is_home_of_picks(place, spot)
        # A route may come back to a cell, and then going on matters more than going back.
        if is_picked and not (verbs and isinstance(place, Area)):
            latest = max(at for at, each in enumerate(picking.picked) if each == (spot, copy))
            return picking.without(latest), "selected"
        return (picking.click(spot, verbs, copy), "legal") if verbs else (None, "none")

    def title_of(self, spot: str) -> str:
        """Return what people call the card that actions name so, or nothing if none is in sight."""
        zones = (place for place in self._places if isinstance(place, Zone))
        faces = (face for zone in zones for face in zone.faces if face is not None and face.name == spot)
        return next(map(short_name, faces), "")

    def _is_home_of_picks(self, place: _Place, spot: str) -> bool:
        return next((each for each in self._places if spot in self._names[id(each)]), None) is place


def _rank(zone: Zone, seat: int | None) -> int:
    return 1 if zone.seat is None else 0 if zone.seat == seat else 2


def _names_in(place: _Place) -> Iterator[str]:
    if isinstance(place, Area):
        yield from (place.prefix + cell.name for cell in place.topology.cells)
    else:
        yield from (face.name for face in place.faces if face is not None)
        if place.name:
            yield place.name


def _is_vague(pick: Pick, place: _Place) -> bool:
    """Whether a number or word may only look like what is there. Games in JSON name things uniquely."""
    return pick.is_plain and isinstance(place, Zone) and not place.name
