"""Dice, cards and the guard's steps, shown one after another."""

from tests.games.heist.drawing.hands import Hands, parts, words
from tests.games.heist.scenes import CARDS, play, safe_needing_a_five, scene


def faces(hands):
    labels = [getattr(part, "label", "") for part in parts(hands.scene.dialog)]
    return [int(label[-1]) for label in labels if label.startswith("Die showing")]


def test_the_event_comes_first_then_each_step_and_then_the_next_burglar():
    hands = Hands(scene("1:C2", "2:A1", guards="1:B1>D3 s2", events="brisk-guard")).click("End Turn")
    assert (hands.title, bool(hands.find("Phase: Event"))) == ("Event", True)
    assert CARDS["brisk-guard"].text in words(hands.scene.dialog)
    assert hands.scene.after is None
    hands.click("Continue")
    steps = []
    while hands.find("Phase: Guard"):
        assert hands.find("End Turn").click is None
        steps.append(
            (
                *hands.rooms_with("guard"),
                *hands.rooms_with("guard stops here"),
                bool(hands.find("stealth Hacker 3")),
            )
        )
        hands.obey(hands.scene.after.click)
    assert steps[:2] == [("1:B2", "1:C3", True), ("1:C2", "1:C3", False)]
    assert [step[0] for step in steps[2:]] == ["1:C3"]
    assert (hands.floor, hands.text("Message")) == (2, "Hacker is seen in 1:C2 and has 2 stealth left.")


def test_the_view_follows_a_guard_to_its_floor():
    position = {"guards": "2:A2>D2 s3", "events": "rota-swap"}
    hands = Hands(scene("1:A1", "1:A2", **position)).click("End Turn", "Continue")
    camera = next(part.camera for part in parts(hands.scene) if getattr(part, "camera", None))
    assert (hands.floor, camera.cue.split()[-1]) == (2, "2:B2")
    assert hands.wait().floor == 1


def test_the_floor_in_view_is_kept_until_the_next_turn():
    hands = Hands(scene("1:A1", "1:A2", actions=0), seat=1).click("Floor above", "Floor above")
    assert (hands.floor, hands.scene.keys["e"]) == (3, None)
    play(hands.state, "end")
    assert hands.look().wait().floor == 1


def test_a_safe_shows_the_dice_then_the_loot_and_then_the_tool():
    position = {**safe_needing_a_five(), "loot": "crown", "tools": "smoke", "rolls": [2, 5]}
    hands = Hands(scene("1:B2", **position)).click("Use Room", "Roll")
    assert faces(hands) == [2]
    assert faces(hands.click("Roll again")) == [5]
    assert CARDS["crown"].text in words(hands.click("Continue").scene.dialog)
    assert CARDS["smoke"].text in words(hands.click("Continue").scene.dialog)
    assert hands.click("Continue").title is None


def test_the_dice_are_shown_as_the_stethoscope_left_them():
    position = {**safe_needing_a_five(), "dice": {1: 3}, "carrying": {0: "stethoscope"}, "rolls": [1, 2, 2]}
    hands = Hands(scene("1:B2", **position)).click("Use Room", "Roll")
    assert (hands.title, faces(hands)) == ("Stethoscope", [1, 2, 2])
    assert faces(hands.click("Turn a 2 into a 5")) == [1, 5, 2]


def test_a_pet_is_rolled_for_after_the_guard_has_moved():
    hands = Hands(scene("1:A1", crew="hacker", carrying={0: "dog"}, actions=0, rolls=[6])).click("End Turn")
    assert (hands.wait().title, faces(hands), hands.rooms_with("alarm")) == ("The Dog", [6], ["1:A1"])


def test_cards_that_are_looked_at_are_shown_to_the_whole_table():
    state = scene("1:A1", "1:A2", crew="lookout-b scout", events="slip")
    other = Hands(state, seat=1)
    play(state, "ability, bottom")
    assert CARDS["slip"].text in words(other.look().scene.dialog)
    assert other.wait().title is None


def test_a_page_that_has_just_opened_skips_the_past_and_notes_where_it_is():
    hands = Hands(scene("1:A1", "1:A2", events="good-cover"))
    play(hands.state, "end")
    hands.memory = {}
    assert hands.look().title is None
    assert hands.wait().memory == {"told": len(hands.state.log())}


def test_a_guard_phase_is_shown_again_after_an_undo():
    hands = Hands(scene("1:A1", crew="hacker", guards="1:B1>D3 s2", actions=0)).click("End Turn").wait()
    hands.state.undo()
    assert hands.look().click("End Turn").find("Phase: Guard")


def test_the_game_ends_only_once_the_guard_has_arrived():
    hands = Hands(scene("1:C2", guards="1:B1>D3 s2", stealth=(0,), actions=0)).click("End Turn")
    assert (hands.title, hands.wait().title) == (None, "Caught!")
    assert Hands(scene("1:A1", actions=0, turn_limit=1)).click("End Turn", "Skip ahead").title == "Day breaks"
