"""Results, and the cut-off."""

import pytest

from playtable.errors import RulesFault
from playtable.rules import Game, move
from tests.rules.playing import course, loaded, play, start


class Endings(Game):
    players = 3

    @move
    def wait(self) -> None: ...

    @move
    def one(self) -> None:
        self.finish(winner=0, details={"by": "knockout"})

    @move
    def team(self) -> None:
        self.finish(winners=[2, 0])

    @move
    def together(self) -> None:
        self.finish(winners=self.seats)

    @move
    def draw(self) -> None:
        self.finish()

    @move
    def best(self) -> None:
        self.finish(scores=[1.5, -2.0, 1.5])

    @move
    def level(self) -> None:
        self.finish(scores=(4 for _ in self.seats))

    @move
    def lowest(self) -> None:
        self.finish(winner=1, scores=[9, 1, 5])

    @move
    def doom(self) -> None:
        self.lose(scores=[1, 2, 3])

    @move
    def caught(self) -> None:
        try:
            self.finish(winner=2)
        except Exception:
            self.finish(winner=1)

    @move
    def short(self) -> None:
        self.finish(scores=[1, 2])

    @move
    def keyed(self) -> None:
        self.finish(scores={2: 1, 0: 5, 1: 3})

    @move
    def miskeyed(self) -> None:
        self.finish(scores={1: 5, 2: 3, 3: 1})

    @move
    def stranger(self) -> None:
        self.finish(winner=-1)


@pytest.mark.parametrize(
    ("action", "outcome", "winners", "scores", "returns"),
    [
        ("one", "win", (0,), None, (1, -1, -1)),
        ("team", "win", (0, 2), None, (1, -1, 1)),
        ("together", "win", (0, 1, 2), None, (1, 1, 1)),
        ("draw", "draw", (), None, (0, 0, 0)),
        ("best", "win", (0, 2), (1.5, -2, 1.5), (1, -1, 1)),
        ("keyed", "win", (0,), (5, 3, 1), (1, -1, -1)),
        ("level", "draw", (), (4, 4, 4), (0, 0, 0)),
        ("lowest", "win", (1,), (9, 1, 5), (-1, 1, -1)),
        ("doom", "loss", (), (1, 2, 3), (-1, -1, -1)),
        ("caught", "win", (2,), None, (-1, -1, 1)),
    ],
)
def test_each_way_to_end_gives_its_result(engine, action, outcome, winners, scores, returns):
    state = start(Endings, engine, action)
    result = state.result
    assert (result.outcome, result.winners, result.scores, result.returns) == (
        outcome,
        winners,
        scores,
        returns,
    )
    assert not state.seats


def test_details_are_the_game_s_own_account(engine):
    assert start(Endings, engine, "one").result.details == {"by": "knockout"}


@pytest.mark.parametrize(
    ("action", "message"),
    [("short", "`scores` has 2 entries"), ("miskeyed", "keys are not the seats"), ("stranger", "no seat -1")],
)
def test_a_result_that_does_not_fit_the_table_is_a_fault(engine, action, message):
    with pytest.raises(RulesFault, match=message):
        start(Endings, engine, action)


def test_a_game_is_cut_off_at_max_actions(engine):
    state = start(Endings, engine, max_actions=3)
    assert course(state, 9) == "wait0 wait1 wait2"
    assert (state.result.outcome, state.result.returns) == ("cut-off", (0, 0, 0))


def test_a_win_on_the_last_allowed_action_stands(engine):
    assert play(start(Endings, engine, max_actions=3), "wait", "wait", "one").result.outcome == "win"


class Solitaire(Game):
    players = 1

    def setup(self) -> None:
        if self.roll(2) == 1:
            self.lose()

    @move
    def clear(self) -> None:
        self.finish(winner=0)


def test_a_game_may_end_in_set_up(engine):
    assert start(Solitaire, engine, chance=[1]).result.outcome == "loss"
    batch = loaded(Solitaire, engine).playouts(40, seed=1)
    assert set(zip(batch.lengths.tolist(), batch.returns[:, 0].tolist(), strict=True)) == {(0, -1), (1, 1)}


class Named(Game):
    @move
    def win(self) -> None:
        self.finish(winner="red")


def test_a_winner_that_is_no_seat_is_a_fault():
    with pytest.raises(RulesFault, match="'red' is not one"):
        start(Named, "interpreted", "win")
