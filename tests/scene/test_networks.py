"""Where the towns of a map are put."""

import itertools
import math

from playtable.rules import Graph
from playtable.scene.parts.placement import town_places


def cross(first, second):
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    return all(
        side(*line, other[0]) * side(*line, other[1]) < 0
        for line, other in ((first, second), (second, first))
    )


def test_a_planar_network_is_laid_out_with_no_crossing_and_long_links_longer():
    # A grid of 5 by 4, in a scrambled order, whose links across are three times as long as those down.
    names = [f"t{7 * n % 20}" for n in range(20)]
    links = [(f"t{n}", f"t{n + 1}", 3) for n in range(20) if n % 5 < 4] + [
        (f"t{n}", f"t{n + 5}", 1) for n in range(15)
    ]
    at = dict(zip(names, town_places(Graph(names, links=links), 900, 500), strict=True))
    lines = [(at[first], at[second]) for first, second, _ in links]
    assert not any(cross(*pair) for pair in itertools.combinations(lines, 2))
    assert min(math.dist(*line) for line in lines[:16]) > max(math.dist(*line) for line in lines[16:]) > 60
    assert all(0 <= x <= 900 and 0 <= y <= 500 for x, y in at.values())


def test_given_coordinates_keep_their_directions_and_islands_get_places_of_their_own():
    given = Graph(["west", "north"], links=[("west", "north")], positions={"west": (0, 0), "north": (5, 9)})
    west, north = town_places(given, 400, 400)
    assert west[0] < north[0] and north[1] < west[1]
    islands = town_places(Graph(list("abcde"), links=[("a", "b"), ("c", "d")]), 400, 400)
    assert min(math.dist(*pair) for pair in itertools.combinations(islands, 2)) > 60
