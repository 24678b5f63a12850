"""Ordinary code, with nothing declared, sends a seat nothing that it has not seen."""

import random

import pytest

import playtable
from playtable.rules import Deck, Game, Hand, Pack, move
from tests.rules.secrets import careless_games as games

LOW_TO_HIGH = list(range(9))
"""Seat 0 holds 1 and 2, seat 1 holds 3 and 4, seat 2 holds 5 and 6, and the deck is 7, 8, 9."""
LEFT_CAN_BLOCK = [0, 1, 2, 8, 4, 5, 6, 7, 3]


def played(rules, *actions, chance=(LOW_TO_HIGH,)):
    state = playtable.load(rules, engine="interpreted").start(seed=1, chance=chance)
    for action in actions:
        state.apply(action)
    return state


def actions_seen(state, seat):
    return [entry["action"] for entry in state.log(seat) if "action" in entry]


def legal(state, seat=None):
    return [str(action) for action in state.legal_actions(seat)]


def seen(state, seat):
    return state.view(seat)["position"]


@pytest.mark.parametrize("actions", [["draw-into-hand"], ["draw-then-add"], ["keep-one", "card 7"]])
def test_a_drawn_card_that_ends_in_a_hand_is_seen_by_its_holder_alone(actions):
    state = played(games.Cards, *actions)
    assert seen(state, 0)["hands"][0] == [1, 2, 7]
    for other in (1, None):
        assert seen(state, other)["hands"][0] == [None] * 3
        assert not any(seen(state, other)["deck"])
        assert "7" not in str(state.log(other)) + " ".join(event.text for event in state.events(other))


def test_a_drawn_card_that_stays_loose_is_turned_over():
    state = played(games.Cards, "turn-over")
    assert all(state.resample(1, seed).rules.pack.loose == [7] for seed in range(3))


def test_a_seat_with_no_reaction_is_asked_like_one_that_declines():
    without, holding = (
        played(games.Cards, "attack", chance=[order]) for order in (LOW_TO_HIGH, LEFT_CAN_BLOCK)
    )
    assert (legal(without), legal(holding)) == (["skip"], ["skip", "card 9"])
    assert without.view(0) == holding.view(0)
    for state in (without, holding):
        state.apply("skip")
    assert without.log(0) == holding.log(0)


def test_a_question_with_no_public_options_is_not_asked():
    assert played(games.Cards, "ask-openly").seat == 1


def test_running_out_of_hidden_options_does_not_end_a_question():
    state = played(games.Cards, "shed-odd", "card 1")
    assert legal(state) == ["done"]
    assert actions_seen(state, 1) == ["shed-odd", None]
    state.apply("done")
    assert actions_seen(state, 1) == ["shed-odd", "card 1", "done"]


@pytest.mark.parametrize(
    ("rules", "actions", "public"),
    [
        (games.Cards, ["pass-two", "card 1", "card 2"], ["pass-two"]),
        (games.Cards, ["pass-by-name", "no. 1", "no. 2"], ["pass-by-name"]),
        (games.Cards, ["send 1", "left"], []),
        (games.Cards, ["guess", "card 4"], ["guess", "card 4"]),
        (games.Sealing, ["bid 2", "yes"], []),
        (games.Sealing, ["hide-ship", "number 1", "number 2"], ["hide-ship"]),
        (games.Sealing, ["auction", "number 1", "number 2"], ["auction"]),
        (games.Sealing, ["name-a-number", "number 1"], ["name-a-number", "number 1"]),
        (games.Drafting, ["pick 1", "pick 3"], []),
    ],
)
def test_actions_that_name_a_secret_are_hidden_from_the_moment_they_are_made(rules, actions, public):
    for count in range(1, len(actions) + 1):
        state = played(rules, *actions[:count], chance=[LOW_TO_HIGH] * (rules is not games.Sealing))
        assert actions_seen(state, None) == [each if each in public else None for each in actions[:count]]
        assert actions_seen(state, 0)[0] == actions[0]


def test_an_activated_seat_with_no_reaction_skips():
    without, holding = (
        played(games.Reactions, "attack", chance=[order]) for order in (LOW_TO_HIGH, LEFT_CAN_BLOCK)
    )
    assert without.seats == holding.seats == (1, 2)
    assert (legal(without, 1), legal(holding, 1)) == (["skip"], ["block 9"])
    holding.apply("skip", 2)
    assert holding.seats == (1,)
    holding.apply("block 9")
    assert (holding.seats, legal(holding)) == ((1,), ["attack"])


def test_a_shuffled_list_is_dealt_face_down():
    state = played(games.Dealt, "take", chance=[list(range(20))])
    assert seen(state, 0) == {
        "pile": [None],
        "market": [10],
        "hands": [[9, 19, 20], [None, None], [None, None]],
        "slots": [[18], [None], [None]],
    }
    assert seen(state, 1)["hands"] == [[None] * 3, [16, 17], [None, None]]


def test_a_card_added_where_chance_chose_is_face_down():
    assert seen(played(games.Spy, chance=[1]), 0) == {"roles": [["loyal"], [None], [None]]}


def test_a_move_that_reads_a_private_secret_cannot_be_taken_back():
    assert not played(games.Guessing, "guess 3", chance=[5]).can_undo()
    assert played(games.Guessing, "wait", chance=[5]).can_undo()


@pytest.mark.parametrize("rules", [games.Cards, games.Reactions, games.Dealt])
def test_both_engines_and_playouts_ask_the_same_seats(rules):
    interpreted, compiled = (playtable.load(rules, engine=engine) for engine in ("interpreted", "compiled"))
    assert list(interpreted.playouts(20, seed=1).lengths) == list(compiled.playouts(20, seed=1).lengths)
    for seed in range(5):
        dice, first, second = random.Random(seed), interpreted.start(seed), compiled.start(seed)
        while first.result is None:
            assert (first.seats, legal(first)) == (second.seats, legal(second))
            action = dice.choice(legal(first))
            first.apply(action)
            second.apply(action)
            assert first.can_undo() == second.can_undo()


class Player:
    def __init__(self, hand):
        self.hand = hand


class Dealing(Game):
    """Subclasses deal a shuffled list in different ways."""

    def __init__(self) -> None:
        self.pack = Pack(self, range(1, 5))
        self.stock = Deck(self.pack, [])
        self.people = {}
        for seat in self.seats:
            hand = Hand(self.pack, seat)
            self.people[seat] = Player(hand)

    def shuffled(self):
        cards = self.pack.loose
        self.shuffle(cards)
        return cards

    def hand_of(self, seat):
        return self.people[seat].hand

    @move
    def stop(self) -> None:
        self.finish()


class RoundTheTable(Dealing):
    def setup(self) -> None:
        for place, card in enumerate(self.shuffled()):
            self.people[place % 2].hand.add(card)


class InSlices(Dealing):
    def setup(self) -> None:
        cards = self.shuffled()
        for seat in self.seats:
            self.hand_of(seat).add_all(cards[2 * seat : 2 * seat + 2])


class ByIndex(Dealing):
    def setup(self) -> None:
        order = [0, 1, 2, 3]
        self.shuffle(order)
        self.stock.cards.add_all(self.pack.cards[index] for index in order)
        for person in self.people.values():
            self.stock.deal(person.hand, 2)


class ByPicking(Dealing):
    def setup(self) -> None:
        for person in self.people.values():
            while len(person.hand) < 2:
                self.give_one(person.hand, self.pick(self.pack.loose))

    def give_one(self, hand, card):
        hand.add(card)


class ByDrawing(Dealing):
    def setup(self) -> None:
        self.stock.cards.add_all()
        self.stock.shuffle()
        for seat in self.seats:
            self.hand_of(seat).add_all([self.stock.draw() for _ in range(2)])


@pytest.mark.parametrize("rules", [RoundTheTable, InSlices, ByIndex, ByPicking, ByDrawing])
def test_hands_are_hidden_however_they_are_dealt(rules):
    state = played(rules, chance=None)
    own, other = (state.rules.people[seat].hand for seat in range(2))
    assert (own.known_to(0), other.known_to(0), own.known_to(None)) == (list(own), [None] * 2, [None] * 2)
    assert not any(str(card) in event.text for event in state.events(None) for card in (3, 4))
