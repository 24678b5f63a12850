"""Walls and routes, against a breadth-first search."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playtable.errors import RulesError
from playtable.rules.boards import DOWN, LEFT, ORTHOGONALS, RIGHT, UP, Floors, Grid, Walls
from tests.rules.boards.naive import seeded


@seeded
@given(st.data(), st.integers(0, 10**6), st.booleans())
def test_ways_round_walls_are_the_shortest(model, data, seed, anywhere):
    topology, dice = model.topology, random.Random(seed)
    walls, standing = Walls(topology), []
    for first, second in topology.cells.pairs():
        if dice.random() < 0.4:
            walls.add(second, first)
            if dice.random() < 0.4:
                walls.remove(first, second)
            else:
                standing.append({first, second})
    assert [set(wall) for wall in walls] == standing
    assert len(walls) == len(standing)

    start, goal = data.draw(model.cell()), data.draw(model.cell())
    allowed = set(topology.cells) if anywhere else data.draw(model.subset())
    within = None if anywhere else topology.select(allowed)
    distances = model.distances(start, allowed, standing)
    assert set(walls.open_neighbours(start)) == {
        other for other in model.neighbours(start) if {start, other} not in standing
    }
    assert set(walls.reachable(start, within)) == set(distances)
    assert walls.distance(start, goal, within) == distances.get(goal)
    joined = not allowed or set(model.distances(min(allowed), allowed, standing)) == allowed
    assert walls.is_connected(within) == joined

    route = walls.route(start, goal, topology.directions, within)
    if goal not in distances:
        assert route is None
    else:
        assert (len(route), [start, *route][-1]) == (distances[goal], goal)
        for cell, following in itertools.pairwise([start, *route]):
            assert following in model.neighbours(cell) & allowed
            assert {cell, following} not in standing


@pytest.mark.parametrize(
    ("prefer", "expected"),
    [((UP, RIGHT), "a2 a3 b3 c3"), ((LEFT, DOWN, RIGHT, UP), "b1 c1 c2 c3"), ((), "b1 c1 c2 c3")],
)
def test_a_route_breaks_ties_by_direction_and_then_by_cell(prefer, expected):
    grid = Grid(3, 3)
    route = Walls(grid).route(grid.named("a1"), grid.named("c3"), prefer)
    assert " ".join(map(str, route)) == expected


def test_each_floor_is_a_maze_of_its_own():
    building = Floors(4, 4, 3)
    walls = Walls(building)
    for wall in ["A1-B1", "A2-A3", "A4-B4", "B2-B3", "B4-C4", "C1-C2", "C2-D2", "D3-D4"]:
        walls.add(*(building.named(f"1:{room}") for room in wall.split("-")))
    route = walls.route(building.named("1:A1"), building.named("1:D4"), ORTHOGONALS)
    assert " ".join(map(str, route)) == "1:A2 1:B2 1:C2 1:C3 1:C4 1:D4"
    assert walls.is_connected(building.layer(0))
    assert not walls.is_connected()


def test_a_wall_needs_two_neighbours():
    grid = Grid(3, 3)
    walls = Walls(grid)
    with pytest.raises(RulesError, match="c1 is not next to a2"):
        walls.add(grid.named("c1"), grid.named("a2"))
    assert not walls.between(grid.named("c1"), grid.named("a2"))
    assert len(walls) == 0
