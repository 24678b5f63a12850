"""Moves: what is offered, in which order, and what a subclass may change."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import pytest

from playtable.errors import IllegalAction
from playtable.rules import Board, Cell, Cells, Game, Grid, Phase, Seat, Turn, move
from tests.rules.playing import course, legal, loaded, play, start


class Nim(Game):
    def __init__(self, heap: int = 5) -> None:
        super().__init__()
        self.heap = heap

    def counts(self) -> range:
        return range(1, min(3, self.heap) + 1)

    @move(legal=counts, over={"count": range(1, 4)})
    def take(self, count: int) -> None:
        self.heap -= count
        if self.heap == 0:
            self.finish(winner=self.current)


def test_legal_narrows_the_declared_values(engine):
    state = start(Nim, engine)
    assert legal(state) == ["take 1", "take 2", "take 3"]
    assert legal(play(state, "take 3")) == ["take 1", "take 2"]


def test_an_illegal_action_changes_nothing(engine):
    state = start(Nim, engine, "take 3")
    with pytest.raises(IllegalAction):
        state.apply("take 3")
    assert play(state, "take 2").result.winners == (1,)


def test_parameters_of_init_are_options(engine):
    assert legal(start(Nim, engine, heap=1)) == ["take 1"]


class Misere(Nim):
    def counts(self) -> range:
        return range(1, min(2, self.heap) + 1)

    def take(self, count: int) -> None:
        self.heap -= count
        if self.heap == 0:
            self.finish(winner=self.seat_after(self.current))


def test_a_subclass_overrides_a_move_and_its_legal_without_declaring_them_again(engine):
    state = start(Misere, engine)
    assert legal(state) == ["take 1", "take 2"]
    assert play(state, "take 2", "take 2", "take 1").result.winners == (1,)


class Menu(Game):
    def __init__(self, cheats: bool = False) -> None:
        self.cheats = cheats
        self.lit = False

    @property
    def is_lit(self) -> bool:
        return self.lit

    @move(legal=lambda game: not game.lit)
    def light_lamp(self) -> None:
        self.lit = True

    @move(legal=is_lit, name="snuff")
    def put_out(self) -> None:
        self.lit = False

    def untidy(self) -> Iterator[int]:
        yield from (3, 1, 3, 1, 1, 1)

    @move(legal=untidy, over={"size": range(4)}, notation=lambda size: "x" * size)
    def bet(self, size: int) -> None:
        self.finish(scores=[size, 0])

    @move
    def pass_(self) -> None:
        self.finish(scores=[0, 0])

    @move(when=lambda game: game.cheats)
    def cheat(self) -> None:
        self.finish(winner=self.current)


def test_actions_come_in_written_order_sorted_and_without_repeats(engine):
    assert legal(start(Menu, engine)) == ["light-lamp", "bet x", "bet xxx", "pass"]


def test_legal_may_be_a_lambda_or_a_property(engine):
    state = start(Menu, engine, "light-lamp")
    assert legal(state)[0] == "snuff"
    assert legal(play(state, "snuff"))[0] == "light-lamp"


def test_when_leaves_a_move_out_of_the_numbering(engine):
    assert loaded(Menu, engine).action_count == 1 + 1 + 4 + 1
    assert loaded(Menu, engine, cheats=True).action_count == 1 + 1 + 4 + 1 + 1
    assert legal(start(Menu, engine, cheats=True))[-1] == "cheat"


class Lottery(Game):
    """Each of five actions, of three sorts, is won by a seat of its own."""

    players = 5

    def __init__(self) -> None:
        self.board = Board[Seat](Grid(2, 1))

    @move
    def plain(self) -> None:
        self.finish(winner=0)

    def cells(self) -> Cells:
        return self.board.empty

    @move(legal=cells)
    def place(self, cell: Cell) -> None:
        self.finish(winner=1 + cell.x)

    @move(legal=lambda game: [4, 3, 4, 4, 4, 4])
    def crown(self, seat: Seat) -> None:
        self.finish(winner=seat)


def test_playouts_pick_evenly_among_actions_however_often_legal_repeats_them(engine):
    wins = Counter(loaded(Lottery, engine).playouts(1500, seed=1).returns.argmax(axis=1).tolist())
    # 300 each, and four standard deviations are 62.
    assert all(abs(wins[seat] - 300) < 62 for seat in range(5))


class Long(Game):
    @move(legal=lambda game: [number * 7 % 40 for number in range(80)], over={"number": range(40)})
    def say(self, number: int) -> None:
        self.finish()


def test_a_long_untidy_list_is_sorted_too(engine):
    assert legal(start(Long, engine)) == [f"say {number}" for number in range(40)]


class Shop(Game):
    def __init__(self) -> None:
        self.coins = 0

    @move
    def buy(self) -> None:
        self.coins += 1

    @move
    def sell(self) -> None:
        self.coins += 10

    def is_closed(self) -> bool:
        return self.coins >= 2

    phases = (Phase("open", moves=(buy,), end_if=is_closed, next="late"), Phase("late", moves=(sell,)))


class LongerHours(Shop):
    def is_closed(self) -> bool:
        return self.coins >= 6

    def buy(self) -> None:
        super().buy()
        self.coins += 1


class NoSelling(Shop):
    sell = None

    def buy(self) -> None:
        self.coins += 1

    phases = (Phase("open", moves=(buy,), turn=Turn(max_moves=2)),)


def test_inherited_phases_use_the_subclass_s_hooks_and_moves(engine):
    assert course(start(LongerHours, engine), 4) == "buy0 buy1 buy0 sell1"


def test_a_subclass_may_drop_a_move_and_list_its_own_override(engine):
    state = start(NoSelling, engine)
    assert legal(state) == ["buy"]
    assert course(state, 3) == "buy0 buy0 buy1"


@dataclass
class Race(Game):
    goal: int = 2
    steps: list[int] = field(init=False, default_factory=lambda: [0, 0])

    @move
    def run(self) -> None:
        self.steps[self.current] += 1
        if self.steps[self.current] == self.goal:
            self.finish(winner=self.current)


def test_a_game_may_be_a_dataclass_whose_fields_are_its_options(engine):
    assert course(start(Race, engine, goal=3), 9) == "run0 run1 run0 run1 run0"


class Configured(Game):
    def __init__(self, actions: int = 2) -> None:
        self.turns = 0
        self.turn = Turn(max_moves=actions, on_end=self.count)

    def count(self) -> None:
        self.turns += 1
        if self.turns == 2:
            self.finish()

    @move
    def roll_(self) -> None:
        self.roll()


def test_init_may_build_the_turn_from_options_and_bound_methods(engine):
    assert course(start(Configured, engine, actions=3), 9) == "roll0 roll0 roll0 roll1 roll1 roll1"
    assert course(start(Configured, engine, actions=3), 9) == "roll0 roll0 roll0 roll1 roll1 roll1"
