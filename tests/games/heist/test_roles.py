"""Each burglar's two sides."""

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
    lying,
    places,
    play,
    safe_needing_a_five,
    scene,
    stealth,
    steps,
)


def test_gymnast_a_slips_past_a_guard_at_no_cost_even_with_no_actions():
    state = scene("1:B1", crew="gymnast-a", guards="1:B2>D3", rooms={"1:B2": "Lobby"}, actions=0)
    assert legal(state, "ability") == ["1:B2"]
    assert stealth(play(state, "ability 1:B2")) == [3]


def test_gymnast_a_is_seen_even_if_the_guard_loses_its_phase():
    state = scene("1:B1", crew="gymnast-a", guards="1:B2>D3", carrying={0: "snack"}, actions=0)
    assert stealth(play(state, "use snack 1, ability 1:B2, end")) == [2]


def test_gymnast_a_spends_only_the_ability_at_a_failed_keypad():
    state = scene("1:B1", crew="gymnast-a", guards="1:B2>D3", rooms={"1:B2": "Keypad"}, rolls=[1])
    game = play(state, "ability 1:B2")
    assert (places(game), actions(game), legal(state, "ability")) == (["1:B1"], 4, [])


def test_gymnast_b_climbs_from_outer_rooms_with_all_actions():
    assert legal(scene("2:B2", crew="gymnast-b"), "ability") == []
    assert legal(scene("2:B1", crew="gymnast-b", actions=2), "ability") == []
    assert legal(scene("3:B1", crew="gymnast-b", opened=(1, 2, 3)), "ability") == ["2:B1"]
    game = play(scene("2:B1", crew="gymnast-b", rooms={"1:B1": "Bolted Door"}), "ability 1:B1")
    assert (places(game), actions(game)) == (["1:B1"], 0)


@pytest.mark.parametrize("sensor", ["Laser 1", "Motion Sensor", "Print Scanner"])
def test_hacker_a_trips_no_hackable_room_and_shields_others_in_it(sensor):
    walk = "move 1:B2, move 1:A2"
    assert alarms(play(scene("1:B1", crew="hacker-a", rooms={"1:B2": sensor}), walk)) == ""
    assert alarms(play(scene("1:B1", "1:B2", crew="scout hacker-a", rooms={"1:B2": sensor}), walk)) == ""


def test_hacker_b_holds_one_token_that_anyone_may_spend():
    state = scene("1:A1", "1:B1", crew="hacker-b scout", rooms={"1:B2": "Print Scanner"}, actions=2)
    assert actions(play(state, "ability")) == 1
    play(state, "end, move 1:B2")
    assert (state.seat, legal(state)) == (1, ["alarm", "hacker-token"])
    game = play(state, "hacker-token")
    assert (alarms(game), game.has_hacker_token) == ("", False)
    holding = scene("1:A1", crew="hacker-b", then=lambda game: setattr(game, "has_hacker_token", True))
    assert legal(holding, "ability") == []


def test_scout_a_sees_through_one_wall_a_turn():
    state = scene("1:C2", crew="scout-a", hidden={"1:C1": "Lobby", "1:D2": "Lobby", "1:B2": "Duct"})
    assert legal(state, "ability") == ["1:C1", "1:D2"]
    game = play(state, "ability 1:C1")
    assert (is_hidden(game, "1:C1"), actions(game), legal(state, "ability")) == (False, 4, [])


def test_scout_b_sees_two_hops_through_a_revealed_room():
    hidden = dict.fromkeys(["1:C1", "1:D1", "1:A2"], "Laser ") | dict.fromkeys(["2:B2", "1:B3"], "Camera")
    state = scene("1:B1", crew="scout-b", rooms={"1:B2": "Stairs"}, hidden=hidden)
    assert legal(state, "ability") == ["1:A2", "1:C1", "2:B2"]
    assert not is_hidden(play(state, "ability 2:B2"), "2:B2")


def test_electrician_a_raises_an_alarm_where_one_can_be_raised():
    state = scene("1:B2", crew="electrician-a", hidden={"1:A2": "Lobby"}, alarms="1:B1", guards="1:C2>D4")
    assert legal(state, "ability") == ["1:A2"]
    game = play(state, "ability 1:A2")
    assert (alarms(game), is_hidden(game, "1:A2"), guard(game)) == ("1:A2, 1:B1", True, "C2>A2 s2")


def test_electrician_b_carries_an_alarm():
    assert legal(scene("1:A1", crew="electrician-b"), "ability") == []
    state = scene("1:A1", crew="electrician-b", alarms="1:A1", patrols={1: "A4 A3"}, actions=1)
    game = play(state, "ability")
    assert (alarms(game), guard(game)) == ("", "D4>A4 s2")
    assert alarms(play(state, "end, move 1:A2, ability")) == "1:A2"


def test_safecracker_a_rolls_an_extra_die():
    safe = safe_needing_a_five() | {"dice": {1: 6}}
    game = play(scene("1:B2", crew="safecracker-a", **safe, rolls=[1] * 6 + [5]), "roll 1")
    assert (game.safes[0].is_open, game.safes[0].dice) == (True, 6)
    state = scene("1:B1", crew="safecracker-a", rooms={"1:B2": "Keypad"}, rolls=[1, 6])
    assert places(play(state, "move 1:B2")) == ["1:B2"]
    assert legal(scene("1:B2", crew="safecracker-a", rooms={"1:B2": "Safe"}), "roll") == []


def test_safecracker_b_opens_a_safe_through_the_floor_and_leaves_its_contents():
    safe = safe_needing_a_five(2)
    state = scene("1:B2", crew="safecracker-b", **safe, loot="cursed-cup", tools="smoke", rolls=[1, 5])
    game = play(state, "add-die 2, roll 2")
    assert (lying(game), stealth(game)) == ([("cursed-cup", "2:B2"), ("smoke", "2:B2")], [3])


def test_bird_handler_a_reaches_two_steps():
    state = scene("1:B1", crew="bird-handler-a")
    assert legal(state, "ability") == ["1:A2", "1:B1", "1:B2", "1:C1", "1:C2", "1:D1"]


@pytest.mark.parametrize(("alarm", "walked", "bird"), [("", "", None), ("1:A1", "C3 C2 B2", at("1:C4"))])
def test_bird_handler_b_cancels_a_phase_unless_there_is_an_alarm(alarm, walked, bird):
    state = scene("1:C4", crew="bird-handler-b", guards="1:C4>A1", alarms=alarm, actions=0)
    assert (play(state, "ability, end").bird, steps(state)) == (bird, walked)


def test_a_snack_is_used_before_bird_handler_bs_bird():
    state = scene("1:C4", crew="bird-handler-b", guards="1:C4>A1", carrying={0: "snack"}, actions=0)
    assert play(state, "ability, use snack 1, end").bird == at("1:C4")


def test_engineer_a_starts_with_the_wall_charge_and_lets_anyone_draw_two():
    state = scene("1:B1", crew="scout engineer-a", rooms={"1:B2": "Workshop"}, tools="smoke pulse")
    play(state, "move 1:B2")
    assert (state.seat, legal(state)) == (0, ["keep pulse", "keep smoke"])
    game = play(state, "keep pulse")
    assert (items(game), items(game, 1)) == (["pulse"], ["wall-charge"])
    assert ([key(tool) for tool in game.tools.discards], len(game.tools.cards)) == (["smoke"], 10)


def test_engineer_b_pays_stealth_for_a_tool():
    assert legal(scene("1:B1", crew="engineer-b", stealth=[0]), "ability") == []
    game = play(scene("1:B1", crew="engineer-b", tools="smoke pulse"), "ability, keep smoke")
    assert (items(game), stealth(game), actions(game)) == (["smoke"], [2], 4)


def test_an_engineer_keeps_a_lone_card_unasked():
    state = scene("1:B1", crew="engineer-b", then=lambda game: [game.tools.cards.draw() for _ in range(12)])
    assert (items(play(state, "ability")), state.prompt) == (["malware"], None)


def test_planner_a_moves_another_past_a_revealed_laser():
    state = scene("1:A1", "1:B1", crew="planner-a scout", players=1, rooms={"1:B2": "Laser 1"})
    game = play(state, "ability scout 1:B2")
    assert (places(game)[1], actions(game), alarms(game)) == ("1:B2", 3, "")


def test_planner_a_leaves_the_choices_to_the_movers_seat():
    state = scene("1:A1", "1:B1", crew="planner-a scout", hidden={"1:B2": "Laser 1"}, tokens={"laser": 1})
    play(state, "ability scout 1:B2, agree")
    assert (state.seat, legal(state)) == (1, ["alarm", "token"])


def test_planner_b_swaps_only_before_spending_an_action():
    state = scene("1:A1", "1:B1", crew="planner-b scout", guards="1:B1>D3", carrying={0: "skates"})
    moved = state.copy()
    play(moved, "move 1:A2, use skates")
    assert legal(moved, "ability") == []
    game = play(state, "use skates, ability scout")
    assert (places(game), stealth(game), actions(game)) == (["1:B1", "1:A1"], [3, 3], 5)
    assert legal(scene("1:A1", crew="planner-b scout"), "ability") == []


@pytest.mark.parametrize(("answer", "deck"), [("top", ["1:A1", "1:A2"]), ("bottom", ["1:A2", "1:A1"])])
def test_lookout_a_views_a_patrol_card(answer, deck):
    game = play(scene("1:B1", crew="lookout-a", patrols={1: "A1 A2"}), f"ability, {answer}")
    assert ([room.name for room in game.guards[0].patrol.cards], actions(game)) == (deck, 3)
    assert legal(scene("1:B1", crew="lookout-a", patrols={1: ""}), "ability") == []


def test_lookout_b_views_an_event_whose_place_stays_known():
    state = scene(
        "1:B1", crew="lookout-b", then=lambda game: game.events.cards.give_all(game.events.discards)
    )
    play(state, "ability, bottom")
    deck = state.view()["position"]["events"]["cards"]
    assert [card is not None for card in deck] == [False] * 21 + [True]
