"""Who knows what as cards move, and how misuse is reported."""

import pytest

import playtable
from playtable.rules import Game, Hand, Pack, Pile, Slot, move
from tests.engine.playing import play
from tests.engine.secret_games import Bench
from tests.rules.secrets.test_sampling import bench


def test_a_seen_card_is_followed_until_it_is_shuffled():
    rules = bench()
    rules.deck.show(1, to=2)
    rules.deck.deal(rules.other, 3)
    rules.other.reorder([1, 0])
    assert (rules.other.known_to(2), rules.other.known_to(0)) == ([1, None, None], [None] * 3)
    rules.other.shuffle()
    assert rules.other.known_to(2) == [None] * 3


def test_taking_one_of_two_peeked_cards_keeps_the_other_in_its_place():
    rules = bench()
    for index in (0, 1):
        rules.deck.show(index, to=2)
    rules.deck.give(0, rules.hands[2])
    assert rules.deck.known_to(2) == [1, None, None, None, None]
    assert list(rules.deck) == [1, 2, 3, 4, 5]


def test_a_card_taken_openly_is_known_until_its_holder_parts_with_one_unseen():
    rules = bench()
    hand = rules.hands[1]
    rules.deck.show()
    rules.deck.deal(hand, 3)
    hand.play(2)
    assert hand.known_to(None) == [0, None]
    hand.give(1, rules.other)
    assert (hand.known_to(None), hand.known_to(1)) == ([None], [0])


def test_text_made_from_a_hidden_thing_is_what_a_spectator_sees():
    rules = bench()
    rules.deck.show()
    rules.deck.deal(rules.hands[1], 2)
    rules.code.set(2)
    assert f"{rules.hands[1]} {rules.hands[:2]} {rules.code}" == "0 ? [-, 0 ?] ?"


def test_the_default_text_marks_and_counts_what_a_seat_has_not_seen():
    def deal(rules):
        rules.deck.deal(rules.hands[1], 2)
        rules.code.set(2)

    state = playtable.load(Bench, engine="interpreted").start(1, chance=[[5, 4, 3, 2, 1, 0]], arrange=deal)
    assert (
        state.describe(0)
        == "deck: [4 unseen]\nother: []\nhands: seat 0: [], seat 1: [?, ?], seat 2: [], seat 3: []\ncode: ?"
    )
    assert (
        state.describe(1)
        == "deck: [4 unseen]\nother: []\nhands: seat 0: [], seat 1: [4, 5], seat 2: [], seat 3: []\ncode: 2"
    )


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda rules: rules.other.draw(), "This pile is empty"),
        (lambda rules: rules.hands[0].lose_at_random(), "This hand is empty"),
        (lambda rules: rules.hands[0].play(3), "3 is not in this hand"),
        (lambda rules: rules.other.add(3), "already in a pile"),
        (lambda rules: rules.deck.rule_out(lambda card: card == 3), "3 is not here, but it is"),
        (lambda rules: rules.deck.reorder([0, 2]), "each of the places"),
        (lambda rules: rules.code.value, "no value yet"),
        (lambda rules: rules.code.set(9), "not among the values"),
        (lambda rules: Pack(rules, [1]), "must be made in `__init__`"),
        (lambda rules: Pile(rules.pack), "must be made in `__init__`"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(playtable.RulesError, match=message):
        misuse(bench())


class Gifts(Game):
    answers = (range(4),)

    def __init__(self) -> None:
        self.pack = Pack(self, range(4))
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.table = Slot(self.pack, face_up=True)

    def setup(self) -> None:
        self.hands[0].add_all([0, 1, 2])
        self.hands[1].add(3)

    @move
    def keep(self) -> None:
        kept = self.choose(0, "Keep which?", self.hands[0])
        self.hands[0].play(1 if kept == 0 else 0, self.table)

    @move
    def shed(self) -> None:
        for card in self.choose_several(0, "Shed which?", self.hands[0], at_least=2, at_most=2):
            self.hands[0].play(card)

    @move(over={"card": range(4)})
    def demand(self, card: int) -> None:
        self.hands[1].give(card, self.hands[0])


@pytest.mark.parametrize(
    ("actions", "logged"),
    [
        (["keep", "number 2"], ["keep", None]),
        (["shed", "number 2", "number 0"], ["shed", "number 2", "number 0"]),
        (["demand 3"], ["demand 3"]),
    ],
)
def test_a_choice_from_a_hand_is_hidden_until_that_very_card_is_played(actions, logged):
    state = play(playtable.load(Gifts, engine="interpreted").start(1), *actions)
    assert [entry["action"] for entry in state.log()] == logged


def test_each_secret_move_is_known_to_its_maker_alone():
    class Whispers(Game):
        @move(secret=True)
        def whisper(self) -> None:
            pass

    state = play(playtable.load(Whispers, engine="interpreted").start(1), "whisper", "whisper")
    assert [entry["action"] for entry in state.log(0)] == ["whisper", None]
    assert [entry["action"] for entry in state.log(1)] == [None, "whisper"]


class Careless(Game):
    """Whether seat 0 is asked depends on a whole deck that nobody was shown."""

    answers = (bool,)

    def __init__(self) -> None:
        self.pack = Pack(self, range(12))
        self.deck = Pile(self.pack)

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()

    @move
    def look(self) -> None:
        if all(card == place for place, card in enumerate(self.deck)):
            self.confirm(0, "It is in order. Go on?")


def test_a_move_that_no_guess_fits_is_sampled_without_a_fault_and_without_the_truth(monkeypatch):
    state = play(playtable.load(Careless, engine="interpreted").start(1, chance=[list(range(12))]), "look")
    monkeypatch.setattr("playtable.engine.running.simulator.MOST_GUESSES", 10)
    monkeypatch.setattr("playtable.engine.sampling.beliefs._REPAIR_EFFORT", 100)
    assert list(state.resample(0, 1).rules.deck) != list(range(12))
