"""The table in a browser, as a drawing."""

import itertools
import random

import pytest

import playtable
from playtable.engine.display.pictures import Look, cover_of, picture_of
from playtable.games.tictactotem.picture.position import ShownLine
from playtable.games.tictactotem.picture.totem import course_of
from playtable.scene import Group, Play, Select
from tests.games.clicking import elements, legal_actions, reachable_actions, scene, words

LAYOUTS = pytest.mark.parametrize("compact", [False, True], ids=["laptop", "phone"])


def start(size="2x4x4", moves="", gravity=False):
    options = dict(zip(("radius", "segments", "depth"), map(int, size.split("x")), strict=True))
    state = playtable.load("tictactotem", options=options | {"gravity": gravity}, engine="interpreted").start(
        1
    )
    for move in filter(None, moves.split(", ")):
        state.apply(f"{'drop' if gravity else 'place'} {move}")
    return state


def labels(drawn, ending):
    return {part.label for part in elements(drawn) if part.label.endswith(ending)}


@LAYOUTS
@pytest.mark.parametrize("gravity", [False, True])
def test_clicks_reach_every_legal_action_and_no_other(gravity, compact):
    state, dice = start(gravity=gravity), random.Random(1)
    while state.result is None:
        if len(state.history) % 5 == 0:
            reached = reachable_actions(state, seat=state.seat, compact=compact)
            assert reached == legal_actions(state, state.seat)
        state.apply(dice.choice(state.legal_actions()))
    assert reachable_actions(state, seat=0, compact=compact) == set()


def test_only_the_player_to_move_can_pick_a_cell():
    state = start(moves="0 0 0")
    assert reachable_actions(state, seat=0) == reachable_actions(state, seat=None) == set()
    assert reachable_actions(state, seat=1, live=False) == set()


@LAYOUTS
@pytest.mark.parametrize("size", ["1x3x2", "3x6x6", "1x3x11", "1x50x2", "18x3x2"])
def test_paging_reaches_every_cell_of_any_shape_of_board(size, compact):
    state = start(size, "0 1 1")
    assert reachable_actions(state, seat=1, compact=compact) == legal_actions(state, 1)


@pytest.mark.parametrize("size", ["16x16x16", "1x3x1365", "1x2048x2", "682x3x2"])
def test_the_largest_boards_show_a_page_and_their_far_corner_is_a_few_clicks_away(size):
    state, selection = start(size), {}
    corner = "place " + " ".join(str(int(length) - 1) for length in size.split("x"))
    assert len(picture_of(state, Look(seat=0))["html"]) < 200_000
    for _ in range(16):
        parts = list(elements(scene(state, seat=0, selection=selection)))
        if Play(corner) in [part.click for part in parts]:
            return
        onward = [part for part in parts if part.click and part.label.lower().split()[-2:-1] == ["later"]]
        selection = onward[-1].click.values
    pytest.fail("The corner is out of reach.")


def test_a_page_opens_at_the_last_move_and_a_button_returns_to_the_one_before():
    state = start("16x16x16", "3 4 12, 5 6 2")
    drawn = scene(state, seat=0)
    assert labels(drawn, "last move") == {"Ring 5, segment 6, depth 2: O, last move"}
    back = next(part.click for part in elements(drawn) if getattr(part, "content", "") == "X's last move")
    assert labels(scene(state, seat=0, selection=back.values), ": X") == {"Ring 3, segment 4, depth 12: X"}


def test_under_gravity_the_last_move_and_the_landing_places_are_told():
    drawn = scene(start("1x3x3", "0 1, 0 1", gravity=True), seat=0)
    assert labels(drawn, "last move") == {"Ring 0, segment 1, depth 1: O, last move"}
    landings = {label.split(":")[0] for label in labels(drawn, "would land here")}
    assert landings == {f"Ring 0, segment {s}, depth {d}" for s, d in ((0, 2), (1, 0), (2, 2))}


@pytest.mark.parametrize(
    ("size", "counts", "reason"),
    [
        ("2x4x4", (8, 8, 8, 4, 8, 8), "Through the axis"),
        ("2x5x4", (8, 10, "none", "none", 10, 10), "Needs an even number of segments."),
        ("3x4x4", (12, 12, 8, "none", 12, 12), "Needs a depth of 6"),
    ],
)
def test_the_table_says_which_lines_the_board_has_and_lacks(size, counts, reason):
    told = words(scene(start(size), seat=0))
    kinds = ("Circle", "Drop line", "Thru line", "Diagonal", "Clockwise spiral", "Anticlockwise spiral")
    for kind, count in zip(kinds, counts, strict=True):
        assert f"{kind} · {count} |" in told
    assert f"Diagonal · {counts[3]} | {reason}" in told


def test_choosing_a_kind_of_line_picks_out_an_example():
    state = start()
    assert Select({"example": "circle"}) in [part.click for part in elements(scene(state, seat=0))]
    lit = labels(scene(state, seat=0, selection={"example": "circle"}), "on the line")
    assert lit == {f"Ring 1, segment {segment}, depth 3: empty, on the line" for segment in range(4)}


def test_the_winning_line_is_shown_and_named():
    drawn = scene(start(moves="1 3 0, 0 0 0, 0 3 1, 0 0 1, 0 1 2, 0 0 2, 1 1 3"), seat=1, names=("Ann", "Bo"))
    assert "Ann wins with a diagonal" in words(drawn)
    lit = {label.split(":")[0] for label in labels(drawn, "on the line")}
    assert lit == {"Ring {}, segment {}, depth {}".format(*cell) for cell in ("130", "031", "012", "113")}


def test_every_line_of_a_winning_move_is_named():
    state = start("1x5x2", "0 0 0, 0 3 0, 0 2 0, 0 4 0, 0 1 1")
    assert "X wins with a clockwise spiral and an anticlockwise spiral" in words(scene(state))


@pytest.mark.parametrize(("kind", "way"), [("clockwise spiral", 1), ("anticlockwise spiral", -1)])
def test_a_spiral_is_drawn_the_way_that_it_turns(kind, way):
    course = course_of(ShownLine(kind, [(0, (2 + way * depth) % 3, depth) for depth in range(4)]), 3)
    for (_, segment, _), (_, following, _) in itertools.pairwise(course):
        assert 0 < way * (following - segment) % 3 < 0.2


def test_the_keys_carry_the_front_of_the_totem_left_and_right():
    state = start(moves="1 1 0")

    def across(memory):
        """Where the last move, with its broken ring, stands on the totem."""
        totem = next(part for part in elements(scene(state, memory=memory)) if getattr(part, "dial", None))
        groups = (part for part in elements(totem) if isinstance(part, Group))
        return next(group.x for group in groups if group.shapes[0].dash)

    keys = scene(state).keys
    assert across(keys["q"].values) < across({}) < across(keys["e"].values)
    assert across({"turn": 72}) == across({})


def test_nonsense_from_the_page_is_ignored():
    state = start("16x16x16")
    odd = Look(seat=0, selection={"depth": 99, "ring": "x", "segment": -1}, memory={"turn": "left"})
    shown = picture_of(state, odd)["html"]
    assert 'data-play="place 0 0 0"' in shown


def test_the_cover_is_a_picture_of_its_own():
    assert 'viewBox="0 0 320 200"' in cover_of(start())
