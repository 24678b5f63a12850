"""Turns and phases: who moves next, with which moves, and in what order the hooks run."""

import pytest

from playtable.errors import RulesFault
from playtable.rules import Game, Phase, Seat, Stage, Turn, move
from tests.rules.playing import course, legal, loaded, play, start


class Limits(Game):
    turn = Turn(min_moves=2, max_moves=3)

    @move
    def work(self) -> None: ...

    @move(free=True)
    def look(self) -> None: ...

    @move(ends_turn=True)
    def rest(self) -> None: ...

    @move(ends_turn=True, free=True)
    def done(self) -> None: ...

    @move(free=True)
    def sneak(self) -> None:
        self.end_turn()

    @move
    def tell(self) -> None:
        self.finish(scores=[self.moves_made, self.turn_number])


def test_a_turn_ends_at_max_moves(engine):
    assert course(start(Limits, engine), 7) == "work0 work0 work0 work1 work1 work1 work0"


def test_free_moves_do_not_count(engine):
    assert start(Limits, engine, "look", "work", "look", "look", "work", "tell").result.scores == (2, 1)


def test_a_turn_ending_move_is_offered_once_the_turn_would_have_its_min_moves(engine):
    state = start(Limits, engine)
    assert not {"rest", "done"} & set(legal(state))
    assert {"rest", "done"} & set(legal(play(state, "work"))) == {"rest"}
    assert {"rest", "done"} <= set(legal(play(state, "work")))
    assert play(state, "done").seat == 1
    assert play(state, "work", "rest").seat == 0


def test_end_turn_before_min_moves_is_a_fault_that_names_the_limit(engine):
    with pytest.raises(RulesFault, match="`min_moves=2`"):
        start(Limits, engine, "work", "sneak")
    assert start(Limits, engine, "work", "work", "sneak").seat == 1


class Budget(Game):
    players = 3

    def __init__(self) -> None:
        self.points = 0

    def refill(self) -> None:
        self.points = self.turn_number

    turn = Turn(
        max_moves=None,
        on_begin=refill,
        end_if=lambda game: game.points == 0,
        first_seat=lambda game: 1,
        next_seat=lambda game: (game.turn_owner + 2) % 3,
    )

    @move
    def spend(self) -> None:
        self.points -= 1


def test_a_turn_follows_its_own_order_and_end_condition(engine):
    assert course(start(Budget, engine), 7) == "spend1 spend0 spend0 spend2 spend2 spend2 spend1"


class Market(Game):
    def __init__(self) -> None:
        self.coins = 0

    @move
    def wait(self) -> None:
        self.coins += 1

    @move
    def leave(self) -> None:
        self.end_phase()

    @move
    def trade(self) -> None: ...

    @move(name="wait")
    def wait_with_interest(self) -> None:
        self.coins += 10

    @move
    def dawn(self) -> None:
        self.end_phase()

    @move
    def tell(self) -> None:
        self.finish(scores=[self.coins, len(self.phase or "")])

    def pay(self) -> None:
        self.coins += 100

    phases = (
        Phase("night", moves=(dawn,), shared=False),
        Phase("income", start=True, shared=False, on_begin=pay, next="day"),
        Phase("day", moves=(trade,), next="bank"),
        Phase("bank", moves=(wait_with_interest,), turn=Turn(max_moves=2), next="night"),
    )


def test_play_starts_in_the_start_phase_and_passes_through_one_with_only_opening_steps(engine):
    assert start(Market, engine, "tell").result.scores == (100, len("day"))


def test_a_phase_adds_its_moves_to_the_shared_ones(engine):
    assert legal(start(Market, engine)) == ["wait", "leave", "trade", "tell"]


def test_a_phase_s_move_replaces_the_shared_one_of_its_name(engine):
    state = start(Market, engine, "wait", "leave")
    assert legal(state) == ["leave", "wait", "tell"]
    assert play(state, "wait", "tell").result.scores[0] == 111


def test_a_phase_s_turn_replaces_the_game_s(engine):
    state = start(Market, engine, "leave")
    assert [play(state, "wait").seat for _ in range(3)] == [1, 0, 0]


def test_a_phase_may_leave_the_shared_moves_out(engine):
    assert legal(start(Market, engine, "leave", "leave")) == ["dawn"]


def test_with_no_next_play_goes_on_in_no_phase(engine):
    state = start(Market, engine, "leave", "leave", "dawn")
    assert legal(state) == ["wait", "leave", "tell"]
    assert play(state.copy(), "tell").result.scores[1] == 0
    with pytest.raises(RulesFault, match="play is in no phase"):
        state.apply("leave")


class Chronicle(Game):
    """Writes a digit for each hook that runs."""

    def __init__(self) -> None:
        self.events = 0

    def note(self, digit: int) -> None:
        self.events = 10 * self.events + digit

    def setup(self) -> None:
        self.note(1)

    @move
    def act(self) -> None:
        self.end_phase()
        self.note(5)

    def following(self) -> str:
        self.note(8)
        return "last"

    def tell(self) -> None:
        self.finish(scores=[self.events, 0])

    phases = (
        Phase(
            "first",
            on_begin=lambda game: game.note(2),
            turn=Turn(
                stage="only",
                stages=(Stage("only", moves=(act,), on_begin=lambda game: game.note(3), next="only"),),
                on_begin=lambda game: game.note(4),
                on_end=lambda game: game.note(6),
            ),
            on_end=lambda game: game.note(7),
            next=following,
        ),
        Phase("last", on_begin=tell),
    )


def test_hooks_run_in_the_documented_order(engine):
    assert start(Chronicle, engine, "act").result.scores[0] == 12345678


(
    BY_MOVE,
    BY_CONDITION,
    BY_TURN_END,
    BY_CONDITION_AT_TURN_END,
    BY_TURN_BEGIN,
    BY_PHASE_BEGIN,
    WITH_END_TURN,
    THROUGH_AUTOMATIC,
    THROUGH_FINISHED,
    TO_ITSELF,
    TO_FIRST_SEAT,
    TO_OWN_ORDER,
    TO_SIMULTANEOUS,
    WITH_GIVE_TURN,
    WITH_ELIMINATION,
) = range(1, 16)


class Changes(Game):
    """Phase "a" ends in the way that a die says, in or after the second turn."""

    players = 4

    def __init__(self) -> None:
        self.way = 0
        self.over = False

    def setup(self) -> None:
        self.way = self.roll(15)

    def open_phase(self) -> None:
        if self.way == BY_PHASE_BEGIN:
            self.end_phase()

    def open_turn(self) -> None:
        if self.way == BY_TURN_BEGIN and self.turn_number == 3:
            self.end_phase()

    @move(free=True)
    def a(self) -> None:
        way = self.way if self.turn_number == 2 else 0
        if way == BY_CONDITION:
            self.over = True
        elif way in (BY_MOVE, WITH_END_TURN):
            self.end_phase()
        elif way == THROUGH_AUTOMATIC:
            self.end_phase(next="automatic")
        elif way == THROUGH_FINISHED:
            self.end_phase(next="finished")
        elif way == TO_ITSELF:
            self.end_phase(next="a")
        elif way == TO_FIRST_SEAT:
            self.end_phase(next="led")
        elif way == TO_OWN_ORDER:
            self.end_phase(next="backwards")
        elif way == TO_SIMULTANEOUS:
            self.end_phase(next="together")
        elif way == WITH_GIVE_TURN:
            self.give_turn(1)
            self.end_phase(next="led")
        elif way == WITH_ELIMINATION:
            self.eliminate(2)
            self.end_phase()
        if way not in (BY_MOVE, BY_CONDITION):
            self.end_turn()

    def close_turn(self) -> None:
        if self.turn_number == 2:
            if self.way == BY_TURN_END:
                self.end_phase()
            self.over = self.over or self.way == BY_CONDITION_AT_TURN_END

    @move
    def b(self) -> None: ...

    phases = (
        Phase(
            "a",
            moves=(a,),
            on_begin=open_phase,
            turn=Turn(on_begin=open_turn, on_end=close_turn),
            end_if=lambda game: game.over,
            next="b",
        ),
        Phase("automatic", next="b"),
        Phase("finished", moves=(a,), end_if=lambda game: True, next="b"),
        Phase("led", moves=(b,), turn=Turn(first_seat=lambda game: 0)),
        Phase("backwards", moves=(b,), turn=Turn(next_seat=lambda game: (game.turn_owner + 3) % 4)),
        Phase(
            "together",
            moves=(b,),
            turn=Turn(simultaneous=True, on_end=lambda game: game.end_phase()),
            next="b",
        ),
        Phase("b", moves=(b,)),
    )


@pytest.mark.parametrize(
    ("way", "order"),
    [
        (BY_MOVE, "a0 a1 b2 b3 b0 b1 b2"),
        (BY_CONDITION, "a0 a1 b2 b3 b0 b1 b2"),
        (BY_TURN_END, "a0 a1 b2 b3 b0 b1 b2"),
        (BY_CONDITION_AT_TURN_END, "a0 a1 b2 b3 b0 b1 b2"),
        (WITH_END_TURN, "a0 a1 b2 b3 b0 b1 b2"),
        (THROUGH_AUTOMATIC, "a0 a1 b2 b3 b0 b1 b2"),
        (THROUGH_FINISHED, "a0 a1 b2 b3 b0 b1 b2"),
        (BY_PHASE_BEGIN, "b0 b1 b2 b3 b0 b1 b2"),
        (BY_TURN_BEGIN, "a0 a1 b3 b0 b1 b2 b3"),  # Seat 2's turn has begun, so it has had it.
        (TO_ITSELF, "a0 a1 a2 a3 a0 a1 a2"),
        (TO_FIRST_SEAT, "a0 a1 b0 b1 b2 b3 b0"),
        (TO_OWN_ORDER, "a0 a1 b0 b3 b2 b1 b0"),
        (TO_SIMULTANEOUS, "a0 a1 b2 b3 b0 b1 b3"),
        (WITH_GIVE_TURN, "a0 a1 b1 b2 b3 b0 b1"),
        (WITH_ELIMINATION, "a0 a1 b3 b0 b1 b3 b0"),
    ],
)
def test_pitfall_11_the_exact_order_of_seats_across_every_kind_of_phase_change(engine, way, order):
    assert course(start(Changes, engine, chance=[way]), 7) == order


class Survival(Game):
    players = 3
    turn = Turn(max_moves=2)

    @move
    def wait(self) -> None: ...

    @move
    def oust(self, seat: Seat) -> None:
        self.eliminate(seat)

    @move
    def favour(self, seat: Seat) -> None:
        self.give_turn(seat)

    @move
    def tell(self) -> None:
        self.finish(winners=self.remaining, scores=[self.seat_after(seat) for seat in self.seats])


def test_an_eliminated_seat_gets_no_turn(engine):
    assert course(start(Survival, engine, "oust 1"), 4) == "wait0 wait2 wait2 wait0"


def test_eliminating_oneself_ends_the_turn(engine):
    assert start(Survival, engine, "oust 0").seat == 1


def test_a_turn_given_to_an_eliminated_seat_passes_on(engine):
    assert start(Survival, engine, "favour 1", "oust 1").seat == 2


def test_remaining_and_seat_after_leave_the_eliminated_out(engine):
    result = start(Survival, engine, "oust 1", "tell").result
    assert (result.winners, result.scores) == ((0, 2), (2, 2, 0))


def test_eliminating_the_last_seat_loses_for_all(engine):
    assert start(Survival, engine, "oust 1", "oust 2", "oust 0").result.outcome == "loss"


class Dry(Game):
    def __init__(self) -> None:
        self.left = [1, 3]

    @move(legal=lambda game: game.left[game.current] > 0)
    def drink(self) -> None:
        self.left[self.current] -= 1


def test_a_stuck_position_is_called_stuck(engine):
    result = start(Dry, engine, "drink", "drink").result
    assert (result.outcome, result.details) == ("stuck", {"stuck": 0})


class Skipping(Dry):
    turn = Turn(min_moves=1)

    def on_stuck(self) -> None:
        self.end_turn()

    def check_end(self) -> None:
        if sum(self.left) == 0:
            self.finish(winner=self.current)


def test_on_stuck_may_pass_the_turn_whatever_min_moves_is(engine):
    state = start(Skipping, engine)
    assert course(state, 9) == "drink0 drink1 drink1 drink1"
    assert state.result.winners == (1,)
    assert loaded(Skipping, engine).playouts(2, seed=1).lengths.tolist() == [4, 4]


class DeadEnds(Game):
    @move
    def loop(self) -> None:
        self.end_phase(next="idle")

    @move
    def stop(self) -> None:
        self.end_phase()

    @move
    def stray(self) -> None:
        self.end_phase(next="idel")

    @move
    def far(self) -> None:
        self.give_turn(2)

    phases = (Phase("main", moves=(loop, stop, stray, far)), Phase("idle", next="idle"))


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("loop", "10,000 turns or phases have passed with no move"),
        ("stop", 'The phase "main" has ended, but it has no `next`'),
        ("stray", 'no phase "idel". Did you mean "idle"'),
        ("far", "no seat 2. Seats run from 0 to 1"),
    ],
)
def test_a_flow_with_nowhere_to_go_is_a_fault(engine, action, message):
    with pytest.raises(RulesFault, match=message):
        start(DeadEnds, engine, action)
