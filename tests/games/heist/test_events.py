"""Each event."""

import pytest

from tests.games.heist.scenes import (
    actions,
    alarms,
    guard,
    is_hidden,
    items,
    legal,
    places,
    play,
    scene,
    stealth,
    steps,
    tokens,
)


def drawing(event, *where, **settings):
    """The state after a turn that ends with this event."""
    state = scene(
        *(where or ["1:A1"]), events=f"{event} codes-reset" if event != "codes-reset" else event, **settings
    )
    state.apply("end")
    return state


def test_brisk_guard():
    assert steps(drawing("brisk-guard")) == "C4 C3 B3"


def test_drowsy_guard():
    assert steps(drawing("drowsy-guard")) == "C4"


def test_rota_swap_moves_the_other_guards_and_spares_a_snack():
    state = drawing(
        "rota-swap", guards="3:A1>D4", then=lambda game: setattr(game.guards[0], "has_snack", True)
    )
    assert [len(steps(state, floor).split()) for floor in (1, 2, 3)] == [0, 0, 4]
    assert state.rules.guards[0].has_snack


def test_new_orders():
    assert guard(drawing("new-orders", patrols={1: "D1"}).rules) == "C3>D1 s2"


def test_clatter():
    assert guard(drawing("clatter").rules) == "C3>A1 s2"
    assert guard(drawing("clatter", "1:D4", patrols={1: "D1"}).rules) == "C3>D1 s2"


def test_decoy_noise():
    state = drawing("decoy-noise", guards="1:D4>B2")
    assert legal(state, "room") == ["1:A2", "1:B1", "1:C2"]
    assert guard(play(state, "room 1:B1")) == "C3>B1 s2"


@pytest.mark.parametrize("event", ["new-orders", "clatter", "decoy-noise"])
def test_an_alarm_outranks_a_new_destination(event):
    game = drawing(event, alarms="1:B1", patrols={1: "D1"}).rules
    assert (guard(game), len(game.guards[0].patrol.cards)) == ("C2>B1 s2", 1)


def test_sudden_arrival_touches_no_room_between():
    state = drawing("sudden-arrival", "1:C3", "1:A4", patrols={1: "D1"})
    assert (steps(state), stealth(state.rules)) == ("A4 A3 B3", [3, 2])


def test_about_turn_draws_no_card():
    state = drawing("about-turn", alarms="1:A4", patrols={1: "D1"})
    assert (steps(state), guard(state.rules)) == ("A4 A3 B3", "B3>D4 s2")
    assert guard(drawing("about-turn", alarms="1:A3 1:B1").rules) == "C2>B1 s2"


def test_creaking_floor_steps_towards_the_first_of_the_nearest_burglars():
    assert steps(drawing("creaking-floor", "1:D2", "1:B2", guards="1:C3>A4")) == "D3 C3 B3"
    assert steps(drawing("creaking-floor", "1:D2", "1:C3", guards="1:C3>A4")) == "B3 A3"


def test_power_dip_draws_a_card_for_each_alarm():
    game = drawing("power-dip", alarms="1:A2 1:B1", patrols={1: "A3 D1 B4"}).rules
    assert (alarms(game), guard(game), len(game.guards[0].patrol.cards)) == ("", "C3>D1 s2", 1)


def test_stock_check():
    state = scene("1:A2", rooms={"1:A1": "Workshop", "1:B1": "Workshop"}, events="stock-check")
    assert alarms(play(state, "move 1:A1, end")) == "1:A1"


def test_codes_reset():
    state = scene("1:A2", rooms={"1:A1": "Keypad"}, events="codes-reset", rolls=[6])
    assert play(state, "move 1:A1").building.unlocked_keypads
    assert not play(state, "end").building.unlocked_keypads


def test_server_restart():
    rooms = {"3:A1": "Laser Terminal", "3:A2": "Motion Terminal"}
    state = drawing("server-restart", rooms=rooms, hidden={"3:A3": "Print Terminal"}, tokens={"laser": 4})
    assert tokens(state.rules) == [1, 1, 0]


def test_camera_outage():
    cameras = {"rooms": {"1:A1": "Camera", "1:C3": "Camera"}, "crew": "scout"}
    state = drawing("camera-outage", **cameras)
    assert alarms(state.rules) == ""
    assert alarms(play(state, "move 1:A2, move 1:A1")) == "1:A1"


def test_stair_lockdown_bars_moves_but_not_peeks():
    state = drawing("stair-lockdown", "1:A1", "1:A1", rooms={"1:A1": "Stairs"}, hidden={"2:A1": "Lobby"})
    assert (legal(state, "move"), legal(state, "peek")) == (["1:A2"], ["2:A1"])
    play(state, "end")
    assert legal(state, "move") == ["1:A2", "2:A1"]


def test_stair_lockdown_bars_the_roof():
    state = drawing("stair-lockdown", "1:A1", "3:A1", rooms={"3:A1": "Stairs"}, opened=(1, 2, 3))
    assert "roof" not in legal(state, "move")


def test_rope_trick():
    state = drawing("rope-trick", "1:A1", "1:A1", rooms={"1:A1": "Walkway"})
    assert legal(state, "move") == ["1:A2", "2:A1"]
    play(state, "end")
    assert legal(state, "move") == ["1:A2"]
    state = drawing("rope-trick", "1:A1", "3:A1", rooms={"3:A1": "Walkway"}, opened=(1, 2, 3))
    assert "roof" in legal(state, "move")


def test_lifted_leads_to_the_phase_of_the_new_floor():
    state = drawing("lifted", hidden={"2:A1": "Walkway"}, patrols={2: "D4 A4"})
    assert (places(state.rules)[0], steps(state), steps(state, 2)) == ("2:A1", "", "D3 C3 B3")
    assert places(drawing("lifted", "3:A1").rules)[0] == "3:A1"


def test_slip():
    assert places(drawing("slip", "2:A1").rules)[0] == "1:A1"
    assert places(drawing("slip").rules)[0] == "1:A1"


def test_blind_step_passes_a_bolted_door():
    state = drawing("blind-step", hidden={"1:A2": "Bolted Door", "1:B1": "Lobby"}, actions=2)
    assert legal(state) == ["room 1:A2"]
    assert places(play(state, "room 1:A2"))[0] == "1:A2"
    assert drawing("blind-step").prompt is None


def test_regroup_takes_only_those_inside():
    state = drawing("regroup", "1:A1", "2:B2", crew="hacker scout lookout")
    assert legal(state) == ["burglar scout"]
    assert places(play(state, "burglar scout")) == ["1:A1", "1:A1", None]


def test_glimpse():
    state = drawing("glimpse", hidden={"1:B1": "Lobby", "2:A1": "Lobby", "1:B2": "Duct"})
    assert legal(state) == ["room 1:B1", "room 2:A1", "skip"]
    assert not is_hidden(play(state, "room 2:A1"), "2:A1")
    assert drawing("glimpse").prompt is None


def test_lucky_find():
    assert items(drawing("lucky-find", tools="smoke").rules) == ["smoke"]


def test_good_cover():
    assert stealth(drawing("good-cover").rules) == [4, 3]


def test_hand_off_goes_to_the_closest_earlier_burglar_inside():
    carrying = {0: "gold-bar smoke crown", 2: "gold-bar"}
    crew = "hacker scout lookout gymnast"
    game = drawing("hand-off", "1:A1", "1:A1", "3:A1", crew=crew, carrying=carrying).rules
    assert (items(game), items(game, 2)) == (["gold-bar"], ["gold-bar", "smoke", "crown"])


def test_head_start_lasts_one_turn():
    state = drawing("head-start", "1:A1", "1:A1")
    assert actions(state.rules) == 5
    assert actions(play(state, "end")) == 4


def test_missed_cue_skips_a_turn_that_is_not_counted():
    state = drawing("missed-cue", "1:A1", "1:A1")
    assert (state.seat, steps(state), state.rules.turns_played) == (0, "C4 C3", 1)


def test_missed_cue_does_nothing_to_the_last_burglar_inside():
    state = drawing("missed-cue", then=lambda game: setattr(game.crew[1], "is_on_roof", True))
    assert not any("misses" in entry.get("text", "") for entry in state.log())


def test_a_one_round_effect_ends_even_if_its_owner_is_skipped():
    state = scene("1:A1", "1:A1", rooms={"1:A1": "Stairs"}, events="stair-lockdown missed-cue")
    play(state, "end, end")
    assert (state.seat, legal(state, "move")) == (1, ["1:A2", "2:A1"])


def test_an_empty_event_deck_is_rebuilt():
    state = scene(
        "1:A1", then=lambda game: game.events.cards.give_all(game.events.discards), rolls=[range(26)]
    )
    assert len(play(state, "end").events.cards) == 25
