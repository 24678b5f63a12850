"""Rules that are put together wrongly are refused at load, with the place and a remedy."""

# Several of these games make, on purpose, the slips that a linter warns of.
# ruff: noqa: RUF012

import linecache
import re
from dataclasses import dataclass
from typing import Annotated

import pytest

import playtable
from playtable.errors import RulesError, UsageError
from playtable.rules import Board, Cell, Game, Grid, Phase, Seat, Stage, Turn, move
from tests.rules.playing import course, start


class Base(Game):
    @move
    def go(self) -> None: ...

    def helper(self) -> None: ...

    def needs_more(self, seat: Seat) -> None: ...


def refusal(rules):
    with pytest.raises(RulesError) as caught:
        playtable.load(rules, engine="interpreted")
    return str(caught.value)


def having(**attributes):
    return type("Faulty", (Base,), attributes)


def stages(*listed, **settings):
    return {"turn": Turn(stages=listed, **settings)}


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"players": 0}, "`players` must be a number or a range, from 1 to 62"),
        ({"players": range(2, 10**12)}, "`players` must be a number or a range"),
        ({"players": (2, 4)}, "`players` must be a number or a range"),
        ({"default_players": 3}, "`default_players` must be one of"),
        ({"lookahead": -1}, "`lookahead` is -1"),
        ({"go": None}, "this game has no moves"),
        ({"turn": 0}, "`turn` must be a Turn. Keep a turn counter under another name"),
        ({"phases": Phase("a")}, "`phases` must be a tuple of Phase. With only one, end it with a comma"),
        ({"phases": ("a", "b")}, "`phases` must be a tuple of Phase"),
        ({"phases": (Phase("a"), Phase("a"))}, 'needs a name of its own, and "a" is not one'),
        ({"phases": (Phase(""),)}, "needs a name of its own"),
        ({"phases": (Phase("a", start=True), Phase("b", start=True))}, "several phases have `start=True`"),
        ({"phases": (Phase("deal", next="dael"),)}, 'no phase "dael". Did you mean "deal"?'),
        ({"phases": (Phase("a", next=Phase("b")),)}, '`next` of phase "a" must be a phase\'s name or a'),
        ({"phases": (Phase("a", moves=Base.go),)}, "`moves` must be a tuple of methods"),
        ({"phases": (Phase("a", moves=("go",)),)}, "List the method itself, without quotes"),
        ({"phases": (Phase("a", moves=(Base.helper,)),)}, "`helper` is listed in `moves`, but it is not"),
        (
            {"phases": (Phase("a", on_begin="helper"),)},
            "must be a function of the game alone, but it is 'helper'",
        ),
        ({"phases": (Phase("a", end_if=lambda: True),)}, "`<lambda>` takes ()"),
        ({"turn": Turn(on_end=Base.needs_more)}, "`on_end` of a turn must be a function of the game alone"),
        ({"turn": Turn(on_end=Board(Grid(1, 1)).fill)}, "`fill` belongs to one Board"),
        ({"turn": Turn(first_seat=0)}, "but it is 0.\n    Give a method that takes only `self`, or `lambda"),
        ({"turn": Turn(max_moves=0)}, "`max_moves` is 0"),
        ({"turn": Turn(min_moves=2)}, "`max_moves` is 1. It must be None, or at least 1 and at least `min_"),
        ({"turn": Turn(min_moves=None)}, "`min_moves` is None"),
        ({"turn": Turn(min_moves=1, simultaneous=True)}, "a `simultaneous` turn cannot have `min_moves`"),
        ({"turn": Turn(stages=Stage("s"))}, "`stages` must be a tuple of Stage"),
        (stages(Stage("s"), Stage("s")), "each of `stages` needs a name of its own"),
        (stages(Stage("draw"), stage="drwa"), 'no stage "drwa". Did you mean "draw"?'),
        (stages(Stage("s"), stage=Stage("s")), "a stage is referred to by its name"),
        (stages(Stage("s", next="elsewhere")), 'no stage "elsewhere". Choose from: s.'),
        (stages(Stage("s", max_moves=0)), "`max_moves` is 0"),
        ({"answers": (int,)}, "an entry of `answers` cannot be numbered: `int` has no fixed set"),
        ({"answers": (Seat, range(9))}, "`answers` has `int` twice"),
        ({"answers": {bool: "say"}}, "the keys of `answers` are the words"),
        ({"answers": (range(2**41),)}, "different actions, and the limit is 1,099,511,627,776"),
        ({"current": 0}, "`self.current` is kept by Playtable and cannot be set"),
    ],
)
def test_a_faulty_declaration_is_refused(attributes, message):
    assert message in refusal(having(**attributes))


@dataclass(frozen=True)
class Unmade:
    rank: int


class Nameless:
    def __init__(self, rank):
        self.rank = rank


def is_even(game) -> bool: ...


def taking(annotation, **settings):
    def act(self, value) -> None: ...

    if annotation is not None:
        act.__annotations__["value"] = annotation
    return having(act=move(**settings)(act))


@pytest.mark.parametrize(
    ("annotation", "settings", "message"),
    [
        (None, {}, "the values of `value` cannot be numbered: it has no annotation"),
        (int, {}, '`int` has no fixed set of values.\n    List them: `@move(over={"value": range(1, 4)})`'),
        (list[Seat], {}, "`list` has no fixed set of values"),
        (Seat | str, {}, "has no fixed set of values"),
        ("Undefined", {}, "a name that is not defined at the top of the module"),
        (Cell, {}, "the game has no board after `__init__`"),
        (Nameless, {}, "no `Nameless` exists after `__init__`"),
        (Unmade, {}, "and for its field `rank`, `int` has no fixed set of values"),
        (Annotated[int, range(10**7)], {}, "would offer 10,000,000 actions at once"),
        (int, {"over": {"valeu": [1]}}, 'no parameter of `act`. Did you mean "value"?'),
        (int, {"over": range(3)}, "`over` of `act` must name its parameters"),
        (int, {"over": {"value": {1, 2}}}, "a set has no fixed order"),
        (int, {"over": {"value": []}}, "it needs from 1 to 1,000,000 values"),
        (int, {"over": {"value": 3}}, "`3` is neither a type nor a list of values"),
        (int, {"over": {"value": [[1], [2]]}}, "one of its values is a list, so use a tuple"),
        (int, {"over": {"value": lambda: [1]}}, "its function must take only the game"),
        (Nameless, {"over": {"value": [Nameless(1), Nameless(2)]}}, 'are all written "nameless"'),
        (Seat, {"legal": [0, 1]}, "a function of the game alone that returns the legal arguments, but it is"),
        (Seat, {"legal": lambda game, seat: True}, "`<lambda>` takes (game, seat)"),
        (Seat, {"legal": is_even}, "`legal` of `act` returns a bool. Return the arguments"),
        (Seat, {"notation": lambda game, seat: ""}, "a function of the move's arguments, without the game"),
        (Seat, {"notation": lambda seat: "it"}, 'two legal actions would both be written "act it"'),
        (Seat, {"weight": -1}, "`weight` of `act` must be a number from 0, or a function"),
        (Seat, {"weight": lambda game: 1}, "a function with the move's parameters"),
        (Seat, {"when": True}, "`when` of `act` must be a function of the game alone"),
        (Seat, {"name": 3}, "`name` of `act` must be a string"),
    ],
)
def test_a_faulty_move_is_refused_at_its_line(annotation, settings, message):
    problem = refusal(taking(annotation, **settings))
    assert message in problem
    assert re.match(rf"{re.escape(__file__)}:\d+: ", problem)


class Twins(Base):
    @move(name="go")
    def leave(self) -> None: ...


class Starred(Game):
    @move
    def act(self, *, seat: Seat) -> None: ...


class Yielding(Game):
    @move
    def act(self):
        yield


class TwoBoards(Game):
    def __init__(self) -> None:
        self.boards = [Board(Grid(2, 2)), Board(Grid(2, 2))]

    @move
    def place(self, cell: Cell) -> None: ...


class EarlyDeal(Base):
    def __init__(self) -> None:
        self.shuffle([1, 2])


class Remembering(Base):
    def __init__(self) -> None:
        self.over = False
        self.phases = (Phase("a", end_if=lambda _: self.over),)


@dataclass(frozen=True)
class Frozen(Base):
    pass


@dataclass
class WithField(Base):
    remaining: int


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (Twins, 'two legal actions would both be written "go"'),
        (Starred, "must take `self` and then plain parameters"),
        (Yielding, "must be a plain method. To wait for a player, call `self.choose`"),
        (TwoBoards, "the game has several boards"),
        (EarlyDeal, "`shuffle` belongs in `setup`"),
        (Remembering, "this function remembers `self`, but each position is a copy"),
        (Frozen, "Remove `frozen=True`"),
    ],
)
def test_a_faulty_class_is_refused(rules, message):
    assert message in refusal(rules)


def test_a_dataclass_field_may_not_take_a_kept_name():
    with pytest.raises(RulesError, match=r"`self\.remaining` is kept"):
        playtable.load(WithField, options={"remaining": 3}, engine="interpreted")


class Passing(Game):
    turn = Turn(max_moves=None)

    def __init__(self) -> None:
        self.passes = 0

    @move
    def end_turn(self) -> None:
        self.passes += 1
        super().end_turn()

    @move(ends_turn=True)
    def attack(self) -> None: ...


def test_a_move_may_extend_the_command_of_its_name(engine):
    state = start(Passing, engine, "end-turn", "attack")
    assert (state.seat, state.rules.turn_number, state.rules.passes) == (0, 3, 1)


@pytest.mark.parametrize("name", ["roll", "pick", "finish", "log", "end_turn", "setup", "turn", "current"])
def test_a_move_may_not_hide_a_member_of_game(name):
    def method(self) -> None: ...

    problem = refusal(having(**{name: move(method)}))
    assert f"the move `{name}` hides `Game.{name}`. Call the method `{name}_`" in problem


class SetsCurrent(Base):
    def helper(self) -> None:
        self.current = 1  # the slip


class KeepsLog(Base):
    def setup(self) -> None:
        self.log = []  # the slip


class CountsTurns(Base):
    def helper(self) -> None:
        self.turn_number += 1  # the slip


class SharesScores(Base):
    scores = [0, 0]

    def helper(self) -> None:
        self.scores[self.current] += 1  # the slip


class SharesDeck(Base):
    deck = [1, 2, 3]

    def setup(self) -> None:
        self.shuffle(self.deck)  # the slip


class SharesHands(Base):
    hands = {0: [], 1: []}

    def helper(self) -> None:
        self.hands[0].append(1)  # the slip


class AnswersCheckEnd(Base):
    def check_end(self):
        return self.turn_number > 9  # the slip


class LoopsOverPlayers(Base):
    players = range(2, 5)

    def __init__(self) -> None:
        self.scores = [0 for _ in self.players]  # the slip


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (SetsCurrent, "cannot be set. To say who plays next, call `self.give_turn(seat)`"),
        (KeepsLog, "`self.log` is kept by Playtable and cannot be set. Give your attribute another name"),
        (CountsTurns, "`self.turn_number` is kept by Playtable"),
        (SharesScores, "`scores` belongs to the class, so every game would share this change"),
        (SharesDeck, "Make it in `__init__`: `self.deck = ...`"),
        (SharesHands, "`hands` belongs to the class"),
        (AnswersCheckEnd, "To end the game, call `self.finish(...)`"),
        (LoopsOverPlayers, "The seats at this table are `self.seats`"),
    ],
)
def test_a_slip_in_a_method_is_refused_at_its_own_line(rules, message):
    problem = refusal(rules)
    assert message in problem
    line = int(re.search(r"\.py:(\d+):", problem)[1])
    assert linecache.getline(__file__, line).endswith("# the slip\n")


def test_a_clash_of_notation_that_depends_on_legal_is_refused_when_it_is_played():
    state = start(taking(Seat, legal=lambda game: [0, 1], notation=lambda seat: "it"), "interpreted")
    with pytest.raises(RulesError, match='Several legal actions are written "act it"'):
        state.apply("act it")
    with pytest.raises(RulesError, match='Several legal actions are written "act it"'):
        state.legal_actions()


class OwnScores(SharesScores):
    def setup(self) -> None:
        self.scores = [0, 0]


def test_a_class_attribute_that_each_game_replaces_may_be_changed():
    assert course(start(OwnScores, "interpreted"), 2) == "go0 go1"


def test_the_decorator_refuses_what_it_does_not_know():
    with pytest.raises(RulesError, match=r'no setting "leagl"\. Did you mean "legal"'):
        move(leagl=None)
    with pytest.raises(RulesError, match="Its settings are keywords"):
        move("pass")


@pytest.mark.parametrize(
    ("counts", "allowed"), [(2, "2"), (range(2, 5), "2 to 4"), (range(2, 5, 2), "2 or 4")]
)
def test_a_wrong_number_of_players_is_told_the_right_ones(counts, allowed):
    with pytest.raises(UsageError, match=f"is for {allowed} players, not 5"):
        playtable.load(having(players=counts), players=5, engine="interpreted")


def test_the_default_number_of_players_is_the_lowest_unless_declared():
    assert playtable.load(having(players=range(2, 5)), engine="interpreted").players == 2
    assert playtable.load(having(players=range(2, 5), default_players=3), engine="interpreted").players == 3
