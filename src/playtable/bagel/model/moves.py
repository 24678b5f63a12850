"""Moves, their arguments, and the options that say which seats are active."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Discriminator, Tag
from typing_extensions import TypeAliasType

from playtable.bagel.document import Written
from playtable.bagel.model import shorthands
from playtable.bagel.model.base import Amount, Many, Node, edited, expanding
from playtable.bagel.model.context import Context
from playtable.bagel.model.shorthands import tag
from playtable.bagel.model.terms import Conditions, Number, Target, Targeting, Value
from playtable.bagel.problems import JsonPath, quoted

MOVE_TYPES = (
    *("PlaceNew", "MoveEntity", "RemoveEntity", "TakeFrom", "SetState", "Shuffle", "ForEach"),
    *("EndTurn", "Pass", "PassTurn", "SetActivePlayers"),
)
_ARGUMENT_KEYS = ("conditions", "thatMatches", "playerChoice", "matchMultiple")


class Argument(Node):
    """An entity that a move works on: a query, a computed value, or with playerChoice the player's pick."""

    # None for a choice. For a query it is the `Query`, whose conditions are the same as those below.
    value: Target | None = None
    conditions: Conditions = ()
    player_choice: bool = False

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if not isinstance(data, Written):
            if isinstance(data, list) or data == shorthands.OWNER:
                return {"value": data}
            example = {"conditions": [{"name": data if isinstance(data, str) else "deck"}]}
            raise ValueError(f"expected a query such as {quoted(example, 120)}, but found {quoted(data)}.")
        own = {key: data[key] for key in _ARGUMENT_KEYS[:3] if key in data}
        if data.get("playerChoice"):
            if data.at[-4:-3] != ("moves",) or data.at[-1] in ("target", "targets"):
                message = (
                    "no player chooses here. Only a named move's entity, source and destination are chosen."
                )
                context.misspell((*data.at, "playerChoice"), message)
            context.check_keys(data.at, data, _ARGUMENT_KEYS, ("position",))
            return own
        rest = {key: value for key, value in data.items() if key not in ("playerChoice", "position")}
        if shorthands.is_computed(data):
            rest = {key: value for key, value in rest.items() if key not in own or data["type"] == "count"}
        elif shorthands.has_conditions(data):
            context.check_keys(data.at, data, _ARGUMENT_KEYS, ("position",))
            rest = {key: value for key, value in rest.items() if key in _ARGUMENT_KEYS}
        return {**own, "value": shorthands.query(Written(rest, data.at))}


class StateChange(Node):
    """The property to set, and its value or with playerChoice the values to choose from."""

    # Either `property` is written out, or `source` computes the whole `{property, value}`.
    property: Value | None = None
    source: Value | None = None
    value: Value | None = None
    possible_values: Value | None = None
    conditions: Conditions = ()
    player_choice: bool = False

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if shorthands.is_computed(data):
            return {"source": data}
        if isinstance(data, Written):
            for key in ("property", "possibleValues" if data.get("playerChoice") else "value"):
                if key not in data or (data[key] is None and key != "value"):
                    context.error(data.at, f'"{key}" is missing.')
            if not isinstance(data.get("property", ""), str | dict | None):
                context.error((*data.at, "property"), "the name of a property is text.")
            if not isinstance(data.get("possibleValues"), list | dict | None):
                context.error((*data.at, "possibleValues"), "the possible values are a list.")
            return edited(data, {}, without="source")
        return data


class Arguments(Targeting):
    tolerated: ClassVar[tuple[str, ...] | None] = ("position",)


class PlaceNewArguments(Arguments):
    destination: Argument


class MoveEntityArguments(Arguments):
    entity: Argument
    destination: Argument


class RemoveEntityArguments(Arguments):
    entity: Argument


class TakeFromArguments(Arguments):
    source: Argument
    destination: Argument


class SetStateArguments(Arguments):
    entity: Argument
    state: StateChange


class ShuffleArguments(Arguments):
    target: Argument


class ForEachArguments(Arguments):
    targets: Argument


class NewEntity(Node):
    """Which kind to draw from the bank, and the state to lay over it."""

    conditions: Conditions = ()
    state: dict[str, Value] = {}  # noqa: RUF012


class Entry(Node):
    """The stage that a seat becomes active in: its name, null for none, or an object with a limit."""

    tolerated: ClassVar[tuple[str, ...] | None] = ("minMoves",)

    stage: str | None = None
    max_moves: Amount | None = None

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if isinstance(data, Written) and isinstance(stage := data.get("stage"), str):
            at = data.at if isinstance(data, _Named) else (*data.at, "stage")
            # In a game without stages, a name only says that the seat is active.
            context.check_word(at, "stage", stage, context.stages or [stage])
        return data


class _Named(Written):
    """An entry that was written as a bare name or null."""


def _entry(data: Any, at: JsonPath) -> Any:
    return _Named({"stage": data}, at) if isinstance(data, str | None) else data


class ActivePlayers(Node):
    """Which seats may act, and in which stages."""

    tolerated: ClassVar[tuple[str, ...] | None] = ("minMoves",)

    # None means that the key is absent. A written null is an `Entry` whose stage is None.
    current_player: Entry | None = None
    others: Entry | None = None
    all: Entry | None = None
    value: dict[str, Entry] = {}  # noqa: RUF012
    max_moves: Amount | None = None
    next: ActivePlayers | None = None
    revert: bool = False

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        if not isinstance(data, Written):
            return data
        groups = ("currentPlayer", "others", "all")
        changes = {key: _entry(data[key], (*data.at, key)) for key in groups if key in data}
        if isinstance(seats := data.get("value"), Written):
            changes["value"] = {seat: _entry(entry, (*seats.at, seat)) for seat, entry in seats.items()}
            for seat in seats:
                if seat not in map(str, range(100)):
                    context.error(
                        (*seats.at, seat), f'{quoted(seat)} is no seat. Seats are "0", "1" and so on.'
                    )
        return edited(data, changes)


class AnyMove(Node):
    """What all moves have."""

    tolerated: ClassVar[tuple[str, ...] | None] = ("name",)

    conditions: Conditions = ()
    then: Many[Move] = ()


class Adding(AnyMove):
    position: Literal["First", "Last"] = "Last"

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        arguments = data.get("arguments")
        if isinstance(arguments, dict) and "position" in arguments:
            return {"position": arguments["position"], **data}
        return data


class PlaceNew(Adding):
    """Draws an entity from the bank and adds it to the destination."""

    move_type: Literal["PlaceNew"]
    arguments: PlaceNewArguments
    entity: NewEntity
    match_multiple: bool = False
    count: Number | None = None
    all_copies: bool = False
    """With matchMultiple, draws all that the bank has of each kind, in place of a count."""

    @classmethod
    def expand(cls, data: Any, context: Context) -> Any:
        is_for_all = isinstance(data, Written) and data.get("allCopies")
        if is_for_all and ("count" in data or not data.get("matchMultiple")):
            context.error((*data.at, "allCopies"), 'it needs "matchMultiple": true, and no "count".')
        return super().expand(data, context)


class MoveEntity(Adding):
    """Takes an entity from where it is and adds it to the destination."""

    move_type: Literal["MoveEntity"]
    arguments: MoveEntityArguments


class RemoveEntity(AnyMove):
    """Takes an entity out of play for good."""

    move_type: Literal["RemoveEntity"]
    arguments: RemoveEntityArguments


class TakeFrom(AnyMove):
    """Moves the first entity of the source to the end of the destination."""

    move_type: Literal["TakeFrom"]
    arguments: TakeFromArguments


class SetState(AnyMove):
    """Sets one changeable property of an entity, or one of the game's own variables."""

    move_type: Literal["SetState"]
    arguments: SetStateArguments


class Shuffle(AnyMove):
    """Shuffles the contents of a holder."""

    move_type: Literal["Shuffle"]
    arguments: ShuffleArguments


class ForEach(AnyMove):
    """Runs `move` with each of the targets as loopTarget."""

    move_type: Literal["ForEach"]
    arguments: ForEachArguments
    move: Move


class Signal(AnyMove):
    """A move without arguments, which steers the flow."""

    tolerated: ClassVar[tuple[str, ...] | None] = ("name", "arguments")


class EndTurn(Signal):
    """Ends the turn, if minMoves have been made."""

    move_type: Literal["EndTurn", "Pass"]


class PassTurn(Signal):
    """Ends the turn whatever minMoves is, and adds the seat to passedPlayers."""

    move_type: Literal["PassTurn"]


class SetActivePlayers(Signal):
    """Changes which seats may act, and in which stages."""

    move_type: Literal["SetActivePlayers"]
    options: ActivePlayers


def _move(data: Any, context: Context) -> Any:
    if not isinstance(data, Written):
        raise ValueError(f'a move is an object with a "moveType", not {quoted(data)}.')
    key = "type" if "moveType" not in data and "type" in data else "moveType"
    if data.get(key) in MOVE_TYPES:
        return edited(data, {"moveType": data[key]}, without="type")
    if key in data:
        context.error((*data.at, key), context.unknown("moveType", data[key], MOVE_TYPES))
    elif keys := [other for other, word in data.items() if word in MOVE_TYPES]:
        context.error((*data.at, keys[0]), f'unknown key {quoted(keys[0])}. Did you mean "moveType"?')
    else:
        context.error(data.at, f'"moveType" is missing. Choose from: {", ".join(MOVE_TYPES)}.')
    # The parts that every move has can still be checked.
    shared = {key: data[key] for key in ("conditions", "then") if key in data}
    return Written({**shared, "moveType": "EndTurn"}, data.at)


def _move_tag(data: Any) -> str:
    return tag("EndTurn" if data["moveType"] == "Pass" else data["moveType"])


Move = TypeAliasType(
    "Move",
    Annotated[
        Annotated[PlaceNew, Tag(tag("PlaceNew"))]
        | Annotated[MoveEntity, Tag(tag("MoveEntity"))]
        | Annotated[RemoveEntity, Tag(tag("RemoveEntity"))]
        | Annotated[TakeFrom, Tag(tag("TakeFrom"))]
        | Annotated[SetState, Tag(tag("SetState"))]
        | Annotated[Shuffle, Tag(tag("Shuffle"))]
        | Annotated[ForEach, Tag(tag("ForEach"))]
        | Annotated[EndTurn, Tag(tag("EndTurn"))]
        | Annotated[PassTurn, Tag(tag("PassTurn"))]
        | Annotated[SetActivePlayers, Tag(tag("SetActivePlayers"))],
        Discriminator(_move_tag),
        expanding(_move),
    ],
)
