"""The specification's 43 worked cases, by number."""

import pytest

from tests.games.heist.scenes import (
    actions,
    alarms,
    at,
    drawn_events,
    guard,
    is_hidden,
    items,
    key,
    legal,
    places,
    play,
    safe_needing_a_five,
    scene,
    stealth,
    steps,
    tokens,
)


@pytest.mark.parametrize(
    ("floor", "post", "deck", "walked", "after", "cards_left"),
    [
        pytest.param(1, "B1>D3 s2", "A1", "B2 C2", "C2>D3 s2", 1, id="1 north before east"),
        pytest.param(1, "D3>B1 s2", "A1", "D2 D1", "D1>B1 s2", 1, id="2 south before west"),
        pytest.param(2, "C3>B2 s3", "A1", "D3 D2 C2", "C2>B2 s3", 1, id="3 east before west"),
        pytest.param(2, "A2>B2 s3", "D3", "B2 C2 D2", "D2>D3 s3", 0, id="4 the last card adds no speed"),
        pytest.param(1, "A3>B3 s2", "B3 D3", "B3 C3", "C3>D3 s2", 0, id="5 its own room is discarded"),
    ],
)
def test_1_to_5_a_guard_patrols(floor, post, deck, walked, after, cards_left):
    state = scene(f"{floor}:A1", guards=f"{floor}:{post}", patrols={floor: deck}, actions=0)
    game = play(state, "end")
    assert (steps(state, floor), guard(game, floor)) == (walked, after)
    assert len(game.guards[floor - 1].patrol.cards) == cards_left


def test_6_an_empty_patrol_deck_is_shuffled_and_adds_speed():
    arranged = {"guards": "1:A1>A2 s2", "patrols": {1: ""}, "actions": 0}
    top = list(scene("1:D4", **arranged).rules.guards[0].patrol.discards).index(at("1:C3"))
    state = scene("1:D4", **arranged, rolls=[[top, *(place for place in range(16) if place != top)]])
    game = play(state, "end")
    assert (steps(state), guard(game), len(game.guards[0].patrol.cards)) == ("A2 B2", "B2>C3 s3", 15)


def test_7_an_alarm_displaces_the_destination():
    state = scene("1:D1", guards="1:B2>A1 s2", patrols={1: "D4"}, alarms="1:C2", actions=0)
    game = play(state, "end")
    assert (steps(state), guard(game), alarms(game)) == ("C2 C3 C4", "C4>D4 s2", "")


def test_8_equally_near_alarms_go_by_room_order():
    state = scene("1:A1", guards="1:C3>A1 s2", alarms="1:A3 1:D2", actions=0)
    game = play(state, "end")
    assert (steps(state), guard(game), alarms(game)) == ("B3 A3 B3 C3", "C3>D2 s2", "1:D2")


def test_9_alarms_take_the_steps_past_six():
    state = scene("2:A1", guards="2:A2>A1 s6", alarms="2:D4", patrols={2: "C1"}, actions=0)
    play(state, "end")
    assert steps(state, 2) == "A3 B3 C3 D3 D4 D3 D2"


def test_10_the_bird_uses_up_a_step():
    state = scene("2:B1", crew="bird-handler-a", guards="2:A2>D2 s3", actions=0)
    play(state, "ability 2:B2, end")
    assert steps(state, 2) == "B2 C2"


def test_11_no_alarm_is_raised_on_a_guard():
    state = scene("1:B1", rooms={"1:B2": "Print Scanner"}, guards="1:B2>A1", tokens={"print": 1})
    game = play(state, "move 1:B2")
    assert (state.prompt, alarms(game), stealth(game)[0], tokens(game)) == (None, "", 2, [0, 0, 1])


SAFE = {
    "rooms": {"1:B2": "Safe", "1:A2": "3", "1:C2": "3", "1:D2": "5", "1:B1": "1", "1:B3": "6"},
    "hidden": {"1:B4": "Atrium 3"},
    "dice": {1: 2},
}


def test_12_a_die_marks_every_revealed_room_with_its_number():
    game = play(scene("1:B2", **SAFE, rolls=[3, 4]), "roll 1")
    assert (str(game.building.marked), actions(game), game.safes[0].dice) == ("1:A2, 1:C2", 3, 2)


def test_13_a_room_revealed_later_needs_a_fresh_roll():
    marked = "1:A2 1:C2 1:D2 1:B1 1:B3"
    state = scene("1:B2", **SAFE, marked=marked, carrying={0: "floor-plans"}, rolls=[3, 3, 1, 2, 3, 1])
    assert not play(state, "roll 1, use floor-plans 1:B4").safes[0].is_open
    assert not play(state, "roll 1").safes[0].is_open
    assert play(state, "roll 1").safes[0].is_open


def test_14_a_roll_needs_a_die_and_a_die_two_actions():
    state = scene("1:B2", rooms={"1:B2": "Safe"}, rolls=[2])
    assert legal(state, "roll") == []
    assert actions(play(state, "add-die 1")) == 2
    assert actions(play(state, "roll 1")) == 1
    assert legal(state, "add-die") == []


def test_15_an_open_safe_speeds_up_its_guard_and_those_below():
    state = scene(
        "2:B2", **safe_needing_a_five(2), guards="1:A1>A2 s6", loot="crown", tools="smoke", rolls=[5]
    )
    game = play(state, "roll 2")
    assert (items(game), [each.speed for each in game.guards]) == (["crown", "smoke"], [6, 4, 4])


def test_16_the_stethoscope_turns_a_die():
    safe = safe_needing_a_five() | {"dice": {1: 2}}
    state = scene("1:B2", crew="safecracker-a", **safe, carrying={0: "stethoscope"}, rolls=[1, 2, 2])
    game = play(state, "roll 1, die 2 5")
    assert (game.safes[0].is_open, actions(game)) == (True, 3)
    assert [key(tool) for tool in game.tools.discards] == ["stethoscope"]


def test_17_the_vault_pass_elsewhere_stops_rolls_but_not_dice():
    state = scene("1:B2", "1:D1", **safe_needing_a_five(), carrying={1: "vault-pass"})
    assert legal(state, "roll") == []
    game = play(state, "add-die 1")
    assert (game.safes[0].dice, actions(game)) == (2, 2)


def test_18_a_hidden_laser_cannot_be_paid_off():
    state = scene("1:B1", hidden={"1:B2": "Laser"})
    game = play(state, "move 1:B2")
    assert (state.prompt, alarms(game), actions(game)) == (None, "1:B2", 3)


@pytest.mark.parametrize(
    ("answer", "outcome"), [("pay", (2, 1, "")), ("token", (3, 0, "")), ("alarm", (3, 1, "1:B2"))]
)
def test_19_a_laser_offers_three_ways(answer, outcome):
    state = scene("1:B1", rooms={"1:B2": "Laser 1"}, tokens={"laser": 1})
    state.apply("move 1:B2")
    assert legal(state) == ["alarm", "pay", "token"]
    game = play(state, answer)
    assert (actions(game), tokens(game)[0], alarms(game)) == outcome


@pytest.mark.parametrize(("between", "alarm"), [("", "1:B2"), ("end, ", "")])
def test_20_a_motion_sensor_trips_on_leaving_in_the_same_turn(between, alarm):
    state = scene("1:B1", crew="scout", rooms={"1:B2": "Motion Sensor"}, actions=2)
    assert alarms(play(state, f"move 1:B2, {between}move 1:A2")) == alarm


def test_21_a_heat_sensor_trips_before_the_guard_phase():
    state = scene("1:A1", rooms={"1:A1": "Heat Sensor"}, actions=1)
    assert (alarms(play(state, "end")), drawn_events(state), steps(state)) == ("1:A1", [], "C4 C3 C2")


def test_22_a_metal_detector_cannot_be_hacked():
    full = {"laser": 1, "motion": 1, "print": 1}
    state = scene("1:B1", rooms={"1:B2": "Metal Detector"}, carrying={0: "skates"}, tokens=full)
    assert (alarms(play(state, "move 1:B2")), state.prompt) == ("1:B2", None)


@pytest.mark.parametrize(
    ("is_revealed", "outcome"), [(True, ("1:A1", "D4>A1 s2")), (False, ("", "D4>A4 s2"))]
)
def test_23_cameras_watch_across_floors(is_revealed, outcome):
    rooms, hidden = {"1:A1": "Camera"}, {}
    (rooms if is_revealed else hidden)["2:D3"] = "Camera"
    game = play(scene("2:A1", "1:A1", rooms=rooms, hidden=hidden, actions=0), "end")
    assert (alarms(game), guard(game)) == outcome


@pytest.mark.parametrize(("before", "place"), [(2, "1:B1"), (4, "1:B2")])
def test_24_a_hidden_bolted_door(before, place):
    game = play(scene("1:B1", hidden={"1:B2": "Bolted Door"}, actions=before), "move 1:B2")
    assert (is_hidden(game, "1:B2"), places(game)[0], actions(game)) == (False, place, 1)


def test_25_an_occupied_bolted_door_costs_one():
    assert actions(play(scene("1:B1", "1:B2", rooms={"1:B2": "Bolted Door"}), "move 1:B2")) == 3


def test_26_each_try_at_a_keypad_has_one_more_die():
    state = scene("1:B1", rooms={"1:B2": "Keypad"}, rolls=[2, 1, 5, 3, 6, 4])
    assert places(play(state, "move 1:B2, move 1:B2"))[0] == "1:B1"
    game = play(state, "move 1:B2")
    assert (places(game)[0], actions(game), str(game.building.unlocked_keypads)) == ("1:B2", 1, "1:B2")


def test_27_a_fall_has_no_effect_and_no_sight_check():
    state = scene("2:B1", hidden={"2:B2": "Walkway", "1:B2": "Workshop"}, guards="1:B2>A1")
    game = play(state, "move 2:B2")
    assert not game.building.hidden
    assert (places(game)[0], actions(game), stealth(game)[0], items(game)) == ("1:B2", 3, 3, [])


def test_28_a_drop_skips_the_gate_but_not_the_sight_check():
    state = scene("2:B2", rooms={"2:B2": "Walkway", "1:B2": "Keypad"}, guards="1:B2>A1", rolls=[1])
    game = play(state, "move 1:B2")
    assert (places(game)[0], actions(game), stealth(game)[0]) == ("1:B2", 3, 2)


def test_29_a_wall_hatch_is_one_way():
    state = scene("1:B2", rooms={"1:B3": "Wall Hatch"})
    assert actions(play(state, "move 1:B3")) == 3
    assert "1:B2" not in legal(state, "move")


def test_30_duct_travel_wakes_a_guard():
    state = scene("1:A1", rooms={"1:A1": "Duct", "3:D4": "Duct"}, patrols={3: "B2 C4 A1"}, actions=2)
    game = play(state, "move 3:D4")
    assert (places(game)[0], actions(game), guard(game, 3)) == ("3:D4", 1, "B2>C4 s4")
    play(state, "end")
    assert [len(steps(state, floor).split()) for floor in (1, 2, 3)] == [0, 0, 4]


def test_31_a_guard_wakes_before_the_sight_check():
    game = play(scene("1:C3", rooms={"1:C3": "Stairs"}, patrols={2: "C3 A1"}), "move 2:C3")
    assert (guard(game, 2), stealth(game)[0]) == ("C3>A1 s3", 2)


def test_32_a_peek_has_no_entry_effect():
    game = play(scene("2:B2", hidden={"2:A2": "Walkway", "2:C2": "Washroom"}), "peek 2:A2, peek 2:C2")
    assert (places(game)[0], game.building.cover, actions(game)) == ("2:B2", {at("2:C2"): 3}, 2)


def test_33_a_lobby_is_seen_into_once_a_step():
    state = scene("2:B3", rooms={"2:B3": "Lobby"}, guards="2:A3>D3 s3", actions=0)
    assert stealth(play(state, "end"))[0] == 1


def test_34_an_atrium_is_seen_into_from_below():
    state = scene("1:A1", "2:C2", rooms={"2:C2": "Atrium"}, guards="1:B1>D3 s2", actions=0)
    assert stealth(play(state, "end")) == [3, 2]


def test_35_the_last_cover_token_goes_to_the_weakest():
    state = scene(
        "1:C3",
        "1:C3",
        stealth=[3, 1],
        actions=0,
        then=lambda game: game.building.add_cover(at("1:C3"), 1),
    )
    game = play(state, "end")
    assert (stealth(game), game.building.cover[at("1:C3")]) == ([2, 1], 0)


def test_36_being_seen_with_no_stealth_loses():
    state = scene("1:B1", crew="scout", guards="1:B2>A1 s2", patrols={1: "C2 D4"}, stealth=[1], actions=1)
    assert (stealth(play(state, "move 1:B2")), state.result) == ([0], None)
    assert (guard(play(state, "end")), state.result) == ("A1>C2 s2", None)
    play(state, "end")
    assert (state.result.outcome, state.result.details["cause"]) == ("loss", "caught")


def test_37_gymnast_a_is_seen_only_by_staying():
    state = scene("1:B1", crew="gymnast-a", guards="1:B2>D3", events="codes-reset")
    state.apply("ability 1:B2")
    assert stealth(play(state.copy(), "end")) == [2]
    game = play(state, "move 1:A2")
    assert (actions(game), stealth(game)) == (3, [3])


@pytest.mark.parametrize(("moves", "loot", "count"), [(4, "", 1), (5, "", 0), (5, "rare-stamp", 1)])
def test_38_only_the_actions_left_decide_an_event(moves, loot, count):
    state = scene("1:B1", carrying={0: f"skates {loot}"})
    walk = ", ".join(["move 1:C1", "move 1:B1"][step % 2] for step in range(moves))
    play(state, f"use skates, {walk}, end")
    assert len(drawn_events(state)) == count


def test_39_the_roof_waits_for_all_the_loot():
    roof = {"rooms": {"3:A1": "Stairs"}, "opened": (1, 2, 3)}
    assert "roof" not in legal(scene("3:A1", "1:B2", **roof, lying={"gold-bar": "1:B2"}), "move")
    state = scene("3:A1", "1:B2", **roof, carrying={1: "gold-bar"})
    game = play(state, "move roof")
    assert (game.crew[0].is_on_roof, state.seat, drawn_events(state), steps(state, 3)) == (True, 1, [], "")


def test_40_refused_trades_count():
    state = scene("1:A1", "1:A1", carrying={0: "skates"})
    for _ in range(8):
        state.apply("give skates scout")
        state.apply("refuse", seat=1)
    assert (items(state.rules), actions(state.rules), legal(state, "give")) == (["skates"], 4, [])
    play(state, "end")
    assert legal(state, "take") == ["skates hacker"]


def test_41_a_refusal_uses_up_the_planners_ability():
    state = scene("1:A1", "1:B1", crew="planner-a scout")
    game = play(state, "ability scout 1:B2, refuse")
    assert (places(game)[1], actions(game), legal(state, "ability")) == ("1:B1", 4, [])


def test_42_day_breaks_after_the_guard_phase():
    state = scene("1:A1", actions=1, turn_limit=1)
    play(state, "end")
    assert (steps(state), state.result.outcome, state.result.details["cause"]) == (
        "C4 C3",
        "loss",
        "turn-limit",
    )


def test_43_hidden_stairs_can_be_taken_from_above():
    state = scene(
        "2:C2",
        hidden={"2:C3": "Lobby", "1:C3": "Stairs"},
        carrying={0: "floor-plans"},
        actions=7,
        guards="2:A1>A2",
    )
    game = play(state, "use floor-plans 2:C3, move 2:D2, move 2:D3, move 2:C3, move 1:C3")
    assert (game.building.rooms[at("1:C3")].name, actions(game)) == ("Stairs", 3)
