"""The search mixes its sealed choices, and guesses so as to learn."""

from collections import Counter
from pathlib import Path

import pytest

import playtable
from playtable.rules import Game, Secret, Turn, move
from tests.engine.playing import play
from tests.engine.sampling.games import marks

STAKES = ((0, -1, 2), (1, 0, -5), (-2, 5, 0))
"""To the first seat. Each sign is played in proportion to what is at stake between the two others."""
EQUILIBRIUM = (5 / 8, 2 / 8, 1 / 8)


class Signs(Game):
    """Scissors win 5 from paper, rock 2 from scissors, and paper 1 from rock."""

    def __init__(self) -> None:
        self.signs = [Secret(self, range(3), seen_by=seat) for seat in self.seats]

    @move(over={"sign": range(3)})
    def throw(self, sign: int) -> None:
        self.signs[self.current].set(sign)

    def settle(self) -> None:
        won = STAKES[self.signs[0].show()][self.signs[1].show()]
        self.finish(returns=[won, -won])

    turn = Turn(simultaneous=True, on_end=settle)


class AskedSigns(Game):
    answers = (range(3),)

    def setup(self) -> None:
        first, second = (self.choose_number(seat, "Which sign?", 0, 2, secret=True) for seat in self.seats)
        self.finish(returns=[STAKES[first][second], -STAKES[first][second]])

    @move
    def wait(self) -> None:
        pass


@pytest.mark.parametrize(
    ("rules", "engine", "count"), [(Signs, "compiled", 300), (AskedSigns, "interpreted", 40)]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_unequal_stakes_are_played_in_the_proportions_of_the_equilibrium(rules, engine, count, seat):
    state = playtable.load(rules, engine=engine).start(1)
    if seat:
        state.apply(state.legal_actions()[2])
    spec = "mcts:200" if engine == "compiled" else "mcts:60"
    signs = Counter(int(str(playtable.bot(spec, seed).choose(state))[-1]) for seed in range(count))
    for sign, share in enumerate(EQUILIBRIUM):
        assert signs[sign] / count == pytest.approx(share, abs=3 * (share * (1 - share) / count) ** 0.5)
    assert len(signs) == 3


MASTERMIND = Path(__file__).parents[2] / "examples" / "mastermind.py"


def test_a_guess_at_a_code_fits_the_marks_so_far_and_splits_the_rest_well():
    game, lengths = playtable.load(MASTERMIND, options={"pegs": 3, "colours": 5}, engine="compiled"), []
    for seed in range(6):
        state, bot = game.start(seed), playtable.bot("mcts:200", seed)
        while state.result is None:
            state.apply(bot.choose(state))
        rows = state.rules.rows
        for index, row in enumerate(rows):
            assert all(
                marks(list(old.guess), list(row.guess)) == (old.black, old.white) for old in rows[:index]
            )
        assert len(set(rows[0].guess)) > 1
        lengths.append(len(rows))
    assert max(lengths) <= 5


class Lock(Game):
    """Three dials are set one at a time. Then the lock says how many of them are right."""

    players = 1
    answers = (range(3),)

    def __init__(self) -> None:
        self.code = [Secret(self, range(3)) for _ in range(3)]

    def setup(self) -> None:
        for dial in self.code:
            dial.roll()

    @move
    def attempt(self) -> None:
        settings = [self.choose_number(0, "Set the next dial", 0, 2) for _ in self.code]
        right = sum(setting == dial.value for setting, dial in zip(settings, self.code, strict=True))
        self.log(f"{right} right.")
        if right == 3:
            self.finish(winner=0)
        if self.turn_number == 8:
            self.lose()


def test_a_guess_may_be_made_one_answer_at_a_time():
    state = playtable.load(Lock, engine="interpreted").start(chance=[3, 1, 2])
    play(state, "attempt", *["number 0"] * 3, "attempt", *["number 1"] * 3)
    bot = playtable.bot("mcts:12", seed=1)
    while state.result is None:
        state.apply(bot.choose(state))
    assert state.result.winners == (0,) and state.rules.turn_number <= 6
    assert bot.simulations == 0


class Whodunit(Game):
    """Name the one culprit among 32, or lose. First you may ask about any bit of its number."""

    players = 1

    def __init__(self) -> None:
        self.culprit = Secret(self, range(32))

    def setup(self) -> None:
        self.culprit.roll()

    @move(over={"bit": range(5)})
    def ask(self, bit: int) -> None:
        self.log(f"It is {self.culprit.value >> bit & 1}.")

    @move(over={"suspect": range(32)})
    def accuse(self, suspect: int) -> None:
        self.finish(winners=[0]) if suspect == self.culprit.value else self.lose()


def test_a_guess_that_could_lose_waits_for_the_questions_that_make_it_sure():
    state, bot = playtable.load(Whodunit, engine="interpreted").start(1), playtable.bot("mcts:40", seed=1)
    while state.result is None:
        state.apply(bot.choose(state))
    assert state.result.winners == (0,) and len(state.history) == 6
