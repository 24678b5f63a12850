"""Finding a network in rules that keep one in plain rows and dicts, and making a `Graph` of it."""

from __future__ import annotations

import enum
import itertools
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from playtable.compiler.live import attributes_of, is_unchangeable
from playtable.errors import UsageError
from playtable.rules.boards import Cell, Graph
from playtable.rules.boards.topology import MAX_CELLS
from playtable.scene.faces.icons import icon_named
from playtable.scene.paint import named_colour

_FEWEST_TOWNS: Final = 4
_LENGTHS: Final = ("length", "distance", "cost")
_NOT_LENGTHS: Final = ("id", "index", "number", "owner", "seat", "player")
_AXES: Final = (("x", "y"), ("lon", "lat"), ("lng", "lat"), ("longitude", "latitude"))


class _Link(NamedTuple):
    start: str
    end: str
    length: int
    colour: str


class _Town(NamedTuple):
    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Routes:
    graph: Graph
    table: str
    """The attribute or global that lists the links."""
    numbered: Collection[str]
    """The attributes that go by a link's place in that list."""
    _links: Mapping[Hashable, Cell]
    _towns: Mapping[str, Cell]

    def link(self, value: object) -> Cell | None:
        """Return the link that a row, a key or a pair of towns stands for."""
        return self._links.get(value) if _is_key(value) else None

    def town(self, value: object) -> Cell | None:
        return self._towns.get(_name(value) or "")


def routes_in(
    tables: Mapping[str, Any], domains: Sequence[Sequence[object]], indexed: Sequence[Collection[str]]
) -> Routes | None:
    """Return the network among some tables. It is one whose links or towns a move chooses from.

    Args:
        domains: The values of each parameter of the moves.
        indexed: For each parameter, the tables that it is used as an index into.
    """
    best: tuple[tuple[int, bool, int], Routes] | None = None
    for name, table in tables.items():
        entries = _entries(table) if 3 <= len(table) <= MAX_CELLS else []
        towns = list(dict.fromkeys(town for _, link in entries for town in link[:2]))
        is_goods = 2 * sum(bool(named_colour(town) or icon_named(town)) for town in towns) > len(towns)
        if not _FEWEST_TOWNS <= len(towns) <= len(entries) + 1 or is_goods:
            continue
        try:
            routes = _routes(name, entries, _placed(towns, tables), indexed)
        except UsageError:  # Such as a link from a town to itself, which no map has.
            continue
        is_chosen = routes.numbered or any(values and all(map(routes.link, values)) for values in domains)
        if is_chosen or any(
            len(values) >= _FEWEST_TOWNS and all(map(routes.town, values)) for values in domains
        ):
            rank = (
                len(entries),
                any(link.length != 1 or link.colour for _, link in entries),
                len(routes.numbered),
            )
            best = (rank, routes) if best is None or rank > best[0] else best
    return best and best[1]


def _routes(
    name: str,
    entries: Sequence[tuple[object, _Link]],
    towns: Sequence[str | _Town],
    indexed: Sequence[Collection[str]],
) -> Routes:
    graph: Graph = Graph(towns, links=[link for _, link in entries])
    links: dict[Hashable, Cell] = {}
    for (key, link), cell in zip(entries, graph.links.cells, strict=True):
        for each in (key, link[:2], link[1::-1], frozenset(link[:2])):
            if _is_key(each):
                links.setdefault(each, cell)
    numbered = {each for holders in indexed if name in holders for each in holders}
    return Routes(graph, name, numbered, links, {cell.name: cell for cell in graph.cells})


def _is_key(value: object) -> bool:
    return isinstance(value, Hashable) and is_unchangeable(value) and not isinstance(value, int | None)


def _name(value: object) -> str | None:
    if isinstance(value, enum.Enum):
        return value.name.replace("_", " ").title()
    name = getattr(value, "name", value)
    return name if isinstance(name, str) and name and not isinstance(value, Cell) else None


def _fields(row: object) -> dict[str, Any]:
    if isinstance(row, Mapping):
        return {str(key).casefold(): value for key, value in row.items()}
    if isinstance(row, tuple | list | frozenset):
        items = sorted(row, key=str) if isinstance(row, frozenset) else row
        return dict(zip(getattr(row, "_fields", map(str, itertools.count())), items, strict=False))
    return {"value": row} if isinstance(row, str | int | float | enum.Enum | None) else attributes_of(row)


def _rows(table: Any) -> Iterator[tuple[object, dict[str, Any]]]:
    """Yield what stands for each link, with its fields. A dict may have towns, or pairs of them, as keys."""
    if not isinstance(table, Mapping):
        yield from (
            (row, _fields(row))
            for row in (sorted(table, key=str) if isinstance(table, set | frozenset) else table)
        )
        return
    seen = set()
    for key, value in table.items():
        if (
            isinstance(value, Mapping | list | tuple | set)
            and _name(key)
            and all(_is_key(each) and each in table for each in value)
        ):
            for other in sorted(value, key=str):
                data = _fields(value[other]) if isinstance(value, Mapping) else {}
                if (other, key) not in seen:
                    seen.add((key, other))
                    yield (key, other), {"from ": key, "to ": other, **data}
        else:
            ends = _fields(key) if isinstance(key, tuple | frozenset) or not _name(key) else {}
            yield key, {f"{name} ": each for name, each in ends.items()} | _fields(value)


def _entries(table: Any) -> list[tuple[object, _Link]]:
    """Return a table's links, if two of its columns name towns and many towns are in both."""
    rows = list(_rows(table))
    columns: dict[str, list[Any]] = {
        name: [fields.get(name) for _, fields in rows] for name in (rows[0][1] if rows else ())
    }
    named = {name: [each or "" for each in map(_name, column)] for name, column in columns.items()}
    pairs = itertools.combinations((name for name, column in named.items() if all(column)), 2)
    ends = max(pairs, key=lambda pair: len(set(named[pair[0]]) & set(named[pair[1]])), default=None)
    if ends is None or not set(named[ends[0]]) & set(named[ends[1]]):
        return []
    numbers = [
        name for name, column in columns.items() if all(type(each) is int and each >= 0 for each in column)
    ]
    numbers = sorted(
        (name for name in numbers if name not in _NOT_LENGTHS), key=lambda name: name.strip() not in _LENGTHS
    )
    colours = [
        name
        for name in named
        if name not in ends and 2 * sum(bool(named_colour(each)) for each in named[name]) >= len(rows)
    ]
    return [
        (
            key,
            _Link(
                named[ends[0]][at],
                named[ends[1]][at],
                columns[numbers[0]][at] if numbers else 1,
                named[colours[0]][at].lower() if colours else "",
            ),
        )
        for at, (key, _) in enumerate(rows)
    ]


def _placed(towns: Sequence[str], tables: Mapping[str, Any]) -> Sequence[str | _Town]:
    """Return the towns with their coordinates, if a table has those of all. A y counts downward."""
    for table in tables.values():
        rows = table.items() if isinstance(table, Mapping) else ((row, row) for row in table)
        found = {}
        for key, row in rows if len(towns) <= len(table) <= MAX_CELLS else ():
            fields = _fields(row)
            name = _name(key) or next(filter(None, map(_name, fields.values())), None)
            numbers = [
                each for each, value in fields.items() if type(value) in (int, float) and each.isdecimal()
            ]
            axes = next((pair for pair in _AXES if fields.keys() >= set(pair)), numbers)
            if (
                name is not None
                and len(axes) == 2
                and all(type(fields[axis]) in (int, float) for axis in axes)
            ):
                found[name] = _Town(
                    name, fields[axes[0]], fields[axes[1]] * (1 if axes[1][:3] == "lat" else -1)
                )
        if found.keys() >= set(towns) and len({found[town][1:] for town in towns}) == len(towns):
            return [found[town] for town in towns]
    return towns
