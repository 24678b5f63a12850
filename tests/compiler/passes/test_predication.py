from dataclasses import dataclass

from tests.compiler.harness import LARGEST, SEEDS, agrees, assert_agrees, digest, rolls
from tests.compiler.passes.reading import text_of


class Sieve:
    def run(self, seed: int) -> int:
        kept, total = [], 0
        for place, face in enumerate(rolls(seed, 40)):
            if face == 1 or (place > 3 and face > 4):
                kept.append((place, face))
                total += face
        return total + digest(place * face for place, face in kept)


def test_a_short_branch_in_a_loop_selects_and_appends_without_branching():
    text = text_of(Sieve())
    assert "[unpredictable]" in text and "set_item" in text
    assert_agrees(Sieve, SEEDS)


def inverse(number: int) -> int:
    if number == 3:
        raise KeyError
    return 6 - number


@agrees(SEEDS, [0, 2, 3], raises=[KeyError])
def test_a_call_fails_only_if_its_branch_is_taken(seed: int, floor: int) -> int:
    total = 0
    for face in rolls(seed, 3):
        if face > floor:
            total += inverse(face)
    return total


@agrees(SEEDS)
def test_a_sum_that_is_not_taken_cannot_overflow(seed: int) -> int:
    total = 0
    for face in rolls(seed):
        if face > 6:
            total = face + LARGEST
        else:
            total += face
    return total


@dataclass
class Link:
    value: int
    following: "Link | None"


@agrees(SEEDS)
def test_nothing_is_read_through_a_none(seed: int) -> int:
    links = [Link(face, Link(1, None) if face > 4 else None) if face > 2 else None for face in rolls(seed)]
    total = 0
    for link in links:
        if link is not None and link.following is not None:
            total += link.following.value + link.value
    return total


@agrees(SEEDS, raises=[UnboundLocalError])
def test_a_variable_stays_unbound_if_its_branch_is_never_taken(seed: int) -> int:
    for face in rolls(seed, 3):
        if face > 4:
            high = face
    return high


@agrees(SEEDS)
def test_a_variable_keeps_its_value_past_a_branch_that_is_not_taken(seed: int) -> int:
    best, where, either = 0, -1, []
    for place, face in enumerate(rolls(seed, 20)):
        if face > best:
            best, where = face, place
        if face % 2:
            either.append(best)
        else:
            either.append(-where)
    return digest(either)
