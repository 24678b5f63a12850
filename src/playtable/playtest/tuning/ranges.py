"""The values that tuning may give each option."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Final, TypeAlias

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.loading.options import as_json, fingerprint, options_of, settle
from playtable.errors import UsageError, quoted
from playtable.rules.annotations import choices_of, folded, parts_of
from playtable.rules.sheets import Rows

RangeSpec: TypeAlias = str | range | Sequence[object] | None

MOST_VALUES: Final = 10**9

_NUMBER: Final = r"\s*([-+]?(?:\d{1,18}(?:\.\d{1,18})?|\.\d{1,18}))\s*"
_SPAN: Final = re.compile(rf"{_NUMBER}\.\.\.?{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Dimension:
    """One option that tuning varies.

    Its values are numbered, so that the search deals only in whole numbers and never repeats by a hair.
    """

    name: str
    size: int
    current: object
    """What the game was loaded with, if that can be told."""
    listed: tuple[object, ...] = ()
    low: Decimal = Decimal(0)
    step: Decimal = Decimal(1)
    is_whole: bool = True

    def value(self, place: int) -> object:
        if self.listed:
            return self.listed[place]
        return int(self.low + place * self.step) if self.is_whole else float(self.low + place * self.step)

    @property
    def is_ordered(self) -> bool:
        return all(type(value) in (int, float) for value in self.listed)

    @property
    def current_place(self) -> int | None:
        if self.listed:
            words = [folded(str(value)) for value in self.listed]
            return words.index(word) if (word := folded(str(self.current))) in words else None
        if not isinstance(self.current, int | float):
            return None
        place = (Decimal(str(self.current)) - self.low) / self.step
        return int(place) if place == int(place) and 0 <= place < self.size else None


def dimensions_of(game: LoadedGame, vary: Mapping[str, RangeSpec]) -> list[Dimension]:
    """Return what tuning varies, from the ranges as a user wrote them."""
    if not isinstance(vary, Mapping) or not vary:
        raise UsageError('Say which options to vary, and over what: {"head_start": range(7)}.')
    dimensions = [_dimension(game, str(name).strip(), spec) for name, spec in vary.items()]
    for dimension in dimensions:
        _require_fit(game, dimension)
    return dimensions


def _dimension(game: LoadedGame, name: str, spec: RangeSpec) -> Dimension:
    annotation, current = _described(game, name)
    kind, arguments = parts_of(annotation)
    if spec is None or spec == "":
        choices = [False, True] if kind is bool else list(choices_of(kind, arguments) or ())
        if not choices:
            raise UsageError(f"Say which values {quoted(name)} may take: {name}=LOW..HIGH, or {name}=A,B,C.")
        return Dimension(name, len(choices), current, tuple(choices))
    if isinstance(spec, range) and spec:
        ends = sorted((spec[0], spec[-1]))
        spec = f"{ends[0]}..{ends[1]}:{abs(spec.step)}"
    if isinstance(spec, str) and (span := _SPAN.fullmatch(spec)):
        return _spanning(name, current, span, is_float=kind is float or isinstance(current, float))
    if isinstance(spec, str):
        if re.fullmatch(r"[-+\d\s.,:]*\.\.[-+\d\s.,:]*|\d+\s*-\s*\d+", spec):
            raise UsageError(f"{quoted(f'{name}={spec}')} is not a range. Write LOW..HIGH or LOW..HIGH:STEP.")
        spec = [_typed(part.strip(), kind) for part in spec.split(",") if part.strip()]
    if not isinstance(spec, Collection) or isinstance(spec, Mapping) or not spec:
        raise UsageError(
            f'{quoted(name)} needs a range, a list or text such as "0.5..2", not {quoted(spec)}.'
        )
    given = sorted(spec, key=str) if isinstance(spec, set | frozenset) else list(spec)
    if not all(map(fingerprint, given)):
        raise UsageError(f"The values for {quoted(name)} must be numbers, text, enums or lists of those.")
    values = list({fingerprint(value): as_json(value) for value in given}.values())
    if all(type(value) in (int, float) for value in values):
        values.sort()
    return Dimension(name, len(values), current, tuple(values))


def _typed(text: str, kind: object) -> object:
    if kind is not str and re.fullmatch(_NUMBER, text):
        return float(text) if "." in text else int(text)
    return text


def _spanning(name: str, current: object, span: re.Match[str], is_float: bool) -> Dimension:
    low, high = Decimal(span[1]), Decimal(span[2])
    is_whole = not is_float and not any("." in (part or "") for part in span.groups())
    if low > high or Decimal(span[3] or 1) <= 0:
        raise UsageError(f"{quoted(f'{name}={span[0]}')} is empty. Write LOW..HIGH, with a step above 0.")
    if span[3]:
        step = Decimal(span[3])
    elif is_whole or low == high:
        step = Decimal(1)
    else:
        step = Decimal(10) ** (math.floor(math.log10(high - low)) - 2)
    size = int((high - low) / step) + 1
    if size > MOST_VALUES:
        raise UsageError(f"{quoted(name)} has over {MOST_VALUES:,} values. Narrow it, or give a larger step.")
    return Dimension(name, size, current, (), low, step, is_whole)


def _described(game: LoadedGame, name: str) -> tuple[Any, object]:
    """The annotation and the value of an option, or of a part of one."""
    head, _, path = name.partition(".")
    options = options_of(build_of(game).source.cls)
    option = next((option for known, option in options.items() if folded(known) == folded(head)), None)
    if option is None:
        settle(build_of(game).source.cls, {name: None})  # It says what the options are.
        raise UsageError(f"{game.title} has no option {quoted(head)}.")
    annotation, value = option.annotation, game.options[option.name]
    if path and isinstance(value, Rows):
        row, field = value.locate(path, option.name)
        annotation, value = field.annotation, value.values[row].get(field.name)
    else:
        for part in path.split(".") if path else ():
            annotation, value = Any, value.get(part) if isinstance(value, Mapping) else None
    return annotation, repr(value) if isinstance(value, Rows) or not fingerprint(value) else as_json(value)


def _require_fit(game: LoadedGame, dimension: Dimension) -> None:
    """Refuse a value that the option cannot take.

    A slip is caught before any game is played. The rules may still refuse some numbers of a span.
    """
    places = (
        range(dimension.size) if dimension.listed else sorted({0, dimension.size // 2, dimension.size - 1})
    )
    errors = []
    for place in places:
        try:
            settle(
                build_of(game).source.cls, {**build_of(game).settled, dimension.name: dimension.value(place)}
            )
        except UsageError as error:
            errors.append(error)
    if errors and (dimension.listed or len(errors) == len(places) or not dimension.is_whole):
        raise errors[0]
