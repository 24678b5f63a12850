"""What a page or a program may send, and checking it."""

from __future__ import annotations

from typing import Annotated, Any, Final, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from playtable.engine.arguments import quoted
from playtable.server.refusals import Refusal
from playtable.server.user_text import LONGEST_CHAT, LONGEST_COMMENT

LONGEST_ID: Final = 100

Count: TypeAlias = Annotated[int, Field(ge=0, le=2**53)]
Pixels: TypeAlias = Annotated[int, Field(ge=0, le=10_000)]
Word: TypeAlias = Annotated[str, Field(max_length=200)]
Notes: TypeAlias = Annotated[
    dict[Word, Word | Annotated[int, Field(ge=-(2**53), le=2**53)]], Field(max_length=32)
]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


class Ping(_Strict):
    type: Literal["ping"]


class Look(_Strict):
    type: Literal["look"] = "look"
    seat: Count | None = None
    selection: Notes = {}
    memory: Notes = {}
    compact: bool = False
    room: tuple[Pixels, Pixels] | None = None
    step: Count | None = None
    serial: Count = 0
    patches: bool = False
    """Whether the page can take a picture as a patch to the one before."""
    sentences: bool = False
    """Whether the log is to be the game's events in words, and not its notation."""


class Request(_Strict):
    id: Annotated[str, Field(min_length=1, max_length=LONGEST_ID)]


class SeatRequest(Request):
    """A request that only the holder of the seat may make."""

    seat: Count


class Move(SeatRequest):
    type: Literal["move"]
    version: Count
    action: Annotated[str, Field(max_length=2000)]
    selection: Notes | None = None
    memory: Notes | None = None
    serial: Count | None = None


class Undo(SeatRequest):
    type: Literal["undo"]
    version: Count


class Hint(SeatRequest):
    type: Literal["hint"]


class Moves(SeatRequest):
    """A request for the seat's legal actions in words."""

    type: Literal["moves"]


class Name(SeatRequest):
    type: Literal["name"]
    name: Word


class Feedback(Request):
    type: Literal["feedback"]
    seat: Count
    rating: Annotated[int, Field(ge=1, le=5)] | None = None
    comment: Annotated[str, Field(max_length=LONGEST_COMMENT)] = ""


class Join(Request):
    type: Literal["join"]
    token: Word
    """Of an invitation, or of a seat's private link."""
    name: Word | None = None


class Inspect(Request):
    """A request to be told what `Join` would do with a token."""

    type: Literal["inspect"]
    token: Word


class PrivateLink(SeatRequest):
    type: Literal["link"]


class Claim(Request):
    type: Literal["claim"]
    seat: Count
    token: Word = ""


class Grant(Request):
    type: Literal["grant"]
    claim: Count
    is_granted: bool


class Reopen(Request):
    type: Literal["reopen"]
    seat: Count


class Replace(Request):
    type: Literal["replace"]
    seat: Count


class Concede(SeatRequest):
    type: Literal["concede"]


class Abandon(Request):
    type: Literal["abandon"]
    agrees: bool = True


class Chat(Request):
    type: Literal["chat"]
    seat: Count
    text: Annotated[str, Field(max_length=LONGEST_CHAT)]


class Note(SeatRequest):
    type: Literal["note"]
    step: Count
    text: Annotated[str, Field(max_length=LONGEST_COMMENT)]


class Rematch(Request):
    type: Literal["rematch"]


class Rewind(Request):
    type: Literal["rewind"]
    step: Count


SeatChange: TypeAlias = Name | Join | Claim | Grant | Reopen | Replace | Concede | Abandon
Remark: TypeAlias = Feedback | Chat | Note
Change: TypeAlias = Move | Undo | Rematch | Rewind | SeatChange | Remark
Question: TypeAlias = Inspect | PrivateLink | Moves
Message: TypeAlias = Ping | Look | Hint | Question | Change

_MESSAGE: Final = TypeAdapter[Message](Annotated[Message, Field(discriminator="type")])


class TableRequest(_Strict):
    """What a new table is to be."""

    model_config = ConfigDict(extra="forbid")

    game: Word
    players: Count | None = None
    options: dict[str, Any] | None = None
    seats: Annotated[list[Word], Field(max_length=64)] | None = None
    """Each is `person`, `invited`, `bot` or `bot:LEVEL`."""
    timer: float | None = None
    name: Word | None = None


def read_message(text: str) -> Message:
    try:
        return _MESSAGE.validate_json(text)
    except ValidationError as error:
        raise _malformed(error, skipped=1) from None


def read_table_request(body: bytes) -> TableRequest:
    try:
        return TableRequest.model_validate_json(body)
    except ValidationError as error:
        raise _malformed(error, skipped=0) from None


def _malformed(error: ValidationError, skipped: int) -> Refusal:
    first = error.errors(include_url=False)[0]
    place = ".".join(map(str, first["loc"][skipped:]))
    where = f" at {quoted(place)}" if place else ""
    return Refusal("malformed", f"The message cannot be read{where}: {first['msg'][:300]}.")
