"""Turns, stages, phases, end rules and the game as a whole."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import Field

from playtable.bagel import limits
from playtable.bagel.document import Written
from playtable.bagel.model import shorthands
from playtable.bagel.model.base import Amount, Many, Node, expanding, spelled
from playtable.bagel.model.context import Context
from playtable.bagel.model.entities import Definition, Placement
from playtable.bagel.model.moves import ActivePlayers, Move
from playtable.bagel.model.terms import Conditions, Matcher, Value
from playtable.bagel.problems import quoted


def _phase(data: Any, context: Context) -> Any:
    if isinstance(data, dict) or (isinstance(data, str) and data in context.phases):
        return data
    raise ValueError(context.unknown("phase", data, context.phases))


def _named(data: Any, context: Context) -> Any:
    if isinstance(data, Written) and "" in data:
        context.error((*data.at, ""), "this needs a name that is not empty.")
    return data


T = TypeVar("T")
ByName = Annotated[dict[str, T], expanding(_named)]
Seats = Annotated[int, Field(ge=1, le=limits.SEATS)]


class Stage(Node):
    """A part of a turn, with moves of its own."""

    # None leaves a seat in this stage with the phase's moves.
    moves: ByName[Move] | None = None
    initial_moves: Many[Move] = ()


class Order(Node):
    """RotateFirst: each new phase is begun by the next seat."""

    play_order: Literal["RotateFirst"] | None = None


class Turn(Node):
    """How long a turn is, and what happens as it starts. A limit that is left out does not exist."""

    min_moves: Amount | None = None
    max_moves: Amount | None = None
    initial_moves: Many[Move] = ()
    active_players: ActivePlayers | None = None
    stages: ByName[Stage] = {}  # noqa: RUF012
    order: Order | None = None


class Result(Node):
    """Who has won, or which phase comes next."""

    # Either the fields are written out, or `source` computes an object of them.
    source: Value | None = None
    draw: Value | None = None
    winner: Value | None = None
    winners: Value | None = None
    next: Annotated[Value, expanding(_phase)] | None = None

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if shorthands.is_computed(data):
            return {"source": data}
        if not isinstance(data, Written):
            return data
        winner, winners = data.get("winner"), data.get("winners")
        if isinstance(winner, str) and not winner.isdecimal() and winner != shorthands.OWNER:
            hint = 'A seat is "0", "1" and so on.'
            if context.meant(winner, [shorthands.OWNER]):
                hint = f'Did you mean "{shorthands.OWNER}"?'
            context.error((*data.at, "winner"), f"{quoted(winner)} is no seat. {hint}")
        if not isinstance(winners, list | dict | None):
            context.error((*data.at, "winners"), 'the winners are a list. For one seat, write "winner".')
        return {key: value for key, value in data.items() if key != "source"}


class EndRule(Node):
    """Ends the game, or the phase, as soon as its conditions hold."""

    conditions: Conditions = ()
    result: Result | None = None


class Phase(Node):
    """A part of the game with its own moves, turn and end."""

    start: bool = False
    turn: Turn | None = None
    moves: ByName[Move] | None = None
    initial_moves: Many[Move] = ()
    initial_moves_each_turn: bool = False
    end_if: Annotated[Many[EndRule] | None, spelled("endIf", "endConditions")] = None
    next: Annotated[str, expanding(_phase)] | None = None


class Game(Node):
    """A board game in the B.A.G.E.L. language."""

    tolerated: ClassVar[tuple[str, ...] | None] = (
        *("$schema", "name", "title", "author", "designer", "version", "license"),
        "DEBUG_DISABLE_SECRET_STATE",
    )

    # Where None is allowed it means that the key is absent, which differs from an empty list or object.
    entities: Many[Definition] = ()
    num_players: Seats | None = None
    min_players: Seats | None = None
    max_players: Seats | None = None
    shared_board: Many[Matcher] | None = None
    personal_board: Many[Matcher] | None = None
    initial_placements: Many[Placement] = ()
    initial_moves: Many[Move] = ()
    moves: ByName[Move] | None = None
    turn: Turn | None = None
    phases: ByName[Phase] = {}  # noqa: RUF012
    end_if: Annotated[Many[EndRule], spelled("endIf", "endConditions")] = ()
    check_spelling: bool = True

    @property
    def seats(self) -> range:
        """The seat counts that are allowed. The first is the default."""
        if self.num_players is not None:
            return range(self.num_players, self.num_players + 1)
        fewest = self.min_players or min(2, self.max_players or 2)
        return range(fewest, (self.max_players or fewest) + 1)
