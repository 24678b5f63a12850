"""Deciding where each pick is clicked: on a cell, a card or a pile if it is in sight, or else on a button."""

from __future__ import annotations

import collections
import re
from collections.abc import Iterator
from typing import Final, Literal, TypeAlias

from playtable.engine.display.layout.faces import short_name
from playtable.engine.display.layout.inventory import Area, Inventory, TileMap, Zone
from playtable.engine.display.layout.picking import Picking
from playtable.engine.display.layout.recipes import Pick
from playtable.scene import Click

Response: TypeAlias = tuple[Click | None, Literal["legal", "selected", "none"]]
_Place: TypeAlias = Area | Zone | TileMap
_ACQUIRING: Final = re.compile(
    r"(buy|gain|take|acquire|purchase|draft|recruit|hire|reserve|claim)(\b|_)", re.IGNORECASE
)
"""How a verb or a prompt begins when it means a card on the table, and not its like in the hand."""


class Targets:
    def __init__(self, found: Inventory, picking: Picking, seat: int | None, prompt: str = "") -> None:
        self._picking, self._prompt = picking, prompt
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
        self._names = {id(place): set(_names_in(place)) for place in self._places}
        picks = [*picking.picks_made, *(pick for offered in picking.offers.values() for pick in offered)]
        self.points = [pick.point for pick in picks if pick.point is not None]
        """The places on the map that are picked, or may be."""
        for verb, picks in picking.offers.items():
            self._assign(verb, picks)

    def _places_for(self, verb: str) -> list[_Place]:
        is_acquiring = _ACQUIRING.match(verb) or _ACQUIRING.match(self._prompt)
        return self._shared_first if is_acquiring else self._places

    def _assign(self, verb: str, picks: list[Pick]) -> None:
        # A card's name is its kind's, so a place that has all the options is taken to be the one meant.
        holding = (place for place in self._places_for(verb) if all(self._has(place, pick) for pick in picks))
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
            if all(pick.is_plain and isinstance(home, Zone) and home.is_loose for home in homes):
                self.buttons.setdefault(verb, []).append(pick)
            elif verb not in self.verbs_on_table:
                self.verbs_on_table.append(verb)

    def _has(self, place: _Place, pick: Pick) -> bool:
        if pick.seat is not None or pick.amounts or pick.point is not None:
            return pick.point is not None and isinstance(place, TileMap)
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
        if is_picked and not (verbs and not isinstance(place, Zone)):
            latest = max(at for at, each in enumerate(picking.picked) if each == (spot, copy))
            return picking.without(latest), "selected"
        return (picking.click(spot, verbs, copy), "legal") if verbs else (None, "none")

    def is_asked(self, zone: Zone) -> bool:
        """Return whether anything in a zone may be clicked now."""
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
        """Return what people call the card that actions name so, or nothing if none is in sight."""
        zones = (place for place in self._places if isinstance(place, Zone))
        faces = (face for zone in zones for face in zone.faces if face is not None and face.name == spot)
        return next(map(short_name, faces), "")

    def _is_home_of_picks(self, place: _Place, spot: str) -> bool:
        places = self._places_for(self._picking.verb_chosen or "")
        return (
            isinstance(place, TileMap)
            or next((each for each in places if spot in self._names[id(each)]), None) is place
        )


def _rank(zone: Zone, seat: int | None) -> tuple[int, bool]:
    """Return its order: own zones, shared, then rivals', with hands and supplies first among each."""
    return 1 if zone.seat is None else 0 if zone.seat == seat else 2, not (
        zone.is_hand or zone.style == "supply"
    )


def _names_in(place: _Place) -> Iterator[str]:
    if isinstance(place, Area):
        yield from (place.prefix + cell.name for cell in place.topology.cells)
    elif isinstance(place, Zone):
        yield from (
            name for face in place.faces if face is not None for name in (face.name, face.alias) if name
        )
        if place.name:
            yield place.name


def _is_vague(pick: Pick, place: _Place) -> bool:
    """Whether a number or word may only look like what is there. Games in JSON name things uniquely."""
    return pick.is_plain and isinstance(place, Zone) and not place.name
