"""A board of named cells that are joined in any way, and the links that join them.

The links are the cells of a second topology. So a `Board` holds their owners, `Cells` are sets of them, and
whatever shows, observes or records boards does the same for links.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Final, Generic, Protocol, TypeAlias

from playtable.compiler.primitives import Bits, bit
from playtable.errors import RulesError, UsageError, suggest
from playtable.rules.boards import graph_input
from playtable.rules.boards.graph_input import GivenLink
from playtable.rules.boards.networks import UNREACHED, Network
from playtable.rules.boards.shapes import check_size
from playtable.rules.boards.topology import Cell, Cells, LinesByKind, Topology

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    Row = TypeVar("Row", default=Any)
else:
    from typing import TypeVar

    Row = TypeVar("Row")

LINK_MARK: Final = "link"

Link: TypeAlias = Annotated[Cell, LINK_MARK]
"""A cell of a graph's `links`. As the annotation of a move's argument, it stands for every link."""


class Named(Protocol):
    """A town as a graph's methods take it, besides by name: its cell, or its row in a sheet."""

    @property
    def name(self) -> str: ...


class Graph(Topology, Generic[Row]):
    """Named cells joined in any way, such as the territories or towns of a map. It has no directions.

        roads = Graph(["York", "Hull", "Leeds"], links=[("York", "Hull", 3, "red"), ("York", "Leeds", 2, "")])
        owners = Board[Seat](roads.links)

    Args:
        neighbours: The cells: their names, or rows that have a `name` and perhaps an `x` and a `y`. Without
            `links` it is a mapping from each name to its neighbours, and a join need be listed only once.
        links: Tuples `(town, town, length, colour)`, of which the last two are optional, or frozen rows.
            Several may join the same two towns.
        ends: The two fields of a row that name towns, if it has more.
        length: The field that holds its length. By default `length`, `distance` or `cost`; with none, 1.
        positions: An x and a y for each cell, with y counted upward. Without any, x is the cell's index.
    """

    has_positions: bool
    has_links: bool
    _links: Links | None
    _network: Network
    _data: tuple[Row, ...]
    _colours: tuple[str, ...]

    def __init__(
        self,
        neighbours: Mapping[str, Iterable[str]] | Iterable[str | Named],
        *,
        links: Iterable[Row] | None = None,
        ends: tuple[str, str] | None = None,
        length: str | None = None,
        positions: Mapping[str, tuple[int, int]] | None = None,
        lines: LinesByKind | None = None,
    ) -> None:
        towns = list(neighbours)
        if not towns:
            raise UsageError("A graph needs at least one cell.")
        check_size(len(towns))
        names = list(map(graph_input.name_of_town, towns))
        indexes = {name: index for index, name in enumerate(names)}
        if len(indexes) < len(names):
            twice = next(name for index, name in enumerate(names) if indexes[name] != index)
            raise UsageError(f'Two cells are named "{twice}". Rename one of them.')
        positions = graph_input.positions_of(towns) if positions is None else positions
        self.has_positions, self.has_links = positions is not None, links is not None
        self._data = tuple(links or ())
        given = graph_input.read_links(self._data, indexes, ends, length) if self.has_links else []
        self._colours = tuple(link.colour for link in given)
        self._network = Network(len(names), [link.ends for link in given], [link.length for link in given])
        joins = {pair for first, second in self._network.ends for pair in ((first, second), (second, first))}
        for first, second in _listed_joins(neighbours, indexes) if isinstance(neighbours, Mapping) else ():
            if self.has_links and (first, second) not in joins:
                raise UsageError(
                    f'"{names[first]}" is joined to "{names[second]}", but by none of the links.'
                )
            joins |= {(first, second), (second, first)}
        super().__init__(names, graph_input.points_at(names, positions), {}, joins, lines)
        self._links = Links(self, given) if self.has_links else None

    @property
    def links(self) -> Links:
        """The links, as a topology with a cell for each. `Board[Seat](graph.links)` holds their owners."""
        links = self._links
        if links is None:
            raise RulesError("This graph has only neighbours. Make it with `Graph(towns, links=...)`.")
        return links

    def town(self, town: str | Named) -> Cell:
        """Return the cell of a town that is given as its name, its row or its cell."""
        if isinstance(town, Cell):
            return Cell(self, self._index(town))
        if isinstance(town, str):
            return self.named(town)
        return self.named(town.name)

    def ends(self, link: Link) -> tuple[Cell, Cell]:
        """Return the towns that a link joins, in the order that it was given them."""
        first, second = self._network.ends[self.links._index(link)]
        return Cell(self, first), Cell(self, second)

    def length(self, link: Link) -> int:
        return self._network.lengths[self.links._index(link)]

    def colour(self, link: Link) -> str:
        """Return a link's colour as a word, or "" if it has none."""
        return self._colours[self.links._index(link)]

    def data(self, link: Link) -> Row:
        """Return the row or the tuple that a link was made from."""
        return self._data[self.links._index(link)]

    def links_at(self, town: str | Named) -> Cells:
        return Cells(self.links, self._network.links_at[self.town(town).index])

    def links_between(self, first: str | Named, second: str | Named) -> Cells:
        if self.town(first) == self.town(second):
            return self.links.no_cells
        return self.links_at(first) & self.links_at(second)

    def parallel(self, link: Link) -> Cells:
        """Return the other links that join the same two towns."""
        first, second = self.ends(link)
        return self.links_between(first, second).minus(link)

    def towns_on(self, links: Cells) -> Cells:
        """Return the towns at the ends of these links."""
        return Cells(self, self._network.towns_on(self.links._bits(links)))

    def total_length(self, links: Cells) -> int:
        return self._network.total_length(self.links._bits(links))

    def reachable(self, start: str | Named, over: Cells | None = None) -> Cells:
        """Return `start` and the towns that are joined to it, using only the links `over` if given."""
        index = self.town(start).index
        joined = self._network.joined_to(index, self._usable(over))
        return Cells(self, self._network.towns_on(joined) | bit(index))

    def connects(self, start: str | Named, goal: str | Named, over: Cells | None = None) -> bool:
        """Return whether a way leads from one town to another, using only the links `over` if given."""
        first, last = self.town(start).index, self.town(goal).index
        joined = self._network.joined_to(first, self._usable(over))
        return first == last or bool(joined & self._network.links_at[last])

    def distance(
        self, start: str | Named, goal: str | Named, over: Cells | None = None, free: Cells | None = None
    ) -> int | None:
        """Return the length of a shortest way, or None if there is none.

        The links in `free`, such as those that a seat has built, may be used too and count for nothing.
        """
        distance = self._shortest(self.town(start), self.town(goal), over, free)[0]
        return None if distance == UNREACHED else distance

    def route(
        self, start: str | Named, goal: str | Named, over: Cells | None = None, free: Cells | None = None
    ) -> list[Link] | None:
        """Return the links of the way that `distance` measures, in order, or None if there is none."""
        first, last = self.town(start), self.town(goal)
        distance, onward = self._shortest(first, last, over, free)
        if distance == UNREACHED:
            return None
        route: list[Link] = []
        town = first.index
        while town != last.index:
            route.append(Cell(self.links, onward[town]))
            town = self._network.other_end(onward[town], town)
        return route

    def longest_trail(self, over: Cells | None = None) -> int:
        """Return the length of the longest way that uses no link twice. It may pass a town more than once."""
        return self._network.longest_trail(self._usable(over), 0, 0)

    def _usable(self, over: Cells | None) -> Bits:
        return self.links._all if over is None else self.links._bits(over)

    def _shortest(
        self, start: Cell, goal: Cell, over: Cells | None, free: Cells | None
    ) -> tuple[int, list[int]]:
        gratis: Bits = 0 if free is None else self.links._bits(free)
        return self._network.shortest(start.index, goal.index, self._usable(over) | gratis, gratis)


class Links(Topology):
    """The links of a `Graph`, a cell for each, in the order given. Neighbours have a town in common."""

    graph: Graph

    def __init__(self, graph: Graph, given: Sequence[GivenLink]) -> None:
        check_size(len(given))
        self.graph = graph
        at_towns: list[list[int]] = [[] for _ in range(graph.size)]
        for index, link in enumerate(given):
            for town in link.ends:
                at_towns[town].append(index)
        joins = (pair for links in at_towns for pair in itertools.permutations(links, 2))
        names = graph_input.names_of_links(given, graph._names)
        super().__init__(names, graph_input.points_at(names, None), {}, joins, None)

    def __repr__(self) -> str:
        return f"<Links of a graph, {self.size} in all>"


def _listed_joins(
    neighbours: Mapping[str, Iterable[str]], indexes: Mapping[str, int]
) -> list[tuple[int, int]]:
    joins = []
    for name, others in neighbours.items():
        for other in others:
            if other not in indexes:
                raise UsageError(
                    f'"{name}" is joined to "{other}", which is not a key of the graph. '
                    + suggest(str(other), indexes)
                )
            if other == name:
                raise UsageError(f'"{name}" is joined to itself. Take it out of its own neighbours.')
            joins.append((indexes[name], indexes[other]))
    return joins
