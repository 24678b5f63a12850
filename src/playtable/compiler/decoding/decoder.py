"""Turning a snapshot of machine code's memory into the objects that CPython would have made."""

from __future__ import annotations

import collections
import itertools
import struct
from typing import Any, Final, NamedTuple, cast

from playtable.compiler import memory_map
from playtable.compiler.backend.image import Image
from playtable.compiler.backend.live_objects import Region
from playtable.compiler.captured import Captured
from playtable.compiler.copying import Copier
from playtable.compiler.decoding.readers import Readers, ReadFields, Undecodable, give_attributes
from playtable.compiler.live import ATOMS, attributes_of
from playtable.compiler.prelude import STAND_INS, is_prelude
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.live import Contents, Storage
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.records import Record, field_for
from playtable.compiler.types import Array, Instance

_read_header: Final = struct.Struct("<ii").unpack_from
_STORAGE: Final = frozenset({"slots", "stored_keys", "stored_values", "alive", "table"})
"""The fields of containers that are no objects of their own in Python."""
_new: Final = object.__new__
_NONE: Final = frozenset[str]()


class _LiveObject(NamedTuple):
    """An object that existed before play, and may change."""

    address: int
    live: object
    read: ReadFields
    attributes: dict[str, Any]
    """As they began."""
    untouched: list[str]
    """The attributes that compiled code does not hold, and that a copy may not share."""


class Decoder:
    """Reads the snapshots of one program.

    An attribute that compiled code never touches cannot have changed, and is copied from the live object.
    """

    def __init__(self, image: Image, copier: Copier) -> None:
        self.image = image
        self.copier = copier
        self.readers = Readers(image)
        self.types = {number: of for of, number in image.layout.class_numbers.items()}
        self._objects: list[_LiveObject] = []
        self._containers: list[tuple[int, object, Instance]] = []
        for static in image.statics:
            if static.region is Region.STATE and isinstance(of := static.type, Instance):
                if not is_prelude(of.cls) and not issubclass(of.cls, Record):
                    self._objects.append(self._live_object(static.address, static.value, of))
                elif type(static.value) in STAND_INS:
                    self._containers.append((static.address, static.value, of))

    def _live_object(self, address: int, live: object, of: Instance) -> _LiveObject:
        fields = {field.name: field for field in self.image.live_objects.fields_of(of)}
        attributes = {
            name: value
            for name, value in attributes_of(live).items()
            if name not in fields or not fields[name].may_be_unset
        }
        untouched = [
            name for name, value in attributes.items() if name not in fields and not isinstance(value, ATOMS)
        ]
        return _LiveObject(address, live, self.readers.of_fields(of, _NONE), attributes, untouched)

    def decode(self, snapshot: bytes, live: Any) -> Any:
        """Return a copy of one of the objects that were compiled, as it stands in a snapshot.

        Raises:
            Undecodable: The snapshot does not hold all that the object should.
        """
        objects = _Objects(self, snapshot)
        copies = objects.copies
        for address, original, _ in self._containers:
            objects[address] = copies[id(original)] = type(original)()
        for address, original, _, _, _ in self._objects:
            objects[address] = copies[id(original)] = _new(type(original))
        for address, _, read, attributes, untouched in self._objects:
            fields = attributes | read(objects, snapshot, address)
            for name in untouched:
                fields[name] = self.copier.copy(fields[name], copies)
            give_attributes(objects[address], fields)
        # Containers come last, since their keys may hash by their attributes.
        for address, _, of in self._containers:
            objects.fill(objects[address], address, of)
        return self.copier.copy(live, copies)


class _Objects(dict[int, Any]):
    """The objects of one snapshot by address, each made when it is first met."""

    def __init__(self, decoder: Decoder, memory: bytes) -> None:
        super().__init__({0: None})
        self._decoder = decoder
        self._memory = memory
        self.copies: dict[int, Any] = {}
        """The copier's memo."""

    def __missing__(self, address: int) -> Any:
        decoder = self._decoder
        if address < decoder.image.end and (static := decoder.image.by_address.get(address)) is not None:
            thing = self[address] = decoder.copier.copy(static.value, self.copies)
            return thing
        number, length = _read_header(self._memory, address)
        of = decoder.types.get(number)
        if isinstance(of, Array) and of.raw:
            thing = self[address] = "".join(chr(letter >> 32) for letter in self._items(address, length))
        elif isinstance(of, Array):
            thing = self[address] = tuple(self._items(address, length))
        elif not isinstance(of, Instance) or issubclass(of.cls, Captured):
            raise Undecodable(f"there is no reader for {of}")
        elif issubclass(of.cls, Record):
            thing = self[address] = {}
            self.fill(thing, address, of)
        elif not is_prelude(of.cls):
            thing = self[address] = _new(of.cls)
            give_attributes(thing, decoder.readers.of_fields(of, _NONE)(self, self._memory, address))
        elif of.cls is ListOrTuple:
            fields = self._fields(address, of)
            thing = self[address] = tuple(fields["items"]) if fields["is_tuple"] else fields["items"]
        elif (cls := getattr(of.cls, "stands_for", None)) is range:
            fields = self._fields(address, of)
            thing = self[address] = range(fields["start"], fields["stop"], fields["step"])
        elif cls is frozenset:
            thing = self[address] = frozenset(self._keys(self._fields(address, of)["table"]))
        elif cls in STAND_INS:
            thing = self[address] = cls()
            self.fill(thing, address, of)
        else:
            raise Undecodable(f"there is no reader for {of}")
        return thing

    def fill(self, container: Any, address: int, of: Instance) -> None:
        """Give an empty container what the snapshot has at an address."""
        if issubclass(of.cls, Record):
            container |= self._entries(address, of)
            return
        fields = self._fields(address, of)
        if isinstance(container, collections.deque):
            collections.deque.__init__(
                container, self._items(fields["slots"], fields["size"]), fields["maxlen"]
            )
        elif issubclass(of.cls, List):
            container += self._items(fields["slots"], fields["size"])
        elif issubclass(of.cls, Dict):
            if isinstance(container, collections.defaultdict):
                container.default_factory = fields["factory"]
            keys, values = (self._alive(fields, name) for name in ("stored_keys", "stored_values"))
            dict.update(container, zip(keys, values, strict=True))
        else:
            container.update(self._keys(fields["table"]))

    def _entries(self, address: int, of: Instance) -> dict[str, Any]:
        """Return a record's keys and values. Those that the code never uses are copied from the live one."""
        decoder, cls = self._decoder, cast(type[Record], of.cls)
        fields = decoder.readers.of_fields(of, _NONE)(self, self._memory, address)
        static, others = decoder.image.by_address.get(address), fields.get("others") or {}

        def value(key: str) -> Any:
            if field_for(key) in fields:
                return fields[field_for(key)]
            return (
                others[key]
                if key in others or static is None
                else decoder.copier.copy(static.value[key], self.copies)
            )

        return {key: value(key) for key in fields.get("names", cls.names)}

    def _fields(self, address: int, of: Instance) -> dict[str, Any]:
        """Return a container's fields. Those that the code never uses are as they were when it was live."""
        image = self._decoder.image
        fields = self._decoder.readers.of_fields(of, _STORAGE)(self, self._memory, address)
        if (static := image.by_address.get(address)) is None:
            return fields
        return image.live_objects.classes.attributes(static.value) | fields

    def _keys(self, table: int | Contents) -> list[Any]:
        if isinstance(table, Contents):
            return self._items(Storage(table.keys), len(table.keys))
        if table < 0:
            return self._keys(self._decoder.image.by_address[table].value)
        of = self._decoder.types[_read_header(self._memory, table)[0]]
        assert isinstance(of, Instance)
        return self._alive(self._fields(table, of), "stored_keys")

    def _alive(self, fields: dict[str, Any], name: str) -> list[Any]:
        items = self._items(fields[name], fields["used"])
        if fields["size"] == fields["used"]:
            return items
        return list(itertools.compress(items, self._items(fields["alive"], fields["used"])))

    def _items(self, array: int | Storage, count: int) -> list[Any]:
        """Return the first items of an array, which is an address or else live."""
        decoder = self._decoder
        if count == 0:
            return []
        if isinstance(array, Storage) or array < 0:
            items = array.items if isinstance(array, Storage) else decoder.image.by_address[array].items
            return [decoder.copier.copy(item, self.copies) for item in items[:count]]
        of = decoder.types[_read_header(self._memory, array)[0]]
        assert isinstance(of, Array)
        start = array + memory_map.HEADER
        end = start + count * decoder.image.layout.item_packing(of.item).size
        return decoder.readers.of_items(of.item)(self, self._memory[start:end], count)
