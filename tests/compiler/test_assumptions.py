"""What the compiler assumes in order to be fast never shows in a result."""

import heapq
from collections import defaultdict, deque
from dataclasses import dataclass, field

import pytest

from playtable.compiler import NativeFault
from playtable.compiler.snapshots import SnapshotStore
from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, assert_agrees, compiled, digest, rolls


class Coin:
    def __init__(self, worth: int) -> None:
        self.worth = worth


class Purse:
    def __init__(self, coins: int) -> None:
        self.coins = coins

    def __len__(self) -> int:
        return self.coins

    def __add__(self, more: int) -> int:
        return self.coins + more


BANK = [Coin(1), Coin(5)]
ROWS = [[1], [2, 3]]
PRICES = {Coin(2): 7}
PURSE = Purse(3)


@agrees(SMALL)
def test_the_length_of_a_global_list_whose_class_appears_nowhere_else(n: int) -> int:
    return n + len(BANK) + 10 * len(ROWS) + 100 * bool(PRICES)


@agrees(SMALL)
def test_a_loop_over_a_global_list_whose_class_appears_nowhere_else(n: int) -> int:
    return n + sum(coin.worth for coin in BANK)


@agrees(SMALL)
def test_an_operator_on_a_global_whose_class_appears_nowhere_else(n: int) -> int:
    return PURSE + n


@agrees(SMALL)
def test_the_truth_and_class_of_a_global_whose_class_appears_nowhere_else(n: int) -> int:
    return n + bool(PURSE) + isinstance(PURSE, Purse)


class Hoard:
    def __init__(self) -> None:
        self.coins = [Coin(1), Coin(2)]

    def run(self, n: int) -> int:
        return n + len(self.coins)


def test_the_length_of_a_list_whose_items_are_never_read():
    assert_agrees(Hoard, SMALL)


@agrees(SEEDS)
def test_text_that_changes_a_local_list(seed: int) -> int:
    faces = [seed, seed + 1, seed + 2]
    _line = f"{faces.pop()} is discarded"
    return digest(faces)


@dataclass
class Track:
    start: int = 0
    steps: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        self.steps = self.steps + self.start


@dataclass
class Marker:
    place: int = 0


class Table:
    def __init__(self) -> None:
        self.track = Track(2)
        self.marker = Marker()
        self.coin = Coin(1)
        self.faces = [1, 2, 3, 4, 5, 6, 7, 8, 9]
        self.seen = defaultdict(int)

    def total(self) -> int:
        return digest([self.track.steps, self.marker.place, self.coin.worth, len(self.faces), len(self.seen)])


def undone(change):
    """A test that restoring a state undoes a change."""

    class Root:
        def __init__(self) -> None:
            self.store = SnapshotStore(Table())

        def run(self, n: int) -> int:
            self.store.save(0)
            change(self.store.live, n)
            changed = self.store.live.total()
            self.store.load(0)
            return digest([changed, self.store.live.total(), n])

    return lambda: assert_agrees(Root, range(1, 4))


@undone
def test_calling_post_init_again_is_undone(table: Table, n: int) -> None:
    table.track.__post_init__()


@undone
def test_calling_init_through_the_class_is_undone(table: Table, n: int) -> None:
    Coin.__init__(table.coin, n)


@undone
def test_calling_the_init_of_a_dataclass_again_is_undone(table: Table, n: int) -> None:
    table.marker.__init__(n)


@undone
def test_a_change_by_a_method_given_to_map_is_undone(table: Table, n: int) -> None:
    list(map(table.faces.remove, [n]))


@undone
def test_a_change_by_an_unbound_method_given_to_map_is_undone(table: Table, n: int) -> None:
    list(map(list.pop, [table.faces]))


@undone
def test_a_change_by_a_key_function_is_undone(table: Table, n: int) -> None:
    max([n, 5], key=table.seen.__getitem__)


def coin_worth(worth: int) -> Coin:
    for coin in BANK:
        if coin.worth == worth:
            return coin


def looked_up(n: int) -> int:
    return {1: 10, 2: 20}.get(n)


def or_nothing(n: int) -> int:
    return 0 if n is None else n


@agrees(SMALL)
def test_a_result_may_be_none_whatever_its_annotation(n: int) -> int:
    return (coin_worth(n) is None) + 2 * (looked_up(n) is None)


@agrees(SMALL)
def test_an_argument_may_be_none_whatever_its_annotation(n: int) -> int:
    return or_nothing({1: 10}.get(n))


class Auction:
    def __init__(self) -> None:
        self.bid: int = 0

    def run(self, n: int) -> bool:
        self.bid = {1: 10}.get(n)
        return self.bid is None


def test_an_attribute_may_be_none_whatever_its_annotation():
    assert_agrees(Auction, SMALL)


class Bids:
    def __init__(self) -> None:
        self.bids: list[int] = []

    def run(self, n: int) -> None:
        self.bids.append({1: 10}.get(n))


def test_an_item_that_is_none_against_its_annotation_is_a_fault_with_a_remedy():
    with pytest.raises(NativeFault, match=r"annotate it as `int \| None`"):
        compiled(Bids()).run(0)


class Piece:
    def worth(self) -> int:
        return 1


class Rook(Piece):
    def worth(self) -> int:
        return 5


class Queen(Rook):
    def worth(self) -> int:
        return 9

    def demoted(self, twice: bool) -> int:
        return super(Rook, self).worth() if twice else super().worth()


@agrees(BOTH)
def test_super_starts_after_the_class_that_it_is_given(twice: bool) -> int:
    return Queen().demoted(twice)


class Contrary:
    def __init__(self, number: int) -> None:
        self.number = number

    def __ne__(self, other: object) -> bool:
        return self.number > 0


class Wild:
    def __eq__(self, other: object) -> bool:
        return True

    __hash__ = None


@agrees(SMALL)
def test_a_class_may_define_its_own_inequality(n: int) -> bool:
    return Contrary(n) != Contrary(n)


@agrees(SMALL)
def test_equality_falls_to_the_right_side(n: int) -> int:
    return n + (Coin(n) == Wild())


@agrees(SMALL)
def test_a_pattern_does_not_narrow_a_variable_that_was_assigned_since(n: int) -> int:
    piece = Rook() if n else Piece()
    match piece:
        case _ if (piece := Piece()) is None:
            return -1
        case Rook():
            return piece.worth() + n
    return 0


class Flood:
    def run(self) -> int:
        waiting = deque([0])
        while waiting:
            cell = waiting.popleft()
            waiting.extend((cell, cell))
        return 0


def test_an_endless_search_with_a_growing_queue_is_stopped():
    with pytest.raises(NativeFault, match="TimeoutError"):
        compiled(Flood()).run()


@agrees(SEEDS)
def test_a_converted_deque_keeps_its_limit(seed: int) -> int:
    def last_two():
        return deque(rolls(seed), maxlen=2)

    recent: deque[float] = last_two()
    recent.append(0.5)
    return len(recent) + seed


def any_piece(n: int) -> Piece:
    return Rook() if n > 0 else Piece()


def put(pile, piece):
    pile.append(piece)


class Army:
    def __init__(self) -> None:
        self.appended = [Rook()]
        self.extended = [Rook()]
        self.passed_on = [Rook()]
        self.heights = [[0, 0], [0, 0]]
        self.bids = [0]

    def run(self, n: int) -> int:
        self.appended.append(any_piece(n))
        self.extended += [any_piece(n)]
        put(self.passed_on, any_piece(n))
        self.heights[n % 2][1] = None
        self.bids.append({1: 10}.get(n))
        worths = [piece.worth() for piece in self.appended + self.extended + self.passed_on]
        return digest([*worths, self.heights[0].count(None), self.bids.count(None)])


def test_a_container_with_no_annotation_holds_more_than_it_starts_with():
    assert_agrees(Army, SMALL)


@agrees(SMALL)
def test_a_local_container_holds_more_than_it_starts_with(n: int) -> int:
    pieces = [Rook()]
    pieces.extend(any_piece(each) for each in range(n))
    waiting = [(0, 1)]
    heapq.heappush(waiting, (n / 2, 2))
    bids = {1}
    bids.update([None, n])
    return digest([*(piece.worth() for piece in pieces), waiting[0][1], len(bids)])


class Judge:
    def rates(self, piece: Rook) -> int:
        return piece.worth()


class Lenient(Judge):
    def rates(self, piece: Piece) -> int:
        return -piece.worth()


@agrees(SMALL)
def test_an_override_may_take_more_than_its_base(n: int) -> int:
    judge = Judge() if n > 0 else Lenient()
    return judge.rates(any_piece(n))


@agrees(SEEDS)
def test_a_full_deque_extended_by_itself(seed: int) -> int:
    recent = deque(rolls(seed), maxlen=3)
    recent.extend(recent)
    return digest(recent)


@agrees(SMALL)
def test_the_arguments_of_an_exception_keep_their_effects(n: int) -> int:
    faces = [1, 2]
    try:
        raise ValueError(faces.pop())
    except ValueError:
        return n + len(faces)


@agrees(range(4))
def test_zip_takes_nothing_from_a_generator_after_an_earlier_source_ends(count: int) -> int:
    trace = Trace()
    pairs = zip(range(count), (trace.note(face) for face in rolls(1)), strict=False)
    return digest([*(place * face for place, face in pairs), trace.total])
