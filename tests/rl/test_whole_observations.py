"""An observation holds all that a seat knows, whether or not random play ever comes near it."""

import collections

import numpy as np
import pytest

import playtable
from playtable import rl
from tests.rl.games import random_states
from tests.rules.schema.writing import written
from tests.shared import PROTOTYPES, needs_shared

PIECES = """
@dataclass(frozen=True)
class Card:
    name: str
    power: int

@dataclass
class Ship:
    hull: int
"""
NEVER = "if self.turn_number > 9999:\n    "


def observed(game, arrange=None, seat=0):
    observer = rl.observer(game)
    return named(observer, game.start(1, arrange=arrange), seat)


def named(observer, state, seat):
    observation = observer.observe(state, seat)
    return {observer.names[index]: observation[index] for index in np.flatnonzero(observation)}


@pytest.mark.parametrize(
    ("start", "change", "first", "second"),
    [
        ("None", "self.x = self.turn_number", "3", "4"),
        ("None", "self.x = self.current", "0", "1"),
        ("'calm'", "self.x = 'storm'", "'calm'", "'storm'"),
        ("[]", "self.x.append(7)", "[1] + [0] * 300", "[2] + [0] * 300"),
        ("[]", "self.x.append(7)", "[0] * 300 + [1]", "[0] * 300 + [2]"),
        ("[]", "self.x.append(Ship(1))", "[Ship(1)]", "[Ship(2)]"),
        ("[]", "self.x.append([7])", "[[1], [2]]", "[[2], [1]]"),
        ("{}", "self.x[self.turn_number] = 1", "{1000: 1}", "{1001: 1}"),
        ("{(0, 0): 1}", "self.x[self.turn_number, -5] = 1", "{(40, -9): 1}", "{(40, -8): 1}"),
        ("{'a': 1}", "self.x['b'] = 1", "{'b': 1}", "{'b': 2}"),
        ("set()", "self.x.add(self.turn_number)", "{500}", "{501}"),
        ("Card('imp', 1)", "self.x = Card('imp', self.turn_number)", "Card('imp', 8)", "Card('imp', 9)"),
        ("[Card('imp', 1)]", "self.x.append(Card('imp', 2))", "[Card('imp', 8)]", "[Card('imp', 9)]"),
        ("0", "self.x = [1]", "[1]", "[2]"),
    ],
)
def test_what_random_play_never_reaches_is_told_apart(start, change, first, second):
    game = written(f"self.x = {start}", act=f"{NEVER}{change}\nself.finish()", helpers=PIECES)
    names = game._build.source.cls.setup.__globals__

    def holding(text):
        return observed(game, lambda rules: setattr(rules, "x", eval(text, names)))

    assert not rl.observer(game).omitted
    assert holding(first) != holding(second)


def test_an_attribute_that_only_a_rare_move_makes_is_observed():
    game = written(act=f"{NEVER}self.bonus = 5\nself.finish()")
    assert observed(game, lambda rules: setattr(rules, "bonus", 7))["bonus"] == 7


def test_a_shuffled_list_shows_only_its_length():
    game = written("self.bag = list(range(9))", "self.shuffle(self.bag)", "self.finish()")
    assert {name: value for name, value in observed(game).items() if "bag" in name} == {"bag.size": 9}


SCORED = """
class Scored(Game):
    @running_score
    def points(self, seat):
        return self.worth(seat)
    def worth(self, seat):
        return 2 * {coins}[seat]
Game = Scored
"""


def test_running_scores_count_from_the_observer():
    game = written("self.coins = [1, 2, 3]", act="self.finish()", helpers=SCORED.format(coins="self.coins"))
    seen = observed(game, seat=1)
    assert [seen[f"running_score[{seat}]"] for seat in ("me", "+1", "+2")] == [4, 6, 2]
    assert seen["turn"] == 1


def test_a_running_score_that_reads_a_secret_is_not_observed():
    helpers = SCORED.format(coins="self._coins")
    game = written("self._coins = [1, 2, 3]", "self.shuffle(self._coins)", "self.finish()", helpers)
    assert "running_score" not in rl.observer(game).parts


@needs_shared
def test_a_seat_knows_what_its_own_deck_holds_and_what_another_s_deck_and_hand_hold_together():
    observer = rl.observer(PROTOTYPES / "guilds.py", engine="interpreted")
    kinds = observer.parts["guilds.deck"].labels
    for state in list(random_states(observer.game, seed=4, most=120))[::15]:
        seen, (me, other) = observer.split(observer.observe(state, 0)), state.rules.guilds
        decks, hands = (seen[f"guilds.{name}"] + seen[f"guilds.{name}.expected"] for name in ("deck", "hand"))
        for counts, cards in ((decks[0], me.deck), (decks[1] + hands[1], [*other.deck, *other.hand])):
            held = collections.Counter(card.name.lower() for card in cards)
            assert counts.tolist() == pytest.approx([held[kind] for kind in kinds], abs=1e-4)


@needs_shared
def test_names_outlive_a_change_of_the_cards():
    plain = rl.observer(PROTOTYPES / "guilds.py", engine="interpreted")
    options = {"cards": str(PROTOTYPES / "cards-planted.csv")}
    planted = rl.observer(PROTOTYPES / "guilds.py", options=options, engine="interpreted")
    assert plain.digest != planted.digest and set(plain.names) < set(planted.names)
    assert len(set(plain.names)) == plain.size and "guilds.hand[me, copper]" in plain.names


def test_a_state_of_a_game_in_json_that_random_play_never_sets_is_observed():
    from playtable.bagel.runtime.values import constant

    game = playtable.load("examples/json/pond.json", engine="interpreted")

    def noting(state):
        return observed(game, lambda rules: setattr(rules.table.meta, "state", constant(state)))

    states = [
        {},
        {"tide": 1},
        {"tide": 2},
        {"tide": "high"},
        {"tide": "low"},
        {"tide": [1, 2]},
        {"tide": [2, 1]},
    ]
    assert len({tuple(noting(state).items()) for state in states}) == len(states)
