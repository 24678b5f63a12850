"""Each tool."""

import pytest

from tests.games.heist.scenes import (
    actions,
    alarms,
    at,
    guard,
    is_hidden,
    items,
    key,
    legal,
    play,
    safe_needing_a_five,
    scene,
    stealth,
    steps,
    tokens,
)


def holding(tool, *where, **settings):
    return scene(*(where or ["1:B1"]), carrying={0: tool}, **settings)


def test_floor_plans_reveal_any_room_and_wake_nobody():
    game = play(holding("floor-plans", hidden={"3:D4": "Lobby"}), "use floor-plans 3:D4")
    assert (is_hidden(game, "3:D4"), guard(game, 3), items(game), actions(game)) == (False, None, [], 4)
    assert legal(holding("floor-plans"), "use") == []


def test_the_crowbar_reaches_revealed_sensors_and_gates_one_hop_away():
    rooms = {"1:B2": "Stairs", "2:B2": "Keypad", "1:A2": "Camera", "1:B3": "Laser 1", "1:B1": "Lobby"}
    state = holding("crowbar", "1:B2", rooms=rooms, hidden={"1:C2": "Laser 2"})
    assert legal(state, "use crowbar") == ["1:A2", "2:B2"]


@pytest.mark.parametrize("room", ["Bolted Door", "Keypad", "Laser 1", "Motion Sensor", "Print Scanner"])
def test_the_crowbar_turns_a_room_off(room):
    game = play(holding("crowbar", rooms={"1:B2": room}), "use crowbar 1:B2, move 1:B2, move 1:A2")
    assert (actions(game), alarms(game)) == (2, "")


def test_a_crowbarred_camera_watches_nobody():
    state = holding("crowbar", rooms={"1:B2": "Camera", "1:C1": "Camera"}, guards="1:B2>A1")
    assert alarms(play(state, "use crowbar 1:B2, move 1:C1")) == ""


def test_the_forecast_reorders_three_events():
    game = play(holding("forecast", events="slip clatter glimpse"), "use forecast, order 3 1 2")
    assert [key(event) for event in game.events.cards][:3] == ["glimpse", "slip", "clatter"]


def test_the_forecast_takes_fewer_from_a_short_deck():
    state = holding("forecast", then=lambda game: game.events.cards.deal(game.events.discards, 24))
    play(state, "use forecast")
    assert legal(state) == ["order 1 2", "order 2 1"]


def test_the_snack_costs_an_awake_guard_one_phase():
    state = holding("snack", "1:B1", "1:B1", actions=0, events="codes-reset")
    assert legal(state, "use snack") == ["1"]
    play(state, "use snack 1, end")
    assert steps(state) == ""
    play(state, "end")
    assert steps(state) == "C4 C3"


def test_the_wall_charge_opens_a_way_for_guards_too():
    state = holding("wall-charge", "1:B2", guards="1:B4>A4")
    game = play(state, "use wall-charge 1:B3")
    assert (alarms(game), game.guards[0].route) == ("1:B2", [at("1:B3"), at("1:B2")])
    assert "1:B3" in legal(state, "move")


def test_the_floor_cutter_makes_a_link_where_none_leads():
    assert legal(holding("floor-cutter"), "use floor-cutter") == ["up"]
    assert legal(holding("floor-cutter", "2:B1", rooms={"1:B1": "Stairs"}), "use floor-cutter") == ["up"]
    state = holding("floor-cutter", "2:B1", hidden={"1:B1": "Lobby"})
    game = play(state, "use floor-cutter down")
    assert (alarms(game), legal(state, "peek")) == ("2:B1", ["1:B1"])


def test_the_floor_cutter_reaches_the_roof():
    state = holding("floor-cutter", "3:B1", crew="scout", opened=(1, 2, 3))
    play(state, "use floor-cutter up, move roof")
    assert state.result.outcome == "win"


def test_the_pulse_removes_alarms_and_bars_them_for_a_round():
    rooms = {"1:B2": "Print Scanner"}
    state = holding("pulse", "1:B1", "1:B1", rooms=rooms, alarms="1:A1 1:A2", patrols={1: "A4 A3"}, actions=0)
    game = play(state, "use pulse")
    assert (alarms(game), guard(game)) == ("", "D4>A4 s2")
    assert alarms(play(state, "end, move 1:B2, move 1:A2, move 1:A1, end")) == ""
    assert alarms(play(state, "move 1:B2")) == "1:B2"


def test_the_cloak_hides_moves_but_not_from_guard_steps():
    state = holding("cloak", rooms={"1:B2": "Camera", "1:C2": "Camera"}, guards="1:B2>D3", actions=1)
    game = play(state, "use cloak, move 1:B2, move 1:C2")
    assert (stealth(game)[0], alarms(game)) == (3, "")
    assert stealth(play(state, "end"))[0] == 2


def test_the_disguise_kit_serves_everyone_in_the_room():
    state = holding("disguise-kit", "1:B1", "1:B1", "1:B2", crew="hacker scout lookout")
    assert stealth(play(state, "use disguise-kit")) == [4, 4, 3]


def test_skates_add_two_actions():
    assert actions(play(holding("skates", actions=0), "use skates")) == 2


def test_smoke_adds_three_cover_tokens():
    assert play(holding("smoke", rooms={"1:B1": "Washroom"}), "use smoke").building.cover == {at("1:B1"): 6}


def test_the_stethoscope_may_be_declined_and_is_not_for_keypads():
    state = holding("stethoscope", "1:B2", **safe_needing_a_five(), rolls=[2])
    assert legal(state, "use") == []
    play(state, "roll 1")
    assert legal(state) == ["die 2 1", "die 2 3", "die 2 4", "die 2 5", "die 2 6", "skip"]
    assert items(play(state, "skip")) == ["stethoscope"]
    state = holding("stethoscope", rooms={"1:B2": "Keypad"}, rolls=[2])
    play(state, "move 1:B2")
    assert state.prompt is None


def test_malware_fills_a_revealed_terminal_up_to_six():
    rooms = {"3:A1": "Laser Terminal", "3:A2": "Motion Terminal"}
    state = holding(
        "malware", rooms=rooms, hidden={"3:A3": "Print Terminal"}, tokens={"laser": 4, "motion": 6}
    )
    assert legal(state, "use malware") == ["3:A1"]
    assert tokens(play(state, "use malware 3:A1")) == [6, 6, 0]


@pytest.mark.parametrize(("first", "drawn"), [("use skates, ", ["skates"]), ("", ["skates"])])
def test_an_empty_tool_deck_is_rebuilt_from_any_discards(first, drawn):
    state = holding("skates", rooms={"1:B2": "Workshop"}, then=lambda game: game.tools.cards.give_all())
    assert items(play(state, f"{first}move 1:B2")) == drawn
