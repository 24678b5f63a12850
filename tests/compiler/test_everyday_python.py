"""What people write when they give no thought to the compiler."""

import collections
import contextlib
import copy
import dataclasses
import functools
import itertools
import math
import operator
import statistics
import types
from collections import Counter
from dataclasses import dataclass

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, assert_agrees, digest, rolls

CARDS = ("10H", "2s", "AH", "", "Jack of  Clubs ")
SPOTS = {
    "forest": {"gives": {"wood": 2}, "room": 2},
    "river": {"room": 1, "gives": {"fish": 1, "wood": 1}},
    "market": {"gives": {}, "room": 3, "toll": 4},
}


@dataclass
class Card:
    rank: int


class Player:
    def __init__(self, top=None):
        self.top: Card | None = top
        self.hand: list[Card] = []
        self.notes = []

    def discard(self):
        self.top = None


def ranks(cards: list[Card]) -> int:
    return digest(card.rank for card in cards)


@agrees(SEEDS)
def test_runs_of_equal_items(seed: int) -> int:
    faces = rolls(seed, seed)
    runs = [face * len(list(run)) for face, run in itertools.groupby(faces)]
    return digest(runs + [sum(run) for _, run in itertools.groupby(faces, key=lambda face: face % 2)])


@agrees(range(4), range(-1, 4), raises=[ValueError])
def test_combinations_and_products_of_a_size_chosen_in_play(count: int, size: int) -> int:
    found = [*itertools.combinations_with_replacement(range(count), size)]
    found += itertools.product(range(count), (7, 8), repeat=size)
    found += itertools.product(*[rolls(at, count) for at in range(size)])
    return digest(map(digest, found))


@agrees(SEEDS)
def test_the_lesser_itertools(seed: int) -> int:
    faces = rolls(seed, seed % 5)
    found = [10 * a + b for a, b in itertools.zip_longest(faces, (1, 2), fillvalue=9)]
    found += [-1 if a is None else a for a, _ in itertools.zip_longest(faces, range(3))]
    found += itertools.starmap(operator.sub, itertools.pairwise(faces))
    found += itertools.compress(faces, (1, 0, 1))
    found += itertools.filterfalse(lambda face: face % 2, faces)
    found += itertools.accumulate(faces, initial=5)
    found += [functools.reduce(operator.or_, faces, 0), math.lcm(*faces), len(+Counter({1: seed - 3}))]
    return digest(found)


@agrees(SMALL)
def test_a_deep_copy_keeps_shared_rows_shared(n: int) -> int:
    row = [1, 2]
    grid, hands = [row, [3, 4], row], {"a": row, "b": [5]}
    trial, other = copy.deepcopy(grid), copy.deepcopy(hands)
    trial[0][0] = other["a"][1] = n
    return digest(cell for rows in (grid, trial, list(other.values())) for cells in rows for cell in cells)


@agrees(SEEDS)
def test_loops_over_a_set_whose_order_cannot_show(seed: int) -> int:
    faces, evens, marks, total, has_six = set(rolls(seed, 4)), set(), [0] * 7, 0, False
    for face in faces:
        marks[face] += face
        if face % 2 == 0:
            evens.add(face)
            total += face
        if face == 6:
            has_six = True
    for face in evens:
        if face == 4:
            return -1
    (only,) = {seed}
    return digest([*marks, total, has_six, len(evens), only])


@agrees(range(-1, 5), raises=[IndexError])
def test_finally_runs_on_every_way_out(n: int) -> int:
    trace = Trace()

    def attempt() -> int:
        for step in range(3):
            try:
                if n == step == 1:
                    break
                if n == 2:
                    continue
                if n == 3:
                    return trace.note(30)
                trace.note(12 // n + [1][n == 4])
            except ZeroDivisionError as error:
                note = f"{error}"  # noqa: F841
                trace.note(-1)
            finally:
                trace.note(step)
        return 0

    try:
        return attempt() + trace.total
    finally:
        trace.note(5)


@agrees(SMALL)
def test_importing_the_standard_library_in_a_function(n: int) -> int:
    import math as maths
    from collections import deque

    faces = [1, 2, 3]
    faces[:2] += [maths.gcd(n, 4)]
    return digest(deque(faces, 3))


@agrees(range(len(CARDS)))
def test_the_parts_of_a_string_can_be_looked_at(n: int) -> int:
    card = CARDS[n]
    found = [card[:-1] == "10", {"H": 1, "S": 2}.get(card[-1:].upper(), 0), len(card.strip().lower())]
    found += [int(card[:-1]) if card[:-1].isdigit() else 0, "of" in card.split()]
    return digest([*found, *map(len, card.split()), *map(len, card.split(" "))])


@agrees(BOTH, SMALL, raises=[AttributeError])
def test_a_list_or_a_tuple_stays_what_it_was(is_list: bool, n: int) -> int:
    faces = [n, 2]
    either = faces if is_list else (n, 2, 3)
    found = [either == [n, 2], (n, 2, 3) == either, [n, 2] == either, isinstance(either, tuple), 3 in either]
    before = either
    either += either[:1]
    if n == 4:
        either.append(9)
    first, *_ = reversed(either)
    return digest([*found, *either, *before, *faces, first, either.count(n), sum(sorted(either))])


def test_an_attribute_may_begin_as_a_tuple_and_become_a_list():
    class Table:
        def __init__(self):
            self.dice = ()
            self.cards = ()
            self.kept = [1]

        def run(self, n: int) -> int:
            found = [len(self.dice), ranks(self.cards), self.dice == (), *self.kept]
            self.dice = rolls(n, 2) if n % 2 else (n, n)
            self.cards = [Card(n)]
            self.cards.append(Card(1))
            if n == 3:
                self.kept = tuple(self.dice)
            return digest(found)

    assert_agrees(Table, range(6))


def test_an_attribute_that_was_tested_enters_an_annotated_list():
    class Table:
        def __init__(self):
            self.players = [Player(Card(3)), Player(), Player(Card(5))]
            self.rows: list[list[Card]] = [[]]
            self.trace = Trace()

        def run(self, n: int) -> int:
            tops: list[Card] = []
            for player in self.players:
                if player.top is not None:
                    self.trace.note(n)
                    tops.append(player.top)
            others = [player.top for player in self.players if player.top]
            self.rows[0] = tops
            self.rows.append(others)
            tops.append(Card(n))
            return digest(map(ranks, self.rows))

    assert_agrees(Table, range(3))


@agrees(range(3))
def test_an_attribute_that_changes_after_its_test_may_be_none(n: int) -> int:
    player = Player(Card(n))
    other, seen = player, []
    if player.top is not None:
        if n == 1:
            player.discard()
        seen.append(player.top)
    if player.top is not None:
        if n == 2:
            other.top = None
        seen.append(player.top)
    return digest(-1 if card is None else card.rank for card in seen)


def test_an_unannotated_attribute_may_share_an_empty_list():
    class Table:
        def __init__(self):
            self.player = Player()
            self.hand = self.player.hand
            self.notes = self.player.notes
            self.rows = [[], []]
            self.first = self.rows[0]

        def run(self, n: int) -> int:
            self.player.hand.append(Card(n))
            self.notes.append(Card(n))
            self.player.notes.append(None)
            self.first.append(n)
            return digest([ranks(self.hand), len(self.notes), len(self.player.notes), *self.rows[0]])

    assert_agrees(Table, range(3))


@agrees(range(3), BOTH, raises=[KeyError])
def test_a_constant_dict_may_serve_as_a_record(n: int, pays: bool) -> int:
    spot = list(SPOTS.values())[n]
    found = [spot["room"], *spot["gives"].values(), spot.get("toll", -1), "toll" in spot]
    return digest([*found, spot["toll"] if pays else 0, spot == SPOTS["river"], isinstance(spot, dict)])


@functools.cache
def ways(total, dice):
    return int(total == 0) if dice == 0 else sum(ways(total - face, dice - 1) for face in range(1, 7))


@agrees(range(3))
def test_a_cached_function_that_calls_itself_is_not_exponential(extra: int) -> int:
    return ways(60 + extra, 20)


@agrees(range(4))
def test_a_generator_that_calls_itself_and_backtracks(start: int) -> int:
    roads, seen = {0: [1, 2], 1: [2, 3], 2: [0, 3], 3: [0]}, set()

    def lengths(town):
        yield 0
        seen.add(town)
        for other in roads[town]:
            if other not in seen:
                yield from (other + rest for rest in lengths(other))
        seen.remove(town)

    return digest(lengths(start))


@agrees(range(5))
def test_an_iterator_is_taken_from_bit_by_bit(count: int) -> int:
    cards = iter([1, 2, 3, 4])
    hand = [next(cards, 0) for _ in range(count)]
    with contextlib.suppress(StopIteration):
        hand.append(10 * next(cards))
    return digest([*hand, sum(cards)])


@dataclasses.dataclass(frozen=True)
class Domino:
    pips: int

    @functools.cached_property
    def worth(self):
        return self.pips // 2


@agrees(range(4))
def test_small_helpers_of_the_standard_library(number: int) -> int:
    order = collections.OrderedDict([("a", 1), ("b", number), ("c", 3)])
    order.move_to_end("abc"[number % 3], last=number % 2 == 0)
    best = types.SimpleNamespace(pips=Domino(number).worth, test=[operator.gt, operator.le, 7][number % 3])
    ranked = sorted([3, number, 1], key=functools.cmp_to_key(lambda one, other: other - one))
    sizes = [statistics.mean(ranked), statistics.median([*ranked, 8]), math.dist((0, number), (3, 4))]
    common = set.intersection(*[{1, number}, {1, 2}]).difference([0], [3])
    passed = callable(best.test) and best.test(best.pips, 0)
    return digest(
        [order.popitem(last=False)[1], *ranked, *(int(100 * it) for it in sizes), len(common), passed]
    )


class Plain:
    def value(self, number):
        return number


class Doubled(Plain):
    def value(self, number):
        return 2 * super().value(number)


class Raised(Plain):
    def value(self, number):
        return 5 + super().value(number)


class Both(Doubled, Raised):
    pass


@agrees(range(4))
def test_super_follows_the_objects_own_order_of_bases(place: int) -> int:
    return [Plain(), Doubled(), Raised(), Both()][place].value(place)
