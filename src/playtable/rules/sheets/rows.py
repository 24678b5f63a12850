"""The cards that a sheet held when it was read, and changes to them."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, overload

from playtable.errors import UsageError, printable, quoted, suggest
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.addresses import Address
from playtable.rules.sheets.cells import fitted, key_of, when_blank
from playtable.rules.sheets.fields import Field, fields_of, references_of
from playtable.rules.sheets.grids import MOST_ROWS
from playtable.rules.sheets.references import Linker, name_of_row

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class Rows(Sequence[T]):
    """The cards of a sheet. Each is made from plain values when asked for, so no two games share one."""

    kind: type[T]
    values: tuple[Mapping[str, Any], ...]
    """For each card, every field that a cell can fill. A reference to another row is that row's name."""
    file: Path | Address = dataclasses.field(compare=False)
    changes: tuple[str, ...] = dataclasses.field(default=(), compare=False)
    """What was set since the file was read, as it was typed."""
    places: Sequence[Mapping[str, str]] = dataclasses.field(default=(), compare=False)
    """Where each row with references came from: the row under "", and each such cell under its field."""
    others: tuple[Rows[Any], ...] = dataclasses.field(default=(), compare=False)
    """The sheets in which its references are looked up. `linked` fills this in."""

    @classmethod
    def of(
        cls,
        kind: type[T],
        given: Iterable[Mapping[str, Any]],
        file: Path | Address,
        places: Sequence[Mapping[str, str]] = (),
    ) -> Rows[T]:
        """Defaults are written out, so that a later change of default does not reach a record."""
        names = fields_of(kind)
        if references := references_of(names):
            usual = {
                name: field.default
                for name, field in names.items()
                if _is_plain(field.default) and (name not in references or not field.default)
            }
            rows = ({**usual, **row} for row in given)
            return cls(
                kind,
                tuple({name: row[name] for name in names if name in row} for row in rows),
                file,
                (),
                places,
            )
        values = []
        for row in given:
            card = kind(**row)
            known = (name for name in names if name in row or hasattr(card, name))
            values.append({name: row[name] if name in row else getattr(card, name) for name in known})
        return cls(kind, tuple(values), file)

    @classmethod
    def from_data(cls, kind: type[T], rows: Sequence[object], file: Path | Address, option: str) -> Rows[T]:
        """From a record or a caller: cards, or mappings of their fields. Other keys are passed over."""
        if not 0 < len(rows) <= MOST_ROWS:
            raise UsageError(f"The option `{option}` takes from 1 to {MOST_ROWS:,} rows, not {len(rows):,}.")
        fields = fields_of(kind)
        given, places = [], []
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
            given.append(_vetted(kind, fields, values, where))
            places.append({"": where})
        return cls.of(kind, given, file, places if references_of(fields) else ())

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[T]:
        return iter(Linker([self, *self.others]).cards(0))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        if isinstance(index, slice):
            return tuple(self)[index]
        card: T = Linker([self, *self.others]).card((0, range(len(self))[index]))
        return card

    def __repr__(self) -> str:
        return f"{self.file.name} ({', '.join([f'{len(self):,} rows', *self.changes])})"

    @functools.cached_property
    def references(self) -> dict[str, type]:
        """The fields that name rows, each with the class of those rows. Unused ones are left out."""
        return {
            name: kind
            for name, kind in references_of(fields_of(self.kind)).items()
            if any(row.get(name) not in (None, (), frozenset()) for row in self.values)
        }

    def where(self, row: int, field: str = "") -> str:
        """Return what a message calls a row, counted from 0, or one of its references."""
        place = self.places[row] if self.places else {"": f"{printable(self.file.name)}, card {row + 1}"}
        return place.get(field) or f"{place['']}, `{field}`"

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
        changes, touched, places = list(self.changes), set(), [dict(each) for each in self.places]
        for path, value in settings.items():
            place, field = self.locate(path, option)
            values[place][field.name] = _fitted(value, field, quoted(f"{option}.{path}"))
            changes.append(f"{self.names[place]}.{field.name}={value}")
            touched.add(place)
            if places:
                places[place] |= dict.fromkeys(["", field.name], quoted(f"{option}.{path}"))
        for place in sorted(touched):
            _vetted(self.kind, fields_of(self.kind), values[place], quoted(f"{option}.{self.names[place]}"))
        return Rows(self.kind, tuple(values), self.file, tuple(changes), places)


def linked(sheets: Sequence[Rows[Any]]) -> list[Rows[Any]]:
    """Return sheets whose references are looked up among themselves.

    Raises:
        UsageError: If a cell names no row, or rows refer to each other in a ring.
    """
    plain = [dataclasses.replace(rows, others=()) if rows.others else rows for rows in sheets]
    Linker(plain).check()
    return [
        dataclasses.replace(rows, others=(*plain[:at], *plain[at + 1 :])) if rows.references else rows
        for at, rows in enumerate(plain)
    ]


def cards_of_sheets(sheets: Mapping[str, Rows[Any]]) -> dict[str, tuple[Any, ...]]:
    """Return each sheet's cards, among which a reference is the very card that it names."""
    linker = Linker(list(sheets.values()))
    return {name: linker.cards(at) for at, name in enumerate(sheets)}


def _is_plain(default: object) -> bool:
    """Return whether a parameter's default is a value, and not the mark of a factory or of having none."""
    return default is None or isinstance(default, str | int | float | enum.Enum | tuple | frozenset)


def _name_key(name: object) -> str:
    """Names that players would type alike are one name."""
    return "-".join(str(getattr(name, "name", name)).casefold().replace("_", " ").split())


def _fitted(value: object, field: Field, where: str) -> Any:
    if field.refers_to is not None and not isinstance(value, str):
        value = name_of_row(value, field.refers_to)
    try:
        if isinstance(value, str) and not value:
            if field.refers_to is not None:
                return when_blank(field.annotation)
            with contextlib.suppress(Misfit):
                return fitted(value, field.annotation)
            return when_blank(field.annotation)
        return fitted(value, field.annotation)
    except Misfit as problem:
        raise UsageError(f"{where}: {problem}") from None


def _vetted(kind: type, fields: Mapping[str, Field], values: dict[str, Any], where: str) -> dict[str, Any]:
    """A row with references is left for `linked` to vet."""
    try:
        if not references_of(fields):
            kind(**values)
    except ValueError as error:
        raise UsageError(f"{where}: {printable(str(error))}") from None
    return values
