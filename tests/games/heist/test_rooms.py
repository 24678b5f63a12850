"""Each room's rule."""

import pytest

from playtable.games.heist.rooms import TILES
from tests.games.heist.scenes import (
    actions,
    alarms,
    guard,
    items,
    legal,
    places,
    play,
    safe_needing_a_five,
    scene,
    stealth,
    tokens,
)


def test_the_tiles_have_the_printed_numbers():
    printed = {
        "Safe": "000", "Stairs": "456", "Walkway": "123", "Duct": "56", "Wall Hatch": "12",
        "Bolted Door": "123", "Keypad": "456", "Laser": "123", "Motion Sensor": "123",
        "Print Scanner": "456", "Metal Detector": "456", "Heat Sensor": "123", "Camera": "1236",
        "Laser Terminal": "5", "Motion Terminal": "6", "Print Terminal": "4", "Workshop": "34",
        "Washroom": "5", "Lobby": "12", "Atrium": "34",
    }  # fmt: skip
    expected = [(name, int(number)) for name, numbers in printed.items() for number in numbers]
    assert [(tile.name, tile.number) for tile in TILES] == expected


def test_a_safe_holds_at_most_six_dice_and_none_once_open():
    assert legal(scene("1:B2", rooms={"1:B2": "Safe"}, dice={1: 6}), "add-die") == []
    state = scene("1:B2", **safe_needing_a_five(), rolls=[5])
    play(state, "roll 1")
    assert legal(state, "add-die") == legal(state, "roll") == []


def test_stairs_link_both_ways_for_moves_and_peeks():
    state = scene("1:B1", rooms={"1:B1": "Stairs"}, hidden={"2:B1": "Lobby"}, patrols={2: "D4 A4"})
    assert guard(play(state, "peek 2:B1"), 2) is None
    assert places(play(state, "move 2:B1, move 1:B1"))[0] == "1:B1"


def test_a_revealed_room_shows_whether_stairs_lie_below():
    for below, links in (("Stairs", ["1:B2"]), ("Lobby", [])):
        state = scene("2:B1", hidden={"2:B2": "Duct", "1:B2": below})
        play(state, "move 2:B2")
        assert legal(state, "peek") == links


def test_a_walkway_on_floor_1_holds_and_the_move_goes_on():
    game = play(scene("1:B1", hidden={"1:B2": "Walkway"}, guards="1:B2>A1"), "move 1:B2")
    assert (places(game)[0], stealth(game)[0]) == ("1:B2", 2)


def test_a_revealed_walkway_holds_and_allows_a_peek_and_a_one_way_drop():
    state = scene("2:B1", rooms={"2:B2": "Walkway"}, hidden={"1:B2": "Bolted Door"})
    play(state, "move 2:B2")
    assert legal(state, "peek") == ["1:B2"]
    assert actions(play(state, "move 1:B2")) == 2
    assert "2:B2" not in legal(state, "move")


@pytest.mark.parametrize("below", ["Workshop", "Motion Sensor", "Print Scanner", "Walkway"])
def test_a_drop_has_no_entry_effect(below):
    state = scene("3:B2", rooms={"3:B2": "Walkway"}, hidden={"2:B2": below}, patrols={2: "D4 A4"})
    game = play(state, "move 2:B2, move 2:B1")
    assert (items(game), alarms(game)) == ([], "")


def test_a_duct_leads_nowhere_until_both_are_revealed():
    assert legal(scene("1:A1", rooms={"1:A1": "Duct"}, hidden={"3:D4": "Duct"}), "move") == ["1:A2"]


def test_a_hidden_wall_hatch_cannot_be_entered_or_peeked_at_through_its_wall():
    state = scene("1:B2", hidden={"1:B3": "Wall Hatch"})
    assert "1:B3" not in legal(state, "move") + legal(state, "peek")


def test_a_revealed_bolted_door_needs_three_actions_unless_a_guard_is_in_it():
    door = {"rooms": {"1:B2": "Bolted Door"}, "actions": 2}
    assert "1:B2" not in legal(scene("1:B1", **door), "move")
    assert actions(play(scene("1:B1", **door, guards="1:B2>A1"), "move 1:B2")) == 1


def test_a_keypad_is_locked_even_if_occupied_and_forgets_failures_with_the_turn():
    state = scene("1:B1", "1:B2", rooms={"1:B2": "Keypad"}, actions=1, rolls=[1, 2, 6], guards="1:A4>A3 s1")
    play(state, "move 1:B2, end, move 1:A2, move 1:B2")
    assert places(state.rules) == ["1:B1", "1:A2"]


def test_a_failed_gate_is_not_leaving_a_motion_sensor():
    state = scene("1:B1", rooms={"1:B2": "Motion Sensor", "1:A2": "Keypad"}, rolls=[1])
    assert alarms(play(state, "move 1:B2, move 1:A2")) == ""


def test_a_laser_cannot_be_paid_off_with_no_action_left():
    state = scene("1:B1", rooms={"1:B2": "Laser 1"}, actions=1)
    assert (alarms(play(state, "move 1:B2")), state.prompt) == ("1:B2", None)


def test_a_room_with_an_alarm_asks_for_nothing():
    state = scene("1:B1", rooms={"1:B2": "Laser 1"}, alarms="1:B2", tokens={"laser": 1})
    assert (actions(play(state, "move 1:B2")), state.prompt) == (3, None)


def test_a_motion_sensor_takes_a_motion_token():
    state = scene("1:B1", rooms={"1:B2": "Motion Sensor"}, tokens={"laser": 1, "motion": 1})
    game = play(state, "move 1:B2, move 1:A2, token")
    assert (alarms(game), tokens(game)) == ("", [1, 0, 0])


def test_a_print_scanner_trips_on_entry_and_takes_only_its_own_tokens():
    scanner = {"rooms": {"1:B2": "Print Scanner"}}
    assert alarms(play(scene("1:B1", **scanner, tokens={"laser": 1}), "move 1:B2")) == "1:B2"
    assert alarms(play(scene("1:B1", **scanner, tokens={"print": 1}), "move 1:B2, token")) == ""


@pytest.mark.parametrize(("carried", "alarm"), [("", ""), ("statue", "1:B2")])
def test_a_metal_detector_trips_for_any_item(carried, alarm):
    state = scene("1:B1", rooms={"1:B2": "Metal Detector"}, carrying={0: carried})
    assert alarms(play(state, "move 1:B2")) == alarm


def test_a_heat_sensor_ignores_passers_by_and_those_who_are_not_active():
    state = scene("1:B1", "1:B2", rooms={"1:B2": "Heat Sensor"}, actions=2)
    assert alarms(play(state, "move 1:B2, move 1:A2, end")) == ""


def test_a_hidden_camera_trips_on_entry_while_a_guard_is_in_another():
    state = scene("1:B1", rooms={"3:A1": "Camera"}, hidden={"1:B2": "Camera"}, guards="3:A1>A2")
    assert alarms(play(state, "move 1:B2")) == "1:B2"


@pytest.mark.parametrize(
    ("terminal", "after"), [("Laser", [6, 5, 5]), ("Motion", [5, 6, 5]), ("Print", [5, 5, 6])]
)
def test_a_terminal_stores_up_to_six_tokens(terminal, after):
    state = scene(
        "1:B1", rooms={"1:B1": f"{terminal} Terminal"}, tokens={"laser": 5, "motion": 5, "print": 5}
    )
    game = play(state, "hack")
    assert (tokens(game), actions(game), legal(state, "hack")) == (after, 3, [])


def test_a_workshop_gives_one_tool():
    state = scene("1:B1", hidden={"1:B2": "Workshop"}, tools="smoke")
    assert items(play(state, "move 1:B2, move 1:B1, move 1:B2")) == ["smoke"]


def test_a_washroom_covers_three_sightings():
    state = scene("1:B1", rooms={"1:B2": "Washroom"}, guards="1:B2>A1", actions=7)
    assert stealth(play(state, "move 1:B2, move 1:B1, move 1:B2, move 1:B1, move 1:B2"))[0] == 3
    assert stealth(play(state, "move 1:B1, move 1:B2"))[0] == 2


@pytest.mark.parametrize(("post", "left"), [("1:C2>D4", 2), ("1:B3>D4", 3)])
def test_a_lobby_is_seen_into_through_open_sides_only(post, left):
    assert stealth(play(scene("1:B1", rooms={"1:B2": "Lobby"}, guards=post), "move 1:B2"))[0] == left


def test_an_atrium_is_seen_into_once_and_allows_peeks_but_no_moves_up_and_down():
    hidden = {"1:B2": "Lobby", "3:B2": "Lobby"}
    state = scene("2:B1", rooms={"2:B2": "Atrium"}, hidden=hidden, guards="1:B2>A1, 3:B2>A1")
    assert stealth(play(state, "move 2:B2"))[0] == 2
    assert (legal(state, "peek"), legal(state, "move")) == (["1:B2", "3:B2"], ["2:A2", "2:B1", "2:C2"])
