"""Playtable's games under OpenSpiel's algorithms, and its bots in Playtable's games."""

import collections
import copy
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

import playtable
from playtable import IllegalAction, RulesFault, UsageError, rl
from playtable.rules import Game, move
from tests.bagel.files import MARKET
from tests.engine.games import Auction, Raid
from tests.engine.secret_games import AskedBids
from tests.rl.games import Kuhn, Matching, Wager, Zoo, played
from tests.rl.test_batched import Pit
from tests.shared import PROTOTYPES, needs_shared

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import (  # noqa: E402
    cfr,
    expected_game_score,
    exploitability,
    generate_playthrough,
    get_all_states,
    ismcts,
    mcts,
)


def registered(game, engine="interpreted", **arguments):
    return rl.openspiel_game(game, engine=engine, **arguments)


def after(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def python_mcts(game, seat=0, simulations=60):
    dice = np.random.RandomState(1)
    return mcts.MCTSBot(game, 2, simulations, mcts.RandomRolloutEvaluator(1, dice), random_state=dice)


def native_mcts(game, seat=0):
    return pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, 200, 100, True, 1, False)


@pytest.mark.parametrize("game", ["connect-four", Zoo, Kuhn])
def test_openspiel_s_random_simulations_pass(game, engine):
    pyspiel.random_sim_test(registered(game, engine), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("game", [Auction, Raid, AskedBids, MARKET, "hearts"])
def test_they_pass_with_questions_secrets_and_simultaneous_moves(game):
    pyspiel.random_sim_test(registered(game, max_actions=8), num_sims=1, serialize=False, verbose=False)


def test_a_game_is_loaded_by_name_and_declares_what_it_is():
    kinds = pyspiel.GameType
    registered("tic-tac-toe"), registered(Kuhn), registered(Wager), registered("hearts")
    declared = [
        pyspiel.load_game(f"playtable_{name}").get_type()
        for name in ("tic_tac_toe", "kuhn", "wager", "hearts")
    ]
    assert [
        (
            each.chance_mode == kinds.ChanceMode.EXPLICIT_STOCHASTIC,
            each.information == kinds.Information.IMPERFECT_INFORMATION,
            each.utility == kinds.Utility.ZERO_SUM,
        )
        for each in declared
    ] == [(False, False, True), (True, True, True), (True, False, True), (True, True, False)]
    assert registered(AskedBids).get_type().information == kinds.Information.IMPERFECT_INFORMATION


def test_other_options_get_another_name():
    usual, wide = registered("connect-four"), registered("connect-four", options={"width": 8})
    assert usual.get_type().short_name != wide.get_type().short_name
    assert (usual.num_distinct_actions(), wide.num_distinct_actions()) == (42, 48)


def test_its_searches_in_python_and_in_cpp_find_a_win():
    pytest.importorskip("llvmlite")
    game = registered("connect-four", "compiled")
    state = after(game, 0, 6, 1, 13, 2, 20)
    assert state.action_to_string(python_mcts(game).step(state)) == "drop d1"
    assert state.action_to_string(native_mcts(game).step_with_policy(state)[1]) == "drop d1"


def test_kuhn_poker_has_the_states_and_information_sets_of_openspiel_s_own(engine):
    def census(game):
        states = get_all_states.get_all_states(game, to_string=lambda state: state.history_str()).values()
        sets = collections.Counter(
            state.information_state_string() for state in states if not state.is_terminal()
        )
        ends = collections.Counter(tuple(np.sign(state.returns())) for state in states if state.is_terminal())
        return sorted(sets.values()), ends

    assert census(registered(Kuhn, engine)) == census(pyspiel.load_game("kuhn_poker"))


def test_cfr_solves_matching_pennies_since_neither_seat_sees_the_other_s_coin():
    game = registered(Matching)
    assert after(game, 0).information_state_string(1) == after(game, 1).information_state_string(1)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(20):
        solver.evaluate_and_update_policy()
    assert exploitability.exploitability(game, solver.average_policy()) < 0.05
    assert solver.average_policy().action_probability_array == pytest.approx(0.5, abs=0.05)


def test_a_roll_is_a_chance_node_with_its_true_odds():
    state = after(registered(Wager), 3)
    assert state.chance_outcomes() == [(outcome, 1 / 6) for outcome in range(6)]
    assert [state.child(outcome).returns()[0] for outcome in range(6)] == [-1, -1, 1, -1, -1, -1]


def test_rolls_before_and_after_a_question_are_each_decided_once():
    game = registered(Raid)
    state = after(game, 0, 0, 0)
    for text in ("number 0", "raid", "outcome 5", "yes", "outcome 1", "yes", "outcome 0"):
        state.apply_action(state.string_to_action(text))
    seen = rl.observer(Raid).split(state.observation_tensor(0))
    assert (seen["rolls"][:3].tolist(), seen["gold"].tolist()) == ([6, 2, 0], [5, 0, 0])


def test_a_sample_keeps_the_seat_s_information_and_varies_the_rest(engine):
    state, dice = after(registered(Kuhn, engine), 0, 0), random.Random(1)
    samples = [state.resample_from_infostate(0, dice.random) for _ in range(12)]
    assert {each.information_state_string(0) for each in samples} == {state.information_state_string(0)}
    assert all(each.observation_tensor(0) == state.observation_tensor(0) for each in samples)
    assert len({tuple(each.observation_tensor(1)) for each in samples}) == 2


def test_its_information_set_search_calls_a_bet_with_the_king():
    game = registered(Kuhn)
    dice = np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, dice), 2, 30, random_state=dice)
    state = after(game, 1, 1, 1)
    assert rl.observer(Kuhn).split(state.observation_tensor(1))["hands"][0].tolist() == [0, 0, 1]
    assert state.action_to_string(bot.step(state)) == "bet yes"


def test_a_copy_plays_on_identically_in_another_process():
    game = registered(Raid)
    state = after(game, 2, 1, 0, 6, 1)
    script = (
        "import pickle, sys, playtable\nfrom tests.engine.games import Raid\n"
        "playtable.rl.openspiel_game(Raid, engine='interpreted')\n"
        "state = pickle.load(sys.stdin.buffer).child(4)\n"
        "print(state.observation_tensor(), state.legal_actions())"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(state), capture_output=True, check=True
    )
    twin = state.child(4)
    assert run.stdout.decode().strip() == f"{twin.observation_tensor()} {twin.legal_actions()}"
    assert state.is_chance_node()


def test_an_illegal_action_raises_and_changes_nothing():
    state = after(registered("tic-tac-toe"), 4)
    for action in (4, 9, -5):
        with pytest.raises(IllegalAction):
            state.apply_action(action)
    assert (state.history(), len(state.legal_actions())) == ([4], 8)


def test_a_fault_names_the_author_s_line(engine):
    with pytest.raises(RulesFault, match=r"test_batched.py:\d+: ZeroDivisionError"):
        after(registered(Pit, engine), 1, 1)


@pytest.mark.parametrize(("name", "message"), [("chess", "already has"), ("my game(x=1)", "letters, digits")])
def test_an_unsuitable_name_is_refused(name, message):
    with pytest.raises(UsageError, match=message):
        registered(Wager, name=name)


def test_its_bot_plays_one_of_our_states_and_can_be_seated():
    pytest.importorskip("llvmlite")
    state = played(
        rl.observer("connect-four", engine="compiled").game,
        "drop a1",
        "drop g1",
        "drop b1",
        "drop g2",
        "drop c1",
    )
    bot = playtable.bot(rl.openspiel_bot(native_mcts, seed=1))
    assert str(bot.choose(state)) == "drop d1"


def test_its_bot_cannot_foresee_a_roll():
    game = playtable.load(Wager, engine="interpreted")
    states = [game.start(1, chance=[face]) for face in (1, 4, 6)]
    assert len({rl.openspiel_bot(python_mcts).choose(state) for state in states}) == 1


def test_its_bot_gives_the_same_action_whatever_it_has_not_seen():
    game = playtable.load(Matching, engine="interpreted")
    choices = [
        [str(rl.openspiel_bot(native_mcts, seed).choose(played(game, hidden))) for seed in range(6)]
        for hidden in ("hide yes", "hide no")
    ]
    assert choices[0] == choices[1]
    assert len(set(choices[0])) == 2


def test_its_bot_can_take_up_a_move_that_has_already_rolled():
    game = playtable.load(Raid, engine="interpreted")
    state = played(game, "number 0", "raid", chance=[[0, 1, 2, 3], 6])
    handed = []

    class Spy:
        def step(self, state):
            handed.append(state)
            return state.legal_actions()[1]

    assert str(rl.openspiel_bot(lambda *_: Spy()).choose(state)) == "yes"
    fought = handed[0].child(handed[0].legal_actions()[1]).child(1)
    assert rl.observer(Raid).split(fought.observation_tensor(0))["rolls"][:3].tolist() == [6, 2, 0]


class Truce(Game):
    """Both win if the first seat names 700, which random games all but never do."""

    @move(over={"number": range(5_000)})
    def name_(self, number: int) -> None:
        self.finish(winners=[0, 1] if number == 700 else [0])


def test_a_game_in_which_both_may_win_is_not_called_zero_sum():
    assert registered(Truce).get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
    with pytest.raises(UsageError, match="zero_sum=False"):
        after(registered(Truce, name="declared_truce", zero_sum=True), 700).returns()


@needs_shared
def test_kuhn_poker_with_stakes_is_worth_an_eighteenth_to_the_second_seat():
    game = registered(str(PROTOTYPES / "kuhn.py"), name="staked_kuhn")
    assert (game.min_utility(), game.max_utility(), game.utility_sum()) == (-2, 2, 0)
    solver = cfr.CFRPlusSolver(game)
    for _ in range(25):
        solver.evaluate_and_update_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [solver.average_policy()] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=0.004)
    assert len(solver.average_policy().state_lookup) == 12


def test_information_state_tensors_tell_apart_just_what_the_strings_do():
    states = get_all_states.get_all_states(
        registered(Kuhn), include_terminals=False, to_string=lambda state: state.history_str()
    ).values()
    pairs = {(state.information_state_string(), tuple(state.information_state_tensor())) for state in states}
    assert len(pairs) == len(dict(pairs)) == len({tensor for _, tensor in pairs}) == 12


def test_a_tensor_that_is_not_offered_raises():
    with pytest.raises(UsageError, match="no information-state tensor"):
        after(registered("tic-tac-toe")).information_state_tensor(0)


def test_the_public_observer_knows_no_card_and_a_playthrough_runs():
    game = registered(Kuhn)
    public = game.make_py_observer(pyspiel.IIGObservationType(True, True, pyspiel.PrivateInfoType.NONE))
    assert len({public.string_from(after(game, *deal), 0) for deal in [(0, 0), (1, 1), (2, 0)]}) == 1
    assert "Returns()" in generate_playthrough.playthrough(game.get_type().short_name, None, seed=1)


def test_a_game_is_copied_and_pickled_and_seating_a_bot_leaves_it_as_registered():
    game = registered("tic-tac-toe", zero_sum=False)
    rl.openspiel_bot(python_mcts).choose(playtable.load("tic-tac-toe", engine="interpreted").start(1))
    for twin in (
        copy.deepcopy(game),
        pickle.loads(pickle.dumps(game)),
        pyspiel.load_game("playtable_tic_tac_toe"),
    ):
        assert len(twin.new_initial_state().legal_actions()) == 9
        assert twin.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM


@pytest.mark.parametrize("rules", [Kuhn, Matching, "tic-tac-toe"])
def test_a_seated_bot_meets_the_information_states_of_the_registered_game(rules):
    game = registered(rules, max_actions=3)
    states = get_all_states.get_all_states(game, include_terminals=False, to_string=lambda s: s.history_str())
    has_tensor = game.get_type().provides_information_state_tensor

    def known(state):
        return state.information_state_string(), has_tensor and tuple(state.information_state_tensor())

    class Spy:
        def step(self, state):
            assert known(state) in map(known, states.values())
            return state.legal_actions()[-1]

    bot = playtable.bot(rl.openspiel_bot(lambda game, seat: Spy()), seed=1)
    state = playtable.load(rules, engine="interpreted", max_actions=3).start(1)
    while state.result is None:
        state.apply(bot.choose(state))
    assert len(state.history) > 1
