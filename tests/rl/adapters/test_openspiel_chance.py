"""In OpenSpiel, chance decides a card when it is dealt, and poker has its published values."""

import random
from pathlib import Path

import pytest

from playtable import rl
from playtable.rules import Game, Hand, Pack, Pile, move
from tests.engine.sampling.games import Peek, Rounds, Tricks
from tests.rl.adapters.test_openspiel import after, registered

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import gambit  # noqa: E402

LEDUC = str(Path(__file__).parents[3] / "examples" / "leduc.py")


def deals(state):
    return sum(map(deals, map(state.child, state.legal_actions()))) if state.is_chance_node() else 1


def test_leduc_poker_has_30_deals_and_cfr_finds_its_value():
    game = registered(LEDUC)
    assert deals(game.new_initial_state()) == 30
    # The solver gets a copy of the tree, which it walks without calling back into Python.
    copy = pyspiel.load_efg_game(gambit.export_gambit(game))
    solver = pyspiel.CFRPlusSolver(copy)
    for _ in range(120):
        solver.evaluate_and_update_policy()
    policy = solver.tabular_average_policy()
    assert len(policy.policy_table()) == 936
    value = pyspiel.expected_returns(copy.new_initial_state(), policy, -1, True)[0]
    assert value == pytest.approx(-0.0856, abs=0.002)


class Burning(Game):
    """A card is put aside unseen, and later shuffled with another that was seen. The deck is left alone."""

    def __init__(self) -> None:
        pack = Pack(self, range(5))
        self.deck, self.aside, self.hand = Pile(pack), Pile(pack), Hand(pack, 0)

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        self.deck.deal(self.aside)
        self.deck.deal(self.hand)

    @move
    def mix(self) -> None:
        self.hand.give_all(self.aside)
        self.aside.shuffle()
        self.finish(scores=[self.aside.draw(), 2], details={"next": self.deck[0]})


def test_a_card_is_decided_only_once_it_is_seen_or_mixed_with_others(engine):
    game = registered(Burning, engine)
    assert deals(game.new_initial_state()) == 5
    state = after(game, 4, 0)
    assert [len(state.legal_actions()), len(state.child(0).legal_actions())] == [4, 2]
    ends = [state.child(aside).child(drawn) for aside in range(4) for drawn in range(2)]
    ends = [end.child(0) if end.is_chance_node() else end for end in ends]
    assert [end.returns()[0] for end in ends] == [-1, 1, -1, 1, 0, 1, 1, 1]
    assert len({end.information_state_string(1) for end in ends[::2]}) == 4


def test_a_card_that_only_the_log_reads_is_a_chance_node_too():
    state = registered(Peek, "compiled").new_initial_state()
    state.apply_action(state.string_to_action("announce"))
    assert len({state.child(card).information_state_string(1) for card in state.legal_actions()}) == 6


@pytest.mark.parametrize(("rules", "steps"), [(Tricks, 2), (Rounds, 15)])
def test_a_sample_that_is_another_history_keeps_the_information_state(rules, steps):
    state, dice = registered(rules, max_actions=20).new_initial_state(), random.Random(1)
    while steps or state.is_chance_node():
        steps -= not state.is_chance_node()
        state.apply_action(
            dice.choice(state.legal_actions()) if state.is_chance_node() else state.legal_actions()[0]
        )
    seat, seats = state.current_player(), range(state.num_players())
    samples = [state.resample_from_infostate(seat, dice.random) for _ in range(5)]
    for sample in samples:
        assert sample.information_state_string(seat) == state.information_state_string(seat)
        assert sample.observation_tensor(seat) == state.observation_tensor(seat)
    assert len({tuple(map(sample.observation_string, seats)) for sample in samples}) > 1


def test_a_board_is_observed_as_planes_unless_it_is_wanted_flat():
    game = registered("connect-four")
    assert game.observation_tensor_shape() == [7, 6, 7]
    state = after(game, 3)
    planes = pyspiel.State.observation_tensor(state)
    assert state.observation_tensor() == planes
    assert (planes[:42], planes[42:84].index(1)) == ([0] * 42, 3)
    assert state.legal_actions_mask() == pyspiel.State.legal_actions_mask(state)
    flat = registered("connect-four", name="flat_four", planes=False)
    assert flat.observation_tensor_shape() == [rl.observer("connect-four", engine="interpreted").size]
