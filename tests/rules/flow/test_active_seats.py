"""Stages, simultaneous turns and seats that are called in."""

import itertools

import pytest

from playtable.errors import IllegalAction, RulesFault
from playtable.rules import Game, Phase, Seat, Stage, Turn, move
from tests.rules.playing import course, legal, loaded, play, start


class Rummy(Game):
    def __init__(self) -> None:
        self.stock = 1

    @move(legal=lambda game: game.stock > 0)
    def draw(self) -> None:
        self.stock -= 1

    @move
    def meld(self) -> None: ...

    @move
    def stop(self) -> None:
        self.end_stage()

    @move
    def quit(self) -> None:
        self.end_turn()
        self.end_stage()

    @move
    def discard(self) -> None: ...

    turn = Turn(
        stage="draw",
        stages=(
            Stage("draw", moves=(draw,), next="meld"),
            Stage("meld", moves=(meld, stop, quit), max_moves=None, next="discard"),
            Stage("discard", moves=(discard,), max_moves=2),
        ),
    )
    phases = (Phase("deal", shared=False, next="play"), Phase("play"))


def test_a_turn_goes_through_its_stages(engine):
    state = start(Rummy, engine)
    assert legal(state) == ["draw"]
    assert legal(play(state, "draw", "meld", "meld")) == ["meld", "stop", "quit"]
    assert course(play(state, "stop"), 2) == "discard0 discard0"
    assert state.seat == 1


def test_a_stage_with_no_legal_move_is_passed_over(engine):
    assert legal(start(Rummy, engine, "draw", "quit")) == ["meld", "stop", "quit"]


def test_end_turn_abandons_the_stages_that_are_left(engine):
    assert start(Rummy, engine, "draw", "quit").seat == 1


class Auction(Game):
    players = 3

    def __init__(self) -> None:
        self.bids = [0, 0, 0]

    def close(self) -> None:
        if self.turn_number == 2:
            self.finish(scores=self.bids)

    turn = Turn(simultaneous=True, on_end=close)

    def affordable(self) -> range:
        return range(1, self.current + 2)

    @move(legal=affordable, over={"amount": range(1, 4)})
    def bid(self, amount: int) -> None:
        self.bids[self.current] += amount


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_simultaneous_seats_act_in_any_order(engine, order):
    state = start(Auction, engine)
    for _ in range(2):
        for place, seat in enumerate(order):
            assert sorted(state.seats) == sorted(order[place:])
            state.apply(f"bid {seat + 1}", seat=seat)
    assert state.result.scores == (2, 4, 6)


def test_each_simultaneous_seat_has_its_own_legal_moves(engine):
    state = start(Auction, engine)
    assert [len(legal(state, seat)) for seat in (2, 0, 1, 0)] == [3, 1, 2, 1]
    assert state.seat == 0


def test_a_simultaneous_seat_cannot_act_twice(engine):
    state = start(Auction, engine)
    state.apply("bid 1", seat=1)
    with pytest.raises(IllegalAction):
        state.apply("bid 1", seat=1)


def test_simultaneous_seats_are_listed_round_from_the_turn_s_owner(engine):
    assert list(start(Auction, engine, "bid 1", "bid 1", "bid 1").seats) == [1, 2, 0]


class Relay(Game):
    """All are active, but each can run only after the seat above it. Seat 0 never can."""

    players = 4

    def __init__(self) -> None:
        self.baton = 3

    turn = Turn(simultaneous=True, on_end=lambda game: game.finish())

    @move(legal=lambda game: 0 < game.current == game.baton)
    def run(self) -> None:
        self.baton -= 1


def test_an_active_seat_with_no_move_waits_for_the_others(engine):
    state = start(Relay, engine)
    assert list(state.seats) == [3]
    assert course(state, 9) == "run3 run2 run1"
    assert state.result.outcome == "draw"
    assert loaded(Relay, engine).playouts(2, seed=1).lengths.tolist() == [3, 3]


class Duel(Game):
    players = 3

    def __init__(self) -> None:
        self.entered = 0

    def others(self) -> list[Seat]:
        return [seat for seat in self.seats if seat != self.current]

    @move
    def wait(self) -> None: ...

    @move
    def attack(self) -> None:
        self.activate(self.others(), "react")

    @move(ends_turn=True)
    def charge(self) -> None:
        self.activate(self.others(), "react")

    @move
    def lend(self) -> None:
        self.activate([2], moves=2)

    @move
    def accept(self) -> None: ...

    @move
    def counter(self, seat: Seat) -> None:
        self.activate([seat], "react")

    @move
    def deflect(self) -> None:
        self.activate([self.current], "pay")
        self.end_stage()

    @move
    def halt(self) -> None:
        self.end_turn()

    @move
    def slay(self, seat: Seat) -> None:
        self.eliminate(seat)

    @move
    def tell(self) -> None:
        self.finish(scores=[self.current, self.turn_owner, self.entered])

    @move
    def pay(self) -> None: ...

    def enter(self) -> None:
        self.entered = 10 * self.entered + self.current

    turn = Turn(
        max_moves=3,
        stages=(
            Stage("react", moves=(accept, counter, deflect, halt, slay, tell), on_begin=enter),
            Stage("pay", moves=(pay,)),
        ),
    )


def test_pitfall_13_nested_reactions_resolve_in_order_and_the_turn_resumes(engine):
    state = start(Duel, engine, "attack")
    assert list(state.seats) == [1, 2]
    state.apply("counter 1", seat=2)
    assert list(state.seats) == [1]
    assert list(play(state, "counter 2").seats) == [2]
    assert course(state, 5) == "accept2 accept1 wait0 wait0 wait1"


def test_called_seats_act_before_a_turn_ends_at_its_limit(engine):
    assert course(start(Duel, engine, "wait", "wait", "attack"), 3) == "accept1 accept2 wait1"


def test_called_seats_act_before_the_same_move_s_end_turn(engine):
    assert course(start(Duel, engine, "charge"), 3) == "accept1 accept2 wait1"


def test_a_called_seat_s_end_turn_sends_the_others_away(engine):
    assert course(start(Duel, engine, "attack", "halt"), 1) == "wait1"


def test_without_a_stage_a_called_seat_has_the_phase_s_moves(engine):
    assert course(start(Duel, engine, "lend"), 5) == "wait2 wait2 wait0 wait0 wait1"


def test_end_stage_ends_the_stage_in_which_the_move_was_made(engine):
    assert course(start(Duel, engine, "attack", "deflect"), 3) == "pay1 accept2 wait0"


def test_an_eliminated_seat_stops_being_active(engine):
    assert course(start(Duel, engine, "attack", "slay 2"), 3) == "wait0 wait0 wait1"


def test_current_is_the_acting_seat_in_a_stage_s_moves_and_on_begin(engine):
    state = start(Duel, engine, "wait", "wait", "wait", "attack")
    assert play(state, "tell").result.scores == (2, 1, 20)


class Careless(Game):
    @move
    def misspell(self) -> None:
        self.activate([1], "mian")

    @move
    def omit(self) -> None:
        self.activate([1])

    @move
    def starve(self) -> None:
        self.activate([1], moves=0)

    turn = Turn(stage="main", stages=(Stage("main", moves=(misspell, omit, starve)),))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("misspell", 'no stage "mian". Did you mean "main"'),
        ("omit", "this phase has no moves. Name a stage"),
        ("starve", "`moves=0`. Give at least 1"),
    ],
)
def test_a_call_that_could_do_nothing_is_a_fault(engine, action, message):
    with pytest.raises(RulesFault, match=message):
        start(Careless, engine, action)
