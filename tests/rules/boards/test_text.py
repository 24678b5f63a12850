"""How each shape is drawn in the terminal."""

from playtable.rules.boards import Board, Cylinder, Floors, Graph, Grid, Hexagon, draw_board


def drawn(topology, pieces, highlight=()):
    board = Board(topology)
    for name, piece in pieces.items():
        board[topology.named(name)] = piece
    return draw_board(board, str, topology.select(map(topology.named, highlight))).splitlines()


def test_a_grid_has_row_one_at_the_bottom():
    assert drawn(Grid(3, 2), {"a1": "X", "c2": "O"}, highlight=["a1", "b1"]) == [
        "2  .  .  O",
        "1 [X][.] .",
        "   a  b  c",
    ]


def test_a_top_down_grid_has_its_letters_on_top():
    assert drawn(Grid(2, 2, top_down=True), {"a1": "X"}) == [
        "   a  b",
        "1  X  .",
        "2  .  .",
    ]


def test_cells_with_their_own_names_are_labelled():
    assert drawn(Grid(2, 2, top_down=True, names="1234"), {"2": "X"}) == [
        "1: .  2: X",
        "3: .  4: .",
    ]


def test_columns_stay_aligned_under_wide_symbols():
    assert drawn(Grid(2, 2), {"a1": "王", "a2": "{}"}) == [
        "2  {}  .",
        "1  王  .",
        "   a   b",
    ]


def test_hexes_are_lettered_along_their_slanting_columns():
    assert drawn(Hexagon(2), {"b2": "X", "a3": "O"}) == [
        "   1   .   .",
        " 2   .   X   .",
        "   3   O   .   c",
        "         a   b",
    ]


def test_a_cylinder_has_a_table_for_each_depth():
    assert drawn(Cylinder(2, 3, 2), {"1 2 0": "X", "0 0 1": "O"}) == [
        "depth 0             depth 1",
        "segment  0  1  2    segment  0  1  2",
        " ring 0  .  .  .     ring 0  O  .  .",
        " ring 1  .  .  X     ring 1  .  .  .",
    ]


def test_depths_wrap_at_eighty_columns():
    lines = drawn(Cylinder(3, 6, 7), {"2 5 6": "X"})
    assert max(map(len, lines)) <= 80
    assert " ".join(lines).count("depth") == 7
    assert lines[-1].endswith("X")


def test_floors_stand_side_by_side():
    assert drawn(Floors(2, 2, 2), {"2:A2": "G"}) == [
        "floor 1    floor 2",
        "2  .  .    2  G  .",
        "1  .  .    1  .  .",
        "   A  B       A  B",
    ]


def test_a_graph_is_listed_unless_it_has_positions():
    roads = {"york": ["hull"], "hull": [], "man": []}
    assert drawn(Graph(roads), {"york": "X"}) == [
        "york: X  next to hull",
        "hull: .  next to york",
        " man: .",
    ]
    positions = {"man": (0, 5), "york": (4, 5), "hull": (4, 0)}
    assert drawn(Graph(roads, positions=positions), {"york": "X"}) == [
        " man: .  york: X",
        "         hull: .",
    ]
