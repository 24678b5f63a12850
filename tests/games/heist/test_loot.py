"""Each piece of loot."""

import pytest

from tests.games.heist.scenes import (
    actions,
    alarms,
    drawn_events,
    items,
    legal,
    lying,
    play,
    safe_needing_a_five,
    scene,
    stealth,
)


def next_turn(loot, rolls=(), **settings):
    state = scene("1:B1", crew="scout", carrying={0: loot}, actions=0, rolls=rolls, **settings)
    play(state, "end")
    return state


def test_the_statue_bars_tools_but_not_trades():
    safe = safe_needing_a_five()
    state = scene("1:B2", "1:B2", **safe, carrying={0: "statue skates snack stethoscope"}, rolls=[1])
    play(state, "roll 1")
    assert (state.prompt, legal(state, "use")) == (None, [])
    assert "skates scout" in legal(state, "give")


@pytest.mark.parametrize(("face", "alarm"), [(5, ""), (6, "1:B1")])
def test_the_dog_barks_on_a_six(face, alarm):
    assert alarms(next_turn("dog", [face]).rules) == alarm


@pytest.mark.parametrize(
    ("face", "sensors", "outcome"),
    [(2, ["1:D1", "1:A2", "1:B1"], [("cat", "1:B2")]), (3, ["1:D1"], []), (1, ["1:B1", "2:B1"], [])],
)
def test_the_cat_runs_towards_the_nearest_other_revealed_sensor(face, sensors, outcome):
    state = next_turn("cat", [face], rooms=dict.fromkeys(sensors, "Camera"), hidden={"1:C1": "Laser 1"})
    assert lying(state.rules) == outcome


def test_the_dog_is_rolled_for_before_the_cat_which_can_be_picked_up():
    state = next_turn("cat dog", [6, 1], rooms={"1:D1": "Camera"})
    assert (alarms(state.rules), lying(state.rules)) == ("1:B1", [("cat", "1:C1")])
    game = play(state, "move 1:C1, pick-up cat")
    assert (items(game), lying(game), actions(game)) == (["dog", "cat"], [], 3)


@pytest.mark.parametrize(("before", "after"), [(3, 2), (0, 0)])
def test_the_cursed_cup_costs_only_its_first_holder(before, after):
    state = scene("1:B2", "1:B2", **safe_needing_a_five(), loot="cursed-cup", stealth=[before], rolls=[5])
    assert (stealth(play(state, "roll 1, give cursed-cup scout, agree")), state.result) == ([after, 3], None)


def test_the_huge_gem_makes_company_dearer_except_by_a_drop():
    gem = {"carrying": {0: "huge-gem"}}
    assert actions(play(scene("1:B1", "1:B2", **gem), "move 1:B2")) == 2
    assert legal(scene("1:B1", "1:B2", **gem, actions=1), "move") == ["1:C1"]
    assert actions(play(scene("2:B2", "1:B2", **gem, rooms={"2:B2": "Walkway"}), "move 1:B2")) == 3


def test_a_gold_bar_brings_out_the_other_which_the_holder_cannot_take():
    state = scene("1:B2", "1:B2", **safe_needing_a_five(), loot="gold-bar", rolls=[5], actions=1)
    game = play(state, "roll 1")
    assert (lying(game), len(game.loot), legal(state, "pick-up")) == ([("gold-bar", "1:B2")], 11, [])
    play(state, "end, pick-up gold-bar")
    assert not any("gold-bar" in action for action in legal(state))


def test_the_hot_sample_trips_heat_sensors_on_entry():
    state = scene("1:B1", rooms={"1:B2": "Heat Sensor"}, carrying={0: "hot-sample"})
    assert alarms(play(state, "move 1:B2")) == "1:B2"


@pytest.mark.parametrize(
    ("crew", "where", "settings", "rolls"),
    [
        ("hacker scout", ["1:B2", "1:B2"], {"carrying": {1: "vault-pass"}}, ["1"]),
        ("hacker scout", ["1:B2", "1:B2"], {"lying": {"vault-pass": "1:B2"}}, []),
        ("safecracker-b scout", ["2:B2", "1:A1"], {"carrying": {0: "vault-pass"}}, ["1"]),
        ("safecracker-b scout", ["2:B2", "2:B2"], {"carrying": {1: "vault-pass"}}, []),
        ("scout safecracker-b", ["1:B2", "2:B2"], {"carrying": {1: "vault-pass"}}, []),
    ],
)
def test_the_vault_pass_must_be_at_the_safe(crew, where, settings, rolls):
    assert legal(scene(*where, crew=crew, **safe_needing_a_five(), **settings), "roll") == rolls


def test_the_mirror_costs_an_action_and_fools_lasers():
    state = next_turn("mirror", hidden={"1:B2": "Laser 1"})
    assert actions(state.rules) == 3
    assert alarms(play(state, "move 1:B2")) == ""


def test_the_large_canvas_bars_ducts_and_hatch_walls():
    rooms = {"1:B2": "Duct", "3:A1": "Duct", "1:B3": "Wall Hatch", "1:A2": "Wall Hatch"}
    assert legal(scene("1:B2", rooms=rooms, carrying={0: "large-canvas"}), "move") == ["1:A2", "1:B1", "1:C2"]


@pytest.mark.parametrize(("left", "events"), [(0, 0), (1, 1)])
def test_the_rare_stamp_draws_an_event_with_one_action_left(left, events):
    state = scene("1:B1", carrying={0: "rare-stamp"}, actions=left)
    play(state, "end")
    assert len(drawn_events(state)) == events


def test_the_crown_shows_moves_but_not_standing_still():
    state = scene("1:B1", carrying={0: "crown"}, guards="1:C2>D4")
    assert stealth(play(state, "move 1:B2"))[0] == 2
    assert stealth(play(scene("1:D3", carrying={0: "crown"}, actions=0), "end"))[0] == 3
