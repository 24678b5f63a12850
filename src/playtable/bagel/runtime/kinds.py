"""The bank: every kind of entity that a game has, worked out from its definitions."""

from __future__ import annotations

import collections
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

from playtable.bagel.runtime.values import EMPTY, Value, constant
from playtable.compiler.primitives import Bits, Constant
from playtable.rules.boards.shifts import Shift
from playtable.rules.flow.log import EVERYONE
from playtable.rules.flow.plan import NONE, UNLIMITED

Definition = Mapping[str, Any]

SHARED_BOARD: Final = 1
"""The place of that kind in the bank."""
ROW_NAME: Final = "$row"
"""The key under which a kind that came from a sheet has its row's name."""
_MOST_SIFTED: Final = 512


@dataclass(frozen=True, eq=False)
class Run(Constant):
    """A row, column or diagonal: `length` cells from the index `first`, each `step` after the last."""

    first: int
    step: int
    length: int
    cells: Bits = 0
    """As a bit set, if its grid has those."""


@dataclass(frozen=True, eq=False)
class Shape(Constant):
    width: int
    height: int
    runs: tuple[Run, ...]
    runs_through: tuple[tuple[Run, ...], ...]
    every: Bits
    """All its cells as a bit set, or none if the grid is too large to be worth sifting."""
    leftmost: tuple[Bits, ...]
    """For each count from 0 to the width, the cells of so many columns."""
    ways: tuple[Shift, ...]
    """A step along each of a cell's `runs_through`, and after each the step back."""

    def moved(self, cells: Bits, across: int, down: int) -> Bits:
        """The cells that have one of these so far from them."""
        if abs(across) >= self.width or abs(down) >= self.height:
            return 0
        places = down * self.width + across
        within = self.leftmost[self.width - across] if across >= 0 else self.every & ~self.leftmost[-across]
        return (cells >> places if places >= 0 else (cells & self.every >> -places) << -places) & within

    def has_run(self, cells: Bits, length: int) -> bool:
        """Whether so many of these cells lie in a row, a column or a diagonal."""
        width, rows, columns, falling, rising = self.width, cells, cells, cells, cells
        not_last, not_first = self.leftmost[width - 1], self.every & ~self.leftmost[1]
        for _ in range(length - 1):
            rows &= rows >> 1 & not_last
            columns &= columns >> width
            falling &= falling >> width + 1 & not_last
            rising &= rising >> width - 1 & not_first
        return bool(rows | columns | falling | rising)


@dataclass(frozen=True, eq=False)
class Kind(Constant):
    number: int
    label: str
    rule: Value
    state: Value = EMPTY
    supply: int = 0
    is_holder: bool = False
    shape: Shape | None = None
    """A grid's."""
    index: int = NONE
    """A cell's place in its grid. Cells with one index are of one kind, which is not in the bank."""
    seat: int = NONE
    """Whose it is, if its definition is `perPlayer`."""
    viewers: int = EVERYONE
    """The seats that see what is inside."""
    hides_length: bool = False
    player: int = NONE
    """The seat whose text its rule has as `player`."""


def shape_of(width: int, height: int) -> Shape:
    runs = [Run(y * width, 1, width) for y in range(height)]
    runs += [Run(x, width, height) for x in range(width)]
    for x, y in [(x, 0) for x in range(width)] + [(0, y) for y in range(1, height)]:
        runs.append(Run(y * width + x, width + 1, min(width - x, height - y)))
    for x, y in [(x, 0) for x in range(width)] + [(width - 1, y) for y in range(1, height)]:
        runs.append(Run(y * width + x, width - 1, min(x + 1, height - y)))
    if width * height <= _MOST_SIFTED:
        runs = [
            replace(run, cells=sum(1 << run.first + at * run.step for at in range(run.length)))
            for run in runs
        ]
    through: list[list[Run]] = [[] for _ in range(width * height)]
    for run in runs:
        for place in range(run.length):
            through[run.first + place * run.step].append(run)
    rows = range(height if width * height <= _MOST_SIFTED else 0)
    leftmost = tuple(sum((1 << count) - 1 << y * width for y in rows) for count in range(width + 1))
    steps = [(sign * x, sign * y) for x, y in ((1, 0), (0, 1), (1, 1), (-1, 1)) for sign in (1, -1)]
    ways = tuple(_way(width, len(rows), *step) for step in steps)
    return Shape(width, height, tuple(runs), tuple(map(tuple, through)), leftmost[-1], leftmost, ways)


def _way(width: int, height: int, across: int, down: int) -> Shift:
    staying = [
        (x, y)
        for y in range(height)
        for x in range(width)
        if 0 <= x + across < width and 0 <= y + down < height
    ]
    places = down * width + across if staying else 0
    return Shift(sum(1 << y * width + x for x, y in staying), max(places, 0), max(-places, 0))


def _rules(definition: Definition, seats: int) -> Iterator[tuple[dict[str, Any], int]]:
    for seat in range(seats) if definition.get("perPlayer") else [NONE]:
        for variant in definition.get("variants", [{}]):
            rule = {**definition, **({} if seat == NONE else {"player": str(seat)}), **variant}
            yield {key: value for key, value in rule.items() if key not in ("variants", "perPlayer")}, seat


def _labels(rules: Sequence[Definition]) -> list[str]:
    families = collections.defaultdict(list)
    for rule in rules:
        families[str(constant(rule.get("name", "entity")))].append(rule)
    telling = {name: _telling_keys(family) for name, family in families.items()}
    labels, seen = [], collections.Counter[str]()
    for rule in rules:
        label = str(constant(rule.get("name", "entity")))
        if ROW_NAME in rule:
            own = [rule[ROW_NAME]] if rule[ROW_NAME] != label else []
            own += [rule.get("player", "-")] if "player" in telling[label] else []
            label += f"[{','.join(str(constant(each)) for each in own)}]" if own else ""
        elif keys := telling[label]:
            label += f"[{','.join(str(constant(rule.get(key, '-'))) for key in keys)}]"
        seen[label] += 1
        labels.append(label if seen[label] == 1 else f"{label}~{seen[label]}")
    return labels


def _telling_keys(family: Sequence[Definition]) -> list[str]:
    columns = collections.defaultdict(list)
    for rule in family:
        for key, value in rule.items():
            columns[key].append(value)
    return sorted(
        key
        for key, values in columns.items()
        if key not in ("count", ROW_NAME)
        and not any(value is None or isinstance(value, list | dict) for value in values)
        and (len(values) < len(family) or len(set(map(json.dumps, values))) > 1)
    )


def _viewers(rule: Definition, seats: int) -> int:
    if rule.get("contentsHiddenFrom") not in ("All", "Others"):
        return EVERYONE
    if rule["contentsHiddenFrom"] == "All":
        return 0
    return sum(1 << seat for seat in range(seats) if str(seat) == str(rule.get("player")))


def _kind(number: int, label: str, rule: Definition, seat: int, seats: int) -> Kind:
    state: dict[str, Any] = {}
    for options in (rule.get("stateGroups") or {}).values():
        state.update(next(iter(options.values()), {}))
    state.update(rule.get("state") or {})
    count, sort = rule.get("count", 1), rule.get("entityType")
    return Kind(
        number,
        label,
        constant(rule),
        constant(state) if state else EMPTY,
        supply=UNLIMITED if count == "Infinity" else min(int(count), UNLIMITED),
        is_holder=sort in ("Space", "Board"),
        shape=shape_of(int(rule["width"]), int(rule["height"])) if sort == "Grid" else None,
        seat=seat,
        viewers=_viewers(rule, seats),
        hides_length=bool(rule.get("hideLength")),
        player=next((each for each in range(seats) if rule.get("player") == str(each)), NONE),
    )


@dataclass(frozen=True, eq=False)
class Bank(Constant):
    kinds: tuple[Kind, ...]
    declared: tuple[Kind, ...]
    personal_boards: tuple[Kind, ...]
    cells: tuple[Kind, ...]
    watched: Value
    """The attributes by whose values each grid keeps sets of its cells."""


def bank_of(
    definitions: Sequence[Definition], seats: int, has_personal_boards: bool, watched: Sequence[str] = ()
) -> Bank:
    built_in: list[Definition] = [
        {"entityType": "Space", "count": "Infinity"},
        {"entityType": "Board", "name": "sharedBoard"},
        {"name": "playerMarker", "perPlayer": True, "count": "Infinity"},
    ]
    personal = [{"entityType": "Board", "name": "personalBoard", "perPlayer": True}] * has_personal_boards
    rules = [
        each for definition in [*built_in, *definitions, *personal] for each in _rules(definition, seats)
    ]
    labels = _labels([rule for rule, _ in rules])
    kinds = tuple(_kind(place, labels[place], *each, seats) for place, each in enumerate(rules))
    most = max((kind.shape.width * kind.shape.height for kind in kinds if kind.shape), default=0)
    cells = tuple(
        Kind(
            len(kinds) + index,
            "cell",
            constant({"entityType": "Space", "index": index}),
            is_holder=True,
            index=index,
        )
        for index in range(most)
    )
    end = len(kinds) - seats * has_personal_boards
    return Bank(kinds, kinds[2 + seats : end], kinds[end:], cells, constant(list(watched)))
