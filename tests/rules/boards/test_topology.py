"""Cells and sets of cells, against plain Python sets."""

import itertools
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playtable.errors import RulesError, UsageError
from playtable.rules.boards import ABOVE, DOWN, LEFT, UP, Direction, Grid
from tests.rules.boards.naive import seeded


def test_each_cell_is_found_by_index_name_and_coordinates(model):
    topology = model.topology
    for index, cell in enumerate(topology.cells):
        assert cell == topology.cell(index) == topology.at(cell.x, cell.y, cell.z)
        assert cell == topology.named(str(cell)) == topology.named(str(cell).swapcase())


def test_steps_rays_and_edges_follow_the_coordinates(model):
    topology = model.topology
    assert {direction.name for direction in topology.directions} == set(model.offsets)
    for direction in topology.directions:
        for cell in topology.cells:
            assert cell.step(direction) == model.step(cell, direction.name)
            assert cell.step(direction.opposite) == model.step(cell, direction.name, -1)
            assert list(cell.ray(direction)) == model.ray(cell, direction.name)
            assert (cell in topology.edge(direction)) == (model.step(cell, direction.name) is None)


def test_neighbours_of_a_cell(model):
    for cell in model.topology.cells:
        assert set(cell.neighbours) == model.neighbours(cell)


def test_rows_columns_and_layers_share_a_coordinate(model):
    topology = model.topology
    for cell in topology.cells:
        assert topology.column(cell.x) == topology.cells.where(lambda other, x=cell.x: other.x == x)
        assert list(topology.column(cell.x) & topology.row(cell.y) & topology.layer(cell.z)) == [cell]


@seeded
@given(st.data())
def test_cells_behave_as_a_sorted_set(model, data):
    first, second, cell = data.draw(model.subset()), data.draw(model.subset()), data.draw(model.cell())
    one, other = model.topology.select(first), model.topology.select(second)
    assert list(one) == sorted(first) == [one.nth(n) for n in range(len(one))]
    assert (bool(one), cell in one) == (bool(first), cell in first)
    for combine in (operator.and_, operator.or_, operator.xor, operator.sub):
        assert set(combine(one, other)) == combine(first, second)
    assert (one <= other, one >= other) == (first <= second, first >= second)
    assert one & other <= one <= one | other
    assert (set(one.plus(cell)), set(one.minus(cell))) == (first | {cell}, first - {cell})


@seeded
@given(st.data())
def test_shifting_and_sliding_move_every_cell(model, data):
    starts, free = data.draw(model.subset()), data.draw(model.subset())
    for cells in (starts, {data.draw(model.cell())}):
        selected = model.topology.select(cells)
        for way in model.offsets:
            assert set(selected.shifted(Direction[way])) == {model.step(cell, way) for cell in cells} - {None}
            reached, front = set(), cells
            while front := {model.step(cell, way) for cell in front} & free - reached:
                reached |= front
            assert set(selected.slide(Direction[way], model.topology.select(free))) == reached


@seeded
@given(st.data())
def test_border_pairs_and_flood_follow_the_neighbours(model, data):
    cells, start = data.draw(model.subset()), data.draw(model.cell())
    selected = model.topology.select(cells)
    pairs = [(cell, other) for cell in cells for other in model.neighbours(cell)]
    assert set(selected.neighbours) == {other for _, other in pairs} - cells
    assert list(selected.pairs()) == sorted((a, b) for a, b in pairs if b in cells and a < b)
    assert set(selected.flood(start)) == (set(model.distances(start, cells)) if start in cells else set())


@seeded
@given(st.data())
def test_line_through_finds_every_long_enough_run(model, data):
    cells, cell = data.draw(model.subset()), data.draw(model.cell())
    runs = [
        {cell}.union(
            *(itertools.takewhile(cells.__contains__, model.ray(cell, way, sign)) for sign in (1, -1))
        )
        for way in model.offsets
        if cell in cells
    ]
    for length in (*range(1, 10), 33, 10**12):
        expected = set().union(*(run for run in runs if len(run) >= length))
        assert set(model.topology.select(cells).line_through(cell, length)) == expected


@seeded
@given(st.data())
def test_flanking_traps_runs_between_two_cells(model, data):
    others = data.draw(model.subset())
    own = data.draw(model.subset()) - others
    ours, theirs = model.topology.select(own), model.topology.select(others)
    openings = set()
    for cell in set(model.topology.cells) - others:
        trapped = set()
        for way in model.offsets:
            ray = model.ray(cell, way)
            run = list(itertools.takewhile(others.__contains__, ray))
            if len(run) < len(ray) and ray[len(run)] in own:
                trapped.update(run)
        assert set(ours.flanked(cell, theirs)) == trapped
        if trapped and cell not in own:
            openings.add(cell)
    assert set(ours.flanking(theirs)) == openings


def test_cells_are_ordered_by_index():
    low, high = Grid(2, 1).cells
    assert (low < high, low <= high, low > high, low >= high) == (True, True, False, False)
    assert (low < low, low <= low, low > low, low >= low) == (False, True, False, True)


def test_a_step_off_the_edge_is_in_no_set():
    grid = Grid(2, 2)
    assert grid.named("a1").step(UP) in grid.cells
    assert grid.named("a1").step(DOWN) not in grid.cells


def test_an_unknown_name_suggests_the_nearest():
    with pytest.raises(UsageError, match=r'no cell "cc3"\. Did you mean "c3"'):
        Grid(3, 3).named("cc3")


@pytest.mark.parametrize("point", [(-1, 0), (3, 0), (0, -1), (0, 2), (0, 0, 1)])
def test_coordinates_off_the_board_do_not_wrap(point):
    assert Grid(3, 2).find(*point) is None
    with pytest.raises(IndexError, match="no cell at"):
        Grid(3, 2).at(*point)


@pytest.mark.parametrize("index", [-1, 6])
def test_an_index_out_of_range_is_refused(index):
    with pytest.raises(IndexError, match="from 0 to 5"):
        Grid(3, 2).cell(index)
    with pytest.raises(IndexError, match="in a set of 6"):
        Grid(3, 2).cells.nth(index)


def test_a_direction_that_the_shape_lacks_is_refused():
    with pytest.raises(RulesError, match=r"no direction ABOVE\. It has UP, RIGHT"):
        Grid(2, 2).cells.shifted(ABOVE)


@pytest.mark.parametrize(
    "mix",
    [
        lambda one, other: one.cells & other.cells,
        lambda one, other: other.cell(0) in one.cells,
        lambda one, other: one.cell(0) < other.cell(1),
        lambda one, other: one.select(other.cells),
        lambda one, other: one.cells.slide(LEFT, other.cells),
    ],
)
def test_cells_of_two_topologies_do_not_mix(mix):
    with pytest.raises(RulesError, match="same topology object"):
        mix(Grid(2, 2), Grid(2, 2))
