"""Hearts, against its rules and against OpenSpiel's."""

import random

import pytest

import playtable
from playtable.games.hearts import CARDS, Suit
from tests.engine.playing import notations, play_on

NAMES = [str(card) for card in CARDS]


def dealt(hands, engine="interpreted", **options):
    order = [NAMES.index(name) for hand in hands for name in hand]
    return playtable.load("hearts", options=options, engine=engine).start(1, chance=[order])


def pass_cards(state, passes):
    for seat, cards in enumerate(passes):
        for card in cards.split():
            state.apply(f"pass {card}", seat)
    return state


def one_suit_each():
    """North has the clubs, east the diamonds, south the spades and west the hearts, once they have passed."""
    suits = [NAMES[start : start + 13] for start in range(0, 52, 13)]
    hands = [suits[seat][3:] + suits[(seat + 1) % 4][:3] for seat in range(4)]
    return pass_cards(dealt(hands), [" ".join(hand[-3:]) for hand in hands])


def test_legal_actions_and_points_are_openspiel_s_along_random_games(engine):
    pyspiel = pytest.importorskip("pyspiel")
    theirs = pyspiel.load_game("hearts", {"qs_breaks_hearts": False})
    for seed in range(150 if engine == "compiled" else 5):
        dice = random.Random(seed)
        order = dice.sample(NAMES, 52)
        ours, peer = dealt([order[seat::4] for seat in range(4)], engine), theirs.new_initial_state()
        for name in ["Left", *order]:
            peer.apply_action(peer.string_to_action(name))
        while not peer.is_terminal():
            seat = peer.current_player()
            legal = {text.split()[1]: text for text in notations(ours, seat)}
            assert sorted(legal) == sorted(map(peer.action_to_string, peer.legal_actions()))
            card = dice.choice(list(legal))
            ours.apply(legal[card], seat)
            peer.apply_action(peer.string_to_action(card))
        assert [26 - points for points in ours.result.scores] == peer.returns()


def test_all_seats_pass_at_once_and_in_any_order():
    state = playtable.load("hearts", engine="interpreted").start(1)
    for _ in range(3):
        assert state.seats == (0, 1, 2, 3)
        state.apply(state.legal_actions(2)[0], 2)
    assert state.seats == (0, 1, 3)


def test_the_two_of_clubs_opens_and_points_fall_on_it_only_if_they_must():
    state = one_suit_each()
    assert notations(state) == ["play 2C"]
    state.apply("play 2C")
    state.apply("play 2D")
    assert len(notations(state)) == 12 and "play QS" not in notations(state)
    state.apply("play 2S")
    assert len(notations(state)) == 13


def test_shooting_the_moon_gives_the_others_26():
    result = play_on(one_suit_each(), 1).result
    assert (result.scores, result.winners) == ((0, 26, 26, 26), (0,))


def test_cards_go_left_right_across_and_nowhere():
    state = playtable.load("hearts", options={"deals": 4, "limit": 200}, engine="interpreted").start(1)
    for distance in (1, 3, 2):
        card = next(iter(state.rules.hands[0]))
        state.apply(f"pass {card}", 0)
        play_on(state, 1, steps=11)
        assert card in state.rules.hands[distance]
        play_on(state, 1, steps=52)
    assert notations(state) == ["play 2C"]


def test_the_game_ends_at_the_limit():
    state = playtable.load("hearts", options={"deals": 9, "limit": 1}, engine="interpreted").start(1)
    assert len(play_on(state, 1).history) == 64


def test_samples_keep_voids_and_the_cards_that_the_seat_passed(engine):
    state = play_on(playtable.load("hearts", engine=engine).start(3), 3, steps=12)
    passed = {str(action).split()[1] for seat, action in state.history if seat == 0}
    voids, checked = set(), 0
    while state.result is None:
        seat, trick = state.seat, state.rules.trick
        play_on(state, len(state.history), steps=1)
        card = str(state.history[-1][1]).split()[1]
        passed.discard(card)
        if trick and Suit(card[1]) is not trick[0].suit:
            voids.add((seat, trick[0].suit))
        for seed in range(3):
            hands = state.resample(0, seed).rules.hands
            assert passed <= set(map(str, hands[1]))
            assert not any(held.suit is suit for other, suit in voids for held in hands[other])
        checked += bool(voids and passed and len(hands[2]) > 2)
    assert checked > 3


def test_a_seat_is_shown_its_hand_and_what_it_passed():
    state = one_suit_each()
    state.apply("play 2C")
    assert state.describe(0).splitlines()[2:] == [
        "       points  taken  trick  hand",
        "north       0      0  2C     3C 4C 5C 6C 7C 8C 9C TC JC QC KC AC",
        "east        0      0         2D 3D 4D (10 unseen)",
        "south       0      0         (13 unseen)",
        "west        0      0         (13 unseen)",
    ]
