"""Reading a graph's towns and links from what an author gives: names, tuples or the rows of a sheet."""

from __future__ import annotations

import enum
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_unchangeable
from playtable.errors import UsageError, quoted, suggest
from playtable.rules.boards.topology import Point

_FURTHEST: Final = 255
_PLACES_IN_A_TUPLE: Final = ("start", "end", "length", "colour")
_LENGTHS: Final = ("length", "distance", "cost")
_COLOURS: Final = ("colour", "color")


@dataclass(frozen=True)
class GivenLink:
    """What a link's row says. Its ends are the indexes of towns."""

    ends: tuple[int, int]
    length: int
    colour: str
    name: str


def name_of_town(town: object) -> str:
    """Return a town's name. It is given as text, or as anything that has a `name`."""
    name = getattr(town, "name", town)
    if not isinstance(name, str):
        raise UsageError(f"A graph's cell is a name, or a row with a `name`, not {quoted(town)}.")
    return name


def positions_of(towns: Sequence[Any]) -> dict[str, tuple[int, int]] | None:
    """Return the `x` and `y` of rows that have them. Those that do not fit a board are scaled to it."""
    points = [(getattr(town, "x", None), getattr(town, "y", None)) for town in towns]
    known = [(x, y) for x, y in points if isinstance(x, int | float) and isinstance(y, int | float)]
    if not known:
        return None
    for town, point in zip(towns, points, strict=True):
        if None in point:
            raise UsageError(f'"{name_of_town(town)}" has no x or no y. Give them for every town, or none.')
    if not all(value == int(value) and 0 <= value <= _FURTHEST for point in known for value in point):
        xs, ys = zip(*known, strict=True)
        scale = _FURTHEST / (max(max(xs) - min(xs), max(ys) - min(ys)) or 1)
        left, bottom = min(xs), min(ys)
        known = [((x - left) * scale, (y - bottom) * scale) for x, y in known]
    return {name_of_town(town): (round(x), round(y)) for town, (x, y) in zip(towns, known, strict=True)}


def points_at(names: Sequence[str], positions: Mapping[str, tuple[int, int]] | None) -> list[Point]:
    """Return each cell's coordinates. With no positions, x is its index."""
    if positions is None:
        return [(index, 0, 0) for index in range(len(names))]
    taken: dict[Point, str] = {}
    for name in names:
        if name not in positions:
            raise UsageError(f'positions lacks "{name}". Give every cell an (x, y).')
        x, y = positions[name]
        if not all(isinstance(value, int) and 0 <= value <= _FURTHEST for value in (x, y)):
            raise UsageError(f'"{name}" is at ({x}, {y}). Use whole numbers from 0 to {_FURTHEST}.')
        if (other := taken.setdefault((x, y, 0), name)) != name:
            raise UsageError(f'"{other}" and "{name}" are both at ({x}, {y}). Move one of them.')
    return list(taken)


def read_links(
    rows: Sequence[object], towns: Mapping[str, int], ends: tuple[str, str] | None, length: str | None
) -> list[GivenLink]:
    """Return what each row says. `ends` and `length` name fields, which are otherwise found by looking."""
    if not rows:
        raise UsageError("`links` is empty. Give at least one link, or leave it out.")
    records = [_fields_of(row, number) for number, row in enumerate(rows, 1)]
    ends = ends or _end_fields(records, towns)
    length = length or next((name for name in _LENGTHS if name in records[0]), None)
    links = []
    for number, fields in enumerate(records, 1):
        for name in (*ends, *([length] if length else [])):
            if name not in fields:
                raise UsageError(f"Link {number} has no field `{name}`. {suggest(name, fields)}")
        first, second = (_town(fields[name], towns, number) for name in ends)
        if first == second:
            raise UsageError(f'Link {number} joins "{name_of_town(fields[ends[0]])}" to itself.')
        size = fields[length] if length else 1
        if not isinstance(size, int) or size < 0:
            raise UsageError(f"Link {number} has the {length} {quoted(size)}. Use a whole number from 0 up.")
        colour = next((fields[name] for name in _COLOURS if name in fields), None)
        links.append(GivenLink((first, second), int(size), _word(colour), _word(fields.get("name"))))
    return links


def names_of_links(links: Sequence[GivenLink], towns: Sequence[str]) -> list[str]:
    """Return a different name for each: its own or its ends, and then its colour or a number if need be."""
    names = [link.name or "-".join(towns[end] for end in link.ends) for link in links]
    colours: dict[str, set[str]] = {}
    for name, link in zip(names, links, strict=True):
        colours.setdefault(name.casefold(), set()).add(link.colour)
    names = [
        f"{name} {link.colour}".strip() if len(colours[name.casefold()]) > 1 else name
        for name, link in zip(names, links, strict=True)
    ]
    totals, so_far = Counter(map(str.casefold, names)), Counter[str]()
    for place, name in enumerate(names):
        if totals[name.casefold()] > 1:
            so_far[name.casefold()] += 1
            names[place] = f"{name} {so_far[name.casefold()]}"
    return names


def _fields_of(row: object, number: int) -> Mapping[str, Any]:
    if isinstance(row, str) or not is_unchangeable(row):
        raise UsageError(
            f"Link {number} is {quoted(row)}. Give a tuple (town, town, length, colour), or a frozen "
            "dataclass that holds no lists. Keep its owner in a `Board(graph.links)`."
        )
    if isinstance(row, tuple):
        return dict(zip(getattr(row, "_fields", _PLACES_IN_A_TUPLE), row, strict=False))
    return attributes_of(row)


def _end_fields(records: Sequence[Mapping[str, Any]], towns: Collection[str]) -> tuple[str, str]:
    """Return the two fields that name towns in most rows."""
    found = [
        name
        for name in records[0]
        if 2 * _count_towns((fields.get(name) for fields in records), towns) >= len(records)
    ]
    if len(found) == 2:
        return found[0], found[1]
    if {"start", "end"} <= records[0].keys():
        return "start", "end"
    raise UsageError(
        f"It is unclear which two of a link's fields ({', '.join(records[0])}) name the towns at its ends. "
        'Say which: Graph(..., ends=("...", "...")).'
    )


def _count_towns(values: Iterable[object], towns: Collection[str]) -> int:
    names = (getattr(value, "name", value) for value in values)
    return sum(isinstance(name, str) and name in towns for name in names)


def _town(end: object, towns: Mapping[str, int], number: int) -> int:
    if (name := name_of_town(end)) not in towns:
        raise UsageError(f'Link {number} ends at "{name}", which is not on the graph. {suggest(name, towns)}')
    return towns[name]


def _word(value: object) -> str:
    if isinstance(value, enum.Enum):
        return str(value.name).lower().replace("_", " ")
    return "" if value is None else str(getattr(value, "name", value))
