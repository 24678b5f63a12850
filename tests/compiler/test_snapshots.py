"""Saving, restoring and collecting a state, and calling one program from another."""

from array import array
from dataclasses import dataclass

import pytest

from playtable.compiler import NativeFault, compile_program
from playtable.compiler.primitives import Buffer, Flags, Floats, refuel
from playtable.compiler.snapshots import SnapshotStore
from tests.compiler.harness import digest

STARTING_HAND = [1, 2]


@dataclass(frozen=True)
class Tag:
    number: int
    parts: tuple[int, ...]


class Link:
    def __init__(self, number: int, following: "Link | None") -> None:
        self.number = number
        self.following = following


class Tangle:
    """Aliases, a cycle, objects as keys, and references inside values."""

    def __init__(self) -> None:
        self.hand = STARTING_HAND
        self.alias = self.hand
        self.head = Link(0, None)
        self.ages: dict[Link, int] = {}
        self.tags: list[tuple[Tag | None, list[int]]] = []

    def churn(self, number: int) -> None:
        self.hand.append(number)
        del self.alias[:-5]
        self.head = Link(number, self.head if number % 7 else None)
        if number % 5 == 0:
            self.head.following = self.head
        self.ages[self.head] = number
        if len(self.ages) > 20:
            del self.ages[next(iter(self.ages))]
        self.tags = [*self.tags[-9:], (Tag(number, tuple(self.hand)) if number % 3 else None, self.hand)]

    def summary(self) -> int:
        tags = [-1 if tag is None else digest([tag.number, *tag.parts, *hand]) for tag, hand in self.tags]
        ages = [self.ages[link] - link.number + (link.following is link) for link in self.ages]
        return digest([*self.alias, *tags, *ages, self.ages.get(self.head, -1), *STARTING_HAND])


class Keeper:
    def __init__(self) -> None:
        self.store = SnapshotStore(Tangle())
        self.calls = 0

    def open(self) -> None:
        self.store.save(0)
        self.store.load(0)

    def churn(self, first: int, count: int) -> int:
        self.calls += 1
        for number in range(first, first + count):
            self.store.live.churn(number)
            self.store.tidy()
            refuel()
        return self.store.live.summary()

    def save(self, slot: int) -> None:
        self.store.save(slot)

    def load(self, slot: int) -> int:
        self.store.load(slot)
        return self.calls

    def card(self, index: int) -> int:
        return self.store.live.hand[index]

    def copy_hand(self, out: Buffer) -> int:
        for index, card in enumerate(self.store.live.hand):
            out[index] = card
        return len(out)


@pytest.fixture(scope="module")
def program():
    return compile_program(Keeper(), ["open", "churn", "save", "load", "card", "copy_hand"])


def opened(keeper):
    keeper.open()
    return keeper


def test_collecting_and_restoring_change_nothing_that_can_be_seen(program):
    def course(keeper):
        seen = [keeper.churn(0, 3000)]
        keeper.save(5)
        seen += [keeper.churn(3000, 2000), keeper.load(5), keeper.churn(0, 0), keeper.churn(9000, 500)]
        return [*seen, keeper.load(0), keeper.churn(0, 0)]

    assert course(opened(program.instantiate())) == course(opened(Keeper()))


def test_garbage_does_not_pile_up(program):
    native = opened(program.instantiate())
    native.churn(0, 1_000_000)
    assert len(native.take()) < 20_000


def test_a_state_moves_to_another_instance(program):
    first, second = opened(program.instantiate()), opened(program.instantiate())
    first.churn(0, 1000)
    second.put(first.take())
    assert second.churn(1000, 400) == first.churn(1000, 400)


def test_a_buffer_is_filled_within_its_bounds(program):
    native, out = opened(program.instantiate()), array("q", [9, 9, 9])
    assert (native.copy_hand(out), list(out)) == (3, [1, 2, 9])
    with pytest.raises(NativeFault, match="IndexError"):
        native.copy_hand(array("q", [0]))
    with pytest.raises(TypeError, match="64-bit"):
        native.copy_hand(array("i", [0, 0, 0, 0]))


class Halver:
    def halve(self, numbers: Floats, are_large: Flags) -> None:
        for index, number in enumerate(numbers):
            numbers[index] = number / 2
            are_large[index] = number > 2 and not are_large[index]


def test_buffers_may_hold_floats_or_booleans():
    native = compile_program(Halver(), ["halve"]).instantiate()
    numbers, flags = array("f", [1, 5, 7]), memoryview(bytearray([1, 0, 1, 1])).cast("?")
    native.halve(numbers, flags)
    assert (list(numbers), list(flags)) == ([0.5, 2.5, 3.5], [False, True, False, True])
    with pytest.raises(TypeError, match="32-bit floats"):
        native.halve(array("d", [1]), flags)


class Caller:
    keeper: Keeper

    def __init__(self, keeper) -> None:
        self.keeper = keeper

    def run(self, index: int) -> int:
        self.keeper.churn(40, 1)
        return 2 * self.keeper.card(index)


def test_a_linked_program_gives_its_results_and_its_faults(program):
    caller = compile_program(Caller(None), ["run"], linked=Keeper).instantiate(opened(program.instantiate()))
    assert caller.run(2) == 80
    with pytest.raises(NativeFault, match="IndexError") as caught:
        caller.run(50)
    assert caught.value.places[-1].function == "card"
