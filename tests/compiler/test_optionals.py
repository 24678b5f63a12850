"""`X | None`, and the ways to rule None out."""

# ruff: noqa: UP045

from dataclasses import dataclass
from typing import Optional

from tests.compiler.harness import BOTH, LARGEST, SEEDS, SMALL, SMALLEST, agrees, digest, rolls


@dataclass
class Piece:
    strength: int
    carrying: "Piece | None" = None


def bid(n: int) -> int | None:
    return None if n < -2 else n


def piece_at(n: int) -> Optional[Piece]:
    if n > 0:
        return Piece(n, Piece(n * 2) if n > 2 else None)
    return None


@agrees((SMALLEST, -1, 0, 1, LARGEST), BOTH)
def test_no_integer_is_taken_for_none(n: int, present: bool) -> int:
    values = [n if present else None]
    value = values[0]
    return 99 if value is None else value


@agrees(SMALL)
def test_zero_and_none_are_both_false_but_differ(n: int) -> int:
    value = bid(n)
    return digest([bool(value), not value, value is None, value is not None, value or 50])


@agrees(SMALL, SMALL)
def test_optionals_compare_for_equality(a: int, b: int) -> int:
    return digest([bid(a) == bid(b), bid(a) != bid(b), bid(a) == b, b != bid(a), bid(a) in (None, 1)])


@agrees(range(3))
def test_optional_booleans_floats_tuples_and_strings(n: int) -> int:
    vote = (None, False, True)[n]
    share = (0.0, None, 2.5)[n]
    place = ((0, 0), (1, 2), None)[n]
    name = ("", None, "red")[n]
    sizes = [-1 if share is None else int(share), place[1] if place else -1, len(name or "nobody")]
    return digest([vote is None, vote is False, vote is True, bool(vote), name is None, *sizes])


@agrees(SMALL)
def test_narrowing_by_early_return(n: int) -> int:
    piece = piece_at(n)
    if piece is None or piece.carrying is None:
        return -1
    return piece.strength + piece.carrying.strength


@agrees(SMALL)
def test_narrowing_by_assignment_expression(n: int) -> int:
    if (value := bid(n)) is not None and value < 3:
        return value + 10
    return piece.strength if (piece := piece_at(n)) else 0


@agrees(SMALL)
def test_narrowing_by_replacing_none(n: int) -> int:
    value = bid(n)
    if value is None:
        value = 7
    return value * 2


@agrees(SEEDS)
def test_a_best_so_far_that_starts_as_none(seed: int) -> int:
    best = None
    for face in rolls(seed, seed % 4):
        if best is None or face > best:
            best = face
    return -1 if best is None else best


@agrees(SEEDS)
def test_a_board_of_empty_squares(seed: int) -> int:
    board: list[int | None] = [None] * 7
    for turn, face in enumerate(rolls(seed, 5)):
        board[face] = turn % 2 if board[face] is None else None
    seats = [seat + 1 for seat in board if seat is not None]
    return digest([*seats, board.count(None), board.count(0), board.index(None, 1), 1 in board])


@agrees(range(5))
def test_walking_a_chain_to_its_end(length: int) -> int:
    piece = None
    for strength in range(length):
        piece = Piece(strength, piece)
    strengths = []
    while piece is not None:
        strengths.append(piece.strength)
        piece = piece.carrying
    return digest(strengths)


def first_six(faces: list[int]) -> int | None:
    for place, face in enumerate(faces):
        if face == 6:
            return place


@agrees(SEEDS)
def test_falling_off_the_end_returns_none(seed: int) -> int:
    place = first_six(rolls(seed, 4))
    return -1 if place is None else place


@agrees(range(3))
def test_an_empty_list_is_false_but_not_none(n: int) -> int:
    hand = None if n == 0 else rolls(n, n - 1)
    return digest([hand is None, not hand, len(hand or [1, 2, 3])])


@agrees(SMALL)
def test_a_stored_none_differs_from_a_missing_key(n: int) -> int:
    bids = {0: bid(-9), 1: bid(0), 2: bid(4)}
    return digest([n in bids, bids.get(n) is None, bids.get(n, 8) or -1])
