"""The search in games with secrets."""

import pytest

import playtable
from playtable.rules import Game, Secret, Turn, move
from tests.engine.playing import play
from tests.engine.secret_games import Guessing, Partners, Pennies


def choices(state, spec, count):
    return {str(playtable.bot(spec, seed=seed).choose(state)) for seed in range(count)}


def test_a_lucky_guess_is_not_taken_for_a_proof(engine):
    state = playtable.load(Guessing, engine=engine).start(1, chance=[2])
    state.apply("wait")
    assert choices(state, "mcts:200", 3) == {"leave"}


def test_an_opponent_is_not_imagined_to_see_a_secret_answer(engine):
    # Hiding wins three times in four, and would always lose to a seat that saw the coins.
    state = playtable.load(Pennies, options={"odds": 2}, engine=engine).start(1)
    assert choices(state, "mcts:300", 3) == {"hide"}


class Raid(Game):
    """Seat 0 stays home for a draw, or raids. A raid wins unless seat 1 guards, which costs it nothing."""

    def __init__(self) -> None:
        self.plans = [Secret(self, range(3), seen_by=seat) for seat in self.seats]

    @move(legal=lambda game: range(2 + game.current), over={"plan": range(3)})
    def order(self, plan: int) -> None:
        self.plans[self.current].set(plan)

    def settle(self) -> None:
        if self.plans[0].show() == 0:
            self.finish()
        self.finish(winner=int(self.plans[1].show() == 2))

    turn = Turn(simultaneous=True, on_end=settle)


def test_an_opponent_is_not_imagined_to_answer_a_sealed_choice_at_random():
    state = playtable.load(Raid, engine="interpreted").start(1)
    assert choices(state, "mcts:300", 3) == {"order 0"}


def test_partners_count_on_each_other(engine):
    state = playtable.load(Partners, engine=engine).start(1)
    assert choices(state, "mcts:300", 2) == {"name 3"}


class Cheating(Game):
    @move(bots=False)
    def cheat(self) -> None:
        self.finish(winner=self.current)

    @move(over={"side": range(2)})
    def resign(self, side: int) -> None:
        self.finish(winner=self.seat_after(self.current))


def test_neither_bots_nor_playouts_make_a_move_that_is_not_for_them():
    game = playtable.load(Cheating, engine="interpreted")
    assert "cheat" not in choices(game.start(1), "random", 20) | choices(game.start(1), "mcts:20", 3)
    assert (game.playouts(50, seed=1).returns[:, 0] == -1).all()


class Brittle(Game):
    answers = (range(3),)

    @move
    def share(self) -> None:
        parts = self.choose_number(0, "How many parts?", 0, 2, secret=True)
        self.finish(scores=[self.choose_number(1, "How much?", 1, 2) // parts, 1])


def test_a_fault_that_only_a_guess_leads_to_has_a_record_that_repeats_it(engine):
    state = play(playtable.load(Brittle, engine=engine).start(1), "share", "number 2")
    with pytest.raises(playtable.RulesFault, match="ZeroDivisionError") as caught:
        playtable.bot("mcts:50", seed=1).choose(state)
    assert len(caught.value.record["actions"]) == 3
    with pytest.raises(playtable.RulesFault, match="ZeroDivisionError"):
        playtable.replay(caught.value.record, state.game)
