"""What each shape calls its cells, and the shapes that are refused."""

import pytest

from playtable.errors import UsageError
from playtable.rules.boards import ABOVE, CLOCKWISE, UP, Cylinder, Floors, Graph, Grid, Hexagon, HexGrid


def test_row_one_is_at_the_bottom_unless_top_down():
    assert str(Grid(8, 8).named("d4").step(UP)) == "d5"
    assert str(Grid(8, 8, top_down=True).named("d4").step(UP)) == "d3"


def test_own_names_can_run_in_reading_order():
    grid = Grid(3, 3, top_down=True, names="123456789")
    assert str(grid.named("5").neighbours) == "2, 4, 6, 8"
    assert str(grid.edge(UP)) == "1, 2, 3"


def test_columns_after_z_have_two_letters():
    grid = Grid(703, 1)
    assert [str(grid.at(x, 0)) for x in (25, 26, 701, 702)] == ["z1", "aa1", "zz1", "aaa1"]


def test_hexagons_have_the_centred_hexagonal_numbers_of_cells():
    assert [Hexagon(side).size for side in range(1, 6)] == [1, 7, 19, 37, 61]


def test_a_hex_has_six_neighbours():
    assert str(HexGrid(3, 3).named("b2").neighbours) == "b1, c1, a2, c2, a3, b3"


def test_a_cylinder_wraps_round():
    assert str(Cylinder(2, 4, 4).named("1 3 0").step(CLOCKWISE)) == "1 0 0"


def test_floors_sort_by_name_and_join_only_by_stepping():
    building = Floors(4, 4, 3)
    names = [str(cell) for cell in building.cells]
    assert names == sorted(names)
    assert str(building.named("2:C3").neighbours) == "2:B3, 2:C2, 2:C4, 2:D3"
    assert str(building.named("2:C3").step(ABOVE)) == "3:C3"


def test_lines_keep_their_kind_and_order():
    grid = Grid(2, 2, lines={"slope": [["b2", (0, 0)]]})
    assert [str(line) for line in grid.lines] == ["slope (b2, a1)"]


def test_the_largest_board_works():
    grid = Grid(64, 64)
    assert len(grid.cells.line_through(grid.named("bl64"), 64)) == 3 * 63 + 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Grid(0, 3), "width must be a whole number of at least 1, not 0"),
        (lambda: Grid(3, 2.5), "height must be a whole number"),
        (lambda: Grid(4097, 1), "4,097 cells.*the most is 4,096"),
        (lambda: Grid(10**9, 10**9), "the most is 4,096"),
        (lambda: HexGrid(65, 64), "the most is 4,096"),
        (lambda: Hexagon(38), "4,219 cells"),
        (lambda: Floors(4, 4, 0), "floors must be"),
        (lambda: Cylinder(1, 2, 1), "segments must be a whole number of at least 3"),
        (lambda: Grid(2, 2, names="abc"), "exactly 4 names"),
        (lambda: Grid(2, 1, names="aA"), 'Two cells are named "A"'),
        (lambda: Grid(2, 1, names=["a", "\x1b[2J"]), "printable"),
        (lambda: Grid(2, 1, names=[1, 2]), "cannot be named 1"),
        (lambda: Grid(2, 2, lines={"row": [["a1", "c1"]]}), 'kind "row": There is no cell "c1"'),
        (lambda: Grid(2, 2, lines={"row": [[(2, 0)]]}), 'kind "row": There is no cell at'),
        (lambda: Grid(2, 2, lines={"row": [[]]}), "has no cells"),
        (lambda: Graph({}), "at least one cell"),
        (lambda: Graph({"york": ["leds"], "leeds": []}), 'Did you mean "leeds"'),
        (lambda: Graph({"york": ["york"]}), "joined to itself"),
        (lambda: Graph({"a": [], "b": []}, positions={"a": (0, 0)}), 'lacks "b"'),
        (lambda: Graph({"a": []}, positions={"a": (0, 256)}), "from 0 to 255"),
        (lambda: Graph({"a": [], "b": []}, positions={"a": (1, 1), "b": (1, 1)}), "both at"),
    ],
)
def test_an_impossible_shape_is_explained(make, message):
    with pytest.raises(UsageError, match=message):
        make()
