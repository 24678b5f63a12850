"""Observations: what they hold, what they hide, and that both engines give the same."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

import playtable
from playtable import UsageError, rl
from playtable.rules import Game, move
from tests.bagel.files import MARKET, POND
from tests.bagel.writing import sample_file
from tests.engine.games import Auction, Uncompilable
from tests.engine.secret_games import AskedBids
from tests.rl.games import Kuhn, Zoo, played, random_states


def look(state, seat):
    observer = rl.observer(state.game)
    return {name: part.tolist() for name, part in observer.split(observer.observe(state, seat)).items()}


def interpreted(game, **arguments):
    return playtable.load(game, engine="interpreted", **arguments)


def marked(state, seat, part):
    """The labels of a part's entries that are not zero."""
    labels = rl.observer(state.game).parts[part].labels
    return [label for label, value in zip(labels, look(state, seat)[part], strict=True) if value]


def test_a_board_has_a_plane_for_my_pieces_and_then_the_next_seats():
    state = played(interpreted("connect-four"), "drop a1", "drop a2", "drop d1")
    for seat, (mine, theirs) in enumerate([([[0, 0], [0, 3]], [[1, 0]]), ([[1, 0]], [[0, 0], [0, 3]])]):
        board = np.array(look(state, seat)["board"])
        assert board.shape == (6, 7, 2)
        assert [np.argwhere(board[..., plane]).tolist() for plane in (0, 1)] == [mine, theirs]
    assert [(look(state, seat)["seat"], look(state, seat)["to_act"]) for seat in (0, 1)] == [
        ([1, 0], [0, 1]),
        ([0, 1], [1, 0]),
    ]


def test_a_piece_s_owner_is_counted_from_the_observer():
    state = interpreted("checkers").start(1)
    own_men = [np.array(look(state, seat)["board"])[..., 0] for seat in (0, 1)]
    assert [men.sum(axis=1).tolist() for men in own_men] == [
        [4, 4, 4, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 4, 4, 4],
    ]


@pytest.fixture(scope="module")
def zoo(engine):
    return rl.observer(Zoo, engine=engine).game


def test_every_kind_of_attribute_has_its_form(zoo):
    state = played(zoo, "tend b1", "weather rain", "yes", "tend a2", "weather hail", "yes")
    seen = look(state, 1)
    assert seen["pens.hunger"] == [[0, 2, 0], [1, 0, 0]]
    assert (seen["pens.keeper"][0][1], seen["pens.keeper"][1][0]) == ([0, 0, 1], [1, 0, 0])
    assert (seen["pens.type"][0][1], seen["pens.type"][1][0]) == ([0, 1], [1, 0])
    sides = rl.observer(zoo).parts["fences"].labels
    assert [(y, x, sides[side]) for y, x, side in np.argwhere(seen["fences"])] == [
        (0, 0, "right"),
        (0, 1, "left"),
    ]
    expected = {
        "gate": [[0, 0, 0], [1, 0, 0]],
        "visited": [[0, 1, 0], [1, 0, 0]],
        "coins": [11, 20, 1],
        "prices": [7, 6, 7],
        "weather": [0, 0, 1],
        "past": [0, 1, 1],
        "past.order": [0, 1, 0.5],
        "past.last": [0, 0, 1],
        "past.size": [2],
        "tally": [0, 1, 1],
        "gear": [0, 1],
        "rainfall": [0.5],
        "record": [0],
        "record.is_set": [1],
        "toll.coins": [3],
        "toll.payer": [1, 0, 0],
        "takings.size": [2],
    }
    assert {name: seen[name] for name in expected} == expected
    assert seen["takings"][:3] == [1, 3, 0]
    assert np.flatnonzero(seen["mask"]).tolist() == [1, 3, 40]
    assert marked(state, 1, "mood") == ["busy"]


def test_options_private_attributes_and_text_are_left_out():
    observer = rl.observer(Zoo)
    assert not {"days", "grid", "_diary", "headline"} & set(observer.parts)
    assert observer.omitted == {"headline": "it is text made during play"}
    assert "`headline` is left out" in str(observer)


def test_a_seat_observes_only_the_cards_and_secrets_that_it_knows(zoo):
    state = played(zoo, "tend a1", "weather sun", "no", chance=[[3, 1, 0, 2], 3])
    seen = [look(state, seat) for seat in range(3)]
    assert [each["stall"] for each in seen] == [[0, 0, 0], [0, 0, 1], [0, 0, 0]]
    assert [each["deck.order"] for each in seen] == [[0.5, 0, 0], [0, 0, 0], [0, 0, 0]]
    assert [each["wish"] for each in seen] == [[0, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert [(each["deck.size"], each["stall.size"], each["wish.is_set"]) for each in seen] == [
        ([3], [1], [1])
    ] * 3


def test_a_pending_question_shows_its_move_its_answers_so_far_and_who_is_asked(zoo):
    assert look(zoo.start(1), 0)["question"] == [0]
    state = played(zoo, "tend b1", "weather hail")
    asked, other = look(state, 1), look(state, 2)
    assert (asked["question"], asked["question.answered"], asked["question.move"]) == ([1], [1], [1])
    assert (asked["to_act"], asked["turn_owner"], other["to_act"]) == ([1, 0, 0], [0, 0, 1], [0, 0, 1])
    assert marked(state, 2, "question.arguments") == ["b1"]
    assert (
        marked(state, 2, "question.last_answer") == marked(state, 2, "question.answers") == ["weather hail"]
    )
    assert marked(state, 2, "forecast") == ["hail"]
    assert [marked(state, seat, "question.options") for seat in (1, 2)] == [["no", "yes"], []]


def test_a_secret_answer_is_observed_only_by_whoever_gave_it():
    low, high = (played(interpreted(AskedBids), "auction", f"number {bid}") for bid in (1, 4))
    assert [look(low, seat) == look(high, seat) for seat in range(3)] == [False, True, True]


def test_all_who_may_act_at_once_are_marked_with_their_stage():
    state = interpreted(Auction).start(1)
    state.apply("bid 2", seat=1)
    assert look(state, 0)["to_act"] == [1, 1, 1]
    assert [marked(state, seat, "stage") for seat in range(3)] == [["bidding"], ["paying"], ["bidding"]]


def test_hearts_shows_my_hand_first_the_cards_played_and_the_suits_that_others_lack():
    states = list(random_states(interpreted("hearts"), seed=3, most=45))
    state, rules = states[-1], states[-1].rules
    labels = np.array(rl.observer(state.game).parts["hands"].labels)
    plays = [(seat, str(action).split()[1]) for seat, action in state.history[12:]]
    assert set(marked(state, 2, "pack.loose")) == {card for _, card in plays}
    assert labels[np.array(look(state, 2)["hands"][0]) > 0].tolist() == list(map(str, rules.hands[2]))
    voids = {
        (seat, plays[place - place % 4][1][1])
        for place, (seat, card) in enumerate(plays)
        if card[1] != plays[place - place % 4][1][1]
    }
    assert voids
    for seat, suit in voids:
        possible = labels[np.array(look(state, (seat - 1) % 4)["hands.possible"][1]) > 0]
        assert not [card for card in possible if card[1] == suit]


def test_a_json_grid_is_planes_with_my_pieces_first():
    state = interpreted(POND).start(1)
    for _ in range(3):
        state.apply(state.legal_actions()[-1])
    cells = state.view()["position"]["table"]["holders"]
    for seat in (0, 1):
        mine = {f"{'abcd'[x]}{y + 1}" for y, x in np.argwhere(np.array(look(state, seat)["pond"])[..., 0])}
        assert mine == {cell for cell, pieces in cells.items() if pieces == [f"frog[{seat}]"]} != set()


def test_a_json_game_shows_my_holder_first_with_counts_of_the_hidden_and_every_state():
    states = (each for seed in range(20) for each in random_states(interpreted(sample_file("phases")), seed))
    state = next(
        each
        for each in states
        if any((seen := look(each, 1))["hand[0]"]) and len({*seen["score.points"]}) > 1
    )
    table = state.view(1)["position"]["table"]
    holders, seen = table["holders"], look(state, 1)
    assert marked(state, 1, "hand[0]") == sorted(holders["hand[1]"]) != []
    assert (seen["stock.size"], sum(seen["stock"])) == ([holders["stock"]["hidden"]], 0)
    assert seen["score.points"] == [holders[f"personalBoard[{seat}]"][2][1]["points"] for seat in (1, 0)]
    assert seen["meta.turns"] == [table["meta"]["turns"]]


def test_deals_that_differ_only_in_others_cards_look_the_same():
    first, second = (interpreted(Kuhn).start(1, chance=[deal]) for deal in ([0, 1, 2], [0, 2, 1]))
    assert (look(first, 0) == look(second, 0), look(first, 1) == look(second, 1)) == (True, False)


@pytest.mark.parametrize("game", ["connect-four", Zoo, Kuhn, MARKET])
def test_both_engines_observe_the_same(game):
    pytest.importorskip("llvmlite")
    observer = rl.observer(game, engine="compiled")
    compiled, plain = (random_states(each, seed=5) for each in (observer.game, interpreted(game)))
    for one, other in zip(compiled, plain, strict=True):
        for seat in range(observer.game.players):
            assert np.array_equal(observer.observe(one, seat), observer.observe(other, seat))
            assert all(map(np.array_equal, observer.features(one, seat), observer.features(other, seat)))
        assert one._interpreted is None


def test_a_state_of_an_ordinary_load_can_be_observed_too(engine):
    state = played(playtable.load("connect-four", engine=engine, max_actions=150), "drop c1")
    assert rl.observer("connect-four").observe(state).nonzero()[0].tolist() == [5, 85, 86, 88]


def test_layouts_and_action_numbers_are_the_same_in_another_process():
    script = (
        "import playtable\n"
        "for name in ('hearts', 'checkers'):\n"
        "    observer = playtable.rl.observer(name, engine='interpreted')\n"
        "    state = observer.game.start(7)\n"
        "    print(observer.digest, observer.observe(state).sum(), *observer.mask(state).nonzero()[0])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    for name, line in zip(("hearts", "checkers"), run.stdout.splitlines(), strict=True):
        observer = rl.observer(name, engine="interpreted", max_actions=40)
        state = observer.game.start(7)
        numbers = " ".join(str(action.number) for action in state.legal_actions())
        assert line == f"{observer.digest} {observer.observe(state).sum()} {numbers}"


def test_an_observer_survives_pickling():
    observer = rl.observer("tic-tac-toe", engine="interpreted")
    twin, state = pickle.loads(pickle.dumps((observer, played(observer.game, "place b2"))))
    assert np.array_equal(twin.observe(state), observer.observe(state))


def test_a_game_that_does_not_compile_is_observed_under_cpython():
    pytest.importorskip("llvmlite")
    with pytest.warns(playtable.FallbackWarning, match="eval"):
        game = rl.observer(Uncompilable).game
    assert (game.engine, look(game.start(1), 0)["stones"]) == ("interpreted", [4])


class Abacus(Game):
    def __init__(self) -> None:
        self.beads = np.zeros((2, 3), np.int8)

    @move(over={"rod": range(3)})
    def slide(self, rod: int) -> None:
        self.beads[self.current, rod] += 1
        self.total = self.beads.sum()
        if self.total == 4:
            self.finish()


def test_numpy_s_arrays_and_numbers_are_observed():
    seen = look(played(interpreted(Abacus), "slide 2", "slide 0", "slide 2"), 0)
    assert (seen["beads"], seen["total"]) == ([[0, 0, 2], [1, 0, 0]], [3])


class Vast(Game):
    @move(legal=lambda game: [(0, 0)], over={"row": range(10_000), "column": range(10_000)})
    def mark(self, row: int, column: int) -> None:
        self.finish()


def test_mistakes_say_what_to_do():
    observer = rl.observer("tic-tac-toe", engine="interpreted")
    *_, over = random_states(observer.game, seed=1)
    for mistake, message in [
        (lambda: observer.observe("a1"), "looks at a state"),
        (lambda: observer.observe(over, 2), "no seat 2"),
        (lambda: observer.mask(over), "game is over"),
        (lambda: observer.observe(interpreted("connect-four").start(1)), "Make its own"),
        (lambda: observer.split(np.zeros(5)), r"23 numbers .* shape \(5,\)"),
        (lambda: rl.observer(observer.game, players=2), "already loaded"),
        (lambda: rl.observer(Vast), "100,000,000 different actions"),
    ]:
        with pytest.raises(UsageError, match=message):
            mistake()


@pytest.mark.parametrize(
    ("function", "module", "package"),
    [
        (rl.pettingzoo_env, "pettingzoo", "pettingzoo"),
        (rl.pettingzoo_parallel_env, "pettingzoo", "pettingzoo"),
        (rl.gymnasium_env, "gymnasium", "gymnasium"),
        (rl.openspiel_game, "pyspiel", "open_spiel"),
        (rl.openspiel_bot, "pyspiel", "open_spiel"),
    ],
)
def test_a_missing_extra_names_the_install_command(monkeypatch, function, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(UsageError, match=f"pip install {package}$"):
        function("tic-tac-toe")
