"""Every flow command, given from every place where rules run."""

import enum

import pytest

from playtable.errors import RulesFault
from playtable.rules import Game, Phase, Stage, Turn, move
from tests.rules.playing import course, start


class Where(enum.Enum):
    SETUP = 0
    PHASE_BEGIN = 1
    FIRST_SEAT = 2
    STAGE_BEGIN = 3
    TURN_BEGIN = 4
    TURN_END_IF = 5
    MOVE = 6
    PHASE_END_IF = 7
    CHECK_END = 8
    TURN_END = 9
    NEXT_SEAT = 10
    PHASE_END = 11
    NEXT_PHASE = 12
    ON_STUCK = 13
    LEGAL = 14


COMMANDS = (
    "end_turn",
    "give_turn",
    "end_phase",
    "end_phase next",
    "activate",
    "end_stage",
    "eliminate",
    "finish",
    "lose",
    "nothing",
)


class Obedient(Game):
    """Gives one command, once, from one place. Left alone, it runs s0 a0 s1 a1 b2 b3 b4 b0."""

    players = 5

    def __init__(self) -> None:
        self.where = Where.SETUP
        self.command = "nothing"
        self.moved = False
        self.turns = 0
        self.freed = False

    def at(self, where: Where) -> None:
        if where != self.where:
            return
        command, self.command = self.command, "nothing"
        if command == "end_turn":
            self.end_turn()
        elif command == "give_turn":
            self.give_turn(4)
        elif command == "end_phase":
            self.end_phase()
        elif command == "end_phase next":
            self.end_phase(next="c")
        elif command == "activate":
            self.activate([3], "reply")
        elif command == "end_stage":
            self.end_stage()
        elif command == "eliminate":
            self.eliminate(2)
        elif command == "finish":
            self.finish(winner=3)
        elif command == "lose":
            self.lose()

    def setup(self) -> None:
        self.where = self.pick(Where)
        self.command = self.pick(COMMANDS)
        self.at(Where.SETUP)

    def open_phase(self) -> None:
        self.at(Where.PHASE_BEGIN)

    def first(self) -> int:
        self.at(Where.FIRST_SEAT)
        return 0

    def open_stage(self) -> None:
        self.at(Where.STAGE_BEGIN)

    def open_turn(self) -> None:
        self.at(Where.TURN_BEGIN)

    def is_turn_over(self) -> bool:
        self.at(Where.TURN_END_IF)
        return False

    def is_allowed(self) -> bool:
        self.at(Where.LEGAL)
        return True

    @move(legal=is_allowed)
    def s(self) -> None:
        self.moved = True
        self.at(Where.MOVE)

    def is_phase_over(self) -> bool:
        if self.moved:
            self.at(Where.PHASE_END_IF)
        return self.turns == 2

    def check_end(self) -> None:
        if self.moved:
            self.at(Where.CHECK_END)

    def close_turn(self) -> None:
        self.turns += 1
        self.at(Where.TURN_END)

    def following_seat(self) -> int:
        self.at(Where.NEXT_SEAT)
        return self.seat_after(self.turn_owner)

    def close_phase(self) -> None:
        self.at(Where.PHASE_END)

    def following_phase(self) -> str:
        self.at(Where.NEXT_PHASE)
        return "b"

    def on_stuck(self) -> None:
        self.freed = True
        self.at(Where.ON_STUCK)

    @move
    def a(self) -> None: ...

    @move(legal=lambda game: game.freed)
    def b(self) -> None: ...

    @move
    def c(self) -> None: ...

    @move
    def d(self) -> None: ...

    @move
    def r(self) -> None: ...

    reply = Stage("reply", moves=(r,))
    phases = (
        Phase(
            "a",
            moves=(a,),
            on_begin=open_phase,
            turn=Turn(
                max_moves=2,
                stages=(Stage("s", moves=(s,), on_begin=open_stage), reply),
                stage="s",
                first_seat=first,
                next_seat=following_seat,
                on_begin=open_turn,
                on_end=close_turn,
                end_if=is_turn_over,
            ),
            end_if=is_phase_over,
            on_end=close_phase,
            next=following_phase,
        ),
        Phase("b", moves=(b,), turn=Turn(stages=(reply,)), next="d"),
        Phase("c", moves=(c,)),
        Phase("d", moves=(d,)),
    )


BEFORE_PHASE = (Where.SETUP, Where.PHASE_BEGIN)
OPENING = (Where.STAGE_BEGIN, Where.TURN_BEGIN, Where.TURN_END_IF)
MOVING = (Where.MOVE, Where.PHASE_END_IF, Where.CHECK_END)
CLOSING_PHASE = (Where.PHASE_END, Where.NEXT_PHASE)
BEFORE_TURN = (*BEFORE_PHASE, Where.FIRST_SEAT)
AFTER_TURN = (Where.TURN_END, Where.NEXT_SEAT)

# The first six actions. A pair of command and place that is missing here must be refused.
EFFECTS = {
    "end_turn": {
        (*BEFORE_TURN, *OPENING): "s1 a1 b2 b3 b4 b0",
        MOVING: "s0 s1 a1 b2 b3 b4",
        (Where.NEXT_SEAT,): "s0 a0 b2 b3 b4 b0",
        (*CLOSING_PHASE, Where.ON_STUCK): "s0 a0 s1 a1 b3 b4",
    },
    "give_turn": {
        BEFORE_TURN: "s4 a4 s0 a0 b1 b2",
        (*OPENING, *MOVING, *AFTER_TURN): "s0 a0 s4 a4 b0 b1",
        CLOSING_PHASE: "s0 a0 s1 a1 b4 b0",
        (Where.ON_STUCK,): "s0 a0 s1 a1 b2 b4",
    },
    "end_phase": {
        BEFORE_PHASE: "b0 b1 b2 b3 b4 b0",
        (Where.FIRST_SEAT, *OPENING): "b1 b2 b3 b4 b0 b1",
        MOVING: "s0 b1 b2 b3 b4 b0",
        (Where.TURN_END,): "s0 a0 b1 b2 b3 b4",
        (Where.NEXT_SEAT,): "s0 a0 b2 b3 b4 b0",
        (Where.ON_STUCK,): "s0 a0 s1 a1 d3 d4",
    },
    "end_phase next": {
        BEFORE_PHASE: "c0 c1 c2 c3 c4 c0",
        (Where.FIRST_SEAT, *OPENING): "c1 c2 c3 c4 c0 c1",
        MOVING: "s0 c1 c2 c3 c4 c0",
        (Where.TURN_END,): "s0 a0 c1 c2 c3 c4",
        (Where.NEXT_SEAT,): "s0 a0 c2 c3 c4 c0",
        CLOSING_PHASE: "s0 a0 s1 a1 c2 c3",
        (Where.ON_STUCK,): "s0 a0 s1 a1 c3 c4",
    },
    "activate": {
        OPENING: "r3 s0 a0 s1 a1 b2",
        MOVING: "s0 r3 a0 s1 a1 b2",
        (Where.ON_STUCK,): "s0 a0 s1 a1 r3 b2",
    },
    "end_stage": {
        OPENING: "a0 a0 s1 a1 b2 b3",
        (Where.MOVE,): "s0 a0 s1 a1 b2 b3",  # The stage was to end with this move in any case.
    },
    "eliminate": {tuple(set(Where) - {Where.LEGAL}): "s0 a0 s1 a1 b3 b4"},
}
ENDINGS = {
    (*BEFORE_TURN, *OPENING): "",
    MOVING: "s0",
    AFTER_TURN: "s0 a0",
    (*CLOSING_PHASE, Where.ON_STUCK): "s0 a0 s1 a1",
}
EFFECTS |= {"finish": ENDINGS, "lose": ENDINGS}


def given(engine, command, where):
    return start(Obedient, engine, chance=[where.value, COMMANDS.index(command)])


def test_with_no_command_play_takes_its_usual_course(engine):
    assert course(given(engine, "nothing", Where.SETUP), 8) == "s0 a0 s1 a1 b2 b3 b4 b0"


@pytest.mark.parametrize("where", list(Where), ids=lambda where: where.name.lower())
@pytest.mark.parametrize("command", EFFECTS)
def test_pitfall_12_every_flow_command_takes_effect_or_names_the_rule(engine, command, where):
    expected = next((order for places, order in EFFECTS[command].items() if where in places), None)
    if expected is None:
        with pytest.raises(RulesFault, match=f"`{command.split()[0]}.* was called (from|between|as|for) "):
            course(given(engine, command, where), 6)
    else:
        state = given(engine, command, where)
        assert course(state, 6) == expected
        assert (state.result and state.result.outcome) == {"finish": "win", "lose": "loss"}.get(command)
