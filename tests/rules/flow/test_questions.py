"""Questions in the middle of a move or a hook."""

import enum
import io
from dataclasses import dataclass

import pytest

import playtable
from playtable.errors import IllegalAction, RulesFault
from playtable.rules import Board, Cell, Game, Grid, Phase, Seat, Turn, move
from tests.rules.playing import course, legal, loaded, play, start


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Card:
    def __init__(self, name: str, worth: int) -> None:
        self.name = name
        self.worth = worth


class Quiz(Game):
    answers = (Colour, Card, Cell, range(10), bool, "left", "right")

    def __init__(self) -> None:
        self.board = Board[Seat](Grid(2, 1))
        self.cards = [Card("ace", 1), Card("king", 10), Card("ace", 100)]

    def report(self, score: int) -> None:
        self.finish(scores=[score, self.current])

    @move
    def colour(self) -> None:
        self.report(self.choose(1, "Which colour?", [Colour.BLUE, Colour.RED]).value)

    @move
    def forced(self) -> None:
        self.report(self.choose(0, "Which cell?", self.board.topology.column(1)).x)

    @move
    def side(self) -> None:
        self.report(len(self.choose(0, "Which way?", ("right", "left"))))

    @move
    def maybe(self) -> None:
        card = self.may_choose(0, "Play a card?", self.cards[1:])
        self.report(-1 if card is None else card.worth)

    @move
    def nothing(self) -> None:
        self.report(-1 if self.may_choose(0, "Play a card?", self.cards[:0]) is None else 0)

    @move
    def number(self) -> None:
        self.report(self.choose_number(0, "How many?", 2, 4))

    @move
    def sure(self) -> None:
        self.report(7 if self.confirm(1, "Sure?") else 8)

    @move(over={"least": range(5), "most": range(5)})
    def several(self, least: int, most: int) -> None:
        cards = self.choose_several(0, "Discard", self.cards, at_least=least, at_most=most)
        self.report(sum(card.worth for card in cards))

    @move
    def empty(self) -> None:
        self.choose(0, "Which?", self.cards[:0])

    @move
    def backwards(self) -> None:
        self.choose_number(0, "How many?", 1, 0)

    @move
    def huge(self) -> None:
        self.choose_number(0, "How many?", 9, 10)


@pytest.mark.parametrize(
    ("action", "seat", "offered", "scores"),
    [
        ("colour", 1, ["colour red", "colour blue"], [1, 2]),
        ("forced", 0, ["cell b1"], [1]),
        ("side", 0, ["left", "right"], [4, 5]),
        ("maybe", 0, ["skip", "card ace", "card king"], [-1, 100, 10]),
        ("number", 0, ["number 2", "number 3", "number 4"], [2, 3, 4]),
        ("sure", 1, ["no", "yes"], [8, 7]),
    ],
)
def test_a_question_offers_its_answers_and_returns_the_one_taken(engine, action, seat, offered, scores):
    state = start(Quiz, engine, action)
    assert (list(state.seats), legal(state)) == ([seat], offered)
    results = [play(state.copy(), answer).result.scores for answer in offered]
    assert results == [(score, 0) for score in scores]


def test_may_choose_with_nothing_to_pick_is_not_asked(engine):
    assert start(Quiz, engine, "nothing").result.scores[0] == -1


def test_while_a_question_is_open_no_move_is_legal(engine):
    state = start(Quiz, engine, "colour")
    for seat in (0, 1):
        with pytest.raises(IllegalAction):
            state.apply("sure", seat=seat)


def test_an_answer_has_one_number_wherever_it_is_offered(engine):
    numbers = [
        {str(answer): answer.number for answer in start(Quiz, engine, action).legal_actions()}["card king"]
        for action in ("maybe", "several 1 1")
    ]
    assert numbers[0] == numbers[1]


def test_choose_several_offers_done_from_at_least_and_stops_at_most(engine):
    state = start(Quiz, engine, "several 1 2")
    assert legal(state) == ["card ace", "card ace #2", "card king"]
    assert legal(play(state, "card ace")) == ["done", "card ace", "card king"]
    assert play(state.copy(), "done").result.scores[0] == 1
    assert play(state, "card ace").result.scores[0] == 101


def test_choose_several_stops_when_nothing_is_left(engine):
    assert start(Quiz, engine, "several 0 4", "card king", "card ace", "card ace").result.scores[0] == 111


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("empty", "`choose` was given nothing to choose from"),
        ("backwards", "`choose_number` was given no numbers: from 1 to 0"),
        ("huge", "`choose` was offered 10, but it is declared from 0 to 9"),
        ("several 4 4", "needs 4 picks but was given 3 options"),
        ("several 2 1", "`at_most=1`, below `at_least=2`"),
    ],
)
def test_a_question_that_cannot_be_answered_is_a_fault(engine, action, message):
    with pytest.raises(RulesFault, match=message):
        start(Quiz, engine, action)


@dataclass(frozen=True)
class Bury:
    seat: Seat


class Worded(Game):
    answers = {"paint": Colour, "bury": Bury, "": (bool, "top", "bottom"), "order": [(1, 2), (2, 1)]}  # noqa: RUF012

    @move
    def go(self) -> None:
        self.choose(0, "", [Colour.RED])
        self.choose(0, "", [Bury(1)])
        self.choose(0, "", ["top"])
        self.choose(0, "", [(2, 1)])
        self.confirm(0, "")


def test_a_mapping_gives_each_kind_of_answer_its_word(engine):
    assert course(start(Worded, engine), 6) == "go0 paint red0 bury 10 top0 order 2 10 no0"


class Forgetful(Game):
    answers = (Seat,)

    @move
    def point(self) -> None:
        self.choose(0, "At whom?", self.seats)

    @move
    def paint(self) -> None:
        self.choose(0, "Which?", Colour)

    @move
    def agree(self) -> None:
        self.confirm(0, "Sure?")


def test_seats_as_answers_are_written_as_seats(engine):
    assert legal(start(Forgetful, engine, "point")) == ["seat 0", "seat 1"]


@pytest.mark.parametrize(("action", "kind"), [("paint", "Colour"), ("agree", "bool")])
def test_an_undeclared_answer_says_what_to_declare(engine, action, kind):
    with pytest.raises(RulesFault, match=rf"`answers = \({kind},\)`"):
        start(Forgetful, engine, action)


class Chain(Game):
    """Seats may counter each other in turn, to any depth. Only seat 1 lacks the card for it."""

    players = 3
    answers = ("counter",)

    def __init__(self) -> None:
        self.hands = [["counter", "counter"], [], ["counter", "counter"]]
        self.resolved = 0

    def stands(self, caster: Seat) -> bool:
        seat = self.seat_after(caster)
        while seat != caster:
            card = self.may_choose(seat, "Counter it?", self.hands[seat], always=True)
            if card is not None:
                self.hands[seat].remove(card)
                stood = self.stands(seat)
                self.resolved = 10 * self.resolved + seat + 1
                if stood:
                    return False
            seat = self.seat_after(seat)
        return True

    @move
    def cast(self) -> None:
        stood = self.stands(self.current)
        if self.turn_number == 2:
            self.finish(scores=[self.resolved, int(stood), len(self.hands[0])])


def test_pitfall_13_nested_questions_resolve_innermost_first_and_the_turn_resumes(engine):
    state = start(Chain, engine, "cast")
    asked = []
    for answer in ("skip", "counter", "counter", "skip", "skip"):
        asked.append(state.seat)
        state.apply(answer)
    assert asked == [1, 2, 0, 1, 2]
    assert course(state, 3) == "cast1 skip2 skip0"
    assert state.result.scores == (13, 1, 1)


def test_pitfall_13_being_asked_need_not_betray_a_hand(engine):
    state = start(Chain, engine, "cast")
    assert (state.seat, legal(state)) == (1, ["skip"])


class Curious(Game):
    """Asks in every hook, and keeps the answers as digits."""

    answers = range(1, 10)

    def __init__(self) -> None:
        self.digits = 0

    def ask(self, digit: int) -> None:
        self.digits = 10 * self.digits + self.choose_number(digit % 2, "Say it", digit, digit)

    def setup(self) -> None:
        self.ask(1)

    def first(self) -> Seat:
        self.ask(3)
        return 1

    @move(legal=lambda game: game.digits > 10_000)
    def go(self) -> None:
        self.ask(6)
        self.end_phase()

    def on_stuck(self) -> None:
        self.ask(5)

    phases = (
        Phase(
            "main",
            moves=(go,),
            on_begin=lambda game: game.ask(2),
            turn=Turn(first_seat=first, on_begin=lambda game: game.ask(4), on_end=lambda game: game.ask(7)),
            on_end=lambda game: game.ask(8),
            next="last",
        ),
        Phase("last", on_begin=lambda game: game.finish(scores=[game.digits, 0])),
    )


def test_set_up_and_every_hook_may_ask_and_each_runs_once(engine):
    state = start(Curious, engine)
    seats = [step[-1] for step in course(state, 20).replace("number ", "").split()]
    assert "".join(seats) == "101011010"
    assert state.result.scores[0] == 12345678


def test_playouts_answer_every_question_and_count_each_as_an_action(engine):
    batch = loaded(Curious, engine).playouts(2, seed=1)
    assert (batch.lengths.tolist(), batch.returns.tolist()) == ([9, 9], [[1, -1], [1, -1]])


def test_a_game_is_cut_off_in_the_middle_of_a_move_too(engine):
    state = start(Curious, engine, max_actions=6)
    assert course(state, 20).endswith("go1")
    assert state.result.outcome == "cut-off"
    assert loaded(Curious, engine, max_actions=6).playouts(1, seed=1).lengths.tolist() == [6]


class Gamble(Game):
    answers = (range(1, 1001), bool)

    @move
    def throw(self) -> None:
        first = self.roll(1000)
        self.choose(0, "You rolled this", [first])
        self.confirm(1, "Go on?")
        self.finish(scores=[first, self.roll(1000)])


@pytest.mark.parametrize("seed", range(3))
def test_a_roll_before_a_question_is_not_drawn_again(engine, seed):
    state = start(Gamble, engine, "throw", seed=seed)
    (shown,) = legal(state)
    assert shown == f"number {play(state, shown, 'yes').result.scores[0]:.0f}"


def test_scripted_chance_is_used_once_across_questions(engine):
    assert start(Gamble, engine, "throw", "number 5", "no", chance=[5, 6]).result.scores == (5, 6)


def test_a_waiting_state_replays_from_its_record(engine):
    state = start(Gamble, engine, "throw")
    again = playtable.replay(play(state, *legal(state)).record(), engine=engine)
    assert course(again, 9) == course(state, 9)
    assert again.result == state.result


calls = io.StringIO()  # A change to one of Python's own objects goes unnoticed.


class Unsteady(Game):
    answers = (range(100),)

    @move
    def go(self) -> None:
        calls.write(".")
        self.choose(0, "Which?", [calls.tell()])


def test_rules_that_depend_on_a_global_are_told_so():
    state = start(Unsteady, "interpreted", "go")
    with pytest.raises(RulesFault, match="asked a different question when it was run again"):
        state.apply(legal(state)[0])
