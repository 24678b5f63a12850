"""The record format: writing one, and checking one that may have come from anywhere."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias, get_args

from playtable.engine.arguments import checked_seed, is_secret_seed, quoted
from playtable.engine.loading.builds import Build
from playtable.engine.loading.options import as_json, fingerprint, plain_options, with_defaults
from playtable.engine.records.history import Opening, Step, checked_outcomes, deal_of, steps_to
from playtable.engine.records.position import Digests
from playtable.engine.results import OUTCOMES
from playtable.engine.running.backends import Deal, Event
from playtable.errors import RecordError, UsageError
from playtable.rules.flow.journal import RESAMPLED
from playtable.rules.flow.loop import RECORD_FORMAT

MOST_STEPS: Final = 1_000_000

Activity: TypeAlias = Literal["playing", "listing", "searching", "describing"]
"""What the rules were doing when they failed. Replay does it again at the record's end."""


def mark_of(build: Build, step: Step) -> str:
    """Return a step's mark: a digest of it and of where it led, less what adding a move would change."""
    played = "" if step.previous is None or step.resampled else build.actions[step.number].plain
    text = " ".join([*played.casefold().split(), str(step.next_seat), str(step.chance_hash)])
    if (finish := step.finish) is not None:
        scores = [float(score).hex() for score in finish.scores or ()]
        text = " ".join([text, OUTCOMES[finish.outcome], *map(str, finish.returns), *scores])
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def write_record(build: Build, opening: Opening, last: Step | None) -> dict[str, Any]:
    """Return the record of a game as far as its `last` step, without digests of the position."""
    steps = steps_to(last)
    options = with_defaults(build.source.cls, build.settled)
    record: dict[str, Any] = {
        "format": opening.record_format,
        "game": build.source.reference,
        "players": build.players,
        "options": plain_options(options),
        "seed": opening.seed,
        "max_actions": build.max_actions,
        "chance": as_json(opening.chance),
        "actions": [_entry(build, step.event) for step in steps[1:]],
        "course": " ".join(mark_of(build, step) for step in steps),
    }
    if opening.arrange is not None:
        record["arranged"] = True
    if omitted := [name for name, value in build.settled.items() if fingerprint(value) is None]:
        record["omitted_options"] = omitted
    return record


def extend_to_fault(
    record: dict[str, Any], build: Build, events: Sequence[Event], activity: Activity
) -> dict[str, Any]:
    """Return a record with the events that led to a fault added. They have no marks."""
    entries = [_entry(build, event) for event in events]
    return record | {"actions": record["actions"] + entries, "fault": activity}


def _entry(build: Build, event: Event) -> list[Any]:
    seat, number = event
    if isinstance(number, Deal):
        return [RESAMPLED - seat, {"resample": int(number), "chance": as_json(number.outcomes)}]
    if seat <= RESAMPLED:
        return [RESAMPLED - seat, {"resample": number}]
    return [seat, str(build.actions[number])]


@dataclass(frozen=True)
class CheckedRecord:
    """A record whose fields are known to be of the right kinds."""

    game: str
    players: int
    options: Mapping[str, object]
    omitted_options: list[object]
    max_actions: int
    opening: Opening
    arranged: bool
    entries: list[tuple[int, str | int]]
    """A seat with its action's notation, or with the seed that it was resampled by."""
    marks: list[str]
    position: tuple[int, Digests] | None
    """After how many entries the position was digested, and its digests."""
    fault: Activity | None


def check_record(record: object) -> CheckedRecord:
    """Check the form of a record that may have come from anywhere, or raise `RecordError`."""
    if not isinstance(record, Mapping) or "format" not in record:
        raise RecordError(f"This is not a Playtable record: {quoted(record)}. `state.record()` makes one.")
    if "seen_by" in record:
        raise RecordError(
            f"This record holds only what seat {quoted(record['seen_by'])} saw, without the seed, "
            "so it cannot be replayed."
        )
    version = _field(record, "format", int)
    if version > RECORD_FORMAT:
        raise RecordError(
            f"The record has format {quoted(version)}, and this Playtable reads up to {RECORD_FORMAT}. "
            "Upgrade it."
        )
    if version < 1:
        raise _damaged(f"there is no format {quoted(version)}")
    actions, written = _field(record, "actions", list), _field(record, "course", str)
    if max(len(actions), len(_field(record, "chance", list)), len(written) // 7) > MOST_STEPS:
        raise RecordError(f"The record is too long: the limit is {MOST_STEPS:,} steps.")
    fault = record.get("fault")
    if fault is not None and fault not in get_args(Activity):
        raise _damaged(f"`fault` cannot be {quoted(fault)}")
    marks = written.split()
    if len(marks) > len(actions) + 1 or (fault is None and len(marks) <= len(actions)):
        raise _damaged(f"its {len(actions)} actions need {len(actions) + 1} marks, and it has {len(marks)}")
    return CheckedRecord(
        game=_field(record, "game", str),
        players=_field(record, "players", int),
        options=_field(record, "options", dict),
        omitted_options=_field(record, "omitted_options", list) if "omitted_options" in record else [],
        max_actions=_field(record, "max_actions", int),
        opening=opening_of(record),
        arranged="arranged" in record and _field(record, "arranged", bool),
        entries=[_checked_entry(entry, place) for place, entry in enumerate(actions)],
        marks=marks,
        position=_checked_position(record.get("position")),
        fault=fault,
    )


def opening_of(record: Mapping[str, Any]) -> Opening:
    """Return how a record's game was started: its seed, its scripted chance and its format."""
    seed = record.get("seed")
    if not is_secret_seed(seed):
        seed = checked_seed(_field(record, "seed", int))
    try:
        return Opening(seed, checked_outcomes(record["chance"]), record_format=record["format"])
    except UsageError:
        raise _damaged("`chance` is not a list of outcomes") from None


def _damaged(problem: str) -> RecordError:
    return RecordError(f"The record is damaged: {problem}.")


def _field(record: Mapping[Any, Any], name: str, kind: type) -> Any:
    if name not in record:
        raise _damaged(f"it has no `{name}`")
    if type(record[name]) is not kind:
        raise _damaged(f"`{name}` cannot be {quoted(record[name])}")
    return record[name]


def _checked_position(position: object) -> tuple[int, Digests] | None:
    match position:
        case None:
            return None
        case {"after": int(after), "digests": dict(digests)} if all(
            isinstance(part, str) for pair in digests.items() for part in pair
        ):
            return after, digests
    raise _damaged(f"`position` cannot be {quoted(position)}")


def _checked_entry(entry: object, place: int) -> tuple[int, str | int]:
    match entry:
        case [int(seat), str(notation)] if type(seat) is int:
            return seat, notation
        case [int(seat), {"resample": int(seed), "chance": chance}] if type(seat) is int:
            with contextlib.suppress(UsageError):
                return seat, deal_of(checked_seed(seed), checked_outcomes(chance))
        case [int(seat), {"resample": int(seed)}] if type(seat) is int:
            return seat, int(seed)
    raise _damaged(f"`actions[{place}]` is {quoted(entry)}, not a seat and an action")
