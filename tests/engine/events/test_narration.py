"""Which events each seat gets."""

import random

import pytest

import playtable
from playtable.errors import RulesError
from playtable.rules import (
    Acted,
    CardsMoved,
    Changed,
    Deck,
    Event,
    Game,
    Hand,
    Pack,
    Revealed,
    Rolled,
    Seat,
    move,
)
from tests.engine.events.test_sentences import War, start, told
from tests.engine.playing import ROOT, play

KEPT = [0, 1, 2, 3]


class Spied(Event):
    says = "{spy} looks at one of {cards} cards."
    spy: Seat
    cards: int


class Den(Game):
    def __init__(self):
        pack = Pack(self, ["Ruby", "Opal", "Jade", "Onyx"])
        self.deck = Deck(pack)
        self.hands = [Hand(pack, seat) for seat in self.seats]

    def setup(self):
        self.deck.shuffle()

    @move(legal=lambda game: len(game.deck) > 0)
    def draw(self):
        self.deck.deal(self.hands[self.current], 2)

    @move(legal=lambda game: len(game.deck.cards) > 0)
    def spy(self):
        self.deck.cards.show(0, to=self.current)
        self.log(Spied(self.current, len(self.deck)), to=self.current)

    @move
    def throw(self):
        self.log(f"It is a {self.roll()}.", to=self.current)

    def check_end(self):
        if self.turn_number > 12:
            self.finish()


def of_kind(kind, state, seat):
    return [event for event in state.events(seat) if isinstance(event, kind)]


def test_a_card_is_named_only_to_those_who_saw_it():
    state = play(start(Den, chance=[KEPT]), "draw")
    assert told(state, 0) == ["Ann draws a Ruby and an Opal."]
    assert told(state, 1) == told(state, None) == ["Ann draws 2 cards."]
    (moved,) = of_kind(CardsMoved, state, 1)
    assert (moved.cards, moved.source.path, moved.target.path) == ((None, None), "deck.cards", "hands[0]")


def test_a_look_and_a_private_event_reach_only_their_seat():
    state = play(start(Den, chance=[KEPT]), "spy")
    assert [event.values for event in of_kind(Revealed, state, 0)] == [("Ruby",)]
    assert of_kind(Spied, state, 0) == [Spied(0, 4)]
    assert state.events(1, since=0) == state.events(since=0) == [Acted(0, "spy", "spy", {})]


def test_an_authors_event_is_a_line_of_the_log_and_takes_the_players_names():
    state = play(start(Den), "spy")
    assert state.log(0) == [
        {"step": 1, "seat": 0, "action": "spy"},
        {"step": 1, "text": "Seat 0 looks at one of 4 cards."},
    ]
    assert told(state, 0)[-1] == "Ann looks at one of 4 cards."


def test_a_roll_that_one_seat_is_told_is_not_told_to_the_others():
    state = play(start(Den, chance=[KEPT, 4]), "throw")
    assert (told(state, 0), told(state, 1)) == (["Ann throws.", "It is a 4."], ["Ann throws."])
    assert of_kind(Rolled, state, 1) == []


def test_a_secret_move_is_told_without_its_card():
    state = start("hearts")
    state.apply(state.legal_actions()[0])
    assert state.events(1, since=0)[0] == Acted(0, None, None, {})
    assert told(state, 1, names=None)[0] == "North passes in secret."
    assert of_kind(CardsMoved, state, 1)[-1].cards == (None,)


@pytest.mark.parametrize("game", [Den, "hearts", ROOT / "examples/json/night-market.json"], ids=str)
def test_events_are_the_same_whether_asked_for_at_each_step_or_at_the_end(game):
    eager, dice = start(game), random.Random(1)
    for _ in range(20):
        if eager.result is None:
            eager.apply(dice.choice(eager.legal_actions()))
            eager.events(0)
    late = start(game)
    for seat, action in eager.history:
        late.apply(str(action), seat)
    assert [vars(event) for event in late.events(0)] == [vars(event) for event in eager.events(0)]
    assert late.events(0, since=2) == [event for event in late.events(0) if event.step > 2]


def test_what_stays_as_it_was_is_no_change():
    state = play(start("heist"), "room 1:A1", "peek 1:A2")
    changed = {event.place.path for event in of_kind(Changed, state, None) if event.step == 2}
    assert {"this_turn.actions", "building.hidden"} <= changed
    assert "building.walls" not in changed


def test_compiled_rules_have_the_same_events():
    compiled = play(playtable.load(Den, engine="compiled").start(1), "draw", "spy", "throw")
    assert told(compiled, 1) == told(play(start(Den), "draw", "spy", "throw"), 1)


def test_only_the_steps_after_a_shared_one_need_telling_again():
    earlier = play(start(War), "march c4 e3", "march a1 a2")
    later = play(earlier.copy(), "march e3 e4")
    assert later.last_step_shared_with(earlier) == 2
    assert play(earlier.copy(), "march e3 e2").last_step_shared_with(later) == 2


def test_an_event_may_not_take_the_name_of_a_stamp():
    with pytest.raises(RulesError, match="field `text`"):

        class Shouted(Event):
            text: str
