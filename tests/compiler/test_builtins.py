"""Built-in functions and `itertools`."""

# ruff: noqa: B905, RUF057

import itertools
import math
from itertools import chain, combinations, count, islice, pairwise, permutations, product

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, digest, rolls


def is_high(face: int) -> bool:
    return face > 3


@agrees(SEEDS, range(3))
def test_any_and_all_of_few_or_no_items(seed: int, size: int) -> int:
    values = [face % 2 for face in rolls(seed, size)]
    return digest([any(values), all(values), any(n == 0 for n in values), all(map(is_high, values))])


@agrees(SMALL, SMALL)
def test_min_and_max_of_arguments(a: int, b: int) -> int:
    return digest([min(a, b), max(a, b), min(a, b, 1), max(a, b, key=abs), *max((a, b), (b, a))])


@agrees(SEEDS)
def test_min_and_max_keep_the_first_of_a_tie(seed: int) -> int:
    faces = rolls(seed, 12)
    table = dict(enumerate(faces))
    return digest([min(range(12), key=lambda n: faces[n]), max(table, key=lambda n: table[n])])


@agrees((-0.0, 0.0, 1.0, math.nan), (-0.0, 0.0, 1.0, math.nan), BOTH)
def test_min_and_max_of_floats_keep_the_first_unless_beaten(x: float, y: float, low: bool) -> float:
    return min(x, y) if low else max(x, y)


@agrees(range(3), BOTH, raises=[ValueError])
def test_min_and_max_of_nothing(size: int, lenient: bool) -> int:
    faces = rolls(5, size)
    if lenient:
        return max(faces, default=-1) * 10 + (min(faces, key=lambda n: -n, default=None) or 0)
    return max(faces)


@agrees(SEEDS)
def test_sums(seed: int) -> float:
    faces = rolls(seed)
    return sum(faces, 100) + sum(face > 3 for face in faces) * 1000 + sum(face / 8 for face in faces)


@agrees(range(1, 12))
def test_a_float_sum_rounds_as_this_python_does(size: int) -> float:
    return sum([0.1] * size)


@agrees(SEEDS, (-1, 0, 1))
def test_enumerate(seed: int, start: int) -> int:
    pairs = list(enumerate(rolls(seed), start=start))
    return digest(turn * face + place for place, (turn, face) in enumerate(reversed(pairs), 1))


@agrees(range(4), range(4))
def test_zip_stops_at_the_shortest(a: int, b: int) -> int:
    return digest(x * y + z for x, y, z in zip(rolls(1, a), range(b), (7, 8, 9)))


@agrees(range(3), range(3), raises=[ValueError])
def test_strict_zip_needs_equal_lengths(a: int, b: int) -> int:
    return digest(x * y for x, y in zip(rolls(1, a), rolls(2, b), strict=True))


@agrees(SEEDS)
def test_map_and_filter(seed: int) -> int:
    faces = rolls(seed)
    gaps = list(map(lambda a, b: a - b, faces, faces[1:]))
    return digest([*map(abs, gaps), *filter(is_high, faces), *filter(None, gaps), *map(len, [faces, gaps])])


@agrees(SEEDS)
def test_map_and_filter_are_lazy(seed: int) -> int:
    trace = Trace()
    return digest([next(filter(is_high, map(trace.note, rolls(seed, 4))), -1), trace.total])


@agrees(SEEDS, raises=[StopIteration])
def test_next_without_a_default(seed: int) -> int:
    return next(turn for turn, face in enumerate(rolls(seed, 4)) if face == 6)


@agrees(SEEDS)
def test_sorted_and_reversed_take_other_containers(seed: int) -> int:
    table = {face: turn % 3 for turn, face in enumerate(rolls(seed))}
    ranked = [face for face, _ in sorted(table.items(), key=lambda item: (-item[1], item[0]))]
    return digest([*ranked, *sorted(table), *reversed((seed, 1, 2)), *reversed(range(seed))])


@agrees(SMALL)
def test_conversions(n: int) -> int:
    truths = [bool(n), bool(n / 2), bool([0] * n), bool(range(n)), bool(None)]
    return digest([*truths, int(n / 3), int(float(n) * 1.5), round(n), abs(n > 0)])


@agrees((-7.5, 0.0, 6.0), (-2.0, 0.7), range(2))
def test_divmod_of_floats(x: float, y: float, part: int) -> float:
    return divmod(x, y)[part]


@agrees(range(4))
def test_chain(n: int) -> int:
    hands = [rolls(seed, seed) for seed in range(n)]
    return digest([*chain(range(n), [7], (8, 9), (-k for k in range(n))), *chain.from_iterable(hands)])


@agrees(range(4), range(3))
def test_product(height: int, width: int) -> int:
    cells = [row * 10 + column for row, column in itertools.product(range(height), range(width))]
    return digest(cells + [a * 9 + b * 3 + c for a, b, c in product(range(width), repeat=3)])


@agrees(range(6))
def test_combinations_and_permutations_of_two(size: int) -> int:
    faces = rolls(size, size)
    return digest(
        [a * 10 + b for a, b in combinations(faces, 2)] + [a - b for a, b in permutations(faces, 2)]
    )


@agrees(range(5), range(6))
def test_combinations_and_permutations_of_a_computed_size(size: int, chosen: int) -> int:
    groups = [*combinations(range(size), chosen), *permutations(range(size), chosen)]
    return digest(
        [digest(group) for group in groups] + [digest(order) for order in permutations(range(size))]
    )


@agrees(range(6))
def test_pairwise(size: int) -> int:
    return digest(b * 10 - a for a, b in pairwise(face for face in rolls(3, size)))


@agrees(range(4), range(6), range(1, 4))
def test_count_and_islice(start: int, stop: int, step: int) -> int:
    square = next(n for n in count() if n * n > stop)
    return digest([square, *islice(count(start, -step), stop), *islice(rolls(1), start, stop, step)])


@agrees(range(5))
def test_islice_takes_no_more_than_it_needs(size: int) -> int:
    trace = Trace()
    return digest([*islice((trace.note(n) for n in count(1)), size), trace.total])
