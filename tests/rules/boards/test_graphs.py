"""Graphs with links, against Floyd and Warshall's distances and a search of every trail."""

import enum
import itertools
import math
import random
from dataclasses import dataclass
from typing import NamedTuple

import pytest

import playtable
from playtable.errors import RulesError, UsageError
from playtable.rules import Board, Cell, Game, Graph, Link, Seat, move


def random_links(dice, towns, count):
    return [(*dice.sample(towns, 2), dice.randrange(7)) for _ in range(count)]


def all_distances(towns, links):
    table = {(a, b): 0 if a == b else math.inf for a in towns for b in towns}
    for a, b, length in links:
        table[a, b] = table[b, a] = min(length, table[a, b])
    for via, a, b in itertools.product(towns, repeat=3):
        table[a, b] = min(table[a, b], table[a, via] + table[via, b])
    return table


def longest_from(town, links):
    onward = [
        length + longest_from(b if a == town else a, links[:at] + links[at + 1 :])
        for at, (a, b, length) in enumerate(links)
        if town in (a, b)
    ]
    return max(onward, default=0)


@pytest.mark.parametrize("seed", range(6))
def test_ways_and_trails_are_those_that_brute_force_finds(seed):
    dice = random.Random(seed)
    for _ in range(25):
        towns = list("abcdefghij"[: dice.randint(4, 10)])
        graph = Graph(towns, links=random_links(dice, towns, dice.randint(1, len(towns) + 5)))
        over = graph.links.cells.where(lambda link: dice.random() < 0.8)
        free = graph.links.cells.where(lambda link: dice.random() < 0.2)
        usable = [graph.data(link) for link in over]
        plain = all_distances(towns, usable)
        cheap = all_distances(towns, usable + [(*graph.data(link)[:2], 0) for link in free])

        assert graph.longest_trail(over) == max(longest_from(town, usable) for town in towns)
        for a, b in itertools.product(towns[:3], towns):
            joined = plain[a, b] < math.inf
            assert graph.connects(a, b, over) == (graph.named(b) in graph.reachable(a, over)) == joined
            assert graph.distance(a, b, over) == (plain[a, b] if joined else None)
            assert graph.distance(a, b, over, free) == (cheap[a, b] if cheap[a, b] < math.inf else None)
            route, here = graph.route(a, b, over), graph.named(a)
            assert (route is not None) == joined
            for link in route or ():
                assert link in over
                (here,) = set(graph.ends(link)) - {here}
            assert not joined or (here.name, sum(map(graph.length, route))) == (b, plain[a, b])


def test_the_longest_trail_in_a_dense_network_is_found():
    # In K(n) with n even, a trail leaves out a matching of all but its two ends.
    towns = list("abcdefghij")
    assert Graph(towns, links=itertools.combinations(towns, 2)).longest_trail() == 45 - 4


class Colour(enum.Enum):
    RED = 1
    DARK_BLUE = 2


class Town(NamedTuple):
    name: str
    x: float
    y: float


@dataclass(frozen=True)
class Road:
    color: Colour
    west: Town
    east: Town
    distance: int
    toll: int = 0


ASH, ELM, OAK = TOWNS = Town("Ash", -3.5, 50), Town("Elm", -1.5, 50), Town("Oak", -1.5, 50.4)
ROADS = (
    Road(Colour.RED, ASH, ELM, 2),
    Road(Colour.DARK_BLUE, ASH, ELM, 2, toll=1),
    Road(Colour.RED, ELM, OAK, 3),
    Road(Colour.RED, ELM, OAK, 3),
    Road(Colour.RED, OAK, ASH, 6),
)


def test_rows_give_a_link_its_ends_length_colour_and_name():
    graph = Graph(TOWNS, links=ROADS)
    links = list(graph.links.cells)
    assert list(map(str, links)) == ["Ash-Elm red", "Ash-Elm dark blue", "Elm-Oak 1", "Elm-Oak 2", "Oak-Ash"]
    assert (graph.length(links[1]), graph.colour(links[1]), graph.data(links[1]).toll) == (2, "dark blue", 1)
    assert list(graph.parallel(links[2])) == [links[3]] and not graph.parallel(links[4])
    assert list(graph.links_between(ELM, "Ash")) == links[:2]
    assert graph.total_length(graph.links_at(OAK)) == 12
    assert str(graph.town(ASH).neighbours) == "Elm, Oak"
    assert [(town.x, town.y) for town in graph.cells] == [(0, 0), (255, 0), (255, 51)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Graph(["Ash", "Elm"], links=[("Ash", "Elk")]), 'Link 1 ends at "Elk".* Did you mean "Elm"'),
        (lambda: Graph(["Ash", "Elm"], links=[("Ash", "Ash")]), "to itself"),
        (lambda: Graph(["Ash", "Elm"], links=[("Ash", "Elm", -1)]), "whole number from 0"),
        (lambda: Graph(["Ash", "Elm"], links=[["Ash", "Elm"]]), "Give a tuple"),
        (lambda: Graph(["Ash", "Elm"], links=[]), "is empty"),
        (lambda: Graph(["Ash", "Ash"]), 'Two cells are named "Ash"'),
        (lambda: Graph(TOWNS, links=ROADS, length="distanse"), 'Did you mean "distance"'),
        (lambda: Graph(TOWNS, links=TOWNS), "unclear which two"),
        (lambda: Graph({"a": ["c"], "b": [], "c": []}, links=[("a", "b")]), "by none of the links"),
    ],
)
def test_a_bad_network_is_refused_with_its_cause(make, message):
    with pytest.raises(UsageError, match=message):
        make()


def test_a_graph_without_links_says_how_to_give_some():
    with pytest.raises(RulesError, match=r"links=\.\.\."):
        Graph({"a": ["b"], "b": []}).distance("a", "b")


class Roads(Game):
    """More links than a machine word has bits. Everything that a graph can be asked goes into the score."""

    def __init__(self) -> None:
        self.towns = tuple(Town(f"t{at}", at % 8, at // 8) for at in range(40))
        dice = random.Random(1)
        pairs = [dice.sample(self.towns, 2) for _ in range(70)]
        self.map = Graph(self.towns, links=[Road(Colour.RED, *pair, dice.randint(1, 6)) for pair in pairs])
        self.owners = Board[Seat](self.map.links)
        self.points = [0, 0]

    @move(legal=lambda game: game.owners.empty)
    def claim(self, link: Link) -> None:
        self.owners[link] = self.current
        own, road, home = self.owners.cells_of(self.current), self.map.data(link), self.towns[0]
        self.points[self.current] += (
            self.map.connects(road.west, home, own)
            + (self.map.distance(road.east, "t1", self.owners.empty, free=own) or 0)
            + len(self.map.route(self.map.ends(link)[0], home) or [])
            + len(self.map.reachable(home, own) | self.map.towns_on(self.map.parallel(link)))
            + (self.map.colour(link) == "red") * self.map.length(link)
        )
        if len(self.owners.occupied) == 40:
            trails = [self.map.longest_trail(self.owners.cells_of(seat)) for seat in self.seats]
            self.finish(scores=[1000 * trail + self.points[seat] for seat, trail in enumerate(trails)])

    @move(legal=lambda game: [game.map.town("t2")] if game.turn_number == 1 else [])
    def visit(self, town: Cell) -> None:
        pass


def test_both_engines_play_a_network_alike():
    games = [playtable.load(Roads, engine=engine) for engine in ("interpreted", "compiled")]
    for seed in range(3):
        states, dice = [game.start(seed=seed) for game in games], random.Random(seed)
        while states[0].result is None:
            action = str(dice.choice(states[0].legal_actions()))
            for state in states:
                state.apply(action)
        assert states[0].result.scores == states[1].result.scores


def test_owners_of_links_are_in_views_and_observations():
    observer = playtable.rl.observer(Roads, engine="interpreted")
    state = observer.game.start(seed=1)
    link = state.rules.map.links.cell(66)
    assert "visit t2" in map(str, state.legal_actions())
    state.apply(f"claim {link}")
    assert state.view(1)["position"]["owners"] == {link.name: 0}
    seen = [observer.names[at] for at in observer.observe(state, seat=1).nonzero()[0]]
    assert [name for name in seen if name.startswith("owners")] == [f"owners[{link}, +1]"]
