"""The cards that a sheet held when it was read, and changes to them."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, overload

from playtable.errors import UsageError, printable, quoted, suggest
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.cells import fitted, key_of, when_blank
from playtable.rules.sheets.fields import Field, fields_of
from playtable.rules.sheets.grids import MOST_ROWS

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Rows(Sequence[T]):
    """The cards of a sheet. Each is made from plain values when asked for, so no two games share one."""

    kind: type[T]
    values: tuple[Mapping[str, Any], ...]
    """For each card, every field that a cell can fill."""
    file: Path = dataclasses.field(compare=False)
    changes: tuple[str, ...] = dataclasses.field(default=(), compare=False)
    """What was set since the file was read, as it was typed."""

    @classmethod
    def of(cls, kind: type[T], given: Iterable[Mapping[str, Any]], file: Path) -> Rows[T]:
        """Defaults are written out, so that a later change of default does not reach a record."""
        names = fields_of(kind)
        values = []
        for row in given:
            card = kind(**row)
            known = (name for name in names if name in row or hasattr(card, name))
            values.append({name: row[name] if name in row else getattr(card, name) for name in known})
        return cls(kind, tuple(values), file)

    @classmethod
    def from_data(cls, kind: type[T], rows: Sequence[object], file: Path, option: str) -> Rows[T]:
        """From a record or a caller: cards, or mappings of their fields. Other keys are passed over."""
        if not 0 < len(rows) <= MOST_ROWS:
            raise UsageError(f"The option `{option}` takes from 1 to {MOST_ROWS:,} rows, not {len(rows):,}.")
        fields = fields_of(kind)
        given = []
        for number, row in enumerate(rows, 1):
            where = f"The option `{option}`, row {number}"
            if isinstance(row, kind):
                row = {name: getattr(row, name) for name in fields if hasattr(row, name)}
            if not isinstance(row, Mapping):
                raise UsageError(
                    f"{where}: {quoted(row)} is not a {kind.__name__} or a mapping of its fields."
                )
            if lacking := [name for name, field in fields.items() if field.is_required and name not in row]:
                raise UsageError(f"{where}: it has no `{lacking[0]}`, which a {kind.__name__} needs.")
            values = {
                name: _fitted(row[name], fields[name], f"{where}, `{name}`") for name in fields if name in row
            }
            given.append(_vetted(kind, values, where))
        return cls.of(kind, given, file)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[T]:
        return (self.kind(**copy.deepcopy(row)) for row in self.values)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self.kind(**copy.deepcopy(self.values[index]))

    def __repr__(self) -> str:
        return f"{self.file.name} ({', '.join([f'{len(self):,} rows', *self.changes])})"

    @property
    def names(self) -> list[str]:
        """What `--set` calls each row: its name, numbered if it is repeated, or else its place from 1."""
        written = self._written_names()
        totals, so_far = Counter(written), Counter[str]()
        names = []
        for name in written:
            so_far[name] += 1
            while totals[name] > 1 and f"{name}-{so_far[name]}" in totals:
                so_far[name] += 1
            names.append(f"{name}-{so_far[name]}" if totals[name] > 1 else name)
        return names

    def _written_names(self) -> list[str]:
        return [_name_key(row.get("name") or place) for place, row in enumerate(self.values, 1)]

    def locate(self, path: str, option: str) -> tuple[int, Field]:
        """The row and the field that `NAME.FIELD` means."""
        name, _, written = path.rpartition(".")
        names, fields = self.names, fields_of(self.kind)
        where = quoted(f"{option}.{path}")
        if not name:
            example = f"{option}.{names[0]}.{list(fields)[-1]}"
            raise UsageError(f"{where} needs a row and a column, as in {printable(example)}.")
        places = [place for place, known in enumerate(names) if known == _name_key(name)]
        places = places or [place for place, known in enumerate(names) if key_of(known) == key_of(name)]
        sharing = [names[at] for at, each in enumerate(self._written_names()) if each == _name_key(name)]
        if len(sharing) > 1:
            raise UsageError(
                f"{where}: {len(sharing)} rows of {self.file.name} have that name. "
                f"Say which, from {quoted(sharing[0])} to {quoted(sharing[-1])}."
            )
        if len(places) != 1:
            raise UsageError(
                f"{where}: {self.file.name} has no row {quoted(name)}. {printable(suggest(name, names))}"
            )
        for field in fields.values():
            if key_of(field.name) == key_of(written):
                return places[0], field
        raise UsageError(
            f"{where}: a {self.kind.__name__} has no field {quoted(written)}. {suggest(written, fields)}"
        )

    def changed(self, settings: Mapping[str, object], option: str) -> Rows[T]:
        """These rows with each `NAME.FIELD` set."""
        values = [dict(row) for row in self.values]
        changes, touched = list(self.changes), set()
        for path, value in settings.items():
            place, field = self.locate(path, option)
            values[place][field.name] = _fitted(value, field, quoted(f"{option}.{path}"))
            changes.append(f"{self.names[place]}.{field.name}={value}")
            touched.add(place)
        for place in sorted(touched):
            _vetted(self.kind, values[place], quoted(f"{option}.{self.names[place]}"))
        return Rows(self.kind, tuple(values), self.file, tuple(changes))


def _name_key(name: object) -> str:
    """Names that players would type alike are one name."""
    return "-".join(str(getattr(name, "name", name)).casefold().replace("_", " ").split())


def _fitted(value: object, field: Field, where: str) -> Any:
    try:
        if isinstance(value, str) and not value:
            with contextlib.suppress(Misfit):
                return fitted(value, field.annotation)
            return when_blank(field.annotation)
        return fitted(value, field.annotation)
    except Misfit as problem:
        raise UsageError(f"{where}: {problem}") from None


def _vetted(kind: type, values: dict[str, Any], where: str) -> dict[str, Any]:
    try:
        kind(**values)
    except ValueError as error:
        raise UsageError(f"{where}: {printable(str(error))}") from None
    return values
