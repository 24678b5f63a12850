"""What the game tells the balance report."""

from tests.games.shapes_and_tiles.positions import play, start


def test_points_and_rulers_are_counted_by_tile():
    position = "1[TTT] 2[cc] 3[CC] 4=orbit[c] 5=pluto[c] 6=lion[c] 7[c] 8[c] 9[C]"
    rules = play(start(position), "pass, blue pass").rules
    red, blue = (rules.points_by_source(seat) for seat in (0, 1))
    assert len(red) == len(blue) == 9 + 3 + 6
    assert {name: points for name, points in red.items() if points} == {
        "King": 15,
        "Prince": 5,
        "Jester": -10,
    }
    assert {name: points for name, points in blue.items() if points} == {"Rows": 10, "Duke": 7, "Boron": 3}
    assert [name for name, ruled in rules.tiles_ruled(0).items() if ruled] == ["King", "Prince", "Jester"]
