"""The action bar, walking, and the dialogs that a player opens or is asked in."""

import random

import pytest

from playtable.scene import Button
from tests.games.heist.drawing.hands import Hands, parts, words
from tests.games.heist.drawing.test_whole_games import reachable
from tests.games.heist.scenes import CARDS, items, legal, places, play, safe_needing_a_five, scene

OPEN_SAFES = {"opened": (1, 2, 3), "rooms": {"3:A1": "Stairs"}}


def enabled(hands):
    return [
        part.label or words(part)
        for part in parts(hands.scene.bottom)
        if isinstance(part, Button) and part.click
    ]


def test_the_bar_is_in_order_and_enables_only_what_is_legal():
    hands = Hands(scene("1:A2", hidden={"1:B2": "Lobby"}))
    bar = [words(button) for button in hands.find("Action bar").children]
    assert bar == ["Move", "Peek", "Use Room", "Use Ability", "Use Tool", "End Turn"]
    assert enabled(hands) == ["End Turn"]
    assert enabled(hands.click("1:A1")) == ["Move", "End Turn"]
    assert enabled(hands.click("1:B2")) == ["Move", "Peek", "End Turn"]
    assert enabled(hands.click("1:A2")) == ["End Turn"]
    assert enabled(Hands(hands.state, seat=1).click("1:B2")) == []


def test_up_and_down_peek_and_move_and_the_view_follows():
    hands = Hands(scene("1:C3", rooms={"1:C3": "Stairs"}, hidden={"2:C3": "Lobby"}))
    assert enabled(hands) == ["Move up", "Peek up", "End Turn"]
    assert [hands.click(name).floor for name in ("Peek up", "Move up", "Move down")] == [2, 2, 1]
    assert hands.played == ["peek 2:C3", "move 2:C3", "move 1:C3"]


def test_a_distant_room_is_previewed_and_then_walked_to():
    hands = Hands(scene("1:B1", rooms={"1:C2": "Bolted Door"}, actions=6)).click("1:C2")
    assert [hands.text(f"way 1:{room}") for room in ("B2", "C2")] == ["1", "4"]
    assert hands.click("Move").wait().played == ["move 1:B2", "move 1:C2"]


def test_the_way_goes_round_a_bolted_door_if_that_takes_fewer_actions():
    hands = Hands(scene("1:B1", rooms={"1:C2": "Bolted Door"}, actions=6)).click("1:D3")
    assert "4 actions" in hands.text("Message")
    assert len(hands.click("Move").wait().played) == 4 and "move 1:C2" not in hands.played


@pytest.mark.parametrize(
    ("room", "reason"),
    [("Laser", "trips its Laser"), ("Print Scanner", "trips its Print Scanner"), ("Keypad", "only on a 6")],
)
def test_a_walk_is_warned_of_a_known_hazard_and_halts_before_it(room, reason):
    hands = Hands(scene("2:A1", rooms={"2:B2": room})).click("2:B2")
    assert reason in hands.text("Message")
    assert hands.click("Move").wait().played == ["move 2:A2"]
    assert hands.text("Message").startswith("Halted.") and reason in hands.text("Message")
    assert hands.click("Move").played == ["move 2:A2", "move 2:B2"]


def test_a_walk_halts_on_an_alarm_that_nobody_knew_of_and_says_so():
    hands = Hands(scene("2:A1", hidden={"2:B2": "Laser"})).click("2:D2", "Move").wait()
    assert hands.played == ["move 2:A2", "move 2:B2"]
    assert hands.text("Message") == "Halted. An alarm goes off in 2:B2."


@pytest.mark.parametrize(("stealth", "cost"), [(1, "costs 1 stealth"), (0, "loses the game")])
def test_a_move_into_the_guards_room_must_be_confirmed(stealth, cost):
    hands = Hands(scene("1:B1", guards="1:B2>D2", stealth=(stealth,))).click("1:B2")
    assert cost in hands.find("Move").click.warning
    assert not hands.click("1:C1").find("Move").click.warning


@pytest.mark.parametrize(("stealth", "is_warned"), [(1, False), (0, True)])
def test_ending_in_the_guards_path_with_no_stealth_must_be_confirmed(stealth, is_warned):
    hands = Hands(scene("1:B1", guards="1:B2>B1", stealth=(stealth,)))
    assert ("the game is lost" in hands.find("End Turn").click.warning) == is_warned


@pytest.mark.parametrize(
    ("position", "answer", "end"),
    [
        ({"hidden": {"2:B2": "Laser"}, "tokens": {"laser": 1}}, "Use token: Hack it", "2:B2"),
        ({"hidden": {"2:B2": "Keypad"}, "rolls": [2]}, "Continue", "2:A2"),
        ({"hidden": {"2:B2": "Bolted Door"}, "actions": 3}, None, "2:A2"),
        ({"hidden": {"2:B2": "Walkway"}}, None, "1:B2"),
        ({"actions": 2}, None, "2:B2"),
    ],
    ids=["prompt", "keypad", "bolted door", "fall", "no actions"],
)
def test_a_walk_halts(position, answer, end):
    hands = Hands(scene("2:A1", **position)).click("2:D2", "Move").wait()
    if answer:
        hands.click(answer).wait()
    assert [action for action in hands.played if action.startswith("move")] == ["move 2:A2", "move 2:B2"]
    assert places(hands.state.rules)[0] == end


def test_a_walk_goes_on_through_a_keypad_that_opens():
    hands = Hands(scene("2:A2", rooms={"2:B2": "Keypad"}, rolls=[6])).click("2:C2", "Move")
    assert hands.click("Continue").wait().played == ["move 2:B2", "move 2:C2"]


def test_use_room_stays_open_while_it_has_something_to_offer():
    hands = Hands(scene("1:A1", rooms={"1:A1": "Laser Terminal"}, actions=2)).click("Use Room", "Hack")
    assert hands.title == "Use Room"
    assert (hands.click("Hack").title, hands.played) == (None, ["hack", "hack"])


def test_use_room_travels_between_ducts():
    hands = Hands(scene("1:A1", rooms={"1:A1": "Duct", "3:D4": "Duct"})).click("Use Room", "Duct travel")
    assert (hands.played, hands.floor) == (["move 3:D4"], 3)


def test_a_tool_is_described_and_then_aimed_at_marked_rooms():
    hands = Hands(scene("1:A1", carrying={0: "floor-plans"}, hidden={"3:B2": "Safe"})).click("Use Tool")
    assert CARDS["floor-plans"].text in words(hands.scene.dialog)
    assert hands.click("Use Floor Plans").floor == 3
    assert hands.find("room 3:B3").click is None
    assert hands.click("Cancel").played == []
    assert hands.click("Use Tool", "Use Floor Plans", "3:B2").played == ["use floor-plans 3:B2"]
    assert hands.floor == 3


def test_the_other_seat_is_asked_about_a_trade():
    hands = Hands(scene("1:A1", "1:A1", carrying={0: "cat"})).click("Trade", "Give the Cat to Scout")
    assert CARDS["cat"].text in words(hands.scene.dialog)
    assert Hands(hands.state, seat=0).title is None
    assert items(hands.click("Agree").state.rules, 1) == ["cat"]


def test_the_forecast_is_reordered_a_card_at_a_time():
    hands = Hands(scene("1:A1", carrying={0: "forecast"}, events="slip lifted clatter"))
    hands.click("Use Tool", "Use Forecast", "Clatter sooner", "Clatter sooner", "Put them back in this order")
    assert [event.name for event in hands.state.rules.events.cards][:3] == ["Clatter", "Slip", "Lifted"]
    assert hands.title is None


def hold_token(game):
    game.has_hacker_token = True


RARE = {
    "every way past a sensor": (
        {"rooms": {"1:A2": "Laser"}, "tokens": {"laser": 1}, "then": hold_token},
        "move 1:A2",
    ),
    "motion sensor": ({"rooms": {"1:A2": "Motion Sensor"}, "tokens": {"motion": 1}}, "move 1:A2, move 1:A1"),
    "stethoscope": (
        {**safe_needing_a_five(), "carrying": {0: "stethoscope"}, "dice": {1: 3}, "rolls": [1, 2, 2]},
        "move 1:A2, move 1:B2, roll 1",
    ),
    "two tools": ({"crew": "engineer-b scout"}, "ability"),
    "patrol card": ({"crew": "lookout-a scout"}, "ability"),
    "next event": ({"crew": "lookout-b scout"}, "ability"),
    "errand": ({"crew": "planner-a scout"}, "ability scout 1:C1"),
    "regroup": ({"events": "regroup"}, "end"),
    "glimpse": ({"events": "glimpse", "hidden": {"2:A1": "Lobby", "1:B1": "Safe"}}, "end"),
    "decoy": ({"events": "decoy-noise"}, "end"),
    "safe above": ({"crew": "safecracker-b scout", "rooms": {"2:A1": "Safe"}, "dice": {2: 1}}, ""),
    "lying loot": ({"lying": {"gold-bar": "1:A1", "smoke": "1:A1"}}, ""),
}


@pytest.mark.parametrize(("position", "actions"), RARE.values(), ids=RARE)
def test_clicks_reach_the_legal_actions_of_rare_positions(position, actions):
    state = scene("1:A1", "1:D1", **position)
    if actions:
        play(state, actions)
    assert reachable(state, False, random.Random(1)) == legal(state)


def test_up_from_the_top_floor_is_the_roof():
    hands = Hands(scene("3:A1", crew="hacker", **OPEN_SAFES)).click("Move up")
    assert (hands.played, hands.title) == (["move roof"], "A clean getaway")
    assert hands.click("Look at the building").title is None


def test_number_keys_cheat_only_while_the_popup_is_open():
    hands = Hands(scene("1:A1", cheats=True))
    assert "4" not in hands.scene.keys
    hands.obey(hands.scene.keys["F1"])
    assert hands.obey(hands.scene.keys["4"]).played == ["cheat 4"]
    assert Hands(hands.state, seat=1).obey(Hands(hands.state).scene.keys["F1"]).scene.keys["4"] is None
    assert hands.obey(hands.scene.keys["F1"]).find("Cheats") is None


def test_the_popup_says_when_cheats_are_off():
    hands = Hands(scene("1:A1"))
    assert "Cheats are off" in hands.obey(hands.scene.menu[0].click).text("Cheats")


def test_somebody_who_watches_reads_what_was_just_done():
    state = scene("1:B1", "1:D4")
    Hands(state).click("1:B2", "Move")
    assert "moves to 1:B2" in Hands(state, seat=1).wait().text("Message")


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ({"guards": "1:B2>D2"}, "The guard will see Hacker in 1:B2"),
        ({"guards": "1:D4>A4", "rooms": {"1:B2": "Camera", "1:D4": "Camera"}}, "trips its Camera"),
    ],
    ids=["guard", "camera"],
)
def test_a_walk_halts_before_the_guard_would_see_it(position, reason):
    hands = Hands(scene("1:A1", **position)).click("1:B1", "Move").wait()
    assert hands.played == ["move 1:A2"]
    assert hands.text("Message").startswith("Halted.") and reason in hands.text("Message")
